"""WordNet orders senses by their counts in SemCor, so its order gives a test on SemCor away."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ..indexer import Corpus
from ..indexer.wordnet import WordNet
from ..vectors import Batch

NOTICE = (
    "WordNet's order of senses was counted on these very sentences, which would flatter "
    "first-sense and any model that consults it; senses are ordered without their tags here"
)


def without_tags(batch: Batch, wordnet: WordNet, test: Corpus) -> Batch:
    """Rank a batch's candidates by WordNet's counts less the test's tags, and then by their labels.

    WordNet's order cannot break the ties, since it puts a sense with one test tag before the rest.
    """
    tags = Counter(test.gold_label)
    counts = batch.label.apply(lambda label: max(wordnet.tag_count(label) - tags[label], 0))
    spelling = np.argsort(np.argsort(list(batch.label.values)))[batch.label.ids]
    rank = np.empty_like(batch.rank)
    places = np.arange(len(batch)) - batch.start[batch.target]
    rank[np.lexsort((spelling, -counts, batch.target))] = places
    rows = np.lexsort((rank, -batch.count, batch.target))
    label, sense, count = batch.label.take(rows), batch.sense[rows], batch.count[rows]
    return replace(batch, label=label, sense=sense, count=count, rank=rank[rows], is_semcor=True)
