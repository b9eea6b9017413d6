"""Which names WordNet has, and how likely a name in new text is to be that one."""

from collections import Counter, defaultdict

import numpy as np

from ....indexer.support import Arrays, once_per_user
from ....indexer.text.normalise import strip_accents
from ....indexer.text.words import bare_word
from ..wordnet_lexicon import WordNetLexicon

# SemCor files most names under `person`, `group` and `location`, so these are set by judgement.
_PLACE_OR_THING = 0.95
_ALSO_COMMON_WORD = 0.85  # a firm or a product may be called after the common word
_PERSON = 0.7  # for a full name, or a surname that WordNet has one bearer of
_USUAL = 20  # the tag count from which one bearer is the usual one
_GIVEN_NAME = 3  # WordNet's people who must have a name first, for it to count as a given name


class Names:
    """The nouns that WordNet spells with a capital in some sense."""

    def __init__(self, lexicon: WordNetLexicon) -> None:
        self.wordnet = lexicon.wordnet
        table = lexicon.view.cache.get(
            "names", self.wordnet, lambda: once_per_user("names", self.wordnet, self._list)
        )
        self._rows = {word: row for row, word in enumerate(table["words"])}
        self._chances, self._common = table["chances"], table["common"]
        self._acronym, self._no_plural = table["acronym"], table["no plural"]
        self.given: dict[str, int] = dict(
            zip(table["given"], table["bearers"].tolist(), strict=True)
        )
        """How many of WordNet's people have each first name, in lower case."""

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def only(self, word: str) -> bool:
        """Tell whether a word has no sense but as a name."""
        return word in self._rows and not self._common[self._rows[word]]

    def chance(self, word: str, form: str) -> float:
        """Give the probability that a form, which is a name, is the one that WordNet has."""
        if (row := self._rows.get(word)) is None:
            return 0.0
        if self._acronym[row] and form.istitle() and len(form) > 1:
            return 0.0  # `Ed` is not `ED`
        if self._no_plural[row] and _letters(form) != _letters(bare_word(word)):
            return 0.0  # nor is `Banks` a plural, though `Republicans` is
        return float(self._chances[row])

    def _list(self) -> Arrays:
        senses: defaultdict[str, list[str]] = defaultdict(list)
        spelt: defaultdict[str, list[str]] = defaultdict(list)
        given: Counter[str] = Counter()
        usual: set[str] = set()  # the corpus often has these as the name: `God`
        for synset in (synset for synset in self.wordnet.outlines if synset.pos == "n"):
            person = synset.lexicographer_file == "noun.person" and any(
                relation == "instance hypernym" for relation, _ in synset.relations
            )
            for lemma, key in zip(synset.lemmas, synset.keys, strict=True):
                word = f"{lemma.lower()}.n"
                if lemma != lemma.lower():
                    senses[word].append("person" if person else synset.lexicographer_file)
                    spelt[word].append(lemma)
                    if self.wordnet.tag_count(key) >= _USUAL:
                        usual.add(word)
            if person:
                given.update({x.split("_")[0].lower() for x in synset.lemmas if "_" in x})
        common = [len(self.wordnet.keys(word)) > len(kinds) for word, kinds in senses.items()]
        chances = [
            _chance(word, kinds, is_common, given[word[:-2]] >= _GIVEN_NAME)
            or _ALSO_COMMON_WORD * (word in usual)
            for (word, kinds), is_common in zip(senses.items(), common, strict=True)
        ]
        return {
            "words": list(senses),
            "given": list(given),
            "bearers": np.array(list(given.values()), np.int32),
            "chances": np.array(chances, np.float32),
            "common": np.array(common, bool),
            "no plural": np.array(common, bool)
            & np.array(["noun.person" not in kinds for kinds in senses.values()], bool),
            "acronym": np.array([all(map(str.isupper, spelt[word])) for word in senses], bool),
        }


def _chance(word: str, kinds: list[str], common: bool, given: bool) -> float:
    """Judge a name by the kinds of thing that bear it. `Cook` or `Paul` alone could be anyone."""
    people = kinds.count("person")
    if people and "noun.location" not in kinds and (common or given):
        return 0.0
    if people == len(kinds):
        return _PERSON / (1 if "_" in word else people)
    if people or given:
        return _PERSON
    return _ALSO_COMMON_WORD if common else _PLACE_OR_THING


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, strip_accents(text).lower()))
