from importlib.resources import files

import pytest

SAMPLE = files("sensedex.indexer") / "data"


@pytest.fixture(scope="session")
def sample(shared_index):
    return shared_index("evaluate-sample", str(SAMPLE / "sample-train.csv"), language="en")


@pytest.fixture(scope="session")
def sample_test():
    return str(SAMPLE / "sample-test.csv")
