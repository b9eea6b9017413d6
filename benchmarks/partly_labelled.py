"""Index one word's sentences with a few labels, as part of the way through annotating them.

    python benchmarks/partly_labelled.py CORPUS WORD FOLDER

A table labels every fourth sentence, and 50 more labels are saved as the workbench saves them.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from alternatives import sentences

from sensedex.indexer import Index
from sensedex.indexer.corpus import Origin


def examples(corpus, word):
    """Each sentence that has the word just once, and its sense, numbered from 0."""
    numbers = {}
    for forms, senses in sentences(corpus):
        if forms.count(word) == 1 and (sense := senses.get(forms.index(word))):
            text = " ".join(form for form in forms if form.isalpha())
            yield text, f"sense{numbers.setdefault(sense, len(numbers))}"


def main(corpus, word, folder):
    rows = list(examples(corpus, word))
    with (folder / "partly.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["sentence", "word", "sense", "half"])
        for row, (text, sense) in enumerate(rows):
            table.writerow([text, word, "" if row % 4 else sense, 1 + 2 * row // len(rows)])
    index = Index.build(folder / "partly.csv", folder / "partly")
    chosen = np.flatnonzero(~index.corpus.labelled)[:50]
    first, labels = index.corpus.target_token[chosen], [rows[row][1] for row in chosen]
    index.labels.save(word, first, first + 1, labels, Origin("person", "benchmark"))
    Index(index.path)  # opening it indexes them


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
