"""A table's rows under the known column names, with one for each target."""

import datetime
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....support import InputError, PathName, SensedexError, log, unescape_cell
from ....text.tokenise import Span
from ..checks import unpacked_name
from .dates import looks_like_date
from .sheets import (
    WORKBOOKS,
    Cells,
    NoHeaderError,
    Table,
    cell_text,
    fold_heading,
    no_header,
    read_tables,
)
from .spans import MarkedText, annotation, flatten, has_spans, labels_in, unpack
from .targets import TAGGED_TARGET

COLUMNS = {
    "sentence": ("sentence", "text", "context"),
    "word": ("lemma", "word"),
    "sense": ("sense", "label", "labels"),
    "spans": ("spans", "entities"),
    # As Sketch Engine, KonText and AntConc head their concordances.
    "left": ("left", "left context"),
    "match": ("match", "kwic", "hit", "node"),
    "right": ("right", "right context"),
    **{name: (name,) for name in ("gloss", "start", "end", "form", "id")},
}
"""Each column, and the headings that it goes by, the best first."""

PROSE = ("sentence", "left", "right")
"""The columns of running text."""

_VERDICTS = {"accept", "reject", "ignore"}  # Prodigy's answers

_HINTS = {
    "confidence",
    "candidates",
}  # what `tag --csv` tells the annotator


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """Every one of `COLUMNS`, with "" for those that the table lacks."""
    sheet: str = ""
    metadata: Mapping[str, str] = {}
    """The other columns."""
    span: Span | None = None
    """Where an annotation tool has the target. A text in which nothing is marked has (0, 0)."""
    further: bool = False
    """It gives a further sense to the target of the row before it."""
    problem: str = ""
    """Why the row cannot be used, and after a semicolon what to do."""
    from_tag: bool = False
    """`tag --csv` wrote it, for being doubtful or in some new text: not as a random sample."""


@dataclass(frozen=True)
class Layout:
    """Which columns a table must have, and what the user calls them."""

    renamed: Mapping[str, str]
    labelled: bool

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.renamed) - set(COLUMNS)):
            raise SensedexError(
                f"`columns` cannot name {unknown[0]!r}; choose from {', '.join(COLUMNS)}"
            )

    def places(self, header: Sequence[Any]) -> dict[str, list[int]]:
        """For each column that this header has, where its heading stands."""
        headings = [fold_heading(cell) for cell in header]
        taken = {fold_heading(name) for name in self.renamed.values()}
        found: dict[str, list[int]] = {}
        for column, names in COLUMNS.items():
            free = [name for name in names if name not in taken]
            for name in [fold_heading(self.renamed[column])] if column in self.renamed else free:
                if name in headings:
                    found[column] = [i for i, heading in enumerate(headings) if heading == name]
                    break
        if "sentence" in found and not {"left", "right"} <= set(found):
            found.pop("match", None)  # without its contexts, that heading means something else
        # Beside a lemma, `word` is the word as it stands, as in a corpus manager's attributes.
        lemma = "word" in found and headings[found["word"][0]] == "lemma"
        if lemma and "word" in set(headings) - taken:
            found.setdefault("form", [headings.index("word")])
        return found

    def missing(self, header: Sequence[Any]) -> list[str]:
        """List the headings that a row lacks to be a header."""
        found = self.places(header)
        needed = ["left", "match", "right"]
        if not all(column in found for column in needed) and (
            "sentence" in found or not {"left", "right"} <= set(found)
        ):
            needed = ["sentence", "word"]
        needed += ["sense"] * self.labelled + list(self.renamed)
        return [self.renamed.get(c, c) for c in dict.fromkeys(needed) if c not in found]

    def missing_if_marked(self, header: Sequence[Any]) -> list[str]:
        """Do the same for a table whose cells may mark the targets, which then needs no words."""
        found = self.places(header)
        spared = {"word", "sense"} if "spans" in found else {"word"} if "sense" in found else set()
        return [name for name in self.missing(header) if name not in spared]


def read_rows(path: PathName, layout: Layout, encoding: str | None = None) -> list[Row]:
    """Read a table's rows. One that holds several spans or labels becomes a row for each."""
    rows: list[Row] = []
    try:
        for table in read_tables(path, layout.missing_if_marked, encoding, flatten):
            found = list(_rows(path, table, layout))
            if layout.missing(table.header) and not any(_marks_its_target(row) for row in found):
                raise no_header(path, [(table.line, table.header)], layout.missing)
            rows += found
    except NoHeaderError as error:
        columns = {name: column for column, name in layout.renamed.items()}
        names = ",".join(f"{columns.get(name, name)}=NAME" for name in error.absent)
        _, line, problem = error.args
        advice = f", or pass `columns` {names}"
        if {"sentence", "word"} <= set(error.absent):
            advice += ", or pass `text_field` if a column has whole documents"
        raise InputError(path, line, problem + advice) from None
    return rows


def _marks_its_target(row: Row) -> bool:
    if row.problem:
        return row.span is not None
    return any(row.span or ()) or bool(
        row.cells["form"] or TAGGED_TARGET.search(row.cells["sentence"])
    )


def _rows(path: PathName, table: Table, layout: Layout) -> Iterator[Row]:
    places = layout.places(table.header)
    for column, at in places.items():
        if len(at) > 1:
            raise InputError(path, table.line, f"two columns are called {column!r}; rename one")
    accepted, verdicts = _accepted(path, table)
    used = {verdicts, *(at for (at,) in places.values())}
    others = {at: name for at, name in enumerate(table.header) if at not in used}
    others = {at: name for at, name in others.items() if name and name[0] != "_"}  # a tool's own
    numbers = False
    for line, cells in accepted:
        values = {column: cells[at] for column, (at,) in places.items() if at < len(cells)}
        other = ((name, cells[at]) for at, name in others.items() if at < len(cells))
        plain = ((name, cell) for name, cell in other if not isinstance(cell, list | dict))
        metadata = {name: text for name, cell in plain if (text := cell_text(cell).strip())}
        if from_tag := metadata.keys() >= _HINTS:
            metadata = {name: text for name, text in metadata.items() if name not in _HINTS}
        row = Row(line, dict.fromkeys(COLUMNS, ""), table.sheet, metadata, from_tag=from_tag)
        numbers |= isinstance(sense := values.get("sense"), float) and not sense.is_integer()
        if problem := table.overflow(cells) or cell_problem(values, bool(table.separator)):
            yield row._replace(problem=problem)
        else:
            yield from _expand(row, values, worded="word" in places or "match" in places)
    if numbers and unpacked_name(path).endswith(WORKBOOKS):
        log.warning(
            f"{path}: senses such as 1.1 are stored as numbers, so 1.10 would be read as 1.1; "
            "save it as .xlsx or CSV, which keep what is shown"
        )


def _accepted(path: PathName, table: Table) -> tuple[Iterable[Cells], int]:
    """Leave out the rows that the annotator turned down. Also give the column that says so."""
    at = next((i for i, name in enumerate(table.header) if fold_heading(name) == "answer"), None)
    if at is None:
        return table.rows, -1
    rows = list(table.rows)
    answers = [fold_heading(cell_text(row[at])) if at < len(row) else "" for _, row in rows]
    if not set(answers) <= {"", *_VERDICTS}:
        return rows, -1
    kept = [row for row, answer in zip(rows, answers, strict=True) if answer in ("", "accept")]
    if left_out := len(rows) - len(kept):
        log.info(f"{path}: rows left out because their answer is reject or ignore: {left_out:,}")
    return kept, at


def cell_problem(values: Mapping[str, Any], delimited: bool) -> str:
    """Find a value that its column cannot have. In CSV, only its look gives a date away."""
    for column, value in values.items():
        is_date = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        if column == "sense" and delimited:
            is_date = looks_like_date(value, values.get("word", ""))
        if is_date:
            remedy = "format the column as text and type it again"
            return f"the {column} has become a date or time ({value}); {remedy}"
        if isinstance(value, list | dict) and column not in ("sense", "spans"):
            return f"the {column} is not text or a number; give each {column} a row of its own"
    return ""


def _expand(row: Row, values: dict[str, Any], worded: bool) -> Iterator[Row]:
    try:
        sense, spans = unpack(values.pop("sense", None)), unpack(values.pop("spans", None))
    except ValueError:
        yield row._replace(
            span=(0, 0), problem="the JSON in its label is not valid; export the file again"
        )
        return
    if has_spans(sense):
        sense, spans = None, sense
    for column, value in values.items():
        row.cells[column] = cell_text(value) if column in PROSE else unescape_cell(cell_text(value))
    labels = [unescape_cell(sense)] if isinstance(sense, str) else labels_in(sense)
    if not (spans or worded) and row.cells["start"] and row.cells["end"]:
        spans = [{"start": row.cells["start"], "end": row.cells["end"], "text": row.cells["form"]}]
    if not (spans and isinstance(spans, list)):
        if not (worded or any(labels) or _marks_its_target(row)):
            yield row._replace(span=(0, 0))
        else:
            yield from _with_labels(row, labels)
        return
    text = MarkedText(row.cells["sentence"])
    for item in spans:
        try:
            marked = annotation(item)
        except ValueError:
            yield row._replace(
                span=(0, 0), problem="a span has no start and end; give both as numbers"
            )
            continue
        if place := text.place(marked):
            yield from _with_labels(row._replace(span=place), marked.labels or labels)
        else:
            what = repr(marked.quote) if marked.quote else "a word"
            problem = f"{what} is not at {marked.start}-{marked.end}; mark it again"
            yield row._replace(span=(0, 0), problem=problem)


def _with_labels(row: Row, labels: Sequence[str]) -> Iterator[Row]:
    for number, label in enumerate(labels or [""]):
        yield row._replace(cells=row.cells | {"sense": label}, further=number > 0)
