"""The manual is true: its examples run, its links lead somewhere, and it has every command."""

import os
import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from sensedex.cli.main import COMMANDS
from sensedex.indexer import Index, read_corpus

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS = {"import spacy": "spacy", "--encoder": "transformers", "encoder=": "transformers"}


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    sample = read_corpus(files("sensedex.indexer") / "data/sample-train.csv")
    return Index.build(sample, tmp_path_factory.mktemp("demo"), language="en").path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:console|python)")], ids=lambda page: page.name
)
def test_examples_run(page, demo, tmp_path, request):
    commands = re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.M)
    program = "\n".join(blocks(page, "python"))
    code = "\n".join([*commands, program])
    for sign, module in NEEDS.items():
        if sign in code:
            pytest.importorskip(module)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    if "wordnet" in code:
        env["WNSEARCHDIR"] = str(request.getfixturevalue("data") / "wordnet-3.0")
    shutil.copytree(demo, tmp_path / "indexes/demo")
    (tmp_path / "example.py").write_text(program, "utf-8")
    for command in [*commands, f"{sys.executable} example.py"]:
        shell = ["bash", "-o", "pipefail", "-c", command]
        done = subprocess.run(shell, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page_and_the_docs_every_command():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    manual = "".join(page.read_text("utf-8") for page in PAGES[1:])
    assert [name for name in COMMANDS if f"sensedex {name}" not in manual] == []
