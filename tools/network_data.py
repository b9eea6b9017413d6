"""What `train_network.py` learns from: word vectors, descriptions of senses, and examples."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from sensedex.indexer.support import Array, Column, offsets
from sensedex.indexer.wordnet import WordNet
from sensedex.indexer.wordnet.synsets import Synset
from sensedex.vectors.algebra.weighting import unit_rows
from sensedex.vectors.features.contexts import function_words, plain_form
from sensedex.vectors.features.dictionary import dictionary, gloss_tokens
from sensedex.vectors.features.pretrained.network import Targets
from sensedex.vectors.models.blend.channels.channel import Examples
from sensedex.vectors.view import View

COMMONEST = 30_000  # of the pretrained forms, which are kept even if training never has them
FEWEST_USES = 3  # in SemCor and WordNet, for any other form to be kept
UNTAGGED_RIVALS = 4  # senses of another reading that are rivals even if SemCor never has them


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Forms as `plain_form` spells them, the commonest first. The arrays have a row for each."""

    forms: dict[str, int]
    vectors: Array
    uses: Array
    rarity: Array
    """The weight of a form in a bag, which is 0 for a function word."""

    @classmethod
    def of(cls, pipeline: str, text: Iterable[str]) -> "Vocabulary":
        """Read a spaCy pipeline's vectors, and count their forms in some text."""
        import spacy

        vocab = spacy.load(pipeline, enable=["tok2vec"]).vocab
        written = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
        rows: dict[str, int] = {}
        for form in sorted(written, key=written.__getitem__):
            rows.setdefault(plain_form(form), written.get(form.lower(), written[form]))
        counts, stop = Counter(text), set(function_words("en"))
        uses = np.array([counts[form] for form in rows])
        content = np.array([form.isalpha() and form not in stop for form in rows])
        vectors = unit_rows(vocab.vectors.data[list(rows.values())])
        vectors -= vectors[uses > 0].mean(0)
        rarity = (content * np.log(uses.sum() / (uses + 30)) / 10).astype(np.float32)
        return cls({form: row for row, form in enumerate(rows)}, vectors, uses, rarity)

    @property
    def kept(self) -> Array:
        """The rows of the forms that the network is to know."""
        return np.flatnonzero((np.arange(len(self.uses)) < COMMONEST) | (self.uses >= FEWEST_USES))

    def reduced(self, dimensions: int) -> Array:
        """Give the vectors by their principal components, half whitened and of length 1."""
        axes = principal_axes(self.vectors[self.uses > 0], dimensions, 0.25)
        return unit_rows(self.vectors @ axes)

    def bags(self, texts: Iterable[str]) -> csr_array:
        """Weight the forms of each text, in a matrix (texts, forms)."""
        rows = [[self.forms[f] for f in plain_forms(text) if f in self.forms] for text in texts]
        flat = np.concatenate(rows).astype(np.int64)
        cells = self.rarity[flat] + np.float32(0.01), flat, offsets(list(map(len, rows)))
        return csr_array(cells, (len(rows), len(self.forms)))


def principal_axes(rows: Array, count: int, whitening: float) -> Array:
    """Give the main axes of centred rows, each divided by its variance to the power `whitening`."""
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return axes[:, -count:] * variances[-count:] ** -whitening


def plain_forms(text: str) -> list[str]:
    return list(map(plain_form, gloss_tokens(text)))


def descriptions(synsets: Sequence[Synset], vocabulary: Vocabulary, vectors: Array) -> list[Array]:
    """Give vectors of each synset's lemmas, definition and examples, and two of its relatives."""
    texts = ((" ".join(s.lemmas), s.definition, " ".join(s.examples)) for s in synsets)
    lemmas, definition, examples = (
        unit_rows(vocabulary.bags(each) @ vectors) for each in zip(*texts, strict=True)
    )
    numbers = {synset.id: number for number, synset in enumerate(synsets)}
    cells = np.array([(i, numbers[id]) for i, s in enumerate(synsets) for _, id in s.relations]).T
    links = csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), (len(synsets),) * 2)
    links = (links + links.T).sign()
    share = (links.sum(1)[:, None] + 1) ** -0.25  # a relative of many says little of each
    whole = unit_rows(lemmas + definition + examples / 2)
    return [
        lemmas,
        definition,
        examples,
        *(unit_rows(links @ (x * share)) for x in (whole, lemmas)),
    ]


def typicality(
    senses: Sequence[tuple[str, str]],
    wordnet: WordNet,
    synsets: Sequence[Synset],
    vocabulary: Vocabulary,
) -> Array:
    """For each key and its word, give the cosine of the word's forms with the gloss and relatives.

    A word's vector leans towards its usual senses, so this says how common a sense is in new text.
    """
    vectors = vocabulary.reduced(vocabulary.vectors.shape[1])
    _, definition, examples, relatives, _ = descriptions(synsets, vocabulary, vectors)
    glosses = unit_rows(definition + examples / 2 + relatives)
    glosses = unit_rows(glosses - glosses.mean(0))
    forms, numbers = list(vocabulary.forms), synset_numbers(synsets)
    words = {word: np.zeros(vectors.shape[1], np.float32) for _, word in senses}
    for row in vocabulary.kept:
        readings = wordnet.readings(forms[row])
        for word in words.keys() & readings:
            words[word] += vectors[row] * (vocabulary.uses[row] + 1) ** 0.5 / len(readings)
    ours = unit_rows(np.array([words[word] for _, word in senses]))
    return np.einsum("ij,ij->i", ours, glosses[[numbers[key] for key, _ in senses]])


def synset_numbers(synsets: Sequence[Synset]) -> dict[str, int]:
    return {key: number for number, synset in enumerate(synsets) for key in synset.keys}


@dataclass(frozen=True, eq=False)
class Candidates:
    """The senses that some targets can have. Those of the i-th are `start[i]:start[i + 1]`."""

    start: Array
    synset: Array
    gold: Array
    count: Array
    """Its other occurrences in the corpus."""


def labelled(view: View, synsets: Sequence[Synset]) -> tuple[Targets, Candidates]:
    """Join the targets of a view's corpus to those of WordNet's example sentences."""
    wordnet, numbers, examples = view.wordnet, synset_numbers(synsets), Examples(view, view.corpus)
    assert wordnet
    corpus, readings = view.corpus, cache(wordnet.readings)
    forms, first, end = list(examples.plain), examples.first.tolist(), examples.end.tolist()
    sentences, passages = examples.sentence_start.tolist(), examples.passage_start.tolist()
    gold = [{sense.label for sense in corpus.gold(target)} for target in range(corpus.targets)]
    words, arrays = list(examples.batch.corpus.target_word), dictionary(view)
    for sentence, place, number in zip(
        arrays["examples"], arrays["example places"], arrays["example synsets"], strict=True
    ):
        first.append(len(forms) + place)
        end.append(first[-1] + 1)
        forms += map(plain_form, sentence.split())
        sentences.append(len(forms))
        passages.append(len(forms))
        words.append(
            next((w for w in readings(forms[first[-1]]) if w in synsets[number].words), "")
        )
        gold.append(set(synsets[number].keys))
    counts, rows, used = Counter(corpus.gold_label), [], []
    rivals = cache(lambda word, form: _rivals(wordnet, readings, counts, word, form))
    for target, (word, keys) in enumerate(zip(words, gold, strict=True)):
        if right := keys.intersection(wordnet.keys(word)):
            form = forms[first[target]] if end[target] == first[target] + 1 else ""
            counted = target < corpus.targets  # how common a sense is has no bearing on examples
            used.append(target)
            rows.append(
                [
                    (
                        numbers[key],
                        (key in right) / len(right),
                        counted * (counts[key] - (key in right)),
                    )
                    for key in rivals(word, form)
                ]
            )
    synset, share, count = np.concatenate(rows).T
    places = map(np.array, (sentences, passages, np.take(first, used), np.take(end, used)))
    start = offsets(list(map(len, rows)))
    return Targets(Column.of(forms), *places), Candidates(
        start, synset.astype(np.int64), share, count
    )


def _rivals(
    wordnet: WordNet,
    readings: Callable[[str], list[str]],
    counts: Counter[str],
    word: str,
    form: str,
) -> list[str]:
    """List a word's keys, and the likely ones of the form's other words."""
    others = [
        key
        for other in (readings(form) if form else ())
        if other != word
        for rank, key in enumerate(wordnet.keys(other))
        if counts[key] or rank < UNTAGGED_RIVALS
    ]
    return [*wordnet.keys(word), *others]
