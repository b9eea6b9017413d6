"""A cache is derived again when anything that it depends on changes, and only then."""

import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import sensedex.indexer
from sensedex.indexer.support import source_code
from sensedex.indexer.support.cache import Cache
from sensedex.indexer.wordnet import WordNet

SCRIPT = """
from pathlib import Path
import numpy as np
from sensedex.indexer.support.cache import Cache

def derive():
    from helpers.scale import (
        FACTOR,
    )
    print("derived")
    return {"x": np.array([FACTOR])}

print(Cache(Path("generation")).get("x", None, derive)["x"][0])
"""


def test_editing_what_a_users_script_imports_replaces_its_cache(tmp_path):
    def run(*edits):
        for name, text in edits:
            (tmp_path / name).write_text(text)
        return subprocess.check_output([sys.executable, "mine.py"], cwd=tmp_path, text=True).split()

    (tmp_path / "helpers").mkdir()
    (tmp_path / "generation").mkdir()
    helpers = ("helpers/scale.py", "from .base import *"), ("helpers/base.py", "FACTOR = 2")
    assert run(("mine.py", SCRIPT), *helpers) == ["derived", "2"]
    assert run(("helpers/unused.py", "FACTOR = 5")) == ["2"]
    assert run(("helpers/base.py", "FACTOR = 30")) == ["derived", "30"]
    assert len(list(tmp_path.glob("generation/cache/*.arrays"))) == 1


def test_code_without_a_file_is_remembered_in_memory_only(tmp_path):
    cache = Cache(tmp_path)
    for number in 1, 2:
        derive = eval(f"lambda: {{'x': np.array({number})}}", {"np": np})
        assert cache.get("x", None, derive)["x"] == number
        assert cache.get("x", None, derive) is cache.get("x", None, derive)
    assert not list(tmp_path.iterdir())


def test_a_file_edited_since_it_was_loaded_vouches_for_nothing():
    edited = Path(__file__).stat().st_mtime
    assert source_code.source_digest([__name__], edited - 1) is None


def test_blend_depends_on_its_channels_and_not_on_readers_or_commands(semcor, monkeypatch):
    from sensedex.vectors.models.blend.model import Blend
    from sensedex.vectors.view import IndexView

    read, files = source_code._read, set()
    monkeypatch.setattr(source_code, "_read", lambda f, at: files.add(f) or read(f, at))
    monkeypatch.setattr(
        "sensedex.indexer.support.cache._through_disk",
        lambda *_: (defaultdict(lambda: [0], any=[1], counts=[1, 1, 1]), False),
    )
    view = IndexView(semcor)
    view.cache = Cache(Path("unused"))
    Blend().fit(view)
    root = Path(sensedex.indexer.__file__).parents[1]
    names = {file.relative_to(root).as_posix() for file in files}
    assert {"gloss.py", "mixing.py", "ragged.py", "analyzer.py", "morphology.py", "svd.py"} <= {
        file.name for file in files
    }
    for other in "cli/", "evaluate/", "readers/", "storage/", "tagging/", "encoder/":
        assert not [name for name in names if other in name]


def test_wordnet_counts_by_its_content(semcor, tmp_path):
    copy = shutil.copytree(semcor.wordnet.path, tmp_path / "copy", copy_function=shutil.copyfile)
    copy.chmod(0o700)
    assert WordNet(copy).fingerprint == semcor.wordnet.fingerprint
    with (copy / "noun.exc").open("a") as file:
        file.write("zorbi zorb\n")
    assert WordNet(copy).fingerprint != semcor.wordnet.fingerprint


def test_a_setting_that_cannot_be_told_apart_is_refused():
    with pytest.raises(TypeError, match="object in x's settings"):
        Cache().get("x", [object()], dict)
