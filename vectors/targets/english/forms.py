"""What the English tagger knows of a form before it sees any context."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....indexer.support import Array, Column
from ....indexer.text.normalise import has_letter_or_digit
from ....indexer.text.words import bare_word, word_part_of_speech
from ...features.hashing import hashes
from ..lexicon import REMEMBERED, Analysis
from .lexicon import EnglishLexicon
from .names import Names
from .word_classes import (
    AUXILIARIES,
    CLOSED,
    FUNCTION_WORDS,
    NOUN,
    OPEN,
    STATES,
    VERB,
    plain_form,
)

_STATE = {state: number for number, state in enumerate(STATES)}
_SHARE = {"NN": 0.7, "NNS": 0.3, "VB": 0.2, "VBZ": 0.05, "VBG": 0.1, "VBD": 0.2}
"""Roughly how much of a word's tag count each form has. SemCor counts verbs in twice the text."""
_COMPARED_SHARE = 0.05


class Forms(NamedTuple):
    """Arrays with a row for each distinct form. The four columns are the open classes."""

    words: Array
    """Shape (forms, 4): the likeliest word in each class, or ""."""
    shares: Array
    """Shape (forms, 4): that word's probability among those of its class."""
    counts: Array
    """Shape (forms, 4): that word's tag count, with a little for each sense."""
    inflection: Array
    """Shape (forms, 4): the share of the word's occurrences that have this form."""
    states: Array
    """Shape (forms, labels)."""
    keys: Array
    """Shape (forms, 7): hashes of the plain form, two endings, two supersenses, verb and plural."""
    closed: Array
    function_word: Array
    auxiliary: Array
    name: Array
    """0 if WordNet has no such name, 1 if it is also a common noun, and else 2."""
    name_chance: Array
    bearers: Array
    """How many of WordNet's people have it as their first name."""


class FormTable:
    """Describes forms, and remembers the descriptions."""

    def __init__(self, lexicon: EnglishLexicon) -> None:
        self.lexicon, self.names = lexicon, Names(lexicon)
        self._row = lru_cache(REMEMBERED)(self._describe)

    def describe(self, forms: Column) -> Forms:
        """Describe a column's distinct forms, of which there must be some."""
        words, *others = zip(*map(self._row, forms.values), strict=True)
        return Forms(np.array(words, object), *map(np.array, others))

    def analyses(self, form: str) -> Sequence[Analysis]:
        """List a form's words, without a name if it is in lower case and also a noun: `gates`."""
        analyses = self.lexicon.analyses(plain_form(form))
        common = [each for each in analyses if not self.names.only(each.word)]
        is_noun = any(word_part_of_speech(word) == "n" for word, _ in common)
        return common if is_noun and form.islower() else analyses

    def _describe(self, form: str) -> tuple[object, ...]:
        plain = plain_form(form)
        letter = len(plain.rstrip(".")) == 1 and not plain.isdigit()
        function_word = letter or (plain in FUNCTION_WORDS and form != "US")
        function_word |= not has_letter_or_digit(form)
        words, shares, totals = [""] * 4, [0.0] * 4, [0.0] * 4
        for word, share in () if function_word else self.analyses(form):
            column = open_class_of(word)
            totals[column] += share
            if not words[column]:
                words[column], shares[column] = word, share
        senses = [self.lexicon.wordnet.keys(word) if word else () for word in words]
        counts = [sum(map(self.lexicon.wordnet.tag_count, s)) + len(s) / 2 for s in senses]
        inflected = [bare_word(word) != plain for word in words]
        noun = "NNS" if inflected[NOUN] and (words[NOUN] or plain.endswith("s")) else "NN"
        verb = _verb_state(plain, words[VERB])
        states = [noun, verb, "JJ", "RB", "NNP", "AUX", _other_state(plain)]
        compared = [
            _COMPARED_SHARE if plain.endswith(("er", "est")) and x else 1 for x in inflected
        ]
        spelt = "0" if plain[0].isdigit() and not plain[-1].isalpha() else plain
        # A sense key holds the number of its lexicographer file.
        files = [keys[0].partition("%")[2][:4] if keys else "" for keys in senses[:2]]
        return (
            words,
            [share / (total or 1) for share, total in zip(shares, totals, strict=True)],
            [max(count, 1.0) if word else 0.0 for word, count in zip(words, counts, strict=True)],
            [_SHARE[noun], _SHARE[verb], *compared[2:]],
            [_STATE[state] for state in states],
            hashes([spelt, spelt[-3:], spelt[-2:], *files, words[VERB], f"{spelt}s"]),
            plain in CLOSED and form != "US",
            function_word,
            plain in AUXILIARIES,
            (words[NOUN] in self.names) + self.names.only(words[NOUN]),
            self.names.chance(words[NOUN], form),
            self.names.given.get(plain, 0),
        )


def open_class_of(word: str) -> int:
    """Give a word's label. One of the user's own, with no part of speech, counts as a noun."""
    return OPEN.index(word_part_of_speech(word) or "n")


def _verb_state(form: str, word: str) -> str:
    if bare_word(word) == form or form in ("am", "are", "'m", "'re", "'ve"):
        return "VB"
    if form.endswith("ing"):
        return "VBG"
    if form.endswith("s"):
        return "VBZ"
    return "VBD" if word or form.endswith("ed") else "VB"


def _other_state(form: str) -> str:
    if form in CLOSED:
        return CLOSED[form]
    if has_letter_or_digit(form):
        return "CD" if form[0].isdigit() else "X"
    return "." if form in ".!?;:" else ","
