"""Files to a Corpus."""

from typing import Any

from ..corpus import Corpus, Source, concatenate
from ..files import PathName, read_lines
from .inline import read_inline


def read_corpus(*paths: PathName, **options: Any) -> Corpus:
    return concatenate(
        chunk
        for path in paths
        for chunk in read_inline(
            read_lines(path, options.get("encoding")),
            Source(str(path), "inline", marks_texts=False),
        )
    )
