"""The channels' weights: a softmax regression, drawn towards their defaults."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ....indexer.support import Array, offsets, owners, pick
from ...algebra.products import small_products
from ...algebra.training import ragged_softmax
from ...batch import Batch
from .channels.channel import Examples

# On fewer examples, holding one out mostly teaches that its sense has become rarer, which was
# seen to reverse the weights' signs.
_FEWEST_EXAMPLES = 40
_ROWS = 1024  # at a time, which the processor's cache holds

# Tuned on the development data (docs/blend.md, "Settings").
_RARE_SENSES = -0.35  # new text has fewer of a WordNet corpus's frequent senses than it has itself
_HALF_OPEN = np.array([np.inf, 5, 100])  # for each gate, the word's examples at which it is 1/2


def gates(batch: Batch) -> Array:
    """Measure how little training knows the word, which weights vary with: (gates, targets)."""
    return 1 / (1 + np.bincount(batch.target, batch.count, len(batch.sizes)) / _HALF_OPEN[:, None])


def gated(weights: Array, batch: Batch) -> Array:
    """Turn weights (columns, gates) into those for each candidate: (columns, candidates)."""
    return np.einsum("cg,gt->ct", weights, gates(batch)).take(batch.target, 1)


def fit_weights(
    defaults: Sequence[float], scores: Sequence[Array], tests: Sequence[Examples]
) -> Array:
    """Fit weights of shape (columns, gates) to the scores of held-out examples."""
    columns, gold, sizes, sample_weights = [], [], [], []
    for own, test in zip(scores, tests, strict=False):
        batch, targets = test.batch, test.answerable
        rows, _ = pick(batch.start, targets)
        columns.append(own[rows, :, None] * gates(batch).T[batch.target[rows], None, :])
        gold.append(test.gold[rows])
        sizes.append(batch.sizes[targets])
        counts = batch.total(test.gold * batch.count)[rows]
        sample_weights.append((counts + 1) ** (_RARE_SENSES if test.view.wordnet else 0))
    start = np.zeros((len(defaults), len(_HALF_OPEN)))
    start[:, 0] = defaults
    if sum(map(len, sizes)) < _FEWEST_EXAMPLES:
        return start
    design = np.concatenate(columns).reshape(-1, start.size)
    runs, wanted, counted = (
        offsets(np.concatenate(sizes)),
        *map(np.concatenate, (gold, sample_weights)),
    )
    with small_products():
        weights = _regress(design, runs, wanted, counted / counted.mean(), start.ravel())
    return weights.reshape(start.shape)


def _regress(
    design: Array,
    start: Array,
    gold: Array,
    sample_weight: Array,
    defaults: Array,
    defaults_worth: float = 10.0,
    small_sample: float = 3000,
    least_size: float = 0.3,
) -> Array:
    """Minimise the cross-entropy with an L2 penalty on the distance from the default weights.

    The penalty is in each column's units. Against its variance, the defaults are worth about
    `defaults_worth` examples. Against the size of its default (plus `least_size`), the penalty is
    doubled at `small_sample` targets. These three were tuned on the development data.

    This is Newton's method, with steps halved until they help. On a small corpus it takes less
    time than importing `scipy.optimize` does.
    """
    target, first, gate_count = owners(start), start[:-1], len(_HALF_OPEN)

    def sums(factors: Array) -> Array:
        """Add up each target's rows of the design, times these factors."""
        return csr_array((factors, np.arange(len(target)), start)) @ design

    design -= sums(1 / np.diff(start)[target]).take(target, 0)
    variances, sizes = (
        np.einsum("ij,ij->j", design, design) / len(design),
        np.abs(defaults) + least_size,
    )
    penalty = defaults_worth * variances + (1 + small_sample / len(first)) / sizes**2
    penalty = penalty[::gate_count].repeat(gate_count)

    def loss(weights: Array) -> tuple[float, Array]:
        probabilities = ragged_softmax(design @ weights, start, target)
        entropy = -(sample_weight * gold) @ np.log(probabilities)
        return entropy + penalty @ (weights - defaults) ** 2 / 2, probabilities

    weights = defaults
    lowest, probabilities = loss(weights)
    for _ in range(30):
        errors = sample_weight * (probabilities - gold)
        gradient = errors @ design + penalty * (weights - defaults)
        means = sums(probabilities) * np.sqrt(sample_weight[first])[:, None]
        curvature, scales = (
            np.diag(penalty) - means.T @ means,
            np.sqrt(sample_weight * probabilities),
        )
        for row in range(0, len(design), _ROWS):
            scaled = design[row : row + _ROWS] * scales[row : row + _ROWS, None]
            curvature += scaled.T @ scaled
        step = np.linalg.solve(curvature, gradient)
        if step @ gradient < 1e-4 * lowest:
            break
        while (tried := loss(weights - step))[0] > lowest:
            step /= 2
        weights, (lowest, probabilities) = weights - step, tried
    return weights
