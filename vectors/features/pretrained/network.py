"""A small neural network over static word vectors, which rates WordNet's senses in English text.

It maps a context to a vector, whose product with a sense's vector is the sense's log odds. Senses
of different words can be compared. `tools/train_network.py` makes the weights.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ....indexer.support import Array, ArrayFile, Column, window
from ...algebra.products import dense_dots, vectors_of
from ..hashing import find, hashes

PATH = Path(__file__).with_name("weights") / "network.arrays"
UNKNOWN, OUTSIDE = -1, -2
"""The rows of word vectors for a form that has none, and for a place outside the sentence."""

_NEIGHBOURS = np.array([-2, -1, 1, 2])
_NEAR, _WIDE = 3, 12  # content words either side
# Three bags of content words: those just before, those just after, and the wider ones.
_DISTANCES = np.r_[-_NEAR:0, 1 : _NEAR + 1, -_WIDE:0, 1 : _WIDE + 1]
_IS_NEAR = np.arange(len(_DISTANCES)) < 2 * _NEAR
_DECAY = (np.abs(_DISTANCES) ** np.where(_IS_NEAR, -1, -0.5)).astype(np.float32)
_BAG_START = np.array([0, _NEAR, 2 * _NEAR])
_NORM_FLOOR = 25  # added to a bag's squared length, so that a few common words count less
_BLOCK = 2048  # targets


class Targets(NamedTuple):
    """Some places `first:end` in a text, which is a row of forms as `plain_form` spells them."""

    plain: Column
    sentence_start: Array
    passage_start: Array
    first: Array
    end: Array


class Inputs(NamedTuple):
    """What the network reads of some targets."""

    words: Any
    """Shape (targets, 5): the rows of the four nearest tokens' vectors, and of the target's own."""
    bags: Any
    """Shape (targets, 3, dimensions): weighted sums of content words' vectors."""


class Network:
    """Scores senses by the arrays that `tools/train_network.py` describes."""

    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def senses(self, keys: Iterable[str]) -> Array:
        """Give each sense key its number, or -1 if the network does not know it."""
        return find(self.weights["keys"], short_hashes(keys))

    def scores(self, targets: Targets, target: Array, senses: Array) -> Array:
        """Rate each of some known senses as the sense of its `target`, which is ascending."""
        weights, scores = self.weights, np.zeros(len(senses))
        vectors, read = self.reader(targets)
        for first in range(0, len(targets.first), _BLOCK):
            words, bags = read(slice(first, first + _BLOCK))
            contexts = forward(weights, vectors[words], bags)[1]
            own = slice(*target.searchsorted([first, first + _BLOCK]))
            found, places = vectors_of(weights["senses"], weights["key rows"][senses[own]])
            scores[own] = dense_dots(contexts, target[own] - first, found, places)
        return scores * weights["sense step"]

    def form_rows(self, forms: Iterable[str]) -> Array:
        """Give the rows of these forms' vectors, and then that of a place outside the sentence."""
        return np.append(find(self.weights["forms"], short_hashes(forms)), OUTSIDE)

    def reader(self, targets: Targets) -> tuple[Array, Callable[[slice], Inputs]]:
        """Give the vectors of the text's `form_rows`, and a function that reads some targets."""
        ids, rows = targets.plain.ids, self.form_rows(targets.plain.values)
        vectors = self.weights["words"].take(rows, 0) * self.weights["word step"]
        rarity = self.weights["rarity"].take(rows).astype(np.float32)
        kept = rarity.take(ids).nonzero()[0]
        content = np.append(kept, 0)  # a place beyond the last is read, but given no weight

        def read(some: slice) -> Inputs:
            first, end = targets.first[some], targets.end[some]
            sentence = targets.sentence_start.searchsorted(first, "right") - 1
            low, high = (targets.sentence_start[sentence + i, None] for i in (0, 1))
            places = np.where(_NEIGHBOURS < 0, first[:, None], end[:, None] - 1) + _NEIGHBOURS
            near = np.where((low <= places) & (places < high), ids.take(places, mode="clip"), -1)

            passage = targets.passage_start.searchsorted(first, "right") - 1
            around = window(kept, targets.passage_start, passage, first, end, _WIDE, _WIDE)
            start, before, after, stop = (edge[:, None] for edge in around)
            members = np.where(_DISTANCES < 0, before, after - 1) + _DISTANCES
            places = content.take(members, mode="clip")
            forms, own = ids.take(places), ids[first, None]
            counts = (start <= members) & (members < stop) & (forms != own)
            counts &= ~_IS_NEAR | ((low <= places) & (places < high))
            bags = _sums(vectors, forms, counts * _DECAY * rarity.take(forms))
            return Inputs(np.hstack([near, own]), bags)

        return vectors, read


def _sums(vectors: Array, forms: Array, weights: Array) -> Array:
    """Add up each target's three bags, and scale them so that their values are of a size near 1."""
    start = np.append(np.arange(len(forms))[:, None] * forms.shape[1] + _BAG_START, forms.size)
    bags = csr_array((weights.ravel(), forms.ravel(), start), (len(start) - 1, len(vectors)))
    sums = bags @ vectors
    sums *= np.sqrt(vectors.shape[1] / (np.einsum("ij,ij->i", sums, sums) + _NORM_FLOOR))[:, None]
    return sums.reshape(len(forms), len(_BAG_START), -1)


def forward(
    weights: Mapping[str, Any], words: Any, bags: Any, dropout: Callable[[Any], Any] = lambda x: x
) -> tuple[Any, Any]:
    """Give the contexts' vectors, without and with what the target's own form adds.

    `words` has the vectors of `Inputs.words`. Arrays and torch's tensors both do.
    """
    near, own, bags = (
        words[:, :-1].reshape(len(words), -1),
        words[:, -1],
        bags.reshape(len(bags), -1),
    )
    hidden = (near @ weights["near"] + bags @ weights["bags"] + weights["bias"]).clip(0)
    general = dropout(hidden) @ weights["out"] + bags @ weights["skip"]
    gate = own @ weights["gate"]
    gated = dropout(hidden * gate / (1 + abs(gate)))
    return general, general + gated @ weights["out"] + own @ weights["own"]


def short_hashes(strings: Iterable[str]) -> Array:
    """Hash strings to 32 bits, which tell a vocabulary's words apart in half the room."""
    return hashes(strings).astype(np.uint32)


@cache
def ready_network() -> Network:
    """Load the network that comes with the package."""
    return Network(ArrayFile(PATH))
