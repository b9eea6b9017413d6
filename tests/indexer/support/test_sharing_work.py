"""Work that threads and a helper process share is done once, and stops when it is abandoned."""

import sys
import threading
from functools import partial
from itertools import count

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
