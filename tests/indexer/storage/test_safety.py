"""An index is whole or refused, whatever happens to its writer or its files."""

import json
import os
import pickle
import random
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import numpy as np
import obvious
import pytest

from sensedex.indexer import Index, SensedexError
from sensedex.indexer.storage.checksums import page_checksums
from sensedex.indexer.support.array_files import ArrayFile, save_arrays
from sensedex.indexer.support.cache import Cache
from sensedex.vectors import fit

OLD = "river bank-1 mud\nmoney bank-2 loan"
NEW = "steep bank-1\nbank-1 of sand\nbank-2 robber"


@pytest.fixture
def old(tmp_path):
    (tmp_path / "new.txt").write_text(NEW)
    return Index.build(obvious.inline(OLD), tmp_path / "můj index", documents="2w")


def everything(path):
    index = Index(path)
    return (
        [index.corpus.sentence(n) for n in range(index.corpus.sentences)],
        index.stats("bank"),
        index.info().senses,
        index.documents.terms.postings_of(["bank"]).documents.tolist(),
        fit("pmi", index).rank(obvious.inline("mud bank-1")).scores.tolist(),
    )


def replace_in_a_process(old, setup):
    program = f"{setup}\nfrom sensedex.cli.main import main\nmain()"
    arguments = ["index", old.path.parent / "new.txt", "-o", old.path, "--force"]
    return subprocess.run([sys.executable, "-B", "-c", program, *arguments], capture_output=True)


# Sends itself a signal at the nth thing that it does to the index's folder.
STOP_AT = """
import itertools, os, sys
steps = itertools.count()
def stop(event, arguments):
    if event.startswith(("open", "os.", "shutil.")) and "můj index" in str(arguments):
        if next(steps) == {step}:
            os.kill(os.getpid(), {signal})
sys.addaudithook(stop)
"""


@pytest.mark.parametrize(("sent", "stride"), [(signal.SIGKILL, 5), (signal.SIGINT, 13)])
def test_a_stopped_writer_leaves_a_whole_index(old, tmp_path, sent, stride):
    before = everything(old.path)
    after = everything(Index.build(obvious.inline(NEW), tmp_path / "after").path)
    seen = []
    for step in count(0, stride):
        ended = replace_in_a_process(old, STOP_AT.format(step=step, signal=int(sent)))
        assert b"Traceback" not in ended.stderr
        seen.append(everything(old.path))
        if seen[-1] != before:
            break
    assert len(seen) > 3
    assert seen[-1] == after
    Index.build(obvious.inline(NEW), old.path, force=True)
    assert len(list(old.path.glob("generation-*"))) == 1


@pytest.mark.parametrize("room", [0, 100, 3200])
def test_a_full_disk_leaves_the_earlier_index(old, room):
    before = everything(old.path)
    shutil.copytree(old.folder, old.path / f"generation-{'0' * 16}")  # as a killed writer leaves
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    ended = replace_in_a_process(old, limit)
    assert ended.returncode == 1
    assert re.fullmatch(r"Reading .*\nerror: .*File too large\n", ended.stderr.decode())
    assert everything(old.path) == before
    assert list(old.path.glob("generation-*")) == [old.folder]


def test_writers_take_turns_and_lose_nothing(old):
    def append(n):
        old.append(obvious.inline(f"extra{n} bank-3"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(4)))
    assert Index(old.path).stats("bank-3").occurrences == 4


def test_readers_see_one_generation_while_it_is_replaced(old):
    done = threading.Event()

    def rewrite():
        for text in [NEW, OLD] * 10:
            Index.build(obvious.inline(text), old.path, force=True)
        done.set()

    threading.Thread(target=rewrite).start()
    while not done.is_set():
        index = Index(old.path)
        assert index.stats("bank").occurrences == index.corpus.sentences
    assert not old.folder.exists()
    assert old.corpus.sentence(0) == "river bank mud"
    assert old.stats("mud").occurrences == 1


def test_an_index_is_replaced_only_by_force_and_another_folder_never(old, tmp_path):
    corpus = obvious.inline(NEW)
    with pytest.raises(SensedexError, match="`force=True`"):
        Index.build(corpus, old.path)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/manifest.json").write_text("{}")
    for path in (tmp_path, tmp_path / "site", tmp_path / "new.txt"):
        with pytest.raises(SensedexError, match="not an index"):
            Index.build(corpus, path, force=True)
    assert (tmp_path / "site/manifest.json").read_text() == "{}"


def test_damage_is_an_error_or_changes_nothing(old):
    expected, refused = everything(old.path), 0
    places = random.Random(0)
    for path in [old.path / "manifest.json", *sorted(old.folder.iterdir())]:
        whole = path.read_bytes()
        damaged = [whole[: len(whole) // 2], b""]
        for place in places.sample(range(len(whole)), min(len(whole), 12)):
            damaged.append(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        for data in damaged:
            path.write_bytes(data)
            try:
                assert everything(old.path) == expected
            except SensedexError as error:
                assert "\n" not in str(error)
                refused += 1
        path.write_bytes(whole)
    assert refused > 80


def test_a_later_format_is_refused(old):
    path = old.path / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(SensedexError, match=r"format version 99.*upgrade"):
        Index(old.path)


class Marker:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_pickles_in_an_index_are_never_loaded(old, tmp_path):
    payload = pickle.dumps(Marker(tmp_path / "ran"))
    for name in [path.name for path in old.folder.iterdir() if path.suffix != ".arrays"]:
        copy = Index(shutil.copytree(old.path, tmp_path / name))
        (copy.folder / name).write_bytes(payload * 50)
        tables = copy.folder / "tables.arrays"
        save_arrays(tables, dict(ArrayFile(tables)) | {name: page_checksums(copy.folder / name)})
        try:
            everything(copy.path)
        except SensedexError as error:
            assert "damaged" in str(error)
    assert not (tmp_path / "ran").exists()


def derive_into(calls):
    def derive():
        calls.append(1)
        return {"numbers": np.arange(6).reshape(2, 3), "names": ["ž", ""]}

    return derive


def test_a_cache_is_derived_once_and_again_when_damaged(old):
    calls = []
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: Cache(old.folder).get("x", 1, derive_into(calls)), range(3)))
    assert len(calls) == 1
    (path,) = old.folder.glob("cache/*.arrays")
    path.write_bytes(b"\1" + path.read_bytes()[1:])
    for _ in range(2):
        kept = Cache(old.folder).get("x", 1, derive_into(calls))
    assert len(calls) == 2
    assert (kept["numbers"].tolist(), list(kept["names"])) == ([[0, 1, 2], [3, 4, 5]], ["ž", ""])


def test_a_read_only_index_is_cached_elsewhere(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not stop root
    before, calls = sorted(old.path.rglob("*")), []
    for _ in range(2):
        Index(old.path).cache.get("x", 1, derive_into(calls))
    assert len(calls) == 1
    assert sorted(old.path.rglob("*")) == before


def test_a_cache_that_cannot_be_written_still_answers(old, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert old.cache.get("x", 1, derive_into([]))["numbers"].sum() == 15
    assert [path.suffix for path in old.folder.glob("cache/*")] in ([], [".lock"])


def test_a_malformed_cached_model_gives_one_line(cli, old, tmp_path):
    (tmp_path / "text.txt").write_text("The bank lent money.")
    tag = ("tag", old.path, tmp_path / "text.txt")
    assert cli(*tag).status == 0
    refused = 0
    for path in old.folder.glob("cache/*.arrays"):
        whole, arrays = path.read_bytes(), dict(ArrayFile(path))
        for edited in ({"other": np.arange(3)}, dict.fromkeys(arrays, np.arange(3) + 10**6)):
            save_arrays(path, edited)
            result = cli(*tag)
            assert result.status == 0 or "cache is malformed" in result.err.splitlines()[-1]
            refused += result.status
        path.write_bytes(whole)
    assert refused


def test_a_sound_cache_is_not_blamed(old):
    old.cache.get("x", 1, derive_into([]))
    cache = Cache(old.folder)
    with pytest.raises(KeyError), cache.blamed():
        cache.get("x", 1, derive_into([]))["missing"]
