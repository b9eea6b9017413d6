"""Inline tags: a sentence a line, in which `bank-2` is the word `bank` in its second sense."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING
from unicodedata import category, is_normalized

import numpy as np

from ...support import (
    Array,
    Column,
    Numbering,
    PathName,
    among,
    listed,
    log,
    offsets,
    owners,
    pick,
    read_lines,
)
from ...text.normalise import compose
from ...text.words import ELISION, bare_word
from .. import Corpus, Sense, Source
from ..builder import CHUNK_TOKENS
from .named import named_senses
from .numbered import NumberedWords, untagged
from .options import ReadOptions

if TYPE_CHECKING:
    from ..labels import Resolver

_OPENERS = '("[{“„«‘‚'
_CLOSERS = ')"]}”“»’,;:!?.…'
_BEFORE_CAPITAL = _OPENERS + ".!?:"
_WHOLE = re.compile(r"[^.]+(\.[^.]+)+\.|\w*&\w+;")  # U.S., and the treebank's &percnt;
_NUMBERED = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
# Not a tag: `GPT-3.5`, `4-by-4-foot`, and the treebank's lemmas with notes (``pět-1`5``, `Li-2;R`).
_TAG_END = re.compile(r"(?<=[^\d\s-])-[0-9]++(?![.,:/]\d|-(?!-)|[`\w]|;[A-Z]$)")
_ELISION = re.compile(ELISION)
_JOINERS = "-‐‑'’&._·\u200c\u200d"
_NAME = re.compile(r"(?i:covid)-19|.+[A-Z].*|[A-Z]-\d+|.*-(19|20)\d\d")  # MiG-29, F-16, mid-1990

MIN_TAGGED = 0.005
"""The least share of tagged tokens that makes a text file a corpus."""


def read(path: PathName, source: Source, options: ReadOptions) -> Iterator[Corpus]:
    lines = partial(read_lines, path, options.encoding)
    if not is_tagged(lines(), options.known) and (senses := named_senses(lines())):
        from ..labels import Resolver

        words = listed(dict.fromkeys(sense.word for sense in senses), 10)
        advice = "leave it so, or pass `format='text'` if they are ordinary words"
        log.warning(f"{path}: read the hyphenated forms of {words} as tags; {advice}")
        options = replace(options, known=Resolver(senses, language=options.language))
    return read_inline(lines(), source, options)


def is_tagged(lines: Iterator[str], known: "Resolver | None" = None) -> bool:
    """Whether there are enough tags. `COVID-19` is none, but `MS-1` is if `MS-2` occurs too."""
    tags: Counter[str] = Counter()
    total = named = 0
    while batch := [line[:100_000] for line in islice(lines, 1000)]:
        strings = "".join(batch).split()
        if senses := _known_tags(set(strings), known):
            named += sum(token in senses for s in strings for token in _split_known(s, senses))
        total += len(strings)
        tokens = (token for string in strings if "-" in string for token in _split_marks(string))
        tags.update(token for token in tokens if untagged(token) != token)
        numbers = Counter(map(untagged, tags))
        likely = tags.keys() - NumberedWords().names(tags)
        sure = [tag for tag in likely if numbers[untagged(tag)] > 1 or not _NAME.fullmatch(tag)]
        if (found := max(named, sum(tags[tag] for tag in sure))) and found >= MIN_TAGGED * total:
            return True
    return False


def read_inline(
    lines: Iterable[str], source: Source, options: ReadOptions | None = None
) -> Iterator[Corpus]:
    """Read tagged lines. Blank lines end texts, and a text is named after its first line."""
    text, tags = 0, _Tags(source, options or ReadOptions())
    numbered, ended = enumerate(map(str.split, lines), 1), False
    rows: list[int] = []

    def sentences() -> Iterator[list[str]]:
        """Yield a chunk's, one at a time: their strings are numbered sooner while still fresh."""
        nonlocal text, ended
        size = 0
        for number, row in numbered:
            text = (text or number) if row else 0
            if row:
                rows.extend((number, text, size))
                size += len(row)
                yield row
            if size >= CHUNK_TOKENS:
                return
        ended = True

    while not ended:
        rows.clear()
        numbering = Numbering()
        yield _chunk(numbering(chain.from_iterable(sentences())), numbering, rows, source, tags)


class _Tags:
    """Reads the tags of one file. Where its format was named, all are taken as they are written."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.path, self.options, self.words = source.path, options, NumberedWords()

    def forms(self, counts: dict[str, int], known: dict[str, Sense]) -> dict[str, str]:
        """Find the tags among counted tokens, and give each its form. Names keep their numbers."""
        names = set() if self.options.format else self.words.names(counts, bool(known))
        names -= known.keys()
        tagged = (untagged(token) != token for token in counts if token not in names)
        if not (known or any(tagged)):
            names = set()  # what made it a corpus must be its tags
        if names:
            self._notice(f"read as names, not as tags: {listed(sorted(names), 10)}")

        def form(token: str) -> str:
            if token in known:
                return _form(token, known[token])
            return token if token in names else untagged(token)

        return {token: bare for token in counts if len(bare := form(token)) != len(token)}

    def senses(self, words: Column, tags: Column, inside: set[str]) -> tuple[Column, Column]:
        """Give each target its word and label: those of `bank-2` for `Banks-2`."""
        numbered = {word for tag in tags.values if (word := untagged(tag)) != tag}
        bases = self.words.base_words(self.options.language, inside)
        if not (bases := {form: base for form, base in bases.items() if form in numbered}):
            return words, tags
        self._notice(f"read {listed([f'{form} as {base}' for form, base in bases.items()], 10)}")

        def label(tag: str) -> str:
            word = untagged(tag)
            return bases.get(word, word) + tag[len(word) :]

        return words.map(lambda word: bases.get(word, word)), tags.map(label)

    def notice_unread(self, forms: Iterable[str], known: Iterable[Sense]) -> None:
        """Name what may be a new or mistyped label of a word whose labels are names."""
        words = {bare_word(s.word).lower() for s in known if not _NUMBERED.search(s.label)}
        split = (form.partition("-") for form in forms) if words else ()
        if unread := ["".join(parts) for parts in split if parts[2] and parts[0].lower() in words]:
            log.warning(
                f"{self.path}: no sense is called so, and these are read as ordinary words: "
                f"{listed(unread, 10)}; correct them, or add a new sense by a table or a glossary"
            )

    def _notice(self, what: str) -> None:
        advice = "leave it so, or pass `format='inline'` to take every tag as it is written"
        log.warning(f"{self.path}: {what}; {advice}")


def _chunk(
    strings: Array, numbering: Numbering, rows: list[int], source: Source, tags: _Tags
) -> Corpus:
    """`rows` has three numbers for each sentence: its line, its text, and its first string.

    Strings, tokens and forms share one numbering, so that a plain word is looked up only once.
    """
    numbers, texts, first = np.array(rows, np.int64).reshape(-1, 3).T
    tokens, string_start, known = _tokens(strings, numbering, tags.options.known)
    spaced = np.zeros(len(tokens), np.int32)
    spaced[string_start[1:] - 1] = 1
    spellings, uses = numbering.values(), np.bincount(tokens)
    unusual = _in_order(tokens[~_marks(spellings, str.isalnum)[tokens]])
    counts = {spellings[id]: int(uses[id]) for id in unusual.tolist() if "-" in spellings[id]}
    bare = tags.forms(counts, known)
    form_of = np.arange(len(spellings), dtype=np.int32)
    form_of[numbering(bare)] = numbering(bare.values())
    forms = _column(form_of[tokens], numbering.values())
    targets = np.flatnonzero(form_of[tokens] != tokens)
    sentence_start = string_start[np.append(first, len(strings))]
    capitals = targets[forms.take(targets).apply(str.istitle, bool)]
    after_word = forms.take(capitals - 1).apply(lambda form: form[-1] not in _BEFORE_CAPITAL, bool)
    inside = set(forms.take(capitals[after_word & ~among(capitals, sentence_start)]).values)
    marked = _column(tokens[targets], spellings)
    unknown = marked.map(lambda token: _form(token, known[token]) if token in known else token)
    words, labels = tags.senses(forms.take(targets), unknown, inside)
    if known:
        tags.notice_unread(forms.values, known.values())
        none = Sense("", "")
        words = marked.map(lambda token: known.get(token, none).word).fill(words)
        labels = marked.map(lambda token: known.get(token, none).label).fill(labels)
    names, text_start = np.unique(texts, return_index=True)
    return Corpus(
        sources=(source,),
        text_source=np.zeros(len(names), np.int32),
        text_name=Column.of(map(str, names.tolist())),
        text_start=np.append(text_start, len(numbers)),
        sentence_line=numbers.astype(np.int32),
        sentence_start=sentence_start,
        form=forms,
        space=Column(spaced, ["", " "]),
        lemma=Column.constant("", len(tokens)),
        pos=Column.constant("", len(tokens)),
        target_token=targets,
        target_id=Column.constant("", len(targets)),
        target_word=words,
        part_start=np.zeros(len(targets) + 1, np.int64),
        gold_start=np.arange(len(targets) + 1),
        part_token=np.zeros(0, np.int64),
        gold_word=words,
        gold_label=labels,
        gold_gloss=Column.constant("", len(targets)),
    )


def _tokens(
    strings: Array, numbering: Numbering, resolver: "Resolver | None"
) -> tuple[Array, Array, dict[str, Sense]]:
    """Cut numbered strings into tokens. Also give each string's first, and the known tags."""
    spellings = numbering.values()
    known = _known_tags(spellings, resolver)
    plain = _marks(spellings, str.isalnum)
    if not is_normalized("NFC", " ".join(spellings)):
        plain[:] = False
    split = [_split_known(compose(spellings[id]), known) for id in np.flatnonzero(~plain).tolist()]
    sizes = plain.astype(np.int64)
    sizes[~plain] = list(map(len, split))
    pieces = owners(offsets(sizes))
    pieces[~plain[pieces]] = numbering(chain.from_iterable(split))
    if len(pieces) == len(spellings):  # the text was cut into tokens already
        return pieces[strings], np.arange(len(strings) + 1), known
    chosen, string_start = pick(offsets(sizes), strings)
    return pieces[chosen], string_start, known


def _marks(strings: list[str], test: Callable[[str], object]) -> Array:
    return np.fromiter(map(test, strings), bool, len(strings))


def _in_order(ids: Array) -> Array:
    """List the distinct ids in the order in which they first come."""
    first = np.full(ids.max(initial=0) + 1, len(ids))
    np.minimum.at(first, ids, np.arange(len(ids)))
    return ids[np.sort(first[first < len(ids)])]


def _column(ids: Array, spellings: list[str]) -> Column:
    """Make the column that `Column.of` would make of these strings."""
    used, places = _in_order(ids), np.zeros(len(spellings), np.int32)
    places[used] = np.arange(len(used))
    return Column(places[ids], list(map(spellings.__getitem__, used.tolist())))


def _known_tags(strings: Iterable[str], known: "Resolver | None") -> dict[str, Sense]:
    """The strings that name a known sense, as they are or without the marks around them."""
    hyphenated = [compose(string) for string in strings if "-" in string] if known else []
    tokens = {token for string in hyphenated for token in (string, *_strip_marks(string))}
    return {token: sense for token in tokens if known and (sense := known.read_tag(token))}


def _form(tag: str, sense: Sense) -> str:
    """The word of a known tag, as the text spells it: `Banks` from `Banks-river`."""
    word, written = bare_word(sense.word), tag.partition("-")[0]
    return written if word.isalpha() and written.isalpha() else word


def _split_known(string: str, tags: dict[str, Sense]) -> list[str]:
    """Split a string as `_split_marks` does, but keep a known tag whole."""
    if string in tags:
        return [string]
    pieces = _strip_marks(string) if tags else []
    return pieces if tags.keys() & pieces else _split_marks(string)


def _split_marks(string: str) -> list[str]:
    """Split off what people type against a word, as in `(bank-2),` and `bank-2's`."""
    pieces: list[str] = []
    done = low = 0
    for tag in _TAG_END.finditer(string):
        start, low = _word_start(string, low, tag.start()), tag.end()
        if _LETTER.search(string, start, tag.start()):
            pieces += [*_strip_marks(string[done:start]), string[start : tag.end()]]
            done = tag.end()
    return pieces + _strip_marks(string[done:])


def _word_start(string: str, low: int, end: int) -> int:
    """Where the word before a tag begins: after any script's punctuation, or an elided `l'`."""
    start = end
    while start > low and (string[start - 1] in _JOINERS or category(string[start - 1])[0] != "P"):
        if string.endswith(("--", ".."), low, start):
            break
        start -= 1
    while start < end and string[start] in "-_.'’`":
        start += 1
    return elided.end() if (elided := _ELISION.match(string, start, end)) else start


def _strip_marks(string: str) -> list[str]:
    opened = string.lstrip(_OPENERS)
    core = opened.rstrip(_CLOSERS)
    if core == string or not core or _WHOLE.fullmatch(string):
        return [string] if string else []
    return [*string[: len(string) - len(opened)], core, *opened[len(core) :]]
