"""Searching and counting the slow way, over corpora parsed here without the project's readers."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple


class Token(NamedTuple):
    form: str
    term: str
    """Empty for punctuation."""
    senses: tuple[str, ...]


@cache
def token(form, senses=()):
    return Token(form, form.lower() if re.search(r"[^\W_]", form) else "", senses)


@cache
def inline_token(text):
    tagged = re.fullmatch(r"(.*[^\W\d_].*)-([0-9]+)", text)
    return token(tagged[1], (text,)) if tagged else token(text)


@cache
def treebank(path):
    """Sentences by their source."""
    lines = enumerate(path.read_text("utf-8").split("\n"), 1)
    return {f"{path.name}:{n}": list(map(inline_token, line.split())) for n, line in lines if line}


@cache
def semcor(folder):
    sentences = {}
    for path in sorted(folder.glob("*/tagfiles/br-*")):
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
            if line.startswith("<s "):
                sentence = sentences[f"{path.name}:{number}"] = []
            elif line.startswith(("<wf", "<punc")):
                sentence.append(_semcor_token(line))
    return sentences


@cache
def _semcor_token(line):
    form = re.search(r">(.*)</", line)[1]
    lemma, keys = re.search(r" lemma=([^ >]+)", line), re.search(r" lexsn=([^ >]+)", line)
    senses = [f"{lemma[1]}%{key}" for key in keys[1].split(";")] if lemma and keys else []
    return token(form, tuple(senses))


def term(pattern):
    return cache(lambda token: bool(token.term) and fnmatchcase(token.term, pattern))


def sense(pattern):
    return cache(lambda token: any(fnmatchcase(name, pattern) for name in token.senses))


def hits(sentences, *tests):
    """The source and the place of each run of tokens that passes these tests in turn."""
    return [
        (source, place)
        for source, sentence in sentences.items()
        for place, first in enumerate(sentence[: max(len(sentence) - len(tests) + 1, 0)])
        if tests[0](first) and all(test(sentence[place + i]) for i, test in enumerate(tests))
    ]


def pairs(sentences, found, left, right):
    """How often each term is among the `left` terms before a hit and the `right` after it."""
    counts = Counter()
    for source, place in found:
        terms = [token.term for token in sentences[source]]
        counts.update(list(filter(None, terms[:place]))[::-1][:left])
        counts.update(list(filter(None, terms[place + 1 :]))[:right])
    return counts


def frequencies(sentences):
    return Counter(token.term for tokens in sentences.values() for token in tokens if token.term)
