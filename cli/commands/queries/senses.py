from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ....indexer.support import log
from ... import options
from ...groups import unused
from ...output import print_table, printable
from ...profiles import print_profiles, share_bar

if TYPE_CHECKING:
    from ....evaluate.shares import Shares
    from ....indexer import Index


def senses(
    index: options.IndexName,
    word: Annotated[str, Argument(metavar="WORD", help="Such as bank, or bank.n in WordNet.")],
    collocates: Annotated[int, Option(min=0, metavar="N", help="For each sense.")] = 8,
    examples: Annotated[int, Option(min=0, metavar="N", help="For each sense.")] = 2,
    details: Annotated[
        int, Option(min=0, metavar="N", help="Show N senses in full, and the rest on a line each.")
    ] = 5,
    limit: options.Limit = 0,
    by: Annotated[
        str | None,
        Option(metavar="FIELD", help="Estimate the shares for each value of a field, or for all."),
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the estimated shares in an HTML page.")
    ] = None,
    where: options.Where = None,
    wordnet: options.WordNetPath = None,
    *,
    printing: options.Printing,
) -> None:
    """Show a word's senses: their shares, glosses, telling collocates and typical examples.

    Example: sensedex senses demo bank
    """
    from ....indexer import Index
    from ....vectors.profile import caveat, labelled_occurrences, sense_profile

    opened = Index(index, wordnet)
    if by is not None or report:
        unused("collocates", "examples", "details", "limit", when="with --by")
        _estimate(opened, word, by, where, report, printing)
        return
    if printing.as_json or printing.as_csv:
        unused("details", when="in --json and --csv, which have every sense in full")
    found = sense_profile(
        opened,
        word,
        collocates=collocates,
        examples=examples,
        limit=limit,
        where=where,
    )
    totals = labelled_occurrences(opened, where)
    printing.show(found, partial(print_profiles, details=details, totals=totals))
    for name in dict.fromkeys(each.word for each in found):
        if note := caveat(opened, name):
            log.info(f"{note}; --by all estimates the shares of all its occurrences")


def _estimate(
    index: "Index",
    word: str,
    by: str | None,
    where: list[str] | None,
    report: Path | None,
    printing: options.Printing,
) -> None:
    from ....evaluate.outputs import check_outputs
    from ....evaluate.shares import sense_shares
    from ....vectors.view import IndexView

    check_outputs([report], IndexView(index))
    found = sense_shares(index, word, by=by, where=where)
    printing.show(found, lambda _: _tabulate(found))
    for notice in found.notices:
        log.warning(notice)
    if report:
        from ....evaluate.shares.report import shares_report

        shares_report(found).save(report)
        log.info(f"Wrote {report}")


def _tabulate(found: "Shares") -> None:
    print(printable(found.summary))
    rows = [
        row | {"": share_bar(each.share)} for row, each in zip(found.table(), found, strict=True)
    ]
    print_table(rows, right=["95 % interval"])
