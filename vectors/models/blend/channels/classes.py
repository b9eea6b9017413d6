"""What contexts the senses of a class are found in, which speaks for senses without examples."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from .....indexer.corpus import Source
from .....indexer.corpus.builder import CorpusBuilder
from .....indexer.support import Array, Arrays, Memo, stoppable
from ....algebra.products import dense_dots, small_products, vectors_of, weighted_sums
from ....algebra.training import Embeddings, softmax_gradient
from ....batch import make_batch
from ....features import dictionary_rows as lookup
from ....features.contexts import Contexts, Features, has_punctuation
from ....features.dictionary import dictionary, sparse
from ....features.hashing import buckets
from ....features.templates import collocations, joined
from ....view import View
from .channel import Channel, Examples, Fold, Learnt
from .gloss import terms_around

# Tuned on the development data (docs/blend.md, "Settings").
# Nothing here reads the target's own word, so that what is learnt carries over to other words.
_TEMPLATES = {
    1.0: "w-1 w1 b+n b-v k+n g-1 g1",
    0.6: "w-2 w2 w-2,w-1 w1,w2 b-1 b1 k-1 k1 k-n h+n b-n b+v g1,g2 g-2,g-1 g-1,g1 g0 c0",
    0.4: "g-2 g2 h-n k-v g1,k+n g1,g2,g3 g-1,g0",
}
_BITS = 18  # of a feature's hash that choose its vector
_MOST_EXAMPLES = 1_000_000  # which bounds the time
_BLOCK = 24_000  # candidates


class Schedule(NamedTuple):
    """The passes over the examples, and AdaGrad's settings for a row's mean squared gradient."""

    epochs: int
    learning_rate: float
    initial_sum: float


class Classes(Channel):
    """A context's vector is the sum of its features', and a synset's the sum of its traits'.

    Both are learnt from the corpus and from WordNet's example sentences, by telling each example's
    synset from those of other examples with the same part of speech.
    """

    name = "class"
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (0.4,)
    dimensions = 96
    batch_size = 256
    schedule = Schedule(epochs=2, learning_rate=0.03, initial_sum=0.01)
    # A large corpus's trial only sets the weights. On SemCor, this gives those that two epochs do.
    trial_schedule, trial_scale = Schedule(epochs=1, learning_rate=0.035, initial_sum=2e-5), 1.3
    initial_spread = 0.02  # of the traits' vectors

    def __init__(self) -> None:
        self._from_wordnet = Memo()

    def learn(self, examples: Examples, schedule: Schedule | None = None) -> Arrays:
        synsets = examples.shared(lookup.synsets)
        rows = np.flatnonzero((examples.gold > 0) & (synsets >= 0))
        rows = rows[:: len(rows) // _MOST_EXAMPLES + 1]
        features = _matrix(examples, examples.batch.target[rows])
        return self._learn(examples.view, [features], synsets[rows], schedule or self.schedule)

    def cross_validate(self, folds: Sequence[Fold]) -> list[Array]:
        if len(folds) < 2:
            trials = ((self.learn(f.training, self.trial_schedule), f.test) for f in folds)
            return [self.trial_scale * self.score(*trial) for trial in trials]
        # A corpus this small adds little to WordNet's examples, which are costly to go through.
        learnt = self._learn(folds[0].view, [], np.zeros(0, np.int32), self.schedule)
        return [self.score(learnt, fold.test) for fold in folds]

    def _learn(
        self, view: View, features: list[csr_array], synsets: Array, schedule: Schedule
    ) -> Arrays:
        arrays = dictionary(view)
        # Nothing else about a view changes how WordNet's examples are read.
        from_wordnet = self._from_wordnet.get(view.shared(has_punctuation), _example_features, view)
        traits, random = sparse(arrays, "traits"), np.random.default_rng(0)
        # Contexts and synsets share one matrix and one table, which halves the calls in a step.
        width, examples = from_wordnet.shape[1], len(synsets) + from_wordnet.shape[0]
        shape = traits.shape[0], width + traits.shape[1]
        traits = csr_array((traits.data, traits.indices + width, traits.indptr), shape)
        widened = (
            csr_array((x.data, x.indices, x.indptr), (len(x.indptr) - 1, shape[1]))
            for x in (*features, from_wordnet)
        )
        matrix: Any = vstack([*widened, traits], "csr")
        table = np.zeros((shape[1], self.dimensions), np.float32)
        random.standard_normal(dtype=np.float32, out=table[width:])
        table[width:] *= self.initial_spread
        epochs, rate, initial_sum = schedule
        rates = rate * self.dimensions**0.5, initial_sum * self.dimensions
        embeddings = Embeddings(table, *rates)
        synsets = np.append(synsets, arrays["example synsets"])
        steps = self._batches(synsets, arrays["parts of speech"][synsets], epochs, random)
        with small_products():
            for step in stoppable(steps):
                vectors = embeddings.forward(matrix[np.append(step, examples + synsets[step])])
                ours, theirs = vectors[: len(step)], vectors[len(step) :]
                errors = softmax_gradient(ours @ theirs.T, np.arange(len(step)))
                embeddings.backward(np.concatenate([errors @ theirs, errors.T @ ours]))
        return {
            "features": table[:width].astype(np.float16),
            "synsets": (traits @ table).astype(np.float16),
        }

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        synsets = contexts.shared(lookup.synsets)
        scores = np.zeros((len(synsets), 1))
        for rows, targets, target_rows in contexts.blocks(synsets >= 0, _BLOCK):
            sums = weighted_sums(learnt["features"], *_features(contexts, targets))
            senses, sense_rows = vectors_of(learnt["synsets"], synsets[rows])
            scores[rows, 0] = dense_dots(sums, target_rows, senses, sense_rows)
        return scores

    def _batches(
        self,
        synsets: Array,
        parts_of_speech: Array,
        epochs: int,
        random: np.random.Generator,
        frequent: int = 30,
        subsampling_power: float = 0.25,
    ) -> Iterator[Array]:
        """Yield batches of one part of speech, thinning synsets of over `frequent` examples."""
        kept = (frequent / np.bincount(synsets)[synsets]) ** subsampling_power
        for _ in range(epochs):
            order = random.permutation(np.flatnonzero(random.random(len(synsets)) < kept))
            batches = []
            for pos in np.unique(parts_of_speech[order]):
                same = order[parts_of_speech[order] == pos]
                batches += np.array_split(same, max(1, len(same) // self.batch_size))
            yield from (batches[i] for i in random.permutation(len(batches)))


def _features(
    contexts: Contexts,
    targets: Array,
    reach: int = 4,
    decay: float = 0.3,
    terms_weight: float = 0.7,
) -> Features:
    """Join the hashed templates to the terms around. The defaults were tuned with the templates."""
    near = collocations(contexts, targets, _TEMPLATES)
    start, terms, values = terms_around(contexts, targets, reach, decay)
    hashed = Features(near.start, buckets(near.key, _BITS), near.value)
    return joined(hashed, Features(start, terms + 2**_BITS, terms_weight * values))


def _matrix(contexts: Contexts, targets: Array) -> csr_array:
    start, columns, values = _features(contexts, targets)
    shape = len(targets), 2**_BITS + len(dictionary(contexts.view)["rarity"])
    return csr_array((values, columns, start.astype(np.int32)), shape)


def _example_features(view: View) -> Any:
    arrays, builder = dictionary(view), CorpusBuilder(Source("WordNet", "examples"))
    for sentence, place in zip(arrays["examples"], arrays["example places"].tolist(), strict=True):
        builder.text("")
        builder.target(builder.sentence(0, sentence.split()) + place, "?")
    contexts = Contexts(view, make_batch(view, builder.flush()))
    return _matrix(contexts, np.arange(len(contexts.first)))
