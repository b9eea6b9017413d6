"""Independent jobs, in this process, on several cores or on a Dask cluster: all through joblib."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from ..indexer.errors import SensedexError, require

T = TypeVar("T")

_PATIENCE = 5  # seconds


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    """Processes on this machine; -1 for one on each core."""
    scheduler: str | None = None
    """A Dask scheduler's address. Its workers must see the index at the same path."""

    def __post_init__(self) -> None:
        if self.jobs == 0 or self.jobs < -1:
            raise SensedexError("--jobs takes a number of processes, or -1 for one on each core")

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Iterator[T]:
        """The result for each item, in order, as they come."""
        if self == Workers():
            yield from map(function, items)  # spares importing joblib
            return
        from joblib import Parallel, delayed, parallel_config

        with ExitStack() as stack:
            if self.scheduler:
                client = stack.enter_context(_connect(self.scheduler))
                stack.enter_context(parallel_config("dask", client=client))
            parallel = Parallel(-1 if self.scheduler else self.jobs, return_as="generator")
            yield from cast(Iterator[T], parallel(map(delayed(function), items)))


def _connect(address: str) -> Any:
    require("dask", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=_PATIENCE)
    except (OSError, ValueError) as error:
        raise SensedexError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        client.wait_for_workers(1, _PATIENCE)
    except TimeoutError:
        client.close()
        raise SensedexError(f"{address} has no workers; run: dask worker {address}") from None
    return client
