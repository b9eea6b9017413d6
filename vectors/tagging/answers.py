"""What tagging gives: a `Tag` for each target, made from a batch's ranking."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from ...indexer.support import Array, spans
from ..disambiguator import Ranking
from ..view import View
from .passages import Excerpt


class Meaning(NamedTuple):
    """One sense of a word, and how likely the model finds it."""

    sense: str
    confidence: float
    synset: str = ""
    gloss: str = ""
    supersense: str = ""
    ili: str = ""


@dataclass(slots=True)
class Tag:
    """A target and its sense. `start` and `end` count characters in the source text."""

    source: str
    """The file's name or the document's id. It is empty for a string."""
    sentence: int
    """The sentence's number in the source, from 0."""
    start: int
    end: int
    form: str
    """The target as it is written, such as `banks`."""
    word: str
    """The inventory's word, such as `bank` or `bank.n`."""
    sense: str
    """The sense's label. With WordNet it is a sense key."""
    confidence: float
    """That the word and its sense are both right, from 0 to 1. Only `blend`'s is calibrated."""
    synset: str = ""
    """The name of WordNet's synset, such as `bank.n.01`."""
    gloss: str = ""
    id: str = ""
    """The target's id, where its corpus gives one."""
    top: list[Meaning] = field(default_factory=list)
    """The best senses, this one first, where more than one was asked for."""
    supersense: str = ""
    """WordNet's lexicographer file, such as `noun.object`."""
    ili: str = ""
    """The synset's interlingual id, such as `i85041`."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """The other columns of the document's row."""

    def record(self) -> dict[str, Any]:
        """Give the fields as JSON has them, without those after `confidence` that are empty."""
        record = {name: getattr(self, name) for name in _ALWAYS}
        for name in _OPTIONAL:
            if value := getattr(self, name):
                record[name] = _in_record(name, value)
        return record


_FIELDS = tuple(each.name for each in fields(Tag))
_ALWAYS = ("source", "sentence", "start", "end", "form", "word", "sense", "confidence")
_OPTIONAL = ("synset", "gloss", "supersense", "ili", "id", "metadata", "top")
_DETAILS = Meaning._fields[2:]

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def _in_record(name: str, value: Any) -> Any:
    """Give a field of a tag as its record has it."""
    if name != "top":
        return value
    return [{key: held for key, held in each._asdict().items() if held != ""} for each in value]


@dataclass(frozen=True, eq=False)
class Tagged:
    """A batch of text with the model's answers."""

    view: View
    details: Callable[[str, str], tuple[str, str, str, str]]
    """Gives a word's label the fields of a `Meaning` that follow its confidence."""
    corpus: Excerpt
    ranking: Ranking
    targets: Array
    """The numbers of the targets that were answered and selected."""
    top: int

    @cached_property
    def columns(self) -> dict[str, Sequence[Any]]:
        """Each field of `Tag`, with a value for each selected target.

        Long texts are written from these, which spares making an object for each tag.
        """
        corpus, targets = self.corpus, self.targets
        sentences = corpus.target_sentence[targets]
        starts, ends = corpus.target_spans()
        about = list(map(corpus.about, range(corpus.texts)))
        return {
            "source": corpus.sentence_source.at(sentences),
            "sentence": corpus.sentence_number[sentences].tolist(),
            "start": starts[targets].tolist(),
            "end": ends[targets].tolist(),
            "form": corpus.as_written(targets),
            **self._described(self.ranking.best[targets]),
            "id": corpus.target_id.at(targets),
            "top": self.meanings(self.top) if self.top > 1 else [()] * len(targets),
            "metadata": [about[text] for text in corpus.sentence_text[sentences].tolist()],
        }

    @cached_property
    def tags(self) -> list[Tag]:
        columns = self.columns
        own = {"top": map(list, columns["top"]), "metadata": map(dict, columns["metadata"])}
        return list(map(Tag, *(own.get(name, columns[name]) for name in _FIELDS)))

    def json_lines(self) -> Iterator[str]:
        """Spell each tag's record as a line of JSON, without its line end."""
        members = (_json_members(name, self.columns[name]) for name in (*_ALWAYS, *_OPTIONAL))
        opening, closing = "{" * len(self.targets), "}" * len(self.targets)
        return map("".join, zip(opening, *filter(None, members), closing, strict=True))

    def meanings(self, top: int) -> list[list[Meaning]]:
        """List the `top` best senses of each selected target."""
        columns, runs = self.best_senses(top)
        every = list(map(Meaning, *(columns[name] for name in Meaning._fields)))
        return [every[run] for run in runs]

    def best_senses(self, top: int) -> tuple[dict[str, Sequence[Any]], Iterator[slice]]:
        """Give those senses as a list for each field of `Meaning`, and each target's part of it."""
        batch = self.ranking.batch
        first = batch.start[self.targets]
        places, start = spans(first, first + np.minimum(batch.sizes[self.targets], top))
        runs = map(slice, start[:-1].tolist(), start[1:].tolist())
        return self._described(self.ranking.order[places]), runs

    def _described(self, rows: Array) -> dict[str, Sequence[Any]]:
        """List the word, and each field of `Meaning`, for these of the batch's candidates."""
        batch = self.ranking.batch
        targets = batch.target[rows]
        words, labels = batch.corpus.target_word.at(targets), batch.label.at(rows)
        confidence = self.ranking.probabilities[rows] * self.corpus.word_probability[targets]
        details = list(map(self.details, words, labels))
        return {
            "word": words,
            "sense": labels,
            "confidence": confidence.round(4).tolist(),
            **{name: list(map(itemgetter(i), details)) for i, name in enumerate(_DETAILS)},
        }


def _json_members(name: str, values: Sequence[Any]) -> Iterable[str] | None:
    """Spell one field of many records as each has it in JSON, unless none of them has it."""
    optional = name in _OPTIONAL
    if not values or (optional and not any(values)):
        return None
    key = f'"{name}": ' if name == _ALWAYS[0] else f', "{name}": '
    if name in ("top", "metadata"):
        return (key + _encode(_in_record(name, value)) if value else "" for value in values)
    # Each distinct value is spelt once, and all in one call. JSON has no line end inside a value.
    distinct = list(set(values))
    spelt = json.dumps(distinct, ensure_ascii=False, separators=(f"\n{key}", ""))
    members = dict(zip(distinct, (key + spelt[1:-1]).split("\n"), strict=True))
    return map((members | {"": ""} if optional else members).__getitem__, values)
