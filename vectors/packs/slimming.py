"""What a pack leaves out or rounds, of what a model has learnt. All else is kept as it is."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
from scipy.sparse import diags_array

from ...indexer.support import Array
from ..features.dictionary import flattened, sparse
from ..features.hashing import find, hashes
from ..view import View

Entries = dict[str, dict[str, Any]]
"""Arrays by their names, under the name by which they were asked of the cache."""

_ONLY_FOR_FITTING = (
    "blend*/fold *",
    "dictionary/traits.*",
    "dictionary/example*",
    "dictionary/uses",
)
_BY_SYNSET = ("gloss-space/synset vectors", "blend*/class.synsets")

# Each step is a share of the root mean square of the array's values that are not 0. It is wider
# where a score sums many rows, whose errors then cancel. benchmarks/pack.py measures the outcome.
_STEPS = {
    "gloss-space/term vectors": 0.45,
    "gloss-space/synset vectors": 0.25,
    "dictionary/signatures.values": 0.1,
    "blend*/class.features": 0.5,
    "blend*/class.synsets": 0.15,
    "blend*/latent.stems": 0.2,
    "blend*/latent.senses": 0.2,
    "blend*/collocations.values": 0.2,
    "parts-of-speech/weights": 0.05,
}
_FEWEST_ROUNDED = 500_000  # values that are not 0; a smaller array is not worth any error


def slim(entries: Mapping[str, Mapping[str, Any]], view: View) -> Entries:
    """Drop what tagging never reads, and round large tables so that they compress well."""
    slimmed = {entry: dict(arrays) for entry, arrays in entries.items()}
    rivals = None
    if dictionary := slimmed.get("dictionary"):
        rivals = _with_rivals(dictionary, view)
        signatures = diags_array(rivals, dtype=np.float32) @ sparse(dictionary, "signatures")
        dictionary |= flattened("signatures", signatures.sorted_indices())
    for entry, arrays in slimmed.items():
        for name in list(arrays):
            path = f"{entry}/{name}"
            if _pattern(path, _ONLY_FOR_FITTING):
                del arrays[name]
            if rivals is not None and _pattern(path, _BY_SYNSET):
                arrays[name] = np.where(rivals[:, None], arrays[name], 0)
            if pattern := _pattern(path, tuple(_STEPS)):
                arrays[name] = _rounded(arrays[name], _STEPS[pattern])
    return slimmed


def _pattern(path: str, patterns: tuple[str, ...]) -> str | None:
    return next((pattern for pattern in patterns if fnmatchcase(path, pattern)), None)


def _with_rivals(dictionary: Mapping[str, Any], view: View) -> Array:
    """Mark the synsets that are among several senses of some word. No other's score matters."""
    wordnet, inventory = view.wordnet, view.inventory
    assert wordnet, "only an inventory of WordNet's senses has a dictionary"
    labels, keys = list(inventory.labels), set[str]()
    for word in wordnet.words():
        senses = {*wordnet.keys(word), *(labels[i] for i in inventory.senses_of(word))}
        keys |= senses if len(senses) > 1 else set()
    rows = find(dictionary["keys"], hashes(keys))
    marks = np.zeros(len(dictionary["richness"]), bool)
    marks[dictionary["key synsets"][rows[rows >= 0]]] = True
    return marks


def _rounded(array: Array, share: float) -> Array:
    if (count := np.count_nonzero(array)) < _FEWEST_ROUNDED:
        return array
    values = array.astype(np.float32)
    step = share * np.sqrt(np.square(values).sum(dtype=float) / count)
    values /= step
    np.rint(values, out=values)
    values *= step
    values += 0  # so that -0 is not a second zero
    return values.astype(array.dtype)
