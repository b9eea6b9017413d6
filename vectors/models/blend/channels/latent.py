"""The topic in a latent space, where words that no example shares can still be alike."""

import numpy as np
from scipy.sparse import csr_array

from .....indexer.support import Array, Arrays, owners, sizes, spans, stoppable
from ....algebra.products import dense_dots, vectors_of, weighted_sums
from ....algebra.svd import truncated_svd
from ....algebra.weighting import unit_rows
from ....features.contexts import Contexts
from ....features.hashing import find
from ....features.templates import numbered_bag, stems
from .channel import Channel, Examples, Learnt

_BLOCK = 16_000  # candidates


class Latent(Channel):
    """The cosine with the sense's centroid after LSA of all the text, labelled or not."""

    name, counts_words = "latent", True
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (3.0,)
    dimensions = 100
    document_stems = 150  # a longer text is cut into several documents
    vocabulary_size = 50_000
    half_trust_pieces = 10_000  # a space made from so little text counts half

    def learn(self, examples: Examples) -> Arrays:
        space, batch = self._space(examples), examples.batch
        rows = np.flatnonzero((examples.gold > 0) & (batch.sense >= 0))
        rows = rows[batch.sizes[batch.target[rows]] > 1]
        # The last one stays empty, for the senses that training lacks.
        sums = np.zeros((len(examples.view.inventory) + 1, space["stems"].shape[1]), np.float32)
        places = find(space["keys"], examples.shared(stems).keys)
        for first in stoppable(range(0, len(rows), _BLOCK)):
            some = rows[first : first + _BLOCK]
            senses, own = np.unique(batch.sense[some], return_inverse=True)
            adding = csr_array((examples.gold[some], (own, np.arange(len(some)))), dtype="f")
            sums[senses] += adding @ _vectors(space, places, examples, batch.target[some])
        # A space made from little text has chance likenesses in it.
        trust = len(examples.written) / (len(examples.written) + self.half_trust_pieces)
        return space | {"senses": (trust * unit_rows(sums)).astype(np.float16)}

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        batch, scores = contexts.batch, np.zeros((len(contexts.batch), 1))
        places = find(learnt["keys"], contexts.shared(stems).keys)
        for rows, targets, target_rows in contexts.blocks(batch.sense >= 0, _BLOCK):
            senses = vectors_of(learnt["senses"], batch.sense[rows])
            vectors = _vectors(learnt, places, contexts, targets)
            scores[rows, 0] = dense_dots(vectors, target_rows, *senses)
        return scores

    def _space(self, examples: Examples, full_count: int = 3) -> dict[str, Array]:
        """Make a vector for each stem, shorter for one that is seen under `full_count` times."""
        kept, ids, keys, rarity, _ = examples.shared(stems)
        counts, by_key = np.bincount(ids, minlength=len(keys)), np.argsort(keys)
        size = min((counts > 1).sum(), self.vocabulary_size)
        chosen = by_key[np.sort(np.argsort(-counts[by_key], kind="stable")[:size])]
        if not len(chosen):
            return {"keys": keys[chosen], "stems": np.zeros((0, 0), np.float16)}
        start = np.searchsorted(kept, examples.passage_start)
        number, first = spans(
            np.zeros(len(start) - 1, np.int64), -(-sizes(start) // self.document_stems)
        )
        firsts = start[owners(first)] + number * self.document_stems
        cells = rarity[ids], ids, np.append(firsts, len(ids)).astype(np.int32)
        matrix = csr_array(cells, (len(firsts), len(keys)))[:, chosen]
        matrix.sum_duplicates()
        del cells
        np.sqrt(matrix.data, out=matrix.data)
        matrix = unit_rows(matrix)
        values, axes = truncated_svd(matrix, self.dimensions)
        counts = counts[chosen]
        vectors = unit_rows(axes * np.sqrt(values)) * np.minimum(counts / full_count, 1)[:, None]
        vectors -= counts / counts.sum() @ vectors
        return {"keys": keys[chosen], "stems": vectors.astype(np.float16)}


def _vectors(space: Learnt, places: Array, contexts: Contexts, targets: Array) -> Array:
    """Return the unit vectors of the targets' bags, given each stem's place in the space."""
    start, ids, values = contexts.features(numbered_bag, targets)
    rows = places.take(ids)
    known = (rows >= 0).nonzero()[0]
    return unit_rows(
        weighted_sums(space["stems"], known.searchsorted(start), rows[known], values[known])
    )
