import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora, which is not part of the project."""
    path = Path(os.environ.get("SENSEDEX_TEST_DATA") or ROOT.parent / "shared" / "data")
    if not path.is_dir():
        pytest.skip("the real corpora are not here; point SENSEDEX_TEST_DATA at them")
    return path.resolve()


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["SENSEDEX_CACHE"] = str(tmp_path_factory.mktemp("cache"))
