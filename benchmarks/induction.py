"""How well `induce` finds senses, through the commands themselves.

    python benchmarks/induction.py FOLDER task13 four spanish --encoders none small base

Indexes and answers are kept in FOLDER. SemEval-2013 task 13's own scorers need Java.
"""

import argparse
import json
import re
from pathlib import Path

from timing import DATA, run, sensedex

from sensedex import Index
from sensedex.indexer.keys import read_key

TASK13 = DATA / "semeval2013-induction"
CORPORA = {
    "task13": [TASK13 / "task13.xml"],
    "four": sorted((DATA / "line-hard-serve-interest").glob("*.pos")),
    "spanish": [DATA / "senseval3-lexical-sample/Spanish-dev.xml"],
}


def write_gold(index, path):
    """Write a key of the index's labels, and return each id's word and senses."""
    corpus = Index(index).corpus
    gold = {
        "_".join(id.split()): (
            corpus.target_word[target],
            [sense.label for sense in corpus.gold(target)],
        )
        for target, id in enumerate(corpus.target_ids())
        if corpus.labelled[target]
    }
    lines = (f"{word} {id} {' '.join(senses)}\n" for id, (word, senses) in gold.items())
    path.write_text("".join(lines), encoding="utf-8")
    return gold


def official_scores(answers, gold):
    """Fuzzy NMI and fuzzy B-cubed, whose scorers want each line to begin with its word."""
    path = answers.with_suffix(".semeval")
    key = read_key(answers, known=gold)
    path.write_text("".join(f"{gold[id][0]} {id} {next(iter(key[id]))}\n" for id in gold))
    for jar in ("fuzzy-nmi.jar", "fuzzy-bcubed.jar"):
        output = run("java", "-jar", TASK13 / jar, TASK13 / "task13.key", path).output
        yield 100 * float(re.findall(r"^all\s.*", output, re.MULTILINE)[-1].split()[-1])


def wordnet_accuracy(answers, groups, gold):
    """The share of occurrences whose group has a sense in WordNet, and of those, a gold one."""
    nearest = {(group["word"], group["sense"]): group["sense_key"] for group in groups}
    key = read_key(answers, known=gold)
    hints = [(nearest[word, next(iter(key[id]))], senses) for id, (word, senses) in gold.items()]
    right = [hint in senses for hint, senses in hints if hint]
    return len(right) / len(gold), sum(right) / len(right)


def measure(folder, name, encoder):
    index, key, answers = folder / name, folder / f"{name}.key", folder / f"{name}-{encoder}.key"
    if not index.exists():
        sensedex("index", *CORPORA[name], "-o", index)
    gold = write_gold(index, key)
    options = {"one": ["--senses", 1], "none": []}.get(encoder, ["--encoder", encoder])
    if name == "task13":
        options += ["--wordnet", DATA / "wordnet-3.0"]
    induced = sensedex("induce", index, "--answers", answers, "--json", *options)
    groups = [json.loads(line) for line in induced.output.splitlines()]
    score = json.loads(sensedex("score", key, answers, "--clusters", "--json").output)
    words = len(score["by_word"])
    line = f"{name:8}{encoder:6}{len(groups) / words:4.1f} groups ({score['senses'] / words:.1f})"
    line += "".join(f"  {x} {100 * score[x]:.1f}" for x in ("ari", "v_measure", "bcubed_f1"))
    if name == "task13":
        nmi, bcubed = official_scores(answers, gold)
        line += f"  fuzzy NMI {nmi:.1f}, B-cubed {bcubed:.1f}, mean {(nmi * bcubed) ** 0.5:.1f}"
        given, right = wordnet_accuracy(answers, groups, gold)
        line += f"  WordNet {right:.1%} of {given:.1%}"
    print(f"{line}  {induced.cpu_seconds:.0f} s of CPU, {induced.megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", nargs="+", choices=CORPORA)
    parser.add_argument(
        "--encoders",
        nargs="+",
        default=["one", "none", "small", "base"],
        help="`one` is the baseline of a single group, and `none` uses no encoder",
    )
    options = parser.parse_args()
    for name in options.corpora:
        for encoder in options.encoders:
            measure(options.folder.absolute(), name, encoder)
