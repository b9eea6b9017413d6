"""The figures of everything.py as Markdown tables. What misses its target is bold."""

from dataclasses import dataclass, field

from jobs import REAL, Job
from timing import Timing

LEAD = 2


@dataclass
class Figures:
    job: Job
    corpus: str
    command: Timing
    library: Timing | None = None
    api: float | None = None
    others: dict[str, Timing] = field(default_factory=dict)
    warm_others: dict[str, Timing] = field(default_factory=dict)


def command_table(found):
    rows = []
    for figures in found:
        job, corpus, ours = figures.job, figures.corpus, figures.command
        leads = job.lead if corpus in ("treebank", *job.only) else {}
        rows.append(
            [
                *(job.name, corpus),
                _at_most(ours.seconds, job.seconds.get(corpus), "{:.2f}"),
                _at_most(ours.megabytes, job.megabytes.get(corpus), "{:,.0f}"),
                _growth(figures, found, "command"),
                *_beside(ours, figures.others, leads, lambda seconds: f"{seconds:.2f} s"),
            ]
        )
    return _table(["job", "corpus", "seconds", "MB", "10x/1x", "alternatives", "lead"], rows)


def warm_table(found):
    rows = [
        [
            *(figures.job.name, figures.corpus),
            *(_ms(figures.library.seconds), f"{figures.library.megabytes:,.0f}"),
            _growth(figures, found, "library"),
            _api(figures),
            *_beside(figures.library, figures.warm_others, {}, lambda s: f"{_ms(s)} ms"),
        ]
        for figures in found
        if figures.library
    ]
    names = ["job", "corpus", "library ms", "MB", "10x/1x", "API ms", "alternatives", "lead"]
    return _table(names, rows)


def _ms(seconds):
    return f"{1000 * seconds:,.{0 if seconds >= 0.01 else 2}f}"


def _api(figures):
    if figures.api is None:
        return ""
    missed = figures.corpus in REAL and figures.api > figures.job.api_seconds
    return _mark(_ms(figures.api), missed, _ms(figures.job.api_seconds))


def _growth(figures, found, way):
    for small in found:
        if small.job is figures.job and figures.corpus == f"{small.corpus}-x10":
            ours, base = getattr(figures, way), getattr(small, way)
            if base:
                return _at_most(ours.seconds / base.seconds, figures.job.growth, "{:.1f}")
    return ""


def _beside(ours, others, leads, written):
    """The alternatives, and how many times as long the fastest of them takes."""
    if not others:
        return "", ""
    names = sorted(others, key=lambda name: others[name].seconds)
    ratios = {name: others[name].seconds / ours.seconds for name in names}
    cells = [f"{n} {written(others[n].seconds)}, {others[n].megabytes:,.0f} MB" for n in names]
    missed = [name for name in names if ratios[name] < leads.get(name, LEAD)]
    aims = ", ".join(f"{leads.get(n, LEAD)}{f' over {n}' * (n != names[0])}" for n in missed)
    lead = ratios[names[0]]
    return "; ".join(cells), _mark(f"{lead:,.{1 if lead >= 1 else 2}f}x", missed, aims)


def _at_most(value, limit, pattern):
    return _mark(pattern.format(value), limit and value > limit, limit and f"{limit:.4g}")


def _mark(text, missed, aim):
    return f"**{text}** (aim {aim})" if missed else text


def _table(names, rows):
    rules = ["---" if name in ("job", "corpus", "alternatives") else "---:" for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in [names, rules, *rows])
