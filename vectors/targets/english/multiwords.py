"""Whether a run of tokens that spells a multiword is that word here: `cut prices` seldom is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....indexer.support import Array
from ....indexer.text.words import bare_word, word_part_of_speech
from ...algebra.training import Embeddings, softmax, softmax_gradient
from ...features.hashing import hashes, with_edge
from .. import crf
from ..lexicon import Tokens
from .forms import Forms, FormTable
from .word_classes import CLOSED, NAME, PARTICLES, STATES, VERB

_BITS = 16
_TEMPLATES = """
    e0 e0,w> e0,w< e0,l> e0,l< e0,l[ p0 p0,l> p0,l< p0,l[ p0,l] p0,w> k0 k0,l[ k0,l] k0,l[,l]
    k0,l< k0,l> k0,w[ k0,w] k0,v[ k0,i0 k0,i0,l[ k0,g0 k0,c0 k0,c0,n<,n>
    k0,f[ k0,f] k0,f[,f] k0,l<,l> p0,l],l>
"""
"""Of the multiword (place 0): its entry, its pattern (`v _ up`), its kind, whether it is inflected
or spelt otherwise (i), its supersense (g) and its case. Of its first and last tokens (`[` and `]`)
and their neighbours (`<` and `>`): the word, how frequent it is, the likeliest label, and whether
a verb or a name."""
_LEXICAL = np.array(["e0" in template for template in _TEMPLATES.split()])
_EPOCHS, _BATCH_SIZE, _LEARNING_RATE, _DROPOUT = 3, 128, 0.12, 0.25

_SPLIT = 0.8
"""The probability of a split phrasal verb, set by judgement: SemCor marks only a few dozen."""
_OBJECT = {"PRP", "PRP$", "DT", "NN", "NNS", "NNP", "JJ", "CD", "POS"}
_LONGEST_OBJECT = 4
_AFTER_PARTICLE = {".", ",", "IN", "TO", "CC", "RB", "WRB"}  # anything else may be its own object
_DIRECTED = {"out": ("of", "on", "onto", "in", "into"), "down": ("into", "onto"), "up": ("onto",)}


class Run(NamedTuple):
    """Tokens `first:end`, and a word that they can be."""

    first: int
    end: int
    word: str


class Multiwords:
    """A logistic regression, whose weights `learn_multiwords` gives."""

    def __init__(self, table: FormTable, weights: Array) -> None:
        self.table, self.lexicon, self._weights = table, table.lexicon, weights

    def judge(self, tokens: Tokens, forms: Forms, labels: Array) -> tuple[list[Run], Array]:
        """List the runs that spell a multiword, and give each the probability that it is one."""
        if not (runs := self.runs(tokens)):
            return runs, np.zeros(0)
        scores = self._weights[self.features(runs, tokens, forms, labels)].sum(axis=1)
        return runs, softmax(scores)[:, 1]

    def split_verbs(
        self, tokens: Tokens, forms: Forms, labels: Array
    ) -> Iterator[tuple[int, int, str, float]]:
        """Yield the verb, the particle, the word and its probability for each `gave it up`."""
        form, start = tokens.form, tokens.sentence_start
        states = forms.states[form.ids, labels.argmax(axis=1)]
        particles = np.flatnonzero(form.apply(PARTICLES.__contains__, bool))
        sentences = np.searchsorted(start, particles, "right") - 1
        for particle, sentence in zip(particles.tolist(), sentences.tolist(), strict=True):
            after = STATES[states[particle + 1]] if particle + 1 < start[sentence + 1] else "."
            verb, limit = particle - 1, max(start[sentence], particle - 1 - _LONGEST_OBJECT)
            while verb >= limit and STATES[states[verb]] in _OBJECT:
                verb -= 1
            if not limit <= verb < particle - 1 or labels[verb, VERB] < 0.5:
                continue
            lemma = forms.words[form.ids[verb], VERB].removesuffix(".v")
            word = f"{lemma}_{form[particle]}.v"
            # In `put them out on the street`, the particle and the preposition make one direction.
            if after == "IN" and form[particle + 1] in _DIRECTED.get(form[particle], ()):
                continue
            if after in _AFTER_PARTICLE and lemma != "be" and self.lexicon.wordnet.keys(word):
                yield verb, particle, word, _SPLIT * labels[verb, VERB]

    def runs(self, tokens: Tokens) -> list[Run]:
        """List the likeliest word of each part of speech for each run, as `phrases` orders them."""
        return [
            Run(first, end, word)
            for first, end, analyses in self.lexicon.phrases(tokens)
            for word in {word_part_of_speech(w): w for w, _ in reversed(analyses)}.values()
        ]

    def features(self, runs: list[Run], tokens: Tokens, forms: Forms, labels: Array) -> Array:
        """Describe runs, given each token's probability of each label."""
        form, written = tokens.form, list(tokens.form)
        first, end = np.array([run[:2] for run in runs]).T
        described = zip(
            *(self._describe(r.word, written[r.first : r.end]) for r in runs), strict=True
        )
        attributes = dict(zip("epkigc", map(hashes, described), strict=True))
        by_token = {
            "w": forms.keys[form.ids, 0],
            "l": forms.states[form.ids, labels.argmax(axis=1)],
            "v": np.digitize(labels[:, VERB], [0.02, 0.2, 0.5, 0.9]),
            "f": np.digitize(forms.counts.sum(axis=1), [2, 6, 20, 60, 200])[form.ids],
            "n": labels[:, NAME] > 0.5,
        }
        attributes |= {k: with_edge(values.astype(np.uint64) + 1) for k, values in by_token.items()}
        around = crf.neighbours(tokens.sentence_start)
        places = {"0": np.arange(len(runs)), "[": first, "]": end - 1}
        places |= {"<": around["-1"][first], ">": around["1"][end - 1]}
        return crf.hashed_features(_TEMPLATES, attributes, places, _BITS)

    def _describe(self, word: str, written: list[str]) -> tuple[str, ...]:
        names, pos, lemma = self.table.names, word_part_of_speech(word), bare_word(word)
        parts = [part.lower() for part in written]
        pattern = " ".join(part if part in CLOSED else "_" for part in parts)
        kind = f"{pos} {word in names} {any(part in CLOSED for part in parts)}"
        spelling = f"{' '.join(parts) == lemma.replace('-', ' ')} {'-' in lemma} {' ' in lemma}"
        keys = self.lexicon.wordnet.keys(word)
        supersense = keys[0].partition("%")[2][:4] if keys else ""
        case = f"{written[0][0].isupper()} {written[-1][0].isupper()}"
        return word, f"{pos} {pattern}", kind, spelling, supersense, case


def learn_multiwords(features: Array, joined: Array, importance: Array) -> Array:
    """Learn from runs' features, whether each is that word, and how much each counts."""
    weights = Embeddings(np.zeros((2**_BITS, 2), np.float32), _LEARNING_RATE, 0.1)
    random = np.random.default_rng(0)
    for _ in range(_EPOCHS):
        order = random.permutation(len(joined))
        for first in range(0, len(order), _BATCH_SIZE):
            chosen = order[first : first + _BATCH_SIZE]
            shown = (random.random((len(chosen), 1)) >= _DROPOUT) | ~_LEXICAL
            scores = weights.forward(crf.as_matrix(features[chosen], shown, 2**_BITS))
            gradient = softmax_gradient(scores, joined[chosen].astype(int))
            weights.backward(gradient * importance[chosen, None].astype(np.float32))
    return weights.table
