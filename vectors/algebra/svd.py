"""A truncated SVD by randomised subspace iteration (Halko, Martinsson and Tropp 2011)."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ...indexer.support import Array, in_threads
from .products import small_products

_SPARE_DIMENSIONS = 40
_ITERATIONS = 3
_ROWS, _COLUMNS = 4096, 64  # at a time
_NOISE = 1e-11  # a squared length, relative to the longest, that single precision cannot resolve


def truncated_svd(matrix: csr_array, dimensions: int, seed: int = 0) -> tuple[Array, Array]:
    """Return the largest singular values, and right singular vectors (columns, dimensions).

    There are fewer than `dimensions` where the matrix's rank is lower.
    """
    matrix = csr_array(matrix, dtype=np.float32)
    rows, columns = matrix.shape or (0, 0)
    width = min(dimensions + _SPARE_DIMENSIONS, rows, columns)
    basis = np.random.default_rng(seed).random((columns, width), np.float32)
    basis -= 0.5
    for _ in range(_ITERATIONS):
        basis = _by_columns(lambda block: matrix.T @ (matrix @ block), basis, columns)
        lengths, axes = _principal_axes(basis)
        basis = basis @ (axes / lengths).astype(np.float32)
    values, axes = _principal_axes(_by_columns(lambda block: matrix @ block, basis, rows))
    return values[:dimensions], basis @ axes[:, :dimensions].astype(np.float32)


def _by_columns(times: Callable[[Array], Array], dense: Array, height: int) -> Array:
    """A sparse product, in blocks that fit the processor's cache. SciPy releases the GIL."""
    product = np.empty((height, dense.shape[1]), dense.dtype)

    def fill(first: int) -> None:
        product[:, first : first + _COLUMNS] = times(dense[:, first : first + _COLUMNS])

    list(in_threads([partial(fill, first) for first in range(0, dense.shape[1], _COLUMNS)]))
    return product


def _principal_axes(tall: Array) -> tuple[Array, Array]:
    """The SVD of a tall dense matrix from its Gram matrix, which is far quicker than QR."""
    gram = np.zeros((tall.shape[1],) * 2)
    with small_products():
        for first in range(0, len(tall), _ROWS):
            block = tall[first : first + _ROWS].astype(np.float64)
            gram += block.T @ block
        squares, axes = np.linalg.eigh(gram)
    real = np.flatnonzero(squares > _NOISE * squares.max(initial=0))[::-1]
    return np.sqrt(squares[real]), axes[:, real]
