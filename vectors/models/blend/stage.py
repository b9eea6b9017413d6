"""A stage of `blend`: channels that are learnt, weighted and cached together."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain
from operator import and_
from typing import Any, TypeVar

import numpy as np

from ....indexer.support import Array, Arrays, in_threads, progress
from ...algebra.products import small_products
from ...features.contexts import Contexts
from ...features.dictionary import dictionary
from ...features.gloss_space import wordnet_ahead
from ...view import View
from .channels.channel import Channel, Examples, Fold, Learnt
from .mixing import fit_weights, gated
from .trust import few_examples_stems, trust

T = TypeVar("T")

_WORTH_THREADS = 10_000  # candidates
_MOST_AT_ONCE = 3_000_000  # tokens; with more, channels are fitted in turn, to save memory


class Stage:
    """Mixes its channels with each other and with the stage before, which it leaves as it is."""

    def __init__(
        self,
        view: View,
        training: Callable[[], tuple[Examples, list[Fold]]],
        channels: Sequence[Channel],
        before: "Stage | None" = None,
        before_weight: float = 1.0,
    ) -> None:
        """Read the stage from the view's cache, or else call `training` and learn from that.

        `before_weight` is the default weight of the earlier stage's scores.
        """
        self.channels, self.before, self.before_weight = channels, before, before_weight
        self.fingerprint: list[Any] = [view.wordnet, channels, before, before_weight]
        name = "-".join(["blend", *(channel.name for channel in channels)])
        self.arrays = view.cache.get(name, self, lambda: self._derive(view, training))
        self._learnt = [self._own_arrays(channel) for channel in channels]

    def _own_arrays(self, channel: Channel) -> Learnt:
        prefix = f"{channel.name}."
        return {k[len(prefix) :]: v for k, v in self.arrays.items() if k.startswith(prefix)}

    def _derive(self, view: View, training: Callable[[], tuple[Examples, list[Fold]]]) -> Arrays:
        if self.before:
            return self._learn(*training())
        with wordnet_ahead(view), small_products():
            return self._learn(*training())

    def _learn(self, examples: Examples, folds: list[Fold]) -> Arrays:
        arrays, columns = {}, []
        defaults = [weight for channel in self.channels for weight in channel.weights]
        if self.before:
            folds = [fold for i, fold in enumerate(folds) if f"fold {i}" in self.before.arrays]
            for number, fold in enumerate(folds):
                fold.test.earlier_scores = self.before.arrays[f"fold {number}"]
        trusts = []
        if any(channel.counts_words for channel in self.channels):
            arrays["stems"] = few_examples_stems(examples)
            trusts = [trust(few_examples_stems(fold.training), fold.test) for fold in folds]
        if examples.view.wordnet:
            dictionary(examples.view)  # whose cache, unlike a fold's, may have it
        for channel, learnt, own in zip(self.channels, *self._fit(examples, folds), strict=True):
            if channel.counts_words:
                own = [each * factor[:, None] for each, factor in zip(own, trusts, strict=False)]
            columns.append(own)
            arrays |= {f"{channel.name}.{k}": v for k, v in learnt.items()}
        if self.before:
            columns.append([fold.test.earlier_scores for fold in folds])
            defaults.append(self.before_weight)
        scores = [np.column_stack(own) for own in zip(*columns, strict=False)]
        tests = [fold.test for fold in folds[: len(scores)]]
        weights = arrays["weights"] = fit_weights(defaults, scores, tests)
        for number, (own, test) in enumerate(zip(scores, tests, strict=True)):
            arrays[f"fold {number}"] = (gated(weights, test.batch).T * own).sum(1)
        return arrays

    def _fit(self, examples: Examples, folds: list[Fold]) -> tuple[list[Arrays], list[list[Array]]]:
        """Return what each channel learns from all the examples, and its scores for the folds."""
        finals = [partial(channel.learn, examples) for channel in self.channels]
        trials = [partial(channel.cross_validate, folds) for channel in self.channels]
        if examples.batch.corpus.tokens > _MOST_AT_ONCE:
            scores = [job() for job in progress(trials, "Trying blend", unit="channel")]
            for fold in folds:
                fold.forget_training()
            return [job() for job in progress(finals, "Fitting blend", unit="channel")], scores
        jobs: list[Callable[[], Any]] = [*chain.from_iterable(zip(finals, trials, strict=True))]
        jobs = jobs[-2:] + jobs[:-2]  # the last channel takes longest
        is_large = len(examples.batch) >= _WORTH_THREADS or bool(examples.view.wordnet)
        results = list(progress(self._run(jobs, is_large), "Fitting blend", len(jobs)))
        results = results[2:] + results[:2]
        return results[::2], results[1::2]

    def shares(self, contexts: Contexts, later: Sequence[Channel] = ()) -> dict[str, Array]:
        """Return what each channel so far adds to the scores, in arrays of shape (candidates,).

        `later` has the channels of the stages that follow.
        """
        weights, found, first = gated(self.arrays["weights"], contexts.batch), {}, 0
        if self.before:
            passed = reduce(and_, (channel.passes_over(contexts) for channel in self.channels))
            kept = np.where(passed, 1, weights[-1])
            earlier = self.before.shares(contexts, [*self.channels, *later])
            found = {name: kept * share for name, share in earlier.items()}
        factor = trust(self.arrays["stems"], contexts) if "stems" in self.arrays else 1
        for channel, scores in zip(self.channels, self._scores(contexts, later), strict=True):
            own = weights[first : (first := first + len(channel.weights))]
            found[channel.name] = np.einsum("ci,ic->i", own, scores)
            if channel.counts_words:
                found[channel.name] *= factor
        contexts.earlier_scores = sum(found.values(), np.zeros(len(contexts.batch)))
        return found

    def _scores(self, contexts: Contexts, later: Sequence[Channel]) -> list[Array]:
        pairs = zip(self.channels, self._learnt, strict=True)
        jobs = [partial(channel.score, learnt, contexts) for channel, learnt in pairs]
        if self.before or len(contexts.batch) < _WORTH_THREADS:
            return [job() for job in jobs]
        ahead: list[Callable[[], Any]] = [partial(each.get_ahead, contexts) for each in later]
        with small_products():
            return list(in_threads([*ahead, *jobs]))[len(ahead) :]

    def _run(self, jobs: list[Callable[[], T]], is_large: bool) -> Iterator[T]:
        """Run the first stage's jobs side by side. Later, an encoder has its own threads."""
        return in_threads(jobs) if is_large and not self.before else (job() for job in jobs)
