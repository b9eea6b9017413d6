"""Choosing among the words that a form can be, by how well their senses suit the context too.

Word classes alone do not tell `values` from `value`, or the adjective `growing` from the verb.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....indexer.corpus import Corpus
from ....indexer.support import Array, offsets, owners, pick, renumber
from ....indexer.text.words import bare_word
from ...algebra.training import ragged_softmax
from ...features.contexts import plain_form
from ...features.pretrained.network import Targets, ready_network
from ..lexicon import REMEMBERED
from .forms import Forms, FormTable, open_class_of
from .word_classes import ADJECTIVE, NOUN, OPEN, VERB

_PLAUSIBLE = 0.02  # the probability that a word needs by its class, to be considered

# Rounded from a softmax regression on held-out texts of SemCor, with a network that had not seen
# them. That had a weight for `-ed` and one for `-ing`, and `participle` lies between the two.
_BY_CLASS, _BY_SENSES = 0.45, 0.31
_TRAITS = {
    "share": 0.18,
    "senses": -0.27,
    "uninflected": 0.31,
    "verb": -0.43,
    "adjective": 0.24,
    "participle": 0.35,
    "gerund": -0.25,
}


class _Reading(NamedTuple):
    word: str
    label: int
    share: float
    """Its probability among the form's words of its class."""
    senses: Array
    """Their numbers in the network."""
    traits: list[float]


class Chosen(NamedTuple):
    """The tokens that were in doubt, and each one's word, open class and probability."""

    tokens: Array
    words: Array
    labels: Array
    probabilities: Array


class Readings:
    """Weighs a token's word classes against the network's scores of each word's senses."""

    def __init__(self, table: FormTable) -> None:
        self.table, self.network = table, ready_network()
        self._of = lru_cache(REMEMBERED)(self._list)

    def choose(self, corpus: Corpus, forms: Forms, classes: Array) -> Chosen:
        """Choose for the tokens in doubt, given each one's probability of each open class."""
        ids = corpus.form.ids
        known = classes * (forms.words != "")[ids]
        tokens = np.flatnonzero(known.sum(1) - (known * forms.shares[ids]).max(1) > _PLAUSIBLE)
        distinct, place = renumber(ids[tokens], len(corpus.form.values))
        by_form = [self._of(corpus.form.values[number]) for number in distinct.tolist()]
        if not (every := [reading for readings in by_form for reading in readings]):
            return Chosen(tokens[:0], np.zeros(0, object), tokens[:0], np.zeros(0))
        words, labels, shares, senses, traits = zip(*every, strict=True)
        rows, start = pick(offsets(list(map(len, by_form))), place)
        token = tokens[owners(start)]
        chances = classes[token, np.take(labels, rows)] * np.take(shares, rows)
        kept = chances > _PLAUSIBLE
        rows, chances = rows[kept], chances[kept]
        tokens, first, target = np.unique(token[kept], return_index=True, return_inverse=True)

        own, own_start = pick(offsets(list(map(len, senses))), rows)
        fit = self._fit(corpus, tokens, target, np.concatenate(senses)[own], own_start)
        scores = _BY_CLASS * np.log(chances) + _BY_SENSES * fit
        scores += (np.array(traits) @ list(_TRAITS.values()))[rows]
        probabilities = ragged_softmax(scores, np.append(first, len(rows)), target)
        best = np.lexsort((-probabilities, target))[first]
        total = np.bincount(target, chances)
        found = np.array(words, object)[rows[best]], np.take(labels, rows[best])
        return Chosen(tokens, *found, probabilities[best] * total)

    def _fit(
        self, corpus: Corpus, tokens: Array, target: Array, senses: Array, start: Array
    ) -> Array:
        """Give the i-th reading the log odds of its senses, `start[i]:start[i + 1]`."""
        plain, sentences = corpus.form.map(plain_form), corpus.sentence_start
        targets = Targets(plain, sentences, sentences[corpus.passage_start], tokens, tokens + 1)
        reading = owners(start)
        scores = self.network.scores(targets, target[reading], senses)
        scores += self.network.weights["key priors"][senses]
        return np.log(np.bincount(reading, np.exp(scores)))

    def _list(self, form: str) -> list[_Reading]:
        """List a form's words, or none if the network knows no sense of one of them."""
        analyses, plain, readings = self.table.analyses(form), form.lower(), []
        labels = [open_class_of(word) for word, _ in analyses]
        totals = np.bincount(labels, [share for _, share in analyses], len(OPEN))
        for (word, share), label in zip(analyses, labels, strict=True):
            senses = self.network.senses(self.table.lexicon.wordnet.keys(word))
            if not len(senses := senses[senses >= 0]):
                return []
            traits = {
                "share": np.log(share + 0.01),
                "senses": np.log(len(senses)),
                "uninflected": bare_word(word) == plain and labels.count(label) > 1,
                "verb": label == VERB,
                "adjective": label == ADJECTIVE,
                "participle": label == ADJECTIVE and plain.endswith(("ed", "ing")),
                "gerund": label == NOUN and plain.endswith("ing"),
            }
            own = [float(traits[name]) for name in _TRAITS]
            readings.append(_Reading(word, label, share / totals[label], senses, own))
        return readings
