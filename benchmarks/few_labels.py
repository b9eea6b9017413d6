"""Accuracy on lexical samples when few instances are labelled, as a mean over five seeds.

The rest of each corpus is the test set. `--others` runs Senseval's samples, whose words have a few
dozen instances each, and further arguments name the models.
"""

import argparse

import numpy as np
from timing import DATA

from sensedex.evaluate import evaluate
from sensedex.indexer import read_corpus
from sensedex.vectors import fit
from sensedex.vectors.view import MemoryView

MODELS = ["mfs", "bayes", "bayes:collocations=true,window=50", "sgt", "bootstrap"]
WORDS = {w: f"line-hard-serve-interest/{w}.pos" for w in ("line", "hard", "serve", "interest")}
OTHERS = {
    "SE2 en": "senseval2-lexical-sample/eng-lex-samp.evaluation.xml",
    "SE3 en": "senseval3-lexical-sample/English-dev.xml",
    "SE3 es": "senseval3-lexical-sample/Spanish-dev.xml",
}
SEEDS = range(5)


def accuracy(model, corpus, share, seed):
    texts = np.random.default_rng(seed).permutation(corpus.texts)[: round(share * corpus.texts)]
    labelled = np.isin(corpus.sentence_text, texts)
    train, test = (corpus.select(np.flatnonzero(part)) for part in (labelled, ~labelled))
    return 100 * evaluate(fit(model, MemoryView(train), seed=seed), test).f1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--others", action="store_true")
    options = parser.parse_args()
    paths, shares = (OTHERS, (0.2, 0.8)) if options.others else (WORDS, (0.01, 0.05))
    corpora = [read_corpus(DATA / path) for path in paths.values()]
    for share in shares:
        print(f"{f'{share:.0%} labelled':<36}", *(f"{name:>8}" for name in [*paths, "mean"]))
        for model in options.models:
            row = [np.mean([accuracy(model, c, share, seed) for seed in SEEDS]) for c in corpora]
            print(f"{model:<36}", *(f"{cell:8.1f}" for cell in [*row, np.mean(row)]), flush=True)


if __name__ == "__main__":
    main()
