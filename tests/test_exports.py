import subprocess
import sys
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["indexer", "vectors", "evaluate"])
def test_every_public_name_is_there_and_no_other(name):
    package = import_module(f"sensedex.{name}")
    assert [getattr(package, each).__name__ for each in package.__all__] == package.__all__
    assert not hasattr(package, "nothing")


@pytest.mark.parametrize(
    ("module", "library"),
    [
        ("cli.main", "numpy"),
        ("indexer.lookup", "numpy"),
        ("evaluate.scoring", "numpy"),
        ("vectors.profile", "scipy"),
    ],
)
def test_a_module_does_not_pay_for_the_rest_of_its_package(module, library):
    program = f"import sys, sensedex.{module}; sys.exit({library!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
