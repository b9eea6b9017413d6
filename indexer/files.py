"""Reading users' files, and writing files whole or not at all."""

import gzip
import io
import os
import secrets
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from .errors import InputError, SensedexError

PathName = str | os.PathLike[str]

MAX_LINE = 64 * 2**20
"""Characters in one line of a text file."""

MAX_UNPACKED = 64 * 2**20
MAX_PACKING = 200
"""A gzip file may unpack to `MAX_UNPACKED` bytes, or to this many times its size if larger."""


@contextmanager
def open_bytes(path: PathName) -> Iterator[BinaryIO]:
    """A file's bytes, unpacked if its name ends in `.gz`."""
    opener = gzip.open if Path(path).suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            yield cast(BinaryIO, file)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(path, None, f"not a whole gzip file ({error})") from None


def check_packing(path: PathName) -> None:
    """Unpack a gzip file once without keeping any of it, since its header may lie."""
    allowed = max(MAX_UNPACKED, MAX_PACKING * Path(path).stat().st_size)
    with open_bytes(path) as file:
        if Path(path).suffix.lower() == ".gz" and file.seek(allowed + 1) > allowed:
            problem = f"unpacks to over {MAX_PACKING} times its size; if that is right, unpack it"
            raise InputError(path, None, problem)


def read_lines(path: PathName, encoding: str | None = None) -> Iterator[str]:
    """A text file's lines, without a byte order mark, and with every kind of line end as \\n."""
    with open_bytes(path) as file:
        yield from decode_lines(file, path, encoding)


def decode_lines(
    file: BinaryIO, name: PathName, encoding: str | None = None, newline: str | None = None
) -> Iterator[str]:
    """The lines of an open file. `newline` is as for `open`: "" keeps every character's offset."""
    encoding = encoding or "UTF-8"
    try:
        # Bad bytes come through as surrogates, so that the error can give their line.
        text = io.TextIOWrapper(file, encoding, "surrogateescape", newline)
    except LookupError:
        raise SensedexError(f"unknown encoding {encoding!r}; try cp1250 or utf-16") from None
    number = 0
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise InputError(name, number, f"a line of over {MAX_LINE:,} characters; split it")
            if "\0" in line:
                raise UnicodeError
            line.encode()
            yield line.removeprefix("\ufeff") if number == 1 or newline is None else line
    except UnicodeError:
        hint = 'pass --encoding (Czech files are often cp1250, Windows "Unicode" is utf-16)'
        raise InputError(name, max(number, 1), f"not valid {encoding}; {hint}") from None
    finally:
        with suppress(ValueError):
            text.detach()


@contextmanager
def write_whole(
    path: PathName, mode: str = "w", inputs: Iterable[PathName] = ()
) -> Iterator[IO[Any]]:
    """A file that takes its name only once it is complete and on disk. Text is UTF-8."""
    refuse_overwrite(path, inputs)
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    try:
        with draft.open(mode, **text) as file:
            yield file
        sync(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def refuse_overwrite(output: PathName, inputs: Iterable[PathName]) -> None:
    """Stop if `output` is not an ordinary file's place, or is an input or lies in one's folder."""
    path = Path(output).resolve()
    if not path.exists():
        return
    if not path.is_file():
        raise SensedexError(f"{output} is not an ordinary file; choose another name")
    for source in map(Path, inputs):
        if source.exists() and (path.samefile(source) or path.is_relative_to(source.resolve())):
            raise SensedexError(f"{output} is one of the inputs; choose another name")


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on disk."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def user_cache() -> Path:
    """Where downloads go, and what is derived from a read-only index. `SENSEDEX_CACHE` moves it."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SENSEDEX_CACHE") or user_cache_path("sensedex"))
