"""Inflections undone: the wordnet's own list of forms, and then the language's rules.

The English rules are those of morphy(7WN), with NLTK's one addition (ves to f).
"""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice, product
from math import ceil

from ..text.lemmatise import LONGEST, lemmatiser
from ..text.normalise import fold

_RULES = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_SUFFIXES = {pos: [rule.split(":") for rule in rules.split()] for pos, rules in _RULES.items()}
_ENDINGS = {pos: tuple(old for old, _ in rules) for pos, rules in _SUFFIXES.items()}
_JOINT = re.compile(r"([_-])")
_JOINTS = ("_", "-")
_MAX_PARTS = 9  # WordNet's longest entry
_MAX_COMBINATIONS = 256
_SHORTEST_STEM, _STEM_SHARE = 3, 0.4  # in letters, and as a share of the form


def spellings(form: str) -> list[str]:
    """How WordNet may spell a form, likeliest first: with `_`, with `-`, solid, without dots."""
    form = "_".join(fold(form).split())
    if form.isalpha():
        return [form]
    others = [form.replace("-", "_"), form.replace("_", "-")]
    # Only a joint between letters may go: neither `1-2` nor `-ing` is a way to write a word.
    if all(part.isalpha() for part in _JOINT.split(form)[::2]):
        others.append(form.replace("-", ""))
    if form[:1].isalpha():
        others.append(form.replace(".", ""))
    return list(dict.fromkeys([form, *others]))


def uninflect(pos: str, exceptions: Mapping[str, Sequence[str]], form: str) -> list[str]:
    """A form and the base forms that it might have, whether or not they are words."""
    if form in exceptions:
        return [form, *exceptions[form]]
    if pos == "n" and (len(form) <= 2 or form.endswith("ss")):
        return [form]  # `us` is no plural of `u`, nor `boss` of `Bos`
    if pos == "n" and form.endswith("ful"):  # `boxesful` has its plural inside
        return [base + "ful" for base in uninflect(pos, exceptions, form[:-3])]
    if not form.endswith(_ENDINGS[pos]):
        return [form]
    bases = [form.removesuffix(old) + new for old, new in _SUFFIXES[pos] if form.endswith(old)]
    return [form, *bases]


def lemmatise(form: str, language: str, is_lemma: Callable[[str], bool]) -> list[str]:
    """A form of another language than English, and the base forms that it might have.

    Where there is no lemmatiser, the base is the longest lemma that the form starts with.
    """
    if len(form) > LONGEST or not form.isprintable():
        return [form]
    if (lemma_of := lemmatiser(language)) is not str:
        # German nouns are known to it only with their capital.
        return [form, fold(lemma_of(form)), fold(lemma_of(form.capitalize()))]
    if is_lemma(form):
        return [form]
    shortest = max(ceil(_STEM_SHARE * len(form)), _SHORTEST_STEM)
    starts = (form[:end] for end in range(len(form) - 1, shortest - 1, -1))
    return [form, *islice(filter(is_lemma, starts), 1)]


def with_parts(form: str, bases: Callable[[str], list[str]]) -> list[str]:
    """The `bases` of a form, and of a multiword in which any part is inflected: `took_place`."""
    pieces = [form] if form.isalpha() else _JOINT.split(form)
    if not 1 < len(pieces) < 2 * _MAX_PARTS:
        return bases(form)
    choices = [(piece,) if piece in _JOINTS else dict.fromkeys(bases(piece)) for piece in pieces]
    return [*bases(form), *map("".join, islice(product(*choices), _MAX_COMBINATIONS))]
