"""Running text to sentences and tokens, as character spans, with nothing to download."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex
from sentencex import get_sentence_boundaries  # pyright: ignore[reportAttributeAccessIssue]

from .words import ELISION

Span = tuple[int, int]

MAX_SENTENCE = 1000
"""Tokens. Text without any full stop is cut into sentences of this length."""

_WINDOW = 20_000  # characters given to the sentence splitter at once, which keeps it linear

# Scripts without spaces need a dictionary to find their words, so each character is a token.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}_]--[{UNSPACED}\p{{Katakana}}]]"
_RUN = rf"{_LETTER}[{_LETTER}\p{{M}}\xad\u200c\u200d]*"
_CLITIC = r"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
_DOMAIN_OR_FILE = (
    "com|org|net|edu|gov|io|info|co|uk|de|html?|php|pdf|txt|md|csv|json|xml|ya?ml|toml|py|js|sh|exe"
    "|zip|docx?|xlsx?|pptx?|jpe?g|png|gif"
)
_TOKEN = regex.compile(
    rf"""
    [ \n]?+\K(?:                    # or every kind of token would be tried at each space
      [A-Za-zÀ-ÖØ-öø-žЀ-џ]++(?![^ ,\r\n]) | [,.](?![^ \r\n])     # most tokens, found quickly
    | (?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]
    | (?a: (?:\w[\w.+-]{{0,63}}+)?@\w[\w-]*+(?:\.\w[\w-]*+)*+        # addresses and handles
      | (?:\w[\w-]{{0,63}}+[./]){{1,9}}(?<=\.)(?:{_DOMAIN_OR_FILE})\b(?:/[\w./-]*\w)?
      | (?<![\w/])(?:~?/|[A-Z]:\\)[\w.-]++(?:[/\\][\w.-]*\w)++                       # paths
      | (?:[a-z_]\w{{0,63}}+\.){{0,9}}[a-z_]\w{{0,63}}+(?=\(\))                        # calls
      )
    | (?:\p{{L}}\.){{2,}}(?!\w) | (?:Mrs?|Ms|Dr|St)\.
    | \d+(?:[.,:]\d+)+
    | {_CLITIC}
    | [A-Za-z]{{2,6}}(?=(?i:n['’]t)\b)
    | {ELISION}
    | {_RUN}(?:(?!{_CLITIC})[-‐‑'’&]{_RUN})*
    | \p{{Katakana}}[\p{{Katakana}}ー\p{{M}}]*
    | \.{{2,}} | -{{2,}} | `` | ''
    | \p{{Regional_Indicator}}{{2}}
    | [^\s\x1c-\x1f\ufeff\u200b](?:[\p{{M}}\p{{Emoji_Modifier}}]|\u200d\p{{Extended_Pictographic}})*
    )
    """,
    regex.VERBOSE | regex.VERSION1,
)
# A line that ends with a comma goes on, and one that is followed by lower case may do.
_LINE_END = regex.compile(r"(?>\r\n?|\n)(?:(?<!,\r?\n?)(?![ \t]*\p{Ll})|(?=[ \t]*[\r\n]))")
_SOFT_LINE_END = regex.compile(r"(?>\r\n?|\n)(?<!,\r?\n?)")
_STOP = regex.compile(r"[.!?:;…](?!\w)")
_FULL_LINE = 50  # characters: lines that are wrapped to a width are seldom shorter
# The sentence splitter never cuts between quotes, and would take `27"` and `3"` for a pair.
_QUOTED_OR_INCHES = regex.compile(r"""(?<!\w)"[^"]{0,1000}+"|(?<=\d)(?P<mark>["'])""")


def token_spans(text: str) -> list[Span]:
    """Words, numbers, clitics (`do`, `n't`) and punctuation marks. Only spacing is left out."""
    return list(_spans(text))


def _spans(text: str) -> Iterator[Span]:
    # By default, `regex` would hand the interpreter to other threads at every token.
    return map(regex.Match.span, _TOKEN.finditer(text, concurrent=False))


def sentences(text: str, language: str | None = None) -> Iterator[list[Span]]:
    """Yield the sentences of a text, each as the spans of its tokens."""
    ends = _sentence_ends(text, language or "en")
    held: list[Span] = []
    end = 0
    for span in _spans(text):
        if span[0] >= end or len(held) == MAX_SENTENCE:
            if held:
                yield held
            held = []
            while span[0] >= end:
                end = next(ends)
        held.append(span)
    if held:
        yield held


def forms_and_spaces(text: str, spans: Sequence[Span]) -> tuple[list[str], list[str]]:
    """A sentence's tokens, and what follows each: a single space for any spacing, or nothing."""
    spaces = [" " if this[1] < following[0] else "" for this, following in pairwise(spans)]
    return [text[start:end] for start, end in spans], [*spaces, " "]


def _sentence_ends(text: str, language: str) -> Iterator[int]:
    start = 0
    for end in _line_ends(text):
        while start < end:
            window = text[start : min(start + _WINDOW, end)]
            window = _QUOTED_OR_INCHES.sub(lambda m: "″" if m["mark"] else m[0], window)
            found = [part["end_index"] for part in get_sentence_boundaries(language, window)]
            # The last sentence of a window may go on in the next one.
            found = found[:-1]
            yield from (start + offset for offset in found)
            if start + len(window) == end:
                break
            start += found[-1] if found and found[-1] > _WINDOW // 2 else len(window)
        yield end
        start = end


def _line_ends(text: str) -> Iterator[int]:
    """Yield the line ends that also end a sentence, and then the end of the text.

    Lines that go on in lower case are wrapped prose only if they are written as prose: with a stop,
    and either a capital or a full first line. Notes and chat have a sentence a line.
    """
    start = 0
    for end in [*(match.end() for match in _LINE_END.finditer(text)), len(text)]:
        breaks = [match.end() for match in _SOFT_LINE_END.finditer(text, start, end)]
        if breaks and breaks[0] < end:
            first = text[start : breaks[0]].lstrip()
            begun = not first[:1].islower() or len(first) >= _FULL_LINE
            if not (begun and _STOP.search(text, start, end)):
                yield from (each for each in breaks if each < end)
        yield end
        start = end
