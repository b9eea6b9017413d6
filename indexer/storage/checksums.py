"""Whoosh's files have no checksums, so each page of them is checked as it is first read."""

from pathlib import Path
from typing import Any

import numpy as np

from ..support import Array, DamagedError, checksum, map_file, spans, strides

_PAGE = 2**18


def page_checksums(path: Path) -> Array:
    """The file's size, then a checksum for each page."""
    with path.open("rb") as file:
        sums = [checksum(page) for page in iter(lambda: file.read(_PAGE), b"")]
        return np.array([file.tell(), *sums], np.uint64)


class CheckedFile:
    """A mapped file that checks only the pages that are read, so that its size costs nothing."""

    def __init__(self, path: Path, checksums: Array) -> None:
        self._path = path
        self._data = map_file(path)
        self.size, self._checksums = int(checksums[0]), checksums[1:]
        self._checked = np.zeros(len(self._checksums), bool)
        if len(self._data) != self.size or len(self._checksums) != -(self.size // -_PAGE):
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
        self._check_spans(places, places + layout.itemsize)
        return self._at(layout, places)

    def runs(self, layout: Any, places: Array, lengths: Array, step: int = 0) -> Array:
        """`lengths[i]` records from each of these byte offsets, in a row or `step` bytes apart."""
        layout = np.dtype(layout)
        step = step or layout.itemsize
        if lengths.sum() > self.size:
            raise DamagedError(self._path)
        self._check_spans(places, places + lengths * step)
        return self._at(layout, strides(places, lengths, step)[0])

    def _at(self, layout: np.dtype[Any], places: Array) -> Array:
        if not len(places):
            return np.zeros(0, layout)
        every = self.size - layout.itemsize + 1
        return np.ndarray(every, layout, self._data, strides=(1,))[places]

    def _check_spans(self, first: Array, end: Array) -> None:
        low, high = int(first.min(initial=self.size)), int(end.max(initial=0))
        if low < 0 or high > self.size or (end < first).any():
            raise DamagedError(self._path)
        if not self._checked[low // _PAGE : -(high // -_PAGE)].all():
            wanted = np.zeros_like(self._checked)
            wanted[spans(first // _PAGE, -(end // -_PAGE))[0]] = True
            for page in np.flatnonzero(wanted & ~self._checked).tolist():
                self._check_page(page)

    def _check_page(self, page: int) -> None:
        if not self._checked[page]:
            if checksum(memoryview(self._data)[page * _PAGE :][:_PAGE]) != self._checksums[page]:
                raise DamagedError(self._path)
            self._checked[page] = True
