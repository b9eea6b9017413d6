"""Train the network that rates WordNet's senses in English text, which comes with the package.

    python tools/train_network.py SEMCOR WORDNET [PIPELINE]

SEMCOR is the folder of SemCor 3.0's SGML, and WORDNET that of WordNet 3.0. PIPELINE is the name or
folder of spaCy's en_core_web_lg 3.8, of which only the word vectors are used. Nothing else is read.
It needs torch, and takes about three minutes.

A sense's vector is a map of what WordNet says of it, plus a vector for each of its traits. The
network learns to tell each example's sense from the other senses of its form, and from the senses
of the other examples in its batch. The settings were chosen on held-out texts of SemCor,
semeval2007, SemEval-2007's coarse task and Senseval-2's lexical sample.

The arrays, besides the layers that `forward` names:

    forms, keys          sorted hashes of the forms and of the sense keys
    words, word step     a vector for each form, in bytes, and then for `OUTSIDE` and `UNKNOWN`
    rarity               the weight of each of those in a bag
    senses, sense step   a vector for each synset, in bytes
    key rows             for each key, its row of `senses`
    key priors           for each key, what training added to its score for being common
    key typicality       for each key, how like its word's vector its gloss is
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from network_data import (
    Candidates,
    Vocabulary,
    descriptions,
    labelled,
    plain_forms,
    principal_axes,
    synset_numbers,
    typicality,
)
from scipy.sparse import csr_array
from torch import nn
from torch.nn import functional

from sensedex import WordNet, read_corpus
from sensedex.indexer.support import Array, owners, pick, save_arrays
from sensedex.indexer.wordnet.synsets import Synset
from sensedex.vectors.features.dictionary import dictionary, sparse
from sensedex.vectors.features.pretrained.network import (
    PATH,
    Inputs,
    Network,
    Targets,
    forward,
    short_hashes,
)
from sensedex.vectors.features.pretrained.semcor import save_fingerprints
from sensedex.vectors.view import MemoryView, View

WORD, HIDDEN, SENSE, DESCRIPTION = 96, 192, 96, 320  # dimensions
EPOCHS, BATCH_SIZE, LEARNING_RATE, TRAITS_RATE = 4, 384, 0.003, 0.06
DROPOUT, INPUT_DROPOUT, OWN_DROPOUT = 0.2, 0.15, 0.3
NEGATIVES = 2.0  # the weight of telling a batch's senses apart
PRIOR = 0.3  # times the logarithm of a sense's count, which the network then need not learn
FREQUENT, THINNING = 30, 0.3  # a sense with more examples has only a share of them in an epoch
TUNED = 300  # the commonest function words and marks, whose vectors training may move
WORD_STEP, SENSE_STEP = 0.25, 0.2  # of rounding, as a share of the values' root mean square


class Model(nn.Module):
    """What training adjusts."""

    def __init__(
        self, words: dict[str, Array], tuned: Array, described: Array, traits: csr_array
    ) -> None:
        super().__init__()
        self.words = torch.from_numpy(words["words"] * words["word step"])
        self.described, self.traits = torch.from_numpy(described), traits
        self.tuned = torch.zeros(len(self.words), dtype=torch.long)
        self.tuned[tuned] = torch.arange(1, len(tuned) + 1)
        self.shifts = nn.Embedding(
            len(tuned) + 1, WORD, 0, _weight=torch.zeros(len(tuned) + 1, WORD)
        )
        shapes = {
            "near": (4 * WORD, HIDDEN),
            "bags": (3 * WORD, HIDDEN),
            "gate": (WORD, HIDDEN),
            "out": (HIDDEN, SENSE),
            "skip": (3 * WORD, SENSE),
            "own": (WORD, SENSE),
        }
        drawn = {name: torch.randn(shape) / (4 * shape[0]) ** 0.5 for name, shape in shapes.items()}
        self.layers = nn.ParameterDict(drawn | {"bias": torch.zeros(HIDDEN)})
        self.map = nn.Linear(DESCRIPTION, SENSE)
        self.by_trait = nn.EmbeddingBag(traits.shape[1], SENSE, mode="sum", sparse=True)
        nn.init.zeros_(self.by_trait.weight)

    def word_vectors(self, rows: torch.Tensor) -> torch.Tensor:
        return self.words[rows] + 3 * self.shifts(self.tuned[rows])

    def contexts(self, inputs: Inputs) -> tuple[torch.Tensor, torch.Tensor]:
        """Map contexts, with some of their words, bags and hidden units dropped."""
        dropped = torch.tensor([*[INPUT_DROPOUT] * 4, OWN_DROPOUT])
        words = (
            self.word_vectors(inputs.words) * (torch.rand(inputs.words.shape) > dropped)[..., None]
        )
        bags = inputs.bags * (torch.rand(*inputs.bags.shape[:2], 1) > INPUT_DROPOUT)
        return forward(self.layers, words, bags, lambda x: functional.dropout(x, DROPOUT))

    def senses(self, synsets: Array) -> torch.Tensor:
        traits = self.traits[synsets]
        bags = (torch.from_numpy(x) for x in (traits.indices, traits.indptr[:-1], traits.data))
        return (self.map(self.described[synsets]) + self.by_trait(*bags)) * 2 / SENSE**0.5


def prior(counts: Array) -> Array:
    return (PRIOR * np.log(counts + 0.5)).astype(np.float32)


def loss(
    model: Model, inputs: Inputs, candidates: Candidates, answer: Array, chosen: Array
) -> torch.Tensor:
    """Sum the cross-entropies of some examples, given each example's `answer`, a synset."""
    rows, start = pick(candidates.start, chosen)
    synsets, places = np.unique(candidates.synset[rows], return_inverse=True)
    general, whole = model.contexts(Inputs(*(array[chosen] for array in inputs)))
    senses, target = model.senses(synsets), torch.from_numpy(owners(start)).long()
    scores = (whole[target] * senses[places]).sum(1) + torch.from_numpy(
        prior(candidates.count[rows])
    )
    totals = torch.zeros(len(chosen)).index_add(0, target, scores.clamp(-30, 30).exp())
    # The target's own form would give its sense away among those of other words.
    across = general @ senses[synsets.searchsorted(answer[chosen])].T
    others = functional.cross_entropy(across, torch.arange(len(chosen)), reduction="sum")
    gold = torch.from_numpy(candidates.gold[rows]).float()
    return totals.log().sum() - gold @ scores.clamp(-30, 30) + NEGATIVES * others


def train(model: Model, inputs: Inputs, candidates: Candidates) -> None:
    answer, right = np.zeros(len(inputs.words), np.int64), candidates.gold > 0
    answer[owners(candidates.start)[right]] = candidates.synset[right]
    share = (FREQUENT / np.bincount(answer)[answer]) ** THINNING
    dense = [each for each in model.parameters() if each is not model.by_trait.weight]
    adam = torch.optim.AdamW(dense, LEARNING_RATE, weight_decay=0.1, fused=True)
    adagrad = torch.optim.Adagrad(
        [model.by_trait.weight], TRAITS_RATE, initial_accumulator_value=0.01
    )
    random, batches = np.random.default_rng(0), []
    for _ in range(EPOCHS):
        order = random.permutation(np.flatnonzero(random.random(len(share)) < share))
        batches += np.array_split(order, len(order) // BATCH_SIZE)
    for step, chosen in enumerate(batches):
        adam.param_groups[0]["lr"] = LEARNING_RATE * min(1, 1.5 * (1 - step / len(batches)))
        model.zero_grad()
        loss(model, inputs, candidates, answer, chosen).backward()
        adam.step()
        adagrad.step()


def in_bytes(values: Array, step: float) -> Array:
    return np.rint(values / step).clip(-127, 127).astype(np.int8)


def word_arrays(vocabulary: Vocabulary, vectors: Array) -> tuple[dict[str, Array], Array]:
    """Lay out the forms that are kept, and list the rows that training may move."""
    keys, first = np.unique(short_hashes(vocabulary.forms)[vocabulary.kept], return_index=True)
    rows = vocabulary.kept[first]
    arrays = {
        "forms": keys,
        "words": np.pad(in_bytes(vectors[rows] * WORD**0.5, WORD_STEP), ((0, 2), (0, 0))),
        "word step": np.array(WORD_STEP, np.float32),
        "rarity": np.pad(vocabulary.rarity[rows], (0, 2)).astype(np.float16),
    }
    tuned = np.argsort(-vocabulary.uses[rows] * (vocabulary.rarity[rows] == 0))[:TUNED]
    return arrays, np.append(tuned, [len(rows), len(rows) + 1])


def read(network: Network, targets: Targets) -> Inputs:
    """Make the inputs as tensors, with rows of the network's own vectors."""
    words, bags = network.reader(targets)[1](slice(None))
    rows = network.form_rows(targets.plain.values)[words]
    return Inputs(torch.from_numpy(rows), torch.from_numpy(bags))


def sense_arrays(
    model: Model, view: View, synsets: Sequence[Synset], vocabulary: Vocabulary
) -> dict[str, Array]:
    """Lay out the senses of the words that have several, or share a spelling with another word."""
    wordnet, numbers, counts = (
        view.wordnet,
        synset_numbers(synsets),
        Counter(view.corpus.gold_label),
    )
    assert wordnet
    readings = ({word, *wordnet.readings(word[:-2])} for word in wordnet.words())
    words = {w for own in readings if sum(len(wordnet.keys(w)) for w in own) > 1 for w in own}
    pairs = sorted((key, word) for word in words for key in wordnet.keys(word))
    hashed, first = np.unique(short_hashes(key for key, _ in pairs), return_index=True)
    pairs = [pairs[i] for i in first]
    keys = [key for key, _ in pairs]
    used, rows = np.unique([numbers[key] for key in keys], return_inverse=True)
    senses = model.senses(used).numpy()
    step = SENSE_STEP * senses.std()
    return {
        "keys": hashed,
        "senses": in_bytes(senses, step),
        "sense step": np.array(step, np.float32),
        "key rows": rows.astype(np.int32),
        "key priors": prior(np.array([counts[key] for key in keys])).astype(np.float16),
        "key typicality": typicality(pairs, wordnet, synsets, vocabulary)
        .round(2)
        .astype(np.float16),
    }


def learn(view: View, pipeline: str) -> dict[str, Array]:
    """Train on a view's corpus and WordNet's examples, and return the network's arrays."""
    assert view.wordnet
    torch.manual_seed(0)
    synsets = list(view.wordnet.synsets())
    targets, candidates = labelled(view, synsets)
    definitions = chain.from_iterable(plain_forms(synset.definition) for synset in synsets)
    vocabulary = Vocabulary.of(pipeline, chain(targets.plain, definitions))
    vectors = vocabulary.reduced(WORD)
    words, tuned = word_arrays(vocabulary, vectors)
    described = np.hstack(descriptions(synsets, vocabulary, vectors)) * np.float32(WORD**0.5)
    described -= described.mean(0)
    described = described @ principal_axes(described, DESCRIPTION, 0.15)
    # The later traits are the gloss's terms, which `described` stands for.
    traits = sparse(dictionary(view), "traits")[:, : -len(dictionary(view)["rarity"])]
    model = Model(words, tuned, described, traits)
    train(model, read(Network(words), targets), candidates)
    with torch.no_grad():
        moved = model.word_vectors(torch.arange(len(model.words))).numpy()
        layers = {name: layer.numpy() for name, layer in model.layers.items()}
        senses = sense_arrays(model, view, synsets, vocabulary)
    return words | {"words": in_bytes(moved, WORD_STEP)} | layers | senses


def main() -> None:
    """Train, and replace the package's network."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor")
    parser.add_argument("wordnet")
    parser.add_argument("pipeline", nargs="?", default="en_core_web_lg")
    arguments = parser.parse_args()
    view = MemoryView(read_corpus(arguments.semcor), wordnet=WordNet(arguments.wordnet))
    save_fingerprints(view.corpus)
    save_arrays(PATH, learn(view, arguments.pipeline))


if __name__ == "__main__":
    main()
