"""A word's sense profile: shares, glosses, telling collocates and typical examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..indexer import Index, SensedexError
from ..indexer.corpus.glosses import describe
from ..indexer.query.association import log_likelihood
from ..indexer.query.concordance import Line, lines
from ..indexer.query.hits import Hits, Slot, slot_hits
from ..indexer.query.names import TO_GET_SENSES, sense_named, term_named, words_named
from ..indexer.query.neighbours import Neighbours, neighbours, senses_in, terms_at
from ..indexer.query.occurrences import by_hand, word_occurrences
from ..indexer.query.subcorpus import Subcorpus, Where, subcorpus
from ..indexer.query.weights import idf
from ..indexer.support import Array, PathName, did_you_mean, distinct, log, near_spellings
from ..indexer.wordnet import WordNet

SPAN = 5
"""Terms either side of an occurrence that make its context."""
_SIGNIFICANT = 3.84  # G² at p = 0.05


@dataclass(frozen=True)
class Collocate:
    """A term that is typical of a sense's contexts."""

    term: str
    together: int
    """How many of the sense's occurrences have it in their context."""
    score: float
    """Log-likelihood against the word's other senses or, with none, the rest of the corpus."""


@dataclass(frozen=True)
class SenseProfile:
    """How one sense of a word is used in the corpus."""

    word: str
    sense: str
    """The sense's label, as the file had it."""
    query: str
    """The query that finds this sense and nothing else."""
    occurrences: int
    share: float
    """The fraction of the word's occurrences that have this sense."""
    synset: str
    gloss: str
    collocates: list[Collocate]
    examples: list[Line]

    def record(self) -> dict[str, Any]:
        """Give the fields as JSON has them."""
        return vars(self) | {
            "collocates": [vars(collocate) for collocate in self.collocates],
            "examples": [line.record() for line in self.examples],
        }


def sense_profile(
    index: Index | PathName,
    word: str,
    *,
    collocates: int = 8,
    examples: int = 2,
    limit: int = 0,
    where: Where = None,
) -> list[SenseProfile]:
    """Describe each sense of a word, from the most frequent down.

    Args:
        index: An index, or its name or path.
        word: `"bank"` gives the senses of `bank.n` and then of `bank.v`, with shares within each.
        collocates: The most collocates for each sense.
        examples: The most examples for each sense.
        limit: The most senses, or 0 for all.
        where: Keep to the texts with some metadata, as in `"genre=news"` or `{"year": 2020}`.

    >>> sorted(profile.sense for profile in sensedex.sense_profile("demo", "bank"))
    ['money', 'river']
    """
    if min(collocates, examples, limit) < 0:
        raise SensedexError("`collocates`, `examples` and `limit` must be 0 or more")
    index = Index.open(index)
    inventory, wordnet = index.inventory, _wordnet(index)
    part = subcorpus(index, where)
    counts = part.sense_counts if part else inventory.counts
    words = sorted(_words(index, word), key=lambda w: -counts[inventory.senses_of(w)].sum())
    profiles = []
    for name in words:
        numbers = inventory.senses_of(name)
        contexts, total = _sense_contexts(index, numbers, part), int(counts[numbers].sum())
        for number in sorted(numbers, key=lambda number: -counts[number]):
            sense, count = inventory.sense(number), int(counts[number])
            profiles.append(
                SenseProfile(
                    *sense,
                    "#".join(sense),
                    count,
                    count / max(total, 1),
                    *describe(sense, inventory, wordnet),
                    contexts.collocates(number, collocates),
                    contexts.examples(number, examples),
                )
            )
    return profiles[: limit or None]


def labelled_occurrences(index: Index, where: Where = None) -> dict[str, int]:
    """Count each of the inventory's words. An occurrence that has several senses counts once."""
    corpus, inventory, senses = index.corpus, index.inventory, index.query_tables.gold_senses
    rows = senses >= 0
    if part := subcorpus(index, where):
        rows &= part.sentences[corpus.target_sentence[corpus.gold_target]]
    words = len(inventory.words)
    pairs = corpus.gold_target[rows].astype(np.int64) * words + inventory.sense_word[senses[rows]]
    counts = np.bincount(distinct(pairs) % max(words, 1), minlength=words)
    return dict(zip(inventory.words, counts.tolist(), strict=True))


def caveat(index: Index, word: str) -> str:
    """Say why a word's labels may misstate its shares: some are a model's, or some are missing."""
    corpus = index.corpus
    own = corpus.select_targets(np.flatnonzero(corpus.target_word.apply(word.__eq__, bool)))
    if guessed := int(own.labelled.sum() - by_hand(own).sum()):
        return f"{guessed:,} of the labels of {word} are a model's guesses"
    if own.targets and (any(s.traits.raw for s in corpus.sources) or not own.labelled.all()):
        labelled, every = int(own.labelled.sum()), word_occurrences(index, word).targets
        if labelled < every:
            return f"These are the {labelled:,} labelled of the {every:,} occurrences of {word}"
    return ""


def _words(index: Index, name: str) -> list[str]:
    if words := words_named(index, name):
        return words
    if (sense := sense_named(index, name)) >= 0:
        return [index.inventory.sense(sense).word]
    near = did_you_mean(near_spellings(name, index.inventory.words))
    if not near and (not len(index.inventory) or term_named(index, name)):
        near = f"; {TO_GET_SENSES}"
    raise SensedexError(f"the index has no senses of {name!r}{near}")


def _wordnet(index: Index) -> WordNet | None:
    try:
        return index.wordnet if index.uses_wordnet else None
    except SensedexError as error:
        log.warning(f"no glosses: {error}")
        return None


def _sense_contexts(index: Index, senses: range, part: Subcorpus | None) -> "SenseContexts":
    hits = slot_hits(index, [Slot(senses=np.array(senses))])
    hits = hits.take(part.sentences[hits.sentence]) if part else hits
    hit, _, sense = senses_in(index, hits.first, hits.end)
    own = (sense >= senses.start) & (sense < senses.stop)
    return SenseContexts(index, hits.take(hit[own]), sense[own], len(senses) == 1, part)


class SenseContexts:
    """The set of terms around each occurrence of each of a word's senses."""

    def __init__(
        self, index: Index, hits: Hits, sense: Array, alone: bool, part: Subcorpus | None = None
    ) -> None:
        """`sense` numbers each hit's sense. One that is `alone` is set against the whole corpus."""
        self._index, self._hits, self._sense, self._alone = index, hits, sense, alone
        near = neighbours(index, *self._hits, SPAN, SPAN)
        self._terms = distinct(near.term)
        field, width = index.sentences.terms, max(len(self._terms), 1)
        places = np.zeros(len(field), np.int64)
        places[self._terms] = np.arange(len(self._terms))
        self._cells = Neighbours(
            *np.divmod(distinct(near.hit.astype(np.int64) * width + places[near.term]), width)
        )
        self._cell_sense = self._sense[self._cells.hit]
        self._contexts_with = np.bincount(self._cells.term)
        self._occurrences, sentences = field.frequencies(self._terms)
        self._tokens = index.kept_tokens
        if part:
            self._occurrences, self._tokens = part.term_counts[self._terms], part.term_counts.sum()
        self._idf = idf(sentences, index.sentences.documents)
        self._itself = np.isin(self._terms, terms_at(index, hits.first))

    def collocates(self, sense: int, limit: int) -> list[Collocate]:
        """Find the terms that best tell this sense's contexts from the others'."""
        counts = np.bincount(
            self._cells.term[self._cell_sense == sense], minlength=len(self._terms)
        )
        terms = np.flatnonzero((counts > 1) & ~self._itself)
        size = int(np.count_nonzero(self._sense == sense))
        if self._alone:
            others = (len(self._cells.term), self._occurrences[terms], self._tokens)
        else:
            others = (size, self._contexts_with[terms], len(self._sense))
        scores = log_likelihood(counts[terms], *others)
        best = np.argsort(-scores, kind="stable")[:limit]
        names = self._index.sentences.terms
        return [
            Collocate(names[int(self._terms[terms[i]])], int(counts[terms[i]]), float(scores[i]))
            for i in best[scores[best] >= _SIGNIFICANT]
        ]

    def examples(self, sense: int, limit: int) -> list[Line]:
        """Find the occurrences whose contexts are nearest to the sum of the others'."""
        rows = np.flatnonzero(self._sense == sense)
        hit, term = (column[self._cell_sense == sense] for column in self._cells)
        row = np.searchsorted(rows, hit)
        cosines = _typicality(row, term, self._idf[term], len(rows)).round(9)
        # A few function words resemble everything, so short contexts come last.
        order = np.lexsort((-cosines, np.bincount(row, minlength=len(rows)) <= SPAN))
        # Copies of one sentence have one cosine, and only the first of them is worth showing.
        repeated = (np.diff(cosines[order], prepend=-1) == 0) & (cosines[order] > 0)
        order = order[np.argsort(repeated, kind="stable")]
        found = lines(self._index, self._hits.take(rows[order[: 2 * limit]]), context=20)
        by_text: dict[str, Line] = {}
        for line in found:
            by_text.setdefault(line.text, line)
        return list(by_text.values())[:limit]


def _typicality(row: Array, column: Array, weights: Array, rows: int) -> Array:
    """Compute each sparse row's cosine with the sum of the others, all scaled to length 1."""
    unit = weights / np.sqrt(np.bincount(row, weights**2, rows)).clip(1e-12)[row]
    total = np.bincount(column, unit)
    own, dots = np.bincount(row, unit**2, rows), np.bincount(row, unit * total[column], rows)
    return (dots - own) / np.sqrt(((total**2).sum() - 2 * dots + own).clip(1e-9))
