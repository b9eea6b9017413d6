"""`demo` shows each starting point, and costs the user none of their own files or indexes."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_runs_twice_and_shows_a_corpus_a_glossary_and_raw_text(cli):
    for _ in range(2):
        result = cli("demo")
        assert result.status == 0, result.err
    assert "model-labelled" in result.out
    assert "the sloping land beside a river" in result.out.partition("| sensedex tag demo\n")[2]
    assert "police constable" in result.out.partition("| sensedex tag demo-glossary")[2]
    assert "keyboard" in result.out.partition("sensedex induce demo-raw mouse")[2]
    assert "40 labelled, 40 at random" in result.out


@pytest.mark.parametrize("index", ["demo", "demo-glossary", "demo-raw"])
def test_it_never_replaces_other_text(cli, index):
    Path("documents.csv").write_text("text\nMy own words.\n")
    cli("index", "documents.csv", "-o", index)
    assert f"the index {index} holds other text" in cli("demo").err
    assert sorted(map(str, Path().glob("*/*/"))) == [f"indexes/{index}"]


def test_it_never_replaces_its_own_index_once_that_was_added_to(cli):
    cli("demo", "--files")
    Path("mine.txt").write_text("The bank-money shut.\n")
    cli("index", "demo-files/sample-train.csv", "mine.txt", "-o", "demo")
    assert "holds other text" in cli("demo").err


def test_the_files_go_beside_the_index_and_an_edited_one_is_kept(cli):
    cli("demo", "--files", "-o", "there/tour")
    assert list(map(str, Path().glob("*/*"))) == ["there/demo-files"]
    (edited := Path("there/demo-files/glossary.csv")).write_text("word,sense\nPC,mine\n")
    assert "glossary.csv differs from the sample" in cli("demo", "--files", "-o", "there/tour").err
    assert edited.read_text() == "word,sense\nPC,mine\n"
