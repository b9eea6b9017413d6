"""Reading users' files, and writing files whole or not at all."""

import errno
import gzip
import io
import json
import os
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, cast

from .drafts import held, new_draft
from .errors import InputError, SensedexError

PathName = str | os.PathLike[str]

MAX_LINE = 64 * 2**20
"""Characters in one line of a text file."""

MAX_UNPACKED = 64 * 2**20
MAX_PACKING = 200
"""A gzip file may unpack to `MAX_UNPACKED` bytes, or to this many times its size if larger."""

_OTHER_ENCODING = (
    'so it was saved in another encoding; save it as UTF-8 (in Excel, "CSV UTF-8"), or pass '
    "`encoding` (Excel uses cp1252 in western Europe and the Americas, cp1250 in central Europe, "
    "cp1251 for Cyrillic, cp1253 for Greek, cp1254 for Turkish, cp1255 for Hebrew, cp1256 for "
    "Arabic, cp1257 in the Baltic, cp932 in Japan, cp936 or cp950 for Chinese, cp949 in Korea)"
)

_BUFFERED = (io.BufferedReader, gzip.GzipFile)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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


def checked_encoding(encoding: str | None) -> str:
    """Return the name of an encoding that Python has for text, or UTF-8 for None."""
    try:
        "".encode(encoding or "UTF-8")
    except LookupError:
        raise SensedexError(f"unknown encoding {encoding!r}; give a name such as cp1252") from None
    return encoding or "UTF-8"


def marked_encoding(head: bytes) -> str | None:
    """Name the encoding that a byte order mark at the start of these bytes stands for, if any."""
    found = json.detect_encoding(head)
    return found if found in ("utf-8-sig", "utf-16", "utf-32") else None


def decode_lines(
    file: BinaryIO, name: PathName, encoding: str | None = None, newline: str | None = None
) -> Iterator[str]:
    """The lines of an open file. `newline` is as for `open`: "" keeps every character's offset."""
    buffered = file if isinstance(file, _BUFFERED) else io.BufferedReader(cast(Any, file))
    encoding = marked_encoding(buffered.peek(4)[:4]) or checked_encoding(encoding)
    # Bad bytes come through as surrogates, so that the error can give their line.
    text = io.TextIOWrapper(cast(BinaryIO, buffered), encoding, "surrogateescape", newline)
    number = 0
    try:
        while line := text.readline(MAX_LINE + 1):
            number += 1
            if len(line) > MAX_LINE:
                raise InputError(name, number, f"a line of over {MAX_LINE:,} characters; split it")
            if "\0" in line:
                advice = "remove it or, if the file is UTF-16, save it as UTF-8, or pass `encoding`"
                raise InputError(name, number, f"a NUL character, which is not text; {advice}")
            line.encode()
            yield line.removeprefix("\ufeff") if number == 1 or newline is None else line
    except UnicodeError:
        problem = f"not valid {encoding.removesuffix('-sig')}, {_OTHER_ENCODING}"
        raise InputError(name, max(number, 1), problem) from None
    finally:
        with suppress(ValueError):
            text.detach()
            if buffered is not file:
                buffered.detach()


@contextmanager
def write_whole(
    path: PathName, mode: str = "w", inputs: Iterable[PathName] = ()
) -> Iterator[IO[Any]]:
    """An output for the user, which replaces no input and is put in no index."""
    refuse_overwrite(path, inputs)
    with replace_whole(path, mode) as file:
        yield file


@contextmanager
def replace_whole(name: PathName, mode: str = "w") -> Iterator[IO[Any]]:
    """A file that takes its name only once it is complete and on disk. Text is UTF-8."""
    path = Path(os.path.realpath(name))
    path.parent.mkdir(parents=True, exist_ok=True)
    # The text may quote a file's name, whose bytes need not be UTF-8.
    text: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": ""}
    with new_draft(path) as draft:
        try:
            with held(draft):
                with draft.open(mode, **({} if "b" in mode else text)) as file:
                    with suppress(OSError):
                        draft.chmod(path.stat().st_mode | 0o600)  # a private file stays private
                    yield file
                sync(draft)
                draft.replace(path)
        except OSError as error:
            if error.filename == str(draft) or (error.errno in _NO_ROOM and not error.filename):
                error.filename = os.fspath(name)
            raise


def refuse_overwrite(
    output: PathName, inputs: Iterable[PathName], hashes: Collection[str] = ()
) -> None:
    """Stop if `output` is no ordinary file's place, lies in an index, or is an input.

    Inputs are known by their paths or by their SHA-256 `hashes`, which hold in any folder.
    """
    refuse_inside_index(output)
    path = Path(output)
    if not path.exists():
        return
    if not path.is_file():
        raise SensedexError(f"{output} is not an ordinary file; choose another name")
    # An index from a stranger may name a source on a server, which Windows would log in to.
    drive = path.absolute().drive
    near = (each for each in map(Path, inputs) if each.drive[:2] != "\\\\" or each.drive == drive)
    named = any(source.exists() and path.samefile(source) for source in near)
    if named or (hashes and file_hash(path) in hashes):
        raise SensedexError(f"{output} is one of the inputs; choose another name")


def refuse_inside_index(output: PathName) -> None:
    for folder in Path(os.path.realpath(output)).parents:
        if os.access(folder / "manifest.json", os.F_OK) and any(folder.glob("generation-*")):
            raise SensedexError(f"{output} is inside the index {folder}; choose another folder")


def file_hash(path: PathName) -> str:
    import hashlib

    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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

    try:
        return Path(os.environ.get("SENSEDEX_CACHE") or user_cache_path("sensedex"))
    except RuntimeError:
        raise SensedexError("you have no home folder; set SENSEDEX_CACHE to any folder") from None
