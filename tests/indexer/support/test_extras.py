"""A missing extra is an error with the commands that install it."""

import sys

import pytest

from sensedex import SensedexError
from sensedex.indexer.support import require


@pytest.mark.parametrize(("platform", "warned"), [("linux", True), ("darwin", False)])
def test_only_linux_is_told_how_to_avoid_the_cuda_build(monkeypatch, platform, warned):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(SensedexError, match=r'pip install "\.\[encoder\]"') as error:
        require("encoder", "torch")
    assert ("whl/cpu" in str(error.value)) == warned
