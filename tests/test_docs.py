"""The manual is true: its examples print what it says, its links work, and it lacks nothing."""

import doctest
import gzip
import os
import re
import shutil
import subprocess
import sys
import tarfile
from importlib import import_module
from pathlib import Path

import pytest

import sensedex
from sensedex.cli.main import COMMANDS

ROOT = Path(__file__).parent.parent
SCRIPTS = Path(sys.executable).parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
NEEDS = {"import spacy": "spacy", "--encoder": "transformers", "encoder=": "transformers"}
NEEDS |= {"omw-it": "wn"}


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A folder in which `sensedex demo` has been run."""
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([SCRIPTS / "sensedex", "demo"], cwd=folder, check=True, capture_output=True)
    return folder


def downloaded(folder, commands, request):
    """Put in place what a tutorial downloads, and give the cache folder that has it.

    `fetch` passes over the steps that are done, so `english` is the index that other tests fit too.
    tests/cli/test_fetch_english.py covers the downloading.
    """
    cache, data = folder / "cache", request.getfixturevalue("data")
    shutil.copytree(data / "semcor-xml", cache / "semcor/brown1/tagfiles")
    (cache / "wordnet").symlink_to(data / "wordnet-3.0")
    if "fetch english" in commands:
        (cache / "english").symlink_to(request.getfixturevalue("semcor").path)
    if "omw-it" in commands:
        lexicon = folder / "omw-it.xml"
        lexicon.write_bytes(gzip.decompress((data / "wordnets/omw-it.xml.gz").read_bytes()))
        with tarfile.open(folder / "omw-it-2.0.tar.xz", "w:xz", preset=0) as archive:
            archive.add(lexicon, "omw-it/omw-it.xml")
    return cache


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:console|pycon)")], ids=lambda page: page.name
)
def test_examples_print_what_the_page_shows(page, demo, tmp_path, request):
    """A page leaves output out with `...`, and may leave out all of standard error."""
    console, session = ("\n".join(blocks(page, kind)) for kind in ("console", "pycon"))
    for sign, module in NEEDS.items():
        if sign in console + session:
            pytest.importorskip(module)
    path = f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "COLUMNS": "100"}
    if "sensedex fetch" in console:
        env["SENSEDEX_CACHE"] = str(downloaded(tmp_path, console, request))
    elif "wordnet" in console + session:
        env["WNSEARCHDIR"] = str(request.getfixturevalue("data") / "wordnet-3.0")
    if page.parent.name != "tutorials":  # which start from nothing
        shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    (tmp_path / "session.txt").write_text(session, "utf-8")
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", console, re.M)
    python = f"{sys.executable} -m doctest -o ELLIPSIS -o NORMALIZE_WHITESPACE session.txt"
    for command, shown in [*examples, (python, "")]:
        shell = ["bash", "-o", "pipefail", "-c", command]
        done = subprocess.run(shell, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        printed = done.stdout.removeprefix("\ufeff")
        assert shown.strip() != "...", f"{command}: show some of what it prints"
        assert doctest.OutputChecker().check_output(shown, printed, LOOSELY), (command, printed)


def test_examples_in_docstrings_print_what_they_show(demo, tmp_path, monkeypatch, data):
    shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WNSEARCHDIR", str(data / "wordnet-3.0"))
    package = Path(sensedex.__file__).parent
    sources = [path for folder in package.glob("*/") for path in folder.rglob("*.py")]
    failed = attempted = 0
    for path in (path for path in sources if ">>> " in path.read_text("utf-8")):
        name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
        module = import_module(name.removesuffix(".__init__"))
        result = doctest.testmod(module, extraglobs={"sensedex": sensedex}, optionflags=LOOSELY)
        failed, attempted = failed + result.failed, attempted + result.attempted
    assert (failed, attempted > 0) == (0, True)


def test_the_reference_has_every_public_name():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in dir(sensedex) if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for file, section in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not section or section in anchors(target), f"{file}#{section}"


def test_the_readme_lists_every_page_and_the_docs_every_command():
    readme = PAGES[0].read_text("utf-8")
    assert [page for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
    manual = "".join(page.read_text("utf-8") for page in PAGES[1:])
    assert [name for name in COMMANDS if f"sensedex {name}" not in manual] == []
