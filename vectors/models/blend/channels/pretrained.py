"""The channel of the network that comes with the package, for English."""

import numpy as np

from .....indexer.support import Array, renumber
from ....features import dictionary_rows as lookup
from ....features.contexts import Contexts
from ....features.pretrained.network import Targets, ready_network
from ....view import View
from .channel import Learnt, WithFixedWeights

# Tuned on the development data (docs/blend.md, "Settings"), with SemCor and with no corpus. The
# first three are for the score, the typicality and the sense's count, of which the score has some
# again. The last is for all the other channels.
_BESIDE_LARGE = (0.23, 1.4, -0.1), 0.8
_BESIDE_SMALL = (0.4, 1.3, 0.0), 0.65
_LARGE_CORPUS = 50_000  # labels


class Pretrained(WithFixedWeights):
    """The network's score of a sense, and how typical of its word the sense is.

    Its word vectors come from far more text than any sense-tagged corpus has.
    """

    name = "network"

    def __init__(self, view: View) -> None:
        large = view.inventory.counts.sum() >= _LARGE_CORPUS
        self.weights, self.rest_weight = _BESIDE_LARGE if large else _BESIDE_SMALL

    def passes_over(self, contexts: Contexts) -> Array:
        return contexts.shared(_unrated)

    def get_ahead(self, contexts: Contexts) -> None:
        contexts.shared(self._rate)

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        return contexts.shared(self._rate)

    def _rate(self, contexts: Contexts) -> Array:
        batch, network = contexts.batch, ready_network()
        scores = np.zeros((len(batch), len(self.weights)))
        senses = network.senses(batch.label.values)[batch.label.ids]
        known = (senses >= 0) & contexts.has_rivals & ~self.passes_over(contexts)
        (rated, target), senses = renumber(batch.target[known], len(batch.sizes)), senses[known]
        text = contexts.plain, contexts.sentence_start, contexts.passage_start
        targets = Targets(*text, contexts.first[rated], contexts.end[rated])
        columns = (
            network.scores(targets, target, senses),
            network.weights["key typicality"][senses],
            np.log(batch.count[known] + 0.5),
        )
        # A sense that the network does not know scores as the average of its rivals.
        sizes = np.bincount(target)[target]
        for own, column in zip(scores.T, columns, strict=True):
            own[known] = column - np.bincount(target, column)[target] / sizes
        return scores


def _unrated(contexts: Contexts) -> Array:
    """Mark the candidates of the targets that the network must leave to the other channels.

    It would always find one of WordNet's senses likelier than a sense of the user's own. And a
    target such as `$` may have no piece to read.
    """
    batch = contexts.batch
    has_own_sense = batch.total(contexts.shared(lookup.keys) < 0) > 0
    return batch.is_semcor | has_own_sense | (contexts.first == contexts.end)[batch.target]
