"""How likely a sense is, whatever its context."""

from collections.abc import Sequence

import numpy as np

from .....indexer.support import Array, Arrays, offsets, sizes
from ....features import dictionary_rows as lookup
from ....features.contexts import Contexts
from ....features.counted import was_counted
from ....features.dictionary import dictionary
from ....features.hashing import find, hashes
from ....view import View
from .channel import Channel, Examples, Fold, Learnt

_ADDED_COUNT = 0.5  # smoothing, as in Jeffreys's prior


class Prior(Channel):
    """The sense's count in the corpus."""

    name, counts_words = "prior", True
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (0.3, 0.0)  # the logarithm of the count, and whether it is 0

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        count = contexts.batch.count
        return np.array([np.log(count + _ADDED_COUNT), count == 0]).T


class WordNetPrior(Prior):
    """The sense's count with WordNet's own added, its order there, and how much is said of it."""

    # Tuned on the development data (docs/blend.md, "Settings").
    # The two above; the numbers of relatives, examples and synonyms; WordNet's order.
    weights = (0.5, 0.0, 0.2, 0.1, 0.0, 0.5)

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        arrays, batch, keys = (
            dictionary(contexts.view),
            contexts.batch,
            contexts.shared(lookup.keys),
        )
        count = batch.count + np.where(keys >= 0, learnt["further"][keys], 0)
        richness = np.where(keys >= 0, arrays["richness"].take(arrays["key synsets"][keys], 0).T, 1)
        # WordNet's order is only asked to part the senses that the counts leave level.
        by_count = (batch.target.astype(np.int64) << 32) - count
        order = by_count.argsort(kind="stable")
        level = offsets(sizes(by_count[order]) > 0)[: len(batch)]
        place = np.log1p(np.arange(len(batch)) - batch.start[batch.target])
        expected = np.empty(len(batch))
        expected[order] = (np.bincount(level, place) / np.bincount(level))[level]
        rank = expected - np.log1p(batch.rank)
        return np.array([np.log(count + _ADDED_COUNT), count == 0, *richness, rank]).T

    def learn(self, examples: Examples) -> Arrays:
        return _further_counts(examples.view)

    def cross_validate(self, folds: Sequence[Fold]) -> list[Array]:
        """Leave WordNet's order out, so that it keeps its weight: it was counted on the tests."""
        learnt = _further_counts(folds[0].view) if folds else {}
        scores = [self.score(learnt, fold.test) for fold in folds]
        for each in scores:
            each[:, -1] = 0  # the order
        return scores


def _further_counts(view: View) -> Arrays:
    """Find what WordNet counts beyond the whole corpus, which may be the one that it counted."""
    arrays, inventory = dictionary(view), view.inventory
    keys = find(arrays["keys"], hashes(inventory.labels))
    counted = np.bincount(keys[keys >= 0], inventory.counts[keys >= 0], len(arrays["keys"]))
    further = np.maximum(arrays["key counts"] - counted, 0).astype(np.int32)
    has_semcor = any(source.format == "semcor" for source in view.sources)
    if has_semcor or was_counted(view.corpus, view.wordnet):
        further[:] = 0  # they would be the answers for whatever part of SemCor is held out
    return {"further": further}
