"""What `tag` reads: text, markup, tables of documents and corpora, from files or a pipe."""

import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, TypeVar

from ...indexer.corpus import Source
from ...indexer.corpus.formats import FORMATS
from ...indexer.corpus.inventory import Inventory
from ...indexer.corpus.readers import (
    ReadOptions,
    corpus_files,
    detect_format,
    notice_unused,
    read_source,
)
from ...indexer.corpus.readers.checks import HEAD, check_file, read_head
from ...indexer.corpus.readers.inline import MIN_TAGGED
from ...indexer.corpus.readers.plain import Paragraph, paragraphs
from ...indexer.corpus.readers.raw.detection import marks_targets
from ...indexer.corpus.readers.table.sheets import NoHeaderError, json_lines, read_tables
from ...indexer.support import (
    InputError,
    PathName,
    SensedexError,
    Workers,
    decode_lines,
    log,
    open_bytes,
)
from ...indexer.text.markup import MARKUP, markup_of
from ..registry import model_spec
from .answers import Tagged
from .documents import Document, Fields
from .loading import shared_tagger
from .passages import Excerpt, corpus_excerpts
from .selection import Selection
from .splitter import Splitter
from .tagger import Tagger

T = TypeVar("T")

STDIN = "<stdin>"
JSON_LINES = "jsonl"
ROWS = "rows"
"""Any other table with a document in each row."""

_STREAMED = ("plain", JSON_LINES, *MARKUP)

_JSON_LIST = re.compile(r'\s*\[\s*{\s*"')
_TAG = re.compile(r"\b\w++-[0-9]++\b")


@dataclass(frozen=True)
class InputOptions:
    """How the files to tag are read."""

    options: ReadOptions = field(default_factory=ReadOptions)
    pretokenized: bool = False
    unrelated: str | None = None
    fields: Fields = field(default_factory=Fields)

    def __post_init__(self) -> None:
        known = [*FORMATS, JSON_LINES]
        if (format := self.options.format) and format not in known:
            raise SensedexError(f"unknown format {format!r}; choose from {', '.join(known)}")

    @property
    def corpus_options(self) -> ReadOptions:
        format = self.options.format
        return replace(self.options, plain=True, format=format if format in FORMATS else None)

    def notice_unused(self, inputs: Iterable["Input"]) -> None:
        """Say which options were given, but mean nothing for any of these inputs."""
        formats = {input.format for input in inputs}
        text, rows = formats & {*_STREAMED, ROWS}, formats & {JSON_LINES, ROWS}
        idle = {
            "pretokenized": self.pretokenized and not text,
            "unrelated": self.unrelated and not text,
            "text_field": self.fields.text and not rows,
            "id_field": self.fields.id and not rows,
        }
        for name in filter(idle.get, idle):
            log.warning(f"`{name}` is not used: no input is of a kind that it applies to")
        notice_unused(self.options, formats)


@dataclass(frozen=True)
class Input:
    """A file to tag, or standard input if it has no path."""

    name: str
    path: Path | None
    format: str
    how: InputOptions

    def lines(self) -> Iterator[str]:
        """Yield the lines with their ends as they are, so that offsets count every character."""
        if self.path is None:
            yield from self._decoded(sys.stdin.buffer)
        else:
            with open_bytes(self.path) as file:
                yield from self._decoded(file)

    def excerpts(self, tagger: Tagger) -> Iterator[Excerpt]:
        """Yield batches of the input's text."""
        splitter = Splitter(tagger.matcher.lexicon, self.how.pretokenized, self.how.unrelated)
        if self.format in (JSON_LINES, ROWS):
            documents = (splitter.string(*document) for document in self._documents())
            yield from tagger.document_excerpts(documents, self.name)
        elif self.format in MARKUP:
            prose = MARKUP[self.format]("".join(self.lines()))
            yield from tagger.excerpts(splitter.document(prose, self.name), self.name)
        elif self.path and self.format != "plain":
            yield from self._corpus(self.path, tagger)
        elif self.path or not sys.stdin.isatty():
            passages = splitter.document(paragraphs(self.lines()), self.name)
            yield from tagger.excerpts(passages, self.name)
        else:  # whoever is typing wants each line answered at once
            offset = number = 0
            for line in self.lines():
                for passage in splitter.document([Paragraph(line, offset, 1)], self.name):
                    yield from tagger.excerpts([passage._replace(number=number)])
                    number += len(passage.sentences)
                offset += len(line)

    def _decoded(self, file: BinaryIO) -> Iterator[str]:
        return decode_lines(file, self.name, self.how.options.encoding, newline="")

    def _corpus(self, path: Path, tagger: Tagger) -> Iterator[Excerpt]:
        chunks = read_source(path, Source.of(self.name, self.format), self.how.corpus_options)
        try:
            yield from corpus_excerpts(chunks, self.name, tagger.batch_size)
        except InputError as error:
            raise InputError(self.name, *error.args[1:]) from None

    def _documents(self) -> Iterator[Document]:
        if self.path and self.format == ROWS:
            return self.how.fields.from_table(self.path, self.name, self.how.options.encoding)
        return self.how.fields.from_json(self.lines(), self.name)


@contextmanager
def open_inputs(
    paths: Sequence[PathName], how: InputOptions, inventory: Inventory
) -> Iterator[list[Input]]:
    """Find the files that these paths name. An empty list, or `-`, stands for standard input."""
    named = [path for path in paths if str(path) != "-"]
    files = corpus_files(named, how.corpus_options, partial(_own_format, how=how))
    inputs = [Input(str(f), Path(f), _format(f, how, inventory), how) for f in files]
    if paths and len(named) == len(paths):
        yield inputs
    else:
        with TemporaryDirectory() as folder:
            yield [*inputs, _standard_input(Path(folder, "input"), how, inventory)]


def _standard_input(copy: Path, how: InputOptions, inventory: Inventory) -> Input:
    """Text is streamed. The corpus readers need a file, so anything else is copied to one."""
    if sys.stdin is None:
        raise SensedexError("there is nothing to tag; name a file, or pipe text in")
    peek = None if sys.stdin.isatty() else getattr(sys.stdin.buffer, "peek", None)
    copy.write_bytes(peek(HEAD) if peek else b"")
    try:
        format = _format(copy, how, inventory)
    except InputError as error:
        raise InputError(STDIN, *error.args[1:]) from None
    if format in _STREAMED:
        return Input(STDIN, None, format, how)
    if copy.read_bytes().lstrip().startswith(b"{") or _JSON_LIST.match(read_head(copy)):
        copy = copy.with_suffix(".jsonl")
    with copy.open("wb") as file:
        shutil.copyfileobj(sys.stdin.buffer, file)
    return Input(STDIN, copy, format, how)


def _own_format(path: PathName, how: InputOptions) -> str | None:
    """Name the format if it is markup, which the corpus readers would pass over."""
    check_file(path)
    given = how.options.format
    return given if given in MARKUP else None if given else markup_of(path, read_head(path))


def _format(path: PathName, how: InputOptions, inventory: Inventory) -> str:
    def missing(header: Sequence[Any]) -> list[str]:
        return [] if marks_targets(header, how.options) else ["word"]

    given, head = how.options.format, read_head(path)
    named_fields = how.fields != Fields()
    if format := (given or markup_of(path, head)):
        rows = format == "documents" or (format == "table" and named_fields)
        return ROWS if rows else "plain" if format == "text" else format
    format, first = detect_format(path, how.corpus_options), head.lstrip().partition("\n")[0]
    if not head.strip() and len(head) < HEAD // 4:
        return "plain"  # an empty file has no header to miss
    if re.match(r'{\s*"', first):
        with suppress(InputError):  # a long first document is cut short here
            for _, record in json_lines([first], path):
                if not (named_fields or missing(list(record))):
                    return "table"
        return JSON_LINES
    listed = format == "plain" and _JSON_LIST.match(head)
    if format in ("table", "plain") and (named_fields or listed):
        return ROWS
    if format == "table" and not how.options.columns:
        try:
            read_tables(path, missing, how.options.encoding)
        except NoHeaderError:
            return ROWS
    undecided = format == "plain" and not how.pretokenized
    return "inline" if undecided and _is_inline(head, inventory) else format


def _is_inline(head: str, inventory: Inventory) -> bool:
    """Whether what looks like a tag is mostly one of the index's senses, as `COVID-19` is not."""
    known = [inventory.find(tag) >= 0 for tag in _TAG.findall(head)]
    return 2 * sum(known) > len(known) and sum(known) >= MIN_TAGGED * len(head.split())


Writer = Callable[[Iterator[Tagged], Input], Iterable[T]]
"""A function from one input's tagged batches to what is printed."""


def tag_inputs(
    tagger: Tagger,
    inputs: Sequence[Input],
    selection: Selection,
    write: Writer[T],
    workers: Workers = Workers(),  # noqa: B008
) -> Iterator[T]:
    """Yield each input's results, in order. A worker tags a whole file, and holds its results."""
    piped = any(input.name == STDIN for input in inputs)
    if workers == Workers() or piped or tagger.view.version is None:
        for input in inputs:
            yield from write(_answers(tagger, input, selection), input)
        return
    tagger.prepare()  # so that no worker has to
    fitted = tagger.disambiguator
    model = (tagger.view, model_spec(fitted.model, in_full=True))
    settings = {"backoff": fitted.backoff, "language": tagger.matcher.lexicon.language}
    files = (replace(input, path=input.path and input.path.absolute()) for input in inputs)
    for results in workers.map(_job, ((model, settings, f, selection, write) for f in files)):
        yield from results


def _answers(tagger: Tagger, input: Input, selection: Selection) -> Iterator[Tagged]:
    """Tag an input's batches. A notice names any marked words that the index lacks."""
    unknown: Counter[str] = Counter()
    for tagged in tagger.answers(input.excerpts(tagger), selection):
        batch = tagged.ranking.batch
        unknown.update(batch.corpus.target_word.at((batch.sizes == 0).nonzero()[0]))
        yield tagged
    if unknown:
        some = ", ".join(repr(word) for word, _ in unknown.most_common(5))
        count = f"{unknown.total():,} of its targets"
        log.warning(f"{input.name}: no sense for {count}, whose words the index lacks, as {some}")


def _job(job: tuple[Any, ...]) -> list[Any]:
    """Tag one file in a worker."""
    model, settings, input, selection, write = job
    tagger = shared_tagger(*model, **settings)
    with tagger.view.guard():
        return list(write(_answers(tagger, input, selection), input))
