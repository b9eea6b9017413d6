"""A truncated SVD by randomised subspace iteration (Halko, Martinsson and Tropp 2011)."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
from scipy.sparse import csr_array

from ...indexer.support import Array, in_threads
from .products import small_products

_SPARE_DIMENSIONS = 40
_ITERATIONS = 3
_ROWS, _COLUMNS = 4096, 64  # at a time
_CELLS = 8_000_000  # of a block of columns, which bounds the memory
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
        basis = _by_columns(lambda block: matrix.T @ (matrix @ block), basis, rows)
        lengths, axes = _principal_axes(basis.__getitem__, columns)
        basis = basis @ (axes / lengths).astype(np.float32)
    values, axes = _principal_axes(lambda some: matrix[some] @ basis, rows)
    return values[:dimensions], basis @ axes[:, :dimensions].astype(np.float32)


def _by_columns(times: Callable[[Array], Array], dense: Array, rows: int) -> Array:
    """Replace a matrix by its product, in blocks of columns. `times` takes `rows` for each."""
    step = min(_COLUMNS, max(_CELLS // max(rows, 1), 8))

    def fill(first: int) -> None:
        dense[:, first : first + step] = times(dense[:, first : first + step])

    list(in_threads([partial(fill, first) for first in range(0, dense.shape[1], step)]))
    return dense


def _principal_axes(tall: Callable[[slice], Array], rows: int) -> tuple[Array, Array]:
    """The SVD of a tall matrix, given by slices, from its Gram matrix, which is quicker than QR."""

    def square(first: int) -> Array:
        block = tall(slice(first, first + _ROWS)).astype(np.float64)
        return block.T @ block

    with small_products():
        jobs = [partial(square, first) for first in range(0, max(rows, 1), _ROWS)]
        squares, axes = np.linalg.eigh(reduce(np.add, in_threads(jobs)))
    real = np.flatnonzero(squares > _NOISE * squares.max(initial=0))[::-1]
    return np.sqrt(squares[real]), axes[:, real]
