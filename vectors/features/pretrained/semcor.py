"""Telling SemCor's sentences, whose answers the package's weights know, from any others."""

from functools import cache
from pathlib import Path

import numpy as np

from ....indexer.corpus import Corpus
from ....indexer.corpus.overlap import fingerprints
from ....indexer.support import Array, among, owners
from ...view import View

PATH = Path(__file__).with_name("weights") / "semcor.npy"

_CHANCE = 20
"""Fewer sentences than this, in a corpus ten times as large, may be SemCor's by chance."""
_WHOLE = 0.999


def may_use(view: View, parted: bool = False) -> bool:
    """Tell whether a view has all of SemCor or none of it, and so may use what was learnt there.

    Part of SemCor is a fold, a split or a point on a curve, and the weights know the answers that
    it holds out. `parted` asks on behalf of the view's folds and samples of labels.
    """

    def count() -> dict[str, Array]:
        if not view.has_corpus:  # a pack that holds no counts was made without such weights
            return {"counts": np.array([_CHANCE, _CHANCE, 0])}
        labelled, prints = _labelled_sentences(view.corpus), fingerprints(view.corpus)
        covered = among(_semcor(), prints[labelled]).mean()
        seen = labelled & _in_semcor(view.corpus, prints)
        return {"counts": np.array([labelled.sum(), seen.sum(), covered])}

    labelled, seen, covered = view.cache.get("semcor", None, count)["counts"]
    if _by_chance(seen, labelled):
        return True
    return bool(covered >= _WHOLE) and not (parted or view.is_part)


def has_semcor(corpus: Corpus) -> bool:
    """Tell whether some of a corpus's labelled sentences are SemCor's, in whatever format."""
    labelled = _labelled_sentences(corpus)
    return not _by_chance((labelled & in_semcor(corpus)).sum(), labelled.sum())


def in_semcor(corpus: Corpus) -> Array:
    """Return, for each sentence, whether the text that it is in is one of SemCor's."""
    return _in_semcor(corpus, fingerprints(corpus))


def save_fingerprints(semcor: Corpus) -> None:
    """Replace the package's hashes of SemCor's labelled sentences."""
    prints = fingerprints(semcor)[_labelled_sentences(semcor)]
    np.save(PATH, np.unique(prints[prints > 0]))


def _by_chance(seen: int, labelled: int) -> bool:
    return seen < _CHANCE and seen <= labelled / 10


def _in_semcor(corpus: Corpus, prints: Array) -> Array:
    """Judge whole texts, because a short sentence has no fingerprint."""
    text = owners(corpus.passage_start)
    known = np.bincount(text, among(prints, _semcor()))
    return (known > np.bincount(text, prints > 0) / 2)[text]


def _labelled_sentences(corpus: Corpus) -> Array:
    return np.bincount(corpus.target_sentence[corpus.labelled], minlength=corpus.sentences) > 0


@cache
def _semcor() -> Array:
    return np.load(PATH)
