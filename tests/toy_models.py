"""Models that show what they were given, or that misbehave on purpose."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from sensedex.vectors import Model
from sensedex.vectors.models.cosine import TfIdf


@dataclass(kw_only=True, eq=False)
class Spy(Model):
    seen: ClassVar[list] = []

    def score(self, batch):
        self.seen.append((self.view, batch.corpus))
        return np.zeros(len(batch))


@dataclass(kw_only=True, eq=False)
class Counted(TfIdf):
    """Counts its fits, and is interrupted at one of them."""

    fits: ClassVar[int] = 0
    stop_at: ClassVar[int] = 0

    def fit(self, view):
        Counted.fits += 1
        if Counted.fits == Counted.stop_at:
            raise KeyboardInterrupt
        super().fit(view)


@dataclass(kw_only=True, eq=False)
class Fatal(TfIdf):
    """Kills the process that fits it: every time, or only the one that makes the file `once`."""

    once: str = ""
    spared: int = 0

    def fit(self, view):
        assert os.getpid() != self.spared, "the job ran in the test's own process"
        try:
            if self.once:
                Path(self.once).touch(exist_ok=False)
            os.kill(os.getpid(), signal.SIGKILL)
        except FileExistsError:
            super().fit(view)
