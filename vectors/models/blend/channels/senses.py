"""Channels that compare a context with a vector for each sense, made of the sense's examples."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .....indexer.support import (
    Array,
    Arrays,
    batches,
    in_threads,
    offsets,
    owners,
    pick,
    sizes,
    spans,
    stoppable,
)
from ....algebra.products import single_precision
from ....algebra.training import AdaGrad, ragged_softmax
from ....features.contexts import Contexts, Features
from ....features.hashing import find
from ....features.templates import bag, collocations, joined, unit, word_keys
from .channel import Channel, Examples, Learnt

_BLOCK = 8_000  # targets learnt from at once, which is as many as the processor's cache holds
_MOST_EXAMPLES = 20_000  # of one sense, which bounds the time


@dataclass(frozen=True)
class Block:
    """The examples of some words, and each pair of a feature and a sense that they show."""

    start: Array
    """Offsets of each example's candidates."""
    gold: Array
    count: Array
    """Each candidate's occurrences in training."""
    features: csr_array
    """Features by examples, each word having features of its own."""
    sums: csr_array
    """Features by the sense's place among its word's candidates: the sum over its examples."""
    word: Array
    """Each feature's word, numbered from 0."""


class SenseVectors(Channel):
    """Keeps its vectors inverted: from a word and a feature to the senses that have it."""

    counts_words = True

    @abstractmethod
    def features(self, contexts: Contexts, targets: Array) -> Features: ...

    @abstractmethod
    def values(self, block: Block) -> Array:
        """Return a weight for each stored cell of `block.sums`."""

    def learn(self, examples: Examples) -> Arrays:
        batch, targets = examples.batch, examples.answerable
        # A group of a word's senses (see `training_batch`) is learnt as if it were a word.
        words = np.append(batch.sense, -1)[batch.start[:-1]]
        counts = batch.total(examples.gold * batch.count)[batch.start[targets]]
        targets = targets[np.random.default_rng(0).random(len(targets)) * counts < _MOST_EXAMPLES]
        targets = targets[np.argsort(words[targets], kind="stable")]
        word_start = np.flatnonzero(np.diff(words[targets], prepend=-1, append=-1))
        empty = (np.zeros(0, kind) for kind in (np.int64, np.uint8, np.uint8, np.float16))
        blocks = (
            targets[word_start[some.start] : word_start[some.stop]]
            for some in (batches(word_start, _BLOCK) if len(targets) else ())
        )
        jobs = [partial(self._table, examples, chosen, words[chosen]) for chosen in blocks]
        tables = [tuple(empty), *filter(None, in_threads(jobs))]
        keys, lengths, places, values = map(np.concatenate, zip(*tables, strict=True))
        return {
            "groups": np.unique(words[targets]),
            "keys": keys,
            "start": _narrow(offsets(lengths)),
            "places": _narrow(places),
            "values": values,
        }

    def _table(self, examples: Examples, targets: Array, words: Array) -> tuple[Array, ...]:
        batch, (keys, matrix) = examples.batch, self._by_feature(examples, targets, words)
        if not len(keys):
            return ()
        rows, start = pick(batch.start, targets)
        seen = batch.count[rows] > 0  # they come first among a target's candidates
        rows, start = rows[seen], offsets(np.add.reduceat(seen, start[:-1], dtype=np.int64))
        gold = examples.gold[rows].astype(np.float32)
        answers = csr_array((gold.copy(), rows - batch.start[batch.target[rows]], start.copy()))
        answers.eliminate_zeros()
        sums = csr_array(matrix @ answers)
        word = np.cumsum(np.diff(keys >> 32, prepend=keys[0] >> 32) > 0)
        values = self.values(Block(start, gold, batch.count[rows], matrix, sums, word))
        return keys, _narrow(sizes(sums.indptr)), _narrow(sums.indices), values.astype(np.float16)

    def _by_feature(
        self, examples: Examples, targets: Array, words: Array
    ) -> tuple[Array, csr_array]:
        """List the pairs of a word and a feature, and their values in a matrix (pairs, targets)."""
        features = self.features(examples, targets)
        start, values, keys = features.start, features.value, word_keys(words, features)
        del features
        keys, columns = np.unique(keys, return_inverse=True)
        cells = values, columns.astype(np.int32), start.astype(np.int32)
        return keys, csr_array(csr_array(cells, (len(targets), len(keys))).T)

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        batch, scores = contexts.batch, np.zeros(len(contexts.batch))
        # The first candidate of each word, or group of senses, that has examples.
        is_head = find(learnt["groups"], batch.sense.astype(np.int64)) >= 0
        heads = (is_head & contexts.has_rivals).nonzero()[0]
        for first in stoppable(range(0, len(heads), _BLOCK)):
            some = heads[first : first + _BLOCK]
            features = self.features(contexts, batch.target[some].astype(np.int64))
            found = find(learnt["keys"], word_keys(batch.sense[some], features))
            hits = (found >= 0).nonzero()[0]
            found = found[hits]
            cells, start = spans(*learnt["start"].take([found, found + 1]).astype(np.int64))
            rows = some.repeat(sizes(start[hits.searchsorted(features.start)]))
            products = features.value[hits].repeat(sizes(start))
            products *= single_precision(learnt["values"].take(cells))
            np.add.at(scores, rows + learnt["places"].take(cells), products.astype(float))
        return scores[:, None]


class Topic(SenseVectors):
    """The cosine of the bag of words around with the sense's centroid."""

    name = "topic"
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (8.0,)
    damping_power = 0.75  # of a feature's sum over the examples

    def features(self, contexts: Contexts, targets: Array) -> Features:
        return unit(bag(contexts, targets))

    def values(self, block: Block) -> Array:
        sums = block.sums
        sense = block.word[owners(sums.indptr)] * (sums.indices.max() + 1) + sums.indices
        damped = sums.data**self.damping_power
        return damped / np.sqrt(np.bincount(sense, damped**2))[sense]


class Collocations(SenseVectors):
    """The words at fixed places and those around, weighted to tell a word's senses apart.

    The weights are those of a logistic regression with an L2 penalty of 1.
    """

    name = "collocations"
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (1.0,)
    bag_weight = 1.5  # of the stems around, against the words at fixed places
    prior_power = 0.5  # of the sense's count, which the regression starts from
    learning_rate, momentum = 0.2, 0.7
    fewest_steps, most_steps = 15, 60

    def features(self, contexts: Contexts, targets: Array) -> Features:
        start, keys, values = bag(contexts, targets)
        wide = Features(start, keys, self.bag_weight * values)
        return joined(collocations(contexts, targets), wide)

    def values(self, block: Block) -> Array:
        order, by_weight = _design(block)
        by_candidate, example = by_weight.T, owners(block.start).astype(np.intp)
        prior = np.log(block.count, dtype=np.float32) * self.prior_power
        weights, velocity = np.zeros((2, len(order)), np.float32)
        adagrad = AdaGrad(len(order), self.learning_rate, initial_sum=1)
        # AdaGrad with momentum, which takes longer to settle where a sense has many examples.
        steps = min(self.fewest_steps + int(block.count.max() ** 0.5), self.most_steps)
        for _ in stoppable(range(steps)):
            scores = by_candidate @ weights + prior
            gradient = by_weight @ (ragged_softmax(scores, block.start, example) - block.gold)
            gradient += weights
            gradient *= adagrad.rates(gradient * gradient)
            velocity *= self.momentum
            velocity += gradient
            weights -= velocity
        values = np.empty_like(weights)
        values[order] = weights
        return values


def _design(block: Block) -> tuple[Array, csr_array]:
    """Make the regression's matrix (weights, candidates), and give each row's cell in the sums.

    Rows of one length come together, so that the processor foresees where each one ends.
    """
    feature = owners(block.sums.indptr)
    lengths = sizes(block.features.indptr).clip(max=255).astype(np.uint8)
    order = lengths.take(feature).argsort(kind="stable")
    # A weight's row is its feature's, with each example's first candidate moved on to its sense.
    first = block.start.astype(np.int32)[block.features.indices]
    shape = len(block.word), len(block.gold)
    rows: Any = csr_array((block.features.data, first, block.features.indptr), shape)[
        feature[order]
    ]
    rows.indices += block.sums.indices[order].astype(np.int32).repeat(sizes(rows.indptr))
    return order, rows


def _narrow(numbers: Array) -> Array:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
