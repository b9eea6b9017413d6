"""Hashed features of a target's context."""

import numpy as np

from ...indexer.columns import Column
from ...indexer.ragged import Array, owners, pick
from .text import Contexts, Features, combine, find, hashes, plain_form

# Each line is a value and the features that have it. A feature joins one or more pieces, each
# named by what is read of it (see `_spellings`) and its offset from the target.
_TEMPLATES = {
    1.0: "w0 w-1 w1 w-1,w1 w-2,w-1 w1,w2 c0",
    0.6: "w-2 w2 w-1,w0 w0,w1 s-1 s1 t-1 t1 p-1 p1 c-1 c1",
    0.4: "w-3 w3 t-2 t2 l-1 l1 c-1,c1 c-2,c-1 c1,c2 t0",
}
_FEATURES = [(name, value) for value, names in _TEMPLATES.items() for name in names.split()]
_STEM = 6  # letters


def collocations(contexts: Contexts, targets: Array) -> Features:
    """Words, their endings and their shapes at fixed offsets from each target."""
    spellings = contexts.shared(_spellings)
    at = {offset: contexts.at(targets, offset) for offset in range(-3, 4)}
    keys = [
        combine(hashes([name]), *(spellings[p[0]][at[int(p[1:])]] for p in name.split(",")))
        for name, _ in _FEATURES
    ]
    values = np.array([value for _, value in _FEATURES], np.float32)
    start = np.arange(len(targets) + 1) * len(keys)
    return Features(start, np.stack(keys, 1).ravel(), np.tile(values, len(targets)))


def bag(contexts: Contexts, targets: Array) -> Features:
    """The stems around each target, the near and the rare ones counting most."""
    kept, stems, rarity, reach = contexts.shared(_stems)
    places, start, distance = contexts.around(targets, kept, reach)
    values = rarity[places] * (distance.astype(np.float32) ** -0.4)
    return Features(start, stems[places], values)


def joined(one: Features, other: Features) -> Features:
    """Both kinds of features for each target."""
    count = len(one.start) - 1
    both = np.concatenate([one.start, other.start[1:] + one.start[-1]])
    cells, start = pick(both, np.arange(2 * count).reshape(2, -1).T.ravel())
    keys, values = np.append(one.key, other.key), np.append(one.value, other.value)
    return Features(start[::2], keys[cells], values[cells])


def unit(features: Features) -> Features:
    """Each target's features scaled to length 1."""
    target = owners(features.start)
    lengths = np.sqrt(np.bincount(target, features.value**2)).astype(np.float32)
    return features._replace(value=features.value / lengths[target])


def _spellings(contexts: Contexts) -> dict[str, Array]:
    """Hashes for each piece, and a last one for the sentence's edge."""
    cuts = {"w": slice(None), "l": slice(-1, None), "t": slice(-2, None), "s": slice(-3, None)}
    cuts["p"] = slice(4)
    plain, written = contexts.plain, contexts.written
    found = {k: hashes(form[cut] for form in plain.values)[plain.ids] for k, cut in cuts.items()}
    found["c"] = hashes(map(_shape, written.values))[written.ids]
    return {kind: np.append(keys, np.uint64(0)) for kind, keys in found.items()}


def _shape(piece: str) -> str:
    first = piece[0]
    if first.isalpha():
        return "a" if not first.isupper() else "AA" if piece[1:].isupper() else "A"
    return "0" if first.isdigit() else "."


def _stems(contexts: Contexts) -> tuple[Array, Array, Array, int]:
    """The pieces that are worth a place in a bag, their stems and rarities, and a bag's reach."""
    view = contexts.view
    known = view.cache.get("stems", None, lambda: _count_stems(contexts))
    stems = _stem(contexts, contexts.plain)
    keys = hashes(stems.values)
    share = np.append(known["share"], 0)[find(known["keys"], keys)]
    rarity = np.minimum(-np.log(share + 1e-4) / 9, 1).astype(np.float32) ** 2
    kept = np.flatnonzero(stems.apply(bool, bool))
    ids = stems.ids[kept]
    return kept, keys[ids], rarity[ids], int(known["reach"][0])


def _stem(contexts: Contexts, plain: Column) -> Column:
    stems = Column.of(term[:_STEM] for term in contexts.view.analyzer.terms(plain.values))
    return Column(stems.ids[plain.ids], stems.values)


def _count_stems(contexts: Contexts) -> dict[str, Array]:
    corpus = contexts.view.corpus
    stems = _stem(contexts, corpus.form.map(plain_form))
    keys = hashes(stems.values)
    order = np.argsort(keys)
    share = np.bincount(stems.ids, minlength=len(keys)) / (corpus.tokens + 1000)
    # Where most words are targets, wide bags would be many and nearly all alike.
    reach = np.clip(3 * corpus.tokens // max(corpus.targets, 1), 10, 60)
    return {"keys": keys[order], "share": share[order], "reach": np.array([reach])}
