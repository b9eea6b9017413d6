"""Queries on the treebank as whole processes, beside NLTK doing the same from the text file."""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import timing

TRAIN = timing.DATA / "pdt" / "train.txt"
COMMONEST, RARE = "a", "moravia"
COMMONEST_WITH_SENSES, RARE_WITH_SENSES = "v", "jeřab"
REPEAT = 5


def tokens():
    """Without their sense tags, which NLTK would take for part of the word."""
    return re.sub(r"-\d+(?=\s)", "", TRAIN.read_text("utf-8")).lower().split()


def concordance(word):
    from nltk.text import ConcordanceIndex

    ConcordanceIndex(tokens()).print_concordance(word, lines=20)


def collocations(word):
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    finder = BigramCollocationFinder.from_words(tokens(), window_size=4)
    finder.apply_ngram_filter(lambda *pair: word not in pair)
    finder.apply_freq_filter(2)
    print(finder.nbest(BigramAssocMeasures.dice, 20))


def main():
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "pdt"
        timing.sensedex("index", TRAIN, "-o", index)

        def measure(command, *arguments, nltk=None):
            ours = timing.sensedex(command, index, *arguments, repeat=REPEAT)
            theirs = {"NLTK": timing.python(__file__, nltk, *arguments, repeat=2)} if nltk else {}
            timing.report(" ".join([command, *arguments]), ours, **theirs)

        for job in (
            partial(measure, "search", nltk="concordance"),
            partial(measure, "collocations", nltk="collocations"),
            partial(measure, "similar"),
            partial(measure, "stats"),
        ):
            job(COMMONEST)
            job(RARE)
        measure("senses", COMMONEST_WITH_SENSES)
        measure("senses", RARE_WITH_SENSES)
        measure("search", COMMONEST, "--sort", "left")
        measure("search", "*a*")
        measure("stats", "--limit", "0", "--csv")


if __name__ == "__main__":
    if sys.argv[1:]:
        {"concordance": concordance, "collocations": collocations}[sys.argv[1]](sys.argv[2])
    else:
        main()
