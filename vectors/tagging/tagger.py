"""The `Tagger`, which finds the targets in new text and gives each a sense."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from typing import Any

import numpy as np

from ...indexer import Index
from ...indexer.corpus import Sense, Source
from ...indexer.corpus.builder import CorpusBuilder
from ...indexer.corpus.glosses import describe
from ...indexer.support import Array, PathName, SensedexError, check_type
from ...indexer.text.analyzer import language_code
from ...indexer.text.parts_of_speech import open_class
from ...indexer.text.words import bare_word, word_part_of_speech
from ..disambiguator import Disambiguator, as_view, fit
from ..grain import by_supersense
from ..model import Model
from ..registry import make_model
from ..targets.lexicon import REMEMBERED
from ..targets.matching import Matcher
from ..view import View
from .answers import Tag, Tagged
from .passages import Excerpt, excerpt
from .selection import Selection, names_of
from .splitter import Passage, Splitter, gather

BATCH = 60_000
"""Tokens that a model is given at once."""


class Tagger:
    """A fitted model that finds its own targets. Once it has tagged a text, threads can share it.

    Args:
        index: An index, its path or a pack's, a training view, or a model that `fit` has fitted.
        model, backoff, window, seed, encoder, device: As for `fit`.
        language: The language of the text to tag. The default is the index's.
        model_settings: Settings that only this model has, such as `dimensions` for `ri`.

    >>> tagger = sensedex.Tagger("demo", model="tfidf", window=5)
    >>> tagger.tag("The bank approved the loan.")[0].sense
    'money'
    """

    def __init__(
        self,
        index: Disambiguator | View | Index | PathName,
        model: str | Model | None = None,
        *,
        language: str | None = None,
        backoff: bool = True,
        window: int | None = None,
        seed: int | None = None,
        encoder: str | None = None,
        device: str | None = None,
        **model_settings: Any,
    ) -> None:
        if not isinstance(index, Disambiguator):
            model = make_model(
                model, window=window, seed=seed, encoder=encoder, device=device, **model_settings
            )
            view = as_view(index)
            view.spare_jobs = [partial(job, language) for job in (_prepare_words, _prepare_finder)]
            index = fit(model, view, backoff=backoff)
        self.disambiguator, self.view = index, index.view
        self._language = language and language_code(language)
        self.view.check_use(index.model, self._language)
        with self.view.guard():
            self.matcher = Matcher(self.view, self._language)
        self._details = lru_cache(REMEMBERED)(self._look_up)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the settings and the index's place. The copy finds the fit in the cache."""
        fitted = self.disambiguator
        make = partial(Tagger, language=self._language, backoff=fitted.backoff)
        return make, (self.view, replace(fitted.model))

    def prepare(self) -> None:
        """Derive now all that would be derived when some text first needed it."""
        self.matcher.prepare()
        self.tag("This is one sentence. This is another.")
        builder = CorpusBuilder(Source("", "plain"))
        builder.text("")
        for word in _ambiguous_words(self.view):
            builder.target(builder.sentence(1, [bare_word(word), "again"]), word)
        self.disambiguator.rank(builder.flush())

    def tag(
        self,
        text: str,
        *,
        pretokenized: bool = False,
        unrelated: str | None = None,
        words: Iterable[str] = (),
        pos: Iterable[str] = (),
        top: int = 1,
        min_confidence: float = 0.0,
        grain: str = "fine",
    ) -> list[Tag]:
        """Find the inventory's words in a text, and give each a sense.

        Args:
            text: One document, of any length.
            pretokenized: Whether the text has a sentence a line, and spaces between its tokens.
            unrelated: `"paragraphs"` or `"lines"`, if each of those is an example on its own.
            words: Keep only these words, such as `"bank"` or `"bank.n"`.
            pos: Keep only these parts of speech, such as `"noun"`, `"v"` or `"ADJ"`.
            top: How many senses of each target to list in `Tag.top`, if more than one.
            min_confidence: Keep only answers at least this sure, from 0 to 1.
            grain: `"supersense"` chooses among WordNet's supersenses, each with the summed
                probability of its senses. `Tag.sense` is then the likeliest of those.

        >>> tags = sensedex.load("demo").tag("Cranes nest on the river bank.", words=["bank"])
        >>> [(tag.start, tag.end, tag.sense) for tag in tags]
        [(25, 29, 'river')]
        """
        chosen = Selection(words, pos, top, min_confidence, grain)
        splitter = Splitter(self.matcher.lexicon, pretokenized, unrelated)
        batches = self.excerpts(splitter.string(_checked(text)))
        with self.view.guard():
            return [tag for batch in self.answers(batches, chosen) for tag in batch.tags]

    def tag_many(
        self,
        texts: Iterable[Any],
        *,
        pretokenized: bool = False,
        unrelated: str | None = None,
        words: Iterable[str] = (),
        pos: Iterable[str] = (),
        top: int = 1,
        min_confidence: float = 0.0,
        grain: str = "fine",
    ) -> list[list[Tag]]:
        """Give each text the tags that `tag` would, but work on many at once, which is faster.

        `texts` is a list, a pandas column or any other iterable of strings. A missing value gets
        no tags. The other parameters are those of `tag`.

        >>> found = sensedex.load("demo").tag_many(["A muddy river bank.", None, "Banks lend."])
        >>> [[tag.sense for tag in tags] for tags in found]
        [['river'], [], ['money']]
        """
        if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1:
            kind = type(texts).__name__
            raise SensedexError(f"`texts` takes a list or one column of strings, not a {kind}")
        chosen = Selection(words, pos, top, min_confidence, grain)
        splitter = Splitter(self.matcher.lexicon, pretokenized, unrelated)
        listed = [_checked("" if _missing(t) else t, f"texts[{i}]") for i, t in enumerate(texts)]
        documents = (splitter.string(text, str(number)) for number, text in enumerate(listed))
        found: list[list[Tag]] = [[] for _ in listed]
        with self.view.guard():
            for batch in self.answers(self.document_excerpts(documents), chosen):
                for tag in batch.tags:
                    found[int(tag.source)].append(tag)
                    tag.source = ""
        return found

    def read(self, text: str, *, pretokenized: bool = False) -> Excerpt:
        """Make a text a corpus with its targets marked. `target_spans()` gives their offsets."""
        splitter = Splitter(self.matcher.lexicon, pretokenized)
        return self.match(excerpt(list(splitter.string(_checked(text)))))

    def match(self, corpus: Excerpt, *, join: bool = True) -> Excerpt:
        """Mark the inventory's words in a corpus as its targets.

        Without `join`, its tokens stay as they are, and one that has a lemma starts no multiword.
        """
        return self._marked(corpus, self.matcher.find(corpus, join_lemmatised=join), join)

    def _marked(self, corpus: Excerpt, found: tuple[Excerpt, Array], join: bool) -> Excerpt:
        matched = replace(found[0], word_probability=found[1], passages=corpus.passages)
        return matched.joined() if join and self.view.wordnet else matched

    @property
    def batch_size(self) -> int:
        """The tokens in a batch. A model that learns from the text is given all of it at once."""
        return sys.maxsize // 2 if self.disambiguator.model.transductive else BATCH

    def excerpts(self, passages: Iterable[Passage], path: str = "") -> Iterator[Excerpt]:
        """Gather passages into batches of whole texts, for `answers`."""
        for some in gather(passages, lambda passage: passage.tokens, self.batch_size):
            yield excerpt(some, path)

    def document_excerpts(
        self, documents: Iterable[Iterable[Passage]], path: str = ""
    ) -> Iterator[Excerpt]:
        """Do the same for many documents. A model that learns from the text gets each alone."""
        if self.disambiguator.model.transductive:
            return chain.from_iterable(self.excerpts(each, path) for each in documents)
        return self.excerpts(chain.from_iterable(documents), path)

    def answers(self, batches: Iterable[Excerpt], selection: Selection) -> Iterator[Tagged]:
        """Answer each batch, first finding its targets if it does not mark them."""
        return (self.answer(corpus, selection) for corpus in self._with_targets(iter(batches)))

    def _with_targets(self, batches: Iterator[Excerpt]) -> Iterator[Excerpt]:
        for corpus in batches:
            source = corpus.sources[corpus.text_source[0]]
            is_long = corpus.passages and corpus.tokens >= self.batch_size
            if is_long and self.matcher.is_costly and self.view.version is not None:
                yield from self._match_ahead(chain([corpus], batches))
            # A treebank marks a target only by giving its sense, so its targets are found anew.
            elif source.traits.treebank or source.format == "plain":
                yield self.match(corpus, join=bool(corpus.passages))
            else:
                yield corpus

    def _match_ahead(self, batches: Iterator[Excerpt]) -> Iterator[Excerpt]:
        """Have a second process find the next batches' words while this one scores."""
        from ...indexer.support.helper import map_ahead

        drawn: deque[Excerpt] = deque()
        # The passages are slow to pickle, and finding the words does not read them.
        bare = (drawn.append(corpus) or replace(corpus, passages=()) for corpus in batches)
        for found in map_ahead(partial(self.matcher.find, join_lemmatised=True), bare):
            yield self._marked(drawn.popleft(), found, join=True)

    def answer(self, corpus: Excerpt, selection: Selection) -> Tagged:
        """Rank the senses of the targets that a corpus has marked, and apply a selection."""
        ranking = self.disambiguator.rank(corpus)
        if selection.grain == "supersense":
            ranking = by_supersense(ranking, self.view.wordnet)
        words = ranking.batch.corpus.target_word
        confidence = ranking.confidence * corpus.word_probability
        keep = ranking.answered & (confidence.round(4) >= selection.min_confidence)
        if wanted := selection.words:
            keep &= words.apply(lambda word: not names_of(word).isdisjoint(wanted), bool)
        if selection.pos and corpus.targets:
            tags = corpus.pos.take(corpus.target_token)
            kinds = words.map(word_part_of_speech).fill(tags.map(open_class))
            if not (any(kinds.values) or any(tags.values)):
                raise SensedexError("`pos` needs parts of speech, and this index has none")
            keep &= kinds.apply(lambda kind: kind in selection.pos, bool)
        return Tagged(
            self.view, self._details, corpus, ranking, np.flatnonzero(keep), selection.top
        )

    def unknown(self, words: Iterable[str]) -> list[str]:
        """List those of a selection's words that nothing could be tagged as."""
        wordnet = self.view.wordnet
        return sorted(
            word
            for word in set(words)
            if word not in self._names
            and not (wordnet and (wordnet.keys(word) or wordnet.readings(word, morphology=False)))
        )

    @cached_property
    def _names(self) -> set[str]:
        return {name for word in self.view.inventory.words for name in names_of(word)}

    def describe(self, word: str, label: str) -> tuple[str, str]:
        """Give the synset's name and the gloss of a word's label, each empty if there is none."""
        return self._details(word, label)[:2]

    def _look_up(self, word: str, label: str) -> tuple[str, str, str, str]:
        wordnet = self.view.wordnet
        name, gloss = describe(Sense(word, label), self.view.inventory, wordnet)
        if not (wordnet and name):
            return name, gloss, "", ""
        synset = wordnet.synset(label)
        return name, gloss, synset.lexicographer_file, synset.ili


def _prepare_words(language: str | None, view: View) -> None:
    Matcher(view, language and language_code(language)).lexicon.prepare()


def _prepare_finder(language: str | None, view: View) -> None:
    _ = Matcher(view, language and language_code(language)).finder


def _ambiguous_words(view: View) -> Iterator[str]:
    """Yield a word of the inventory and one of the wordnet, which give a model its whole work."""
    inventory, wordnet = view.inventory, view.wordnet
    if len(inventory):
        examples = inventory.counts[inventory.start[:-1]]
        yield inventory.words[int(np.lexsort((examples, np.diff(inventory.start) > 1))[-1])]
    if wordnet:
        yield from islice((word for word in wordnet.words() if len(wordnet.keys(word)) > 1), 1)


def _checked(text: str, name: str = "text") -> str:
    check_type(name, text, str, "a string")
    try:
        text.encode()
    except UnicodeError:
        raise SensedexError(f"`{name}` has half of a surrogate pair in it") from None
    return text


def _missing(value: Any) -> bool:
    """Whether it is None, NaN or one of pandas's own marks for an empty cell."""
    if pandas := sys.modules.get("pandas"):
        return pandas.isna(value) is True
    return value is None or (isinstance(value, float) and value != value)
