"""The weights that come with the package, which `tools/train_english.py` makes."""

from functools import cache
from pathlib import Path

import numpy as np

from ....indexer.support import Array

PATH = Path(__file__).with_name("weights") / "english.npz"
_STEPS = {"weights": 0.05, "multiwords": 0.02}  # rounded to these, they fit in a byte each


@cache
def ready_weights() -> dict[str, Array]:
    """Load the tagger's and the multiwords' weights."""
    with np.load(PATH) as file:
        stored = dict(file)
    return stored | {name: stored[name] * np.float32(step) for name, step in _STEPS.items()}


def save_weights(learnt: dict[str, Array]) -> None:
    """Replace the package's weights."""
    rounded = {
        name: np.rint(learnt[name] / step).clip(-127, 127).astype(np.int8)
        for name, step in _STEPS.items()
    }
    np.savez_compressed(PATH, allow_pickle=False, **(learnt | rounded))
