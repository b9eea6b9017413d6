"""Products of chosen rows, without the product of whole matrices."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from ...indexer.support import Array, batches, offsets, owners, pick, renumber

_CELLS = 2_000_000
_CACHED_CELLS = 50_000  # of rows that are gathered, and then read while the processor holds them
_SIGN_AND_MAGNITUDE = np.uint32(0x8FFFE000).view(np.int32)

_libraries = cache(ThreadpoolController)  # looking for them takes milliseconds


def small_products() -> AbstractContextManager[Any]:
    """Keep BLAS to one thread in a block of small steps, where more would mostly wait."""
    return _libraries().limit(limits=1, user_api="blas")


def dense_dots(left: Array, left_rows: Array, right: Array, right_rows: Array) -> Array:
    """Return `left[left_rows[i]] · right[right_rows[i]]` for each i."""
    dots = np.zeros(len(left_rows))
    size = _CACHED_CELLS // max(left.shape[1], 1) + 1
    for first in range(0, len(dots), size):
        pairs = slice(first, first + size)
        ours, theirs = left.take(left_rows[pairs], 0), right.take(right_rows[pairs], 0)
        dots[pairs] = np.einsum("ij,ij->i", ours, theirs)
    return dots


def vectors_of(table: Array, rows: Array) -> tuple[Array, Array]:
    """Return the distinct ones of a table's rows in single precision, and each row's place."""
    distinct, places = renumber(rows, len(table))
    return single_precision(table.take(distinct, 0)), places


def weighted_sums(table: Array, start: Array, rows: Array, weights: Array) -> Array:
    """Sum each run `start[i]:start[i + 1]` of a table's `rows`, times their `weights`."""
    vectors, places = vectors_of(table, rows)
    shape = len(start) - 1, len(vectors)
    return csr_array((weights, places, start.astype(np.int32)), shape) @ vectors


def single_precision(numbers: Array) -> Array:
    """Convert finite numbers. From half precision, this is five times as fast as NumPy's way."""
    if numbers.dtype != np.float16:
        return numbers.astype(np.float32)
    # The exponent and the fraction move up to their new places, and then the exponent's bias grows.
    bits = numbers.view(np.int16).astype(np.int32)
    bits <<= 13
    bits &= _SIGN_AND_MAGNITUDE
    return np.multiply(bits.view(np.float32), 2.0**112, out=bits.view(np.float32))


def sparse_dots(short: csr_array, short_rows: Array, long: csr_array, long_rows: Array) -> Array:
    """Return the dot products of sparse rows, looking each `short` one's cells up in `long`."""
    dots = np.zeros(len(short_rows))
    long.sum_duplicates()  # SciPy searches a row by bisection only in canonical format
    for pairs in batches(offsets(np.diff(short.indptr)[short_rows]), _CELLS):
        cells, start = pick(short.indptr, short_rows[pairs])
        if len(cells):
            pair = owners(start)
            found = long[long_rows[pairs][pair], short.indices[cells]]
            dots[pairs] = np.bincount(pair, short.data[cells] * found, len(start) - 1)
    return dots
