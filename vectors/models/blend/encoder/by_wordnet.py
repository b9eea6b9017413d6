"""The encoder's channels where a wordnet is the inventory."""

import numpy as np
from scipy.sparse import csr_array

from .....indexer.support import Array, Arrays, Column, log, owners, pick
from ....algebra.products import dense_dots
from ....algebra.training import ragged_softmax
from ....features.contexts import Contexts
from ....features.hashing import find
from ....features.pretrained.semcor import in_semcor
from ..channels.channel import Examples, Learnt, WithFixedWeights
from . import lexicon, ready
from .encoder import Encoder
from .head import SCALE, train
from .lexicon import Entry
from .mentions import mentions
from .sense_space import Labelled, SenseSpace, as_arrays, training_set

_PENALTY = 0.05
"""The L2 penalty on what a corpus's labels add to a sense's vector."""


class ReadyMaps(WithFixedWeights):
    """The cosine of a context with a sense, in the space of the maps that come with the package.

    A corpus's labels, other than SemCor's, move their senses in that space.
    """

    name = "encoder"

    def __init__(self, contexts: Encoder, glosses: Encoder, weight: float) -> None:
        self.contexts, self.glosses, self.weights = contexts, glosses, (weight,)
        self.maps = ready.maps_digest(contexts.name)
        self._space = SenseSpace(ready.ready_maps(contexts.name), contexts, glosses)

    def learn(self, examples: Examples) -> Arrays:
        batch, targets = examples.batch, examples.answerable
        targets = targets[~in_semcor(batch.corpus)[batch.corpus.target_sentence[targets]]]
        if not len(targets):
            return {}
        own, (rows, start) = Labelled.of(examples, targets), pick(batch.start, targets)
        vectors = self._space.contexts(own.mentions, keep=True)
        cosines = dense_dots(vectors, owners(start), self._space.senses(own.entries), own.sense)
        senses, sense = np.unique(batch.sense[rows], return_inverse=True)
        moved = senses >= 0  # a sense that only the wordnet has stays where it is
        place = np.where(moved, np.cumsum(moved) - 1, -1)[sense]
        shifts = fit_shifts(vectors, start, place, SCALE * cosines, examples.gold[rows])
        return {"senses": senses[moved], "shifts": shifts}

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        scores, vectors = _compare(self._space, contexts)
        if learnt:
            rows, start = pick(contexts.batch.start, contexts.ambiguous)
            place = find(learnt["senses"], contexts.batch.sense[rows])
            moved = place >= 0
            shifts = dense_dots(vectors, owners(start)[moved], learnt["shifts"], place[moved])
            scores[rows[moved], 0] += shifts
        return scores


class TrainedMaps(WithFixedWeights):
    """The same cosine, in a space that is learnt from the corpus and from WordNet's examples."""

    name = "encoder"

    def __init__(self, contexts: Encoder, glosses: Encoder, weight: float) -> None:
        self.contexts, self.glosses, self.weights = contexts, glosses, (weight,)

    def learn(self, examples: Examples) -> Arrays:
        labelled = Labelled.with_wordnets_examples(examples)
        if not labelled.mentions:
            return {}
        log.info(
            f"Training maps for {self.contexts.name} on {len(labelled.mentions):,} examples; the "
            "ready ones serve only small and base, and never a part of SemCor"
        )
        training, tables = training_set(labelled, self.contexts, self.glosses)
        return tables | as_arrays(train(training, 0, self.contexts.engine.device))

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        if not learnt:
            return np.zeros((len(contexts.batch), 1))
        return _compare(SenseSpace(learnt, self.contexts, self.glosses), contexts)[0]


class TranslatedGlosses(WithFixedWeights):
    """The cosine of a sentence with each English gloss, as a multilingual encoder reads them."""

    name = "encoder gloss"
    weights = (4.0,)

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        batch, scores = contexts.batch, np.zeros((len(contexts.batch), 1))
        rows, start = pick(batch.start, contexts.ambiguous)
        entries, entry = contexts.shared(_entries)
        sentences = Column.of(m.sentence for m in mentions(batch.corpus, contexts.ambiguous))
        vectors = self.encoder.glosses(sentences.values, keep=False).astype(np.float32)
        glosses = self.encoder.glosses([each.gloss for each in entries])
        scores[rows, 0] = dense_dots(vectors, sentences.ids[owners(start)], glosses, entry)
        return scores


def fit_shifts(vectors: Array, start: Array, place: Array, scores: Array, gold: Array) -> Array:
    """Fit a vector for each sense, whose product with a context corrects the sense's score.

    This is a penalised softmax regression. The candidates of `vectors[i]` are
    `start[i]:start[i + 1]` of the other arrays. `place` numbers their senses, or is -1 for one
    that gets no vector.
    """
    from scipy.optimize import minimize

    example, moved, count = owners(start), place >= 0, place.max() + 1

    def loss(flat: Array) -> tuple[float, Array]:
        shifts, logits = flat.reshape(count, -1), scores.copy()
        logits[moved] += dense_dots(vectors, example[moved], shifts, place[moved])
        chances = ragged_softmax(logits, start, example)
        cells = (chances - gold)[moved], (place[moved], example[moved])
        gradient = csr_array(cells, (count, len(vectors))) @ vectors + _PENALTY * shifts
        return float(_PENALTY * flat @ flat / 2 - gold @ np.log(chances)), gradient.ravel()

    zeros, options = np.zeros(count * vectors.shape[1]), {"maxiter": 100, "maxcor": 5}
    best = minimize(loss, zeros, jac=True, method="L-BFGS-B", options=options)
    return best.x.reshape(count, -1).astype(np.float32)


def _entries(contexts: Contexts) -> tuple[list[Entry], Array]:
    return lexicon.describe(contexts, pick(contexts.batch.start, contexts.ambiguous)[0])


def _compare(space: SenseSpace, contexts: Contexts) -> tuple[Array, Array]:
    """Return a column of the candidates' scores, and the vectors of the ambiguous targets."""
    batch, scores = contexts.batch, np.zeros((len(contexts.batch), 1))
    rows, start = pick(batch.start, contexts.ambiguous)
    entries, entry = contexts.shared(_entries)
    vectors = space.contexts(mentions(batch.corpus, contexts.ambiguous, neighbours=True))
    scores[rows, 0] = SCALE * dense_dots(vectors, owners(start), space.senses(entries), entry)
    return scores, vectors
