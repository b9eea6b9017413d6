"""Strings held as integer arrays over a table of the distinct values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from .ragged import Array, offsets

_END = b"\xff"  # never part of UTF-8
_END_DECODED = _END.decode(errors="surrogateescape")


class PackedStrings(Sequence[str]):
    """A table of strings in two arrays, decoded only when asked for."""

    def __init__(self, data: Array, start: Array) -> None:
        self.data = data
        self.start = start

    @classmethod
    def of(cls, strings: Iterable[str]) -> "PackedStrings":
        encoded = [string.encode() + _END for string in strings]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets(list(map(len, encoded))))

    @classmethod
    def checked(cls, data: Array, start: Array | None = None) -> "PackedStrings":
        """Take arrays from a file. Raises ValueError unless they are as `of` makes them."""
        ends = np.append(0, np.flatnonzero(data == _END[0]) + 1)
        start = ends if start is None else start
        typed = (data.dtype, data.ndim, start.dtype) == (np.uint8, 1, np.int64)
        if not (typed and np.array_equal(start, ends) and ends[-1] == len(data)):
            raise ValueError("not a table of strings")
        data.tobytes().replace(_END, b" ").decode()
        return cls(data, start)

    def __len__(self) -> int:
        return len(self.start) - 1

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return [self[j] for j in range(len(self))[i]]
        i = range(len(self))[i]
        return self.data[self.start[i] : self.start[i + 1] - 1].tobytes().decode()

    def at(self, places: Iterable[int]) -> list[str]:
        """Decode the strings in these places, which count from 0."""
        data, start = self.data.data, self.start.item
        return [str(data[start(i) : start(i + 1) - 1], "utf-8") for i in places]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data.tobytes().decode(errors="surrogateescape").split(_END_DECODED)[:-1])


class Numbering:
    """Numbers strings in the order in which they first come."""

    def __init__(self) -> None:
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)

    def __call__(self, strings: Iterable[str]) -> Array:
        return np.fromiter(map(self._ids.__getitem__, strings), np.int32)

    def values(self) -> list[str]:
        return list(self._ids)


@dataclass(frozen=True, eq=False)
class Column:
    """Row i is `values[ids[i]]`. The values are distinct, and "" stands for none."""

    ids: Array
    values: Sequence[str]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Column":
        numbering = Numbering()
        return cls(numbering(strings), numbering.values())

    @classmethod
    def constant(cls, value: str, rows: int) -> "Column":
        return cls(np.zeros(rows, np.int32), [value] if rows else [])

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: int | np.integer[Any]) -> str:
        return self.values[int(self.ids[row])]

    def __iter__(self) -> Iterator[str]:
        return map(list(self.values).__getitem__, self.ids.tolist())

    def at(self, rows: Array) -> list[str]:
        """The chosen rows' strings."""
        return _at(self.values, self.ids[rows].tolist())

    def take(self, rows: Array | slice) -> "Column":
        """The chosen rows, with a table of only the values that they use."""
        ids = self.ids[rows]
        if len(ids) * 50 < len(self.values):  # a few rows need no pass over a large table
            few, places = np.unique(ids, return_inverse=True)
            return Column(places.astype(np.int32), _at(self.values, few.tolist()))
        used = np.zeros(len(self.values), bool)
        used[ids] = True
        chosen = used.nonzero()[0].tolist()
        if len(chosen) == len(used):
            return Column(ids.astype(np.int32), list(self.values))
        # Decoding a packed table whole is quicker once a good part of it is wanted.
        values = list(self.values) if len(chosen) * 10 > len(used) else self.values
        return Column((used.cumsum(dtype=np.int32) - 1)[ids], _at(values, chosen))

    def with_values(self, values: Iterable[str]) -> "Column":
        """This column with a new value in place of each distinct one. Equal values are merged."""
        changed = Column.of(values)
        return Column(changed.ids[self.ids], changed.values)

    def map(self, change: Callable[[str], str]) -> "Column":
        """Each row changed, with one call for each distinct value."""
        return self.with_values(map(change, self.values))

    def apply(self, function: Callable[[str], Any], dtype: Any = np.int32) -> Array:
        """A number or an object for each row, with one call for each distinct value."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.ids]

    def keep(self, wanted: Array) -> "Column":
        """This column without the values that are marked False, whose rows then have none."""
        pairs = zip(self.values, wanted.tolist(), strict=True)
        return self.with_values(value if keep else "" for value, keep in pairs)

    def fill(self, other: "Column") -> "Column":
        """This column, with `other`'s value in the rows where it has none."""
        if other is self:
            return self
        if not any(self.values):
            return other.map(str).take(slice(None))
        ids = np.where(self.apply(bool, bool), self.ids, other.ids + len(self.values))
        return Column(ids, [*self.values, *other.values]).map(str).take(slice(None))


def _at(values: Sequence[str], places: list[int]) -> list[str]:
    if isinstance(values, PackedStrings):
        return values.at(places)
    return list(map(values.__getitem__, places))
