"""Files and folders to a Corpus."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import chain, groupby
from os import PathLike
from typing import TYPE_CHECKING, Any, cast

from ...support import InputError, PathName, SensedexError, check_type, file_hash, log, meter
from .. import Corpus, Source, concatenate
from ..example_lists import separate_examples
from ..formats import FORMATS, KEYED
from .checks import check_tokens
from .detection import detect_format
from .folders import corpus_files, find_corpora
from .options import ReadOptions
from .raw.detection import has_no_senses

if TYPE_CHECKING:
    from ..labels import Resolver

__all__ = [
    "ReadOptions",
    "as_corpus",
    "corpus_files",
    "detect_format",
    "notice_unused",
    "read_chunks",
    "read_corpus",
    "read_files",
]

CorpusLike = Corpus | PathName | Iterable[Corpus | PathName]


def read_corpus(
    *paths: PathName,
    format: str | None = None,
    encoding: str | None = None,
    key: PathName | None = None,
    columns: Mapping[str, str] | None = None,
    sense_key: str | None = None,
    language: str | None = None,
    plain: bool = False,
    unlabelled: bool = False,
    skip_bad_rows: bool = False,
    raw: bool = False,
    text_field: str | None = None,
) -> Corpus:
    """Read files and folders, in any of the formats, as one corpus.

    Args:
        paths: The files and folders.
        format: The name of their format. By default it is told from each file.
        encoding: Their encoding. By default it is UTF-8, or what the format lays down.
        key: The gold senses of an XML file, where they are not found beside it.
        columns: A table's own names for the standard columns, as in `{"sentence": "Example"}`.
        sense_key: What holds the sense: a key in CoNLL-U's MISC column, a WebAnno layer or
            feature, the number of a vertical file's column, or an attribute of UFSAC's words.
        language: An ISO 639 code, for splitting sentences and finding inflected targets.
        plain: Take text files for plain text, not inline tags, and look for no key.
        unlabelled: Read as with `plain`, and drop any gold senses.
        skip_bad_rows: Leave out, and list, the rows of a table that cannot be used.
        raw: Also take documents that have no labels: text, Markdown, HTML and tables of them.
        text_field: The column of a table of documents, if it is not `text`. It implies `raw`.

    >>> from pathlib import Path
    >>> _ = Path("two.txt").write_text("The bank-1 lent it.\\nReeds hide the bank-2.")
    >>> sensedex.read_corpus("two.txt").gold(1)
    [Sense(word='bank', label='bank-2')]
    """
    options = ReadOptions(
        format, encoding, key, columns, sense_key, language, plain, unlabelled, skip_bad_rows
    )
    options = replace(options, raw=raw, text_field=text_field)
    return separate_examples(concatenate(read_files(paths, options)))


def read_chunks(
    *paths: PathName, known: "Resolver | None" = None, **options: Any
) -> Iterator[Corpus]:
    """Read as `read_corpus` does, but in pieces, each from one file and of whole sentences.

    `options` are `read_corpus`'s. An inline tag may have any label that is `known`, as in
    `bank-river`, and not just a number.
    """
    return read_files(paths, ReadOptions(known=known, **options))


def as_corpus(
    corpus: CorpusLike,
    *,
    language: str | None = None,
    unlabelled: bool = False,
    known: "Resolver | None" = None,
    raw: bool = False,
    metadata: PathName | None = None,
) -> Corpus:
    """Return a corpus as it is, read a path, or join several of either in their order.

    `language`, `unlabelled` and `raw` are as for `read_corpus`, and `known` as for `read_chunks`.
    They apply to what is read. `metadata` is a table that is not to be read as a corpus.
    """
    if isinstance(corpus, Corpus):
        return corpus
    items = corpus if isinstance(corpus, Iterable) and not isinstance(corpus, str) else [corpus]
    options = ReadOptions(
        language=language, unlabelled=unlabelled, known=known, raw=raw, metadata=metadata
    )
    runs = groupby(items, lambda item: isinstance(item, Corpus))
    chunks = (run if ready else read_files(list(run), options) for ready, run in runs)
    return separate_examples(concatenate(cast(Iterator[Corpus], chain.from_iterable(chunks))))


def read_files(paths: Sequence[Any], options: ReadOptions) -> Iterator[Corpus]:
    """Read files and folders in chunks, with options that have been gathered already."""
    if not paths:
        raise SensedexError("no corpus was given; name a file or a folder")
    for path in paths:
        check_type("corpus", path, str | PathLike, "a corpus or its path")
    files = find_corpora(paths, options)
    notice_unused(options, files.values())
    for name in dict.fromkeys(files.values()):
        alike = [path for path in files if files[path] == name]
        which = alike[0] if len(alike) == 1 else f"{len(alike):,} files"
        log.info(f"Reading {which} as {FORMATS[name].title}")
    alone = len(files) == 1  # how far one file has come shows only in its tokens
    with meter("Reading", *((None, " tokens") if alone else (len(files), "file"))) as advance:
        for path, name in files.items():
            for chunk in _read_file(path, name, options):
                advance(chunk.tokens * alone)
                yield chunk
            advance(not alone)


def notice_unused(options: ReadOptions, formats: Iterable[str]) -> None:
    """Say which options none of these formats has a use for."""
    used = set(formats)
    if options.key and not used & set(KEYED):
        log.warning(f"{options.key} is not used: only {', '.join(KEYED)} files take a key")
    for option in ("columns", "sense_key", "skip_bad_rows", "text_field"):
        takers = [name for name, format in FORMATS.items() if option in format.options]
        if getattr(options, option) and not options.unlabelled and used.isdisjoint(takers):
            log.warning(f"`{option}` is not used: only {', '.join(takers)} files take it")


def read_source(path: PathName, source: Source, options: ReadOptions) -> Iterator[Corpus]:
    """Read one file in chunks, with the reader of its source's format."""
    return import_module(f".{source.traits.module}", __name__).read(path, source, options)


def _read_file(path: PathName, name: str, options: ReadOptions) -> Iterator[Corpus]:
    source, tokens = Source.of(str(path), name, file_hash(path)), 0
    if options.raw and options.wants_gold and name == "table" and has_no_senses(path, options):
        advice = "label them later, or pass `columns` sense=NAME if a column has their senses"
        log.warning(f"{path}: no column is called 'sense', so its targets have none; {advice}")
        options = replace(options, unlabelled=True)
    for chunk in read_source(path, source, options):
        if not options.plain:
            check_tokens(chunk, path)
        tokens += chunk.tokens
        if chunk.glossary:
            yield chunk
            return
        if chunk.tokens:
            yield chunk.without_gold() if options.unlabelled else chunk
    if not tokens and name in ("markdown", "html"):
        log.warning(f"{path} has no prose")
    elif not tokens and not options.plain:
        raise InputError(path, None, f"read as {source.traits.title}, it has no sentences")
