import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tqdm
from corpora import FORMATS

from sensedex.cli.main import COMMANDS
from sensedex.indexer import Index, read_corpus

SENSEDEX = Path(sys.executable).with_name("sensedex")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("řeka bank-1 mud\nmoney bank-2 loan\n", "utf-8")
    Path("b.txt").write_text("steep bank-1\n")


def test_a_bare_name_goes_under_indexes(cli):
    assert cli("index", "a.txt", "-o", "mine").status == 0
    assert Path("indexes/mine/manifest.json").exists()
    (info,) = cli("info", "mine", "--json").records
    sizes = [info[key] for key in ("sentences", "tokens", "targets", "terms", "words", "senses")]
    assert sizes == [2, 6, 2, 5, 1, 2]
    assert "--documents 1s" in cli("info", "indexes/mine").out


def test_append_keeps_the_settings_and_needs_no_source_file(cli):
    cli("index", "a.txt", "-o", "mine", "--documents", "1w", "--language", "en", "--stem")
    Path("a.txt").unlink()
    (info,) = cli("index", "b.txt", "-o", "mine", "--append", "--stem", "--json").records
    assert (info["targets"], info["unit"]) == (3, "1w")
    assert info["analysis"] == ["--language en", "--stem"]
    assert "0 added, 0 changed" in cli("index", "b.txt", "-o", "mine", "--append").out
    assert (
        "keeps the index's settings" in cli("index", "b.txt", "-omine", "--append", "--lemmas").err
    )


def test_unlabelled_text_adds_counts_and_no_senses(cli):
    Path("plain.txt").write_text("COVID-19 shut the bank.")
    cli("index", "a.txt", "-o", "mine", "--unlabelled", "plain.txt")
    assert cli("stats", "mine", "bank", "--json").records[0]["occurrences"] == 3
    assert cli("info", "mine", "--json").records[0]["senses"] == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no such"), ("", "empty|no sentences"), ("a bank_1 or bank_2\n" * 9, "--unlabelled")],
)
def test_what_is_no_corpus_gets_one_clear_line(cli, content, message):
    if content is not None:
        Path("c.txt").write_text(content)
    result = cli("index", "c.txt", "-o", "mine")
    last = result.err.splitlines()[-1]
    assert result.status == 1
    assert last.startswith("error: c.txt")
    assert any(words in last.lower() for words in message.split("|"))
    assert not Path("indexes").exists()


def test_a_windows_czech_file_needs_its_encoding_and_overlaps_training(cli, data, pdt):
    sample = data / "pdt/sample-cp1250.txt"
    assert "--encoding" in cli("index", sample, "-o", "cs").err
    (info,) = cli("index", sample, "-o", "cs", "--encoding", "cp1250", "--json").records
    assert info["sentences"] == 874
    result = cli("evaluate", pdt.path, sample, "--encoding", "cp1250", "--model", "mfs")
    assert "also occur in training" in result.err


def test_paths_and_output_survive_the_c_locale(cli):
    env = os.environ | {"LC_ALL": "C", "LANG": "C"}
    Path("a.txt").rename("můj korpus.txt")
    for arguments in (["index", "můj korpus.txt", "-o", "./žlutý"], ["stats", "./žlutý", "Řeka"]):
        done = subprocess.run([SENSEDEX, *arguments], env=env, capture_output=True, check=True)
    assert "řeka" in done.stdout.decode()


def test_a_closed_pipe_is_no_error(pdt):
    command = [SENSEDEX, "stats", pdt.path, "--limit", "20000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_full_standard_output_is_an_error(cli):
    cli("index", "a.txt", "-o", "mine")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([SENSEDEX, "info", "mine"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"error: No space left on device\n")


def test_version_help_and_completion(cli):
    assert cli("--version").out.startswith("sensedex 0.")
    for name in COMMANDS:
        assert f"sensedex {name}" in cli(name, "--help").out.partition("Example")[2]
    asking = {"_SENSEDEX_COMPLETE": "complete_bash", "COMP_WORDS": "sensedex ev", "COMP_CWORD": "1"}
    done = subprocess.run([SENSEDEX], env=os.environ | asking, capture_output=True, text=True)
    assert done.stdout.split() == ["evaluate"]


def test_help_imports_nothing_heavy():
    program = "from sensedex.cli.main import *; run(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"scipy", "lxml", "whoosh", "torch", "matplotlib", "fastapi"} & set(loaded)


def test_a_terminal_sees_bars_for_reading_and_indexing_one_file(tmp_path, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    real = tqdm.tqdm
    monkeypatch.setattr(
        tqdm, "tqdm", lambda *a, **style: real(*a, **style | {"delay": 0, "mininterval": 0})
    )
    Index.build(read_corpus(FORMATS / "inline.txt"), tmp_path / "index")
    assert re.search(r"Reading: [1-9][\d.]* tokens", terminal.getvalue())
    assert "Indexing:  67%" in terminal.getvalue()
