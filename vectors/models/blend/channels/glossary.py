"""The context against a sense's own name and gloss, which needs no example."""

from collections.abc import Sequence
from functools import cache
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array

from .....indexer.corpus import Corpus, Sense
from .....indexer.support import Array, Arrays
from .....indexer.text.sense_keys import key_word
from .....indexer.text.words import bare_word
from ....algebra.products import dense_dots, sparse_dots
from ....algebra.weighting import unit_rows
from ....batch import make_batch
from ....features.contexts import Contexts
from ....features.hashing import find, hashes
from ....features.letter_grams import context_grams, text_grams, vocabulary, weighted
from ....targets.matching import with_found_targets
from ....view import View
from ..self_teaching import settle, widen
from .channel import Channel, Examples, Fold, Learnt

_BLOCK = 16_000  # candidates
# A gloss's mean cosine with the text is taken off its scores, up to this. More than that is no
# chance likeness: the text is about that sense.
_MOST_CHANCE = 0.05
_USUAL_COSINE = 0.15  # of a sentence encoder, between a context and a gloss that does not fit it
# What is read of the unlabelled text, evenly spread.
_MOST_SENTENCES, _MOST_OCCURRENCES = 30_000, 300  # in all, and of one word


class SentenceEncoder(Protocol):
    """Gives unit vectors of whole texts. With `keep`, they are also kept on disk."""

    def texts(self, texts: Sequence[str]) -> Array: ...
    def around(self, corpus: Corpus, targets: Array, keep: bool) -> Array: ...


class Glossary(Channel):
    """Scores by shared runs of letters, by a sentence encoder if any, and by the sense's share.

    It reads no labels, and teaches itself from the unlabelled text (see `self_teaching`).
    """

    name = "glossary"

    def __init__(self, encoder: SentenceEncoder | None = None) -> None:
        self.encoder = encoder
        # Tuned on a third of the acronyms (benchmarks/glossaries.py).
        # The letters; the encoder; how often the sense is mentioned; the occurrences' votes.
        self.weights = (10.0, 10.5, 0.9, 1.0) if encoder else (16.0, 0.0, 0.9, 1.0)
        self._learnt = cache(self._learn)

    def learn(self, examples: Examples) -> Arrays:
        return self._learnt(examples.view)

    def cross_validate(self, folds: Sequence[Fold]) -> list[Array]:
        return [self._score(self._learnt(fold.view), fold.test, keep=True)[0] for fold in folds]

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        return self._score(learnt, contexts, keep=False)[0]

    def _learn(self, view: View) -> Arrays:
        inventory, language = view.inventory, view.analyzer.language
        numbers = _described(view)
        if not len(numbers):
            return {}
        keys = _keys(view, numbers)
        keys, numbers = np.sort(keys), numbers[np.argsort(keys)]
        chosen: list[int] = numbers.tolist()
        texts = [_text(inventory.sense(n), inventory.glosses[n]) for n in chosen]
        text = _unlabelled(view.corpus)
        spread = range(0, text.sentences, text.sentences // _MOST_SENTENCES + 1)
        grams = text_grams([*texts, *map(text.sentence, spread)], language)
        known = vocabulary(grams)
        rows = weighted(grams, known)
        sentences = csr_array(rows[len(texts) :])
        glosses, mentions = widen(rows[: len(texts)], inventory.sense_word[numbers], sentences)
        learnt = known | {
            "senses": keys,
            "start": glosses.indptr,
            "columns": glosses.indices,
            "values": glosses.data.astype(np.float32),
            "chance": np.minimum(glosses @ sentences.sum(0) / max(len(spread), 1), _MOST_CHANCE),
            "mentions": np.log1p(mentions),
        }
        if self.encoder:
            words = (bare_word(inventory.sense(n).word) for n in chosen)
            vectors = self.encoder.texts(list(map("{}: {}".format, words, texts)))
            learnt["vectors"] = vectors.astype(np.float16)
        return {**learnt, **self._votes(learnt, _occurrences(view, text, numbers))}

    def _votes(self, learnt: Learnt, found: Contexts) -> Arrays:
        """Learn from the unlabelled occurrences how common each sense is, and its centroid."""
        batch, places = found.batch, _places(learnt, found)
        if not len(batch):
            return {}
        scores, vectors = self._score(learnt, found, keep=True)
        mean, senses = vectors.mean(0), len(learnt["senses"])
        # Any candidate that has no description votes in a spare row.
        places = np.where(places < 0, senses, places)
        centred = unit_rows(vectors - mean)
        shares, centroids = settle(batch, scores @ self.weights, places, senses + 1, centred)
        return {"shares": shares, "centroids": centroids.astype(np.float16), "mean": mean}

    def _score(self, learnt: Learnt, contexts: Contexts, keep: bool) -> tuple[Array, Array]:
        """Return the scores, and with `keep` each target's vector, which may have no dimensions."""
        batch, scores = contexts.batch, np.zeros((len(contexts.batch), len(self.weights)))
        width = learnt["vectors"].shape[1] if "vectors" in learnt else 0
        kept = np.zeros((len(batch.sizes) * keep, width), np.float32)
        if not learnt:
            return scores, kept
        places, cells = (
            _places(learnt, contexts),
            (learnt[k] for k in ("values", "columns", "start")),
        )
        glosses = csr_array(tuple(cells), (len(learnt["senses"]), len(learnt["grams"])))
        for rows, targets, target in contexts.blocks(places >= 0, _BLOCK):
            sense, letters = places[rows], weighted(context_grams(contexts, targets), learnt)
            scores[rows, 0] = sparse_dots(letters, target, glosses, sense) - learnt["chance"][sense]
            scores[rows, 2] = learnt["mentions"][sense]
            vectors = np.zeros((len(targets), 0), np.float32)
            if self.encoder:
                vectors = self.encoder.around(batch.corpus, targets, keep).astype(np.float32)
                scores[rows, 1] = dense_dots(vectors, target, learnt["vectors"], sense)
            if "shares" in learnt:
                centred = unit_rows(vectors - learnt["mean"])
                likeness = dense_dots(centred, target, learnt["centroids"], sense)
                scores[rows, 3] = learnt["shares"][sense] + likeness
            if keep:
                kept[targets] = vectors
        # WordNet's senses, beside a glossary's, count as being of average likeness to anything.
        scores[(places < 0) & (batch.total(places >= 0) > 0), 1] = _USUAL_COSINE
        return scores, kept


def _described(view: View) -> Array:
    """Number the senses of the words that a glossary lists or that have a gloss."""
    inventory, listed = view.inventory, {entry.word for entry in view.corpus.glossary}
    found: list[int] = []
    for word in inventory.words:
        senses = inventory.senses_of(word)
        has_choice = len(senses) > 1 or view.wordnet
        if has_choice and (word in listed or any(inventory.glosses[s] for s in senses)):
            found += (sense for sense in senses if not key_word(inventory.labels[sense]))
    return np.array(found, np.int64)


def _text(sense: Sense, gloss: str) -> str:
    """Join a sense's name and gloss. A name such as `2` or `bank-2` says nothing."""
    name = sense.label.replace("_", " ")
    telling = any(map(str.isalpha, name.removeprefix(bare_word(sense.word))))
    return ", ".join(filter(None, [name * telling, gloss]))


def _keys(view: View, senses: Array) -> Array:
    """Name senses by hashes, since a part of the corpus numbers them in another way."""
    return hashes("\t".join(view.inventory.sense(number)) for number in senses.tolist())


def _places(learnt: Learnt, contexts: Contexts) -> Array:
    """Find each candidate among the learnt senses, or else give it -1."""
    sense = contexts.batch.sense
    senses, places = np.unique(sense, return_inverse=True)
    return np.where(sense < 0, -1, find(learnt["senses"], _keys(contexts.view, senses))[places])


def _unlabelled(corpus: Corpus) -> Corpus:
    """Select the sentences without a label, none of which is ever held out to be scored."""
    labelled = corpus.target_sentence[corpus.labelled]
    return corpus.select(np.setdiff1d(np.arange(corpus.sentences), labelled))


def _occurrences(view: View, text: Corpus, senses: Array) -> Contexts:
    """Find the words of these senses in a text."""
    text = with_found_targets(view, text)
    words = {view.inventory.words[word] for word in view.inventory.sense_word[senses].tolist()}
    targets = np.flatnonzero(text.target_word.apply(words.__contains__, bool))
    word = text.target_word.ids[targets]
    chosen = (
        np.random.default_rng(0).random(len(word)) * np.bincount(word)[word] < _MOST_OCCURRENCES
    )
    text = text.select_targets(targets[chosen])
    return Contexts(view, make_batch(view, text.select(np.unique(text.target_sentence))))
