"""What a query names: a term, a sense, or a word with all its senses."""

from dataclasses import dataclass
from typing import Literal

from .builder import compose
from .errors import SensedexError
from .index import Index


@dataclass(frozen=True)
class Item:
    kind: Literal["term", "sense", "word"]
    name: str
    field: str
    keys: tuple[str, ...]
    """Its entries in that Whoosh field."""


def find_items(index: Index, query: str) -> list[Item]:
    """The term and the sense that go by this name or, failing both, the word."""
    inventory, items = index.inventory, []
    term = index.analyzer.term(query)
    if term and index.sentences.terms.numbers([term])[0] >= 0:
        items.append(Item("term", term, "terms", (term,)))
    if (sense := inventory.find(query)) >= 0:
        items.append(Item("sense", inventory.names[sense], "senses", (inventory.names[sense],)))
    if not items and (senses := senses_named(index, query)):
        items.append(Item("word", query, "senses", tuple(inventory.names[i] for i in senses)))
    return items


def resolve(index: Index, query: str) -> list[Item]:
    """As `find_items`, but an unknown name is an error that offers near spellings."""
    if items := find_items(index, query):
        return items
    inventory, term = index.inventory, index.analyzer.term(query)
    if shared := [n for n in inventory.names if n.endswith(f"#{compose(query)}")]:
        raise SensedexError(f"several words have the sense {query}; name one, as in {shared[0]}")
    if not term:
        raise SensedexError(f"{query!r} is a stop word or has no letter or digit, so is no term")
    from rapidfuzz import fuzz, process

    known = dict.fromkeys([*index.sentences.terms.keys, *inventory.names, *inventory.words])
    near = process.extract(term, list(known), scorer=fuzz.ratio, limit=5, score_cutoff=70)
    offer = f"; did you mean {', '.join(match[0] for match in near)}?" if near else ""
    raise SensedexError(f"{query!r} is not in the index{offer}")


def words_named(index: Index, name: str) -> list[str]:
    """The inventory's words for a name: `bank` finds `bank.n` and `bank.v`, and so does `Bank`."""
    name = compose(name)
    for spelling in dict.fromkeys([name, name.lower(), index.analyzer.term(name)]):
        spelling = "_".join(spelling.split()) if index.uses_wordnet else spelling
        tried = [spelling, *(f"{spelling}{mark}{pos}" for mark in ".-" for pos in "nvar")]
        if found := [word for word in tried if index.inventory.senses_of(word)]:
            return found
    return []


def senses_named(index: Index, name: str) -> list[int]:
    return [i for word in words_named(index, name) for i in index.inventory.senses_of(word)]
