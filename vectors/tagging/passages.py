"""New text on its way to a model: batches of whole texts, kept with their offsets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain
from typing import Any

import numpy as np

from ...indexer.corpus import Corpus, Source, concatenate
from ...indexer.corpus.builder import CorpusBuilder
from ...indexer.support import Array, Column, batches, offsets
from ...indexer.text.markup import Prose
from ...indexer.text.tokenise import Span, forms_and_spaces
from .splitter import Passage

MAX_TEXT = 10_000
"""Tokens after which a corpus's text is cut, at its next sentence."""


@dataclass(frozen=True, eq=False)
class Excerpt(Corpus):
    """A corpus that knows where in its source each token stands."""

    token_start: Array
    """Shape (tokens,): character offsets, as in `token_end`."""
    token_end: Array
    sentence_number: Array
    """Each sentence's number in its source, from 0."""
    sentence_source: Column
    word_probability: Array
    """Shape (targets,): how sure it is that each target's word is the right one."""
    passages: Sequence[Passage] = ()
    """A passage for each text, if the texts came as strings."""
    unjoined: "Excerpt | None" = None
    """The same text and targets, as they were before `joined`."""

    def about(self, text: int) -> dict[str, Any]:
        """Give a text's metadata: the other columns of its row, or what its corpus says of it."""
        if self.passages:
            return dict(self.passages[text].metadata or {})
        return {name: value for name, column in self.metadata.items() if (value := column[text])}

    def target_spans(self) -> tuple[Array, Array]:
        """Give the character offsets of each target's start and end."""
        first, last = self.target_edges()
        return self.token_start[first], self.token_end[last]

    def forms(self, first: Array, last: Array) -> list[str]:
        """Give the text of each run of tokens, from `first` to `last` inclusive."""
        forms = self.form.at(first)
        for run in np.flatnonzero(last > first).tolist():
            forms[run] = self.original(first[run], last[run] + 1)
        return forms

    def as_written(self, targets: Array) -> list[str]:
        """Give these targets as the source has them, with any line break but no markup."""
        first, last = (tokens[targets] for tokens in self.target_edges())
        every = (each.paragraph for passage in self.passages for each in passage.sentences)
        paragraphs = [paragraph for paragraph in every if not isinstance(paragraph, Prose)]
        if len(paragraphs) < self.sentences:
            return self.forms(first, last)
        return [
            paragraph.text[start - paragraph.offset : end - paragraph.offset]
            for paragraph, start, end in zip(
                map(paragraphs.__getitem__, self.target_sentence[targets].tolist()),
                self.token_start[first].tolist(),
                self.token_end[last].tolist(),
                strict=True,
            )
        ]

    def select(self, sentences: Array) -> Corpus:
        return Corpus(**_columns(self)).select(sentences)

    def joined(self) -> "Excerpt":
        """Make each multiword one token, which is how corpora tagged with WordNet have them."""
        if not len(self.part_token):
            return self
        keep = np.ones(self.tokens, bool)
        keep[self.part_token] = False
        first = np.flatnonzero(keep)
        last = np.append(first[1:], self.tokens) - 1
        renumbered = offsets(keep)
        return replace(
            self,
            unjoined=self,
            sentence_start=renumbered[self.sentence_start],
            form=Column.of(self.forms(first, last)),
            space=self.space.take(last),
            lemma=self.lemma.take(first),
            pos=self.pos.take(first),
            target_token=renumbered[self.target_token],
            part_start=np.zeros_like(self.part_start),
            part_token=self.part_token[:0],
            token_start=self.token_start[first],
            token_end=self.token_end[last],
        )


def excerpt(passages: list[Passage], path: str = "") -> Excerpt:
    """Build a corpus without targets, in which each passage is a text."""
    builder = CorpusBuilder(Source(path, "plain"))
    spans: list[Span] = []
    shifts: list[int] = []
    for passage in passages:
        builder.text(f"{passage.source}:{passage.number}")
        for paragraph, tokens, lemmas, tags in passage.sentences:
            builder.sentence(
                paragraph.line, *forms_and_spaces(paragraph.text, tokens), lemmas, tags
            )
            if isinstance(paragraph, Prose):
                spans += (paragraph.in_file(*span) for span in tokens)
            else:
                spans += tokens
            shifts.append(0 if isinstance(paragraph, Prose) else paragraph.offset)
    corpus = builder.flush()
    text = corpus.sentence_text
    shift = np.array(shifts, np.int64)[corpus.token_sentence]
    start, end = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2).T + shift
    first = np.array([passage.number for passage in passages], np.int64) - corpus.text_start[:-1]
    return Excerpt(
        **_columns(corpus),
        token_start=start,
        token_end=end,
        sentence_number=np.arange(corpus.sentences) + first[text],
        sentence_source=Column.of(passage.source for passage in passages).take(text),
        word_probability=np.ones(0),
        passages=passages,
    )


def corpus_excerpts(chunks: Iterable[Corpus], source: str, size: int) -> Iterator[Excerpt]:
    """Yield a corpus's whole texts, about `size` tokens at a time, with offsets by sentence."""
    number = 0
    for corpus in _whole_texts(chunks, size):
        lengths = corpus.form.apply(len)
        start = offsets(lengths + corpus.space.apply(len))
        start = start[:-1] - start[corpus.sentence_start[corpus.token_sentence]]
        yield Excerpt(
            **_columns(corpus),
            token_start=start,
            token_end=start + lengths,
            sentence_number=number + np.arange(corpus.sentences),
            sentence_source=Column.constant(source, corpus.sentences),
            word_probability=np.ones(corpus.targets),
        )
        number += corpus.sentences


def _whole_texts(chunks: Iterable[Corpus], size: int) -> Iterator[Corpus]:
    held: list[Corpus] = []
    several = False
    for chunk in chain(chunks, [None]):
        corpus = concatenate([*held, chunk] if chunk else held)
        if not corpus.sentences:
            continue
        several = several or corpus.texts > 1
        cuts = _cuts(corpus, corpus.text_start if several else corpus.passage_start)
        if chunk:  # its last text may go on in the next one
            held, cuts = [corpus.select(np.arange(cuts[-2], cuts[-1]))], cuts[:-1]
        for some in batches(corpus.sentence_start[cuts], size):
            starts = cuts[some.start : some.stop + 1]
            part = corpus.select(np.arange(starts[0], starts[-1]))
            texts = corpus.sentence_text[starts[:-1]]
            yield replace(
                part,
                sources=tuple(replace(source, marks_texts=True) for source in part.sources),
                text_source=corpus.text_source[texts],
                text_name=corpus.text_name.take(texts),
                text_start=starts - starts[0],
            )


def _cuts(corpus: Corpus, starts: Array) -> Array:
    """Find the sentences at which texts start, and those at which the long ones are cut."""
    tokens, cuts = corpus.sentence_start, [0]
    for end in starts[1:].tolist():
        while tokens[end - 1] >= tokens[cuts[-1]] + MAX_TEXT:
            cuts.append(int(np.searchsorted(tokens, tokens[cuts[-1]] + MAX_TEXT)))
        cuts.append(end)
    return np.array(cuts)


def _columns(corpus: Corpus) -> dict[str, Any]:
    return {field.name: getattr(corpus, field.name) for field in fields(Corpus)}
