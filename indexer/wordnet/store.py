"""What a wordnet's storage has to offer, whichever format it is in."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from .synsets import Outline, Synset

Exceptions = dict[str, dict[str, list[str]]]
"""For each part of speech, the lemmas of each form that the wordnet lists."""


class About(NamedTuple):
    """Which wordnet this is."""

    title: str
    version: str
    language: str
    notice: str
    """Its licence, and those of the wordnets that it borrows from."""
    counted_in: str = ""
    """The title of the wordnet whose tag counts it has, if they are not its own."""
    estimated: bool = False
    """Whether those are only estimates, made from that wordnet's senses and examples."""


class Store(ABC):
    """A wordnet's tables. `WordNet` adds morphology, the order of senses and caching."""

    @cached_property
    @abstractmethod
    def about(self) -> About: ...

    @cached_property
    @abstractmethod
    def fingerprint(self) -> str:
        """A hash of the content."""

    @cached_property
    @abstractmethod
    def counts(self) -> dict[str, int]:
        """The tag count of each label that has one."""

    @cached_property
    @abstractmethod
    def exceptions(self) -> Exceptions: ...

    @cached_property
    def english(self) -> "Store | None":
        """The English wordnet that one of another language is linked to."""
        return None

    @abstractmethod
    def has(self, lemma: str, pos: str) -> bool: ...

    @abstractmethod
    def senses(self, word: str) -> dict[str, str]:
        """The label and the synset's id of each of a word's senses, in the wordnet's order."""

    @abstractmethod
    def synset(self, id: str) -> Synset | None: ...

    @abstractmethod
    def synsets(self) -> Iterator[Synset]:
        """Every synset: nouns, verbs, adjectives, adverbs."""

    def outlines(self) -> Iterator[Outline]:
        """The outline of every synset, in the same order."""
        return map(Outline._make, map(attrgetter(*Outline._fields), self.synsets()))

    @abstractmethod
    def words(self) -> list[str]:
        """Every word, in the same order of parts of speech."""
