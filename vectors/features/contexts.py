"""The text around a batch's targets, as the channels read it.

Only forms are read, and multiwords are taken apart, because the lemmas, tags and multiword joints
of a training corpus are not there in new text.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from ...indexer.support import (
    Array,
    Column,
    Memo,
    SensedexError,
    offsets,
    owners,
    pick,
    sizes,
    stoppable,
    window,
)
from ...indexer.text.normalise import fold, has_letter_or_digit, merge_variants
from ...indexer.text.stopwords import language_stop_list
from ..batch import Batch
from ..view import View

T = TypeVar("T")

_OFFSETS = np.arange(-3, 4)[:, None]
_OFFSET_NAMES = [str(offset) for offset in _OFFSETS.ravel()]

_pieces = re.compile(r"[^\s_]+").findall
_DIGITS = re.compile(r"\d+")
_SPELLINGS: dict[str, str] = dict.fromkeys(("``", "''", "“", "”", "„", "«", "»"), '"')
_SPELLINGS |= dict.fromkeys(("--", "–", "—"), "-") | {"-lrb-": "(", "-rrb-": ")", "`": "'"}


class Features(NamedTuple):
    """The features of some targets, which for the i-th are `start[i]:start[i + 1]`."""

    start: Array
    key: Array
    value: Array


class Contexts:
    """A batch's text as a row of pieces: the tokens, with `took_place` as two."""

    def __init__(self, view: View, batch: Batch) -> None:
        self.view, self.batch = view, batch
        self.earlier_scores = np.zeros(len(batch))
        """Each candidate's score from the stage before."""
        self._shared = Memo()
        self._latest: dict[Callable[..., Features], tuple[bytes, Features]] = {}

    def shared(self, work: Callable[["Contexts"], T]) -> T:
        """Return the result of work that several channels need, doing it only once."""
        return self._shared.get(work, work, self)

    def features(self, kind: Callable[["Contexts", Array], Features], targets: Array) -> Features:
        """Return `kind(self, targets)`, and keep it in case the next channel wants the same."""
        latest = self._latest.get(kind)
        if not latest or latest[0] != targets.tobytes():
            latest = self._latest[kind] = targets.tobytes(), kind(self, targets)
        return latest[1]

    @cached_property
    def _split(self) -> tuple[Column, Array]:
        corpus = self.batch.corpus
        split = list(map(_pieces, corpus.form.values))
        if not self.view.shared(has_punctuation):
            split = [
                pieces if form.isalnum() else list(filter(has_letter_or_digit, pieces))
                for form, pieces in zip(corpus.form.values, split, strict=True)
            ]
        table = Column.of(chain.from_iterable(split))
        rows, token_start = pick(offsets(list(map(len, split))), corpus.form.ids)
        return Column(table.ids[rows], table.values), token_start

    @property
    def written(self) -> Column:
        return self._split[0]

    @property
    def token_start(self) -> Array:
        """Each token's first piece."""
        return self._split[1]

    @cached_property
    def plain_forms(self) -> Column:
        """The `plain_form` of each distinct piece."""
        plain = map(plain_form, self.written.values)
        return Column.of(map(merge_variants, plain) if self.view.analyzer.merge_variants else plain)

    @cached_property
    def plain(self) -> Column:
        """Each piece's plain form."""
        return Column(self.plain_forms.ids[self.written.ids], self.plain_forms.values)

    @cached_property
    def sentence_start(self) -> Array:
        return self.token_start[self.batch.corpus.sentence_start]

    @cached_property
    def passage_start(self) -> Array:
        return self.sentence_start[self.batch.corpus.passage_start]

    @cached_property
    def passage(self) -> Array:
        """For each target, its passage."""
        corpus = self.batch.corpus
        return corpus.passage_start.searchsorted(corpus.target_sentence, "right") - 1

    @cached_property
    def first(self) -> Array:
        """For each target, its first piece."""
        return self.token_start[self._extent(-1)]

    @cached_property
    def end(self) -> Array:
        """For each target, the piece after its last."""
        return self.token_start[self._extent(1) + 1]

    def _extent(self, step: int) -> Array:
        """The last token, going one way, of the parts that adjoin each target."""
        corpus = self.batch.corpus
        if not len(corpus.part_token):
            return corpus.target_token
        edge, target = corpus.target_token.copy(), owners(corpus.part_start)
        while (adjoins := corpus.part_token == edge[target] + step).any():
            edge[target[adjoins]] += step
        return edge

    @cached_property
    def ambiguous(self) -> Array:
        """The targets that have a choice of senses."""
        return (self.batch.sizes > 1).nonzero()[0]

    @cached_property
    def has_rivals(self) -> Array:
        """For each candidate, whether its target has others."""
        return (self.batch.sizes > 1).repeat(self.batch.sizes)

    @cached_property
    def words(self) -> Array:
        """For each target, a number that only its word has, or -1 if training lacks the word."""
        batch = self.batch
        first = batch.sense if self.view.wordnet else batch.sense - batch.rank
        return np.where(batch.sizes > 0, np.append(first, np.int64(-1))[batch.start[:-1]], -1)

    def blocks(self, wanted: Array, size: int) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the rows of the candidates that are marked `wanted` and have rivals, in blocks.

        With them come their distinct targets, and each one's place among these.
        """
        rows = (wanted & self.has_rivals).nonzero()[0]
        for first in stoppable(range(0, len(rows), size)):
            some = rows[first : first + size]
            target = self.batch.target[some]
            is_first = np.concatenate([[True], sizes(target) > 0])
            yield some, target[is_first].astype(np.int64), is_first.cumsum() - 1

    def neighbours(self, targets: Array) -> dict[str, Array]:
        """Find the pieces at offsets `-3` to `3` from each target, or -1 outside its sentence."""
        places = np.where(_OFFSETS > 0, self.end[targets] - 1, self.first[targets]) + _OFFSETS
        sentence = self.batch.corpus.target_sentence[targets]
        first, end = self.sentence_start[sentence], self.sentence_start[sentence + 1]
        places = np.where((first <= places) & (places < end), places, -1)
        return dict(zip(_OFFSET_NAMES, places, strict=True))

    def around(self, targets: Array, kept: Array, reach: int) -> tuple[Array, Array, Array]:
        """Find up to `reach` of the `kept` pieces either side of each target, within its passage.

        Returns their places in `kept`, each target's offset among those, and their distances.
        """
        place = self.passage[targets], self.first[targets], self.end[targets]
        around = window(kept, self.passage_start, *place, reach, reach)
        places, start = around.members()
        return places, start, np.abs(around.distances(places))


def has_punctuation(view: View, least_share: float = 0.002) -> bool:
    """Tell whether training had punctuation. A corpus stripped of it has nothing to say of it."""

    def derive() -> dict[str, Array]:
        marks = ~view.corpus.form.apply(has_letter_or_digit, bool)
        return {"found": np.array([marks.sum() > least_share * len(marks)])}

    return view.cache.get("punctuation", None, derive)["found"][0]


def plain_form(piece: str) -> str:
    """Fold a piece's case, and give all numbers, quotes and dashes one spelling each."""
    piece = fold(piece)
    return piece if piece.isalpha() else _SPELLINGS.get(piece) or _DIGITS.sub("0", piece)


def function_words(language: str | None) -> list[str]:
    """List a language's stop words, if it has any. An unknown language is taken for English."""
    try:
        return language_stop_list(language or "en")
    except SensedexError:
        return []


@cache
def falling(reach: int, decay: float) -> Array:
    """Give each distance up to `reach` its weight: 1 over the distance to the power `decay`."""
    return np.arange(reach + 1, dtype=np.float32).clip(1) ** -decay
