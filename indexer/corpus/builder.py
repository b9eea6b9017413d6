"""How readers put a corpus together, a sentence at a time."""

import json
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..support import Column, offsets
from ..text.normalise import compose
from . import Corpus, Origin, Sense, Source

CHUNK_TOKENS = 500_000
"""Readers yield a chunk once it has about this many tokens."""

_NO_ROWS = Column.constant("", 0)


class _Target(NamedTuple):
    token: int
    id: str
    word: str
    senses: Sequence[Sense]
    gloss: str
    parts: Sequence[int]
    origin: str
    sampling: str


class CorpusBuilder:
    """Collects one file's sentences and targets. `flush` hands over what has come since last."""

    def __init__(self, source: Source) -> None:
        self.source, self._text, self._metadata = source, "", ""
        self._clear()

    def _clear(self) -> None:
        self._text_open = False
        self._text_names: list[str] = []
        self._text_metadata: list[str] = []
        self._text_start: list[int] = []
        self._lines: list[int] = []
        self._sentence_start: list[int] = []
        self._forms: list[str] = []
        self._spaces: list[str] = []
        self._lemmas: list[str] = []
        self._tags: list[str] = []
        self._targets: list[_Target] = []

    @property
    def tokens(self) -> int:
        """How many tokens this chunk has so far."""
        return len(self._forms)

    def text(self, name: str, metadata: Mapping[str, str] | None = None) -> None:
        """Begin a text. Its name must differ from that of the text before it."""
        self._text, self._text_open = name, False
        filled = {field: str(value) for field, value in (metadata or {}).items() if value != ""}
        self._metadata = json.dumps(filled, ensure_ascii=False) if filled else ""

    def sentence(
        self,
        line: int,
        forms: Sequence[str],
        spaces: Sequence[str] | None = None,
        lemmas: Sequence[str] | None = None,
        tags: Sequence[str] | None = None,
    ) -> int:
        """Add a sentence, unless it is empty, and return the number of its first token."""
        first = len(self._forms)
        if not forms:
            return first
        if not self._text_open:
            self._text_open = True
            self._text_names.append(self._text)
            self._text_metadata.append(self._metadata)
            self._text_start.append(len(self._lines))
        self._lines.append(line)
        self._sentence_start.append(first)
        self._forms += forms
        self._spaces += spaces or [" "] * len(forms)
        self._lemmas += lemmas or [""] * len(forms)
        self._tags += tags or [""] * len(forms)
        return first

    def target(
        self,
        token: int,
        word: str,
        senses: Sequence[Sense] = (),
        *,
        id: str = "",
        gloss: str = "",
        parts: Sequence[int] = (),
        origin: Origin | str | None = None,
        sampling: str = "",
    ) -> None:
        """Mark a token of this chunk as a target. Targets may come in any order."""
        if len(senses) > 1:
            senses = list(dict.fromkeys(senses))
        self._targets.append(
            _Target(token, id, word, senses, gloss, parts, str(origin or ""), sampling)
        )

    def flush_if_full(self) -> list[Corpus]:
        """Hand over the chunk if it is large enough. Call this only between sentences."""
        return [self.flush()] if len(self._forms) >= CHUNK_TOKENS else []

    def flush(self) -> Corpus:
        """Hand over the chunk, and begin another."""
        targets = sorted(self._targets, key=lambda target: target.token)
        gold = [sense for target in targets for sense in target.senses]
        corpus = Corpus(
            sources=(self.source,),
            text_source=np.zeros(len(self._text_names), np.int32),
            text_name=_column(self._text_names),
            text_metadata=_column(self._text_metadata),
            text_start=np.array([*self._text_start, len(self._lines)], np.int64),
            sentence_line=np.array(self._lines, np.int32),
            sentence_start=np.array([*self._sentence_start, len(self._forms)], np.int64),
            form=_column(self._forms),
            space=_column(self._spaces),
            lemma=_column(self._lemmas),
            pos=_column(self._tags),
            target_token=np.array([target.token for target in targets], np.int64),
            target_id=_column([target.id for target in targets]),
            target_word=_column([target.word for target in targets]),
            part_start=offsets([len(target.parts) for target in targets]),
            gold_start=offsets([len(target.senses) for target in targets]),
            part_token=np.fromiter(chain.from_iterable(t.parts for t in targets), np.int64),
            gold_word=_column([sense.word for sense in gold]),
            gold_label=_column([sense.label for sense in gold]),
            gold_gloss=_column([target.gloss for target in targets for _ in target.senses]),
            gold_origin=_column([target.origin for target in targets for _ in target.senses]),
            gold_sampling=_column([target.sampling for target in targets for _ in target.senses]),
        )
        self._clear()
        return corpus


def _column(strings: list[str]) -> Column:
    if not strings:
        return _NO_ROWS
    if not any(strings):
        return Column.constant("", len(strings))
    column = Column.of(strings)
    return column if all(map(str.isascii, column.values)) else column.map(compose)
