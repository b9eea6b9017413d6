"""What a model is handed: targets without their gold senses, and each one's candidates."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..indexer.corpus import Corpus
from ..indexer.corpus.inventory import Inventory
from ..indexer.support import Array, Column, among, offsets, owners, pick, sizes
from ..indexer.text.parts_of_speech import is_proper_noun
from ..indexer.text.sense_keys import key_word
from ..indexer.text.words import bare_word, word_part_of_speech
from ..indexer.wordnet import WordNet
from .view import View

# In training, a word with more senses than any of WordNet's has them in groups of about this size.
_MOST_SENSES, _GROUP = 64, 16
_LOWEST = np.finfo(np.float64).min / 2
_REMEMBERED = 2**16  # words whose candidates a view keeps


@dataclass(frozen=True, eq=False)
class Batch:
    """The targets that a model scores at once, with the candidate senses of each.

    `label`, `sense`, `count` and `rank` have the shape (candidates,). The rows of target i are in
    the order that breaks ties: the most frequent in training first, then by rank.
    """

    corpus: Corpus
    """The text without its gold senses, and with the word that each target was matched to."""
    start: Array
    """Shape (targets + 1,). The candidates of target i are rows `start[i]:start[i + 1]`."""
    label: Column
    sense: Array
    """The number in the training inventory, or -1 for a sense that only WordNet has."""
    count: Array
    """The sense's occurrences in training."""
    rank: Array
    """The place in WordNet's order, or else by frequency, from 0."""
    is_semcor: bool = False
    """Whether it is a test with some of SemCor, whose answers the package's weights know."""

    def __len__(self) -> int:
        return len(self.sense)

    @cached_property
    def target(self) -> Array:
        """For each candidate, its target."""
        return owners(self.start)

    @cached_property
    def sizes(self) -> Array:
        """For each target, its number of candidates."""
        return sizes(self.start)

    def total(self, values: Array) -> Array:
        """Give each candidate the sum of `values` over its target's candidates."""
        return np.bincount(self.target, values, len(self.sizes)).take(self.target)

    def top(self, values: Array) -> Array:
        """Give each candidate the highest of `values` among its target's candidates."""
        some = self.sizes > 0
        return np.maximum.reduceat(values, self.start[:-1][some]).repeat(self.sizes[some])

    def softmax(self, scores: Array) -> Array:
        """Turn scores into probabilities within each target. If all are -inf, they are equal."""
        scores = np.maximum(scores, _LOWEST, dtype=np.float64)
        odds = np.exp(scores - self.top(scores))
        return odds / self.total(odds)

    def is_gold(self, corpus: Corpus) -> Array:
        """Mark the candidates that are gold in `corpus`, which the batch was made from."""
        numbers = {label: number for number, label in enumerate(self.label.values)}
        gold = corpus.gold_label.apply(lambda label: numbers.get(label, len(numbers)))
        width = np.int64(len(numbers) + 1)
        return among(self.target * width + self.label.ids, corpus.gold_target * width + gold)


class _Candidate(NamedTuple):
    label: str
    sense: int
    count_: int
    rank: int


def make_batch(view: View, corpus: Corpus, morphology: bool = True) -> Batch:
    """Resolve each target's word and candidates. A word that no inventory has gets none."""
    hidden = _without_gold(view, corpus, morphology)
    words = hidden.target_word
    return _batch(hidden, list(map(view.shared(_candidate_lists), words.values)), words.ids)


def common_senses_of_names(view: View, batch: Batch) -> Array:
    """Mark the lower-case senses of the targets that are names, if others remain: `Turkey`."""
    corpus, common = batch.corpus, np.zeros(len(batch), bool)
    if wordnet := view.wordnet:
        names = corpus.pos.take(corpus.target_token).apply(is_proper_noun, bool)
        rows = np.flatnonzero((names & (batch.sizes > 1))[batch.target])
        common[rows] = batch.label.take(rows).apply(partial(_in_lower_case, wordnet), bool)
    return common & (batch.total(~common) > 0)


def _in_lower_case(wordnet: WordNet, label: str) -> bool:
    if not (key_word(label) and label in wordnet):
        return False
    synset = wordnet.synset(label)
    return synset.lemmas[synset.keys.index(label)].islower()


def training_batch(view: View, corpus: Corpus) -> Batch:
    """Make a batch to learn from, whose size is in step with its targets.

    The senses of a word that has very many are cut into groups, and a target's candidates are the
    group that has its gold sense. A glossary's senses without examples are no rivals here: that
    nobody has labelled them yet should not count against them.
    """
    hidden = _without_gold(view, corpus, morphology=True)
    words = hidden.target_word
    groups = list(map(view.shared(_candidate_lists), words.values))
    if not view.wordnet:
        groups = [[each for each in group if each.count_] or group[:1] for group in groups]
    group_of: dict[tuple[int, str], int] = {}
    for word, candidates in enumerate(groups.copy()):
        if len(candidates) > _MOST_SENSES and not view.wordnet:
            edges = np.linspace(0, len(candidates), len(candidates) // _GROUP + 1, dtype=int)
            groups[word] = candidates[: edges[1]]
            for first, end in pairwise(edges[1:]):
                group_of |= {(word, each.label): len(groups) for each in candidates[first:end]}
                groups.append(candidates[first:end])
    chosen = words.ids.copy()
    if group_of:
        gold = zip(words.ids[corpus.gold_target].tolist(), corpus.gold_label, strict=True)
        chosen[corpus.gold_target] = [group_of.get(sense, sense[0]) for sense in gold]
    return _batch(hidden, groups, chosen)


def _without_gold(view: View, corpus: Corpus, morphology: bool) -> Corpus:
    """Hide a corpus's gold senses, and give each target its word."""
    if len(corpus.gold_label):
        corpus = corpus.without_gold()
    words = _words(view, corpus, morphology)
    return corpus if words is corpus.target_word else replace(corpus, target_word=words)


def _batch(corpus: Corpus, groups: list[list[_Candidate]], chosen: Array) -> Batch:
    """Give each target the group of candidates that is `chosen` for it."""
    rows, start = pick(offsets(list(map(len, groups))), chosen)
    cells: list[Any] = list(chain.from_iterable(chain.from_iterable(groups)))
    labels = Column.of(cells[::4])
    sense, count, rank = np.array([cells[1::4], cells[2::4], cells[3::4]], np.int32).take(rows, 1)
    return Batch(corpus, start, Column(labels.ids[rows], labels.values), sense, count, rank)


def _candidate_lists(view: View) -> Callable[[str], list[_Candidate]]:
    return lru_cache(_REMEMBERED)(partial(_candidates, view.inventory, view.wordnet))


def _candidates(inventory: Inventory, wordnet: WordNet | None, word: str) -> list[_Candidate]:
    seen = {inventory.labels[sense]: sense for sense in inventory.senses_of(word)}
    labels = list(seen)
    if wordnet and (keys := wordnet.keys(word)):
        labels = list(dict.fromkeys([*keys, *(label for label in seen if not key_word(label))]))
    counts = {label: int(inventory.counts[sense]) for label, sense in seen.items()}
    found = [
        _Candidate(label, seen.get(label, -1), counts.get(label, 0), rank)
        for rank, label in enumerate(labels)
    ]
    return sorted(found, key=lambda candidate: -candidate.count_)


def _words(view: View, corpus: Corpus, morphology: bool) -> Column:
    """Resolve each target's word, from its form where the file gives none or no part of speech."""
    wordnet, senses_of = view.wordnet, view.inventory.senses_of

    def known_word(*spellings: str) -> str:
        for spelling in filter(None, spellings):
            if senses_of(spelling) or (wordnet and wordnet.keys(spelling)):
                return spelling
            if wordnet:  # a lexical sample spells its words `line-n`
                pos = word_part_of_speech(spelling)
                readings = wordnet.readings(bare_word(spelling), morphology)
                if word := next((word for word in readings if word.endswith(pos)), None):
                    return word
        return ""

    words = corpus.target_word
    if not all(map(view.shared(_candidate_lists), words.values)):
        words = words.map(lambda word: known_word(word) or word)
    if any(source.traits.typed_words for source in corpus.sources):
        words = words.map(lambda word: known_word(word, word.lower(), word.capitalize()) or word)
    if all(words.values):
        return words
    found = list(words)
    for target in np.flatnonzero(~words.apply(bool, bool)).tolist():
        head = corpus.target_token[target]
        whole = "_".join(corpus.form[token] for token in corpus.tokens_of(target))
        form = corpus.form[head]
        found[target] = known_word(whole, corpus.lemma[head], form, form.lower())
    return Column.of(found)
