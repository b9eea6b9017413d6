"""One generation of an index, opened for reading."""

from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np

from ..corpus import Corpus, Source, metadata_fields
from ..corpus.documents import Unit
from ..corpus.inventory import Inventory
from ..support import Array, ArrayFile, Cache, Column, DamagedError, PathName, SensedexError, log
from ..text.analyzer import Analyzer
from ..wordnet import Places, WordNet, find_wordnet
from ..wordnet.opening import absolute
from .generations import locate_existing, read_manifest
from .query_tables import QueryTables
from .schema import Rules
from .stream import load_column, load_corpus
from .whoosh_reader import Postings, Segment
from .wordnet_link import COPY

if TYPE_CHECKING:
    from ..corpus.labels import Resolver


@dataclass(frozen=True)
class Info:
    """The sizes and settings of an index."""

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
    fields: dict[str, int]
    """The texts' metadata: each field, and how many different values it has."""


class Snapshot:
    """One generation of an index. It stays whole and readable while a writer replaces it."""

    def __init__(self, path: PathName, wordnet: Places | None = None) -> None:
        """Open the index at a path, or by a bare name under `indexes/`."""
        self.path = locate_existing(path)
        self._given_wordnet = absolute(wordnet)
        manifest = read_manifest(self.path)
        while True:
            failure = None
            try:
                self._attach(manifest)
            except (SensedexError, LookupError, TypeError, ValueError) as error:
                failure = error if isinstance(error, DamagedError) else DamagedError(self.path)
            # A writer deletes the old files only after it has replaced the manifest.
            earlier, manifest = manifest, read_manifest(self.path)
            if manifest == earlier:
                break
        if failure:
            raise failure
        # A wrong WordNet is an error now, whether or not this work would come to read it.
        if wordnet and self.wordnet and not self.uses_wordnet:
            log.warning("`wordnet` changes no answer: this index's senses are not WordNet's")

    def _attach(self, manifest: dict[str, Any]) -> None:
        self._manifest = manifest | {"wordnet": _local_wordnet(manifest["wordnet"])}
        self.folder: Path = (self.path / manifest["generation"]).absolute()
        """Where plain Whoosh opens it: `whoosh.index.open_dir(index.folder)`."""
        self.unit = Unit(manifest["documents"])
        self.analyzer = Analyzer(**manifest["analyzer"])
        self.sources = tuple(Source(**source) for source in manifest["sources"])
        self.cache = Cache(self.folder)
        rules = Rules(self.folder, manifest)
        self._tables, self._stream = rules.tables, rules.stream
        self._wordnet_copy = (
            ArrayFile(self.folder / COPY) if "copy" in manifest["wordnet"] else None
        )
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
    def open(cls, index: "Snapshot | PathName", wordnet: Places | None = None) -> Self:
        """An index that is open already, or the one at a path."""
        return cast(Self, index) if isinstance(index, Snapshot) else cls(index, wordnet)

    def __reduce__(self) -> tuple[Any, ...]:
        """Other processes open the same generation by its path."""
        return _reopen, (type(self), self.folder, self._given_wordnet)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.path)!r})"

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(*(self._tables[f"inventory.{field.name}"] for field in fields(Inventory)))

    @cached_property
    def words_by_lemma(self) -> dict[str, list[str]]:
        """The inventory's words by their lemmas, in lower case and with `_` for a space."""
        return self.inventory.group_words(
            lambda lemmas: (lemma.lower().replace(" ", "_") for lemma in lemmas)
        )

    @cached_property
    def words_by_term(self) -> dict[str, list[str]]:
        """The inventory's words by the terms of their lemmas."""
        return self.inventory.group_words(self.analyzer.terms)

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
    def wordnet(self) -> WordNet:
        """The WordNet that goes with this index. An error says how to get one."""
        if self._wordnet_copy is not None and not self._given_wordnet:
            return WordNet.from_arrays(self._wordnet_copy)
        return find_wordnet(self._given_wordnet, self._manifest["wordnet"]["path"])

    @cached_property
    def resolver(self) -> "Resolver":
        """What reads written labels against this index's senses."""
        from ..corpus.labels import Resolver

        wordnet = self.wordnet if self.uses_wordnet else None
        return Resolver(self.inventory, wordnet, self.analyzer.language)

    @property
    def _wordnet_place(self) -> str | None:
        copy = self._wordnet_copy
        return self._manifest["wordnet"]["path"] if copy is None else str(copy.path)

    @property
    def tokens(self) -> int:
        """The number of tokens before analysis."""
        return self._manifest["sizes"]["tokens"]

    @property
    def document_lengths(self) -> Array:
        """Each document's number of terms. Whoosh's own lengths are rounded."""
        return self._tables["MAIN.lengths"]

    @property
    def document_sentences(self) -> Array:
        """The sentence in which each document starts."""
        return self._tables["MAIN.sentence"]

    @property
    def fingerprints(self) -> Array:
        """The sorted hashes of the sentences, for finding those that a test corpus shares."""
        return self._tables["fingerprints"]

    def by_sentence(self, postings: Postings) -> Postings:
        """Postings from `self.sentences`, renumbered as the corpus numbers its sentences."""
        sentences = self._tables[f"{self._by_sentence}.sentence"][postings.documents]
        return postings._replace(documents=sentences, width=self._manifest["sizes"]["sentences"])

    def info(self) -> Info:
        """Give the index's sizes and settings."""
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
            wordnet=self._manifest["wordnet"].get("copy") or self._manifest["wordnet"]["path"],
            sources=list(self.sources),
            fields=self._field_sizes(),
        )

    def _field_sizes(self) -> dict[str, int]:
        with suppress(DamagedError):  # counts need no stream, which may have been removed
            if "text_metadata" in self._stream:
                fields = metadata_fields(load_column(self._stream, "text_metadata"))
                return {name: sum(map(bool, column.values)) for name, column in fields.items()}
        return {}


def _local_wordnet(entry: dict[str, Any]) -> dict[str, Any]:
    """Forget a place that we would not have recorded, or that is on another machine.

    On Windows, just looking at a path such as `//host/share` sends the user's credentials there.
    """
    path = entry["path"]
    local = path and Path(path).is_absolute() and not path.replace("\\", "/").startswith("//")
    return entry if local else entry | {"path": None}


def _reopen(kind: type[Snapshot], generation: Path, wordnet: tuple[Path, ...]) -> Snapshot:
    index = kind.__new__(kind)
    Snapshot.__init__(index, generation.parent)  # labels that were saved since do not replace it
    index._given_wordnet = wordnet  # it was checked when the index was first opened
    if index.folder != generation:
        raise SensedexError("the index was replaced during this run; run it again")
    return index
