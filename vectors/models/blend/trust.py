"""How far a word's examples can be trusted, when it has only a few.

Two examples that share "from the" with a context say next to nothing, though a dozen features
agree. One that shares a rare word says more.
"""

import numpy as np

from ....indexer.support import Array, owners
from ...features.contexts import Contexts
from ...features.hashing import find
from ...features.templates import bag, word_keys
from .channels.channel import Examples

# Tuned on the development data of benchmarks/confidence.py.
_ENOUGH_EXAMPLES = 12  # of a word, for full trust
_SHARED_WORTH = 25  # the examples that a shared stem counts as, times its squared weight in the bag


def few_examples_stems(examples: Examples) -> Array:
    """List the pairs of a word and a stem that its examples show, for the words that have few."""
    targets = np.intersect1d(examples.answerable, _doubtful(examples)[0], assume_unique=True)
    if not len(targets):
        return np.zeros(0, np.int64)
    return np.unique(word_keys(examples.words[targets], bag(examples, targets)))


def trust(stems: Array, contexts: Contexts) -> Array:
    """Give each candidate a factor up to 1, for the scores that come from its word's examples."""
    targets, count = _doubtful(contexts)
    if not len(targets):
        return np.ones(len(contexts.batch))
    features, factors = bag(contexts, targets), np.ones(len(contexts.batch.sizes))
    shared = features.value**2 * (find(stems, word_keys(contexts.words[targets], features)) >= 0)
    worth = count + _SHARED_WORTH * np.bincount(owners(features.start), shared, len(targets))
    factors[targets] = np.minimum(worth / _ENOUGH_EXAMPLES, 1) ** 2
    return factors[contexts.batch.target]


def _doubtful(contexts: Contexts) -> tuple[Array, Array]:
    """Find the targets whose word has few examples, and how many it has.

    With WordNet there are none, since the channels then learn from its glosses too.
    """
    batch, targets = contexts.batch, contexts.ambiguous
    count = np.bincount(batch.target, batch.count, len(batch.sizes))[targets]
    few = (count < _ENOUGH_EXAMPLES) & (contexts.view.wordnet is None)
    return targets[few], count[few]
