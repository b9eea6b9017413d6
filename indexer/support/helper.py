"""A second process, for Python's own work, which threads cannot share between cores."""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from .threads import cores

# Unlike multiprocessing's workers, this does not run the user's script again.
_PROGRAM = "import pickle, sys; sys.path[:] = sys.argv[1:]; pickle.load(sys.stdin.buffer)()"


@contextmanager
def in_helper(job: Callable[[], object]) -> Iterator[bool]:
    """Have another process fill a cache on disk during the block, and say whether one started.

    Nothing depends on it. The block asks the cache as usual: it waits for what the helper is
    deriving, and derives whatever is missing, which is also how it meets the job's errors.
    """
    helper = None
    try:
        if cores() > 1 and sys.executable and not hasattr(sys, "frozen"):
            command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)]
            with suppress(OSError):
                silent = subprocess.DEVNULL
                helper = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=silent, stderr=silent
                )
                assert helper.stdin
                with helper.stdin:
                    pickle.dump(job, helper.stdin)
        yield helper is not None
        if helper:
            helper.wait()
    finally:
        if helper:
            helper.kill()
            helper.wait()
