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
    against: Timing | None = None
    """The command's time in the version of sensedex that this one is compared with."""
    warm_against: Timing | None = None


def command_table(found, tenth):
    """`tenth` has the figures on a corpus a tenth of the size, if there is one."""
    rows = []
    for figures in found:
        job, corpus, ours = figures.job, figures.corpus, figures.command
        leads = job.lead if corpus in ("treebank", *job.only) else {}
        rows.append(
            {
                "job": job.name,
                "seconds": _at_most(ours.seconds, job.seconds.get(corpus), "{:.2f}"),
                "MB": _at_most(ours.megabytes, job.megabytes.get(corpus), "{:,.0f}"),
                "10x/1x": _growth(figures, tenth, "command"),
                **_against(ours, figures.against, _in_seconds),
                **_beside(ours, figures.others, leads, _in_seconds),
            }
        )
    return _table(rows)


def warm_table(found, tenth):
    rows = [
        {
            "job": figures.job.name,
            "library ms": _ms(figures.library.seconds),
            "MB": f"{figures.library.megabytes:,.0f}",
            "10x/1x": _growth(figures, tenth, "library"),
            "API ms": _api(figures),
            **_against(figures.library, figures.warm_against, _in_ms),
            **_beside(figures.library, figures.warm_others, {}, _in_ms),
        }
        for figures in found
        if figures.library
    ]
    return _table(rows)


def _in_seconds(timing):
    return f"{timing.seconds:.2f} s, {timing.megabytes:,.0f} MB"


def _in_ms(timing):
    return f"{_ms(timing.seconds)} ms, {timing.megabytes:,.0f} MB"


def _ms(seconds):
    return f"{1000 * seconds:,.{0 if seconds >= 0.01 else 2}f}"


def _api(figures):
    if figures.api is None:
        return ""
    missed = figures.corpus in REAL and figures.api > figures.job.api_seconds
    return _mark(_ms(figures.api), missed, _ms(figures.job.api_seconds))


def _growth(figures, tenth, way):
    for small in tenth:
        if small.job is figures.job and (base := getattr(small, way)):
            growth = getattr(figures, way).seconds / base.seconds
            return _at_most(growth, figures.job.growth, "{:.1f}")
    return ""


def _against(ours, theirs, written):
    """The other version, and how many times as long it takes."""
    if not theirs:
        return {"other version": "", "lead over it": ""}
    lead = theirs.seconds / ours.seconds
    return {"other version": written(theirs), "lead over it": _mark(f"{lead:,.2f}x", lead < 1, 1)}


def _beside(ours, others, leads, written):
    """The alternatives, and how many times as long the fastest of them takes."""
    if not others:
        return {"alternatives": "", "lead": ""}
    names = sorted(others, key=lambda name: others[name].seconds)
    ratios = {name: others[name].seconds / ours.seconds for name in names}
    cells = [f"{name} {written(others[name])}" for name in names]
    missed = [name for name in names if ratios[name] < leads.get(name, LEAD)]
    aims = ", ".join(f"{leads.get(n, LEAD)}{f' over {n}' * (n != names[0])}" for n in missed)
    lead = f"{ratios[names[0]]:,.{1 if ratios[names[0]] >= 1 else 2}f}x"
    return {"alternatives": "; ".join(cells), "lead": _mark(lead, missed, aims)}


def _at_most(value, limit, pattern):
    return _mark(pattern.format(value), limit and value > limit, limit and f"{limit:.4g}")


def _mark(text, missed, aim):
    return f"**{text}** (aim {aim})" if missed else text


def _table(rows):
    """Lay rows out, without the columns that are empty in all of them."""
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    rules = ["---" if name in ("job", "alternatives") else "---:" for name in names]
    cells = ([row[name] for name in names] for row in rows)
    return "\n".join(f"| {' | '.join(line)} |" for line in [names, rules, *cells])
