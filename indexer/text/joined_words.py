"""Words in scripts that put no space around them: Chinese, Japanese, Thai, and Korean's particles.

With the `segmenter` extra, ICU's dictionaries tell where words end. Without it, rules do.
"""

from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property

import regex

from .normalise import compose
from .tokenise import UNSPACED, Span

# Thai is the first of them in Unicode, and a range is much quicker to search for than scripts.
has_joined_script = regex.compile(
    rf"[^\0-\u0dff](?<=[{UNSPACED}\p{{Katakana}}\p{{Hangul}}])"
).search

_SCRIPTS = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}})" for name in _SCRIPTS))

# Pronouns, particles and the like, which ICU often leaves on their neighbour: `吃了`, `很好`.
_CHINESE_FUNCTION_WORDS = "的了着著过過们們很不也都我你他她它这這那个個是在和吗嗎吧呢"
_JAPANESE_PARTICLES = "はがをにでともへのや"
_KOREAN_PARTICLES = regex.compile(
    "(?:들|이|가|은|는|을|를|의|에|에서|에게|께|께서|한테|와|과|도|만|로|으로|부터|까지|보다|처럼|마다|"
    "나|랑|하고|조차|밖에|입니다|이다|이에요|예요|였다|이었다|라고|라는){1,3}(?!\\p{Hangul})"
)
_KOREAN_ENDINGS = """
    다 고 게 지 지만 기 는 는다 는데 은 을 어 아 어요 아요 어서 아서 면 으면 습니다 겠다
    었다 았다 었어요 았어요 었습니다 았습니다
"""
# A Japanese verb's last kana, and what it becomes before ない, ます, ば, う, and in the past.
_GODAN = {
    "う": "わ い え お った",
    "く": "か き け こ いた",
    "ぐ": "が ぎ げ ご いだ",
    "す": "さ し せ そ した",
    "つ": "た ち て と った",
    "ぬ": "な に ね の んだ",
    "ぶ": "ば び べ ぼ んだ",
    "む": "ま み め も んだ",
    "る": "ら り れ ろ った",
}
_NEGATIVE = ("ない", "なかった", "なく", "なけれ", "ず")
_POLITE = ("ます", "ました", "ません", "ましょう", "たい", "ながら")
_ADJECTIVE_ENDINGS = ("く", "くて", "くない", "かった", "ければ")


def inflections(word: str) -> list[str]:
    """List a word and its regular forms, if it ends as a Japanese or Korean verb or adjective does.

    >>> "書いた" in inflections("書く"), "먹었다" in inflections("먹다")
    (True, True)
    """
    stem, last = word[:-1], word[-1:]
    endings: list[str] = []
    if last == "다":
        endings += _KOREAN_ENDINGS.split()
    elif last == "い":
        endings += _ADJECTIVE_ENDINGS
    elif last in _GODAN:
        a, i, e, o, past = _GODAN[last].split()
        endings += [past, past[0] + "てで"[past[1] == "だ"], f"{e}ば", f"{o}う", f"{a}れ", f"{a}せ"]
        endings += [*(a + end for end in _NEGATIVE), *(i + end for end in _POLITE)]
        if last == "る":  # spelling does not tell whether the verb is of the class that drops it
            endings += ["た", "て", "よう", "させ", *_NEGATIVE, *_POLITE]
    return [word, *(stem + ending for ending in endings if stem)]


class JoinedText:
    """A sentence, and the places in it at which a word can start or end."""

    def __init__(self, text: str) -> None:
        self.text = text

    def places(self, spelling: str) -> Iterator[Span]:
        """Yield every place at which the text has a spelling, as a word or not."""
        return (match.span() for match in regex.finditer(regex.escape(spelling), self.text))

    def joints(self, start: int, end: int, word: str) -> tuple[str, str]:
        """Describe how the word at a place meets the characters before and after it."""
        return f"{self.text[start - 1 : start]}\t{word}", f"{word}\t{self.text[end : end + 1]}"

    def is_word(self, start: int, end: int, word: str, known: Container[str] = ()) -> bool:
        """Tell whether a form of a word stands on its own at a place, and not inside another word.

        `known` has `joints` that labelled examples showed to be the word's edges.
        """
        before, after = self.joints(start, end, word)
        inflected = self.text[start:end] != word and _script(word[-1]) == "Hiragana"
        return (before in known or self._is_edge(start, start - 1, end - start)) and (
            after in known or inflected or self._is_edge(end, end, end - start)
        )

    def _is_edge(self, edge: int, outside: int, length: int) -> bool:
        text = self.text
        if edge in (0, len(text)):
            return True
        script, beyond = _script(text[2 * edge - 1 - outside]), _script(text[outside])
        if script != beyond:
            kana = {script, beyond} == {"Han", "Hiragana"}  # one word may have both: `出かける`
            if not kana or self._boundaries is None:
                return True
        if script == "Hangul":
            return outside == edge and bool(
                _KOREAN_PARTICLES.match(compose(text[edge : edge + 30]))
            )
        if not script:
            return not (text[edge - 1].isalnum() and text[edge].isalnum())
        if text[outside] in _CHINESE_FUNCTION_WORDS + _JAPANESE_PARTICLES:
            return True
        if self._boundaries is not None:
            return edge in self._boundaries
        return length > 1 and script != "Katakana"  # most single characters are parts of words

    @cached_property
    def _boundaries(self) -> frozenset[int] | None:
        segment = segmenter()
        return segment and frozenset(start for start, _ in segment(self.text))


@cache
def segmenter() -> Callable[[str], Iterator[Span]] | None:
    """Give ICU's word segmenter, if it is installed."""
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        return None
    return lambda text: WordBreaker(text, "und").segments()


def _script(character: str) -> str:
    found = _SCRIPT.match("ア" if character == "ー" else character)
    return (found and found.lastgroup) or ""
