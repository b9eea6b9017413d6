"""Which of the inventory's words a form can be."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import accumulate, filterfalse
from operator import add
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...indexer.corpus import Corpus
from ...indexer.support import Array, Arrays, Column
from ...indexer.text.joined_words import has_joined_script
from ...indexer.text.lemmatise import LONGEST
from ...indexer.text.normalise import merge_variants
from ...indexer.text.occurrences import cut_at, pieces_of
from ...indexer.text.tokenise import Span, token_spans
from ...indexer.text.words import bare_word
from ..view import View
from .joined_lexicon import JoinedLexicon

REMEMBERED = 2**16
"""How many forms' results are cached. The bound keeps memory flat on endless input."""

_JOINT = re.compile(r"[-_ ]")
_ONE_WORD = re.compile("[a-z]*")
_COMPOUND = re.compile(r"[\w‐‑'’&-]+")


class Analysis(NamedTuple):
    """A word of the inventory that a form can be."""

    word: str
    share: float
    """How likely the word is among those of its form, before any context is seen."""


class Tokens(Protocol):
    """What is read of some sentences to find their words. A `Corpus` has it."""

    @property
    def form(self) -> Column: ...

    @property
    def space(self) -> Column: ...

    @property
    def sentence_start(self) -> Array: ...


class Lexicon(ABC):
    """A look-up from forms, and from runs of forms, to the inventory's words."""

    JOINTS = re.compile(r"[-‐‑'’&_](?<=\w.)(?=\w)")
    """What may part a token into words, as it does when a table's target is looked for."""

    def __init__(self, view: View, language: str | None) -> None:
        self.view, self.language = view, language
        self.analyses = lru_cache(REMEMBERED)(self._analyses)
        """List the words that a form or a run of forms can be, the likeliest first."""
        self._key = lru_cache(REMEMBERED)(self._phrase_key)
        self._keys_between_spaces = lru_cache(REMEMBERED)(self._token_keys)
        self.joined = JoinedLexicon(view, self._entries)

    @abstractmethod
    def _weights(self, form: str) -> Mapping[str, float]:
        """Give each word that a form can be a weight."""

    @abstractmethod
    def _base(self, form: str) -> str:
        """Reduce a form to a string that it shares with its inflections."""

    @abstractmethod
    def _entries(self) -> Iterable[str]:
        """List the spellings of the words."""

    def phrases(self, corpus: Tokens) -> Iterator[tuple[int, int, tuple[Analysis, ...]]]:
        """Yield each run of tokens that can be one word, from the left and the longest first."""
        whole, beginnings = self._phrases
        if not whole:
            return
        firsts = corpus.form.apply(lambda form: self._key(form) in beginnings, bool).nonzero()[0]
        if not len(firsts):
            return
        forms, spaces = list(corpus.form), list(corpus.space)
        keys = corpus.form.apply(self._key, object).tolist()
        limits = corpus.sentence_start[corpus.sentence_start.searchsorted(firsts, "right")]
        for first, limit in zip(firsts.tolist(), limits.tolist(), strict=True):
            key, end, ends = keys[first], first + 1, []
            while end < limit and key in beginnings:
                # Another tokeniser may have made a token of a word's own hyphen.
                end += forms[end] == "-" and end + 1 < limit and not spaces[end - 1] + spaces[end]
                key, end = f"{key} {keys[end]}", end + 1
                if key in whole:
                    ends.append(end)
            for end in reversed(ends):
                text = "".join(map(add, forms[first:end], spaces[first:end])).rstrip()
                if analyses := self.analyses(text):
                    yield first, end, analyses

    def prepare(self) -> None:
        """Derive what is otherwise derived when a text first needs it."""
        _ = self._seen, self._phrases, self.joined.joints

    def tokens(self, text: str, spans: list[Span]) -> list[Span]:
        """Cut a sentence's tokens where only a part is a word, as in `river-bank` and `배를`."""
        start, end = spans[0][0], spans[-1][1]
        edges: list[int] = []
        for joint in self.JOINTS.finditer(text, start, end):
            first, last = spans[bisect_left(spans, (joint.start() + 1,)) - 1]
            if self._is_compound(text[first:last]):
                edges += joint.span()
        if not (sentence := text[start:end]).isascii() and has_joined_script(sentence):
            edges += (start + edge for place, _ in self.joined.find(sentence) for edge in place)
        return cut_at(spans, edges) if edges else spans

    def _is_compound(self, form: str) -> bool:
        if len(form) > LONGEST or not _COMPOUND.fullmatch(form) or self.analyses(form):
            return False
        return any(self.analyses(form[a:b]) for a, b in pieces_of(form, [(0, len(form))]))

    def spelt(self, lemma: str) -> list[str]:
        """List the training words that have this very lemma, the most frequent first."""
        lemma = self._merged(lemma)
        seen = self._seen.get(lemma, {})
        words = [word for word in seen if self._merged(bare_word(word)) == lemma]
        return sorted(words, key=lambda word: -seen[word])

    def _merged(self, form: str) -> str:
        return merge_variants(form) if self.view.analyzer.merge_variants else form

    def _analyses(self, form: str) -> tuple[Analysis, ...]:
        weights = self._weights(form) if len(form) <= LONGEST else {}
        total = sum(weights.values())
        ranked = sorted(weights, key=lambda word: -weights[word])
        return tuple(Analysis(word, weights[word] / total) for word in ranked)

    def _phrase_key(self, form: str) -> str:
        return " ".join(map(self._base, filter(None, _JOINT.split(form[:LONGEST])))) or form

    def _keys_of(self, text: str) -> str:
        return " ".join(filter(None, map(self._keys_between_spaces, text.split(" "))))

    def _token_keys(self, text: str) -> str:
        return " ".join([self._key(text[start:end]) for start, end in token_spans(text)])

    @cached_property
    def _phrases(self) -> tuple[frozenset[str], frozenset[str]]:
        def derive() -> Arrays:
            several = filterfalse(_ONE_WORD.fullmatch, self._entries())
            several = (entry for entry in several if " " in entry or not has_joined_script(entry))
            whole = {keys for keys in map(self._keys_of, several) if " " in keys}
            beginnings = {
                beginning
                for keys in whole
                for beginning in accumulate(keys.split(" ")[:-1], "{} {}".format)
            }
            return {"whole": sorted(whole), "beginnings": sorted(beginnings)}

        found = self.view.cache.get("phrases", self.settings, derive)
        return frozenset(found["whole"]), frozenset(found["beginnings"])

    @property
    def settings(self) -> list[Any]:
        """What anything derived from the lexicon depends on, besides the training corpus."""
        return [self.language, self.view.wordnet]

    @cached_property
    def _seen(self) -> Mapping[str, Mapping[str, int]]:
        """For each spelling of a labelled target in training, how often it was each word."""
        table = self.view.cache.get("spellings", self.settings, self._count_spellings)
        seen: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for form, word, n in zip(
            table["form"], table["word"], table["count"].tolist(), strict=True
        ):
            seen[form][word] = n
        return dict(seen)

    def _count_spellings(self) -> Arrays:
        corpus = self.view.corpus
        forms = list(corpus.form.take(corpus.target_token))
        for target in np.flatnonzero(np.diff(corpus.part_start)).tolist():
            tokens = corpus.tokens_of(target)
            forms[target] = "".join(corpus.form[i] + corpus.space[i] for i in tokens).rstrip()
        words = set(self.view.inventory.words) - _mostly_untagged(corpus)
        pairs = zip(map(forms.__getitem__, corpus.gold_target), corpus.gold_word, strict=True)
        counted = Counter(pairs)
        # A glossary's word may have no example.
        counted.update(
            (bare_word(word), word) for word in sorted(words - set(corpus.gold_word.values))
        )
        counts: Counter[tuple[str, str]] = Counter()
        for (form, word), count in counted.items():
            for spelling in self._spellings(form, word) if word in words else ():
                counts[spelling, word] += count
        return {
            "form": [form for form, _ in counts],
            "word": [word for _, word in counts],
            "count": np.array(list(counts.values()), np.int64),
        }

    @abstractmethod
    def _spellings(self, form: str, word: str) -> Iterable[str]:
        """List the spellings to remember for a target that had this form and this word."""


def _mostly_untagged(corpus: Corpus) -> set[str]:
    """Find the words that a treebank tags in under a tenth of their occurrences.

    It numbers only some meanings of a spelling, such as English `to` in Czech text, so that in new
    text the spelling is far more likely to be the word that has no number.
    """
    if not corpus.targets:
        return set()
    running = np.array([source.traits.running_text for source in corpus.sources])
    texts = corpus.sentence_text[corpus.target_sentence]
    annotated = running[corpus.text_source] & (np.bincount(texts, minlength=corpus.texts) > 0)
    tokens = np.flatnonzero(annotated[corpus.sentence_text[corpus.token_sentence]])
    if corpus.wordnet or annotated[texts].sum() < len(tokens) / 20:
        return set()  # only chosen words were tagged, and perhaps only some of their occurrences
    spelt, tagged = (
        Counter(corpus.lemma.fill(corpus.form).take(tokens)),
        Counter(corpus.target_word),
    )
    return {word for word, count in tagged.items() if count < spelt[word] / 10}
