"""WordNet's database files, in a folder or a zip: where they are, and look-ups in them."""

import hashlib
import mmap
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path

from ..support import InputError, user_cache

FILE_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
"""What each part of speech is called in the names of the files."""

HOW_TO_GET = "run `sensedex fetch wordnet`, or pass `wordnet` with the folder that has data.noun"

_SUBFOLDERS = ("", "dict/", "wordnet/", "wordnet31/", "corpora/wordnet/", "WordNet-3.0/dict/")
_SEARCHES_BEFORE_LOADING = 1000
_OFFSET_DIGITS = 8
_PAGE = 2**15
_MAX_ZIPPED_FILE = 256 * 2**20
# Besides its own error, zipfile raises these for an unknown method, a password or a bad name.
_UNREADABLE = (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Database:
    """The files of one WordNet."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._zipped = path.is_file()
        try:
            if self._zipped:
                with zipfile.ZipFile(path) as archive:
                    found = [name for name in archive.namelist() if name.endswith("data.noun")]
            else:
                found = [f"{sub}data.noun" for sub in _SUBFOLDERS]
                found = [name for name in found if (path / name).is_file()]
        except _UNREADABLE:
            found = []
        if not found:
            problem = "not a WordNet folder or zip" if path.exists() else "no such folder or file"
            raise InputError(path, None, f"{problem}; {HOW_TO_GET}")
        self._prefix = found[0].removesuffix("data.noun")

    def digest(self) -> str:
        """Hash the content of the files that are read."""
        from xxhash import xxh3_64

        digest = xxh3_64()
        folder, patterns = (
            self.path / self._prefix,
            ("data.*", "index.[nva]*", "*.exc", "cntlist.rev"),
        )
        for path in [self.path] if self._zipped else sorted(chain(*map(folder.glob, patterns))):
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)  # pyright: ignore[reportArgumentType]
        return digest.hexdigest()

    def read(self, name: str) -> bytes | mmap.mmap:
        """One file's bytes."""
        try:
            if not self._zipped:
                with (self.path / self._prefix / name).open("rb") as file:
                    empty = not os.fstat(file.fileno()).st_size
                    return b"" if empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            with zipfile.ZipFile(self.path) as archive:
                member = archive.getinfo(self._prefix + name)
                if member.file_size > _MAX_ZIPPED_FILE:
                    raise self.damaged(name)
                return archive.read(member)
        except (KeyError, *_UNREADABLE):
            raise self.damaged(name) from None

    def lines(self, name: str) -> list[str]:
        """One file's lines, without the licence, whose lines start with a space."""
        text = str(self.read(name)[:], "utf-8", "replace")
        return [line for line in text.split("\n") if line[:1].strip()]

    def damaged(self, name: str) -> InputError:
        return InputError(self.path, None, f"WordNet's {name} is missing or damaged; {HOW_TO_GET}")


class SortedFile:
    """A file sorted by its first field: bisected at first, and loaded once it is in demand."""

    def __init__(self, database: Database, name: str) -> None:
        self.name = name
        self._database = database
        self._searches = 0

    def line(self, first: str) -> str | None:
        """The line with this first field."""
        if self._searches >= _SEARCHES_BEFORE_LOADING:
            return self._loaded.get(first)
        self._searches += 1
        start, end = self._bisect(first)
        return self._content[start:end].decode(errors="replace") or None

    def place(self, first: str) -> int:
        """Which line has this first field, from 0 and without the licence."""
        if self._searches >= _SEARCHES_BEFORE_LOADING:
            return self._places[first]
        return self._lines_before(self._bisect(first)[0]) - self._licence_lines

    @cached_property
    def size(self) -> int:
        """The number of lines, without the licence."""
        return self._lines_before(len(self._content)) - self._licence_lines

    def all(self) -> dict[str, str]:
        """Every line, by its first field."""
        self._searches = _SEARCHES_BEFORE_LOADING
        return self._loaded

    def _bisect(self, first: str) -> tuple[int, int]:
        wanted, content = first.encode(errors="replace"), self._content
        low, high = 0, len(content) if first else 0
        while low < high:
            start = content.rfind(b"\n", 0, (low + high) // 2) + 1
            end = content.find(b"\n", start) + 1 or len(content)
            found = content[start:end].partition(b" ")[0]
            if found == wanted:
                return start, end
            low, high = (end, high) if found < wanted else (low, start)
        return 0, 0

    def _lines_before(self, end: int) -> int:
        page = end // _PAGE
        return self._lines_before_page[page] + self._content[page * _PAGE : end].count(b"\n")

    @cached_property
    def _lines_before_page(self) -> list[int]:
        pages = (self._content[i : i + _PAGE] for i in range(0, len(self._content), _PAGE))
        return [0, *accumulate(page.count(b"\n") for page in pages)]

    @cached_property
    def _licence_lines(self) -> int:
        return (b"\n" + self._content[:_PAGE]).count(b"\n ")

    @cached_property
    def _places(self) -> dict[str, int]:
        return {first: place for place, first in enumerate(self._loaded)}

    @cached_property
    def _content(self) -> bytes | mmap.mmap:
        return self._database.read(self.name)

    @cached_property
    def _loaded(self) -> dict[str, str]:
        return {line.partition(" ")[0]: line for line in self._database.lines(self.name)}


class DataFile(SortedFile):
    """A sorted file whose first field is the line's own byte offset, unless it was edited."""

    def line(self, first: str) -> str | None:
        if (start := self._start(first)) is None:
            return super().line(first)
        end = self._content.find(b"\n", start) + 1 or len(self._content)
        return self._content[start:end].decode(errors="replace")

    def place(self, first: str) -> int:
        if (start := self._start(first)) is None:
            return super().place(first)
        return self._lines_before(start) - self._licence_lines

    def _start(self, offset: str) -> int | None:
        if not (len(offset) == _OFFSET_DIGITS and offset.isdecimal()):
            return None
        start, expected = int(offset), f"\n{offset} ".encode()
        return start if self._content[start - 1 : start + _OFFSET_DIGITS + 1] == expected else None


def usual_places() -> Iterator[Path]:
    """Where WordNet may be: `WNSEARCHDIR`, the `fetch` folder, NLTK's folders and the system's."""
    if folder := os.environ.get("WNSEARCHDIR"):
        yield Path(folder)
    yield user_cache() / "wordnet"
    nltk = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    nltk += (f"{sys.prefix}/{folder}nltk_data" for folder in ("", "share/", "lib/"))
    if os.name == "nt":
        nltk += [os.path.expandvars("%APPDATA%/nltk_data"), *(f"{d}:/nltk_data" for d in "CDE")]
    else:
        nltk += (f"/usr/{sub}/nltk_data" for sub in ("share", "local/share", "lib", "local/lib"))
    for folder in filter(None, nltk):
        for name in ("wordnet", "wordnet.zip"):
            yield Path(os.path.expanduser(folder), "corpora", name)  # noqa: PTH111 - never raises
    system = ("/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0")
    yield from map(Path, filter(None, (os.environ.get("WNHOME"), *system)))
