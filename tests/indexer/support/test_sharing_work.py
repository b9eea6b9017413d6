"""Work that threads and a helper process share is done once, and stops when it is abandoned."""

import operator
import os
import signal
import sys
import threading
from functools import partial
from itertools import count, repeat

import numpy as np
import pytest
from filelock import FileLock

from sensedex.indexer.support import Cache, Memo, helper, in_threads, stoppable, threads


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    for module in threads, helper:
        monkeypatch.setattr(module, "cores", lambda: 2)


def test_a_memo_works_once_for_threads_that_ask_together():
    memo, calls, both = Memo(), count(1), threading.Barrier(2, timeout=60)

    def ask():
        both.wait()
        return memo.get("key", lambda: threading.Event().wait(0.05) or next(calls))

    assert list(in_threads([ask, ask])) == [1, 1]


def interrupt_after(started):
    started.wait(60)
    raise KeyboardInterrupt


def test_ctrl_c_ends_a_job_that_is_running():
    started, before = threading.Event(), threading.active_count()

    def endless():
        for _ in stoppable(count()):
            started.set()

    with pytest.raises(KeyboardInterrupt):
        list(in_threads([partial(interrupt_after, started), endless]))
    assert threading.active_count() == before


def test_ctrl_c_ends_a_job_that_waits_for_another_writer_of_the_cache(tmp_path):
    started = threading.Event()

    def ask():
        started.set()
        return Cache(tmp_path).get("x", None, lambda: {"x": np.zeros(1)})

    ask()
    (entry,) = tmp_path.glob("cache/*.arrays")
    entry.unlink()
    started.clear()
    with FileLock(f"{entry}.lock"), pytest.raises(KeyboardInterrupt):
        list(in_threads([partial(interrupt_after, started), ask]))
    assert not entry.exists()


def test_a_helper_has_done_its_job_when_the_block_ends(tmp_path):
    with helper.in_helper((tmp_path / "done").touch) as started:
        assert started
    assert (tmp_path / "done").exists()


def test_nothing_depends_on_a_helper(tmp_path, monkeypatch, capfd):
    with helper.in_helper((tmp_path / "missing").read_text) as started:
        assert started
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with helper.in_helper(print) as started:
        assert not started
    assert capfd.readouterr() == ("", "")


def test_the_helper_does_all_items_but_the_first(monkeypatch):
    monkeypatch.setattr(helper, "cores", lambda: 2)
    first, *others = helper.map_ahead(operator.call, [os.getpid] * 5)
    assert first == os.getpid()
    assert len(others) == 4 and len(set(others) - {first}) == 1 == len(set(others))


@pytest.mark.parametrize("cores", [1, 2])
@pytest.mark.parametrize("count", [0, 1, 2, 7])
def test_mapping_ahead_gives_what_map_does(count, cores, monkeypatch):
    monkeypatch.setattr(helper, "cores", lambda: cores)
    assert list(helper.map_ahead(hex, range(count))) == list(map(hex, range(count)))


def test_an_error_in_the_helper_is_met_in_its_place(capfd):
    results = helper.map_ahead(int, ["1", "2", "three", "4"])
    assert (next(results), next(results)) == (1, 2)
    with pytest.raises(ValueError, match="three"):
        next(results)
    assert capfd.readouterr() == ("", "")


def test_the_items_of_a_killed_helper_are_done_here(monkeypatch):
    monkeypatch.setattr(helper, "cores", lambda: 2)
    results = helper.map_ahead(operator.call, [os.getpid] * 9)
    os.kill([next(results), next(results)][1], signal.SIGKILL)
    rest = list(results)
    assert (len(rest), rest[-1]) == (7, os.getpid())


def test_the_helper_ends_when_its_results_are_not_wanted(monkeypatch):
    monkeypatch.setattr(helper, "cores", lambda: 2)
    results = helper.map_ahead(operator.call, repeat(os.getpid))
    other = [next(results), next(results)][1]
    results.close()
    with pytest.raises(ProcessLookupError):
        os.kill(other, 0)
