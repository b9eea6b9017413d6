"""WN-LMF lexicons, read by the `wn` package and turned into compact arrays."""

import lzma
import re
import tarfile
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ..support import InputError, check_packing, log, require
from ..text.normalise import compose
from ..text.sense_keys import key_word, normalise_key
from .compact import compact, nested
from .store import About, Exceptions
from .synsets import LEXICOGRAPHER_FILES, PARTS_OF_SPEECH, Pointer, Synset, synset_name, word_of

# The relations that the database files have under another name.
_RELATIONS = {
    "holo_member": "member holonym",
    "holo_substance": "substance holonym",
    "holo_part": "part holonym",
    "mero_member": "member meronym",
    "mero_substance": "substance meronym",
    "mero_part": "part meronym",
    "also": "also see",
    "entails": "entailment",
    "causes": "cause",
    "domain_topic": "topic domain",
    "has_domain_topic": "topic member",
    "domain_region": "region domain",
    "has_domain_region": "region member",
    "exemplifies": "usage domain",
    "is_exemplified_by": "usage member",
}
# The Open Multilingual Wordnet names the standard variety, and lemmatisers the whole language.
_LANGUAGES = {"arb": "ar", "cmn": "zh", "zsm": "ms", "eng": "en"}

Element = dict[str, Any]
"""An XML element as `wn.lmf` gives it."""


def convert_file(path: Path) -> dict[str, Any]:
    """Convert a file's lexicons. The names of the first one's arrays start with `0.`, and so on."""
    log.info(f"reading {path.name}, which is slow only this once")
    check_packing(path)
    require("wn", "wn")
    from wn import Error, lmf, project

    try:
        lexicons: list[Any] = [
            lexicon
            for package in project.iterpackages(path)
            for lexicon in lmf.load(package.resource_file(), None)["lexicons"]
        ]
        arrays: dict[str, Any] = {}
        for number, lexicon in enumerate(lexicons):
            if lexicon.get("extends"):
                raise InputError(path, None, f"{lexicon['id']} only extends another lexicon")
            arrays |= nested(_Conversion(lexicon).arrays(), f"{number}.")
    except (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError) as error:
        raise InputError(path, None, f"not a whole archive ({error})") from None
    except (Error, AssertionError, KeyError, ValueError) as error:  # wn validates by `assert`
        reason = error.__cause__ or str(error) or "a required attribute is missing"
        form = "UTF-8 with no byte order mark, the XML declaration on line 1, the DOCTYPE on line 2"
        raise InputError(path, None, f"not WN-LMF ({reason}); wn needs {form}") from None
    if not arrays:
        raise InputError(path, None, "no lexicon in it")
    return arrays


def installed(specifier: str) -> Any:
    """Find a lexicon in the database of `wn`, by a specifier such as `oewn:2024`."""
    require("wn", "wn")
    import wn

    # It warns of the lexicons that this one depends on, which are not needed here.
    with warnings.catch_warnings(action="ignore", category=wn.WnWarning):
        if found := wn.lexicons(lexicon=specifier):
            return found[0]
        others = ", ".join(lexicon.specifier() for lexicon in wn.lexicons()) or "none"
    raise InputError(specifier, None, f"no such file, nor a lexicon of wn's, which has {others}")


def describe(lexicon: Any) -> list[Any]:
    """Give what tells an `installed` lexicon from any other, and from itself before a change."""
    import wn

    database = wn.config.database_path  # pyright: ignore[reportPrivateImportUsage]
    return [lexicon.specifier(), str(database), database.stat().st_mtime_ns]


def convert_installed(lexicon: Any) -> dict[str, Any]:
    """Convert an `installed` lexicon, as `convert_file` does."""
    import wn

    with TemporaryDirectory() as folder:
        name = re.sub(r"[^\w.+-]", "-", lexicon.specifier())
        wn.export([lexicon], path := Path(folder, f"{name}.xml"))
        return convert_file(path)


class _Sense(NamedTuple):
    lemma: str
    word: str
    label: str
    entry: str
    element: Element


class _Conversion:
    """One lexicon's nouns, verbs, adjectives and adverbs, less the synsets that have no word."""

    def __init__(self, lexicon: Element) -> None:
        self.lexicon = lexicon
        language: str = lexicon["language"].lower().partition("-")[0]
        self.language = _LANGUAGES.get(language, language)
        self.elements = {element["id"]: element for element in lexicon.get("synsets", ())}
        self.exceptions: Exceptions = {pos: {} for pos in PARTS_OF_SPEECH}
        self.members: defaultdict[str, list[_Sense]] = defaultdict(list)
        every = [sense for entry in lexicon.get("entries", ()) for sense in self._senses(entry)]
        for sense in every:
            self.members[sense.element["synset"]].append(sense)
        self.places: dict[str, tuple[str, int]] = {id: (id, 0) for id in self.members}
        """For the id of each synset and sense, a `Pointer`'s synset and target."""
        self.labels: dict[tuple[str, str], str] = {}
        for id, members in self.members.items():
            self._order_members(id, members)
        self.senses: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self.counts: Counter[str] = Counter()
        # Entries that differ only in letter case are one word, in which names come last.
        for sense in sorted(every, key=lambda s: (s.element.get("n") or 0, not s.lemma.islower())):
            label = self.labels[sense.word, sense.element["synset"]]
            self.senses[sense.word][label] = sense.element["synset"]
            self.counts[label] += sum(count["value"] for count in sense.element.get("counts", ()))

    def arrays(self) -> dict[str, Any]:
        lexicon = self.lexicon
        title = f"{lexicon['label']} {lexicon['version']}"
        facts = (lexicon["license"], lexicon.get("url"), lexicon.get("citation"))
        notice = "\n".join([title, *filter(None, facts)])
        about = About(title, lexicon["version"], self.language, notice)
        synsets = map(self._synset, self.members)
        return compact(about, self.senses, synsets, +self.counts, self.exceptions)

    def _senses(self, entry: Element) -> Iterator[_Sense]:
        lemma, pos = _spelling(entry["lemma"]), entry["lemma"]["partOfSpeech"].replace("s", "a")
        if not lemma or pos not in PARTS_OF_SPEECH:
            return
        word = word_of(lemma, pos)
        for form in map(_spelling, entry.get("forms", ())):
            self.exceptions[pos].setdefault(word_of(form, pos)[:-2], []).append(word[:-2])
        for sense in entry.get("senses", ()):
            if sense["synset"] not in self.elements:
                raise ValueError(f"the synset {sense['synset']} of {sense['id']} is missing")
            key = _sense_key(sense, word) if self.language == "en" else ""
            yield _Sense(lemma, word, key or sense["synset"], entry["id"], sense)

    def _order_members(self, id: str, members: list[_Sense]) -> None:
        """Follow the synset's list, which names senses in some lexicons and entries in others."""
        listed = {name: place for place, name in enumerate(self.elements[id].get("members", ()))}
        members.sort(key=lambda s: listed.get(s.element["id"], listed.get(s.entry, len(listed))))
        for place, sense in enumerate(members, 1):
            self.places[sense.element["id"]] = id, place
            self.labels.setdefault((sense.word, id), sense.label)  # Earth and earth are one sense

    def _synset(self, id: str) -> Synset:
        element, members = self.elements[id], self.members[id]
        first, file = members[0], element.get("lexfile") or _meta(element, "subject")
        labels = list(self.senses[first.word])
        earlier = labels[: labels.index(self.labels[first.word, id])]
        kind = "s" if "%5" in first.label else first.word[-1]
        earlier = [label for label in earlier if kind != "s" or "%5" in label]
        owners = [element, *(sense.element for sense in members)]
        return Synset(
            id,
            synset_name(first.lemma, kind, len(earlier)),
            first.word[-1],
            file if file in LEXICOGRAPHER_FILES else "",
            tuple(sense.lemma for sense in members),
            tuple(self.labels[sense.word, id] for sense in members),
            next((compose(each["text"]) for each in element.get("definitions", ())), ""),
            tuple(compose(e["text"]) for owner in owners for e in owner.get("examples", ())),
            tuple(dict.fromkeys(self._pointers(owners, first.word[-1]))),
            "" if element["ili"] == "in" else element["ili"],  # `in` only proposes a new concept
        )

    def _pointers(self, owners: list[Element], pos: str) -> Iterator[Pointer]:
        for source, owner in enumerate(owners):
            for relation in owner.get("relations", ()):
                name = relation["relType"]
                if name == "other":
                    name = _meta(relation, "type") or name
                elif name == "similar" and pos == "v":
                    name = "verb group"
                if place := self.places.get(relation["target"]):
                    name = _RELATIONS.get(name) or name.replace("_", " ")
                    yield Pointer(name, place[0], source, place[1])


def _spelling(form: Element) -> str:
    return "_".join(compose(form["writtenForm"]).split())


def _meta(element: Element, name: str) -> str:
    return (element.get("meta") or {}).get(name, "")


def _sense_key(sense: Element, word: str) -> str:
    """Find a sense's key, which is an attribute or is spelt in its id, or else give ""."""
    from wn.compat.sensekey import unescape

    # Editions escape the lemma in different ways, so it is taken from the word.
    spelt = _meta(sense, "identifier") or unescape("x__" + sense["id"].rpartition("__")[2])
    key = normalise_key(f"{word[:-2]}%{spelt.rpartition('%')[2]}")
    return key if key_word(key) == word else ""
