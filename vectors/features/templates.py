"""Hashed features of a target's context."""

from functools import cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...indexer.support import Array, Column, owners, sizes
from ..view import View
from .contexts import Contexts, Features, falling, function_words, plain_form
from .dictionary_rows import form_attributes, roles
from .hashing import find, hash_templates, hashes, word_shape

Templates = dict[float, str]
"""Features by their value. A feature joins one or more pieces, each named by what is read of it
(see `_spellings`) and where it is: at an offset from the target, or the nearest noun or verb."""

# Tuned on the development data (docs/blend.md, "Settings").
_ANY_LANGUAGE = {
    1.0: "w0 w-1 w1 w-1,w1 w-2,w-1 w1,w2 c0",
    0.6: "w-2 w2 w-1,w0 w0,w1 s-1 s1 t-1 t1 p-1 p1 c-1 c1",
    0.4: "w-3 w3 t-2 t2 l-1 l1 c-1,c1 c-2,c-1 c1,c2 t0",
}
_WITH_WORDNET = {
    1.0: "w0 w-1 w1 w-1,w1 w-2,w-1 w1,w2 c0 b+n b-v",
    0.6: "w-2 w2 w-1,w0 w0,w1 b-1 b1 g-1 g1 k-1 k1 k+n k-n h+n b-n b+v g1,g2 g-2,g-1 g-1,g1",
    0.4: "g-2 g2 g0 h-n k-v g1,k+n g1,g2,g3 c-1 c1 g-1,g0",
}
_NEIGHBOURS = {0.8: "w-1 w1 w-2,w-1 w1,w2", 0.4: "w-2 w2 w0"}
_FROM_WORDNET = "bkgh"  # base form, kind, grammar, hypernym
_CUTS = {
    "w": slice(None),
    "l": slice(-1, None),
    "t": slice(-2, None),
    "s": slice(-3, None),
    "p": slice(4),
}
_STEM = 6  # letters
_NEAR = 5  # pieces within which a noun or verb is looked for
_BAG_DECAY = 0.4  # the power of a stem's distance that divides its weight


class Stems(NamedTuple):
    """The stems in a batch's text."""

    kept: Array
    """The pieces that have one."""
    ids: Array
    """For each of those, its stem's place in `keys` and `rarity`."""
    keys: Array
    rarity: Array
    reach: int
    """How many a bag has either side of its target."""


def collocations(
    contexts: Contexts, targets: Array, templates: Templates | None = None
) -> Features:
    """Hash the words, endings and classes at fixed places around each target."""
    templates = templates or (_WITH_WORDNET if contexts.view.wordnet else _ANY_LANGUAGE)
    names, values = _listed(*templates.items())
    at = contexts.neighbours(targets)
    if contexts.view.wordnet:
        at |= _nearest(contexts, targets)
    forms = contexts.shared(_forms_with_edge).take(np.array(list(at.values())))
    keys = hash_templates(names, contexts.shared(_spellings), dict(zip(at, forms, strict=True)))
    start = np.arange(0, keys.size + 1, len(names))
    return Features(start, keys.T.ravel(), values.repeat(len(targets), 0).ravel())


@cache
def _listed(*templates: tuple[float, str]) -> tuple[tuple[str, ...], Array]:
    """List the features' names, and their values in a row."""
    named = {name: value for value, names in templates for name in names.split()}
    return tuple(named), np.array([list(named.values())], np.float32)


def _nearest(contexts: Contexts, targets: Array) -> dict[str, Array]:
    """Find the nouns and verbs next to each target, which stand in for its subject and object."""
    sentence = contexts.batch.corpus.target_sentence[targets]
    first, end = contexts.first[targets], contexts.end[targets]
    low = np.maximum(contexts.sentence_start[sentence], first - _NEAR)
    high = np.minimum(contexts.sentence_start[sentence + 1], end + _NEAR)
    at = {}
    for role, places in contexts.shared(roles).items():
        before = places[places.searchsorted(first) - 1]
        following = places.searchsorted(end)
        after = places[following]
        if role == "n":  # a compound's head is its second noun
            after = after + ((places[following + 1] == after + 1) & (after + 1 < high))
        at[f"-{role}"] = np.where(before >= low, before, -1)
        at[f"+{role}"] = np.where(after < high, after, -1)
    return at


def bag(contexts: Contexts, targets: Array) -> Features:
    """Weight the stems around each target by their rarity and their distance."""
    start, ids, values = contexts.features(numbered_bag, targets)
    return Features(start, contexts.shared(stems).keys.take(ids), values)


def numbered_bag(contexts: Contexts, targets: Array) -> Features:
    """Make a `bag` in which a stem's key is not its hash, but its place in `Stems.keys`."""
    found = contexts.shared(stems)
    places, start, distance = contexts.around(targets, found.kept, found.reach)
    ids = found.ids.take(places)
    values = found.rarity.take(ids) * falling(found.reach, _BAG_DECAY).take(distance)
    return Features(start, ids, values)


def neighbourhood(contexts: Contexts, targets: Array) -> Features:
    """Describe contexts by the nearest words and the bag, as unit vectors to compare them by."""
    return unit(joined(collocations(contexts, targets, _NEIGHBOURS), bag(contexts, targets)))


def word_keys(words: Array, features: Features) -> Array:
    """Pair each feature with the number of its target's word, in keys that sort by word."""
    words = (words.astype(np.int64) << 32).repeat(sizes(features.start))
    return words | (features.key >> np.uint64(32)).view(np.int64)


def joined(one: Features, other: Features) -> Features:
    """Give each target both kinds of features."""
    ours = np.arange(len(one.key)) + other.start[:-1].repeat(sizes(one.start))
    theirs = np.arange(len(other.key)) + one.start[1:].repeat(sizes(other.start))
    size = len(ours) + len(theirs)
    keys, values = np.empty(size, one.key.dtype), np.empty(size, np.float32)
    keys[ours], values[ours] = one.key, one.value
    keys[theirs], values[theirs] = other.key, other.value
    return Features(one.start + other.start, keys, values)


def unit(features: Features) -> Features:
    """Scale each target's features to length 1."""
    target = owners(features.start)
    lengths = np.sqrt(np.bincount(target, features.value**2)).astype(np.float32)
    return features._replace(value=features.value / lengths[target])


def _forms_with_edge(contexts: Contexts) -> Array:
    """Number each piece's form. The place -1, outside the sentence, picks the number -1."""
    return np.concatenate([contexts.written.ids, [-1]], dtype=np.int32)


def _spellings(contexts: Contexts) -> dict[str, Array]:
    """Hash the spellings of each distinct piece, with a last hash of 0 for the sentence's edge.

    They are of its capitals (c), the word (w), and either its last one to three letters (l, t, s)
    and its first four (p), or else the fields of its `FormAttributes`.
    """
    plain, letters = contexts.plain_forms, "w" if contexts.view.wordnet else "".join(_CUTS)
    cut = (map(itemgetter(_CUTS[letter]), plain.values) for letter in letters)
    keys = hashes(chain.from_iterable(cut)).reshape(len(letters), len(plain.values))
    if contexts.view.wordnet:
        letters += _FROM_WORDNET
        keys = np.concatenate([keys, contexts.shared(form_attributes).T[: len(_FROM_WORDNET)]])
    table = np.zeros((len(letters) + 1, len(plain) + 1), np.uint64)
    table[:-1, :-1] = keys.take(plain.ids, 1)
    table[-1, :-1] = hashes(map(word_shape, contexts.written.values))
    return dict(zip(letters + "c", table, strict=True))


def stems(contexts: Contexts) -> Stems:
    """Find the stems that bags hold. This is for `Contexts.shared`."""
    known, rarity, reach = contexts.view.shared(_rarities)
    found = _stem(contexts.view, contexts.plain_forms)
    keys, written = hashes(found.values), contexts.written.ids
    kept = found.apply(bool, bool).take(written).nonzero()[0]
    return Stems(kept, found.ids.take(written[kept]), keys, rarity[find(known, keys)], reach)


def _rarities(
    view: View, least_share: float = 1e-4, full_rarity: float = 9
) -> tuple[Array, Array, int]:
    """Return training's stems, their rarities and then that of any other, and a bag's reach.

    A rarity is the square of -ln(the stem's share of training + `least_share`) / `full_rarity`,
    up to 1.
    """
    known = view.cache.get("stems", None, lambda: _count_stems(view))
    share = np.append(known["share"], np.float64(0))
    rarity = np.clip(-np.log(share + least_share) / full_rarity, 0.01, 1).astype(np.float32) ** 2
    return known["keys"], rarity, int(known["reach"][0])


def _stem(view: View, plain: Column) -> Column:
    return plain.with_values([term[:_STEM] for term in view.analyzer.terms(plain.values)])


def _count_stems(
    view: View,
    added_tokens: int = 1000,
    added_uses: int = 60,
    enough_tokens: int = 20_000,
    gaps: int = 3,
    reaches: tuple[int, int] = (10, 60),
) -> dict[str, Array]:
    """Find each stem's share of training, and a reach of so many mean `gaps` between targets.

    A few sentences do not show which words are common, so each function word gets `added_uses`.
    Stop lists also hold some content words, so from `enough_tokens` the corpus alone decides.
    """
    corpus = view.corpus
    found = _stem(view, corpus.form.map(plain_form))
    usual = _stem(view, Column.of(function_words(view.analyzer.language))).values
    keys, places = np.unique(hashes([*found.values, *usual]), return_inverse=True)
    added = np.full(len(usual), added_uses * (corpus.tokens < enough_tokens))
    uses = np.append(np.bincount(found.ids, minlength=len(found.values)), added)
    share = np.bincount(places, uses) / (corpus.tokens + added_tokens)
    # Where most words are targets, wide bags would be many and nearly all alike.
    reach = np.clip(gaps * corpus.tokens // max(corpus.targets, 1), *reaches)
    return {"keys": keys, "share": share, "reach": np.array([reach])}
