"""An index on disk: building it, opening it, and what it holds."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .analyzer import Analyzer
from .arrays import ArrayFile
from .cache import Cache
from .columns import Column
from .corpus import Corpus, Source, concatenate
from .documents import Unit
from .errors import DamagedError, SensedexError
from .files import PathName
from .generations import check_replaceable, locate, locked, read_manifest
from .inventory import Inventory
from .query_tables import QueryTables
from .ragged import Array
from .stream import load_column, load_corpus
from .whoosh_reader import Postings, Segment

if TYPE_CHECKING:
    from .collocations import Collocation
    from .search import Concordance
    from .stats import Stats
    from .wordnet import WordNet


@dataclass(frozen=True)
class Info:
    path: str
    texts: int
    sentences: int
    tokens: int
    targets: int
    documents: int
    terms: int
    words: int
    senses: int
    words_by_senses: dict[int, int]
    unit: str
    analysis: list[str]
    wordnet: str | None
    sources: list[Source]


class Index:
    """One generation of an index. It stays whole and readable while a writer replaces it."""

    def __init__(self, path: PathName, wordnet: PathName | None = None) -> None:
        """Open the index at a path, or by a bare name under `indexes/`."""
        self.path = locate(path)
        self._given_wordnet = wordnet and Path(wordnet).expanduser().absolute()
        manifest = read_manifest(self.path)
        while True:
            failure = None
            try:
                self._attach(manifest)
            except (DamagedError, KeyError, TypeError, ValueError) as error:
                failure = error if isinstance(error, DamagedError) else DamagedError(self.path)
            # A writer deletes the old files only after it has replaced the manifest.
            earlier, manifest = manifest, read_manifest(self.path)
            if manifest == earlier:
                break
        if failure:
            raise failure

    def _attach(self, manifest: dict[str, Any]) -> None:
        self._manifest = manifest
        self.folder: Path = (self.path / manifest["generation"]).absolute()
        """Where plain Whoosh opens it: `whoosh.index.open_dir(index.folder)`."""
        self.unit = Unit(manifest["documents"])
        self.analyzer = Analyzer(**manifest["analyzer"])
        self.sources = tuple(Source(**source) for source in manifest["sources"])
        self.cache = Cache(self.folder)
        self._tables = ArrayFile(self.folder / "tables.arrays")
        self._stream = ArrayFile(self.folder / "stream.arrays")
        segments = {
            name: Segment(self.folder, name, sizes, self._tables)
            for name, sizes in manifest["segments"].items()
        }
        self._by_sentence = "SENTENCES" if "SENTENCES" in segments else "MAIN"
        self.documents = segments["MAIN"]
        """Postings and term vectors by document."""
        self.sentences = segments[self._by_sentence]
        """Postings by sentence, in which each token of the corpus counts once."""

    @classmethod
    def open(cls, index: "Index | PathName", wordnet: PathName | None = None) -> "Index":
        """An index that is open already, or the one at a path."""
        return index if isinstance(index, Index) else cls(index, wordnet)

    @classmethod
    def build(
        cls,
        corpus: Corpus | Iterable[Corpus],
        path: PathName,
        *,
        documents: str = "1s",
        force: bool = False,
        wordnet: PathName | None = None,
        **analysis: Any,
    ) -> "Index":
        """Index a corpus, or its chunks. `analysis` takes the settings of `Analyzer`."""
        from .building import write_index

        folder, unit = locate(path), Unit(documents)
        check_replaceable(folder, force)
        corpus = corpus if isinstance(corpus, Corpus) else concatenate(corpus)
        if corpus.wordnet and not analysis.get("language"):
            analysis["language"] = "en"
        analyzer = Analyzer(**analysis)
        if not corpus.labelled.any():
            names = ", ".join(source.path for source in corpus.sources[:3]) or "the corpus"
            raise SensedexError(f"{names}: no target has a sense, so there is nothing to learn")
        if analyzer.lemmas and not (analyzer.language or any(corpus.lemma.values)):
            raise SensedexError("this corpus has no lemmas; add --language to have them guessed")
        with locked(folder):
            check_replaceable(folder, force)
            write_index(folder, corpus, analyzer, unit, wordnet)
            return cls(folder)

    def append(self, corpus: Corpus | Iterable[Corpus]) -> "Index":
        """Rebuild the index with more text, under the same settings, and return it."""
        from .building import write_index

        corpus = corpus if isinstance(corpus, Corpus) else concatenate(corpus)
        with locked(self.path):
            current = Index(self.path)
            held = {source.sha256 for source in current.sources} - {""}
            for source in corpus.sources:
                if source.sha256 in held:
                    raise SensedexError(f"{source.path} is in the index already")
            joined = concatenate([current.corpus, corpus])
            wordnets = self._given_wordnet, current._manifest["wordnet"]["path"]
            write_index(self.path, joined, current.analyzer, current.unit, *wordnets)
            return Index(self.path)

    def __reduce__(self) -> tuple[Any, ...]:
        """Other processes open the same generation by its path."""
        return _reopen, (self.folder, self._given_wordnet)

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(*(self._tables[f"inventory.{field.name}"] for field in fields(Inventory)))

    @cached_property
    def query_tables(self) -> QueryTables:
        return QueryTables(*(self._tables[f"query.{field.name}"] for field in fields(QueryTables)))

    @cached_property
    def kept_tokens(self) -> int:
        """How many tokens have a term."""
        return int(self._tables[f"{self._by_sentence}.lengths"].sum())

    @cached_property
    def corpus(self) -> Corpus:
        """All that was indexed, from the token stream."""
        return load_corpus(self._stream, self.sources)

    @cached_property
    def token_terms(self) -> Column:
        """Each token's term, or none where it was dropped, from the token stream."""
        return load_column(self._stream, "term")

    @property
    def uses_wordnet(self) -> bool:
        """Whether WordNet is the inventory."""
        return self._manifest["wordnet"]["inventory"]

    @cached_property
    def wordnet(self) -> "WordNet":
        """The WordNet that goes with this index. An error says how to get one."""
        from .wordnet import find_wordnet

        return find_wordnet(self._given_wordnet, self._manifest["wordnet"]["path"])

    @property
    def tokens(self) -> int:
        """How many there were before analysis."""
        return self._manifest["sizes"]["tokens"]

    @property
    def document_lengths(self) -> Array:
        """Each document's number of terms. Whoosh's own lengths are rounded."""
        return self._tables["MAIN.lengths"]

    @property
    def fingerprints(self) -> Array:
        return self._tables["fingerprints"]

    def by_sentence(self, postings: Postings) -> Postings:
        """Postings from `self.sentences`, renumbered as the corpus numbers its sentences."""
        sentences = self._tables[f"{self._by_sentence}.sentence"][postings.documents]
        return postings._replace(documents=sentences, width=self._manifest["sizes"]["sentences"])

    def info(self) -> Info:
        senses, words = np.unique(np.diff(self.inventory.start), return_counts=True)
        return Info(
            path=str(self.path),
            **self._manifest["sizes"],
            documents=self.documents.documents,
            terms=len(self.sentences.terms),
            words=len(self.inventory.words),
            senses=len(self.inventory),
            words_by_senses=dict(zip(senses.tolist(), words.tolist(), strict=True)),
            unit=self.unit.name,
            analysis=self.analyzer.describe(),
            wordnet=self._manifest["wordnet"]["path"],
            sources=list(self.sources),
        )

    def stats(self, query: str) -> "Stats":
        """The statistics of a term, a sense or a word."""
        from .stats import stats

        return stats(self, query)[0]

    def search(self, query: str, **settings: Any) -> "Concordance":
        """A page of concordance lines. `settings` are those of `search.Page`."""
        from .search import search

        return search(self, query, **settings)

    def collocations(self, query: str, **settings: Any) -> "list[Collocation]":
        """The terms that go with a query. `settings` are those of `collocations.Association`."""
        from .collocations import collocations

        return collocations(self, query, **settings)


def _reopen(generation: Path, wordnet: PathName | None) -> Index:
    index = Index(generation.parent, wordnet)
    if index.folder != generation:
        raise SensedexError(f"{generation.parent} was replaced during this run; run it again")
    return index
