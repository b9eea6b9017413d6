"""Choosing each token's word in any language, by frequency and, if training has them, by tags."""

from functools import lru_cache
from itertools import accumulate

import numpy as np

from ...indexer.corpus import Corpus
from ...indexer.support import Array, Column, offsets, owners, pick
from ...indexer.text.joined_words import has_joined_script
from ...indexer.text.parts_of_speech import open_class
from ...indexer.text.words import word_part_of_speech
from .choices import Choices
from .lexicon import REMEMBERED, Lexicon
from .pos_tagger import PosTagger

_FREQUENCY_WEIGHT = 0.3  # a tagger knows frequent forms already, so frequency only tips the balance


class Finder:
    """Finds the words of a corpus, a glossary, or a wordnet that is not English."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.tagger = lexicon, PosTagger(lexicon.view)
        self._classes = np.array([open_class(tag) for tag in self.tagger.tags], str)
        self._fits = lru_cache(REMEMBERED)(self._fitting_tags)
        self._given = lru_cache(REMEMBERED)(self._given_word)

    def choose(self, corpus: Corpus, apart: Array) -> Choices:
        """Choose each token's word. The tokens marked `apart` start no multiword."""
        posteriors = self.tagger.probabilities(corpus) if self.tagger.tags else None
        choices = self._single_words(corpus, posteriors)
        self._joined_words(corpus, choices, apart)
        for token in corpus.lemma.apply(bool, bool).nonzero()[0].tolist():
            choices.words[token] = self._given(corpus.lemma[token], corpus.pos[token])
            choices.probabilities[token] = 1
        free = 0
        for first, end, analyses in () if apart.all() else self.lexicon.phrases(corpus):
            if first >= free and not apart[first]:
                choices.join(first, free := end, *analyses[0])
        if posteriors is not None:
            words = Column.of(choices.words.tolist())
            fits = np.array([self._fits(word) for word in words.values])[words.ids]
            choices.tags = Column((posteriors + fits).argmax(axis=1), self.tagger.tags)
        return choices

    def _single_words(self, corpus: Corpus, posteriors: Array | None) -> Choices:
        by_form = [self.lexicon.analyses(form) for form in corpus.form.values]
        every = [analysis for analyses in by_form for analysis in analyses]
        rows, start = pick(offsets(list(map(len, by_form))), corpus.form.ids)
        token = owners(start)
        scores = np.array([analysis.share for analysis in every])[rows]
        if posteriors is not None and every:
            fits = np.array([self._fits(analysis.word) for analysis in every])[rows]
            scores = scores**_FREQUENCY_WEIGHT * (posteriors[token] * fits).sum(axis=1)
        if any(corpus.pos.values):
            own = np.array([word_part_of_speech(analysis.word) for analysis in every], str)[rows]
            given = corpus.pos.apply(open_class, "U1")[token]
            scores *= (own == given) | (own == "") | (given == "")
        totals = np.bincount(token, scores, corpus.tokens)
        found = totals.nonzero()[0]
        best = np.lexsort((-scores, token))[start[found]]
        choices = Choices(np.full(corpus.tokens, "", object), np.zeros(corpus.tokens), corpus.pos)
        choices.words[found] = np.array([analysis.word for analysis in every], object)[rows[best]]
        choices.probabilities[found] = scores[best] / totals[found]
        return choices

    def _joined_words(self, corpus: Corpus, choices: Choices, apart: Array) -> None:
        """Choose afresh in scripts that join their words, where a token may be a part of one."""
        joined = corpus.form.apply(lambda form: bool(has_joined_script(form)), bool) & ~apart
        if not joined.any():
            return
        choices.words[joined] = ""
        for sentence in np.unique(corpus.token_sentence[joined]).tolist():
            tokens = range(*corpus.sentence_start[sentence : sentence + 2])
            pieces = [corpus.form[token] + corpus.space[token] for token in tokens]
            starts = dict(zip(accumulate(map(len, pieces), initial=0), tokens, strict=False))
            ends = {start + len(corpus.form[token]): token + 1 for start, token in starts.items()}
            for (start, end), spelling in self.lexicon.joined.find("".join(pieces)):
                analyses = self.lexicon.analyses(spelling)
                if analyses and start in starts and end in ends and not apart[starts[start]]:
                    choices.join(starts[start], ends[end], *analyses[0])

    def _fitting_tags(self, word: str) -> Array:
        if (seen := self.tagger.seen_with(word)) is not None:
            return seen
        fits = self._classes == word_part_of_speech(word)
        return fits if word_part_of_speech(word) and fits.any() else np.ones_like(fits)

    def _given_word(self, lemma: str, tag: str) -> str:
        words = self.lexicon.spelt(lemma)
        if lemma in words:
            return lemma
        fitting = [word for word in words if word_part_of_speech(word) == open_class(tag)]
        return next(iter(fitting if tag and self.lexicon.view.wordnet else fitting or words), "")
