"""The space in which a context lies near its sense, and how to learn one from examples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

import numpy as np
import torch
from scipy.sparse import csr_array

from .....indexer.support import Array, Column, offsets, owners, pick
from ....features.hashing import find, hashes
from ..channels.channel import Examples
from . import lexicon
from .encoder import Encoder
from .engine import Mention
from .head import Head, TrainingSet, map_contexts, map_senses
from .lexicon import Entry
from .mentions import mentions
from .scaling import measure, standardise

_COMMON = 3
"""With this many examples, a sense learns a vector of its own beside its gloss's."""
_BLOCK = 2048
"""Contexts or senses that are mapped together, which bounds the memory."""


class SenseSpace:
    """Encoders with their maps. Its vectors are float32 rows of length 1."""

    def __init__(
        self, maps: Mapping[str, Array], contexts: Encoder, glosses: Encoder | None = None
    ) -> None:
        """`maps` has a head's weights and `training_set`'s tables. Only senses need `glosses`."""
        self._maps, self._contexts, self._glosses = maps, contexts, glosses
        self._tensor = partial(torch.tensor, dtype=torch.float32, device=contexts.engine.device)
        self._head = {k: self._tensor(v) for k, v in maps.items() if v.dtype.kind == "f"}

    def contexts(self, found: Sequence[Mention], keep: bool = False) -> Array:
        """Map targets. With `keep`, the encoder's vectors of them stay in the cache."""
        mapped = np.zeros((len(found), len(self._head["skip"])), np.float32)
        for some in _blocks(len(found)):
            mapped[some] = self.mapped(self._contexts.contexts(found[some], keep))
        return mapped

    def mapped(self, vectors: Array) -> Array:
        """Map the encoder's context vectors, which are overwritten."""
        vectors = standardise(vectors, self._maps["contexts"])
        return map_contexts(self._head, self._tensor(vectors)).cpu().numpy()

    def senses(self, entries: Sequence[Entry]) -> Array:
        """Map senses, encoding those of their glosses that the cache lacks."""
        assert self._glosses
        mapped = np.zeros((len(entries), len(self._head["sense"])), np.float32)
        for some in _blocks(len(entries)):
            vectors, marks = _sense_inputs(entries[some], self._glosses, self._maps)
            mapped[some] = map_senses(
                self._head, self._tensor(vectors), self._tensor(marks).long()
            ).cpu()
        return mapped


@dataclass(frozen=True, eq=False)
class Labelled:
    """Targets with their answers. The candidates of the i-th are `start[i]:start[i + 1]`."""

    mentions: list[Mention]
    start: Array
    sense: Array
    """For each candidate, its place in `entries`."""
    gold: Array
    entries: list[Entry]

    @classmethod
    def of(cls, examples: Examples, targets: Array) -> "Labelled":
        """Take some of a corpus's answerable targets, each with its neighbouring sentences."""
        rows, start = pick(examples.batch.start, targets)
        entries, sense = lexicon.describe(examples, rows)
        found = mentions(examples.batch.corpus, targets, neighbours=True)
        return cls(found, start, sense, examples.gold[rows] > 0, entries)

    @classmethod
    def with_wordnets_examples(cls, examples: Examples) -> "Labelled":
        """Take all of a corpus's answerable targets, and after them WordNet's example sentences."""
        own, wordnet = cls.of(examples, examples.answerable), examples.view.wordnet
        assert wordnet
        wordnet = wordnet.english or wordnet  # a multilingual encoder learns from English too
        numbers = {entry: number for number, entry in enumerate(own.entries)}
        entry = cache(partial(lexicon.wordnet_entry, wordnet))
        found, sizes, senses, right = own.mentions, [], [], []
        for mention, (word, key) in lexicon.examples(wordnet):
            if len(keys := wordnet.keys(word)) > 1 and key in keys:
                found.append(mention)
                sizes.append(len(keys))
                senses += [numbers.setdefault(entry(k), len(numbers)) for k in keys]
                right += [k == key for k in keys]
        start = offsets(np.append(np.diff(own.start), sizes).astype(np.int64))
        sense, gold = np.append(own.sense, senses).astype(np.int64), np.append(own.gold, right) > 0
        return cls(found, start, sense, gold, list(numbers))


def training_set(
    labelled: Labelled, contexts: Encoder, glosses: Encoder
) -> tuple[TrainingSet, dict[str, Array]]:
    """Encode examples. With them come the tables that a head learnt from them will need."""
    entries = labelled.entries
    counts = np.bincount(labelled.sense[labelled.gold], minlength=len(entries))
    keys, owner = _key_hashes([entries[number] for number in np.flatnonzero(counts >= _COMMON)])
    keys, first = np.unique(keys, return_index=True)
    vectors = contexts.contexts(labelled.mentions)
    tables = {
        "contexts": measure(vectors),
        "glosses": measure(glosses.glosses(_texts(entries).values)),
        "common keys": keys,
        "common rows": owner[first].astype(np.int32) + 1,
    }
    standardise(vectors, tables["contexts"])
    senses = _sense_inputs(entries, glosses, tables)
    candidates = labelled.start, labelled.sense, labelled.gold
    return TrainingSet(vectors, *candidates, *senses, counts), tables


def as_arrays(head: Head) -> dict[str, Array]:
    """Return a head's weights as `SenseSpace` takes them."""
    return {name: weights.half().cpu().numpy() for name, weights in head.items()}


def _sense_inputs(
    entries: Sequence[Entry], glosses: Encoder, tables: Mapping[str, Array]
) -> tuple[Array, Array]:
    """Join each gloss's vector to the mean of the related ones, and find each sense's marks."""
    texts = _texts(entries)
    vectors = standardise(glosses.glosses(texts.values), tables["glosses"])
    own, related = np.split(texts.ids, [len(entries)])
    start = offsets([len(entry.related) for entry in entries])
    shares = (1 / np.diff(start)[owners(start)]).astype(np.float32)
    means = csr_array((shares, related, start), (len(entries), len(vectors))) @ vectors
    keys, owner = _key_hashes(entries)
    rows = np.zeros(len(entries), np.int64)
    np.maximum.at(
        rows, owner, np.append(tables["common rows"], 0)[find(tables["common keys"], keys)]
    )
    marks = np.column_stack([[entry.kind for entry in entries], rows])
    return np.hstack([vectors[own], means], dtype=np.float16), marks


def _texts(entries: Sequence[Entry]) -> Column:
    """List each entry's gloss, and then those related to each."""
    return Column.of(chain((e.gloss for e in entries), *(e.related for e in entries)))


def _key_hashes(entries: Sequence[Entry]) -> tuple[Array, Array]:
    """Hash every key of these entries, and say whose each is."""
    keys = hashes(key for entry in entries for key in entry.keys)
    return keys, owners(offsets([len(entry.keys) for entry in entries]))


def _blocks(count: int) -> Iterator[slice]:
    return (slice(first, first + _BLOCK) for first in range(0, count, _BLOCK))
