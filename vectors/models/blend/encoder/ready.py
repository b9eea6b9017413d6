"""The maps that come with the package.

`tools/train_maps.py` makes them from SemCor. One map of senses serves all the maps of contexts.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from .....indexer.support import Array

FOLDER = Path(__file__).parent / "maps"
SENSES = "senses"

_STEP = " step"


def file_name(model: str) -> str:
    """Name the file of a pretrained model's map of contexts."""
    return model.rpartition("/")[2]


def ready_maps(model: str) -> dict[str, Array]:
    """Read the map of senses, and that of this pretrained model's contexts."""
    return read(_path(SENSES)) | read(_path(file_name(model)))


def maps_digest(model: str) -> str:
    return xxh3_64_hexdigest(_path(SENSES).read_bytes() + _path(file_name(model)).read_bytes())


def save(path: Path, arrays: Mapping[str, Array]) -> None:
    """Write the matrices of half precision in 8 bits, with a step for each row."""
    from safetensors.numpy import save_file

    stored = dict(arrays)
    for name, array in arrays.items():
        if array.ndim == 2 and array.dtype == np.float16:
            step = np.abs(array).max(1, keepdims=True).astype(np.float32) / 127 + 1e-12
            stored |= {name: np.round(array / step).astype(np.int8), name + _STEP: step}
    save_file(stored, path)


def read(path: Path) -> dict[str, Array]:
    """Read what `save` wrote."""
    from safetensors.numpy import load_file

    arrays = load_file(path)
    for name in [name for name in arrays if name + _STEP in arrays]:
        arrays[name] = arrays[name] * arrays.pop(name + _STEP)
    return arrays


def _path(name: str) -> Path:
    return FOLDER / f"{name}.safetensors"
