"""Time every command, as a process, in the library and in the web API, beside the alternatives.

    python benchmarks/everything.py [--corpora NAME...] [--jobs WORD...] [--against CHECKOUT]

Prints Markdown tables for each corpus, in which a figure that misses its target is bold. `fetch` is
left out, as it measures the network. Each model, the encoder and the workbench's pages have their
own scripts. To compare with an earlier commit: git worktree add ../old COMMIT, and --against ../old
50 million tokens: --corpora treebank-x49 --jobs index --only-commands
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import timing
import workbench
from figures import Figures, command_table, warm_table
from jobs import JOBS
from tagging import HAS_PYWSD
from timing import DATA, HERE
from workloads import WORDNET, WORKLOADS

BRIEF = 1.5  # seconds; a process is run again until it has taken so long
LONG = 8  # a command that takes more is not repeated in the library, since start-up is little of it


class Version:
    """This sensedex or another checkout's, with its own index and user cache of one corpus."""

    def __init__(self, name, folder, checkout=None):
        workload = WORKLOADS[name]
        self.home = home = folder / "against" if checkout else folder
        self.index, self.user_cache = home / "index", home / "user-cache"
        self.scripts = checkout / "benchmarks" if checkout else HERE
        self.env = {"SENSEDEX_CACHE": str(self.user_cache)}
        self.values = asdict(workload) | {
            "corpus": folder / workload.corpus,
            "inputs": folder,
            "folder": home,
            "index": self.index,
            "output": home / "output",
            "saved": folder / "saved.pickle",
            "partly": home / "partly-copy",
            "inline": folder / "inline.txt",
            "inline_test": folder / "test.txt",
            "wordnet": WORDNET,
            "unified": DATA / "unified",
        }
        if checkout:  # a checkout's root is the package, whatever its folder is called
            link = home / "path" / "sensedex"
            if link.resolve() != checkout:
                shutil.rmtree(home, ignore_errors=True)
                link.parent.mkdir(parents=True)
                link.symlink_to(checkout)
            self.env["PYTHONPATH"] = str(link.parent)

    def fill(self, template):
        return [
            part.format_map(self.values)
            for word in template.split()
            for part in (self.values["options"] if word == "{options}" else [word])
        ]

    def command(self, job):
        if "{index}" in job.command and job.name != "index" and not self.index.exists():
            self.command(job_named("index"))
        self.values["output"].unlink(missing_ok=True)
        if job.cold:
            for cache in (*self.index.glob("*/cache"), self.user_cache):
                shutil.rmtree(cache, ignore_errors=True)
        if "{partly}" in job.command:  # a fresh copy, since a job may change it
            original, copy = self.home / "partly", self.values["partly"]
            if not original.exists():
                script = HERE / "partly_labelled.py"
                timing.python(script, *self.fill("{inline} {word} {folder}"), env=self.env)
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(original, copy)
        return timing.sensedex(*self.fill(job.command), env=self.env)

    def library(self, job):
        script = self.scripts / "library.py"
        return warm(timing.python(script, *self.fill(job.library), env=self.env))

    def cached(self):
        return {*self.index.glob("*/cache/*"), *self.user_cache.rglob("*.arrays")}


class Bench:
    """One corpus, with its files and its indexes in a folder.

    This process imports nothing large, since a child's peak memory is counted from its parent's.
    """

    def __init__(self, name, folder, options):
        self.name, self.folder, self.options = name, folder, options
        if not (folder / "sentence.txt").exists():
            folder.mkdir(parents=True, exist_ok=True)
            timing.python(HERE / "workloads.py", name, folder)
        self.ours = Version(name, folder)
        self.against = options.against and Version(name, folder, options.against.resolve())

    def best(self, run):
        runs = [run()]
        while len(runs) < 5 and sum(each.cpu_seconds for each in runs) < BRIEF:
            runs.append(run())
        if self.options.cpu:
            runs = [replace(each, seconds=each.cpu_seconds) for each in runs]
        return min(runs, key=lambda each: each.seconds)

    def command(self, version, job):
        cached = version.cached()
        found = self.best(partial(version.command, job))
        if not job.cold and version.cached() - cached:  # it was a first use
            found = self.best(partial(version.command, job))
        return found

    def alternative(self, job, name, *flags):
        arguments, env = self.ours.fill(job.alternatives[name]), {"NLTK_DATA": str(self.folder)}
        if name == "pywsd":
            return timing.run(self.options.pywsd, HERE / "tagging.py", *arguments, env=env)
        return timing.alternative(*flags, *arguments, env=env)

    def rivals(self, job):
        """On the enlarged corpora, all but Whoosh's look-ups take minutes."""
        for name, call in job.alternatives.items():
            slow = "-x" in self.name and "{index}" not in call
            slow |= job.slow_alternatives and self.name != "sample"
            if (self.options.slow or not slow) and name not in self.options.absent:
                yield name

    def measure(self, job):
        figures = Figures(job, self.name, self.command(self.ours, job))
        if job.library and figures.command.seconds < LONG and not self.options.only_commands:
            figures.library = self.ours.library(job)
        if self.against:
            self.compare(figures)
        for name in () if self.options.only_commands else self.rivals(job):
            saved = self.ours.values["saved"]
            if "{saved}" in job.alternatives[name] and not job.cold and not saved.exists():
                self.alternative(job_named("evaluate, blend's first use"), name)
            figures.others[name] = self.best(partial(self.alternative, job, name))
            if figures.library and figures.others[name].seconds < LONG:
                figures.warm_others[name] = warm(self.alternative(job, name, "--warm"))
        return figures

    def compare(self, figures):
        """Time the other version, which fails at a job that it does not have."""
        try:
            figures.against = self.command(self.against, figures.job)
            if figures.library:
                figures.warm_against = self.against.library(figures.job)
        except SystemExit as failure:
            reason = str(failure).strip().splitlines()[-1]
            print(f"{self.options.against}: {figures.job.name}: {reason}", file=sys.stderr)

    def run(self, jobs):
        found = []
        for job in jobs:
            found.append(self.measure(job))
            print(f"{self.name}: {job.name}: {found[-1].command.seconds:.2f} s", file=sys.stderr)
        served = [each for each in found if each.job.api and not self.options.only_commands]
        if served:
            serving = workbench.serving(self.ours.index, self.ours.env)
            with serving as connect, connect() as connection:
                for figures in served:
                    figures.api = timing.warm(partial(self.ask, connection, figures.job))
        return found

    def ask(self, connection, job):
        path = job.api.format_map(self.ours.values)
        tag = workbench.tag(self.ours.values["sentence"])
        (status, body), _ = workbench.ask(connection, tag if path in tag else ("GET", path, None))
        if status != 200:
            raise SystemExit(f"{path}: status {status}: {body}")


def job_named(name):
    return next(job for job in JOBS if job.name == name)


def warm(process):
    """The call's time, which the process printed, with the process's peak memory."""
    return replace(process, seconds=float(process.output.split()[-1]))


def wanted(job, corpus, options):
    named = options.jobs and any(job.name.startswith(word) for word in options.jobs)
    quick = job.quick is None or corpus in job.quick
    return (corpus in job.only or not job.only) and (
        (named or not options.jobs) and (quick or options.slow)
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--corpora", nargs="+", choices=WORKLOADS, default=list(WORKLOADS)[:-1])
    add("--jobs", nargs="+", metavar="WORD", help="only those whose names start so")
    add("--against", type=Path, metavar="CHECKOUT", help="also time this version of the source")
    add("--slow", action="store_true", help="also the jobs and alternatives that take minutes")
    add("--only-commands", action="store_true", help="no library, API or alternatives")
    add("--cpu", action="store_true", help="processes' processor time, for a busy machine")
    add("--folder", type=Path, help="keep the corpora and indexes here, for the next run")
    add("--pywsd", default=sys.executable, metavar="PYTHON", help="one that has pywsd 1.2.5")
    options = parser.parse_args()
    installed = {
        "pywsd": not subprocess.run([options.pywsd, "-c", HAS_PYWSD], check=False).returncode,
        "sentence-transformers": find_spec("sentence_transformers"),
    }
    options.absent = [name for name, found in installed.items() if not found]
    for name in options.absent:
        print(f"{name} is not installed, so it is left out", file=sys.stderr)
    if options.against and not (options.against / "cli" / "main.py").is_file():
        parser.error(f"{options.against} is not a checkout of sensedex")
    # An installed package has its bytecode, and would not be compiled afresh by each command.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    clock = "processor" if options.cpu else "wall"
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}.")
    found = {}
    with ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name in options.corpora:
            if not (jobs := [job for job in JOBS if wanted(job, name, options)]):
                continue
            found[name] = figures = Bench(name, folder.absolute() / name, options).run(jobs)
            tenth = found.get(name.removesuffix("-x10"), []) if name.endswith("-x10") else []
            print(f"\n### {name}: whole processes ({clock} time)\n")
            print(command_table(figures, tenth), flush=True)
            if any(each.library for each in figures):
                print(f"\n### {name}: warm, in one process\n")
                print(warm_table(figures, tenth), flush=True)


if __name__ == "__main__":
    main()
