"""Choosing each English token's word, from its chances of being a noun, a name and so on."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from ....indexer.corpus import Corpus
from ....indexer.corpus.readers.wordnet_labels import wordnet_word
from ....indexer.support import Array, Column
from ....indexer.text.parts_of_speech import is_proper_noun, open_class
from ....indexer.text.words import word_part_of_speech
from ..choices import Choices
from ..crf import neighbours
from .forms import Forms, FormTable
from .lexicon import EnglishLexicon
from .multiwords import Multiwords
from .readings import Readings
from .ready import ready_weights
from .senseless import in_preposition, not_prose
from .tagger import EnglishTagger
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

_LEAST = 0.2  # the probability below which no word is given
_FUNCTION_WORD = 0.7  # nor is one given from this probability of being a function word
# These two are set by judgement.
_PROPER_ADJECTIVE = 0.8
_LONE_NOUN = 0.55
_MAINLY = 0.7  # of a form's tag counts
# This was chosen on held-out texts of SemCor and on semeval2007.
_JOIN = 0.6  # the probability that a multiword needs: a wrong one spoils several words
_SHORTEST_NAME = 3  # letters, in lower case: `la` and `id` are not states
_BOUND = ("up", "out", "off")
_CONVEYING = ("bring.v", "carry.v", "drive.v", "fly.v", "follow.v", "send.v", "take.v", "walk.v")
_DIRECTIONS = ("home", "back", "upstairs", "downstairs", "inside", "outside")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_CLASS_TAGS = {"n": "NN", "v": "VB", "a": "JJ", "r": "RB", "": ""}
_AS_TAG = {"AUX": "VB", "NOT": "RB", "HER": "PRP", "X": ""}  # the states that are not Penn tags


class EnglishFinder:
    """Finds an English wordnet's words."""

    def __init__(self, lexicon: EnglishLexicon) -> None:
        self.lexicon, self.table = lexicon, FormTable(lexicon)
        self.tagger = EnglishTagger(ready_weights())
        self.readings = Readings(self.table)
        self.multiwords = Multiwords(self.table, ready_weights()["multiwords"])

    def choose(self, corpus: Corpus, apart: Array) -> Choices:
        """Choose each token's word. The tokens marked `apart` start no multiword."""
        forms = self.table.describe(corpus.form)
        allowed = np.array(list(map(_allowed, corpus.pos.values)))[corpus.pos.ids]
        unread, idiom = not_prose(corpus), in_preposition(corpus)
        allowed[unread | idiom] = np.arange(LABELS) == OTHER
        allowed[_after_object_her(corpus, forms) & allowed[:, ADVERB], NOUN] = False
        text = corpus.sentence_text[corpus.token_sentence]
        labels = self.tagger.probabilities(corpus, forms, text, allowed)
        choices, tags = self._single_words(corpus, forms, labels)
        self._follow_lemmas(corpus, choices)
        if not apart.all():
            self._join(corpus, forms, labels, choices, tags, apart | unread | np.roll(idiom, -1))
        choices.tags = Column.of(tags.tolist())
        return choices

    def _single_words(self, corpus: Corpus, forms: Forms, labels: Array) -> tuple[Choices, Array]:
        ids, token = corpus.form.ids, np.arange(corpus.tokens)
        around, named = neighbours(corpus.sentence_start), np.append(labels[:, NAME] > 0.5, False)
        capital = corpus.form.apply(lambda form: not form.islower(), bool)
        only_name, chance = forms.name[ids] == 2, forms.name_chance[ids]
        # A part of a longer name is not itself, unless it is an acronym: `UN Secretary General`.
        acronym = only_name & corpus.form.apply(str.isupper, bool)
        in_longer = named[around["-1"]] | (named[around["1"]] & ~acronym)
        # A day only stands beside a name: `met Zorn Tuesday`.
        chance = chance * ~(in_longer & ~corpus.form.apply(_WEEKDAYS.__contains__, bool))
        chance *= capital | (only_name & (corpus.form.apply(len) >= _SHORTEST_NAME))
        as_name = (labels[:, NAME] + only_name * labels[:, NOUN]) * chance
        classes = labels[:, : len(OPEN)].copy()
        classes[only_name, NOUN] = 0
        odds = classes * forms.shares[ids]
        # What is mainly an adjective keeps its meaning in a name: `Danish Army`, `Central Bank`.
        mainly = forms.counts[:, ADJECTIVE] > _MAINLY * forms.counts.sum(axis=1)
        proper = (only_name | mainly[ids]) & (forms.words[ids, ADJECTIVE] != "")
        proper &= named[around["1"]] & (forms.bearers[ids] == 0)
        odds[proper, ADJECTIVE] += labels[proper, NAME] * _PROPER_ADJECTIVE
        # So may a common noun that is the whole of a name: `the Government`, `the Plan`.
        the = np.append(corpus.form.map(str.lower).apply(("the", "this").__contains__, bool), False)
        common = (forms.name < 2) & (forms.states[:, NOUN] == STATES.index("NN"))
        lone = (
            (common & (forms.words[:, NOUN] != ""))[ids] & the[around["-1"]] & ~named[around["1"]]
        )
        odds[lone, NOUN] += labels[lone, NAME] * _LONE_NOUN
        # Where a noun is both, the model must choose among the senses of one or the other.
        is_name = as_name > odds[:, NOUN]
        odds[is_name, NOUN] = as_name[is_name]
        best = odds.argmax(axis=1)
        probabilities, is_name = odds[token, best], is_name & (best == NOUN)
        words, wanted = forms.words[ids, best], labels[:, OTHER] < _FUNCTION_WORD
        ordinary = wanted & ~is_name & ~named[:-1]
        doubted, *chosen = self.readings.choose(corpus, forms, classes * ordinary[:, None])
        words[doubted], best[doubted], probabilities[doubted] = chosen
        wanted &= probabilities >= _LEAST
        wanted &= is_name | proper | lone | ~named[:-1]
        # In a phrasal verb that WordNet lacks, the particle is not the adverb.
        after_verb = np.append(labels[:, VERB] > 0.5, False)[around["-1"]]
        wanted &= ~(after_verb & (best == ADVERB) & corpus.form.apply(_BOUND.__contains__, bool))
        label = np.where(wanted, np.where(is_name, NAME, best), labels.argmax(axis=1))
        tags = np.array([_AS_TAG.get(state, state) for state in STATES], object)
        words[~wanted] = ""
        return Choices(words, probabilities, corpus.pos), tags[forms.states[ids, label]]

    def _follow_lemmas(self, corpus: Corpus, choices: Choices) -> None:
        """Take the word that a token's own lemma names, if WordNet has it."""
        given = np.flatnonzero(corpus.lemma.apply(bool, bool))
        tokens = zip(given.tolist(), corpus.lemma.take(given), corpus.pos.take(given), strict=True)
        for token, lemma, tag in tokens:
            pos = open_class(tag) if tag else word_part_of_speech(choices.words[token])
            word = wordnet_word(lemma, pos) if pos and not is_proper_noun(tag) else ""
            if word and self.lexicon.wordnet.keys(word):
                choices.words[token] = word
                if tag:
                    choices.probabilities[token] = 1

    def _join(
        self,
        corpus: Corpus,
        forms: Forms,
        labels: Array,
        choices: Choices,
        tags: Array,
        apart: Array,
    ) -> None:
        """Join the likely multiwords, from the left and the longest first."""
        joined, free = np.zeros(corpus.tokens, bool), 0
        for first, end, word, probability, total in self._runs(corpus, forms, labels):
            if first < free or apart[first]:
                continue
            if total <= _JOIN:
                choices.probabilities[first:end] *= 1 - total
                continue
            free, joined[first:end] = end, True
            tags[first] = _CLASS_TAGS[word_part_of_speech(word)]
            capital = corpus.form[end - 1][0].isupper()
            if self.table.names.only(word) or (capital and word in self.table.names):
                written = " ".join(corpus.form[token] for token in range(first, end))
                tags[first], probability = (
                    "NNP",
                    probability * self.table.names.chance(word, written),
                )
            choices.join(first, end, word if probability >= _LEAST else "", probability)
        for verb, particle, word, probability in self.multiwords.split_verbs(corpus, forms, labels):
            if choices.words[verb] and not (apart[verb] or joined[verb] or joined[particle]):
                choices.join(verb, verb + 1, word, probability)
                choices.words[particle] = ""

    def _runs(
        self, corpus: Corpus, forms: Forms, labels: Array
    ) -> Iterator[tuple[int, int, str, float, float]]:
        """Yield each run's likeliest word, its probability, and that of being any one word."""
        runs, chances = self.multiwords.judge(corpus, forms, labels)
        spaces = list(corpus.space)
        judged = zip(runs, chances.tolist(), strict=True)
        for (first, end), group in groupby(judged, lambda pair: pair[0][:2]):
            words = {run.word: chance for run, chance in group}
            word, total = max(words, key=words.__getitem__), sum(words.values())
            # Another tokeniser may have cut `mother-in-law` up, but the writer made it one word.
            if corpus.form[first + 1] == "-" and not any(spaces[first : end - 1]):
                yield first, end, word, words[word] / total, 1
            else:
                yield first, end, word, words[word] / max(total, 1), total


def _after_object_her(corpus: Corpus, forms: Forms) -> Array:
    """Mark the direction in `drove her back`, where `her` only looks like a possessive."""
    form, around = corpus.form.map(str.lower), neighbours(corpus.sentence_start)
    conveys = np.append(np.isin(forms.words[:, VERB], _CONVEYING)[corpus.form.ids], False)
    her = np.append(form.apply("her".__eq__, bool), False)
    return conveys[around["-2"]] & her[around["-1"]] & form.apply(_DIRECTIONS.__contains__, bool)


def _allowed(tag: str) -> Array:
    """Mark the labels that a token's own tag leaves open."""
    if not tag:
        return np.ones(LABELS, bool)
    if is_proper_noun(tag):
        labels = [NAME]
    elif pos := open_class(tag):
        labels = [OPEN.index(pos)]
        labels += [AUXILIARY] * (labels == [VERB] and tag != "VERB")  # Penn's tags do not tell
    else:
        labels = [NOUN, ADJECTIVE, OTHER] if tag in ("NUM", "CD") else [AUXILIARY, OTHER]
    return np.isin(np.arange(LABELS), labels)
