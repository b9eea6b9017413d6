"""The encoder's channel where WordNet is the inventory: contexts against glosses, through heads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain

import numpy as np
import torch
from scipy.sparse import csr_array

from ...indexer.arrays import Arrays
from ...indexer.columns import Column
from ...indexer.feedback import log
from ...indexer.ragged import Array, offsets, owners, pick
from ...indexer.wordnet import WordNet
from ..channels.channel import Channel, Examples, Learnt, Trial, make_trials
from ..channels.text import Contexts
from ..products import dense_dots
from ..view import View
from . import lexicon
from .by_examples import answered
from .encoder import Encoder
from .head import SCALE, Head, Lessons, map_contexts, map_senses, train
from .lexicon import Entry
from .mentions import mentions
from .scaling import measure, standardise

_REVISION = 1
_HEADS = 3
_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class _Course:
    lessons: Lessons
    scales: dict[str, Array]
    sentence: Array
    """The sentence of each of the corpus's examples. WordNet's own come after them."""


class ByWordNet(Channel):
    """The mean cosine in several heads. It judges senses that training never showed, too."""

    name = "encoder"
    weights = (0.9,)

    def __init__(self, view: View, wordnet: WordNet, contexts: Encoder, glosses: Encoder) -> None:
        self.view, self.wordnet, self.contexts, self.glosses = view, wordnet, contexts, glosses
        self.device = contexts.engine.device
        self.key = [contexts.fingerprint, glosses.fingerprint, f"{_REVISION}/{wordnet.version}"]
        self._entries: dict[str, Entry] = {}

    def rehearse(self, trials: Sequence[Trial]) -> list[Array]:
        """Heads are costly, so the first is trained without the first test, and serves here."""
        return [self.score(self._learnt(1), trial.test) for trial in trials[:1]]

    def learn(self, examples: Examples) -> Arrays:
        learnt = self._learnt(_HEADS)
        self.__dict__.pop("_course", None)
        return learnt

    def score(self, learnt: Learnt, contexts: Contexts) -> Array:
        batch, scores = contexts.batch, np.zeros((len(contexts.batch), 1))
        if "contexts" not in learnt or not len(contexts.ambiguous):
            return scores
        heads = self._heads(learnt)
        rows, start = pick(batch.start, contexts.ambiguous)
        entries, entry = self._describe(contexts, rows)
        vectors, kinds = map(self._tensor, self._sense_vectors(entries, learnt["glosses"]))
        senses = torch.cat([map_senses(head, vectors, kinds.long()) for head in heads], 1)
        found = mentions(batch.corpus, contexts.ambiguous)
        for first in range(0, len(found), _BLOCK):
            vectors = self.contexts.contexts(found[first : first + _BLOCK], keep=False)
            vectors = self._tensor(standardise(vectors, learnt["contexts"]))
            mapped = torch.cat([map_contexts(head, vectors) for head in heads], 1)
            own = start[first : first + _BLOCK + 1]
            some = slice(own[0], own[-1])
            cosines = dense_dots(
                mapped.cpu().numpy(), owners(own), senses.cpu().numpy(), entry[some]
            )
            scores[rows[some], 0] = cosines * SCALE / len(heads)
        return scores

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self.device)

    def _heads(self, learnt: Learnt) -> list[Head]:
        heads: dict[str, Head] = {}
        for name, array in learnt.items():
            number, _, part = name.partition(":")
            if part:
                heads.setdefault(number, {})[part] = self._tensor(array)
        return list(heads.values())

    def _learnt(self, heads: int) -> Arrays:
        """Each head is cached when it is trained, so that an interruption loses only one."""
        learnt = {}
        for number in range(heads):
            learnt |= self.view.cache.get("head", [self.key, number], partial(self._train, number))
        return learnt

    def _train(self, number: int) -> Arrays:
        course = self._course
        if course is None:
            return {}
        chosen = np.ones(len(course.lessons.contexts), bool)
        if number == 0 and (trials := make_trials(self.view)):
            chosen[: len(course.sentence)] = ~trials[0].held_out[course.sentence]
        if not chosen.any():
            return {}
        log.info(f"Training the encoder's head {number + 1} of {_HEADS}")
        head = train(course.lessons, chosen, number, self.device)
        return course.scales | {f"{number}:{k}": v.half().cpu().numpy() for k, v in head.items()}

    @cached_property
    def _course(self) -> _Course | None:
        """The corpus's examples of words with several senses, and then WordNet's."""
        examples = Examples(self.view, self.view.corpus)
        batch, targets = examples.batch, answered(examples)
        rows, start = pick(batch.start, targets)
        entries, entry = self._describe(examples, rows)
        numbers = {found: number for number, found in enumerate(entries)}
        found = mentions(batch.corpus, targets)
        labels = Column(batch.label.ids[rows], batch.label.values)
        gold = np.flatnonzero(examples.gold[rows])
        answers = list(labels.take(gold[np.searchsorted(gold, start[:-1])]))

        sizes, senses, right = [], [], []
        for mention, (word, key) in lexicon.examples(self.wordnet):
            if len(keys := self.wordnet.keys(word)) > 1 and key in keys:
                found.append(mention)
                answers.append(key)
                sizes.append(len(keys))
                senses += [numbers.setdefault(self._entry(k), len(numbers)) for k in keys]
                right += [k == key for k in keys]
        if not found:
            return None

        contexts = self.contexts.contexts(found)
        every = chain.from_iterable((entry.gloss, *entry.related) for entry in numbers)
        glosses = self.glosses.glosses(list(dict.fromkeys(every)))
        scales = {
            "contexts": measure(contexts),
            "glosses": measure(glosses),
        }
        frequency = Counter(answers)
        lessons = Lessons(
            standardise(contexts, scales["contexts"]),
            np.array([frequency[answer] for answer in answers]),
            offsets(np.append(np.diff(start), sizes).astype(np.int64)),
            np.append(entry, senses).astype(np.int64),
            np.append(examples.gold[rows], right) > 0,
            *self._sense_vectors(list(numbers), scales["glosses"]),
        )
        return _Course(lessons, scales, batch.corpus.target_sentence[targets])

    def _describe(self, contexts: Contexts, rows: Array) -> tuple[list[Entry], Array]:
        """The distinct entries of these candidates, and each one's place among them."""
        batch, inventory = contexts.batch, contexts.view.inventory
        pairs = batch.label.ids[rows].astype(np.int64) << 32 | (batch.sense[rows] + 1)
        _, first, pair = np.unique(pairs, return_index=True, return_inverse=True)
        numbers: dict[Entry, int] = {}
        places = []
        for row in rows[first].tolist():
            label, sense = batch.label[row], batch.sense[row]
            if label in self._entries or label in self.wordnet:
                entry = self._entry(label)
            else:  # a user's own sense, beside WordNet's
                entry = Entry(f"{inventory.sense(sense).word}: {inventory.glosses[sense] or label}")
            places.append(numbers.setdefault(entry, len(numbers)))
        return list(numbers), np.array(places, np.int64)[pair]

    def _entry(self, key: str) -> Entry:
        if key not in self._entries:
            self._entries[key] = lexicon.wordnet_entry(self.wordnet, key)
        return self._entries[key]

    def _sense_vectors(self, entries: list[Entry], scale: Array) -> tuple[Array, Array]:
        """Each gloss's vector joined to the mean of the related ones, and each sense's kind."""
        texts = Column.of(chain((e.gloss for e in entries), *(e.related for e in entries)))
        vectors = standardise(self.glosses.glosses(texts.values), scale)
        own, related = np.split(texts.ids, [len(entries)])
        start = offsets([len(entry.related) for entry in entries])
        shares = (1 / np.diff(start)[owners(start)]).astype(np.float32)
        means = csr_array((shares, related, start), (len(entries), len(vectors))) @ vectors
        joined = np.hstack([vectors[own], means], dtype=np.float16)
        return joined, np.array([entry.kind for entry in entries])
