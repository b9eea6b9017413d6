"""Features as 64-bit hashes, which need no vocabulary and mean the same in every corpus."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from ...indexer.support import Array

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)  # for Fibonacci hashing (Knuth, volume 3, 6.4)
_SHIFT = np.uint64(29)
_BLOCK = 2048  # examples whose features the processor's cache holds
_FEW = 1000  # look-ups that are not worth sorting


def hashes(strings: Iterable[str]) -> Array:
    """Return a hash for each string."""
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, strings)), np.uint64)


def with_edge(keys: Array) -> Array:
    """Append the hash that the place -1 picks, which stands for what is outside the sentence."""
    return np.concatenate([keys, np.zeros(1, np.uint64)])


def hash_templates(
    templates: Iterable[str], attributes: Mapping[str, Array], places: Mapping[str, Array]
) -> Array:
    """Give each template's feature for every example, as hashes of shape (templates, examples).

    A template such as `w-1,c0` joins parts, each made of an attribute's letter and a place's name.
    `attributes` has a hash for each token (see `with_edge`), and `places` a token for each example.
    """
    seeds, parts, rounds = _parse(tuple(templates))
    features = np.empty((len(places[parts[0][1]]), len(seeds)), np.uint64)
    for first in range(0, len(features), _BLOCK):
        some = slice(first, first + _BLOCK)
        keys = np.array([attributes[letter][places[place][some]] for letter, place in parts])
        mixed = seeds.repeat(keys.shape[1], 1)
        for rows, chosen in rounds:
            own = mixed.take(rows, 0)
            own = (own ^ own >> _SHIFT) * _GOLDEN_RATIO + keys.take(chosen, 0)
            mixed[rows] = own * _GOLDEN_RATIO
        features[some] = mixed.T
    return features.T


class _Parsed(NamedTuple):
    seeds: Array
    """Shape (templates, 1): the hashes of their names."""
    parts: list[tuple[str, str]]
    """The distinct pairs of an attribute and a place."""
    rounds: list[tuple[Array, Array]]
    """For the first part, the second and so on: the templates that have one, and which it is."""


@lru_cache(64)
def _parse(templates: tuple[str, ...]) -> _Parsed:
    split = [template.split(",") for template in templates]
    parts = sorted({part for own in split for part in own})
    rounds = []
    for number in range(max(map(len, split))):
        rows = [row for row, own in enumerate(split) if number < len(own)]
        rounds.append((np.array(rows), np.array([parts.index(split[r][number]) for r in rows])))
    return _Parsed(hashes(templates)[:, None], [(part[0], part[1:]) for part in parts], rounds)


def buckets(keys: Array, bits: int) -> Array:
    """Return each hash's column among 2 ** bits. Its top bits are the best mixed."""
    return (keys >> np.uint64(64 - bits)).astype(np.int32)


def word_shape(form: str) -> str:
    """Tell lower case (`a`), a capital (`A`), capitals (`AA`), a number (`0`) and a mark (`.`)."""
    first = form[:1]
    if first.isalpha():
        return "a" if not first.isupper() else "AA" if form[1:].isupper() else "A"
    return "0" if first.isdigit() else "."


def find(keys: Array, wanted: Array) -> Array:
    """Return the place of each wanted key among sorted keys, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    if len(wanted) <= _FEW:
        return _bisect(keys, wanted)
    order, places = _rough_order(wanted), np.empty(len(wanted), np.int64)
    places[order] = _bisect(keys, wanted.take(order))  # which then stays in the processor's cache
    return places


def _bisect(keys: Array, wanted: Array) -> Array:
    places = keys.searchsorted(wanted)
    return np.where(keys.take(places, mode="clip") == wanted, places, -1)


def _rough_order(numbers: Array) -> Array:
    """Order numbers by their leading bits. With places for the others, they sort without `argsort`.

    That is nearly three times as fast.
    """
    packed, width = numbers.astype(np.uint64), np.uint64(len(numbers).bit_length())
    packed <<= np.uint64(64 - int(packed.max()).bit_length())
    packed = packed >> width << width | np.arange(len(numbers), dtype=np.uint64)
    packed.sort()
    return (packed & np.uint64(2 ** int(width) - 1)).view(np.int64)
