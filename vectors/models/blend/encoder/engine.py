"""A frozen transformer that turns marked words and whole glosses into vectors."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from .....indexer.support import Array, SensedexError, offsets, owners, pick, spans
from .bert import Bert
from .weights import load_model, load_tokenizer, loading, read_pooling

WINDOW = 256
"""The most word pieces that are read together, besides the model's own marks."""

_CPU_BATCH = 1536
"""Word pieces in a batch. Larger ones fall out of the processor's cache."""
_GPU_BATCH = 16384
_ROUND = 8
"""Lengths are padded to a multiple, since oneDNN compiles and keeps code for each shape."""


# From states of shape (texts, pieces, width), and a mask that is 0 for the padding at their ends.
_POOLINGS = {
    "mean": lambda states, mask: (states * mask[..., None]).sum(1),
    "max": lambda states, mask: states.masked_fill(mask[..., None] == 0, -torch.inf).amax(1),
    "cls": lambda states, _: states[:, 0],
    "lasttoken": lambda states, mask: states[range(len(states)), mask.sum(1) - 1],
}


class Mention(NamedTuple):
    """A target: its sentence or passage, and each of its parts' start and end, in characters."""

    sentence: str
    parts: tuple[tuple[int, int], ...]


def choose_device(name: str | None) -> torch.device:
    """The device of that name; with none, a GPU where there is one."""
    if name is None:
        name = "cuda" if torch.cuda.is_available() else "cpu"
        name = "mps" if torch.backends.mps.is_available() else name
    try:
        torch.zeros(1, device=name).cpu()
    except (RuntimeError, AssertionError, ImportError):
        raise SensedexError(f"there is no device {name!r} here; try cpu, cuda or mps") from None
    return torch.device(name)


def choose_precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if native else torch.float32


class Engine:
    """The model is loaded when it is first needed."""

    def __init__(
        self,
        folder: Path,
        device: torch.device,
        precision: torch.dtype | None = None,
        known: bool = False,
    ) -> None:
        """`known` says that the model is one of the presets' `BERTS`."""
        self.folder = folder
        self.device = device
        self.known = known
        self.precision = precision or choose_precision(device)

    def contexts(self, mentions: Sequence[Mention]) -> Array:
        """Each target's mean piece in the middle third of the layers, and in the top third."""
        return self.contexts_and_sentences(mentions)[:, : 2 * self._model.config.hidden_size]

    def contexts_and_sentences(self, mentions: Sequence[Mention]) -> Array:
        """Follow each target's context vector with its sentence's mean piece in the last layer."""
        sentences = {text: i for i, text in enumerate(dict.fromkeys(m.sentence for m in mentions))}
        # With a space before it, a sentence's first word is split as it is anywhere else.
        encoded = self._split([" " + text for text in sentences])
        ids, start = _flatten([encoding.ids for encoding in encoded])
        piece, target = _pieces_of(mentions, sentences, encoded)
        sentence = np.searchsorted(start, piece, "right") - 1
        first, end = windows(piece, start[sentence], start[sentence + 1], self._window)
        first, example, window = np.unique(first, return_index=True, return_inverse=True)
        place = piece - first[window] + len(self._marks[0])

        by_window = np.argsort(window, kind="stable")
        window_start = offsets(np.bincount(window))
        total = torch.zeros(len(mentions), 3 * self._model.config.hidden_size)
        for chosen, layers, mask in self._run(ids, first, end[example]):
            members, member_start = pick(window_start, chosen)
            members = by_window[members]
            at = self._tensor(owners(member_start)), self._tensor(place[members])
            vectors = _pool_layers([layer[at] for layer in layers[1:]])
            means = torch.nn.functional.normalize(_POOLINGS["mean"](layers[-1].float(), mask))
            vectors = torch.cat([vectors, means[at[0]]], 1)
            total.index_add_(0, torch.from_numpy(target[members]), vectors.cpu())
        return total.numpy() / np.bincount(target, minlength=len(mentions)).clip(1)[:, None]

    def glosses(self, texts: Sequence[str]) -> Array:
        """Pool each text's last layer as the model declares, or by the mean, to unit length."""
        pool = _POOLINGS[read_pooling(self.folder)]
        ids, start = _flatten([encoding.ids[: self._window] for encoding in self._split(texts)])
        vectors = torch.zeros(len(texts), self._model.config.hidden_size)
        for chosen, layers, mask in self._run(ids, start[:-1], start[1:]):
            vectors[chosen] = torch.nn.functional.normalize(pool(layers[-1].float(), mask)).cpu()
        return vectors.numpy()

    def _run(
        self, ids: Array, first: Array, end: Array
    ) -> Iterator[tuple[Array, Sequence[torch.Tensor], torch.Tensor]]:
        """Read `ids[first[i]:end[i]]` in batches: which i, each layer's states, and the mask."""
        before, after = self._marks
        lengths = end - first + len(before) + len(after)
        padded = np.minimum(lengths + -lengths % _ROUND, self._window + len(before) + len(after))
        for chosen in by_length(padded, _CPU_BATCH if self.device.type == "cpu" else _GPU_BATCH):
            mask = np.arange(padded[chosen].max()) < lengths[chosen, None]
            batch = np.full(mask.shape, getattr(self._model.config, "pad_token_id", None) or 0)
            batch[mask] = np.concatenate(
                [part for i in chosen for part in (before, ids[first[i] : end[i]], after)]
            )
            mask = self._tensor(mask)
            with torch.no_grad():
                output = self._model(
                    input_ids=self._tensor(batch), attention_mask=mask, output_hidden_states=True
                )
            yield chosen, output.hidden_states, mask

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.as_tensor(array, dtype=torch.int64, device=self.device)

    def _split(self, texts: Sequence[str]) -> list[Any]:
        return self._tokenizer.encode_batch(list(texts), add_special_tokens=False)

    @cached_property
    def _marks(self) -> tuple[Array, Array]:
        """The pieces that the model expects before and after a text."""
        sample = self._tokenizer.encode("a")
        ids, text = np.array(sample.ids), np.flatnonzero(np.equal(sample.special_tokens_mask, 0))
        return ids[: text[0]], ids[text[-1] + 1 :]

    @cached_property
    def _window(self) -> int:
        places = getattr(self._model.config, "max_position_embeddings", -1)
        # Two places are for the marks, and RoBERTa's family leaves two more unused. XLNet's
        # positions are relative, and it says so with -1.
        return min(WINDOW, places - 4) if places > 0 else WINDOW

    @cached_property
    def _tokenizer(self) -> Any:
        return load_tokenizer(self.folder, self.known)

    @cached_property
    def _model(self) -> Any:
        # oneDNN, and torch in front of it, each keep compiled code for 1,024 shapes of batch. That
        # comes to hundreds of megabytes and saves no time, and only the environment can limit it.
        for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(variable, "32")
        if not self.known:
            return load_model(self.folder).to(self.device, self.precision)
        with loading(self.folder):
            return Bert(self.folder, self.device, self.precision)


def windows(piece: Array, first: Array, end: Array, size: int) -> tuple[Array, Array]:
    """The window in which to read each piece of a sentence `first:end`.

    Windows overlap by half, and a piece goes to the one in whose middle it lies, so it depends
    on no other target.
    """
    step = size // 2
    start = first + (piece - first - step // 2) // step * step
    start = np.maximum(np.minimum(start, end - size), first)
    return start, np.minimum(start + size, end)


def by_length(lengths: Array, size: int) -> Iterator[Array]:
    """Batches of items of like length, with about `size` places in each once padded."""
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        count = max(size // max(lengths[order[0]], 1), 1)
        # Mixing in much shorter items would spend the time on padding.
        count = np.count_nonzero(lengths[order[:count]] >= 0.8 * lengths[order[0]])
        yield order[:count]
        order = order[count:]


def _flatten(runs: list[list[int]]) -> tuple[Array, Array]:
    return np.fromiter(chain.from_iterable(runs), np.int64), offsets(list(map(len, runs)))


def _pieces_of(
    mentions: Sequence[Mention], sentences: dict[str, int], encoded: list[Any]
) -> tuple[Array, Array]:
    """The pieces that overlap any part of each mention, and whose each of them is."""
    character = offsets([len(text) + 1 for text in sentences])
    extents = np.concatenate(
        [
            np.array(encoding.offsets, np.int64).reshape(-1, 2) + character[i]
            for i, encoding in enumerate(encoded)
        ]
    )
    target, sentence, first, end = np.array(
        [(i, sentences[m.sentence], *part) for i, m in enumerate(mentions) for part in m.parts]
    ).T
    shift = character[sentence] + 1
    first = np.searchsorted(extents[:, 1], first + shift, "right")
    end = np.searchsorted(extents[:, 0], end + shift)
    piece, start = spans(first, np.maximum(first, end))
    return piece, target[owners(start)]


def _pool_layers(layers: list[torch.Tensor]) -> torch.Tensor:
    states = torch.stack(layers).float()
    states = torch.nn.functional.layer_norm(states, states.shape[-1:])
    third = max(len(layers) // 3, 1)
    middle = states[-2 * third :][:third]
    return torch.cat([middle.mean(0), states[-third:].mean(0)], 1)
