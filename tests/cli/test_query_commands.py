import csv
import io
import subprocess
import sys

import pytest

from sensedex.indexer import Index, read_corpus

ROWS = """sentence,word,sense,gloss
=SUM(1) said the bank [bold]loudly[/bold],bank,=money,a lender
The bank \x1b[31mlent the money,bank,=money,a lender
We sat on the bank of the river,bank,river,a slope
The river bank was wet,bank,river,a slope
"""
COMMANDS = {
    "stats bank": {"term", "occurrences", "documents", "idf", "per_million", "dispersion"},
    "stats --ambiguous": {"term", "occurrences", "senses"},
    "search bank": {"left", "match", "right", "sense", "source"},
    "search bank --count": {"query", "hits", "sentences"},
    "collocations bank": {"term", "together", "score"},
    "senses bank": {"word", "sense", "share", "gloss", "collocates", "examples"},
    "similar river": {"term", "cosine"},
    "similar bank#river wet": {"term", "cosine"},
    "export -o v.txt": {"path", "vectors", "dimensions"},
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    (folder / "rows.csv").write_text(ROWS)
    return Index.build(read_corpus(folder / "rows.csv"), folder / "index").path


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_prints_json_csv_and_safe_text(cli, index, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, *rest = command.split()
    records = cli(name, index, *rest, "--json").records
    assert COMMANDS[command] <= set(records[0])
    table = cli(name, index, *rest, "--csv").out.removeprefix("\ufeff")
    header, *rows = csv.reader(io.StringIO(table))
    assert (header, len(rows)) == (list(records[0]), len(records))
    assert not any(cell.startswith("=") for row in rows for cell in row)
    readable = cli(name, index, *rest)
    assert (readable.status, "\x1b" in readable.out) == (0, False)
    assert readable.out


def test_matches_are_aligned_and_markup_is_text(cli, index, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    result = cli("search", index, "bank")
    assert len({line.index("  bank  ") for line in result.out.splitlines()}) == 1
    assert "[bold]loudly[/bold]" in result.out
    assert "4 hits" in result.err
    monkeypatch.setenv("COLUMNS", "62")
    assert max(map(len, cli("search", index, "bank").out.splitlines())) <= 62


def test_counts_phrases_and_pages(cli, index):
    assert cli("search", index, "the", "bank", "--count").out == "3\n"
    missing = cli("search", index, "bnak", "--count")
    assert (missing.status, missing.out, "did you mean bank" in missing.err) == (0, "0\n", True)
    assert "page 2 of 2" in cli("search", index, "bank", "--limit", 3, "--page", 2).err
    assert "never closed" in cli("search", index, "(bank").err


def test_the_profile_shows_shares_and_glosses(cli, index):
    out = cli("senses", index, "bank").out
    assert out.count("█" * 10 + " " * 12 + "50.0 %") == 2
    assert "a lender" in out


def test_a_closed_pipe_is_no_error_and_scipy_is_not_loaded(pdt):
    code = f"""if True:
        import sys
        from sensedex.cli.main import main, run
        for command in ("stats", "search", "collocations"):
            run([command, {str(pdt.path)!r}, "stat-2", "--json", "--limit", "0"])
        assert "scipy" not in sys.modules
        sys.argv[1:] = ["search", {str(pdt.path)!r}, "a", "--limit", "0"]
        main()"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        assert any(not line.startswith(b"{") for line in process.stdout)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
