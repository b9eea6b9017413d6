"""A truncated SVD by randomised subspace iteration (Halko, Martinsson and Tropp 2011)."""

import numpy as np
from scipy.sparse import csr_array

from ..indexer.ragged import Array

_SPARE_DIMENSIONS = 40
_ITERATIONS = 3
_BLOCK = 4096
_NOISE = 1e-11  # a squared length, relative to the longest, that single precision cannot resolve


def truncated_svd(matrix: csr_array, dimensions: int, seed: int = 0) -> tuple[Array, Array]:
    """The largest singular values, and their right singular vectors as columns.

    There are fewer than `dimensions` where the matrix's rank is lower.
    """
    matrix = matrix.astype(np.float32)
    rows, columns = matrix.shape or (0, 0)
    width = min(dimensions + _SPARE_DIMENSIONS, rows, columns)
    basis = np.random.default_rng(seed).random((columns, width), np.float32)
    basis -= 0.5
    for _ in range(_ITERATIONS):
        basis = matrix.T @ (matrix @ basis)
        lengths, axes = _principal_axes(basis)
        basis = basis @ (axes / lengths).astype(np.float32)
    values, axes = _principal_axes(matrix @ basis)
    return values[:dimensions], basis @ axes[:, :dimensions].astype(np.float32)


def _principal_axes(tall: Array) -> tuple[Array, Array]:
    """The SVD of a tall dense matrix from its Gram matrix, which is far quicker than QR."""
    gram = np.zeros((tall.shape[1],) * 2)
    for first in range(0, len(tall), _BLOCK):
        block = tall[first : first + _BLOCK].astype(np.float64)
        gram += block.T @ block
    squares, axes = np.linalg.eigh(gram)
    real = np.flatnonzero(squares > _NOISE * squares.max(initial=0))[::-1]
    return np.sqrt(squares[real]), axes[:, real]
