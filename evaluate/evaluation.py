"""Evaluating a fitted model on a test corpus."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np

from ..indexer import SensedexError
from ..indexer.corpus import Corpus, Source
from ..indexer.corpus.overlap import fingerprints
from ..indexer.corpus.readers import CorpusLike, as_corpus
from ..indexer.support import VERSION, Array, among, checksum, log
from ..vectors import Batch, Disambiguator, View
from ..vectors.features.counted import was_counted
from ..vectors.features.pretrained.semcor import has_semcor
from ..vectors.registry import model_spec
from . import wordnet_order
from .mismatch import check_test
from .outcomes import Outcomes, SenseRange
from .scoring import Score, SenseMap

_RESAMPLES = 2000


@dataclass(frozen=True, kw_only=True)
class Evaluation(Score):
    """A model's score on a test, with what happened at each target."""

    model: str
    signature: str
    outcomes: Outcomes = field(compare=False, repr=False)

    @classmethod
    def of(cls, model: str, signature: str, outcomes: Outcomes) -> "Evaluation":
        return cls(**vars(outcomes.score()), model=model, signature=signature, outcomes=outcomes)

    @property
    def ci95(self) -> tuple[float, float]:
        """The middle 95 % of F1 over resamples of the targets."""
        pairs = np.stack([self.outcomes.attempted, self.outcomes.correct], 1)
        kinds, counts = tally_pairs(pairs)
        # Drawing how many of each kind of outcome is the same as drawing the targets, and quicker.
        draws = np.random.default_rng(0).multinomial(len(pairs), counts / len(pairs), _RESAMPLES)
        attempted, correct = (draws @ kinds).T
        low, high = np.quantile(2 * correct / (attempted + len(pairs)), [0.025, 0.975])
        return float(low), float(high)

    @property
    def baselines(self) -> dict[str, float]:
        return self.outcomes.baselines()

    @property
    def by_senses(self) -> dict[str, "Evaluation"]:
        """For the ambiguous targets (`2+`), and by number of candidates; 0 is an unknown word."""
        sizes = np.unique(self.outcomes.candidates).tolist()
        ranges = [SenseRange(2), *(SenseRange(size, size) for size in sizes)]
        return {str(senses): part for senses in ranges if (part := self.only(senses))}

    def only(self, senses: SenseRange) -> "Evaluation | None":
        chosen = senses.covers(self.outcomes.candidates)
        return self.take(chosen) if chosen.any() else None

    def take(self, rows: Array) -> "Evaluation":
        """The result on only these rows of the outcomes."""
        return Evaluation.of(self.model, self.signature, self.outcomes.take(rows))

    def at_grain(self, sense_map: SenseMap | None, grain: str) -> "Evaluation":
        """The same answers, scored with a sense map."""
        outcomes = self.outcomes.at_grain(sense_map, grain)
        return Evaluation.of(self.model, f"{self.signature}|grain:{grain}", outcomes)

    def summary(self) -> dict[str, Any]:
        return super().record() | {"ci95": list(self.ci95), "baselines": self.baselines}

    def record(self) -> dict[str, Any]:
        by_senses = {senses: part.summary() for senses, part in self.by_senses.items()}
        return {
            "model": self.model,
            **self.summary(),
            "by_senses": by_senses,
            "signature": self.signature,
        }


def evaluate(
    fitted: Disambiguator, test: CorpusLike, senses: str | int | None = None
) -> Evaluation:
    """Score a model from `fit` or `load` on the labelled targets of a corpus.

    `test` is a corpus or its path. `senses` keeps only the targets with so many candidates: `"2+"`,
    `5` or `"2-4"`.

    >>> from importlib.resources import files
    >>> test = files("sensedex.indexer") / "data" / "sample-test.csv"
    >>> result = evaluate(sensedex.fit("bayes", "demo"), test)
    >>> result.f1 > result.baselines["mfs"]
    True
    """
    if not isinstance(fitted, Disambiguator):
        raise SensedexError(f"expected a model that fit has trained, not {type(fitted).__name__}")
    test = read_test(fitted.view, test)
    wanted = SenseRange.parse(senses)
    batch, wordnet = batch_of_test(fitted, test), fitted.view.wordnet
    if notice := check_test(fitted.view, batch, test, wanted, file_names(test)):
        log.warning(notice)
    if wordnet and was_counted(test, wordnet):
        log.warning(wordnet_order.NOTICE)
        batch = wordnet_order.without_tags(batch, wordnet, test)
    outcomes = Outcomes.of(fitted.rank(batch), test).within(wanted)
    return Evaluation.of(fitted.name, signature(fitted, wanted, digest(test)), outcomes)


def batch_of_test(fitted: Disambiguator, test: Corpus) -> Batch:
    """Make a test's batch, and mark it if the package's weights know some of its answers."""
    batch = fitted.batch(test)
    return replace(batch, is_semcor=True) if fitted.view.wordnet and has_semcor(test) else batch


def read_test(view: View, test: CorpusLike) -> Corpus:
    """Read a test corpus, and spell its gold senses as the view does."""
    labels = view.resolver
    corpus = as_corpus(test, language=view.analyzer.language, known=labels)
    return labels.test(without_models_labels(corpus))


def without_models_labels(corpus: Corpus) -> Corpus:
    """Keep only the labels that can be scored against: those of files and of people."""
    if not corpus.by_model.any():
        return corpus
    if not (corpus.labelled & ~corpus.by_model).any():
        raise SensedexError(
            "all these labels are a model's, which are no gold; label some in `sensedex serve`"
        )
    log.warning(f"left out the labels that a model gave: {corpus.by_model.sum():,}")
    return corpus.with_gold_of(~corpus.by_model)


def signature(fitted: Disambiguator, senses: SenseRange, test: str, parted: bool = False) -> str:
    """Spell out all that decides a result. Corpora are named by hashes of their contents."""
    view = fitted.view
    analysis = " ".join(view.analyzer.describe()) or "default"
    stop_list = " ".join(view.analyzer.stop_list).encode()
    parts = {
        "train": _digest(view.sources, view.inventory.names, view.inventory.counts),
        "documents": view.unit.name,
        "analysis": analysis.replace("FILE", f"{checksum(stop_list):016x}"[:8]),
        **({"wordnet": view.wordnet.signature} if view.wordnet else {}),
        "model": model_spec(fitted.model, in_full=True),
        **fitted.model.brings(view, parted),
        "backoff": "yes" if fitted.backoff else "no",
        "test": test,
        "senses": senses,
        "sensedex": VERSION,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items())


def overlap_notice(view: View, test: Corpus) -> str:
    """How many test sentences are in the training corpus too, or "" for none."""
    prints = fingerprints(test)
    shared = np.flatnonzero(among(prints, view.fingerprints) & (prints > 0))
    if not len(shared):
        return ""
    return (
        f"{len(shared):,} of {test.sentences:,} test sentences also occur in training "
        f"(the first is {test.place(int(shared[0]))}), which flatters the scores"
    )


def file_names(corpus: Corpus) -> str:
    """Name a corpus by its files, in a few words."""
    names = [PurePath(source.path).name for source in corpus.sources]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} more files"


def tally_pairs(pairs: Array) -> tuple[Array, Array]:
    """The distinct rows of two columns, and how often each occurs."""
    # As complex numbers they sort many times faster than with `axis=0`.
    kinds, counts = np.unique(pairs[:, 0] + 1j * pairs[:, 1], return_counts=True)
    return np.stack([kinds.real, kinds.imag], 1), counts


def digest(corpus: Corpus) -> str:
    """Hash a corpus's files and gold senses, which a key or a choice of column may decide."""
    places = np.concatenate([corpus.gold_label.ids, corpus.gold_start])
    return _digest(corpus.sources, corpus.gold_label.values, places)


def _digest(sources: Iterable[Source], labels: Iterable[str], numbers: Array) -> str:
    hashes = [source.sha256 for source in sources]
    files = hashes[0] if len(hashes) == 1 else f"{checksum(' '.join(hashes).encode()):016x}"
    senses = "\0".join(labels).encode() + numbers.astype("<i8").tobytes()
    return f"{files[:8]}+{checksum(senses):016x}"[:15]
