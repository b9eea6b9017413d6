"""A wordnet in Princeton's database format, as wndb(5WN) defines it."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile
from pathlib import Path
from typing import TypeVar

from ..support import InputError
from ..text.sense_keys import key_word, normalise_key, unmarked
from .database import FILE_NAMES, Database, DataFile, SortedFile
from .store import About, Exceptions, Store
from .synsets import LEXICOGRAPHER_FILES, RELATIONS, Outline, Pointer, Synset, synset_name

AnySynset = TypeVar("AnySynset", Synset, Outline)

_TYPE_NUMBERS = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
# A definition may quote a phrase too, but does so in brackets or in the run of its words.
_FIRST_EXAMPLE = re.compile(r'; *"|(?:[;,] e\.g\.,?|[:,]) *"(?![^(]*\))')
_QUOTED = re.compile(r'"([^"]*)"')

# The interlingual index began by numbering the synsets of WordNet 3.0, file by file in this order.
_SYNSETS_IN_3_0 = {"a": 18_156, "r": 3_621, "v": 13_767, "n": 82_115}
_FIRST_ILI = dict(zip(_SYNSETS_IN_3_0, accumulate([1, *_SYNSETS_IN_3_0.values()]), strict=False))


class DatabaseStore(Store):
    """Reads a folder or NLTK's zip, each file when it is first needed."""

    def __init__(self, path: Path) -> None:
        self._database = files = Database(path)
        self._index = {pos: SortedFile(files, f"index.{name}") for pos, name in FILE_NAMES.items()}
        self._data = {pos: DataFile(files, f"data.{name}") for pos, name in FILE_NAMES.items()}
        self._keys_at: dict[str, dict[str, str]] = {}
        """For each synset's id, once its line has been read, the key of each of its lemmas."""

    @cached_property
    def about(self) -> About:
        top = str(self._database.read("data.adv")[:8000], "utf-8", "replace").splitlines()
        licence = takewhile(lambda line: line.startswith(" "), top)
        notice = "\n".join(re.sub(r"^ +\d+", "", line).strip() for line in licence)
        match = re.search(r"(?:[A-Z]\w+ )*Word[Nn]et (\d[\d.]*\d)", notice)
        return About(match[0] if match else "WordNet", match[1] if match else "", "en", notice)

    @cached_property
    def fingerprint(self) -> str:
        return self._database.digest()

    @cached_property
    def counts(self) -> dict[str, int]:
        try:
            return {
                normalise_key(key) if "(" in key else key: int(count)
                for key, _, count in map(str.split, self._database.lines("cntlist.rev"))
            }
        except ValueError:
            raise self._database.damaged("cntlist.rev") from None

    @cached_property
    def exceptions(self) -> Exceptions:
        exceptions: Exceptions = {pos: {} for pos in FILE_NAMES}
        for pos, name in FILE_NAMES.items():
            for form, *lemmas in map(str.split, self._database.lines(f"{name}.exc")):
                exceptions[pos].setdefault(form, []).extend(lemmas)
        return exceptions

    def has(self, lemma: str, pos: str) -> bool:
        return self._index[pos].line(lemma) is not None

    def senses(self, word: str) -> dict[str, str]:
        lemma, _, pos = word.rpartition(".")
        try:
            senses = {}
            for offset in self._offsets(lemma, pos):
                id = f"{offset}-{pos}"
                keys = self._keys_at.get(id) or self._keys(id, self._line(offset, pos))
                senses[keys[lemma]] = id
            return senses
        except (ValueError, LookupError):
            raise self._database.damaged(self._data[pos].name) from None

    def synset(self, id: str) -> Synset | None:
        offset, _, pos = id.partition("-")
        line = self._data[pos].line(offset) if pos in self._data else None
        return self._parse(line, pos) if line else None

    def synsets(self) -> Iterator[Synset]:
        ids = self._ids()
        for pos, file in self._data.items():
            for line in file.all().values():
                yield self._leading_to(ids, self._parse(line, pos))

    def outlines(self) -> Iterator[Outline]:
        ids = self._ids()
        for pos, file in self._data.items():
            try:
                for text in file.all().values():
                    yield self._leading_to(ids, self._outline(DataLine(text), pos))
            except (ValueError, LookupError):
                raise self._database.damaged(file.name) from None

    def words(self) -> list[str]:
        return [f"{lemma}.{pos}" for pos, file in self._index.items() for lemma in file.all()]

    def _ids(self) -> set[str]:
        return {f"{offset}-{pos}" for pos, file in self._data.items() for offset in file.all()}

    def _leading_to(self, ids: set[str], synset: AnySynset) -> AnySynset:
        """Stop if a relation leads to none of the synsets, as in a file that was cut short."""
        for _, id in synset.relations:
            if id not in ids:
                raise self._database.damaged(f"data.{FILE_NAMES.get(id[-1], '*')}")
        return synset

    def _offsets(self, lemma: str, pos: str) -> list[str]:
        line = self._index[pos].line(lemma) if pos in self._index else None
        if line is None:
            return []
        fields = line.split()
        if len(fields) < 7 or not fields[2].isdecimal():
            raise self._database.damaged(self._index[pos].name)
        return fields[-int(fields[2]) :]

    def _line(self, offset: str, pos: str) -> "DataLine":
        return DataLine(self._data[pos].line(offset) or "")

    def _keys(self, id: str, line: "DataLine") -> dict[str, str]:
        keys = line.keys(self._line(line.head_offset(), "a") if line.kind == "s" else None)
        if listed := self._listed_keys:
            keys = {lemma: listed.get((key_word(k), line.offset), k) for lemma, k in keys.items()}
        self._keys_at[id] = keys
        return keys

    def _outline(self, line: "DataLine", pos: str) -> Outline:
        id = f"{line.offset}-{pos}"
        by_lemma = self._keys_at.get(id) or self._keys(id, line)
        keys = tuple(map(by_lemma.__getitem__, map(str.lower, line.lemmas)))
        file = LEXICOGRAPHER_FILES[int(line.file_number)]
        relations = tuple(dict.fromkeys(line.relations()))
        return Outline(id, pos, file, line.lemmas, keys, *line.gloss(), relations)

    @cached_property
    def _listed_keys(self) -> dict[tuple[str, str], str]:
        """The sense index's key for each word and offset.

        Princeton's keys follow from its data files. Later editors keep a key when they rename a
        satellite's head or move a synset to another file.
        """
        if self.about.version in ("3.0", "3.1"):
            return {}
        try:
            rows = map(str.split, self._database.lines("index.sense"))
            return {(key_word(key), offset): normalise_key(key) for key, offset, *_ in rows}
        except (InputError, ValueError):
            return {}

    def _ili(self, offset: str, pos: str) -> str:
        file = self._data[pos]
        whole = self.about.version == "3.0" and file.size == _SYNSETS_IN_3_0[pos]
        return f"i{_FIRST_ILI[pos] + file.place(offset)}" if whole else ""

    def _parse(self, text: str, pos: str) -> Synset:
        try:
            line = DataLine(text)
            offsets = self._offsets(line.lemmas[0].lower(), pos)
            earlier = offsets[: offsets.index(line.offset)]
            if line.kind == "s":  # NLTK numbers a word's satellites among themselves
                earlier = [offset for offset in earlier if self._line(offset, pos).kind == "s"]
            own = self._outline(line, pos)
            return Synset(
                own.id,
                synset_name(line.lemmas[0], line.kind, len(earlier)),
                pos,
                own.lexicographer_file,
                own.lemmas,
                own.keys,
                own.definition,
                own.examples,
                line.pointers(),
                self._ili(line.offset, pos),
            )
        except (ValueError, LookupError):
            raise self._database.damaged(self._data[pos].name) from None


class DataLine:
    """A synset's line, split into fields but interpreted only as far as is asked."""

    def __init__(self, line: str) -> None:
        head, _, self._gloss = line.partition(" |")
        self._fields = fields = head.split()
        self._pointers = 5 + 2 * int(fields[3], 16)
        self.offset, self.file_number, self.kind = fields[:3]
        lemmas = fields[4 : self._pointers - 1 : 2]
        self.lemmas = tuple(map(unmarked, lemmas) if ")" in head else lemmas)

    def keys(self, head: "DataLine | None") -> dict[str, str]:
        """Each lower-case lemma's key. A satellite's name the first lemma of its head synset."""
        middle = f"%{_TYPE_NUMBERS[self.kind]}:{self.file_number}:"
        end = f"{head.lemmas[0].lower()}:{_lex_id(head._fields[5])}" if head else ":"
        keys: dict[str, str] = {}
        # Lemmas that differ only in letter case (Earth, earth) are one sense, with the first key.
        for lemma, number in zip(map(str.lower, self.lemmas), self._fields[5::2], strict=False):
            keys.setdefault(lemma, f"{lemma}{middle}{_lex_id(number)}:{end}")
        return keys

    def head_offset(self) -> str:
        """Where a satellite's head synset is."""
        return self._fields[self._fields.index("&", self._pointers) + 1]

    def relations(self) -> Iterator[tuple[str, str]]:
        """Each pointer's relation, and the id of the synset that it leads to."""
        fields, start = self._fields, self._pointers
        for i in range(start, start + 4 * int(fields[start - 1]), 4):
            yield RELATIONS.get(fields[i], fields[i]), f"{fields[i + 1]}-{fields[i + 2]}"

    def pointers(self) -> tuple[Pointer, ...]:
        return tuple(
            Pointer(*relation, *divmod(int(self._fields[self._pointers + 4 * i + 3], 16), 256))
            for i, relation in enumerate(self.relations())
        )

    def gloss(self) -> tuple[str, tuple[str, ...]]:
        """The definition and the examples."""
        if '"' not in self._gloss:
            return self._gloss.strip("; \r\n"), ()
        match = _FIRST_EXAMPLE.search(self._gloss)
        cut = match.start() if match else len(self._gloss)
        return self._gloss[:cut].strip("; \r\n"), tuple(_QUOTED.findall(self._gloss, cut))


@lru_cache(256)
def _lex_id(digit: str) -> str:
    """Spell a data file's hexadecimal digit as a sense key does."""
    return f"{int(digit, 16):02}"
