"""A corpus seen by places: what it has at each, and what the store should keep of it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from ...corpus import Corpus
from ...corpus.labels.addresses import Addresses, Place
from ...corpus.lines import cut_lines
from ...support import Array, Column
from .history import History
from .store import Context, Row


class Located:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.addresses = corpus, Addresses(corpus)
        self._first, self._last = corpus.target_edges()
        self._by_word: dict[str, dict[Place, int]] = {}

    def targets(self, word: str) -> dict[Place, int]:
        """Find the word's targets, by their places."""
        if word not in self._by_word:
            own = self._targets_by_word.get(word, np.zeros(0, np.int64))
            places = self.addresses.places(self._first[own], self._last[own] + 1)
            self._by_word[word] = dict(zip(places, own.tolist(), strict=True))
        return self._by_word[word]

    def sample(self, history: History) -> set[Place]:
        """Find the places in a word's history that are a random sample of this corpus."""
        places = list(history.labels)
        present = set(compress(places, (self.addresses.tokens(places)[0] >= 0).tolist()))
        return history.sample(self.corpus.tokens, present)

    def rows(self, word: str, place: Place) -> list[Row]:
        """List the senses that the corpus has at a place."""
        corpus, target = self.corpus, self.targets(word).get(place)
        if target is None:
            return []
        drawn = corpus.tokens if corpus.drawn[target] else 0
        return [
            Row(place, self._origins[row], corpus.gold_label[row], corpus.gold_gloss[row], drawn)
            for row in range(corpus.gold_start[target], corpus.gold_start[target + 1])
        ]

    def senses(self, word: str, place: Place) -> set[str]:
        return {row.label for row in self.rows(word, place)}

    def is_guess(self, word: str, place: Place) -> bool:
        """Tell whether the label at a place is a model's."""
        target = self.targets(word).get(place)
        return target is not None and bool(self.corpus.by_model[target])

    def contexts(self, word: str, places: Sequence[Place]) -> Iterator[tuple[Place, Context]]:
        """Describe places that the corpus has."""
        corpus, (first, end) = self.corpus, self.addresses.tokens(places)
        sentences: Array = np.searchsorted(corpus.sentence_start, first, "right") - 1
        lines = cut_lines(corpus, sentences, first, end, corpus.tokens)
        for place, sentence, line in zip(places, sentences.tolist(), lines, strict=True):
            before = line.left + line.spacing[0]
            text = before + line.match + line.spacing[1] + line.right
            metadata = corpus.text_metadata[int(corpus.sentence_text[sentence])]
            marked, source = place in self.targets(word), corpus.place(sentence)
            source = source.encode(errors="replace").decode()  # a file's name need not be UTF-8
            yield place, Context(marked, text, line.match, source, metadata, len(before))

    @cached_property
    def _targets_by_word(self) -> dict[str, Array]:
        words = self.corpus.target_word
        ends = np.cumsum(np.bincount(words.ids, minlength=len(words.values)))
        runs = np.split(np.argsort(words.ids, kind="stable"), ends)
        return dict(zip(words.values, runs, strict=False))

    @cached_property
    def _origins(self) -> Column:
        return self.corpus.origins().map(lambda name: name.encode(errors="replace").decode())
