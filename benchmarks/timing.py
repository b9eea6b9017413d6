"""What the benchmarks share: where the corpora are, and how a whole process is timed."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("SENSEDEX_TEST_DATA") or HERE.parent.parent / "shared" / "data")
SENSEDEX = Path(sys.executable).with_name("sensedex")


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(*command, repeat=1, stdin="", env=None):
    """The quickest of `repeat` runs of a command, with its peak memory and standard output."""
    runs = (_run_once(list(map(str, command)), stdin, env or {}) for _ in range(repeat))
    return min(runs, key=lambda timing: timing.seconds)


def sensedex(*arguments, **options):
    return run(SENSEDEX, *arguments, **options)


def python(*arguments, **options):
    return run(sys.executable, *arguments, **options)


def warm(job):
    """The median seconds of a function, after a first call that is not counted."""
    times = []
    while len(times) < 2 or (sum(times[1:]) < 0.3 and len(times) < 50):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def alternative(*arguments, **options):
    """A function of alternatives.py, as a whole process."""
    return python(HERE / "alternatives.py", *arguments, **options)


def report(job, ours, **alternatives):
    """Print a job's time and memory, and how many times as long each alternative took."""
    line = f"{job:<52}{ours.seconds:8.2f} s{ours.megabytes:7.0f} MB"
    for name, theirs in alternatives.items():
        ratio = theirs.seconds / ours.seconds
        line += f"   {name} {theirs.seconds:.2f} s, {theirs.megabytes:.0f} MB (x{ratio:.1f})"
    print(line, flush=True)


def _run_once(command, stdin, env):
    with (
        tempfile.TemporaryFile("w+") as given,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        given.write(stdin)
        given.seek(0)
        began = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=given, stdout=out, stderr=err, env=os.environ | env
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{err.read()}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Timing(seconds, usage.ru_utime + usage.ru_stime, megabytes, out.read())
