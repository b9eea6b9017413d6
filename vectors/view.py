"""Training views: all that a model may learn from, whether in an index or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array

from ..indexer import Index
from ..indexer.corpus import Corpus, Source
from ..indexer.corpus.counts import Counts, count
from ..indexer.corpus.documents import Unit
from ..indexer.corpus.inventory import Inventory
from ..indexer.corpus.labels import Resolver
from ..indexer.corpus.overlap import fingerprints
from ..indexer.query.names import TO_GET_SENSES
from ..indexer.support import Array, Cache, Column, Memo, SensedexError, pick
from ..indexer.text.analyzer import Analyzer
from ..indexer.wordnet import WordNet

T = TypeVar("T")


class View(ABC):
    """What a model is fitted on: a labelled corpus, its counts, its inventory and a cache.

    Counts come as sparse rows over the documents, for just the terms and senses asked for.
    """

    is_part: bool = False
    """Whether it is a fold of another view, or has a sample of its labels."""
    has_corpus: bool = True
    """False for a pack, which has only the inventory, the wordnet and what is in its cache."""
    version: Hashable = None
    """What tells the files that it reads from any others. None if it is only in memory."""
    spare_jobs: Sequence[Callable[["View"], object]] = ()
    """What fills its cache for later. A model may run them where a core would otherwise idle."""

    def __init__(
        self, analyzer: Analyzer, unit: Unit, sources: tuple[Source, ...], cache: Cache
    ) -> None:
        self.analyzer, self.unit, self.sources, self.cache = analyzer, unit, sources, cache
        self._shared = Memo()

    def shared(self, work: Callable[["View"], T]) -> T:
        """Return the result of work that every batch needs, doing it only once."""
        return self._shared.get(work, work, self)

    @cached_property
    @abstractmethod
    def inventory(self) -> Inventory:
        """The words and senses that the training corpus has."""

    @cached_property
    @abstractmethod
    def wordnet(self) -> WordNet | None:
        """WordNet, where it is the inventory."""

    @cached_property
    @abstractmethod
    def corpus(self) -> Corpus:
        """The training corpus, with its gold senses."""

    @cached_property
    @abstractmethod
    def token_terms(self) -> Column:
        """The term of each training token."""

    @cached_property
    @abstractmethod
    def fingerprints(self) -> Array:
        """The hash of each training sentence."""

    @cached_property
    @abstractmethod
    def terms(self) -> Sequence[str]:
        """Every term that is in a document, in code point order."""

    @cached_property
    @abstractmethod
    def lengths(self) -> Array:
        """Each document's number of terms."""

    @abstractmethod
    def term_numbers(self, terms: Sequence[str]) -> Array:
        """Find each term's place in `self.terms`, or -1."""

    @abstractmethod
    def term_counts(self, numbers: Array) -> csr_array:
        """Give the counts of these terms, in the shape (terms, documents). -1 has an empty row."""

    @abstractmethod
    def sense_counts(self, numbers: Array) -> csr_array:
        """Give the counts of these senses of the inventory, in the shape (senses, documents)."""

    @abstractmethod
    def frequent(self, terms: Sequence[str]) -> Array:
        """Mark the terms that occur at least the analyzer's `min_count` times in training."""

    @cached_property
    def has_texts(self) -> bool:
        """Whether any training text has several sentences.

        A model that has seen only single sentences cannot know how far to trust their neighbours.
        A glossary alone is for whole texts, in which a term keeps its sense.
        """
        if self.has_glossary and not self.inventory.counts.any():
            return True

        def derive() -> dict[str, Array]:
            return {"any": np.array([(np.diff(self.corpus.passage_start) > 1).any()])}

        return bool(self.cache.get("texts", None, derive)["any"][0])

    @cached_property
    def resolver(self) -> Resolver:
        """What reads written labels against its senses."""
        return Resolver(self.inventory, self.wordnet, self.analyzer.language)

    @property
    def has_glossary(self) -> bool:
        """Whether a glossary lists any of the senses."""
        return any(source.format == "glossary" for source in self.sources)

    def analyse(self, corpus: Corpus) -> Column:
        """Give each token of a new text its term, or none where training would have dropped it."""
        terms = self.analyzer.analyse(corpus)
        return terms if self.analyzer.min_count == 1 else terms.keep(self.frequent(terms.values))

    def check_use(self, model: Any, language: str | None = None) -> None:  # noqa: B027
        """Stop if it cannot serve a model, or text in a language."""

    def guard(self) -> AbstractContextManager[None]:
        """Give a context for work with its arrays, in which a malformed file gives one line."""
        return self.cache.blamed()

    def part(self, sentences: Array) -> "MemoryView":
        """Make a view of only these sentences, with its own counts, inventory and cache."""
        view = MemoryView(self.corpus.select(sentences), self.analyzer, self.unit, self.wordnet)
        view.is_part = True
        return view


class IndexView(View):
    """A view of an index, which reads counts from Whoosh's postings on demand."""

    def __init__(self, index: Index) -> None:
        super().__init__(index.analyzer, index.unit, index.sources, index.cache)
        self.index, self.version = index, index.folder

    def __reduce__(self) -> tuple[type["IndexView"], tuple[Index]]:
        return IndexView, (self.index,)

    def check_use(self, model: Any, language: str | None = None) -> None:
        if not (len(self.inventory) or self.index.uses_wordnet):
            raise SensedexError(f"the index has no senses to choose from; {TO_GET_SENSES}")

    @cached_property
    def inventory(self) -> Inventory:
        return self.index.inventory

    @cached_property
    def wordnet(self) -> WordNet | None:
        return self.index.wordnet if self.index.uses_wordnet else None

    @cached_property
    def corpus(self) -> Corpus:
        return self.index.corpus

    @cached_property
    def token_terms(self) -> Column:
        return self.index.token_terms

    @cached_property
    def fingerprints(self) -> Array:
        return self.index.fingerprints

    @cached_property
    def terms(self) -> Sequence[str]:
        return self.index.documents.terms.keys

    @cached_property
    def lengths(self) -> Array:
        return self.index.document_lengths

    def term_numbers(self, terms: Sequence[str]) -> Array:
        return self.index.documents.terms.numbers(terms)

    def term_counts(self, numbers: Array) -> csr_array:
        return self.index.documents.terms.postings(numbers).matrix()

    def sense_counts(self, numbers: Array) -> csr_array:
        names = Column(numbers, self.inventory.names).take(slice(None))
        return self.index.documents.senses.postings_of(list(names)).matrix()

    def frequent(self, terms: Sequence[str]) -> Array:
        return self.index.sentences.terms.numbers(terms) >= 0


class MemoryView(View):
    """A view of a corpus, counted on first use by the function that feeds the index's writer."""

    def __init__(
        self,
        corpus: Corpus,
        analyzer: Analyzer = Analyzer(),  # noqa: B008
        unit: Unit = Unit(),  # noqa: B008
        wordnet: WordNet | None = None,
    ) -> None:
        super().__init__(analyzer, unit, corpus.sources, Cache())
        self._corpus, self._wordnet = corpus, wordnet

    def with_unit(self, unit: Unit) -> "MemoryView":
        """Cut the same corpus into other documents, without analysing it again."""
        view = MemoryView(self.corpus, self.analyzer, unit, self.wordnet)
        view.inventory, view.token_terms = self.inventory, self.token_terms
        view.is_part = self.is_part
        return view

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory.of(self.corpus)

    @cached_property
    def wordnet(self) -> WordNet | None:
        return self._wordnet

    @cached_property
    def corpus(self) -> Corpus:
        return self._corpus

    @cached_property
    def token_terms(self) -> Column:
        return self.analyzer.analyse_training(self.corpus)

    @cached_property
    def fingerprints(self) -> Array:
        return fingerprints(self.corpus)

    @cached_property
    def terms(self) -> Sequence[str]:
        return self._counts.terms

    @cached_property
    def lengths(self) -> Array:
        return self._counts.lengths

    def term_numbers(self, terms: Sequence[str]) -> Array:
        return np.array([self._numbers.get(term, -1) for term in terms], np.int64)

    def term_counts(self, numbers: Array) -> csr_array:
        return _rows(self._by_term, numbers)

    def sense_counts(self, numbers: Array) -> csr_array:
        return _rows(self._by_sense, numbers)

    def frequent(self, terms: Sequence[str]) -> Array:
        return np.array([term in self._frequent for term in terms], bool)

    @cached_property
    def _counts(self) -> Counts:
        return count(self.corpus, self.token_terms, self.inventory, self.unit)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    @cached_property
    def _frequent(self) -> frozenset[str]:
        return frozenset(self.token_terms.values)

    @cached_property
    def _by_term(self) -> csr_array:
        return csr_array(self._counts.term_counts.T)

    @cached_property
    def _by_sense(self) -> csr_array:
        return csr_array(self._counts.sense_counts.T)


def _rows(matrix: csr_array, numbers: Array) -> csr_array:
    """Take these rows of a matrix, and an empty one for -1."""
    rows, columns = matrix.shape or (0, 0)
    with_empty = np.append(matrix.indptr, matrix.indptr[-1])
    cells, start = pick(with_empty, np.where(numbers < 0, rows, numbers))
    arrays = (matrix.data[cells], matrix.indices[cells], start.astype(np.int32))
    return csr_array(arrays, shape=(len(numbers), columns))
