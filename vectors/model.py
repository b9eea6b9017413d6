"""What every model is: settings, `fit` and `score`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..indexer.support import Array, SensedexError
from .batch import Batch
from .view import View


@dataclass(kw_only=True, eq=False)
class Model(ABC):
    """A way to score senses. A subclass implements `score`, and usually `fit`.

    Its dataclass fields are its settings, which follow its name as in `"ri:dimensions=2000"`.
    """

    transductive: ClassVar[bool] = False
    """Whether it learns from the batch itself, so that one answer depends on the other targets."""

    def __post_init__(self) -> None:
        """Check the settings."""
        if getattr(self, "window", 1) < 1:
            raise SensedexError("`window` must be 1 or more")
        if getattr(self, "seed", 0) < 0:
            raise SensedexError("`seed` must be 0 or more")

    def fit(self, view: View) -> None:
        """Learn from a view. What is costly goes through `view.cache`."""
        self.view = view

    def require_examples(self) -> None:
        """Refuse a glossary alone, for a model that would have nothing to go by."""
        if self.view.has_glossary and not self.view.inventory.counts.any():
            raise SensedexError(
                "this model learns from examples, and the index has only a glossary; "
                "add labelled examples, or pass `model='blend'`"
            )

    @abstractmethod
    def score(self, batch: Batch) -> Array:
        """Score each candidate of a batch, in an array of shape (candidates,).

        The highest wins. A target that offers no evidence has NaN for all of its candidates.
        """

    def probabilities(self, batch: Batch, scores: Array) -> Array:
        """Turn scores into probabilities: by default, shares of the target's positive scores."""
        shares = np.clip(scores, 0, 1e300) + 1e-300
        return shares / batch.total(shares)

    def brings(self, view: View, parted: bool = False) -> dict[str, str]:
        """Name what it learnt elsewhere and uses on this view, for the signatures of results.

        With `parted`, it is to be fitted on the view's folds, or on samples of its labels.
        """
        return {}

    def shares(self, batch: Batch) -> dict[str, Array]:
        """Split the scores into named parts that add up to them, if the model has such parts."""
        return {}
