"""Bounds on what is read, far above any real corpus. Lines and gzip are bounded in `files`."""

from ..corpus import Corpus
from ..errors import InputError
from ..files import PathName

MAX_TOKEN = 10_000
"""Characters."""


def check_tokens(chunk: Corpus, path: PathName) -> None:
    if max(map(len, chunk.form.values), default=0) > MAX_TOKEN:
        line = chunk.sentence_line[chunk.token_sentence[chunk.form.apply(len).argmax()]]
        problem = f"a token of over {MAX_TOKEN:,} characters; remove it or put spaces in it"
        raise InputError(path, int(line), problem)
