"""Index the treebank, beside filling the same schema with Whoosh's own `add_document`."""

import tempfile
from pathlib import Path

from timing import DATA, alternative, report, sensedex


def main():
    train, dev = DATA / "pdt/train.txt", DATA / "pdt/dev.txt"
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "pdt")
        ours = sensedex("index", train, "-o", index, "--force", repeat=3)
        stock = alternative("whoosh_index", train, Path(folder, "stock"))
        report("index, treebank", ours, add_document=stock)
        report("evaluate --model tfidf", sensedex("evaluate", index, dev, "-m", "tfidf", repeat=3))
        report("stats banka", sensedex("stats", index, "banka", repeat=5))
        report("--help", sensedex("--help", repeat=5))
        arguments = DATA / "semcor", "-o", Path(folder, "semcor"), "--wordnet", DATA / "wordnet-3.0"
        report("index, SemCor", sensedex("index", *arguments))


if __name__ == "__main__":
    main()
