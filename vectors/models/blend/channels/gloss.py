"""Channels that compare a context with what WordNet says of a sense and of its relatives."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from .....indexer.support import Array, owners, pick, renumber, sizes
from ....algebra.products import dense_dots, vectors_of, weighted_sums
from ....algebra.weighting import norms
from ....features import dictionary_rows as lookup
from ....features.contexts import Contexts, Features, falling
from ....features.dictionary import dictionary
from ....features.gloss_space import gloss_space
from .channel import Channel, Fold, Learnt

_BLOCK = 3_000  # candidates

# Tuned on the development data (docs/blend.md, "Settings").
_WINDOWS = {3: 1.0, 25: 0.5}  # terms either side: the power of the distance that divides a weight


class Gloss(Channel):
    """Cosines in a latent space of the glosses, with the nearest words and with the wider ones."""

    name = "gloss"
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (2.0, 2.5)
    norm_floor = 3  # added in quadrature to a context's norm, so that a few terms count less

    def cross_validate(self, folds: Sequence[Fold]) -> list[Array]:
        if folds:
            gloss_space(folds[0].view)  # whose cache, unlike a fold's, may have it
        return super().cross_validate(folds)

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        arrays, synsets = gloss_space(contexts.view), contexts.shared(lookup.synsets)
        scores = np.zeros((len(synsets), len(self.weights)))
        for rows, targets, target_rows in contexts.blocks(synsets >= 0, 8 * _BLOCK):
            senses, sense_rows = vectors_of(arrays["synset vectors"], synsets[rows])
            for column, window in enumerate(_windows(contexts, targets)):
                sums = weighted_sums(arrays["term vectors"], *window)
                dots = dense_dots(sums, target_rows, senses, sense_rows)
                scores[rows, column] = dots / np.hypot(norms(sums), self.norm_floor)[target_rows]
        return scores


class Overlap(Channel):
    """The very words that the gloss shares with the nearest words, the wider ones and the text."""

    name = "overlap"
    # Tuned on the development data (docs/blend.md, "Settings").
    weights = (0.8, 1.0, 2.0)
    window_trust = 8**-0.5

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        arrays, synsets = dictionary(contexts.view), contexts.shared(lookup.synsets)
        texts, text_trust = _texts(contexts)
        scores = np.zeros((len(synsets), len(self.weights)))
        for rows, targets, target_rows in contexts.blocks(synsets >= 0, _BLOCK):
            passage = contexts.passage[targets]
            passages, text_rows = renumber(passage - passage[0], passage[-1] - passage[0] + 1)
            cells, start = pick(texts.start, passages + passage[0])
            text = Features(start, texts.key[cells], texts.value[cells])
            # Only the terms of these texts get columns, so that the contexts fit in dense tables.
            terms, _ = renumber(text.key, len(arrays["rarity"]))
            column_of = np.full(len(arrays["rarity"]), -1, np.int32)
            column_of[terms] = np.arange(len(terms))
            start, columns, values = _signatures(arrays, synsets[rows], column_of)
            own = column_of[contexts.shared(lookup.own_terms)[targets]][target_rows]
            values[columns == own.repeat(sizes(start))] = 0
            senses = Features(start, columns, values)
            windows = _windows(contexts, targets)
            near = _dots(senses, windows, target_rows, column_of, len(terms))
            (wide,) = _dots(senses, [text], text_rows[target_rows], column_of, len(terms))
            scores[rows, :-1] = np.sqrt(near).T * self.window_trust
            scores[rows, -1] = np.sqrt(wide) * text_trust[passage][target_rows]
        return scores


def terms_around(contexts: Contexts, targets: Array, reach: int, decay: float) -> Features:
    """Weight the dictionary's terms around each target by their distance."""
    kept, terms = contexts.shared(lookup.terms)
    places, start, distance = contexts.around(targets, kept, reach)
    terms = terms.take(places)
    others = terms != contexts.shared(lookup.own_terms)[targets].repeat(sizes(start))
    return Features(start, terms, others * falling(reach, decay).take(distance))


def _windows(contexts: Contexts, targets: Array) -> list[Features]:
    """Weight the terms in each of the `_WINDOWS` by their rarity too."""
    rarity = dictionary(contexts.view)["rarity"]
    windows = (terms_around(contexts, targets, *window) for window in _WINDOWS.items())
    return [Features(start, terms, values * rarity.take(terms)) for start, terms, values in windows]


def _texts(
    contexts: Contexts, count_power: float = 0.6, half_trust_terms: int = 60
) -> tuple[Features, Array]:
    """Weight each passage's terms, and say how far it counts. The defaults were tuned.

    Its counts are damped by `count_power`, and a passage of `half_trust_terms` counts half.
    """
    rarity, (kept, terms) = dictionary(contexts.view)["rarity"], contexts.shared(lookup.terms)
    start = kept.searchsorted(contexts.passage_start)
    pairs, counts = np.unique(owners(start) * np.int64(len(rarity)) + terms, return_counts=True)
    passage, terms = np.divmod(pairs, len(rarity))
    values, length = counts**count_power * rarity[terms], sizes(start)
    norm = np.sqrt(np.bincount(passage, values**2, len(length)))
    texts = Features(passage.searchsorted(np.arange(len(start))), terms, values.astype(np.float32))
    return texts, length / (length + half_trust_terms) / np.sqrt(norm + 1e-9)


def _signatures(arrays: Learnt, synsets: Array, column_of: Array) -> Features:
    """Give each synset's weighted terms by their columns, leaving out those that have none."""
    distinct, places = renumber(synsets, len(arrays["signatures.start"]) - 1)
    cells, start = pick(arrays["signatures.start"], distinct)
    columns = column_of.take(arrays["signatures.columns"].take(cells))
    kept = (columns >= 0).nonzero()[0]
    columns, values = columns[kept], arrays["signatures.values"].take(cells[kept])
    cells, start = pick(kept.searchsorted(start), places)
    return Features(start, columns.take(cells), values.take(cells))


def _dots(
    senses: Features, scopes: list[Features], rows: Array, column_of: Array, width: int
) -> list[Array]:
    """Multiply each sense by the context in its row, for each kind of context."""
    height = len(scopes[0].start) - 1
    # With the contexts laid end to end in one vector, this is a matrix's product with that.
    cells = senses.key + (rows.astype(np.int32) * width).repeat(sizes(senses.start))
    shape = len(rows), height * width
    matrix, dots = csr_array((senses.value, cells, senses.start.astype(np.int32)), shape), []
    for start, terms, values in scopes:
        table = np.zeros(height * width, np.float32)
        np.add.at(table, owners(start) * width + column_of.take(terms), values)
        dots.append(matrix @ table)
    return dots
