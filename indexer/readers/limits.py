"""Bounds on what is read, far above any real corpus. Lines are bounded in `files`."""

from pathlib import Path

from ..corpus import Corpus
from ..errors import InputError
from ..files import PathName, open_bytes

MAX_TOKEN = 10_000
"""Characters."""

MAX_UNPACKED = 64 * 2**20
MAX_PACKING = 200
"""A gzip file may unpack to `MAX_UNPACKED` bytes, or to this many times its size if larger."""


def check_packing(path: PathName) -> None:
    """Unpack a gzip file once without keeping any of it, since its header may lie."""
    allowed = max(MAX_UNPACKED, MAX_PACKING * Path(path).stat().st_size)
    with open_bytes(path) as file:
        if Path(path).suffix.lower() == ".gz" and file.seek(allowed + 1) > allowed:
            problem = f"unpacks to over {MAX_PACKING} times its size; if that is right, unpack it"
            raise InputError(path, None, problem)


def check_tokens(chunk: Corpus, path: PathName) -> None:
    if max(map(len, chunk.form.values), default=0) > MAX_TOKEN:
        line = chunk.sentence_line[chunk.token_sentence[chunk.form.apply(len).argmax()]]
        problem = f"a token of over {MAX_TOKEN:,} characters; remove it or put spaces in it"
        raise InputError(path, int(line), problem)
