"""Results as HTML: a page that stands alone, or a part of someone else's page."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..indexer.corpus import Sense
from ..indexer.corpus.glosses import SenseName, name_sense
from ..indexer.support import VERSION, PathName, in_terms_of, write_whole
from ..indexer.text.direction import text_direction
from ..vectors.view import IndexView, View
from .comparison import Comparison
from .diagnosis import breakdown, calibration, confusion, errors_by_word, hardest_words, mistakes
from .drawing import plots, tables
from .drawing.tables import Row, percent
from .evaluation import Evaluation, file_names
from .folds import Folds
from .outcomes import SenseRange
from .trials import Bench
from .tuning.curves import Curve
from .tuning.search import Tuning

_TEMPLATES = Environment(
    loader=PackageLoader(str(plots.__package__)),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["direction"] = text_direction
_WORDS, _MATRICES, _ERRORS, _RUNS = 20, 6, 100, 15
_OTHER_ERRORS = (
    "The others are under “All errors” in the workbench. On the command line, evaluate lists them "
    "with --errors --limit 0, and adds a word's to this report with --confusion WORD."
)


@dataclass(frozen=True)
class Section:
    """A part of a report. Only `plot` is markup, and all else is escaped."""

    title: str
    note: str = ""
    plot: str = ""
    rows: Sequence[Row] = ()
    confusions: Sequence[Any] = ()
    mistakes: Sequence[Any] = ()
    code: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Report:
    """A page of results, with its tables and plots."""

    title: str
    summary: str
    sections: Sequence[Section]
    notices: Sequence[str] = ()
    view: View | None = None
    """Where the senses' numbers and glosses come from."""

    def name(self, word: str, label: str) -> SenseName:
        if self.view is None:
            return SenseName(label)
        return name_sense(Sense(word, label), self.view.inventory, self.view.wordnet)

    def html(self) -> str:
        """Render the whole page, which loads no other file."""
        return _TEMPLATES.get_template("report_page.html").render(report=self, version=VERSION)

    def save(self, path: PathName, inputs: Iterable[PathName] = ()) -> None:
        with write_whole(path, inputs=inputs) as file:
            file.write(self.html())


def subject(bench: Bench) -> str:
    """Say what was tested, trained on and scored, so that no two runs' reports are mixed up."""
    parts = [bench.title]
    if isinstance(bench.view, IndexView) and not isinstance(bench.test, Folds):
        parts.append(f"trained on {bench.view.index.path.resolve().name}")
    if bench.senses != SenseRange():
        parts.append(f"only words with {bench.senses} senses")
    return ", ".join(parts)


def evaluation_report(
    comparison: Comparison,
    test: str = "",
    notices: Sequence[str] = (),
    words: Sequence[str] = (),
    view: View | None = None,
) -> Report:
    """Lay out a comparison, with its breakdowns, calibration and errors.

    `test` says what was tested on. `words` get a confusion matrix before the hardest ones, and all
    their errors are listed. `view` is the training view, which has the glosses.
    """
    results, best = comparison.results, comparison.best
    ranked = sorted(results, key=lambda result: -result.f1)
    summary = (
        f"{best.model} reaches an F1 of {percent(best.f1)} on {best.instances:,} targets, "
        f"where the most frequent sense gets {percent(best.baselines['mfs'])}."
    )
    sections = [
        Section(
            "Models",
            "p is the chance of so large a gap from the best if the two were equally good, by a "
            "paired randomisation test. Intervals come from resampling the targets. "
            "Macro-F1 is the mean F1 of the gold senses, however rare.",
            plots.interval_plot({result.model: result.summary() for result in ranked}),
            tables.comparison_rows(comparison),
        ),
        _by_senses(
            {result.model: result.record() for result in results}, tables.sense_rows(results)
        ),
        *_breakdowns(results),
        *_by_word(results, best),
        *_calibration(results),
        *_errors(next(filter(calibration, ranked), best), words),  # a key has no confidences
        Section(
            "Signatures",
            "All that decides each result. Corpora are named by their files' hashes.",
            code={result.model: result.signature for result in results},
        ),
    ]
    test = test or file_names(best.outcomes.corpus)
    notices = list(dict.fromkeys(in_terms_of(notice, {}) for notice in notices))
    return Report(f"Evaluation on {test}", summary, sections, notices, view)


def tuning_report(
    tuning: Tuning, test: str, commands: Sequence[str] = (), notices: Sequence[str] = ()
) -> Report:
    """Lay out a search's stages, and the `commands` that use its best settings."""
    best = tuning.best
    sections = [
        Section(f"Analysis and documents: {model}", "F1 of each.", rows=rows)
        for model, rows in tables.setting_tables(tuning).items()
    ]
    if windows := tuning.by_window():
        plot = plots.line_plot(windows, "window (terms either side)")
        sections.append(Section("By window", plot=plot, rows=tables.step_rows("window", windows)))
    rows = tables.run_rows(tuning.ranked()[:_RUNS])
    sections += [
        Section("Best settings", _shown(len(rows), len(tuning.ranked()), "best"), rows=rows),
        _by_senses({best.model: best.result}, tables.record_sense_rows(best.result)),
        Section(
            "To use the best settings",
            code={"Commands": "\n".join(commands), "Signature": best.result["signature"]},
        ),
    ]
    return Report(
        f"Tuning on {test}", tables.tuning_summary(tuning), sections, [*notices, tables.CAUTION]
    )


def curve_report(curve: Curve, test: str, notices: Sequence[str] = ()) -> Report:
    lines = curve.lines()
    last = {model: [*line.values()][-1] for model, line in lines.items()}
    plot, rows = plots.line_plot(lines, curve.axis), tables.step_rows(curve.by, lines)
    sections = [
        Section(f"By {curve.axis}", "F1, with its 95 % interval.", plot, rows),
        Section("Signatures", "Of each last point.", code={m: last[m]["signature"] for m in last}),
    ]
    summary = f"Each point is scored on the same {curve.points[0].result['instances']:,} targets."
    return Report(f"Curve on {test}", summary, sections, notices)


def _by_senses(records: Mapping[str, Mapping[str, Any]], rows: Sequence[Row]) -> Section:
    sizes = list(map(str, range(2, tables.MANY)))
    lines = {
        model: {size: record["by_senses"][size] for size in sizes if size in record["by_senses"]}
        for model, record in records.items()
    }
    worth_a_plot = all(len(line) > 1 for line in lines.values())
    plot = plots.line_plot(lines, "number of senses") if worth_a_plot else ""
    note = "Targets by their word's number of candidate senses."
    return Section("By number of senses", note + _f1_only(records), plot, rows)


def _breakdowns(results: Sequence[Evaluation]) -> Iterable[Section]:
    for by in ("dataset", "pos", "frequency"):
        if (groups := len(breakdown(results[0], by))) > 1:
            rows = tables.breakdown_rows(results, by, _WORDS)
            note = _shown(len(rows), groups, "largest") + _f1_only(results)
            yield Section(f"By {tables.HEADINGS[by]}", note, rows=rows)


def _by_word(results: Sequence[Evaluation], best: Evaluation) -> Iterable[Section]:
    if len(counts := errors_by_word(best)) > 1:
        shown = {word: errors for word, (errors, _) in list(counts.items())[:_WORDS]}
        note = f"The words on which {best.model} errs most often. "
        note += _shown(len(shown), len(counts), "first") + _f1_only(results)
        yield Section("By word", note, rows=tables.word_rows(results, shown))


def _calibration(results: Sequence[Evaluation]) -> Iterable[Section]:
    bins = {result.model: found for result in results if (found := calibration(result))}
    if bins:
        note = (
            "Answers for ambiguous targets, grouped by confidence. "
            "A model below the diagonal is surer than it should be."
        )
        yield Section("Calibration", note, plots.calibration_plot(bins))


def _errors(best: Evaluation, words: Sequence[str]) -> Iterable[Section]:
    matrices = [confusion(best, word) for word in [*words, *hardest_words(best, _MATRICES)]]
    if matrices:
        note = f"Where {best.model} errs most. Rows are the gold senses, and columns the answers."
        distinct = list({matrix.word: matrix for matrix in matrices}.values())
        yield Section("Confusion matrices", note, confusions=distinct)
    for word in dict.fromkeys(matrix.word for matrix in matrices[: len(words)]):
        if found := mistakes(best.take(best.outcomes.word.apply(word.__eq__, bool))):
            yield Section(f"Errors on {word}", f"All those of {best.model}.", mistakes=found)
    if found := mistakes(best, _ERRORS):
        if shown := _shown(len(found), int(best.outcomes.missed.sum()), "first"):
            shown += f" {_OTHER_ERRORS}"
        yield Section("Errors", f"Those of {best.model}, the surest first. {shown}", mistakes=found)


def _shown(shown: int, total: int, which: str) -> str:
    return f"The {which} {shown} of {total:,}." if shown < total else ""


def _f1_only(systems: Sequence[Any] | Mapping[str, Any]) -> str:
    return " The figures are F1." if len(systems) > 1 else ""
