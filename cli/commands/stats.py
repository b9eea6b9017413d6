from typing import Annotated, Any

from typer import Argument

from .. import options
from ..output import as_record, print_table, show


def stats(
    index: options.IndexName,
    terms: Annotated[list[str] | None, Argument(metavar="[TERM]...")] = None,
    limit: options.Limit = 20,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Show the statistics of terms and senses or, with none, the frequency list.

    Example: sensedex stats demo bank bank#river
    """
    from ...indexer import stats as statistics
    from ...indexer.index import Index

    opened = Index(index)
    found = [row for term in terms or () for row in statistics.stats(opened, term)]
    show(found or statistics.frequency_list(opened, limit), as_json, as_csv, _table)


def _table(found: list[Any]) -> None:
    senses = [", ".join(f"{name} {n:,}" for name, n in row.senses.items()) for row in found]
    print_table([{**as_record(row), "senses": s} for row, s in zip(found, senses, strict=True)])
