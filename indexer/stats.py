"""Statistics of terms, senses and words, from the postings."""

from dataclasses import dataclass

import numpy as np

from .index import Index
from .items import Item, resolve, senses_named
from .weights import entropy_weight, idf


@dataclass(frozen=True)
class Stats:
    term: str
    kind: str
    occurrences: int
    """Each token of the corpus counts once, whatever the documents are."""
    documents: int
    idf: float | None
    entropy: float | None
    senses: dict[str, int]
    """The occurrences of each sense of the word that is spelt so."""


def stats(index: Index, query: str) -> list[Stats]:
    """Statistics for all that goes by this name: a sense's label may be a term as well."""
    return [_stats(index, item, query) for item in resolve(index, query)]


def frequency_list(index: Index, limit: int = 20) -> list[Stats]:
    """The most frequent terms; all of them for a limit of 0."""
    field = index.sentences.terms
    occurrences, _ = field.frequencies(np.arange(len(field)))
    terms = [field[i] for i in np.argsort(-occurrences, kind="stable")[: limit or None]]
    return [_stats(index, Item("term", term, "terms", (term,)), term) for term in terms]


def _stats(index: Index, item: Item, query: str) -> Stats:
    by_sentence = index.sentences.field(item.field).postings_of(item.keys)
    postings = index.documents.field(item.field).postings_of(item.keys)
    documents, place = np.unique(postings.documents, return_inverse=True)
    counts, found = np.bincount(place, postings.counts), len(documents)
    entropy = entropy_weight(np.array([0, found]), counts, postings.width)[0]
    inventory = index.inventory
    senses = [] if item.kind == "sense" else senses_named(index, query)
    return Stats(
        term=item.name,
        kind=item.kind,
        occurrences=int(by_sentence.counts.sum()),
        documents=found,
        idf=float(idf(np.array(found), postings.width)) if found else None,
        entropy=float(entropy) if found else None,
        senses={inventory.names[i]: int(inventory.counts[i]) for i in senses},
    )
