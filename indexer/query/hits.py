"""Where a query matches: its sentences come from the postings, and its tokens from the stream."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from ..storage.snapshot import Snapshot
from ..support import Array, among, check_type, distinct, owners, pick
from ..text.normalise import merge_variants
from .names import find_items, is_one_name, sense_named, senses_named, term_named, why_unknown
from .neighbours import senses_in, targets_in, terms_at
from .occurrences import lemma_runs
from .parsing import Either, Phrase, Query, is_wildcard, lemma_in, parse, wildcard
from .subcorpus import Subcorpus

_MAX_NOTES = 3
_HINTS = {
    r"\S\s+(and|or|not)\s+\S": "operators are in capitals: AND, OR, NOT",
    r"\.[*+]|\w\|\w|\[\w+=": "queries are not regular expressions or CQL; write bank* OR shore",
}
_NONE = np.zeros(0, np.int64)


class Hits(NamedTuple):
    """Runs of tokens `first:end`, each once, in the corpus's order."""

    sentence: Array
    first: Array
    end: Array

    def take(self, rows: Array | slice) -> "Hits":
        return Hits(*(column[rows] for column in self))


@dataclass(frozen=True, eq=False)
class Slot:
    """What one token may be: any of these terms, senses, tokens or (with no term) forms."""

    terms: Array = field(default_factory=_NONE.copy)
    senses: Array = field(default_factory=_NONE.copy)
    forms: Array = field(default_factory=_NONE.copy)
    tokens: Array = field(default_factory=_NONE.copy)

    def __bool__(self) -> bool:
        return bool(len(self.terms) or len(self.senses) or len(self.forms) or len(self.tokens))


class Found(NamedTuple):
    """The outcome of a query."""

    hits: Hits
    notes: list[str]
    """What in the query was unknown, or could be read in two ways."""
    totals: tuple[int, int] | None = None
    """If these are only the first hits: how many there are in all, and in how many sentences."""


def find_hits(index: Snapshot, query: str, enough: int = 0, part: Subcorpus | None = None) -> Found:
    """A query's hits. For a lone term, whose totals the index has, the first `enough` will do."""
    check_type("query", query, str, "a string")
    parsed = Phrase((query.strip(),)) if is_one_name(index, query.strip()) else parse(query)
    finder = _Finder(index)
    if not isinstance(parsed, Phrase):
        hits = finder.hits(parsed)
    else:
        slots = finder.phrase(parsed.words)
        if enough and not part and (totals := _totals(index, slots)) and totals[1] > enough:
            return Found(slot_hits(index, slots, enough), finder.notes, totals)
        hits = slot_hits(index, slots)
    if not len(hits.first):
        finder.notes += [hint for mistake, hint in _HINTS.items() if re.search(mistake, query)]
    return Found(hits.take(part.sentences[hits.sentence]) if part else hits, finder.notes)


def _totals(index: Snapshot, slots: list[Slot]) -> tuple[int, int] | None:
    if [(len(slot.terms), len(slot.senses), len(slot.forms)) for slot in slots] != [(1, 0, 0)]:
        return None
    occurrences, sentences = index.sentences.terms.frequencies(slots[0].terms)
    return occurrences.item(), sentences.item()


def slot_hits(index: Snapshot, slots: list[Slot], most: int | None = None) -> Hits:
    """The runs of tokens, inside a sentence, that fill these slots in turn.

    For a single slot, `most` keeps to its first so many sentences.
    """
    if not all(slots):
        return Hits(_NONE, _NONE, _NONE)
    bounds = index.corpus.sentence_start
    posted = [_sentences(index, slot, most) for slot in slots if not len(slot.forms)]
    every = posted or [np.arange(index.corpus.sentences)]
    sentences = reduce(lambda one, other: one[np.isin(one, other)], every)[:most]
    first, start = pick(bounds, sentences)
    hits = Hits(sentences[owners(start)], first, first)
    for number, slot in enumerate(slots):
        if number:
            hits = hits.take(hits.end < bounds[hits.sentence + 1])
        hits = hits.take(_fills(index, slot, hits.end, sentences))
        hits = hits._replace(end=_past_parts(index, slot, hits.end))
    return hits


def _past_parts(index: Snapshot, slot: Slot, tokens: Array) -> Array:
    """Where each token's match ends. A sense takes in the parts of its multiword that follow on."""
    corpus, end = index.corpus, tokens + 1
    if not (len(slot.senses) and len(corpus.part_token)):
        return end
    run, target, senses = targets_in(index, tokens, end)
    own = np.isin(senses, slot.senses)
    rows, start = pick(corpus.part_start, target[own])
    run = run[own][owners(start)]
    for row, part in sorted(zip(run.tolist(), corpus.part_token[rows].tolist(), strict=True)):
        end[row] += part == end[row]
    return end


def _sentences(index: Snapshot, slot: Slot, enough: int | None) -> Array:
    segment, names = index.sentences, index.inventory.names
    posted = [index.corpus.sentence_start.searchsorted(slot.tokens, "right") - 1]
    if len(slot.terms):
        posted.append(index.by_sentence(segment.terms.postings(slot.terms, enough)).documents)
    if len(slot.senses):
        postings = segment.senses.postings_of([names[i] for i in map(int, slot.senses)])
        posted.append(index.by_sentence(postings).documents)
    return distinct(np.concatenate(posted))


def _fills(index: Snapshot, slot: Slot, tokens: Array, sentences: Array) -> Array:
    """Whether each of the tokens, which lie in these sentences, fills the slot."""
    fills = among(tokens, slot.tokens)
    if len(slot.terms):
        fills |= np.isin(terms_at(index, tokens), slot.terms)
    if len(slot.forms):
        fills |= np.isin(index.corpus.form.ids[tokens], slot.forms)
    if len(slot.senses):
        bounds = index.corpus.sentence_start
        _, tagged, senses = senses_in(index, bounds[sentences], bounds[sentences + 1])
        fills |= np.isin(tokens, tagged[np.isin(senses, slot.senses)])
    return fills


def term_pattern(index: Snapshot, pattern: str) -> Array:
    """The numbers of the terms that a wildcard matches. It cannot be stemmed, only respelt."""
    pattern = index.analyzer.respell(pattern)
    matches = wildcard(merge_variants(pattern) if index.analyzer.merge_variants else pattern)
    return np.array([i for i, term in enumerate(index.sentences.terms.keys) if matches(term)], int)


class _Finder:
    """Finds the hits of one parsed query, and collects notes on it for the user."""

    def __init__(self, index: Snapshot) -> None:
        self.index = index
        self.notes: list[str] = []
        self._known: dict[str, list[Slot]] = {}

    def hits(self, query: Query) -> Hits:
        if isinstance(query, Phrase):
            return slot_hits(self.index, self.phrase(query.words))
        if isinstance(query, Either):
            return _union([self.hits(option) for option in dict.fromkeys(query.options)])
        hits = self.hits(query.wanted[0])
        for others, invert in ((query.wanted[1:], False), (query.unwanted, True)):
            for other in dict.fromkeys(others):
                hits = hits.take(np.isin(hits.sentence, self.hits(other).sentence, invert=invert))
        return hits

    def phrase(self, words: tuple[str, ...]) -> list[Slot]:
        if len(words) > 1:
            text = " ".join(words)
            if "#" in text and find_items(self.index, text):
                return [self._slot(text)]
            if joined := term_named(self.index, text, lemmatise=False):
                if " " in joined:
                    return [self._term(joined)]
                self.notes.append(f"the corpus also has {text!r} as one token: ask for {joined}")
        for word in words:
            if word not in self._known:
                self._known[word] = self._word(word)
        return [slot for word in words for slot in self._known[word]]

    def _word(self, word: str) -> list[Slot]:
        """One slot, or several where the corpus cuts the word up, as `do` and `n't`."""
        if lemma := lemma_in(word):
            runs = lemma_runs(self.index, lemma)
            if not len(runs):
                self.notes.append(f"the index has no form of {lemma!r}")
            return [Slot(tokens=tokens) for tokens in runs.T]
        slot = self._slot(word)
        # In a script without spaces, a word of the inventory is also a run of characters in text.
        unspaced = len(slot.senses) and min(word) > "\u0dff" and sense_named(self.index, word) < 0
        if (unspaced or not slot) and not (
            is_wildcard(word) or (word.isascii() and word.isalnum())
        ):
            from ..text.tokenise import token_spans

            parts = [self._slot(word[first:end]) for first, end in token_spans(word)]
            if parts and all(parts):
                return parts
        if not slot and len(self.notes) < _MAX_NOTES:
            unmatched = f"nothing in the index matches {word}"
            self.notes.append(unmatched if is_wildcard(word) else why_unknown(self.index, word))
        return [slot]

    def _slot(self, word: str) -> Slot:
        inventory, items = self.index.inventory, find_items(self.index, word)
        if not items:
            return self._wildcard(word) if is_wildcard(word) else self._dropped(word)
        if len(items) > 1:
            full = "#".join(inventory.sense(inventory.find(items[1].name)))
            self.notes.append(f"{word} is taken as a term; for the sense, ask for {full}")
        if items[0].kind == "term":
            return self._term(items[0].name)
        if items[0].kind == "word" and not word.endswith("#*") and (slot := self._dropped(word)):
            return slot
        return Slot(senses=np.array([inventory.find(name) for name in items[0].keys]))

    def _term(self, term: str) -> Slot:
        return Slot(terms=self.index.sentences.terms.numbers([term]))

    def _wildcard(self, pattern: str) -> Slot:
        """Match terms, and senses too if the pattern has a mark that parts label from word."""
        inventory, senses = self.index.inventory, []
        if "#" in pattern:
            word, _, label = pattern.partition("#")
            if is_wildcard(word):
                words = filter(wildcard(word), inventory.words)
                senses = [sense for each in words for sense in inventory.senses_of(each)]
            else:
                senses = senses_named(self.index, word)
            matches = wildcard(label)
            senses = [sense for sense in senses if matches(inventory.labels[sense])]
        elif "%" in pattern or "-" in pattern:
            matches = wildcard(pattern)
            senses = [sense for sense, label in enumerate(inventory.labels) if matches(label)]
        return Slot(term_pattern(self.index, pattern), np.array(senses, int))

    def _dropped(self, word: str) -> Slot:
        """Punctuation, stop words and rare terms have no postings, so are found by their forms."""
        analyzer = self.index.analyzer
        if analyzer.term(word) and analyzer.min_count == 1:
            return Slot()
        (wanted,) = self._respelt([word])
        return Slot(
            forms=np.array([i for i, form in enumerate(self._forms) if form == wanted], int)
        )

    @cached_property
    def _forms(self) -> list[str]:
        return self._respelt(list(self.index.corpus.form.values))

    def _respelt(self, forms: list[str]) -> list[str]:
        plain = replace(self.index.analyzer, stop_words=False, stop_list=(), stem=False)
        return [term or form for term, form in zip(plain.terms(forms), forms, strict=True)]


def _union(parts: list[Hits]) -> Hits:
    """Merge lists of hits. Of two that start on one token, the longer stands for both."""
    hits = Hits(*map(np.concatenate, zip(*parts, strict=True)))
    hits = hits.take(np.lexsort((-hits.end, hits.first)))
    return hits.take(np.diff(hits.first, prepend=-1) > 0)
