"""Wordnets: Princeton's database files, and WN-LMF lexicons of any language."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..support import InputError, PathName, SensedexError
from ..text.normalise import fold, lowercase
from ..text.sense_keys import key_word, normalise_key
from .database import HOW_TO_GET, usual_places
from .morphology import lemmatise, spellings, uninflect, with_parts
from .opening import Places, absolute, open_store
from .princeton import DatabaseStore
from .store import Store
from .synsets import PARTS_OF_SPEECH, Outline, Synset, synset_name, word_of

if TYPE_CHECKING:
    from ..support import Arrays

SYNSET_NAME = re.compile(r"(.+)\.([nvasr])\.(\d{1,3})")
_REMEMBERED = 2**17  # forms, which is more than the glosses have


class _NoSynsetError(InputError, KeyError):
    """A caller may have guessed the id. If none catches this, a damaged wordnet pointed at it."""


class WordNet:
    """A wordnet's senses, synsets and morphology.

    A word is a lemma and a part of speech (`bank.n`). A sense's label, or key, is its sense key in
    English, and else the id of its synset. Tables are read when first needed. One object can serve
    many threads, and is pickled as its paths.

    Args:
        path: A folder or zip of database files, a WN-LMF file, or a lexicon that the `wn` package
            has installed, such as `"oewn:2024"`.
        others: English wordnets, to lend it the glosses, relations and tag counts that it lacks.
    """

    def __init__(self, path: PathName, *others: PathName) -> None:
        paths = absolute([path, *others])
        self._attach(open_store(paths), paths)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], prefix: str = "") -> "WordNet":
        """Open what `arrays` gave. It may stand among other arrays, under the same `prefix`."""
        from ..support import ArrayFile
        from .compact import CompactStore

        paths = (arrays.path,) if isinstance(arrays, ArrayFile) and not prefix else ()
        return cls.__new__(cls)._attach(CompactStore(arrays, prefix), paths)

    def arrays(self, prefix: str = "") -> "Arrays":
        """Give the whole wordnet and its licence in compact form, for `save_arrays`."""
        from .compact import arrays_of, nested

        return nested(arrays_of(self._store), prefix)

    def _attach(self, store: Store, paths: tuple[Path, ...] = ()) -> "WordNet":
        self._store, self.paths = store, paths
        self._senses: dict[str, dict[str, str]] = {}
        self._keys: dict[str, tuple[str, ...]] = {}
        self._synsets: dict[str, Synset] = {}
        self._readings = lru_cache(_REMEMBERED)(self._find_readings)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return (WordNet, self.paths) if self.paths else (WordNet.from_arrays, (self.arrays(),))

    def __repr__(self) -> str:
        return f"WordNet({', '.join(repr(str(path)) for path in self.paths) or self.title})"

    def __contains__(self, key: str) -> bool:
        return bool(self._synset_id(key))

    @property
    def path(self) -> Path:
        """The first of its `paths`. One that is a part of another file has none."""
        return self.paths[0]

    @property
    def title(self) -> str:
        """Its name and version, such as `WordNet 3.0`."""
        return self._store.about.title

    @property
    def version(self) -> str:
        """Such as `3.0`, or "" if it names none."""
        return self._store.about.version

    @property
    def signature(self) -> str:
        """What names it beside a score: Princeton's version, or else a version and a hash."""
        own = self.title == f"WordNet {self.version}"
        return self.version if own else f"{self.version}+{self.fingerprint[:6]}"

    @cached_property
    def language(self) -> str:
        """An ISO 639 code, such as `en`."""
        return self._store.about.language

    @property
    def notice(self) -> str:
        """Its licence, which goes with every copy."""
        return self._store.about.notice

    @property
    def fingerprint(self) -> str:
        """A hash of its content, for the keys of what is derived from it."""
        return self._store.fingerprint

    @property
    def in_database_files(self) -> bool:
        """Whether it is read from Princeton's format, which needs no converting."""
        return isinstance(self._store, DatabaseStore)

    @property
    def estimated(self) -> bool:
        """Whether its tag counts are estimates, for want of any wordnet that has counts."""
        return self._store.about.estimated

    @property
    def frequencies(self) -> str:
        """Where the frequencies of its senses come from, in words."""
        lender = self._store.about.counted_in
        if self.estimated:
            return f"estimates from the senses and examples of {lender}"
        if lender:
            return f"the tag counts of {lender}"
        return "its own tag counts" if self._store.counts else "its own order of senses"

    @cached_property
    def english(self) -> "WordNet | None":
        """The English wordnet that one of another language is linked to."""
        store = self._store.english
        return WordNet.__new__(WordNet)._attach(store) if store else None

    def keys(self, word: str) -> tuple[str, ...]:
        """The labels of a word's senses, commonest first; none if it is unknown."""
        if keys := self._keys.get(word):
            return keys
        keys = tuple(self._listed(word))
        # Some editions list senses against their own counts. A synset id's count is not the word's.
        if keys[1:] and key_word(keys[0]):
            counts = self._store.counts
            keys = tuple(sorted(keys, key=lambda key: -counts.get(key, 0)))
        if keys:
            self._keys[word] = keys
        return keys

    def tag_count(self, key: str) -> int:
        """How often a sense was tagged, in the texts that `frequencies` stands for."""
        counts = self._store.counts
        return counts.get(key) or counts.get(normalise_key(key), 0)

    def tag_counts(self, keys: Iterable[str]) -> list[int]:
        """The `tag_count` of each of some keys, which must be spelt as the wordnet spells them."""
        counts = self._store.counts
        return [counts.get(key, 0) for key in keys]

    def synset(self, key: str) -> Synset:
        """The synset of a sense. Raises KeyError if the wordnet has no such label."""
        if not (id := self._synset_id(key)):
            raise KeyError(key)
        return self.synset_by_id(id)

    def synset_by_id(self, id: str) -> Synset:
        """The synset that a relation points at, also an `english` one's. KeyError if none is."""
        if synset := self._own_synset(id):
            return synset
        if self.english:
            return self.english.synset_by_id(id)
        raise _NoSynsetError(self.title, None, f"it lacks the synset {id}; get a whole copy of it")

    def named(self, name: str) -> tuple[str, str] | None:
        """The word and the label of the sense that a name such as `bank.n.02` stands for."""
        if not (match := SYNSET_NAME.fullmatch(name)):
            return None
        lemma, kind, number = match[1], match[2], int(match[3])
        word = word_of(lemma, kind.replace("s", "a"))
        keys = [key for key in self._listed(word) if kind != "s" or "%5" in key]
        return (word, keys[number - 1]) if 0 < number <= len(keys) else None

    def name_of(self, word: str, key: str) -> str:
        """Name a sense after its own word, which need not be the first of its synset."""
        keys = [other for other in self._listed(word) if "%5" not in key or "%5" in other]
        return synset_name(word[:-2], "s" if "%5" in key else word[-1], keys.index(key))

    def number_of(self, word: str, key: str) -> str:
        """Give `n.2` for a noun's second sense, and "" for a key that is not the word's."""
        keys = self.keys(word) if key in self else ()
        return f"{word[-1]}.{keys.index(key) + 1}" if key in keys else ""

    def synsets(self) -> Iterator[Synset]:
        """Every synset: nouns, verbs, adjectives, adverbs."""
        return self._store.synsets()

    @cached_property
    def outlines(self) -> list[Outline]:
        """The same without their names, pointers and interlingual ids, which is much quicker."""
        return list(self._store.outlines())

    def words(self) -> list[str]:
        """Every word, as `lemma.p`."""
        return self._store.words()

    def base_forms(self, form: str, pos: str, morphology: bool = True) -> list[str]:
        """The lemmas that a form can be in one part of speech, itself first if it is one."""
        if pos not in PARTS_OF_SPEECH:
            return []
        return self._lemmas(spellings(lowercase(form, self.language)), pos, morphology)

    def readings(self, form: str, morphology: bool = True) -> list[str]:
        """The words that a form can be, the one with the highest summed tag count first."""
        return list(self._readings(form, morphology))

    def _find_readings(self, form: str, morphology: bool) -> tuple[str, ...]:
        spelt = spellings(lowercase(form, self.language))
        words = [
            f"{lemma}.{pos}"
            for pos in PARTS_OF_SPEECH
            for lemma in self._lemmas(spelt, pos, morphology)
        ]
        if len(words) > 1:
            words.sort(key=lambda word: -sum(self.tag_counts(self.keys(word))))
        return tuple(words)

    def _lemmas(self, spelt: list[str], pos: str, morphology: bool) -> list[str]:
        """The lemmas that the first of some spellings to have any can be."""
        has, found = self._store.has, []
        for spelling in spelt:
            for lemma in with_parts(spelling, self._bases[pos]) if morphology else [spelling]:
                if has(lemma, pos) and lemma not in found:
                    found.append(lemma)
            if found:
                break
        return found

    @cached_property
    def _bases(self) -> dict[str, Callable[[str], list[str]]]:
        """For each part of speech, what lists the base forms that a form might have."""
        undo = uninflect if self.language == "en" else self._lemmatise
        return {pos: partial(undo, pos, self._store.exceptions[pos]) for pos in PARTS_OF_SPEECH}

    def _lemmatise(self, pos: str, exceptions: Mapping[str, list[str]], form: str) -> list[str]:
        return [*lemmatise(form, self.language, self._is_lemma), *exceptions.get(form, ())]

    def _is_lemma(self, form: str) -> bool:
        return any(self._store.has(form, pos) for pos in PARTS_OF_SPEECH)

    def _listed(self, word: str) -> dict[str, str]:
        """A word's labels and their synsets' ids, in the wordnet's own order."""
        senses = self._senses.get(word) or self._store.senses(fold(word).replace(" ", "_"))
        if senses:
            self._senses[word] = senses
        return senses

    def _own_synset(self, id: str) -> Synset | None:
        if synset := self._synsets.get(id) or self._store.synset(id):
            self._synsets[id] = synset
        return synset

    def _synset_id(self, key: str) -> str:
        if word := key_word(key):
            return self._listed(word).get(normalise_key(key), "")
        synset = self._own_synset(key)
        return key if synset and key in synset.keys else ""


def find_wordnet(given: Places | None = None, remembered: str | None = None) -> WordNet:
    """Open a wordnet.

    Args:
        given: Its place, or a list of places, as `WordNet` takes them. By default Princeton's is
            looked for in `WNSEARCHDIR`, where `fetch` puts it, and in NLTK's and the system's
            folders.
        remembered: A place to try before those, such as the one that an index was built with.
    """
    if paths := absolute(given):
        return WordNet(*paths)
    for place in chain([remembered] if remembered else [], usual_places()):
        with suppress(InputError, PermissionError):
            return WordNet(place)
    missing = remembered or os.environ.get("WNSEARCHDIR")
    where = f"is not in {missing} or any usual place" if missing else "was not found"
    raise SensedexError(f"WordNet is needed but {where}; {HOW_TO_GET}")
