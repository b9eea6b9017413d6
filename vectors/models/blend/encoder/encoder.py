"""A pretrained model and the vectors that it has made so far."""

import inspect
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from .....indexer.support import Array, log, progress, user_cache
from .bert import Bert
from .engine import Engine, Mention
from .presets import BERTS, MEAN_POOLED
from .store import SHARD, Store
from .weights import fetch_pooling, fingerprint, model_folder, read_pooling, read_width

_SOURCES = (Path(inspect.getfile(part)).read_bytes() for part in (Engine, Bert))
_CODE = xxh3_64_hexdigest(b"".join(_SOURCES))[:8]
"""The engine's code, which with the model and the text decides a vector."""

_NOTICEABLE = 20
"""Seconds of work that are worth an estimate."""


class Encoder:
    """Vectors are float16 rows, whether they were just made or are read back."""

    def __init__(self, name: str, device: torch.device) -> None:
        folder = model_folder(name)
        self.name, self.engine = name, Engine(folder, device, known=name in BERTS)
        self.fingerprint = f"{fingerprint(folder)}-{_CODE}"
        self._home, self._width = user_cache() / "encoder" / self.fingerprint, read_width(folder)
        store = Store(self._home / "contexts")
        self._contexts = _Kind(name, "target", store, self.engine.contexts, 2 * self._width)
        store, both = Store(self._home / "sentences"), self.engine.contexts_and_sentences
        self._both = _Kind(name, "target", store, both, 3 * self._width)

    def contexts(self, mentions: Sequence[Mention], keep: bool = True) -> Array:
        """With `keep` off, as for text that is only being tagged, nothing is written to disk."""
        return self._contexts.fetch(_mention_keys(mentions), mentions, keep)

    def contexts_and_sentences(self, mentions: Sequence[Mention]) -> list[Array]:
        """Read each sentence once for both `contexts` and, pooled by the mean, `glosses`."""
        vectors = self._both.fetch(_mention_keys(mentions), mentions, keep=True)
        return np.hsplit(vectors, [2 * self._width])

    def glosses(self, texts: Sequence[str], keep: bool = True) -> Array:
        """Return a vector of length 1 for each whole text."""
        return self._glosses.fetch(list(map(_key, texts)), texts, keep)

    @cached_property
    def _glosses(self) -> "_Kind":
        if self.name not in MEAN_POOLED:
            fetch_pooling(self.name, self.engine.folder)
        store = Store(self._home / f"glosses-{read_pooling(self.engine.folder)}")
        return _Kind(self.name, "gloss", store, self.engine.glosses, self._width)


def shared_encoder(name: str, device: torch.device) -> Encoder:
    """One copy of a model serves every channel and fold."""
    return _shared(name, device, user_cache())


@lru_cache(3)
def _shared(name: str, device: torch.device, _cache: object) -> Encoder:
    return Encoder(name, device)


def _mention_keys(mentions: Sequence[Mention]) -> list[int]:
    sentence_key = cache(_key)
    return [_key(repr(mention.parts), sentence_key(mention.sentence)) for mention in mentions]


def _key(text: str, seed: int = 0) -> int:
    return xxh3_64_intdigest(text.encode(), seed)


@dataclass(frozen=True)
class _Kind:
    model: str
    name: str
    store: Store
    encode: Callable[[Any], Array]
    width: int

    def fetch(self, hashes: list[int], items: Sequence[Any], keep: bool) -> Array:
        keys = np.array(hashes, np.uint64)
        vectors = np.zeros((len(keys), self.width), np.float16)
        missing = np.flatnonzero(~self.store.read(keys, vectors))
        for first in progress(range(0, len(missing), SHARD), "encoding", unit="shard"):
            rows, began = missing[first : first + SHARD], time.monotonic()
            # Another process may have made these in the meantime.
            made = vectors[rows]
            left = np.flatnonzero(~self.store.read(keys[rows], made))
            if len(left):
                made[left] = self.encode([items[row] for row in rows[left]])
                if keep:
                    self.store.add(keys[rows[left]], made[left])
            vectors[rows] = made
            seconds = (time.monotonic() - began) * (len(missing) / len(rows) - 1)
            if keep and not first and seconds > _NOTICEABLE:
                log.info(
                    f"Making {len(missing):,} {self.name} vectors with {self.model}: about "
                    f"{max(seconds / 60, 1):.0f} min more. An interrupted run resumes from "
                    f"{self.store.folder}"
                )
        return vectors
