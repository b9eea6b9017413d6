"""A word's senses on a terminal: their shares as bars, with glosses, collocates and examples."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from ..indexer.support import counted
from .concordance import columns, cut, padded, print_lines
from .output import printable, styled, width

if TYPE_CHECKING:
    from ..vectors.profile import SenseProfile

_BAR = 20  # cells
_EIGHTHS = " ▏▎▍▌▋▊▉"


def print_profiles(
    found: "Sequence[SenseProfile]", details: int, totals: Mapping[str, int]
) -> None:
    """Show the `details` commonest senses in full, and the others on a line each.

    `totals` has each word's occurrences.
    """
    in_full = {each.query for each in sorted(found, key=lambda each: -each.occurrences)[:details]}
    room = max(width(printable(each.sense)) for each in found)
    digits = max(len(f"{each.occurrences:,}") for each in found)
    gap = False
    for word, group in groupby(found, lambda each: each.word):
        print("\n" * gap + f"{styled(printable(word), '1')}: {counted(totals[word], 'occurrence')}")
        gap = True
        for each in group:
            full = each.query in in_full
            label = padded(printable(each.sense), room)
            figures = (
                f"  {share_bar(each.share)} {100 * each.share:5.1f} %  {each.occurrences:{digits},}"
            )
            gloss = (
                "" if full else cut(printable(each.gloss), columns() - width(label + figures) - 2)
            )
            print("\n" * (full or gap) + f"{styled(label, '1;36')}{figures}  {gloss}".rstrip())
            if full:
                _details(each)
            gap = full
        gap = True


def _details(sense: "SenseProfile") -> None:
    if sense.gloss:
        print(f"  {printable(sense.gloss)}")
    if sense.collocates:
        terms = printable(", ".join(collocate.term for collocate in sense.collocates))
        print(f"  {styled('with:', '2')} {terms}")
    print_lines(sense.examples, indent=2, senses=False)


def share_bar(share: float) -> str:
    """Draw a share as a bar of fixed width."""
    whole, part = divmod(max(round(share * _BAR * 8), share > 0), 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(_BAR)
