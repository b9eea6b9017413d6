"""Notices and progress bars, both on standard error."""

import logging
import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

log = logging.getLogger("sensedex")


def progress(
    items: Iterable[T], doing: str, total: int | None = None, unit: str = "step"
) -> Iterable[T]:
    """The same items, behind a bar that shows on a terminal once the work has taken a second."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, doing, total, leave=False, unit=unit, delay=1)
