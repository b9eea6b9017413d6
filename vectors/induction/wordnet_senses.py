"""The sense in WordNet that is nearest to each group."""

from collections.abc import Sequence

import numpy as np

from ...indexer import Index, SensedexError
from ...indexer.support import Array, log
from ...indexer.text.tokenise import token_spans
from ...indexer.text.words import bare_word, word_part_of_speech
from ...indexer.wordnet import WordNet
from ...indexer.wordnet.synsets import word_of
from .second_order import SecondOrder

PRIOR_BESIDE_ENCODER = 0.02
"""The weight of a sense's log count, which is about what the encoder's maps were trained with."""
PRIOR_BESIDE_GLOSSES = 0.06
"""The same beside `gloss_cosines`, as chosen on Senseval-2."""


def english_wordnet(index: Index) -> WordNet | None:
    """Find the index's WordNet or else the one that is installed, or say that there is none."""
    try:
        return index.wordnet if index.wordnet.language == "en" else None
    except SensedexError as error:
        log.info(f"To also show each group's nearest sense, {error}")
        return None


def candidate_keys(wordnet: WordNet, word: str) -> list[str]:
    """List a word's senses, in every part of speech unless it names one."""
    lemma, pos = bare_word(word), word_part_of_speech(word)
    words = [word_of(lemma, pos)] if pos else wordnet.readings(lemma)
    return [key for each in words for key in wordnet.keys(each)]


def nearest(wordnet: WordNet, keys: Sequence[str], cosines: Array, prior: float) -> list[str]:
    """Choose each group's key by `cosines` (groups, keys), leaning to the commoner senses."""
    counts = np.array([wordnet.tag_count(key) for key in keys])
    return [keys[int(best)] for best in (cosines + prior * np.log(counts + 0.5)).argmax(axis=1)]


def nearest_by_gloss(wordnet: WordNet, keys: Sequence[str], cosines: Array) -> list[str]:
    """Choose as `nearest` does, but give "" where only a sense's frequency made it win.

    Glosses are weak evidence, so frequency would else give a rare sense's group the common sense.
    """
    likeliest, closest = (nearest(wordnet, keys, cosines, p) for p in (PRIOR_BESIDE_GLOSSES, 0))
    return [key if key == other else "" for key, other in zip(likeliest, closest, strict=True)]


def gloss_cosines(space: SecondOrder, means: Array, wordnet: WordNet, keys: Sequence[str]) -> Array:
    """Compare groups' centres with extended glosses, as Basile and colleagues (2014) do."""
    return means @ space.of_words([_extended_gloss(wordnet, key) for key in keys]).T


def _extended_gloss(wordnet: WordNet, key: str) -> list[str]:
    """List the words of a sense's examples, and of its own and related lemmas and definitions."""
    own = wordnet.synset(key)
    related = (wordnet.synset_by_id(id) for _, id in own.relations)
    synsets = [own, *(each for each in related if each.pos == own.pos)]
    texts = [text for each in synsets for text in (each.definition, *each.lemmas)]
    text = " ".join([*texts, *own.examples]).replace("_", " ")
    return [text[start:end] for start, end in token_spans(text)]
