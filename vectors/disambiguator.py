"""A fitted model at work: from a corpus to each target's ranked senses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..indexer import Index, SensedexError
from ..indexer.corpus.readers import CorpusLike, as_corpus
from ..indexer.storage.generations import locate_existing
from ..indexer.support import Array, Column, PathName, log
from ..indexer.wordnet import Places
from .batch import Batch, common_senses_of_names, make_batch
from .model import Model
from .registry import check_abstention, make_model, model_spec
from .view import IndexView, View


@dataclass(frozen=True, eq=False)
class Ranking:
    """A model's verdict on each candidate of a batch."""

    batch: Batch
    scores: Array
    """Shape (candidates,). The highest wins, and -inf marks one that the model cannot score."""
    probabilities: Array
    """Shape (candidates,). Those of one target add up to 1."""
    answered: Array
    """Shape (targets,). False where a target has no candidate, or the model abstains."""

    @cached_property
    def order(self) -> Array:
        """The batch's rows, with each target's best candidate first."""
        return np.lexsort((-self.scores, self.batch.target))

    @cached_property
    def best(self) -> Array:
        """For each target, the row of its answer, or -1."""
        highest = (self.scores == self.batch.top(self.scores)).nonzero()[0]
        rows = np.concatenate([highest, [-1]])[highest.searchsorted(self.batch.start[:-1])]
        return np.where(self.answered, rows, -1)

    @property
    def answers(self) -> Column:
        """For each target, the label of its answer, or an empty string."""
        label = self.batch.label
        return Column(
            np.append(label.ids, np.int32(len(label.values)))[self.best], [*label.values, ""]
        )

    @property
    def confidence(self) -> Array:
        """For each target, the probability of its answer, or 0."""
        return np.concatenate([self.probabilities, [0]])[self.best]


@dataclass(frozen=True, eq=False)
class Disambiguator:
    """A model and the view that it was fitted on, as `fit` returns them."""

    model: Model
    view: View
    backoff: bool = True
    """Without evidence, answer with the most frequent sense rather than abstain."""

    @property
    def name(self) -> str:
        """The model's name, with the settings that differ from its defaults."""
        return model_spec(self.model)

    def batch(self, corpus: CorpusLike) -> Batch:
        """Find the candidate senses of a corpus's targets."""
        corpus = as_corpus(corpus, language=self.view.analyzer.language, unlabelled=True)
        return make_batch(self.view, corpus, getattr(self.model, "morphology", True))

    def rank(self, corpus: CorpusLike | Batch) -> Ranking:
        """Rank the candidates of a corpus, or of its file. The model never sees gold senses."""
        with self.view.guard():
            batch = corpus if isinstance(corpus, Batch) else self.batch(corpus)
            scores = np.asarray(self.model.score(batch) if len(batch) else [], float)
        if scores.shape != (len(batch),):
            raise SensedexError(
                f"{self.name} gave {scores.size} scores for {len(batch)} candidates"
            )
        answered, blank = batch.sizes > 0, np.isnan(scores)
        if blank.any():
            scores, blank = np.where(blank, -np.inf, scores), batch.total(~blank) == 0
            scores[blank] = 0
        probabilities = self.model.probabilities(batch, scores) if len(batch) else scores
        if blank.any():
            prior = batch.count + 1 / (2 + batch.rank)
            probabilities = np.where(blank, prior / batch.total(prior), probabilities)
            answered[batch.target[blank]] = self.backoff
        # Models score all of a word's senses, so those that a name cannot have go only now.
        if (common := common_senses_of_names(self.view, batch)).any():
            name = batch.total(common) > 0
            others = np.maximum(scores, np.finfo(float).min)
            scores = np.where(common, -np.inf, np.where(name, others, scores))
            odds = np.where(common, 0, probabilities + np.finfo(float).tiny)
            probabilities = np.where(name, odds / batch.total(odds), probabilities)
        return Ranking(batch, scores, probabilities, answered)


def as_view(training: View | Index | PathName, wordnet: Places | None = None) -> View:
    """Take a view as it is, and make one of an index, or of the index or pack at a path."""
    if isinstance(training, View):
        return training
    if isinstance(training, Index) or not (path := locate_existing(training)).is_file():
        return IndexView(Index.open(training, wordnet))
    from .packs.view import PackView

    if wordnet:
        log.warning("`wordnet` changes no answer: a pack has all that it needs")
    return PackView(path)


def fit(
    model: str | Model | None,
    training: View | Index | PathName,
    *,
    backoff: bool = True,
    window: int | None = None,
    seed: int | None = None,
    encoder: str | None = None,
    device: str | None = None,
) -> Disambiguator:
    """Fit a model on an index.

    A model passes over those of `window`, `seed`, `encoder` and `device` that it has no use for,
    with a notice, and keeps its own default for any that is None.

    Args:
        model: A model, or its name with any settings after a colon, as in `"ri:dimensions=2000"`.
            None stands for `"blend"`.
        training: An index, its name or path, a view of one, or a pack's path.
        backoff: Whether to answer with the most frequent sense where there is no evidence.
            Otherwise the model abstains.
        window: How many terms on either side of a target make its context.
        seed: The seed of the model's random numbers.
        encoder: A pretrained encoder for `blend` to use, such as `"small"`.
        device: Where the encoder runs, such as `"cpu"`.

    >>> sensedex.fit("tfidf", "demo", window=5).name
    'tfidf:window=5'
    """
    made = make_model(model, window=window, seed=seed, encoder=encoder, device=device)
    if not backoff:
        check_abstention([made])
    view = as_view(training)
    view.check_use(made)
    with view.guard():
        made.fit(view)
    return Disambiguator(made, view, backoff)
