"""How accurate `blend` is, beside the most frequent sense and an SVM on the features of IMS.

python benchmarks/accuracy.py [accuracy] [ablation] [calibration] [first-use] [--only NAME]
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC
from timing import DATA, report, sensedex

from sensedex.evaluate import Bench
from sensedex.evaluate.diagnosis import breakdown, calibration
from sensedex.evaluate.folds import Folds
from sensedex.indexer import Analyzer, read_corpus
from sensedex.indexer.text.stopwords import language_stop_list
from sensedex.indexer.wordnet import WordNet
from sensedex.vectors.model import Model
from sensedex.vectors.models.blend.channels.channel import Channel
from sensedex.vectors.models.blend.model import Blend
from sensedex.vectors.view import MemoryView

WORDNET = DATA / "wordnet-3.0"
LEXICAL_SAMPLES = DATA / "senseval3-lexical-sample"
FOUR_WORDS = [
    DATA / f"line-hard-serve-interest/{w}.pos" for w in ("line", "hard", "serve", "interest")
]
# The eleven local collocations of Zhong and Ng (2010).
SPANS = [(-2, -2), (-1, -1), (1, 1), (2, 2), (-2, -1), (-1, 1), (1, 2)]
SPANS += [(-3, -1), (-2, 1), (-1, 2), (1, 3)]


def semcor(test):
    view = MemoryView(read_corpus(DATA / "semcor"), Analyzer("en"), wordnet=WordNet(WORDNET))
    return Bench.of(view, read_corpus(DATA / f"unified/{test}.data.xml"))


def treebank():
    view = MemoryView(read_corpus(DATA / "pdt/train.txt"))
    return Bench.of(view, read_corpus(DATA / "pdt/dev.txt"), senses="2+")


def senseval3(language, code):
    path = LEXICAL_SAMPLES / f"{language}-dev.xml"
    corpus = read_corpus(path, key=path.with_suffix(".key"))
    return Bench.of(MemoryView(corpus, Analyzer(code)), folds=5)


BENCHES = {
    "ALL": lambda: semcor("ALL"),
    "treebank": treebank,
    "four-words": lambda: Bench.of(MemoryView(read_corpus(*FOUR_WORDS), Analyzer("en")), folds=10),
    "English": lambda: senseval3("English", "en"),
    "Spanish": lambda: senseval3("Spanish", "es"),
}


@dataclass(kw_only=True, eq=False)
class Svm(Model):
    """A linear SVM for each word, on the words around, their tags if any, and collocations."""

    def score(self, batch):
        training, test = self.view.corpus, batch.corpus
        known, asked = defaultdict(list), defaultdict(list)
        for target, word, label in zip(
            training.gold_target, training.gold_word, training.gold_label, strict=True
        ):
            known[word].append((target, label))
        for target, word in enumerate(test.target_word):
            asked[word].append(target)
        language = self.view.analyzer.language
        stop = set(language_stop_list(language) if language else ())
        ours, theirs = ims_features(training, stop), ims_features(test, stop)
        labels, scores = list(batch.label), np.zeros(len(batch))
        for word, targets in asked.items():
            offered = set(labels[batch.start[targets[0]] : batch.start[targets[0] + 1]])
            examples = [(target, label) for target, label in known[word] if label in offered]
            if len({label for _, label in examples}) < 2:
                continue
            vectoriser = DictVectorizer()
            matrix = vectoriser.fit_transform(ours(target) for target, _ in examples)
            matrix.indices, matrix.indptr = (
                a.astype("i4") for a in (matrix.indices, matrix.indptr)
            )
            svm = LinearSVC(dual=False).fit(matrix, [label for _, label in examples])
            answers = svm.predict(vectoriser.transform(map(theirs, targets)))
            for target, answer in zip(targets, answers, strict=True):
                scores[labels.index(answer, batch.start[target])] = 1
        return scores


def ims_features(corpus, stop):
    forms = [form.lower().replace(" ", "_") for form in corpus.form]
    lemmas = [lemma.lower() or form for lemma, form in zip(corpus.lemma, forms, strict=True)]
    # SemCor and the test sets have different tag sets, which mostly agree in their first letters.
    tags = list(corpus.pos.map(coarse_tag) if corpus.wordnet else corpus.pos)
    # A lexical sample's instance is read whole, and running text a sentence at a time.
    whole = corpus.targets <= 2 * len(corpus.passage_start)
    wide = corpus.sentence_start[corpus.passage_start] if whole else corpus.sentence_start

    def features(target):
        token, sentence = corpus.target_token[target], corpus.target_sentence[target]
        first, end = corpus.sentence_start[sentence : sentence + 2]

        def at(column, offset):
            return column[token + offset] if first <= token + offset < end else ""

        after = np.searchsorted(wide, token, "right")
        found = [
            f"w {w}" for w in lemmas[wide[after - 1] : wide[after]] if w.isalpha() and w not in stop
        ]
        found += (f"t{offset} {at(tags, offset)}" for offset in range(-3, 4))
        found += (f"{a},{b} {[at(forms, i) for i in range(a, b + 1)]}" for a, b in SPANS)
        return dict.fromkeys(found, 1)

    return features


def coarse_tag(tag):
    universal = {"NN": "NOUN", "VB": "VERB", "MD": "VERB", "JJ": "ADJ", "RB": "ADV", "IN": "ADP"}
    universal |= {"DT": "DET", "WD": "DET", "PR": "PRON", "WP": "PRON", "CC": "CONJ", "CD": "NUM"}
    universal |= {"TO": "PRT", "RP": "PRT", "PO": "PRT", "": "."}
    return tag if tag in universal.values() else universal.get(tag[:2], "X")


class Remembered(Channel):
    """A channel that is learnt once for a view, however many blends it is in."""

    def __init__(self, channel):
        self.channel, self.name, self.weights = channel, channel.name, channel.weights
        self.counts_words = channel.counts_words
        self._scores = self._learnt = None

    def cross_validate(self, folds):
        if self._scores is None:
            self._scores = self.channel.cross_validate(folds)
        return self._scores

    def learn(self, examples):
        if self._learnt is None:
            self._learnt = self.channel.learn(examples)
        return self._learnt

    def score(self, learnt, contexts):
        return self.channel.score(learnt, contexts)


@dataclass(kw_only=True, eq=False)
class Ablated(Blend):
    """`blend` with its weights fitted again without one channel."""

    without: str = ""

    def stages(self, view):
        first, *later = super().stages(view)
        first = vars(view).setdefault("remembered", list(map(Remembered, first)))
        stages = [[c for c in stage if c.name != self.without] for stage in (first, *later)]
        return list(filter(None, stages))

    def uses_network(self, view, parted=False):
        return self.without != "network" and super().uses_network(view, parted)


def f1(name, result):
    """The four words count equally, as in the papers."""
    parts = breakdown(result, "word").values() if name == "four-words" else [result]
    return f"{100 * np.mean([part.f1 for part in parts]):8.2f}"


def run(name, parts):
    bench = BENCHES[name]()
    channels = [channel.name for stage in Blend().stages(bench.view) for channel in stage]
    channels += ["network"] * Blend().uses_network(bench.view)
    models = {"blend": Ablated() if "ablation" in parts else Blend()}
    if "accuracy" in parts:
        models |= {"SVM": Svm(), "mfs": "mfs"}
    if "ablation" in parts:
        models |= {f"without {channel}": Ablated(without=channel) for channel in channels}
    results = dict(zip(models, bench.evaluate(models.values()), strict=True))
    how = bench.test if isinstance(bench.test, Folds) else "a test set"
    print(f"{name}: {results['blend'].instances:,} targets, {how}")
    for model, result in results.items():
        print(f"  {model:<24}{f1(name, result)}")
    for by in {"ALL": ["dataset", "pos"], "four-words": ["word"]}.get(name, []):
        found = breakdown(results["blend"], by)
        print("  blend:", ", ".join(f"{key} {100 * part.f1:.1f}" for key, part in found.items()))
    for each in calibration(results["blend"]) if "calibration" in parts else ():
        print(f"  confidence {each.confidence:.2f}: {each.accuracy:.2f} right of {each.answers:,}")


def first_use():
    for corpus, sentence in ("semcor", "She sat on the bank."), ("pdt/train.txt", "Stat to vi."):
        with tempfile.TemporaryDirectory() as folder:
            index = Path(folder) / "index"
            wordnet = ["--wordnet", WORDNET] if corpus == "semcor" else []
            sensedex("index", DATA / corpus, "-o", index, *wordnet)
            for job, repeat in ("first use", 1), ("one sentence", 3):
                timing = sensedex("tag", index, stdin=sentence, repeat=repeat)
                report(f"{corpus}: {job} ({timing.cpu_seconds:.1f} s of CPU)", timing)


def main():
    every = ["accuracy", "ablation", "calibration", "first-use"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {every}; all by default")
    parser.add_argument("--only", action="append", choices=BENCHES)
    arguments = parser.parse_args()
    parts = set(arguments.parts or every)
    if parts - set(every):
        parser.error(f"the parts are {', '.join(every)}")
    for name in (arguments.only or BENCHES) if parts - {"first-use"} else ():
        run(name, parts)
    if "first-use" in parts:
        first_use()


if __name__ == "__main__":
    main()
