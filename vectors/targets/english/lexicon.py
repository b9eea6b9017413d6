"""The words of an English wordnet that a form can be."""

import re
from collections.abc import Iterable, Iterator

from ....indexer.text.normalise import fold, strip_accents
from ....indexer.text.words import bare_word
from ..wordnet_lexicon import WordNetLexicon

_IN_WORDNET = {"'s": "is", "'re": "are", "'m": "am", "'ve": "have", "per cent": "percent"}
"""How WordNet spells some forms that it lacks."""

# WordNet's rules leave these to its lists of exceptions, which have gaps.
_SPELLING_CHANGES = [
    (re.compile(pattern), base, pos)
    for pattern, base, pos in [
        (r"(?<=[aeiou])([^aeiou])\1(?:ed|ing|es)$", r"\1", "v"),
        (r"(?<=[aeiou])([^aeiou])\1(?:er|est)$", r"\1", "a"),
        (r"(?<=..)ied$", "y", "v"),
        (r"(?<=..)ie(?:r|st)$", "y", "a"),
        (r"(?<=..)ck(?:ed|ing)$", "c", "v"),
        (r"ying$", "ie", "v"),
        (r"(?<=..)oes$", "o", "n"),
    ]
]
# These are tried in turn on a form that is no word: `goood`, `sooo`, `walkin`.
_INFORMAL = [
    (re.compile(r"(?<=[a-z])([a-z])\1{2,}"), r"\1\1"),
    (re.compile(r"(?<=[a-z])([a-z])\1{2,}"), r"\1"),
    (re.compile(r"(?<=[a-z]{2})in$"), "ing"),
]
_SHORTEST_COMPARED = 3  # letters of an adjective: `lest` is no superlative of the numeral `l`


class EnglishLexicon(WordNetLexicon):
    """A wordnet's words, found by its morphology and by the regular changes of spelling."""

    JOINTS = re.compile(r"(?<=\w)[-‐‑](?=\w)")

    def readings(self, form: str) -> list[str]:
        form = _IN_WORDNET.get(form := fold(form), form).replace(" 's", "'s")
        words = self.wordnet.readings(form)
        if not words and not form.isascii():
            words = self.wordnet.readings(form := strip_accents(form))
        for pattern, standard in _INFORMAL:
            if not words and pattern.search(form):
                words = self.wordnet.readings(pattern.sub(standard, form))
        words = [word for word in words if _can_inflect(word, form)]
        return list(dict.fromkeys([*words, *self._respelt(form, words)]))

    def _respelt(self, form: str, known: list[str]) -> Iterator[str]:
        for ending, base, pos in _SPELLING_CHANGES:
            if ending.search(form) and not any(word[-1] == pos for word in known):
                lemmas = self.wordnet.base_forms(ending.sub(base, form), pos, morphology=False)
                yield from (f"{lemma}.{pos}" for lemma in lemmas)

    def _entries(self) -> Iterable[str]:
        return {*super()._entries(), *(form for form in _IN_WORDNET if " " in form)}

    def _base(self, form: str) -> str:
        form = strip_accents(fold(form))
        for pos in "nv":
            form = (self.wordnet.base_forms(form, pos) or [form])[-1]
        # `rates` may be `rate` or `rat`, and `leaves` `leaf` or `leave`: each pair shares a key.
        return form.removesuffix("e").replace("v", "f") or form


def _can_inflect(word: str, form: str) -> bool:
    if word == "be.v":
        return form not in ("bed", "bing", "bes", "bees")
    lemma = bare_word(word)
    return word[-1] != "a" or len(lemma) >= _SHORTEST_COMPARED or not form.endswith(("er", "est"))
