"""What a channel is, and the held-out folds on which the channels' weights are fitted."""

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .....indexer.corpus import Corpus
from .....indexer.support import Array, Arrays, owners
from ....batch import training_batch
from ....features.contexts import Contexts
from ....features.hashing import hashes
from ....view import View

Learnt = Mapping[str, Any]


class Examples(Contexts):
    """Contexts whose right answers are known."""

    def __init__(self, view: View, corpus: Corpus) -> None:
        super().__init__(view, training_batch(view, corpus))
        gold = self.batch.is_gold(corpus)
        self.gold = gold / np.maximum(self.batch.total(gold), 1)
        """For each candidate, its share of the right answer."""

    @cached_property
    def answerable(self) -> Array:
        """The targets that have a choice of senses, with a right one among them."""
        return self.ambiguous[self.batch.total(self.gold)[self.batch.start[self.ambiguous]] > 0]


@dataclass(frozen=True, eq=False)
class Fold:
    """A split of a view's corpus into a training set and a held-out test."""

    view: View
    held_out: Array
    """For each of the view's sentences, whether it is in the test."""

    @cached_property
    def part(self) -> View:
        return self.view.part(np.flatnonzero(~self.held_out))

    @cached_property
    def training(self) -> Examples:
        return Examples(self.part, self.part.corpus)

    def forget_training(self) -> None:
        """Free the training set's memory. It is made again if it is needed."""
        vars(self).pop("training", None)

    @cached_property
    def test(self) -> Examples:
        return Examples(self.part, self.view.corpus.select(np.flatnonzero(self.held_out)))


class Channel(ABC):
    """One kind of evidence. `blend` caches what `learn` returns, and hands that to `score`.

    Its public attributes are its settings, and are part of the cache's key.
    """

    name: str
    weights: tuple[float, ...]
    """The weight of each column of its scores, where the corpus is too small to fit them."""
    counts_words = False
    """Whether it goes by the words of a sense's examples, which say little if they are few."""

    @property
    def fingerprint(self) -> list[Any]:
        """Its class, which stands for its code, and its settings."""
        attributes = ChainMap(*(dict(vars(each)) for each in (self, *type(self).__mro__)))
        return [
            type(self),
            {k: v for k, v in attributes.items() if k[0] != "_" and not hasattr(v, "__get__")},
        ]

    def learn(self, examples: Examples) -> Arrays:
        """Return the arrays that `score` will need."""
        return {}

    @abstractmethod
    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        """Return scores of shape (candidates, weights), which are 0 where it knows nothing."""

    def get_ahead(self, contexts: Contexts) -> None:  # noqa: B027
        """In a later stage, do beside the first what `score` will ask of `Contexts.shared`."""

    def passes_over(self, contexts: Contexts) -> Array | bool:
        """Mark the candidates that it has no say on, whose earlier scores then stay as they are."""
        return False

    def cross_validate(self, folds: Sequence[Fold]) -> list[Array]:
        """Score each fold's test, having learnt from the rest.

        A channel that is costly to learn may score only the first few folds, or none to keep
        its default weights.
        """
        return [self.score(self.learn(fold.training), fold.test) for fold in folds]


class WithFixedWeights(Channel):
    """A channel that brings what it learnt elsewhere."""

    def cross_validate(self, folds: Sequence[Fold]) -> list[Array]:
        """Keep the default weights, which were chosen on text that the channel had not seen.

        The folds may be text that it has seen, and SemCor's own overrate the other channels.
        """
        return []


def make_folds(
    view: View, parts: int = 6, enough_targets: int = 5_000, most_targets: int = 60_000
) -> list[Fold]:
    """Hold out whole texts, in as few disjoint tests as it takes to have `enough_targets`.

    The corpus is dealt into `parts`, or into more if each would far exceed `most_targets`.
    """
    corpus = view.corpus
    start = corpus.passage_start
    if len(start) <= 2 * parts:
        start = np.arange(corpus.sentences + 1)
    # Dealt by content, so that the order of the texts is of no account and copies stay together.
    tokens = hashes(corpus.form.values)[corpus.form.ids]
    contents = np.add.reduceat(tokens, corpus.sentence_start[start[:-1]])
    distinct, place = np.unique(contents, return_inverse=True)
    labelled = int(corpus.labelled.sum())
    parts = min(max(parts, labelled // most_targets), len(distinct))
    if parts < 2:
        return []
    part = place[owners(start)] % parts
    wanted = min(parts, -(-enough_targets * parts // max(labelled, 1)))
    return [Fold(view, part == number) for number in range(wanted)]
