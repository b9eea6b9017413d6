"""Telling documents without labels from the corpora that have some."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ....support import InputError, PathName, read_lines
from ....text.markup import markdown_prose, markup_of
from ..checks import UntaggedError, check_file, read_head, unpacked_name
from ..detection import detect_format
from ..inline import is_tagged
from ..options import ReadOptions
from ..table.rows import Layout
from ..table.sheets import JSON, WORKBOOKS, fold_heading, possible_headers, read_tables
from ..table.spans import flatten

_TABLES = (*WORKBOOKS, *JSON, ".csv", ".tsv")
_MARKS_TARGETS = {"word", "sense", "spans", "match"}
_LIKE_SENSE = re.compile(r"(?i)sens|mean|label|tag|class|annot|synset|gold|answer|defin|v[yý]znam")


def detect_raw_format(path: PathName, options: ReadOptions) -> str:
    """Name a file's format as `detect_format` does, or else its kind of raw text."""
    if options.format:
        named = detect_format(path, options)
        return "documents" if named == "table" and options.text_field else named
    check_file(path)
    head = read_head(path)
    if head.strip() and (markup := markup_of(path, head)):
        return "inline" if markup == "markdown" and _has_tags(path, options) else markup
    if head.strip() and _holds_documents(path, head, options):
        return "documents"
    try:
        return detect_format(path, options)
    except UntaggedError:
        return "text"


def table_header(path: PathName, options: ReadOptions) -> list[str]:
    """Find the header of a table that has a column of sentences or of documents, if it has one."""
    layout, field = Layout(options.columns or {}, labelled=False), options.text_field

    def missing(header: Sequence[Any]) -> list[str]:
        named = field and fold_heading(field) in map(fold_heading, header)
        return [] if named or {"sentence", "left"} & layout.places(header).keys() else ["text"]

    with suppress(InputError):
        return read_tables(path, missing, options.encoding, flatten, quiet=True)[0].header
    return []


def marks_targets(header: Sequence[Any], options: ReadOptions) -> bool:
    """Whether a table with this header is one of examples, and not one of documents.

    Where it is to be indexed, any column that may hold a target or a label is enough, since taking
    it for documents would drop its labels in silence. Where it is to be tagged, they are passed on.
    """
    layout = Layout(options.columns or {}, labelled=False)
    if options.raw:
        return not _MARKS_TARGETS.isdisjoint(layout.places(header))
    return not layout.missing(header)


def is_mostly_tagged(path: PathName, options: ReadOptions) -> bool:
    """Whether most lines of a file have tags, as labelled examples do, and there are several."""
    lines = (line for line in read_lines(path, options.encoding) if line.strip())
    tagged = [is_tagged(iter([line]), options.known) for line in islice(lines, 200)]
    return sum(tagged) > max(len(tagged) / 2, 1)


def has_no_senses(path: PathName, options: ReadOptions) -> bool:
    """Whether a table of targets has no column that holds their senses, or may be meant to."""
    header, layout = table_header(path, options), Layout(options.columns or {}, labelled=False)
    named = {"sense", "spans"} & {*layout.places(header), *layout.renamed}
    return not (named or layout.missing(header) or any(map(_LIKE_SENSE.search, header)))


def _has_tags(path: PathName, options: ReadOptions) -> bool:
    """Whether a Markdown file's prose has inline tags. Its code and its links do not count."""
    text = "".join(read_lines(path, options.encoding))
    if not (options.wants_gold and re.search(r"\w-\w" if options.known else r"\w-\d", text)):
        return False
    return is_tagged((f"{prose.text}\n" for prose in markdown_prose(text)), options.known)


def _holds_documents(path: PathName, head: str, options: ReadOptions) -> bool:
    """Whether it is a table with a column of documents, and with no column that marks targets."""
    field = fold_heading(options.text_field or "text")
    if not unpacked_name(path).endswith(_TABLES):
        first = possible_headers(head.lstrip("\ufeff").splitlines()[:1])
        tabbed = (cells for separator, _, cells in first if separator == "\t" or options.text_field)
        if not any(len(cells) > 1 and field in map(fold_heading, cells) for cells in tabbed):
            return False
    header = table_header(path, options)
    if field in map(fold_heading, header):
        return bool(options.text_field) or not marks_targets(header, options)
    marked = _MARKS_TARGETS & Layout(options.columns or {}, labelled=False).places(header).keys()
    return bool(options.text_field) and marked <= {"sense"}  # its reader says what is missing
