"""A pack that is damaged, or edited with its checksums redone, gets one line."""

import json

import numpy as np
import pytest
from packed import TEXTS

from sensedex.indexer.support import ArrayFile, save_arrays
from sensedex.vectors.packs.coding import Coded, decode, encode


@pytest.fixture
def tag_with(cli, tmp_path):
    def tag(path):
        (tmp_path / "text.txt").write_text(TEXTS["english"])
        done = cli("tag", path, tmp_path / "text.txt")
        assert (done.status, done.err.count("\n"), path.name in done.err) == (1, 1, True), done
        return done.err

    return tag


def edited(pack, path, change):
    """Copy a pack, after `change` has had its contents and its stored arrays."""
    stored = dict(ArrayFile(pack))
    contents = json.loads(stored["contents"].tobytes())
    change(contents, stored)
    stored["contents"] = np.frombuffer(json.dumps(contents).encode(), np.uint8)
    save_arrays(path, stored)
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:], "is damaged"),
        (lambda data: data.replace(b"CC0", b"CC1"), "is damaged"),
        (lambda data: data.replace(b"format 1", b"format 2"), "upgrade sensedex"),
        (lambda data: b"", "neither an index nor a pack"),
    ],
)
def test_a_damaged_or_later_pack(packed, tag_with, tmp_path, change, message):
    (tmp_path / "bad.pack").write_bytes(change(packed("english")[1].read_bytes()))
    assert message in tag_with(tmp_path / "bad.pack")


@pytest.mark.parametrize(
    "description",
    [["plain", "|O", [2]], ["plain", "<i8", [2**40]], ["plain", "<i8", [-1]], ["eval"], None],
)
def test_a_wrong_description_of_an_array(packed, tag_with, tmp_path, description):
    def change(contents, _):
        contents["entries"]["inventory"]["counts"] = description

    assert "malformed" in tag_with(edited(packed("own")[1], tmp_path / "bad.pack", change))


@pytest.mark.parametrize(
    ("entry", "name", "change"),
    [
        ("inventory", "start", lambda array: array + 5),
        ("dictionary", "signatures.columns", lambda array: array + 10**8),
        ("dictionary", "form terms", lambda array: array + 10**8),
        ("gloss-space", "term vectors", lambda array: array[:1]),
        ("stems", "share", lambda array: array - 1),
        ("names", "bearers", lambda _: ["strings"]),
    ],
)
def test_arrays_that_do_not_fit_each_other(packed, tag_with, tmp_path, entry, name, change):
    def recode(contents, stored):
        described, path = contents["entries"][entry], f"{entry}/{name}"
        described[name], data = encode(change(decode(Coded(*described[name]), stored[path])))
        stored[path] = np.frombuffer(data, np.uint8)

    assert "malformed" in tag_with(edited(packed("english")[1], tmp_path / "bad.pack", recode))


def test_a_name_in_it_imports_nothing(packed, cli, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    (tmp_path / "text.txt").write_text(TEXTS["own"], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)

    def change(contents, _):
        contents["model"] = contents["written by"] = "planted.Model"
        contents["entries"]["planted.Model"] = {}

    pack = edited(packed("own")[1], tmp_path / "named.pack", change)
    assert cli("tag", pack, tmp_path / "text.txt").status == 0
    assert not (tmp_path / "ran").exists()
