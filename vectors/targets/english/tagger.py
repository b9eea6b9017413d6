"""English word classes by context: the features, and how their weights are learnt and used."""

from typing import NamedTuple

import numpy as np

from ....indexer.support import Array, Column, offsets, owners
from ...features.hashing import find, with_edge
from .. import crf
from ..lexicon import Tokens
from .forms import Forms
from .letter_case import CAPITAL, CASELESS, FIRST, LOWER, TITLE, shapes, with_noise
from .word_classes import (
    ADJECTIVE,
    ADVERB,
    AUXILIARY,
    LABELS,
    NAME,
    NOUN,
    OPEN,
    OTHER,
    STATES,
    VERB,
)

_BITS, _EPOCHS = 19, 3
_TEMPLATES = """
    w0 w0,w-1 w0,w1 w0,c-1 w0,c1 w0,s0 t0
    p0 c0 n0 v0 a0 r0 s0,m0 s0,c0 s0,d0 s0,g0 g0,c0 h0,c0
    w-2 w-1 w1 w2 c-1 c1 c2 c-2,c-1 c1,c2 w-2,w-1 w1,w2 w-1,c1 c-1,w1 w-2,c-1
    c0,w-1 c0,w1 c0,c-1 c0,c1 c0,c-1,c1 c0,wL c0,wV c0,c-2,w-1 c0,g1 c0,g-1 c0,h-1 p-1,p0
    s-1,s0,s1 s0,w-1 s0,w1 s0,c0,c1 s0,m-1 s0,m1 s0,g0,c1
    c0,f0 c0,f0,c-1 c0,f0,c1 w0,lV w0,hV c0,l-1 l0,c1 l0,w1 s0,b0 w0,w-2 c0,w-2 v0,c-1 a0,c1 n0,c-1
    s0,k0,c1 s0,k0,c-1 k0,c-1,c1 k0,c0,c-1
"""
"""The attributes are the word (w), its last three letters (t) and last pair (p), its shape (s), its
likely classes (c), its chance of each open class (n, v, a, r), how often it is a name (m) or a
first name (b), its case elsewhere in the document (d), its supersense as a noun (g) and as a verb
(h), its lemma as a verb (l), whether it has a plural (k), and whether its clause has another verb
(f). The place L is the last token that is no adverb, and V the last likely verb."""
_LEXICAL = np.array(["w0" in template or "t0" in template for template in _TEMPLATES.split()])

_PRIOR_WEIGHT = 2  # occurrences of a form that its words' tag counts are worth
_FLOOR = 0.002  # of a label's prior probability
_UNKNOWN = np.array([0.55, 0.1, 0.2, 0.05, 0, 0, 0.1])  # the prior of a form that WordNet lacks
_PROBABILITY_STEPS = [0.005, 0.02, 0.06, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99]
_COUNT_STEPS = [1, 3, 10]

_NAME_ODDS = np.array([-8, -8, -6, 3, 2, -2, -3, -1], np.float32)
"""The log odds of a name for each shape, before training."""
_CAPITAL_VERB = 3  # off the log odds of a verb with a capital in mid-sentence, as `Rob` has
_NAME_BONUS = 0.5  # to a capital's log odds: new text has names that training has as common words


class EnglishTagger:
    """Gives each token its probability of each label, by what `learn_word_classes` learnt."""

    def __init__(self, learnt: dict[str, Array]) -> None:
        self._learnt = learnt

    def probabilities(
        self, tokens: Tokens, forms: Forms, text: Array, allowed: Array | None = None
    ) -> Array:
        """Tag sentences, given each token's text. `allowed` is what tokens' own tags leave open."""
        learnt, form, start = self._learnt, tokens.form, tokens.sentence_start
        seen, plurals = _counts_of(forms, learnt["forms"], learnt["counts"])
        shape = shapes(form, forms, start)
        title = shape == TITLE
        shape[title] = CASELESS
        counts = _Counts(seen[form.ids], plurals[form.ids], forms.counts[form.ids])
        possible = _possible(forms)[form.ids]
        if allowed is not None:
            both = possible & allowed
            possible = np.where(both.any(axis=1, keepdims=True), both, allowed)
        undecided = np.flatnonzero(possible.sum(axis=1) > 1)
        sentences = _sentences(form, forms, start, text, shape, counts, undecided)
        sentences.scores[:, NAME] += _NAME_BONUS * (title | np.isin(shape, (FIRST, CAPITAL)))
        # That goes double for a count noun that stands bare before a verb: `Apple hired`.
        verb_next = np.append(counts.labels[1:, VERB] > counts.labels[1:].sum(axis=1) / 2, False)
        sentences.scores[:, NAME] += _NAME_BONUS * (
            (shape == FIRST) & (counts.plurals > 0) & verb_next
        )
        field = crf.Field(learnt["weights"], learnt["transitions"])
        return field.probabilities(sentences.only(possible), undecided)


def learn_word_classes(
    form: Column, forms: Forms, start: Array, text: Array, gold: Array, counted: int
) -> dict[str, Array]:
    """Learn from the labels that each token may have. The first `counted` are running text."""
    possible = _possible(forms)[form.ids]
    gold = np.where((gold & possible).any(axis=1, keepdims=True), gold & possible, possible)
    sure = gold & (gold.sum(axis=1) == 1)[:, None]
    sure[counted:] = False  # a dictionary's examples say nothing of how common a word is
    keys, group = np.unique(forms.keys[form.ids, 0], return_inverse=True)
    counts = _sums(group, sure)
    # New text adds nothing to the counts, so a training token must not see its own text's.
    seen = counts[group] - _in_same_text(group, text, sure)
    word_counts = forms.counts[form.ids]
    for label, words in enumerate(forms.words.T):
        own = _in_same_text(Column.of(words).ids[form.ids], text, sure[:, [label]])[:, 0]
        word_counts[:, label] = np.maximum(word_counts[:, label] - own, word_counts[:, label] > 0)
    kept = counts.any(axis=1)
    keys, counts = keys[kept], np.pad(counts[kept], ((0, 1), (0, 0)))  # a row for unseen forms
    shape = with_noise(shapes(form, forms, start), start, gold[:, NOUN] | gold[:, ADJECTIVE])
    held_out = _Counts(seen, _counts_of(forms, keys, counts)[1][form.ids], word_counts)
    sentences = _sentences(form, forms, start, text, shape, held_out).only(possible)
    field = crf.fit(sentences, gold, _LEXICAL, _BITS, len(STATES), _EPOCHS)
    return {
        "forms": keys,
        "counts": counts,
        "weights": field.weights,
        "transitions": field.transitions,
    }


class _Counts(NamedTuple):
    """What training says of each token."""

    labels: Array
    """Shape (tokens, labels): how often its form had each label."""
    plurals: Array
    """How often the form with an `s` was a noun."""
    words: Array
    """Shape (tokens, 4): the tag count of its word in each open class."""


def _counts_of(forms: Forms, keys: Array, counts: Array) -> tuple[Array, Array]:
    """Look up each form's count of each label, and its plural's count as a noun."""
    return counts[find(keys, forms.keys[:, 0])], counts[find(keys, forms.keys[:, 6]), NOUN]


def _sums(group: Array, marks: Array) -> Array:
    return np.column_stack([np.bincount(group, column) for column in marks.T]).astype(np.float32)


def _in_same_text(group: Array, text: Array, marks: Array) -> Array:
    """Give each token the sums of the marks of its group's tokens in its text."""
    _, pair = np.unique(group.astype(np.int64) * (text.max() + 1) + text, return_inverse=True)
    return _sums(pair, marks)[pair]


def _possible(forms: Forms) -> Array:
    possible = np.ones((len(forms.words), LABELS), bool)
    possible[:, AUXILIARY] = forms.auxiliary
    possible[forms.function_word, :OTHER] = False
    return possible


def _priors(forms: Forms, ids: Array, seen: Array, word_counts: Array) -> Array:
    """Give each token's probability of each label but `NAME`, from its form's and words' counts."""
    weights = np.zeros((len(ids), LABELS), np.float32)
    weights[:, : len(OPEN)] = word_counts * forms.inflection[ids]
    total = weights.sum(axis=1, keepdims=True)
    weights = np.where(total > 0, weights / np.maximum(total, 1e-6), _UNKNOWN.astype(np.float32))
    weights[:, OTHER] += 3 * forms.closed[ids] + 1000 * forms.function_word[ids]
    weights[:, AUXILIARY] += 2 * forms.auxiliary[ids]
    weights = seen + _PRIOR_WEIGHT * weights / weights.sum(axis=1, keepdims=True)
    weights[:, NAME] = 0
    return weights / weights.sum(axis=1, keepdims=True)


def _sentences(
    form: Column,
    forms: Forms,
    start: Array,
    text: Array,
    shape: Array,
    counts: _Counts,
    described: Array | slice = slice(None),
) -> crf.Sentences:
    """Describe tokens for the field, with features for the `described` ones."""
    ids, (seen, plurals, word_counts) = form.ids, counts
    prior, states, keys = _priors(forms, ids, seen, word_counts), forms.states[ids], forms.keys[ids]
    token = np.arange(len(ids))
    best = prior.argmax(axis=1)
    others = prior.copy()
    others[token, best] = 0
    second = np.where(others.max(axis=1) > 0.1, states[token, others.argmax(axis=1)] + 1, 0)
    known = (forms.words != "")[ids]
    steps = np.digitize(prior[:, : len(OPEN)], _PROBABILITY_STEPS)
    as_name = np.digitize(seen[:, NAME], _COUNT_STEPS)
    as_other = np.digitize(seen.sum(axis=1) - seen[:, NAME], _COUNT_STEPS)
    attributes = {
        "w": keys[:, 0],
        "t": keys[:, 1],
        "p": keys[:, 2],
        "g": keys[:, 3],
        "h": keys[:, 4],
        "l": keys[:, 5],
        "s": shape,
        # A noun that has a plural seldom stands bare, so `Apple said` starts with a name.
        "k": _joined(
            np.digitize(plurals / (seen[:, NOUN] + 3), [0.05, 0.2]), states[:, NOUN], known[:, NOUN]
        ),
        "b": _joined(np.digitize(forms.bearers[ids], _COUNT_STEPS), as_other),
        "f": _verbs_in_clause(states[token, best], prior, start),
        "c": _joined(states[token, best], second, known.any(axis=1)),
        "m": _joined(as_name, as_other, forms.name[ids], known.any(axis=1)),
        "d": _case_elsewhere(keys[:, 0], text, shape),
        **{pos: _joined(steps[:, i], states[:, i], known[:, i]) for i, pos in enumerate(OPEN)},
    }
    places = crf.neighbours(start)
    # A sentence reads the same with and without its full stop.
    stop = (states[:, OTHER] == STATES.index(".")) & (places["1"] < 0)
    for ahead in "12":
        places[ahead] = np.where(stop[places[ahead]], -1, places[ahead])
    adverb = (best == ADVERB) | (states[:, OTHER] == STATES.index("NOT"))
    verbal = np.isin(best, (VERB, AUXILIARY)) | (states[:, OTHER] == STATES.index("MD"))
    places |= {"L": _last(~adverb, start), "V": _last(verbal, start)}
    places = {name: place[described] for name, place in places.items()}
    keyed = {name: with_edge(values.astype(np.uint64) + 1) for name, values in attributes.items()}
    scores = np.log(prior + _FLOOR, dtype=np.float32)
    scores[:, NAME] = _NAME_ODDS[shape]
    scores[shape == CAPITAL, VERB] -= _CAPITAL_VERB
    return crf.Sentences(
        start, crf.hashed_features(_TEMPLATES, keyed, places, _BITS), scores, states
    )


def _joined(*numbers: Array) -> Array:
    """Make one number of several that are each under 64."""
    return np.ravel_multi_index(numbers, (64,) * len(numbers))


def _last(marks: Array, start: Array) -> Array:
    """Find the last marked token before each token in its sentence, or -1."""
    last = np.append(-1, np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -1))[:-1])
    return np.where(last >= start[owners(start)], last, -1)


def _verbs_in_clause(state: Array, prior: Array, start: Array) -> Array:
    """Tell whether each token's clause has a likely verb before it, and one after it."""
    finite = (prior[:, VERB] + prior[:, AUXILIARY] > 0.7) & (state != STATES.index("VBG"))
    finite |= state == STATES.index("MD")
    opens = np.isin(state, [STATES.index(tag) for tag in (".", ",", "CC", "WP", "WRB")])
    opens[start[:-1]] = True
    edges, counts = np.append(np.flatnonzero(opens), len(state)), offsets(finite)
    clause = owners(edges)
    return _joined(counts[:-1] > counts[edges[clause]], counts[edges[clause + 1]] > counts[1:])


def _case_elsewhere(keys: Array, text: Array, shape: Array) -> Array:
    """Tell whether a form also stands in its text in lower case, and with a telling capital."""
    marks = np.column_stack([shape == LOWER, shape == CAPITAL])
    counts = _in_same_text(np.unique(keys, return_inverse=True)[1], text, marks) - marks
    return _joined(*(counts > 0).T)
