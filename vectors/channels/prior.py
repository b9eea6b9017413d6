"""How likely a sense is, whatever its context."""

import numpy as np

from ...indexer.ragged import Array
from .channel import Channel, Learnt
from .text import Contexts


class Prior(Channel):
    """The sense's count in the corpus."""

    name = "prior"
    weights = (0.5, 0.0)

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        count = contexts.batch.count
        return np.stack([np.log(count + 0.5), count == 0], 1)
