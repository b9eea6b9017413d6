"""Undoing what spreadsheets, data frames and typing do to a table's values."""

import re
from collections import Counter
from unicodedata import normalize

from ..builder import compose
from ..lemmatise import lemmatiser
from .table_rows import Row

_EMPTY = ("NA", "N/A", "n/a", "#N/A")  # as R, Excel and people write it
_WHOLE_NUMBER = re.compile(r"(\d+)([.,]0+)?")
_FRACTION = re.compile(r"\d+[.,]0*[1-9]\d*")


def tidy(rows: list[Row], language: str | None) -> None:
    """Change the cells in place. The sentences stay as they are, since offsets point into them."""
    table = [row.cells for row in rows]
    for cells in table:
        for column in ("word", "sense", "gloss", "start", "form", "id", "match"):
            cells[column] = compose(" ".join(cells[column].split()))
        cells |= {column: "" for column in ("sense", "gloss", "start") if cells[column] in _EMPTY}
        if cells["match"] and not cells["word"]:
            cells["word"] = lemmatiser(language)(cells["match"])
    distinct_ids = len({cells["id"] for cells in table}) == len(table)
    for cells in table:
        cells["id"] = cells["id"].replace(" ", "_") if distinct_ids else ""
    _whole_numbers(table)
    _stray_capitals(table)


def _whole_numbers(table: list[dict[str, str]]) -> None:
    """A column of whole numbers with a gap in it is saved as 1.0. Beside 1.1, that is a label."""
    if not any(_FRACTION.fullmatch(cells["sense"]) for cells in table):
        for cells in table:
            if whole := _WHOLE_NUMBER.fullmatch(cells["sense"]):
                cells["sense"] = normalize("NFKC", whole[1])


def _stray_capitals(table: list[dict[str, str]]) -> None:
    """`Bank` among rows of `bank` is that word, unless its sentence has the capital too."""
    words = {cells["word"] for cells in table}
    for cells in table:
        word, text = cells["word"], compose(cells["match"] or cells["sentence"])
        if word.lower() in words and word not in text:
            cells["word"] = word.lower()
    # `River` is `river`, but a dictionary's numbering may have both `A` and `a`.
    usual: dict[tuple[str, str], str] = {}
    spellings = Counter((cells["word"], cells["sense"]) for cells in table)
    for word, label in sorted(spellings, key=lambda sense: (spellings[sense], sense)):
        usual[word, label.lower()] = label
    for cells in table:
        if re.search(r"[^\W\d_]{4}", cells["sense"]):
            cells["sense"] = usual[cells["word"], cells["sense"].lower()]
