"""Occurrences as a pretrained encoder places them. Needs the `encoder` extra."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...indexer import Corpus, Index
from ...indexer.support import Array, Column
from ...indexer.wordnet import WordNet
from ..algebra.weighting import unit_rows
from ..models.blend.encoder import presets, ready
from ..models.blend.encoder.encoder import shared_encoder
from ..models.blend.encoder.engine import Mention, choose_device
from ..models.blend.encoder.lexicon import wordnet_entry
from ..models.blend.encoder.mentions import mentions
from ..models.blend.encoder.scaling import measure, standardise
from ..models.blend.encoder.sense_space import SenseSpace
from .clustering import Granularity

_TOPIC = 0.3
"""The share of a cosine that comes from the whole sentence, which knows the topic."""
_ENGLISH_BASE = 0.1, Granularity(least_spread=0.055)
"""That share, and the granularity, for the model whose senses lie furthest apart."""
_BACKGROUND = 500
"""Tokens that are read to learn what an encoder's vectors usually are."""


class InSenseSpace:
    """Joins a target's place in the space learnt from SemCor to its sentence's vector."""

    def __init__(self, name: str, device: str | None, english: bool) -> None:
        models, chosen = presets.ENGLISH if english else presets.MULTILINGUAL, choose_device(device)
        self._contexts = contexts = shared_encoder(models[name].contexts, chosen)
        self._sentences = shared_encoder(models["small"].glosses, chosen)
        sharp = english and name == "base"
        self._topic, self.granularity = _ENGLISH_BASE if sharp else (_TOPIC, Granularity())
        glosses = shared_encoder(presets.SENSE_GLOSSES, chosen) if english else None
        self._space = SenseSpace(ready.ready_maps(contexts.name), contexts, glosses)

    def __call__(self, occurrences: Corpus) -> Array:
        """Place a corpus's targets."""
        found = _mentions(occurrences)
        if self._contexts is self._sentences:
            contexts, topics = self._contexts.contexts_and_sentences(found)
        else:
            contexts = self._contexts.contexts(found)
            topics = self._sentences.glosses([mention.sentence for mention in found])
        senses = self._space.mapped(contexts) * (1 - self._topic) ** 0.5
        return np.hstack([senses, topics.astype(np.float32) * self._topic**0.5])

    def cosines(self, centres: Array, wordnet: WordNet, keys: Sequence[str]) -> Array:
        """Compare groups with WordNet's senses, in the shape (groups, senses)."""
        senses = self._space.senses([wordnet_entry(wordnet, key) for key in keys])
        return unit_rows(centres[:, : senses.shape[1]]) @ senses.T


class Unmapped:
    """Any other model's vectors of targets, standardised over random words of the corpus."""

    granularity = Granularity()

    def __init__(self, name: str, device: str | None, index: Index) -> None:
        self._encoder, self._index = shared_encoder(name, choose_device(device)), index

    def __call__(self, occurrences: Corpus) -> Array:
        """Place a corpus's targets."""
        vectors = self._encoder.contexts(_mentions(occurrences)).astype(np.float32)
        return unit_rows(standardise(vectors, self._scale))

    @cached_property
    def _scale(self) -> Array:
        # The word's own mean would not do: taking it away splits its commonest sense.
        words = np.flatnonzero(self._index.token_terms.apply(bool, bool))
        tokens = np.sort(np.random.default_rng(0).permutation(words)[:_BACKGROUND])
        blank, none = Column.constant("", len(tokens)), np.zeros(len(tokens) + 1, np.int64)
        background = replace(
            self._index.corpus.select_targets(none[:0]),
            target_token=tokens,
            target_id=blank,
            target_word=blank,
            part_start=none,
            gold_start=none,
        )
        return measure(self._encoder.contexts(_mentions(background)))


def _mentions(corpus: Corpus) -> list[Mention]:
    return mentions(corpus.select(np.unique(corpus.target_sentence)), np.arange(corpus.targets))
