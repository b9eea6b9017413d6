"""A linear-chain conditional random field (Lafferty, McCallum and Pereira 2001) on hashed features.

It learns from partial labels too, by summing over what they leave open (Tsuboi and others 2008).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ...indexer.support import Array, batches, offsets, owners, pick
from ..algebra.training import AdaGrad, Embeddings
from ..features.hashing import buckets, hash_templates

_BATCH_SIZE = 4096  # tokens
_LEARNING_RATE = 0.08
_WORD_DROPOUT = 0.4
"""How often training hides a token's own spelling, so that `They plant` can be a verb."""
_ASSOCIATION = 0.7  # the weight of the counts that the transitions start from
_RULED_OUT = -30.0  # as a score; finite, so that no sentence is left without a path


class Sentences(NamedTuple):
    """What the field sees of some sentences."""

    start: Array
    features: Array
    """Shape (tokens, templates): rows of the weights."""
    scores: Array
    """Shape (tokens, labels): log odds before any feature is weighed."""
    states: Array
    """Shape (tokens, labels): the state that each label puts a token in, such as `plural noun`."""

    def only(self, allowed: Array) -> "Sentences":
        """Rule out the labels that are not marked in an array of shape (tokens, labels)."""
        return self._replace(scores=self.scores + np.float32(_RULED_OUT) * ~allowed)

    def select(self, sentences: Array) -> tuple["Sentences", Array]:
        """Take some sentences, and give the numbers that their tokens had."""
        rows, start = pick(self.start, sentences)
        return Sentences(start, *(array[rows] for array in self[1:])), rows


@dataclass(frozen=True, eq=False)
class Field:
    """Weights of shape (features, labels), and transitions of shape (states, states)."""

    weights: Array
    transitions: Array

    def probabilities(self, sentences: Sentences, described: Array | slice = slice(None)) -> Array:
        """Give each token's probability of each label, in the shape (tokens, labels).

        `described` names the tokens that the features are of. One with no choice needs none.
        """
        scores, shown = sentences.scores.astype(np.float32), np.ones(sentences.features.shape, bool)
        scores[described] += as_matrix(sentences.features, shown, len(self.weights)) @ self.weights
        return marginals(scores, sentences.states, self.transitions, sentences.start)[0]


def neighbours(start: Array) -> dict[str, Array]:
    """Give the token at each distance from `-2` to `2`, or -1 outside the sentence."""
    sentence, token = owners(start), np.arange(start[-1])
    first, end = start[sentence], start[sentence + 1]
    return {
        str(step): np.where((token + step >= first) & (token + step < end), token + step, -1)
        for step in range(-2, 3)
    }


def hashed_features(
    templates: str,
    attributes: Mapping[str, Array],
    places: Mapping[str, Array],
    bits: int,
) -> Array:
    """Give each example's features as rows among 2 ** bits, in the shape (examples, templates)."""
    return buckets(hash_templates(templates.split(), attributes, places).T, bits)


def as_matrix(features: Array, shown: Array, width: int) -> csr_array:
    """Make a matrix (examples, width) with a one for each feature that is shown."""
    start = np.arange(len(features) + 1, dtype=np.int32) * features.shape[1]
    cells = shown.astype(np.float32).ravel(), features.ravel(), start
    return csr_array(cells, (len(features), width))


def marginals(
    scores: Array, states: Array, transitions: Array, start: Array
) -> tuple[Array, Array]:
    """Run the forward-backward algorithm on all sentences at once, a position at a time.

    The result is each token's probability of each label, and each transition's expected count.
    """
    # The longest sentences come first, so those that reach any position are a leading slice.
    rows, runs = pick(start, np.argsort(-np.diff(start), kind="stable"))
    position = np.arange(len(rows)) - runs[owners(runs)]
    rows = rows[np.argsort(position, kind="stable")]
    edges = offsets(np.bincount(position)).tolist()
    steps = [(slice(a, a + c - b), slice(b, c)) for (a, b), (_, c) in pairwise(pairwise(edges))]

    cells = np.arange(len(rows))[:, None], states[rows]
    odds = np.zeros((len(rows), len(transitions)))
    odds[cells] = np.exp(scores[rows] - scores[rows].max(axis=1, keepdims=True), dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    odds /= odds.sum(axis=1, keepdims=True)
    forward, backward, totals = odds.copy(), np.ones_like(odds), np.ones((len(rows), 1))
    for before, here in steps:
        forward[here] *= forward[before] @ moves
        totals[here] = forward[here].sum(axis=1, keepdims=True)
        forward[here] /= totals[here]
    counts = np.zeros_like(moves)
    for before, here in reversed(steps):
        ahead = odds[here] * backward[here] / totals[here]
        backward[before] = ahead @ moves.T
        counts += forward[before].T @ ahead
    found = np.empty(scores.shape)
    found[rows] = forward[cells] * backward[cells]
    return found, counts * moves


def fit(
    sentences: Sentences, gold: Array, lexical: Array, bits: int, states: int, epochs: int = 2
) -> Field:
    """Fit a field, given the labels that each token may have, in the shape (tokens, labels).

    `lexical` marks the templates that word dropout hides.
    """
    weights = Embeddings(np.zeros((2**bits, gold.shape[1]), np.float32), _LEARNING_RATE, 0.1)
    transitions = _ASSOCIATION * _associations(sentences, gold, states)
    adagrad = AdaGrad(states**2, _LEARNING_RATE, 1)
    random, lengths = np.random.default_rng(0), np.diff(sentences.start)
    size = max(1, min(_BATCH_SIZE, len(gold) // 64))
    for _ in range(epochs):
        order = random.permutation(len(lengths))
        for some in batches(offsets(lengths[order]), size):
            batch, rows = sentences.select(order[some])
            shown = (random.random((len(rows), 1)) >= _WORD_DROPOUT) | ~lexical
            batch = batch._replace(
                scores=batch.scores + weights.forward(as_matrix(batch.features, shown, 2**bits))
            )
            (expected, moves), (observed, gold_moves) = (
                marginals(each.scores, batch.states, transitions, batch.start)
                for each in (batch, batch.only(gold[rows]))
            )
            weights.backward((expected - observed).astype(np.float32))
            step = (moves - gold_moves).ravel()
            transitions -= (step * adagrad.rates(step**2)).reshape(states, states)
    return Field(weights.table, transitions)


def _associations(sentences: Sentences, gold: Array, states: int) -> Array:
    """Give the pointwise mutual information of each state and the next.

    Training alone would hardly learn what never happens, such as a modal after an article.
    """
    state = sentences.states[np.arange(len(gold)), gold.argmax(axis=1)]
    sure, following = gold.sum(axis=1) == 1, neighbours(sentences.start)["1"]
    first = np.flatnonzero(sure & sure[following] & (following >= 0))
    counts = np.bincount(state[first] * states + state[first + 1], minlength=states**2)
    counts = counts.reshape(states, states)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(len(first), 1)
    return np.log((counts + 1) / (expected + 1))
