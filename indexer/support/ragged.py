"""Runs of different lengths in flat arrays: run i is `start[i]:start[i + 1]`.

An array's methods are used rather than NumPy's functions, whose dispatch takes longer than the
work on one sentence does.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def offsets(lengths: Array | Sequence[int]) -> Array:
    """Where runs of these lengths start, and then where the last one ends."""
    start = np.zeros(len(lengths) + 1, np.int64)
    start[1:] = lengths
    return np.add.accumulate(start, out=start)


def sizes(start: Array) -> Array:
    """Each run's length."""
    return start[1:] - start[:-1]


def owners(start: Array) -> Array:
    """For each element, the run that it is in."""
    return np.arange(len(start) - 1, dtype=np.int32).repeat(sizes(start))


def spans(first: Array, end: Array) -> tuple[Array, Array]:
    """The ranges `first[i]:end[i]` one after another, and the offsets of each in the result."""
    return strides(first, end - first, 1)


def strides(first: Array, lengths: Array, step: int) -> tuple[Array, Array]:
    """Runs of `lengths[i]` numbers from `first[i]`, `step` apart, and the offsets of each."""
    start = offsets(lengths)
    numbers = (first - start[:-1] * step).repeat(lengths)
    numbers += np.arange(0, len(numbers) * step, step)
    return numbers, start


def pick(start: Array, runs: Array) -> tuple[Array, Array]:
    """The elements of the chosen runs, and their new offsets."""
    return spans(start[runs], start[runs + 1])


def batches(start: Array, size: int) -> Iterator[slice]:
    """Slices of whole runs that cover them all, with about `size` elements in each."""
    cuts = start.searchsorted(np.arange(int(start[0]) + size, int(start[-1]), size)).tolist()
    return (slice(*pair) for pair in pairwise(sorted({0, *cuts, len(start) - 1})))


class Window(NamedTuple):
    """Kept tokens around some places: `first:before` to the left of each, and `after:end`.

    Each array has the shape (places,), and counts kept tokens only.
    """

    first: Array
    before: Array
    after: Array
    end: Array

    def members(self) -> tuple[Array, Array]:
        """List the windows' members as indices into `kept`, and each window's offset among them."""
        members, start = spans(_in_turn(self.first, self.after), _in_turn(self.before, self.end))
        return members, start[::2]

    def distances(self, members: Array) -> Array:
        """Give each of the `members` its distance: -1 just to the left, 1 just to the right."""
        lengths = _in_turn(self.before - self.first, self.end - self.after)
        return members - _in_turn(self.before, self.after - 1).repeat(lengths)


def _in_turn(left: Array, right: Array) -> Array:
    return np.array([left, right]).ravel("F")


def window(
    kept: Array, bounds: Array, run: Array, first: Array, end: Array, left: int, right: int
) -> Window:
    """Find up to `left` of the `kept` tokens before each place `first:end`, and `right` after it.

    `kept` is ascending. No window leaves its place's `run`, such as a sentence, of those whose
    offsets are `bounds`.
    """
    low, before, after, high = map(kept.searchsorted, (bounds[run], first, end, bounds[run + 1]))
    low = np.maximum(low, before - min(left, len(kept)))
    return Window(low, before, after, np.minimum(high, after + min(right, len(kept))))


def distinct(numbers: Array) -> Array:
    """Sort the distinct numbers. `np.unique` hashes first, which is several times slower."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=ordered[:1] - 1) > 0]


def renumber(numbers: Array, limit: int) -> tuple[Array, Array]:
    """List the distinct numbers, which are under `limit`, and give each number's place among them.

    This is what `np.unique` does with `return_inverse`, but with no sorting.
    """
    used = np.zeros(limit, bool)
    used[numbers] = True
    found, places = used.nonzero()[0], np.empty(limit, np.int32)
    places[found] = np.arange(len(found), dtype=np.int32)
    return found, places.take(numbers)


def among(numbers: Array, known: Array) -> Array:
    """Tell which numbers are `known`. `np.isin` is ten times slower on millions of them."""
    known = np.sort(known)
    return np.searchsorted(known, numbers, "right") > np.searchsorted(known, numbers)
