"""Naive Bayes over the set of terms in the window, with Ng's smoothing."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from ...indexer.columns import Column
from ...indexer.corpus import Corpus
from ...indexer.documents import windows
from ...indexer.ragged import Array, batches, offsets, owners, pick, spans
from ..batch import Batch
from ..model import Model
from ..products import sparse_dots
from ..view import View
from ..weighting import with_values

_CELLS = 4_000_000


class Bags:
    """The set of terms in each target's window, built only for the targets that are asked for."""

    def __init__(self, corpus: Corpus, numbers: Array, width: int, window: int) -> None:
        """`numbers` has each token's column, -1 for an unknown term and -2 for a dropped token."""
        kept = np.flatnonzero(numbers > -2)
        known = numbers[kept] >= 0
        # Unknown terms take up room in the window, but are not in the bag.
        self._edges = offsets(known)[np.stack(windows(corpus, kept, window, True), 1)]
        self._columns = numbers[kept][known].astype(np.int32)
        self._identity = eye_array(width, dtype=np.float32, format="csr")
        self.sizes = self._edges @ np.array([-1, 1, -1, 1])
        """For each target, the known tokens in its window."""

    def __getitem__(self, targets: Array) -> csr_array:
        edges = self._edges[targets]
        places, start = spans(edges[:, ::2].ravel(), edges[:, 1::2].ravel())
        arrays = np.ones(len(places), np.float32), self._columns[places], start[::2].astype("i4")
        # A product merges repeated terms in linear time, where sum_duplicates would sort them.
        bags = csr_array(arrays, shape=(len(targets), self._identity.shape[0])) @ self._identity
        bags.data[:] = 1
        return bags


@dataclass(kw_only=True, eq=False)
class Bayes(Model):
    """Scores are ln P(sense) + Σ ln P(term | sense)."""

    window: int = 10

    def fit(self, view: View) -> None:
        super().fit(view)
        self._vocabulary = list(filter(None, view.token_terms.values))
        self._numbers = {term: i for i, term in enumerate(self._vocabulary)} | {"": -2}
        self._training = self._bags(view.corpus, view.token_terms)
        senses = view.inventory.gold_senses(view.corpus)
        rows = np.flatnonzero(senses >= 0)
        arrays = np.ones(len(rows), np.float32), (senses[rows], view.corpus.gold_target[rows])
        self._examples = csr_array(arrays, shape=(len(view.inventory), view.corpus.targets))
        self._example_cells = self._examples @ self._training.sizes
        counts, words = view.inventory.counts, view.inventory.sense_word
        self._priors = np.log(counts / np.bincount(words, counts)[words])
        self._floors = self._priors - np.log(max(len(self._vocabulary), 1))

    def score(self, batch: Batch) -> Array:
        bags = self._bags(batch.corpus, self.view.analyse(batch.corpus))
        seen = batch.sense >= 0
        scores = np.where(seen, 0.0, -np.inf)
        for rows in self._by_sense(batch, bags, np.flatnonzero(seen & (batch.total(seen) > 1))):
            senses, sense_rows = np.unique(batch.sense[rows], return_inverse=True)
            targets, target_rows = np.unique(batch.target[rows], return_inverse=True)
            contexts, floors = bags[targets], self._floors[batch.sense[rows]]
            gains = sparse_dots(contexts, target_rows, self._gains(senses), sense_rows)
            terms = np.diff(contexts.indptr)[target_rows]
            scores[rows] = self._priors[batch.sense[rows]] + terms * floors + gains
        blank = (bags.sizes == 0)[batch.target] | (batch.total(seen) == 0)
        return np.where(blank, np.nan, scores.round(9))  # so that rounding errors break no ties

    def probabilities(self, batch: Batch, scores: Array) -> Array:
        return batch.softmax(scores)

    def contributions(self, batch: Batch, row: int) -> Iterator[tuple[str, float]]:
        """Each known term in the window, with ln P(term | sense) if training has the sense."""
        sense = batch.sense[row : row + 1]
        if sense[0] < 0:
            return
        bags = self._bags(batch.corpus, self.view.analyse(batch.corpus))
        columns = np.sort(bags[batch.target[row : row + 1]].indices)
        logs = self._gains(sense).toarray()[0, columns] + self._floors[sense]
        yield from zip((self._vocabulary[i] for i in columns), logs.tolist(), strict=True)

    def _bags(self, corpus: Corpus, terms: Column) -> Bags:
        numbers = terms.apply(lambda term: self._numbers.get(term, -1))
        return Bags(corpus, numbers, len(self._vocabulary), self.window)

    def _by_sense(self, batch: Batch, bags: Bags, rows: Array) -> Iterator[Array]:
        """The candidates, in groups whose contexts and examples are small enough to hold."""
        rows = rows[np.argsort(batch.sense[rows], kind="stable")]
        senses = batch.sense[rows]
        first = np.diff(senses, prepend=-1) > 0
        cells = bags.sizes[batch.target[rows]] + first * self._example_cells[senses]
        return (rows[group] for group in batches(offsets(cells), _CELLS))

    def _gains(self, senses: Array) -> csr_array:
        """How far ln P(term | sense) is above the floor, where an example has the term."""
        cells, start = pick(self._examples.indptr, senses)
        targets = self._examples.indices[cells]
        counts = csr_array((len(senses), len(self._vocabulary)), dtype=np.float32)
        owner = owners(start)
        for group in batches(offsets(self._training.sizes[targets]), _CELLS):
            size = group.stop - group.start
            arrays = np.ones(size, np.float32), (owner[group], np.arange(size, dtype=np.int32))
            counts += csr_array(arrays, shape=(len(senses), size)) @ self._training[targets[group]]
        divisors = np.log(np.diff(start)) + self._floors[senses]
        return with_values(
            counts, np.log(counts.data, dtype=float) - divisors[owners(counts.indptr)]
        )
