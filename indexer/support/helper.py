"""A second process, for Python's own work, which threads cannot share between cores."""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from .threads import cores

T = TypeVar("T")
R = TypeVar("R")

# Unlike multiprocessing's workers, this does not run the user's script again.
_PROGRAM = "import pickle, sys; sys.path[:] = sys.argv[1:]; pickle.load(sys.stdin.buffer)()"
_AHEAD = 2  # items that the helper may have while the caller is busy with an earlier one


@contextmanager
def in_helper(job: Callable[[], object]) -> Iterator[bool]:
    """Have another process fill a cache on disk during the block, and say whether one started.

    Nothing depends on it. The block asks the cache as usual: it waits for what the helper is
    deriving, and derives whatever is missing, which is also how it meets the job's errors.
    """
    with _started(job, subprocess.DEVNULL) as helper:
        yield helper is not None
        if helper:
            helper.wait()


def map_ahead(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Do as `map` does, while another process works on the next items. All must be picklable.

    This process does the first item, and any that the helper fails at, which is how it meets an
    error. An item is drawn before the results of the two before it are given.
    """
    items = iter(items)
    # The helper is stopped first, so that no thread is left waiting for it.
    with ThreadPoolExecutor(1) as pool, _started(partial(_serve, work), subprocess.PIPE) as helper:
        if not helper:
            yield from map(work, items)
            return
        first = list(islice(items, 1))
        asked = ((item, pool.submit(_ask, helper, item)) for item in items)
        waiting = deque(islice(asked, _AHEAD))
        yield from map(work, first)
        while waiting:
            item, answer = waiting.popleft()
            waiting.extend(islice(asked, 1))
            yield work(item) if answer.exception() else answer.result()


def _ask(helper: Any, item: object) -> Any:
    _send(item, helper.stdin)
    return pickle.load(helper.stdout)


def _serve(work: Callable[[Any], object]) -> None:
    """Answer each item, until the other process closes the pipe."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.freeze()
    while True:
        _send(work(pickle.load(sys.stdin.buffer)), answers)


def _send(value: object, pipe: Any) -> None:
    pipe.write(pickle.dumps(value))
    pipe.flush()


@contextmanager
def _started(job: Callable[[], object], output: int) -> Iterator["subprocess.Popen[bytes] | None"]:
    """Start a process on a job if there is a core for it, and stop it at the end of the block."""
    helper = None
    try:
        if cores() > 1 and sys.executable and not hasattr(sys, "frozen"):
            command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)]
            with suppress(OSError):
                helper = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=output,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                )
                _send(job, helper.stdin)
        yield helper
    finally:
        if helper:
            helper.kill()
            with suppress(OSError), helper:  # which closes its pipes and waits for it
                pass
