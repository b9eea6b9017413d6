"""A synset, and the names of its relations and lexicographer files."""

from dataclasses import dataclass
from typing import NamedTuple

from ..text.normalise import fold

RELATIONS = {
    "@": "hypernym",
    "@i": "instance hypernym",
    "~": "hyponym",
    "~i": "instance hyponym",
    "#m": "member holonym",
    "#s": "substance holonym",
    "#p": "part holonym",
    "%m": "member meronym",
    "%s": "substance meronym",
    "%p": "part meronym",
    "!": "antonym",
    "&": "similar",
    "^": "also see",
    "=": "attribute",
    "*": "entailment",
    ">": "cause",
    "$": "verb group",
    "+": "derivation",
    "\\": "pertainym",
    "<": "participle",
    ";c": "topic domain",
    "-c": "topic member",
    ";r": "region domain",
    "-r": "region member",
    ";u": "usage domain",
    "-u": "usage member",
}
"""The name of each pointer symbol."""

# In the order of their numbers in lexnames(5WN), a file that some distributions leave out.
_TOPICS = (
    ("adj", "all pert"),
    ("adv", "all"),
    ("noun", "Tops act animal artifact attribute body cognition communication event feeling food"),
    ("noun", "group location motive object person phenomenon plant possession process quantity"),
    ("noun", "relation shape state substance time"),
    ("verb", "body change cognition communication competition consumption contact creation"),
    ("verb", "emotion motion perception possession social stative weather"),
    ("adj", "ppl"),
)
LEXICOGRAPHER_FILES = tuple(f"{pos}.{topic}" for pos, some in _TOPICS for topic in some.split())

PARTS_OF_SPEECH = ("n", "v", "a", "r")


class Pointer(NamedTuple):
    """A relation from a synset, or from one of its words, to another."""

    relation: str
    """A name from `RELATIONS`, or one that only its own wordnet has."""
    synset: str
    """The id of the synset that it leads to."""
    source: int = 0
    """The lemma that it belongs to, from 1, or 0 if it belongs to the whole synset."""
    target: int = 0
    """The lemma of the other synset that it names, likewise."""


@dataclass(frozen=True, slots=True)
class Synset:
    """A set of synonyms, with what its wordnet says about it."""

    id: str
    """Such as `omw-it-08420278-n`. In database files it is `09213565-n`, which differs between
    copies of WordNet: store a sense key instead."""
    name: str
    """Such as `bank.n.01`: its first lemma, and which of that word's senses it is."""
    pos: str
    """`n`, `v`, `a` or `r`. Adjective satellites are `a`."""
    lexicographer_file: str
    """Such as `noun.object`, or "" if the wordnet gives none of Princeton's."""
    lemmas: tuple[str, ...]
    """In their own letter case, with `_` for a space."""
    keys: tuple[str, ...]
    """The label of each lemma's sense: its sense key, or else the synset's id."""
    definition: str
    examples: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    ili: str = ""
    """The id, such as `i35545`, that the same concept has in the wordnets of all languages."""
    english: "Synset | None" = None
    """For a synset of another language, the English one with the same `ili`."""

    @property
    def relations(self) -> tuple[tuple[str, str], ...]:
        """Pairs of a relation's name and a synset's id, those of any of its lemmas included."""
        return tuple(dict.fromkeys(pointer[:2] for pointer in self.pointers))

    @property
    def words(self) -> tuple[str, ...]:
        """The word of each lemma, such as `bank.n`."""
        return tuple(word_of(lemma, self.pos) for lemma in self.lemmas)


class Outline(NamedTuple):
    """What a pass over all synsets reads of each. The fields are those of `Synset`."""

    id: str
    pos: str
    lexicographer_file: str
    lemmas: tuple[str, ...]
    keys: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]
    relations: tuple[tuple[str, str], ...]


def word_of(lemma: str, pos: str) -> str:
    """Spell a lemma as a word: `take_place.v`."""
    return f"{fold(lemma).replace(' ', '_')}.{pos}"


def synset_name(lemma: str, kind: str, earlier: int) -> str:
    """Name a synset by its first lemma, its type, and how many such senses come before it."""
    return f"{word_of(lemma, kind)}.{earlier + 1:02}"
