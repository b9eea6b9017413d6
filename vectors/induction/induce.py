"""Word sense induction: sample a word's occurrences, group them, and describe the groups."""

from collections.abc import Sequence

import numpy as np

from ...indexer import Corpus, Index, SensedexError
from ...indexer.query.occurrences import word_occurrences
from ...indexer.query.subcorpus import Where
from ...indexer.support import Array, PathName, check_type, log, progress
from ..models.blend.encoder.presets import is_english
from ..profile import SenseContexts
from ..view import IndexView
from . import wordnet_senses
from .clustering import centres, cluster
from .embedding import KnowsSenses, embedding
from .groups import Group, Induction, as_hits
from .naming import Namer
from .second_order import SecondOrder
from .wordnet_senses import PRIOR_BESIDE_ENCODER

SAMPLE = 2_000
"""The most occurrences that are clustered. Each of the others joins the nearest group."""
MOST_SENSES = 50
_BLOCK = 8_192
"""Occurrences that are placed together, which bounds the memory."""
_TELLING, _SHOWN = 30, 8
"""Collocates that a group's name is chosen from, and those that are shown."""


def induce(
    index: Index | PathName,
    word: str,
    *,
    senses: int | None = None,
    encoder: str | None = None,
    device: str | None = None,
    where: Where = None,
    among: Sequence[int] | Array | None = None,
    examples: int = 3,
    seed: int = 0,
) -> Induction:
    """Group a word's occurrences by sense, without looking at any label.

    Args:
        index: An index, or its name or path.
        word: A word that has targets, or any lemma of unlabelled text.
        senses: The number of groups. By default it is chosen, and may be one.
        encoder: `small`, `base` or another pretrained model. With none, the index's own counts
            serve, which is much weaker.
        device: Where the encoder runs: `cpu`, `cuda` or `mps`.
        where: Conditions on the texts' metadata, such as `"genre=news"`.
        among: Only the occurrences at these tokens, such as those of a group that is to be split.
        examples: The most examples for each group.
        seed: Decides which occurrences are clustered, if there are more than 2,000.

    >>> found = sensedex.induce("demo", "bank", senses=2)
    >>> len(found.groups), len(found.labels) == found.occurrences.targets
    (2, True)
    """
    inducer = Inducer(index, encoder, device)
    return inducer.induce(word, senses, where=where, among=among, examples=examples, seed=seed)


class Inducer:
    """Induces the senses of any number of an index's words. `induce` describes the parameters."""

    def __init__(
        self, index: Index | PathName, encoder: str | None = None, device: str | None = None
    ) -> None:
        self.index = Index.open(index)
        english = is_english(IndexView(self.index))
        self._embed = embedding(self.index, encoder, device)
        self._namer = Namer(self.index, english)
        self._wordnet = wordnet_senses.english_wordnet(self.index) if english else None
        if not encoder:
            log.warning(
                "Without an encoder the groups come from this index's own counts, which is much "
                "weaker; for better ones, pass `encoder='base'`"
            )

    def induce(
        self,
        word: str,
        senses: int | None = None,
        *,
        where: Where = None,
        among: Sequence[int] | Array | None = None,
        examples: int = 3,
        seed: int = 0,
    ) -> Induction:
        """Group one word's occurrences."""
        check_type("senses", senses, int | None, "a whole number")
        if senses is not None and not 1 <= senses <= MOST_SENSES:
            raise SensedexError(f"`senses` takes a number from 1 to {MOST_SENSES}, not {senses}")
        if min(examples, seed) < 0:
            raise SensedexError("`examples` and `seed` must be 0 or more")
        found = word_occurrences(self.index, word, where).without_gold()
        if among is not None:
            found = found.select_targets(np.flatnonzero(np.isin(found.target_token, among)))
            if not found.targets:
                raise SensedexError(f"{word} is at none of the tokens in `among`")
        group, means = self._group(found, senses, seed)
        if senses and len(means) < senses:
            log.warning(f"{word} has too few different contexts for `senses={senses}`")
        groups = self._describe(found, group, means, examples)
        return Induction(found.target_word[0], groups, found, group, self.index)

    def _group(self, found: Corpus, senses: int | None, seed: int) -> tuple[Array, Array]:
        """Give each occurrence its group, numbered from the largest down, and each its centre."""
        order = np.random.default_rng(seed).permutation(found.targets)
        sample, rest = np.sort(order[:SAMPLE]), np.sort(order[SAMPLE:])
        vectors = self._embed(found.select_targets(sample))
        group = np.zeros(found.targets, np.int64)
        group[sample] = cluster(vectors, self._embed.granularity, senses)
        means = centres(vectors, group[sample])
        if len(means) > 1:
            for first in progress(range(0, len(rest), _BLOCK), "assigning", unit="block"):
                some = rest[first : first + _BLOCK]
                cosines = self._embed(found.select_targets(some)) @ means.T
                largest = np.bincount(group[sample]).argmax()
                group[some] = np.where(cosines.any(axis=1), cosines.argmax(axis=1), largest)
        by_size = np.argsort(-np.bincount(group), kind="stable")
        return np.argsort(by_size)[group], means[by_size]

    def _describe(self, found: Corpus, group: Array, means: Array, examples: int) -> list[Group]:
        word, sizes = found.target_word[0], np.bincount(group).tolist()
        contexts = SenseContexts(self.index, as_hits(found), group, alone=len(sizes) == 1)
        telling = [contexts.collocates(number, _TELLING) for number in range(len(sizes))]
        names, keys = self._namer.names(found, group, telling), self._nearest(found, group, means)
        wordnet = self._wordnet
        synsets = {key: wordnet.synset(key) for key in keys if wordnet and key}
        return [
            Group(
                word=word,
                sense=names[number],
                query=f"{word}#{names[number]}",
                occurrences=size,
                share=size / found.targets,
                synset=synsets[key].name if key else "",
                gloss=synsets[key].definition if key else "",
                collocates=telling[number][:_SHOWN],
                examples=contexts.examples(number, examples),
                sense_key=key,
            )
            for number, (size, key) in enumerate(zip(sizes, keys, strict=True))
        ]

    def _nearest(self, found: Corpus, group: Array, means: Array) -> list[str]:
        """Give each group the key of its nearest sense in WordNet, or ""."""
        wordnet = self._wordnet
        keys = wordnet_senses.candidate_keys(wordnet, found.target_word[0]) if wordnet else []
        if not wordnet or not keys:
            return [""] * len(means)
        if isinstance(self._embed, KnowsSenses):
            cosines = self._embed.cosines(means, wordnet, keys)
            return wordnet_senses.nearest(wordnet, keys, cosines, PRIOR_BESIDE_ENCODER)
        space = self._embed
        if not isinstance(space, SecondOrder):
            space = SecondOrder(self.index)
            means = centres(space(found), group)
        cosines = wordnet_senses.gloss_cosines(space, means, wordnet, keys)
        return wordnet_senses.nearest_by_gloss(wordnet, keys, cosines)
