"""Whoosh's files have no checksums, so each page of them is checked as it is first read."""

from pathlib import Path
from typing import Any

import numpy as np

from .arrays import checksum, map_file
from .errors import DamagedError
from .ragged import Array, spans

_PAGE = 2**18


def page_checksums(path: Path) -> Array:
    """The file's size, then a checksum for each page."""
    with path.open("rb") as file:
        sums = [checksum(page) for page in iter(lambda: file.read(_PAGE), b"")]
        return np.array([file.tell(), *sums], np.uint64)


class CheckedFile:
    """A look-up reads a few pages only, so it takes no longer in a large file."""

    def __init__(self, path: Path, checksums: Array) -> None:
        self._path = path
        self._data = map_file(path)
        self.size, self._checksums = int(checksums[0]), checksums[1:]
        self._checked = np.zeros(len(self._checksums), bool)
        if len(self._data) != self.size:
            raise DamagedError(path)

    def read(self, first: int, size: int) -> bytes:
        if not 0 <= first <= first + size <= self.size:
            raise DamagedError(self._path)
        for page in range(first // _PAGE, (first + size - 1) // _PAGE + 1):
            self._check_page(page)
        return self._data[first : first + size]

    def records(self, layout: Any, places: Array) -> Array:
        """The record that starts at each of these byte offsets."""
        layout = np.dtype(layout)
        if not len(places):
            return np.zeros(0, layout)
        if places.min() < 0 or places.max() + layout.itemsize > self.size:
            raise DamagedError(self._path)
        if not self._checked.all():
            wanted = np.zeros_like(self._checked)
            wanted[places // _PAGE] = wanted[(places + layout.itemsize - 1) // _PAGE] = True
            for page in np.flatnonzero(wanted & ~self._checked).tolist():
                self._check_page(page)
        every = self.size - layout.itemsize + 1
        return np.ndarray(every, layout, self._data, strides=(1,))[places]

    def runs(self, layout: Any, places: Array, lengths: Array) -> Array:
        """`lengths[i]` records in a row from each of these byte offsets."""
        if lengths.sum() > self.size:
            raise DamagedError(self._path)
        steps, _ = spans(np.zeros_like(lengths), lengths)
        return self.records(layout, np.repeat(places, lengths) + steps * np.dtype(layout).itemsize)

    def _check_page(self, page: int) -> None:
        if not self._checked[page]:
            if checksum(memoryview(self._data)[page * _PAGE :][:_PAGE]) != self._checksums[page]:
                raise DamagedError(self._path)
            self._checked[page] = True
