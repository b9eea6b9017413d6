"""Finding the inventory's words in text, and marking them as targets."""

from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from ...indexer.corpus import Corpus, concatenate
from ...indexer.support import Array, Arrays, Column, batches, offsets, pick, spans
from ...indexer.text.lemmatise import lemmatiser
from ...indexer.text.words import bare_word
from ..view import View
from .corpus_lexicon import CorpusLexicon
from .english.finder import EnglishFinder
from .english.lexicon import EnglishLexicon
from .finder import Finder
from .foreign_lexicon import ForeignLexicon
from .lexicon import Lexicon

C = TypeVar("C", bound=Corpus)


class Matcher:
    """Decides which tokens of a corpus are targets, and which word each one is."""

    def __init__(self, view: View, language: str | None = None) -> None:
        self.view = view
        self.lexicon = _make_lexicon(view, language)

    def __reduce__(self) -> tuple[type["Matcher"], tuple[View, str | None]]:
        return Matcher, (self.view, self.lexicon.language)

    @property
    def is_costly(self) -> bool:
        """Whether finding the words of a text takes about as long as scoring them does."""
        return isinstance(self.lexicon, EnglishLexicon)

    def match(self, corpus: C) -> C:
        """Mark a corpus's targets afresh, as `find` does."""
        return self.find(corpus)[0]

    def find(self, corpus: C, *, join_lemmatised: bool = False) -> tuple[C, Array]:
        """Mark a corpus's targets afresh, and give the probability that each one's word is right.

        Lemmas and tags are added if training has them, and those that tokens come with are trusted.
        A token that has a lemma starts no multiword, unless `join_lemmatised` is set.
        """
        if not corpus.tokens:
            return corpus, np.zeros(0)
        choices = self.finder.choose(corpus, corpus.lemma.apply(bool, bool) & (not join_lemmatised))
        words = Column.of(choices.words.tolist())
        targets = words.apply(bool, bool).nonzero()[0]
        parts, part_start = spans(targets + 1, targets + choices.lengths[targets])
        none = Column.constant("", 0)
        matched = replace(
            corpus,
            lemma=corpus.lemma.fill(self._lemmas(corpus, words)),
            pos=corpus.pos.fill(choices.tags),
            target_token=targets,
            target_id=Column.constant("", len(targets)),
            target_word=words.take(targets),
            part_start=part_start,
            part_token=parts,
            gold_start=np.zeros(len(targets) + 1, np.int64),
            gold_word=none,
            gold_label=none,
            gold_gloss=none,
        )
        return matched, choices.probabilities[targets].clip(0, 1)

    def prepare(self) -> None:
        """Derive all that matching needs of the training corpus, so that the cache has it."""
        self.lexicon.prepare()
        _ = self.finder, self._has_lemmas

    @cached_property
    def finder(self) -> EnglishFinder | Finder:
        lexicon = self.lexicon
        return EnglishFinder(lexicon) if isinstance(lexicon, EnglishLexicon) else Finder(lexicon)

    def _lemmas(self, corpus: Corpus, words: Column) -> Column:
        if self.view.wordnet:
            return words.map(lambda word: bare_word(word).replace(" ", "_"))
        if self._has_lemmas:
            return words.map(bare_word).fill(corpus.form.map(lemmatiser(self.lexicon.language)))
        return corpus.lemma

    @cached_property
    def _has_lemmas(self) -> bool:
        def derive() -> Arrays:
            lemmas = self.view.corpus.lemma.apply(bool, bool)
            return {"mostly": np.array([2 * lemmas.sum() > len(lemmas)])}

        return bool(self.view.cache.get("has-lemmas", None, derive)["mostly"][0])


def _make_lexicon(view: View, language: str | None) -> Lexicon:
    if not (wordnet := view.wordnet):
        return CorpusLexicon(view, language or view.analyzer.language)
    return (EnglishLexicon if wordnet.language == "en" else ForeignLexicon)(view, wordnet)


def with_found_targets(view: View, corpus: Corpus) -> Corpus:
    """Mark the inventory's words as unlabelled targets, in those texts that have no target."""
    bare = np.bincount(corpus.sentence_text[corpus.target_sentence], minlength=corpus.texts) == 0
    sentences = np.flatnonzero(bare[corpus.sentence_text])
    if not len(sentences):
        return corpus
    matcher = Matcher(view)
    sizes = offsets(np.diff(corpus.sentence_start)[sentences])
    found = concatenate(matcher.match(corpus.select(sentences[s])) for s in batches(sizes, 50_000))
    tokens, _ = pick(corpus.sentence_start, sentences)
    heads = np.concatenate([corpus.target_token, tokens[found.target_token]])
    order = np.argsort(heads, kind="stable")
    parts, part_start = pick(
        offsets(np.concatenate([np.diff(corpus.part_start), np.diff(found.part_start)])), order
    )
    rows = np.arange(corpus.tokens)
    rows[tokens] = corpus.tokens + np.arange(len(tokens))
    return replace(
        corpus,
        lemma=_stack(corpus.lemma, found.lemma, rows),
        pos=_stack(corpus.pos, found.pos, rows),
        target_token=heads[order],
        target_id=_stack(corpus.target_id, found.target_id, order),
        target_word=_stack(corpus.target_word, found.target_word, order),
        part_start=part_start,
        part_token=np.concatenate([corpus.part_token, tokens[found.part_token]])[parts],
        gold_start=offsets(np.pad(np.diff(corpus.gold_start), (0, found.targets))[order]),
    )


def _stack(upper: Column, lower: Column, rows: Array) -> Column:
    """Take these rows of one column on top of another."""
    ids = np.concatenate([upper.ids, lower.ids + len(upper.values)])
    return Column(ids[rows], [*upper.values, *lower.values]).map(str)
