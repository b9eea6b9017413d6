"""The package works away from the checkout: as a wheel, from a git URL, and editable."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


def check(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def copy_of_the_source(folder):
    unwanted = shutil.ignore_patterns(".*", "build", "__pycache__", "indexes", "*venv", "tests")
    return shutil.copytree(ROOT, folder / "source", ignore=unwanted)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_demo_runs_when_installed(tmp_path, way):
    source, site = copy_of_the_source(tmp_path), tmp_path / "site"
    if way == "wheel":
        check(*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
            check(*git, *step)
        package = f"git+{source.as_uri()}"
    check(*PIP, "install", *ALONE, "--target", site, package)
    env = os.environ | {"PYTHONPATH": str(site)}
    shown = check(site / "bin/sensedex", "demo", env=env, cwd=tmp_path)
    assert "sensedex index demo-files/sample-train.csv" in shown
    where = "import sensedex; print(sensedex.__file__)"
    assert check(sys.executable, "-c", where, env=env, cwd=tmp_path).startswith(str(site))
    installed = {path.relative_to(site / "sensedex") for path in (site / "sensedex").rglob("*")}
    for folder in ("indexer", "vectors", "evaluate", "cli", "web"):
        files = (path for path in (source / folder).rglob("*.*") if path.suffix != ".pyc")
        assert {path.relative_to(source) for path in files} <= installed


@pytest.mark.parametrize("editable", [[], ["--editable"]], ids=["wheel", "editable"])
def test_type_checkers_and_completion_see_the_names(tmp_path, editable):
    source, python = copy_of_the_source(tmp_path), tmp_path / "venv/bin/python"
    check(sys.executable, "-m", "venv", "--without-pip", python.parents[1])
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    check(*PIP, "install", *ALONE, "--target", site, *editable, source)
    (site / "z.pth").write_text(sysconfig.get_path("purelib"))  # the dependencies
    (tmp_path / "use.py").write_text(
        'import sensedex\nreveal_type(sensedex.load("demo").tag("A bank.")[0].confidence)\n'
    )
    alone = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    checker = [sys.executable, "-m", "basedpyright", "--pythonpath", python, "use.py"]
    assert 'confidence" is "float"' in check(*checker, **alone)
    names = check(python, "-c", "import sensedex; print(sensedex.__file__, dir(sensedex))", **alone)
    assert names.startswith(str(tmp_path))
    assert "'load'" in names
