"""SemCor, in its original SGML and in NLTK's XML."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from ..builder import CorpusBuilder
from ..corpus import Corpus, Sense, Source
from ..errors import InputError
from ..files import PathName, read_lines
from .formats import read_head
from .options import ReadOptions
from .senses import wordnet_sense, wordnet_word

_XML = re.compile(r"""<\?xml|<context(file)?\s+[\w:]+\s*=\s*["']""")
_TOKEN = re.compile(r"\s*<(wf|punc)\b([^>]*)>\s*([^<]*[^<\s])\s*</\1>\s*")
_TAG = re.compile(r"\s*(?:<(/?(?:contextfile|context|p|s))\b([^>]*)>\s*)?")
_ATTRIBUTE = re.compile(r'(?<!\w)(\w+)="?([^\s"]*)')


class _Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    word: str
    senses: tuple[Sense, ...]


_Sentence = tuple[str, int, list[_Token]]
"""Its text's name, its line and its tokens."""


def read(path: PathName, source: Source, options: ReadOptions) -> Iterator[Corpus]:
    parse = _from_xml if _XML.search(read_head(path)) else _from_sgml
    builder = CorpusBuilder(source)
    current = None
    for text, line, tokens in parse(path, options.encoding):
        if not tokens:
            continue
        if text != current:
            builder.text(current := text)
        forms, lemmas, tags, words, senses = zip(*tokens, strict=True)
        first = builder.sentence(line, forms, None, lemmas, tags)
        for number, gold in enumerate(senses):
            if gold:
                builder.target(first + number, words[number], gold)
        if builder.full:
            yield builder.flush()
    yield builder.flush()


def _from_xml(path: PathName, encoding: str | None) -> Iterator[_Sentence]:
    from .markup import elements, text_of

    for sentence in elements(path, encoding, "s"):
        context = next(sentence.iterancestors("{*}context"), {})
        tokens = [
            _token(form, token.get("lemma", ""), token.get("pos", ""), token.get("lexsn", ""))
            for token in sentence.iter("{*}wf", "{*}punc")
            if (form := text_of(token))
        ]
        yield context.get("filename", ""), sentence.sourceline, tokens


def _from_sgml(path: PathName, encoding: str | None) -> Iterator[_Sentence]:
    """The SGML has one element on a line, and is no XML: `&` is bare and values are unquoted."""
    text, began, number, tag = "", 0, 0, ""
    tokens: list[_Token] = []
    for number, line in enumerate(read_lines(path, encoding), 1):
        if began and (token := _token_on(line)):
            tokens.append(token)
            continue
        match = _TAG.fullmatch(line)
        if not match:
            expected = "a whole <wf> or <punc>, or </s>" if began else "<s>, <p> or <context>"
            raise InputError(path, number, f"expected {expected}, alone on its line")
        tag = match[1] or tag
        if tag == "/s" and began:
            yield text, began, tokens
            began, tokens = 0, []
        elif match[1] and began:
            raise InputError(path, number, f"the sentence from line {began} has no </s>")
        elif tag == "s" and not began:
            began = number
        elif match[1] == "context":
            text = _attributes(match[2]).get("filename", "")
    if tag not in ("/context", "/contextfile"):
        raise InputError(path, number, "the file ends without </context>; is it whole?")


# Most lines of a corpus have been seen before.
@lru_cache(2**16)
def _token_on(line: str) -> _Token | None:
    if not (match := _TOKEN.fullmatch(line)):
        return None
    get = _attributes(match[2]).get
    return _token.__wrapped__(match[3], get("lemma", ""), get("pos", ""), get("lexsn", ""))


@lru_cache(2**16)
def _token(form: str, lemma: str, tag: str, lexsn: str) -> _Token:
    if not (lemma and lexsn):
        return _Token(form, lemma, tag, "", ())
    word = wordnet_word(lemma, tag)
    senses = tuple(wordnet_sense(word, f"{lemma}%{part}") for part in lexsn.split(";") if part)
    return _Token(form, lemma, tag, word, senses)


def _attributes(text: str) -> Mapping[str, str]:
    return dict(_ATTRIBUTE.findall(text))
