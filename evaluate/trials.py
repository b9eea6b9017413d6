"""Fitting and scoring many models and settings, on a test corpus or by folds, on any workers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice
from typing import Any, NamedTuple, cast

import numpy as np

from ..indexer import Analyzer, Corpus, Index, SensedexError
from ..indexer.corpus.documents import Unit
from ..indexer.corpus.readers import CorpusLike
from ..indexer.query.names import TO_GET_SENSES
from ..indexer.support import PathName, Workers, log, offsets, progress
from ..indexer.wordnet import WordNet
from ..vectors import Batch, Model
from ..vectors.batch import make_batch
from ..vectors.disambiguator import Disambiguator, as_view
from ..vectors.features.counted import was_counted
from ..vectors.grain import by_supersense, supersense
from ..vectors.registry import check_abstention, make_models, model_spec
from ..vectors.view import IndexView, MemoryView, View
from . import wordnet_order
from .evaluation import (
    Evaluation,
    batch_of_test,
    digest,
    file_names,
    overlap_notice,
    read_test,
    signature,
    without_models_labels,
)
from .folds import Folds
from .mismatch import check_test
from .outcomes import Outcomes, SenseRange
from .scoring import SenseMap

Training = View | Index | PathName

_CHOSEN = (
    "{:,} of the labels were not drawn at random. The Label page asks about doubtful occurrences, "
    "so scores on them are lower than on the whole corpus."
)


class LabelSample(NamedTuple):
    """A seeded share of the training labels. The other targets stay, unlabelled."""

    share: float
    seed: int = 0


@dataclass(frozen=True)
class Trial:
    """A model, and how its training view differs from the index's."""

    model: Model
    analyzer: Analyzer | None = None
    unit: Unit | None = None
    labels: LabelSample | None = None


@dataclass(frozen=True, eq=False)
class Bench:
    """What trials are run on: a training view, and a test corpus or folds of the view itself."""

    view: View
    test: Corpus | Folds
    senses: SenseRange
    backoff: bool = True
    workers: Workers = Workers()  # noqa: RUF009
    supersenses: bool = False
    counted: bool = False
    """Whether WordNet's order was counted on the test's own tags, and must do without them."""
    mismatch: str = ""
    """A notice that many of the test's senses are not the index's, or are no fair sample."""

    @classmethod
    def of(
        cls,
        training: Training,
        test: CorpusLike | None = None,
        *,
        folds: int | None = None,
        seed: int = 0,
        senses: str | int | None = None,
        backoff: bool = True,
        workers: Workers | None = None,
        supersenses: bool = False,
    ) -> "Bench":
        """Pair an index, or its path, with a test corpus, or its path.

        With no `test`, the index's own corpus is dealt by `seed` into `folds` (5 by default).
        `senses` keeps the targets with so many candidates: `"2+"`, `5` or `"2-4"`. With
        `backoff=False`, a model that has no evidence abstains. `workers` run the trials. With
        `supersenses=True`, a model answers with its likeliest supersense, and is scored on that.

        >>> [result.model for result in Bench.of("demo", folds=3).evaluate(["mfs", "bayes"])]
        ['mfs', 'bayes']
        """
        if test is not None and folds is not None:
            raise SensedexError("`folds` tests on the index itself; drop it, or the test corpus")
        view, wanted = as_view(training), SenseRange.parse(senses)
        if supersenses and view.wordnet is None:
            raise SensedexError("supersenses are WordNet's, and this index has senses of its own")
        mismatch = ""
        if test is None:
            if not (len(view.inventory) or view.wordnet):
                raise SensedexError(f"the index has no senses; {TO_GET_SENSES}")
            if not view.corpus.labelled.any():
                raise SensedexError(
                    "the index has no labelled example to hold out; give a test file"
                )
            if (gold := without_models_labels(view.corpus)) is not view.corpus:
                view = MemoryView(gold, view.analyzer, view.unit, view.wordnet)
            if chosen := np.count_nonzero(gold.labelled & ~gold.drawn):
                mismatch = _CHOSEN.format(chosen)
            held_out = Folds.of(view.corpus, folds, seed)
        elif not (held_out := read_test(view, test)).labelled.any():
            raise SensedexError(
                "the test corpus has no target with a gold sense; to tag it, use tag"
            )
        else:
            batch = make_batch(view, held_out)
            mismatch = check_test(view, batch, held_out, wanted, file_names(held_out))
        scored = view.corpus if isinstance(held_out, Folds) else held_out
        counted = was_counted(scored, view.wordnet)
        workers = workers or Workers()
        return cls(view, held_out, wanted, backoff, workers, supersenses, counted, mismatch)

    @property
    def corpus(self) -> Corpus:
        """The corpus whose targets are scored."""
        return self.view.corpus if isinstance(self.test, Folds) else self.test

    @property
    def title(self) -> str:
        """What is tested on, in a few words."""
        if not isinstance(self.test, Folds):
            return file_names(self.test)
        name = self.view.index.path.name if isinstance(self.view, IndexView) else "the corpus"
        return f"{name} ({self.test})"

    @cached_property
    def notices(self) -> list[str]:
        """What a reader of the scores should know, such as that the test overlaps training."""
        overlap = "" if isinstance(self.test, Folds) else overlap_notice(self.view, self.test)
        return list(filter(None, [overlap, self.mismatch, wordnet_order.NOTICE * self.counted]))

    def baseline(self) -> Evaluation:
        """The most frequent sense: a quick way to learn which targets are scored, if any."""
        return replace(self, backoff=True, workers=Workers()).evaluate(["mfs"])[0]

    def evaluate(
        self,
        models: Iterable[str | Model | None],
        *,
        window: int | None = None,
        seed: int | None = None,
        encoder: str | None = None,
        device: str | None = None,
    ) -> list[Evaluation]:
        """Fit and score each model on the index as it is.

        The keywords go to each named model that has a use for them. Other settings follow a
        model's name, as in `"ri:dimensions=2000"`.
        """
        made = make_models(models, window=window, seed=seed, encoder=encoder, device=device)
        return list(self.run(list(map(Trial, made))))

    def run(self, trials: Sequence[Trial]) -> Iterator[Evaluation]:
        """A result for each trial, in order, as they come. Neighbours share what they can."""
        if trials and not self.backoff:
            check_abstention([trial.model for trial in trials])
        folds = range(self.test.count if isinstance(self.test, Folds) else 1)
        groups = [list(group) for _, group in groupby(trials, self._sharing)]
        jobs = [_Job(self, fold, group) for group in groups for fold in folds]
        done = iter(progress(self.workers.map(_run, jobs), "Evaluating", len(jobs)))
        for group in groups:
            by_fold = list(islice(done, len(folds)))
            for trial, *parts in zip(group, *by_fold, strict=True):
                outcomes = Outcomes.join(self.corpus, parts).within(self.senses)
                result = Evaluation.of(model_spec(trial.model), self.signature(trial), outcomes)
                if self.supersenses:
                    result = result.at_grain(self.supersense_map(outcomes), "supersense")
                yield result
        next(done, None)  # lets the workers go

    def supersense_map(self, outcomes: Outcomes) -> SenseMap:
        """Put under its supersense each sense of the words that are scored."""
        wordnet = cast(WordNet, self.view.wordnet)
        labels = {key for word in outcomes.word.values for key in wordnet.keys(word)}
        labels.update(self.corpus.gold_label.values)
        return {label: {label: 1.0, supersense(label, wordnet): 1.0} for label in labels}

    def signature(self, trial: Trial) -> str:
        view = self.view
        if trial.analyzer or trial.unit:
            analyzer, unit = trial.analyzer or view.analyzer, trial.unit or view.unit
            view = MemoryView(view.corpus, analyzer, unit, view.wordnet)
        test = str(self.test) if isinstance(self.test, Folds) else digest(self.test)
        if trial.labels:
            test += f"|labels:{trial.labels.share:g}, seed {trial.labels.seed}"
        parted = isinstance(self.test, Folds) or bool(trial.labels)
        return signature(Disambiguator(trial.model, view, self.backoff), self.senses, test, parted)

    def _sharing(self, trial: Trial) -> object:
        """Trials with the same value go in one job. On the index itself there is none to share."""
        changes = trial.analyzer, trial.labels
        return changes if any(changes) or trial.unit or isinstance(self.test, Folds) else id(trial)


def cross_validate(
    model: str | Model | None,
    training: Training,
    folds: int | None = None,
    *,
    seed: int = 0,
    senses: str | int | None = None,
    backoff: bool = True,
    workers: Workers | None = None,
    window: int | None = None,
    encoder: str | None = None,
    device: str | None = None,
) -> Evaluation:
    """Score a model on each fold of the training corpus, fitted on the others.

    The keywords are those of `Bench.of` and `Bench.evaluate`. `seed` deals the folds, and is also
    that of a model that is given by name.

    >>> result = cross_validate("bayes", "demo", folds=3)
    >>> result.f1 > result.baselines["mfs"]
    True
    """
    bench = Bench.of(
        training, folds=folds, seed=seed, senses=senses, backoff=backoff, workers=workers
    )
    for notice in bench.notices:
        log.warning(notice)
    own_seed = None if isinstance(model, Model) else seed
    made = make_models(
        [model], ["seed"], window=window, seed=own_seed, encoder=encoder, device=device
    )
    return bench.evaluate(made)[0]


class _Job(NamedTuple):
    """The trials for one fold. A job travels to its worker with the index as a path."""

    bench: Bench
    fold: int
    trials: list[Trial]


def _run(job: _Job) -> list[dict[str, Any]]:
    """Each trial's outcomes on one fold, without the corpus, which the caller has."""
    view, held_out = job.bench.view, job.bench.test
    if isinstance(held_out, Folds):
        test, targets = (
            held_out.test(view.corpus, job.fold),
            held_out.targets(view.corpus, job.fold),
        )
        view = held_out.training(view, job.fold)
    else:
        test, targets = held_out, np.arange(held_out.targets)
    analyzer, labels = job.trials[0].analyzer, job.trials[0].labels
    if analyzer or labels or any(trial.unit for trial in job.trials):
        corpus = _with_labels(view.corpus, labels) if labels else view.corpus
        is_part = view.is_part or bool(labels)
        view = MemoryView(corpus, analyzer or view.analyzer, view.unit, view.wordnet)
        view.is_part = is_part
    results, batches = [], dict[bool, Batch]()
    for unit, trials in groupby(job.trials, lambda trial: trial.unit):
        counted = view.with_unit(unit) if unit and isinstance(view, MemoryView) else view
        for trial in trials:
            fitted = Disambiguator(replace(trial.model), counted, job.bench.backoff)
            fitted.model.fit(counted)
            morphology = getattr(trial.model, "morphology", True)
            if morphology not in batches:
                batch = batch_of_test(fitted, test)
                if job.bench.counted and view.wordnet:
                    batch = wordnet_order.without_tags(batch, view.wordnet, test)
                batches[morphology] = batch
            ranking = fitted.rank(batches[morphology])
            coarse = by_supersense(ranking, view.wordnet) if job.bench.supersenses else None
            outcomes = Outcomes.of(ranking, test, coarse)
            results.append(outcomes.columns() | {"targets": targets[outcomes.targets]})
    return results


def _with_labels(corpus: Corpus, labels: LabelSample) -> Corpus:
    """Keep a share of each word's labels. Under one seed, a larger share holds a smaller one."""
    random = np.random.default_rng(labels.seed)
    targets = random.permutation(np.flatnonzero(corpus.labelled))
    targets = targets[np.argsort(corpus.target_word.ids[targets], kind="stable")]
    words = corpus.target_word.ids[targets]
    sizes = np.bincount(words)
    place = np.arange(len(targets)) - offsets(sizes)[words] + random.random(len(sizes))[words]
    turn = place / sizes[words]
    chosen = np.zeros(corpus.targets, bool)
    chosen[targets[(turn < labels.share) | (turn == turn.min())]] = True
    return corpus.with_gold_of(chosen)
