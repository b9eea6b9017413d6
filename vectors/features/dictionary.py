"""WordNet as arrays: what a form is likely to be, and what each synset is like."""

import gc
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from ...indexer.support import (
    Array,
    Arrays,
    Column,
    Memo,
    Numbering,
    offsets,
    once_per_user,
    owners,
    pick,
    stoppable,
)
from ...indexer.text.stopwords import language_stop_list
from ...indexer.wordnet import WordNet
from ...indexer.wordnet.synsets import LEXICOGRAPHER_FILES, RELATIONS, Outline, word_of
from ..algebra.weighting import unit_rows, with_values
from ..view import View
from .contexts import plain_form
from .hashing import hashes

gloss_tokens = re.compile(r"[^\W_]+(?=n't)|n't|'s\b|[^\W_]+|[^\s_]").findall
_FUNCTION_WORDS = frozenset(language_stop_list("en"))
_GROUPS = {
    "be": "am is are was were be been being",
    "possessive": "my your his its our their",
    "determiner": "a an the this these those",
}
_GROUP = {word: group for group, words in _GROUPS.items() for word in words.split()}
_PEOPLE = "i me you he him she her we us they them who himself herself someone somebody"
_SIDEWAYS = ("similar", "verb group", "antonym", "also see")
_FILES = (*LEXICOGRAPHER_FILES, "")
_DEPTH = 20  # of WordNet's deepest noun

_derived = Memo()  # what the process has, for all folds to share


class FormAttributes(NamedTuple):
    """What a form most likely is. A function word stands for itself."""

    word: str
    kind: str
    """The lexicographer file of its first sense."""
    grammar: str
    """Its part of speech and inflection."""
    hypernym: str
    """One that is high in the hierarchy."""
    role: str
    """`n` if it can be a subject or object, and `v` if it is a verb."""


def dictionary(view: View) -> Mapping[str, Any]:
    """Return the arrays of a view's WordNet."""
    return view.shared(_read)


def _read(view: View) -> Mapping[str, Any]:
    found = of_wordnet(view, "dictionary", partial(_arrays, view))
    with view.guard():
        _check_bounds(found)
    return found


def of_wordnet(view: View, name: str, derive: "partial[Arrays]") -> Mapping[str, Any]:
    """Return arrays that depend on a view's WordNet alone, and so are derived once for a user.

    An index keeps a copy, for wherever it is taken, and for a user whose folder does not last.
    """
    wordnet, found = view.wordnet, None
    assert wordnet, "only an inventory of WordNet's senses has a dictionary"

    def fetch() -> Arrays:
        if found is not None:  # a view asks again only to verify what it read from disk
            return derive()
        return _derived.get((name, wordnet.fingerprint), once_per_user, name, wordnet, derive)

    found = view.cache.get(name, [wordnet, derive.func], fetch)
    if view.has_corpus:  # a pack's are rounded, and lack what fitting needs
        _derived.get((name, wordnet.fingerprint), lambda: found)
    return found


def sparse(arrays: Mapping[str, Any], name: str) -> Any:
    """Return one of the dictionary's sparse matrices."""
    parts = tuple(arrays[f"{name}.{part}"] for part in ("values", "columns", "start"))
    return csr_array(parts, tuple(arrays[f"{name}.shape"]))


def _check_bounds(arrays: Mapping[str, Any]) -> None:
    """Raise ValueError for a number that would lead SciPy outside a matrix, as it never checks."""
    signatures, terms = sparse(arrays, "signatures"), arrays["form terms"]
    signatures.check_format(full_check=True)
    width = signatures.shape[1]
    if not 0 <= terms.min(initial=0) <= terms.max(initial=0) < width == len(arrays["rarity"]):
        raise ValueError("a term is not in the dictionary")


def flattened(name: str, matrix: Any) -> dict[str, Array]:
    """Give a matrix as the arrays that `sparse` reads."""
    matrix = csr_array(matrix)
    return {
        f"{name}.values": matrix.data.astype(np.float32),
        f"{name}.columns": matrix.indices.astype(np.int32),
        f"{name}.start": matrix.indptr.astype(np.int32),
        f"{name}.shape": np.array(matrix.shape),
    }


def _arrays(view: View) -> Arrays:
    assert view.wordnet
    collecting = gc.isenabled()
    gc.disable()  # it would go again and again through millions of objects, none of them in a cycle
    try:
        return _Derivation(view.wordnet).arrays()
    finally:
        if collecting:
            gc.enable()


class _Derivation:
    """Makes the arrays. Its methods' defaults were tuned (docs/blend.md, "Settings")."""

    def __init__(self, wordnet: WordNet) -> None:
        self.synsets = synsets = wordnet.outlines
        self.number = {key: i for i, synset in enumerate(synsets) for key in synset.keys}
        self.links = _links(synsets)
        hypernyms = self.links["hypernym"] + self.links["instance hypernym"]
        parent = np.append(hypernyms.indices, np.int64(-1))[hypernyms.indptr]
        parent[:-1][np.diff(hypernyms.indptr) == 0] = -1
        self.ancestors = np.tile(np.arange(len(synsets), dtype=np.int32), (_DEPTH, 1))
        for level in range(1, _DEPTH):
            self.ancestors[level] = parent[self.ancestors[level - 1]]
        self.depth = (self.ancestors >= 0).sum(0)

        self.wordnet, forms = wordnet, Numbering()
        self.definitions = _numbered((synset.definition for synset in synsets), forms)
        self.examples = _numbered((" ".join(synset.examples) for synset in synsets), forms)
        self.lemmas = _numbered((" ".join(synset.lemmas) for synset in synsets), forms)
        forms(sorted(_FUNCTION_WORDS))
        self.words = {form: wordnet.readings(form) for form in stoppable(forms.values())}

    def arrays(self) -> Arrays:
        forms, keys = hashes(self.words), hashes(self.number)
        by_form, by_key = np.argsort(forms), np.argsort(keys)
        attributes = list(map(self._attributes, self.words))
        terms = Column.of(chain([""], map(self._term, self.words)))
        neighbours = sum(self.links.values(), self.links["hypernym"])
        neighbours = csr_array((neighbours + neighbours.T).sign())
        sizes = [(len(synset.examples), len(synset.lemmas)) for synset in self.synsets]
        return {
            "forms": forms[by_form],
            "form terms": terms.ids[1:][by_form],
            "form attributes": hashes(chain(*attributes)).reshape(len(forms), -1)[by_form],
            "keys": keys[by_key],
            "key synsets": np.fromiter(self.number.values(), np.int32)[by_key],
            "key counts": np.array(self.wordnet.tag_counts(self.number), np.int32)[by_key],
            "parts of speech": np.array([ord(synset.pos) for synset in self.synsets], np.uint8),
            "richness": np.log1p(np.column_stack([neighbours.sum(1), sizes]), dtype=np.float32),
            **self._meanings(terms, neighbours),
            **self._example_sentences(),
        }

    def _term(self, form: str) -> str:
        if form in _FUNCTION_WORDS or len(form) < 2 or not form.isalpha():
            return ""
        return words[0][:-2] if (words := self.words[form]) else form

    def _attributes(self, form: str, noun_depth: int = 6) -> FormAttributes:
        if form in _FUNCTION_WORDS or not self.words[form]:
            return attributes_outside_wordnet(form)
        word = self.words[form][0]
        lemma, pos, first = word[:-2], word[-1], self.number[self.wordnet.keys(word)[0]]
        inflection = "" if lemma == form else form[-1] if form[-1] in "sg" else "d"
        level = max(self.depth.item(first) - (noun_depth if pos == "n" else 1), 0)
        kind, high = self.synsets[first].lexicographer_file, self.ancestors.item(level, first)
        return FormAttributes(word, kind, pos + inflection, str(high), pos)

    def _meanings(
        self,
        terms: Column,
        neighbours: csr_array,
        example_weight: float = 0.7,
        lemma_weight: float = 1.5,
        neighbour_weight: float = 0.8,
        added_uses: int = 5,
        link_powers: tuple[float, float] = (-0.5, -0.25),
    ) -> dict[str, Array]:
        """Weight each synset's own terms and its neighbours'.

        The weights are against 1 for the definition. A link counts by the numbers of links that
        the synset and its neighbour have, to the `link_powers`.
        """

        def counts(ids: Array, start: Array) -> csr_array:
            own, shape = terms.ids[1:][ids], (len(self.synsets), len(terms.values))
            kept = own > 0
            cells = (owners(start)[kept], own[kept])
            return csr_array((np.ones(kept.sum(), np.float32), cells), shape).power(0.5)

        own = csr_array(
            counts(*self.definitions)
            + example_weight * counts(*self.examples)
            + lemma_weight * counts(*self.lemmas)
        )
        uses = np.bincount(own.indices, minlength=len(terms.values))
        rarity = np.log(1 + len(self.synsets) / (uses + added_uses)).astype(np.float32)
        own = unit_rows(with_values(own, own.data * rarity[own.indices]))
        links = neighbours.sum(1) + 1
        receiving, giving = (diags_array(links**power) for power in link_powers)
        signatures = unit_rows(
            csr_array(
                own + neighbour_weight * (receiving @ neighbours @ giving) @ own, dtype=np.float32
            )
        )
        return {
            "uses": uses,
            "rarity": rarity,
            **flattened("signatures", unit_rows(with_values(signatures, np.sqrt(signatures.data)))),
            **flattened("traits", self._traits(own)),
        }

    def _traits(
        self,
        terms: csr_array,
        levels: int = 9,
        level_decay: float = 0.85,
        link_power: float = -0.75,
    ) -> Any:
        """List what a synset shares with others: hypernyms, relatives, its file and terms."""
        count = len(self.synsets)
        level, synset = np.nonzero(self.ancestors[:levels] >= 0)
        above = csr_array(
            (level_decay**level, (synset, self.ancestors[level, synset])), (count, count)
        )
        beside = sum((self.links[name] for name in _SIDEWAYS[1:]), self.links[_SIDEWAYS[0]])
        beside = diags_array(np.maximum(beside.sum(1), 1) ** link_power) @ beside
        files = Column.of(synset.lexicographer_file for synset in self.synsets)
        in_file = csr_array((np.ones(count), (range(count), files.apply(_FILES.index))))
        return hstack([above + beside, in_file, terms])

    def _example_sentences(self) -> Arrays:
        """Find the example sentences that hold one of their synset's lemmas, and its place."""
        sentences, numbers = [], []
        words_of = cache(lambda token: self.words.get(plain_form(token), ()))
        for number, synset in stoppable(enumerate(self.synsets)):
            own = {word_of(lemma, synset.pos) for lemma in synset.lemmas if synset.examples}
            for tokens in map(gloss_tokens, synset.examples):
                for place, token in enumerate(tokens):
                    if not own.isdisjoint(words_of(token)):
                        sentences.append(" ".join(tokens))
                        numbers += place, number
                        break
        places, synsets = np.array(numbers, np.int32).reshape(-1, 2).T
        return {"examples": sentences, "example places": places, "example synsets": synsets}


def attributes_outside_wordnet(form: str) -> FormAttributes:
    """Describe a function word, a mark of punctuation, or a word that WordNet lacks."""
    unknown = form.isalpha() and form not in _FUNCTION_WORDS
    group = "unknown" if unknown else _GROUP.get(form, form)
    person = form in _PEOPLE.split()
    kind = "noun.person" if person else group
    role = "n" if person or unknown or form == "it" else ""
    return FormAttributes("be" if group == "be" else form, kind, group, kind, role)


def _numbered(texts: Iterable[str], forms: Numbering) -> tuple[Array, Array]:
    """Return the number of each token's form, and where each text starts."""
    split = list(map(str.split, texts))
    chunks = Column.of(chain.from_iterable(split))
    tokens = [[chunk] if chunk.isalpha() else gloss_tokens(chunk) for chunk in chunks.values]
    ids = forms(map(plain_form, chain.from_iterable(tokens)))
    rows, start = pick(offsets(list(map(len, tokens))), chunks.ids)
    return ids[rows], start[offsets(list(map(len, split)))]


def _links(synsets: Sequence[Outline]) -> dict[str, csr_array]:
    """Make a matrix (synsets, synsets) for each relation."""
    numbers = {synset.id: number for number, synset in enumerate(synsets)}
    relations = [synset.relations for synset in synsets]
    pairs = list(chain.from_iterable(chain.from_iterable(relations)))
    names, sources = Column.of(pairs[::2]), owners(offsets(list(map(len, relations))))
    targets = np.fromiter(map(numbers.__getitem__, pairs[1::2]), np.int32)
    shape, links = (len(synsets),) * 2, {}
    for name in RELATIONS.values():
        own = names.apply(name.__eq__, bool)
        links[name] = csr_array((np.ones(own.sum()), (sources[own], targets[own])), shape)
    return links
