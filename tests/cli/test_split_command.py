import json

import pytest
from corpora import FORMATS

from sensedex.cli.main import run


def test_the_parts_of_a_split_can_be_indexed_and_evaluated(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run(["split", str(data / "senseval3-lexical-sample" / "English-dev.xml"), "--json"]) == 0
    train, dev, test = map(json.loads, capsys.readouterr().out.splitlines())
    assert [part["targets"] for part in (train, dev, test)] == [1_786, 100, 99]
    assert run(["index", train["file"], "-o", "train"]) == 0
    capsys.readouterr()
    assert run(["evaluate", "train", test["file"], "--model", "mfs", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["instances"] == 99


def test_a_part_left_from_an_earlier_split_is_pointed_out(tmp_path, capsys):
    command = ["split", str(FORMATS / "inline.txt"), "-o", str(tmp_path)]
    assert run(command) == 0
    assert run([*command, "--shares", "80/20", "--force"]) == 0
    assert "dev.txt is no part of this split" in capsys.readouterr().err


@pytest.mark.parametrize("shares", ["most", "90", "90/-5", "nan/1"])
def test_wrong_shares_get_an_example(shares, tmp_path, capsys):
    assert run(["split", str(FORMATS / "inline.txt"), "-o", str(tmp_path), "--shares", shares]) == 1
    assert "90/5/5" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
