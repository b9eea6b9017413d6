"""Threads for work on whole arrays, during which NumPy and SciPy release the interpreter's lock."""

import os
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 4  # each one's job takes memory, and more would mostly wait for the interpreter

_worker = threading.local()


class Memo:
    """Results by their keys. Each is worked out once, however many threads ask for it."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[type["Memo"], tuple[()]]:
        return Memo, ()

    def get(self, key: Hashable, work: Callable[..., T], *arguments: Any) -> T:
        if key not in self._results:
            with self._locks.setdefault(key, threading.RLock()):
                if key not in self._results:
                    self._results[key] = work(*arguments)
        return self._results[key]


def in_threads(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    """Run jobs side by side, starting them in order, and yield their results in that order.

    After an error or Ctrl-C no further job starts, and those that run end at their next step
    (see `stoppable`). A job's own jobs run one after another, since the cores are taken.

    >>> list(in_threads([lambda: 1, lambda: 2]))
    [1, 2]
    """
    threads = min(len(jobs), cores(), _MOST_THREADS)
    if threads < 2 or hasattr(_worker, "abandoned"):
        yield from (job() for job in stoppable(jobs))
        return
    from concurrent.futures import ThreadPoolExecutor
    from contextvars import copy_context

    abandoned = threading.Event()
    pool = ThreadPoolExecutor(threads, "sensedex", lambda: setattr(_worker, "abandoned", abandoned))
    try:
        # The context has NumPy's `errstate`.
        futures = [pool.submit(copy_context().run, job) for job in jobs]
        while futures:
            yield futures.pop(0).result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def stoppable(steps: Iterable[T]) -> Iterator[T]:
    """Pass on the steps of a long loop, and end its job if `in_threads` no longer waits for it."""
    abandoned = getattr(_worker, "abandoned", None)
    for step in steps:
        if abandoned and abandoned.is_set():
            raise KeyboardInterrupt  # which only the main thread is sent
        yield step


def cores() -> int:
    """Count the cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
