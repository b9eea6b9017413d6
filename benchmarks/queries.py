"""Queries on the treebank as whole processes, beside NLTK doing the same from the text file."""

import tempfile
from functools import partial
from pathlib import Path

import timing

TRAIN = timing.DATA / "pdt" / "train.txt"
COMMONEST, RARE = "a", "moravia"
COMMONEST_WITH_SENSES, RARE_WITH_SENSES = "v", "jeřab"
REPEAT = 5


def main():
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder) / "pdt"
        timing.sensedex("index", TRAIN, "-o", index)

        def measure(command, *arguments, nltk=None):
            ours = timing.sensedex(command, index, *arguments, repeat=REPEAT)
            theirs = {"NLTK": timing.alternative(nltk, TRAIN, *arguments, repeat=2)} if nltk else {}
            timing.report(" ".join([command, *arguments]), ours, **theirs)

        for job in (
            partial(measure, "search", nltk="nltk_concordance"),
            partial(measure, "collocations", nltk="nltk_collocations"),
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
    main()
