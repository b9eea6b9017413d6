"""The softmax and AdaGrad (Duchi, Hazan and Singer 2011), for what learns by gradient descent."""

import numpy as np
from scipy.sparse import csr_array

from ...indexer.support import Array, renumber

_LARGEST_LOGIT = 40  # its exponential, and sums of many such, fit in single precision


def softmax(scores: Array) -> Array:
    """Turn each row into probabilities. Importing SciPy's takes longer than tagging a sentence."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def softmax_gradient(scores: Array, labels: Array) -> Array:
    """Return the cross-entropy's gradient by scores (examples, classes), given each one's class."""
    gradient = softmax(scores)
    gradient[np.arange(len(labels)), labels] -= 1
    return gradient


def ragged_softmax(scores: Array, start: Array, owner: Array) -> Array:
    """Turn each run `start[i]:start[i + 1]` into probabilities. `owner` has each score's run.

    No run may be empty, and scores must lie around 0: they are clipped, which is quicker than
    finding each run's highest.
    """
    odds = np.exp(np.clip(scores, -_LARGEST_LOGIT, _LARGEST_LOGIT))
    odds /= np.add.reduceat(odds, start[:-1]).take(owner)
    return odds


class AdaGrad:
    """A learning rate for each of some parameters, which falls as its gradients add up."""

    def __init__(self, size: int, rate: float, initial_sum: float) -> None:
        self._rate, self._sums = rate, np.full(size, initial_sum, np.float32)

    def rates(self, squared_gradients: Array, chosen: Array | slice = slice(None)) -> Array:
        """Record a step's gradients for the chosen parameters, and return their rates."""
        sums = self._sums[chosen]
        sums += squared_gradients
        self._sums[chosen] = sums
        rates = np.sqrt(sums)
        return np.divide(self._rate, rates, out=rates)


class Embeddings:
    """A table (features, dimensions) that AdaGrad trains, touching only the rows of each step."""

    def __init__(self, table: Array, rate: float, initial_sum: float = 0.01) -> None:
        self.table, self._adagrad = table, AdaGrad(len(table), rate, initial_sum)

    def forward(self, features: csr_array) -> Array:
        """Return `features @ table`, of shape (examples, dimensions)."""
        self._rows, places = renumber(features.indices, len(self.table))
        shape = len(features.indptr) - 1, len(self._rows)
        self._features = csr_array((features.data, places, features.indptr), shape)
        self._used = self.table.take(self._rows, 0)
        return self._features @ self._used

    def backward(self, gradient: Array) -> None:
        """Take a step, given the loss's gradient by what `forward` last returned."""
        step = self._features.T @ gradient
        step *= self._adagrad.rates(np.einsum("ij,ij->i", step, step), self._rows)[:, None]
        self.table[self._rows] = np.subtract(self._used, step, out=step)
