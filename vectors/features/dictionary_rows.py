"""A batch's words and senses in the dictionary. Each function is for `Contexts.shared`."""

from itertools import chain

import numpy as np

from ...indexer.support import Array
from .contexts import Contexts
from .dictionary import FormAttributes, attributes_outside_wordnet, dictionary
from .hashing import find, hashes

_ROLES = dict(zip("nv", hashes("nv"), strict=True))


def form_attributes(contexts: Contexts) -> Array:
    """Return the hashes of `FormAttributes`, of shape (distinct plain forms, fields)."""
    rows = contexts.shared(_form_rows)
    found = dictionary(contexts.view)["form attributes"][rows]
    unknown = [contexts.plain.values[i] for i in np.flatnonzero(rows < 0).tolist()]
    fields = hashes(chain.from_iterable(map(attributes_outside_wordnet, unknown)))
    found[rows < 0] = fields.reshape(-1, len(FormAttributes._fields))
    return found


def roles(contexts: Contexts) -> dict[str, Array]:
    """List the pieces that are nouns, and those that are verbs, between places outside the text."""
    role, pieces = contexts.shared(form_attributes)[:, -1], contexts.plain.ids
    found = {name: (role == key).take(pieces).nonzero()[0] for name, key in _ROLES.items()}
    return {name: np.concatenate([[-9], own, [len(pieces) + 9] * 2]) for name, own in found.items()}


def terms(contexts: Contexts) -> tuple[Array, Array]:
    """List the pieces that are terms of the dictionary, and their numbers there."""
    numbers = _terms(contexts, contexts.shared(_form_rows))[contexts.plain.ids]
    kept = (numbers > 0).nonzero()[0]
    return kept, numbers[kept]


def own_terms(contexts: Contexts) -> Array:
    """Give each target the term of its own word, which says nothing about its sense."""
    words = contexts.batch.corpus.target_word
    forms = dictionary(contexts.view)["forms"]
    return _terms(contexts, find(forms, hashes(word[:-2] for word in words.values)))[words.ids]


def keys(contexts: Contexts) -> Array:
    """Give each candidate the row of its sense key, or -1 for a sense of the user's own."""
    label = contexts.batch.label
    return find(dictionary(contexts.view)["keys"], hashes(label.values))[label.ids]


def synsets(contexts: Contexts) -> Array:
    """Give each candidate its synset, or -1."""
    found = contexts.shared(keys)
    return np.where(found >= 0, dictionary(contexts.view)["key synsets"][found], -1)


def _terms(contexts: Contexts, rows: Array) -> Array:
    return np.where(rows >= 0, dictionary(contexts.view)["form terms"][rows], 0)


def _form_rows(contexts: Contexts) -> Array:
    """Find each plain form's row. One that no gloss uses gets its lemma's, or else -1."""
    wordnet, plain = contexts.view.wordnet, contexts.plain.values
    forms = dictionary(contexts.view)["forms"]
    rows = find(forms, hashes(plain))
    unknown = [i for i in np.flatnonzero(rows < 0).tolist() if plain[i].isalpha()]
    if wordnet and unknown:
        bases = (chain(*(wordnet.base_forms(plain[i], pos) for pos in "nva")) for i in unknown)
        rows[unknown] = find(forms, hashes(next(lemmas, "") for lemmas in bases))
    return rows
