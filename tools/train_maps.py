"""Train the maps that come with the package, for the encoders `small` and `base`.

    python tools/train_maps.py SEMCOR WORDNET

SEMCOR is the folder of SemCor 3.0's SGML, and WORDNET that of WordNet 3.0. Nothing else is read.
It takes about 35 minutes on one core with bfloat16, nearly all of them encoding, and an
interrupted run goes on from the vectors in the cache.

Three heads on roberta-base teach a fourth, whose map of senses is kept. The other encoders then
learn to map their contexts into that same space, from the same teachers.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from sensedex import WordNet, read_corpus
from sensedex.indexer.support import owners, pick
from sensedex.vectors.algebra.products import dense_dots
from sensedex.vectors.models.blend.channels.channel import Examples
from sensedex.vectors.models.blend.encoder import ready
from sensedex.vectors.models.blend.encoder.encoder import Encoder
from sensedex.vectors.models.blend.encoder.engine import choose_device
from sensedex.vectors.models.blend.encoder.head import (
    SCALE,
    Head,
    TrainingSet,
    map_contexts,
    map_senses,
    train,
)
from sensedex.vectors.models.blend.encoder.presets import ENGLISH, MULTILINGUAL, SENSE_GLOSSES
from sensedex.vectors.models.blend.encoder.scaling import measure, standardise
from sensedex.vectors.models.blend.encoder.sense_space import Labelled, as_arrays, training_set
from sensedex.vectors.view import MemoryView

TEACHERS = 3
OF_SENSES = ("sense", "kind", "own", "glosses", "common keys", "common rows")


def mapped(head: Head, training: TrainingSet) -> tuple[np.ndarray, np.ndarray]:
    """Return the vectors of a training set's contexts and senses in a head's space."""
    device = head["skip"].device
    blocks = torch.from_numpy(training.contexts).split(4096)
    contexts = torch.cat([map_contexts(head, block.to(device).float()) for block in blocks])
    glosses, marks = (torch.from_numpy(a).to(device) for a in (training.senses, training.marks))
    return contexts.cpu().numpy(), map_senses(head, glosses.float(), marks).cpu().numpy()


def teach(training: TrainingSet, device: torch.device) -> np.ndarray:
    """Return each candidate's mean score in several heads."""
    cosines = []
    for seed in range(TEACHERS):
        contexts, senses = mapped(train(training, seed, device), training)
        cosines.append(dense_dots(contexts, owners(training.start), senses, training.sense))
    return SCALE * np.mean(cosines, 0)


def fully_tagged(examples: Examples, labelled: Labelled) -> np.ndarray:
    """Leave out the texts with only their verbs tagged: half the words, and a fifth of the tags."""
    corpus = examples.batch.corpus
    verbs_only = np.array(["brownv" in Path(source.path).parts for source in corpus.sources])
    texts = corpus.sentence_text[corpus.target_sentence[examples.answerable]]
    return np.delete(
        np.arange(len(labelled.mentions)), np.flatnonzero(verbs_only[corpus.text_source[texts]])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("semcor")
    parser.add_argument("wordnet")
    parser.add_argument("-o", "--output", type=Path, default=ready.FOLDER)
    parser.add_argument("--device")
    options = parser.parse_args()
    device = choose_device(options.device)

    def save(name: str, arrays: dict[str, np.ndarray]) -> None:
        ready.save(path := options.output / f"{name}.safetensors", arrays)
        print(f"{path}: {path.stat().st_size:,} bytes", flush=True)

    view = MemoryView(read_corpus(options.semcor), wordnet=WordNet(options.wordnet))

    examples = Examples(view, view.corpus)
    labelled, model = Labelled.with_wordnets_examples(examples), ENGLISH["base"].contexts
    training, tables = training_set(
        labelled, Encoder(model, device), Encoder(SENSE_GLOSSES, device)
    )
    teacher = teach(training, device)
    head = train(training, TEACHERS, device, teacher)
    senses, arrays = mapped(head, training)[1], tables | as_arrays(head)
    save(ready.SENSES, {name: arrays.pop(name) for name in OF_SENSES})
    save(ready.file_name(model), arrays)

    others = {ENGLISH["small"].contexts: np.arange(len(labelled.mentions))}
    others |= {each.contexts: fully_tagged(examples, labelled) for each in MULTILINGUAL.values()}
    for model, chosen in others.items():
        vectors = Encoder(model, device).contexts([labelled.mentions[i] for i in chosen])
        scale, (rows, start) = measure(vectors), pick(labelled.start, chosen)
        training = replace(
            training,
            contexts=standardise(vectors, scale),
            start=start,
            sense=labelled.sense[rows],
            gold=labelled.gold[rows],
        )
        head = train(training, 0, device, teacher[rows], senses)
        save(ready.file_name(model), {"contexts": scale} | as_arrays(head))


if __name__ == "__main__":
    main()
