"""Dictionary forms of inflected words, from simplemma's tables."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

LONGEST = 100
"""Characters. A longer form is taken for no word's inflection."""

_PART_OF_SPEECH = re.compile(r"(?<=.)[.-][nvar]$")


def bare_word(word: str) -> str:
    """A word as text would spell it: `take place` for `take_place.v`, and `line` for `line-n`."""
    return _PART_OF_SPEECH.sub("", word).replace("_", " ")


def word_part_of_speech(word: str) -> str:
    """`n`, `v`, `a` or `r` where a word ends with one, as `bank.n` does, and else nothing."""
    return word[-1] if _PART_OF_SPEECH.search(word) else ""


@cache
def lemmatiser(language: str | None) -> Callable[[str], str]:
    """From a form to its lemma. English is the default; an unknown language changes nothing."""
    from simplemma import Lemmatizer

    code = language or "en"
    tables = Lemmatizer(cache_max_size=0)
    try:
        tables.lemmatize("a", code)
    except ValueError:
        return str
    return lru_cache(2**17)(
        lambda form: tables.lemmatize(form, code) if 0 < len(form) <= LONGEST else form
    )
