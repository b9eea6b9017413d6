"""What the pages share: one generation of an index, and what is kept warm for it."""

from functools import cached_property
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import Field

from ..indexer import Index, Sense, SensedexError, WordNet
from ..indexer.corpus.glosses import SenseName
from ..indexer.query.names import as_operand
from ..indexer.query.parsing import quoted
from ..indexer.query.word_list import WordList
from ..indexer.storage.generations import MANIFEST
from ..indexer.storage.saved.store import is_behind
from ..indexer.support import PathName
from ..indexer.text.words import bare_word
from ..indexer.wordnet import Places
from ..vectors import Model
from ..vectors.occurrence_map import Mapper
from ..vectors.profile import labelled_occurrences
from . import limits
from .senses import ShownSense, sense_name
from .taggers import Taggers


class Workbench:
    def __init__(self, path: PathName, model: Model, wordnet: Places | None, seed: int = 0) -> None:
        self.index = Index(path, wordnet)
        self.name = self.index.path.resolve().name
        self.words = WordList(self.index.inventory)
        self.mapper = Mapper(self.index)
        self.taggers = Taggers(self.index, model, seed)
        self.seed = seed
        self._settings = model, wordnet, seed
        self._written: int | None = None

    @cached_property
    def dictionary(self) -> WordNet | None:
        """WordNet, if there is one at hand, whether or not it is the inventory."""
        try:
            return self.index.wordnet
        except SensedexError:
            return None

    @cached_property
    def example(self) -> ShownSense | None:
        """A sense of a frequent word, for the examples on empty pages."""
        if not self.index.inventory:
            return None
        ambiguous = self.words.ordered("contested").tolist()
        long = (n for n in ambiguous if len(bare_word(self.words[n].word)) > 3)
        return self.sense(self.words[next(long, (ambiguous or [0])[0])].commonest)

    @cached_property
    def occurrences(self) -> dict[str, int]:
        """How often each word of the inventory is labelled."""
        return labelled_occurrences(self.index)

    def sense(self, number: int) -> ShownSense:
        return ShownSense(self.index, number, *self.index.inventory.sense(number))

    def sense_of(self, word: str | None, label: str | None) -> ShownSense | None:
        """The sense, if the corpus has it."""
        number = self.index.inventory.number(Sense(word or "", label or ""))
        return self.sense(number) if number >= 0 else None

    def name_of(self, word: str, label: str) -> SenseName:
        """A sense's number and gloss, whether or not the corpus has it."""
        return sense_name(self.index, word, label)

    def operand(self, query: str) -> str:
        return as_operand(self.index, query)

    def together(self, query: str, term: str) -> str:
        """A query for the hits of another that share a sentence with a term."""
        return f"{self.operand(query)} AND {quoted(term)}"

    def latest(self) -> "Workbench":
        """This one or, once the index has been labelled, appended to or rebuilt, a new one."""
        try:
            written = (self.index.path / MANIFEST).stat().st_mtime_ns
            changed = written != self._written or is_behind(self.index)
            if changed and Index(self.index.path).folder != self.index.folder:
                newer = Workbench(self.index.path, *self._settings)
                self.taggers.close()
                return newer
            self._written = written
        except (OSError, SensedexError):
            pass  # what is open stays readable
        return self


async def _current(request: Request) -> Workbench:
    state = request.app.state
    state.workbench = request.state.workbench = state.workbench.latest()
    return state.workbench


Current = Annotated[Workbench, Depends(_current)]
Asked = Annotated[str, Field(max_length=limits.QUERY)]
PageNumber = Annotated[int, Query(ge=1, le=10**9, description="From 1.")]
