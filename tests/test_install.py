"""The package works away from the checkout: as a wheel, and from a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


def check(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_demo_runs_when_installed(tmp_path, way):
    source, site = tmp_path / "source", tmp_path / "site"
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "indexes", "*venv", "tests")
    shutil.copytree(ROOT, source, ignore=unwanted)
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
    assert str(site / "sensedex/indexer/data/sample-train.csv") in shown
    installed = {path.relative_to(site / "sensedex") for path in (site / "sensedex").rglob("*")}
    for folder in ("indexer", "vectors", "evaluate", "cli", "web"):
        files = (path for path in (source / folder).rglob("*.*") if path.suffix != ".pyc")
        assert {path.relative_to(source) for path in files} <= installed
