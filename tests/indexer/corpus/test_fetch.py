import shutil
import zipfile

import pytest
from filelock import FileLock

from sensedex.indexer.corpus import fetch as fetch_module
from sensedex.indexer.corpus.fetch import fetch
from sensedex.indexer.support.errors import SensedexError

FOUR_WORDS = "line-hard-serve-interest"
ALL = "Top/Evaluation_Datasets/ALL/ALL.data.xml"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSEDEX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def serve_zip(server, tmp_path):
    def serve(files):
        with zipfile.ZipFile(tmp_path / "made.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return f"{server}/made.zip"

    return serve


def test_an_archive_is_downloaded_checked_and_unpacked_once(data, server, tmp_path, cache, caplog):
    shutil.copy(data / FOUR_WORDS / "senseval.zip", tmp_path)
    with caplog.at_level("INFO", "sensedex"):
        folder = fetch(FOUR_WORDS, f"{server}/senseval.zip")
    assert "Licence: " in caplog.text
    assert list(cache.iterdir()) == [folder]
    for name in ("README", "hard.pos", "interest.pos", "line.pos", "serve.pos"):
        assert (folder / name).read_bytes() == (data / FOUR_WORDS / name).read_bytes()
    assert fetch(FOUR_WORDS, f"{server}/missing.zip") == folder


def test_a_wrong_checksum_leaves_nothing(serve_zip, cache):
    with pytest.raises(SensedexError, match="SHA-256"):
        fetch(FOUR_WORDS, serve_zip({"senseval/line.pos": "changed"}))
    assert not any(cache.iterdir())


def test_what_a_killed_fetch_left_is_removed_but_not_a_running_one(server, cache):
    killed, running = cache / f".{FOUR_WORDS}.abcd1234", cache / f".{FOUR_WORDS}.efgh5678"
    (killed / FOUR_WORDS).mkdir(parents=True)
    with FileLock(running / "fetching.lock"), pytest.raises(SensedexError):
        fetch(FOUR_WORDS, f"{server}/missing.zip")
    assert list(cache.iterdir()) == [running]


def test_a_failed_download_says_why(server, cache):
    with pytest.raises(SensedexError, match=r"404.*`source`"):
        fetch("wordnet", f"{server}/missing.zip")
    assert not any(cache.iterdir())


def test_only_the_useful_part_of_the_unified_framework_is_unpacked(serve_zip):
    kept = [ALL, "Top/README", "Top/Training_Corpora/SemCor/semcor.data.xml"]
    others = ["Top/Training_Corpora/SemCor+OMSTI/semcor+omsti.data.xml", "__MACOSX/._Top"]
    folder = fetch("unified", serve_zip(dict.fromkeys(kept + others, "")))
    files = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    assert files == {name.removeprefix("Top/") for name in kept}


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({ALL: "", "Top/Evaluation_Datasets/../../../stray": ""}, "outside its folder"),
        ({ALL: "x" * 5000}, "holds over"),
        ({ALL: "", **{f"Top/{number}": "" for number in range(99)}}, "download is over"),
        ({"Top/README": ""}, "another archive"),
    ],
)
def test_an_unsafe_or_wrong_archive_leaves_nothing(serve_zip, cache, monkeypatch, files, problem):
    monkeypatch.setattr(fetch_module, "MAX_BYTES", 4000)
    with pytest.raises(SensedexError, match=problem):
        fetch("unified", serve_zip(files))
    assert not any(cache.iterdir())


def test_a_web_page_in_place_of_the_archive_is_refused(server):
    with pytest.raises(SensedexError, match="not a zip file"):
        fetch("unified", f"{server}/")


def test_a_folder_in_the_way_is_left_alone(serve_zip, cache):
    (cache / "unified").mkdir(parents=True)
    (cache / "unified/notes.txt").write_text("mine")
    with pytest.raises(SensedexError, match="move it away"):
        fetch("unified", serve_zip({ALL: ""}))
    assert (cache / "unified/notes.txt").read_text() == "mine"
