"""WordNet as a dictionary: what it says about a form, a word, a sense or a synset."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from .support import InputError, near_spellings
from .text.sense_keys import key_word, normalise_key
from .wordnet import WordNet
from .wordnet.synsets import RELATIONS, Pointer, Synset


class Link(NamedTuple):
    """Where a relation leads: to a whole synset, or to one word of it."""

    synset: Synset
    lemma: str
    """The word that the relation names, or else the synset's first."""
    name: str
    """Such as `begin.v.01`, after that word. Look it up to follow the relation."""
    number: str
    """Such as `v.1`, which tells apart two links to one word."""


@dataclass(frozen=True)
class Entry:
    """One sense of a word."""

    word: str
    number: int
    """Its place among the word's senses, from 1."""
    sense: str
    """Its label."""
    tag_count: int
    """0 if the wordnet has only estimates."""
    synset: Synset
    links: dict[str, list[Link]]
    """The relations of its synset and of this very word, by name."""

    @property
    def relations(self) -> dict[str, list[Synset]]:
        """The synsets of its `links`."""
        return {name: [link.synset for link in links] for name, links in self.links.items()}

    def record(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "number": self.number,
            "sense": self.sense,
            "synset": self.synset.name,
            "tag_count": self.tag_count,
            "lexicographer_file": self.synset.lexicographer_file,
            "lemmas": list(self.synset.lemmas),
            "gloss": self.synset.definition,
            "examples": list(self.synset.examples),
            "relations": {
                name: [link.name for link in links] for name, links in self.links.items()
            },
            "ili": self.synset.ili,
        }


def look_up(wordnet: WordNet, query: str) -> list[Entry]:
    """List the senses of a form (`banks`), word (`bank.n`), label or synset (`bank.n.01`)."""
    try:
        return [_entry(wordnet, word, key) for word, key in _senses(wordnet, query.strip())]
    except (LookupError, ValueError) as error:
        problem = f"its entries for {query} contradict each other; get a whole copy of it"
        raise InputError(wordnet.title, None, problem) from error


def suggestions(wordnet: WordNet, query: str, limit: int = 5) -> list[str]:
    """The lemmas that are spelt most like a query."""
    return near_spellings(query.lower(), _lemmas(wordnet), limit, likeness=0.7)


@lru_cache(1)
def _lemmas(wordnet: WordNet) -> list[str]:
    return list(dict.fromkeys(word[:-2].replace("_", " ") for word in wordnet.words()))


def _senses(wordnet: WordNet, query: str) -> list[tuple[str, str]]:
    for key in (query, query.lower()):
        if key in wordnet:
            return [(key_word(key) or wordnet.synset(key).words[0], normalise_key(key))]
    if sense := wordnet.named(query.lower()):
        return [sense]
    with suppress(KeyError):
        synset = wordnet.synset_by_id(query)
        if synset.keys[0] in wordnet:
            return [(synset.words[0], synset.keys[0])]
    form, _, pos = query.rpartition(".")
    words = [f"{lemma}.{pos.lower()}" for lemma in wordnet.base_forms(form, pos.lower())]
    return [(word, key) for word in words or wordnet.readings(query) for key in wordnet.keys(word)]


def _entry(wordnet: WordNet, word: str, key: str) -> Entry:
    synset = wordnet.synset(key)
    own = {0, *(place for place, other in enumerate(synset.words, 1) if other == word)}
    related: dict[str, list[Link]] = {name: [] for name in RELATIONS.values()}
    for pointer in synset.pointers:
        if pointer.source in own:
            related.setdefault(pointer.relation, []).append(_link(wordnet, pointer))
    links = {name: list(dict.fromkeys(links)) for name, links in related.items() if links}
    count = 0 if wordnet.estimated else wordnet.tag_count(key)
    return Entry(word, wordnet.keys(word).index(key) + 1, key, count, synset, links)


def _link(wordnet: WordNet, pointer: Pointer) -> Link:
    synset, place = wordnet.synset_by_id(pointer.synset), max(pointer.target - 1, 0)
    name = wordnet.name_of(synset.words[place], synset.keys[place]) if place else synset.name
    number = wordnet.number_of(synset.words[place], synset.keys[place])
    return Link(synset, synset.lemmas[place], name, number)
