"""A batch as one small classification task for each word, for the models that work word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from ...indexer.corpus import Corpus
from ...indexer.support import Array, Column, offsets, progress
from ..batch import Batch, make_batch
from ..view import View
from .contexts import Contexts
from .examples import sense_examples
from .hashing import hash_templates, hashes, with_edge

_COLLOCATIONS = [
    "w0",
    "w-1",
    "w1",
    "w-2",
    "w2",
    "w-2,w-1",
    "w-1,w1",
    "w1,w2",
    "w-3,w-2,w-1",
    "w-2,w-1,w1",
    "w-1,w1,w2",
    "w1,w2,w3",
]
_NEAR = 3  # terms either side
_STEM = 5  # letters: a stemmer that needs no language


@dataclass(frozen=True, eq=False)
class WordTask:
    """Contexts of one word: first the labelled ones, and last those that the batch asks about."""

    groups: list[csr_array]
    """Which contexts have each stem in the window, each near stem, and each collocation."""
    labels: Array
    """Whether each labelled context has each sense."""
    rows: Array
    """For each context that is asked about, the batch's row for each sense."""

    def __len__(self) -> int:
        return len(self.groups[0].indptr) - 1

    @cached_property
    def features(self) -> csr_array:
        return csr_array(hstack(self.groups, "csr"))

    def asked(self, every_context: Array) -> Array:
        return every_context[-len(self.rows) :]


class WordTasks:
    def __init__(self, view: View, corpus: Corpus, window: int) -> None:
        """`corpus` is the view's own, or that with further unlabelled targets."""
        self._view, self._window = view, window
        batch = make_batch(view, corpus)
        self._training = _Features(Contexts(view, batch), window)
        self._examples = sense_examples(corpus, view.inventory)
        self._unlabelled = _by_word(batch.corpus.target_word, ~corpus.labelled)

    def supervised(self, batch: Batch) -> Iterator[WordTask]:
        """Each word with all its labelled contexts."""
        test = _Features(Contexts(self._view, batch), self._window)
        for _, asked, rows, examples in self._words(batch):
            labelled = np.unique(examples.indices)
            groups = _matrices([self._training[labelled], test[asked]])
            yield WordTask(groups, examples[:, labelled].toarray().T, rows)

    def transductive(self, batch: Batch, fewest: int, most: int, seed: int) -> Iterator[WordTask]:
        """Each word that has enough contexts, with the unlabelled; a sample if it has too many."""
        test = _Features(Contexts(self._view, batch), self._window)
        for word, asked, rows, examples in self._words(batch):
            labelled = np.unique(examples.indices)
            unlabelled = self._unlabelled.get(word, labelled[:0])
            if len(labelled) + len(unlabelled) + len(asked) < fewest:
                continue
            random = np.random.default_rng(seed)
            graphs = -(-len(asked) // (most - min(len(labelled), most // 2)))
            for part in np.array_split(random.permutation(len(asked)), graphs):
                chosen = _sample(examples, most - len(part), random)
                extra = random.permutation(unlabelled)[: max(most - len(part) - len(chosen), 0)]
                groups = _matrices([self._training[np.append(chosen, extra)], test[asked[part]]])
                yield WordTask(groups, examples[:, chosen].toarray().T, rows[part])

    def _words(self, batch: Batch) -> Iterator[tuple[str, Array, Array, csr_array]]:
        """Each word with several senses in training, its targets, their rows and its examples."""
        seen = np.bincount(batch.target, batch.sense >= 0, len(batch.sizes))
        words = _by_word(batch.corpus.target_word, seen > 1)
        for word, asked in progress(words.items(), "Disambiguating", unit="word"):
            # Senses that training has are the first candidates, in one order for the whole word.
            rows = batch.start[asked, None] + np.arange(int(seen[asked[0]]))
            yield word, asked, rows, self._examples[batch.sense[rows[0]]]


class _Features:
    """Hashed features, so that those of two corpora can be compared."""

    def __init__(self, contexts: Contexts, window: int) -> None:
        self._contexts, self._window = contexts, window
        plain = contexts.plain
        self._forms = with_edge(hashes(plain.values)[plain.ids])
        terms = contexts.view.analyzer.terms(plain.values)
        self._kept = np.flatnonzero(np.array(list(map(bool, terms)), bool)[plain.ids])
        self._stems = hashes(term[:_STEM] for term in terms)[plain.ids[self._kept]]

    def __getitem__(self, targets: Array) -> list[tuple[Array, Array]]:
        """For each group of features, how many each target has, and their keys."""
        bags = (self._contexts.around(targets, self._kept, n) for n in (self._window, _NEAR))
        keys = hash_templates(_COLLOCATIONS, {"w": self._forms}, self._contexts.neighbours(targets))
        return [
            *((np.diff(start), self._stems[places]) for places, start, _ in bags),
            (np.full(len(targets), len(keys)), keys.T.ravel()),
        ]


def _matrices(parts: Sequence[list[tuple[Array, Array]]]) -> list[csr_array]:
    """Each group of features as a matrix of ones, with the parts one below another."""
    matrices = []
    for group in zip(*parts, strict=True):
        sizes, keys = map(np.concatenate, zip(*group, strict=True))
        distinct, columns = np.unique(keys, return_inverse=True)
        arrays = np.ones(len(keys), np.float32), columns.astype("i4"), offsets(sizes).astype("i4")
        matrix = csr_array(arrays, shape=(len(sizes), len(distinct)))
        matrix.sum_duplicates()
        matrix.data[:] = 1
        matrices.append(matrix)
    return matrices


def _by_word(words: Column, wanted: Array) -> dict[str, Array]:
    targets = np.flatnonzero(wanted)
    chosen = words.take(targets)
    order, ends = np.argsort(chosen.ids, kind="stable"), np.cumsum(np.bincount(chosen.ids))
    return dict(zip(chosen.values, np.split(targets[order], ends)[:-1], strict=True))


def _sample(examples: csr_array, size: int, random: np.random.Generator) -> Array:
    """About so many of the examples, drawn evenly, with one at least for each sense."""
    drawn = random.permutation(np.unique(examples.indices))[:size]
    return np.union1d(drawn, examples.indices[examples.indptr[:-1]])
