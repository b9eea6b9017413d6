"""Index the treebank, beside filling the same schema with Whoosh's own `add_document`."""

import re
import sys
import tempfile
from pathlib import Path

from timing import DATA, python, report, sensedex

TAGGED = re.compile(r"(.*[^\W\d_].*)-[0-9]+")


def stock_whoosh(corpus, folder):
    from sensedex.indexer.whoosh_writer import schema

    from whoosh.index import create_in  # isort: skip

    Path(folder).mkdir(exist_ok=True)
    with create_in(folder, schema()).writer(limitmb=512) as writer, Path(corpus).open() as lines:
        for tokens in map(str.split, lines):
            senses = [token for token in tokens if "-" in token and TAGGED.fullmatch(token)]
            forms = [token.rpartition("-")[0] if token in senses else token for token in tokens]
            writer.add_document(terms=" ".join(forms).lower(), senses=" ".join(senses))


def main():
    train, dev = DATA / "pdt/train.txt", DATA / "pdt/dev.txt"
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "pdt")
        ours = sensedex("index", train, "-o", index, "--force", repeat=3)
        report("index, treebank", ours, add_document=python(__file__, train, Path(folder, "stock")))
        report("evaluate --model tfidf", sensedex("evaluate", index, dev, "-m", "tfidf", repeat=3))
        report("stats banka", sensedex("stats", index, "banka", repeat=5))
        report("--help", sensedex("--help", repeat=5))
        arguments = DATA / "semcor", "-o", Path(folder, "semcor"), "--wordnet", DATA / "wordnet-3.0"
        report("index, SemCor", sensedex("index", *arguments))


if __name__ == "__main__":
    stock_whoosh(*sys.argv[1:]) if sys.argv[1:] else main()
