"""Glossaries: tables of words and their senses, with no sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ....support import InputError, PathName, listed, log, unescape_cell
from ....text.normalise import caseless, compose
from ... import Corpus, Entry, Source
from ...builder import CorpusBuilder
from ..options import ReadOptions
from .cells import is_blank
from .rows import COLUMNS, Layout, cell_problem
from .sheets import Table, cell_text, fold_heading, read_tables, visible

_HEADINGS = {
    "word": (*COLUMNS["word"], "term", "headword", "acronym", "abbreviation"),
    "sense": (*COLUMNS["sense"], "expansion", "meaning"),
    "gloss": ("gloss", "definition", "description"),
}
_SENTENCE_WORDS = 4  # A cell of so many words that has its row's word is taken for a sentence.


def is_glossary(path: PathName, head: str, options: ReadOptions) -> bool:
    """Whether a file is a table of words and senses in which no column holds examples.

    Examples under a heading that is not known must not be passed over in silence.
    """
    layout = Layout(options.columns or {}, labelled=False)
    if "sentence" in layout.places(re.findall(r'"([^"]*)"\s*:', head)):
        return False  # which saves reading all of a file of JSON
    try:
        tables = _tables(path, options, quiet=True)
    except InputError:
        return False
    return not any(
        {"sentence", "left", "spans", "start"} & set(layout.places(table.header))
        or _has_examples(table, _places(table.header, options.columns))
        for table in tables
    )


def read(path: PathName, source: Source, options: ReadOptions) -> Iterator[Corpus]:
    """Read the entries. A word may head its run of rows, and a sense's glosses are joined."""
    glosses: dict[tuple[str, str], dict[str, None]] = {}
    spellings: dict[tuple[str, str], str] = {}
    for word, label, gloss in _entries(path, options):
        # A dictionary's numbering may have both `A` and `a`.
        same = word, caseless(label) if re.search(r"[^\W\d_]{4}", label) else label
        if (kept := spellings.setdefault(same, label)) != label:
            log.warning(f"{path}: {label!r} is taken for {kept!r}, as a sense of {word}")
        glosses.setdefault((word, kept), {})[gloss] = None
    if not glosses:
        raise InputError(path, None, "no row has both a word and a sense")
    words = dict.fromkeys(word for word, _ in glosses)
    if twice := [word for word in words if word.istitle() and word.lower() in words]:
        pairs = listed(f"{word} and {word.lower()}" for word in twice)
        log.warning(f"{path}: {pairs} are read as different words; if they are one, spell it so")
    entries = (Entry(*sense, "; ".join(filter(None, own))) for sense, own in glosses.items())
    yield replace(CorpusBuilder(source).flush(), glossary=tuple(entries))


def _entries(path: PathName, options: ReadOptions) -> Iterator[Entry]:
    senseless: list[str] = []
    for table in _tables(path, options):
        places, word = _places(table.header, options.columns), ""
        for line, cells in table.rows:
            values = {column: cells[at] for column, at in places.items() if at < len(cells)}
            if problem := table.overflow(cells) or cell_problem(values, bool(table.separator)):
                raise InputError(path, line, problem)
            own, label, gloss = (_text(values.get(column)) for column in _HEADINGS)
            if not (word := own or word):
                raise InputError(path, line, "the word is empty; fill it in, or delete the row")
            if is_blank(label):
                senseless.append(str(line))
            else:
                yield Entry(word, label, "" if is_blank(gloss) else gloss)
    if senseless:
        log.warning(f"{path}: rows without a sense are left out: {listed(senseless)}")


def _tables(path: PathName, options: ReadOptions, quiet: bool = False) -> list[Table]:
    def missing(header: Sequence[Any]) -> list[str]:
        return [name for name in ("word", "sense") if name not in _places(header, options.columns)]

    return read_tables(path, missing, options.encoding, quiet=quiet)


def _places(header: Sequence[Any], renamed: Mapping[str, str] | None) -> dict[str, int]:
    """Find where each of the columns stands."""
    headings, found = list(map(fold_heading, header)), {}
    for column, names in _HEADINGS.items():
        names = [fold_heading(renamed[column])] if renamed and column in renamed else names
        places = [headings.index(name) for name in names if name in headings]
        if free := [at for at in places if at not in found.values()]:
            found[column] = free[0]
    return found


def _has_examples(table: Table, places: dict[str, int]) -> bool:
    """Whether most rows have a further cell that is a sentence with the row's word in it."""
    with_example = []
    for _, cells in table.rows:
        texts = [caseless(cell_text(cell)) for cell in cells]
        stem = "".join(texts[places["word"] :][:1]).strip()[:4]
        others = (text for at, text in enumerate(texts) if at not in places.values())
        sentences = (text for text in others if len(text.split()) >= _SENTENCE_WORDS)
        with_example.append(any(re.search(rf"\b{re.escape(stem)}", text) for text in sentences))
    return 2 * sum(with_example) > len(with_example)


def _text(cell: Any) -> str:
    return compose(visible(unescape_cell(cell_text(cell))))
