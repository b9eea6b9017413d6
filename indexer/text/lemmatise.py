"""Dictionary forms of inflected words, from simplemma's tables."""

from collections.abc import Callable
from functools import cache, lru_cache

LONGEST = 100
"""Characters. A longer form is taken for no word's inflection."""


@cache
def lemmatiser(language: str | None) -> Callable[[str], str]:
    """From a form to its lemma. English is the default; an unknown language changes nothing."""
    from .lemma_tables import make_lemmatizer

    code = language or "en"
    try:
        tables = make_lemmatizer(code)
    except ValueError:
        return str
    return lru_cache(2**17)(
        lambda form: tables.lemmatize(form, code) if 0 < len(form) <= LONGEST else form
    )


def dictionary_form(text: str, language: str | None) -> str:
    """Lemmatise a word, or the inflected one of several: the first (`gave up`), or the last."""
    words, lemma = text.split() or [""], lemmatiser(language)
    at = 0 if lemma(words[0]).lower() != words[0].lower() else -1
    words[at] = lemma(words[at])
    return " ".join(words)


@cache
def stemmer(language: str | None) -> Callable[[str], str]:
    """From a form to its Snowball stem. English is the default; an unknown language has none."""
    from Stemmer import Stemmer

    try:
        return Stemmer(language or "en", 0).stemWord
    except KeyError:
        return str
