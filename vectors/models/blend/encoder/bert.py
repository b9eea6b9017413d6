"""The presets' models, which are all built as BERT is (Devlin and colleagues 2019), on torch alone.

Importing transformers takes longer than most words take to encode, so only other models need it.
"""

import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention


class Bert:
    """Takes and gives what transformers' BERT, RoBERTa and XLM-RoBERTa do, for reading only."""

    def __init__(self, folder: Path, device: torch.device, precision: torch.dtype) -> None:
        from safetensors.torch import load_file

        self.config = SimpleNamespace(**json.loads((folder / "config.json").read_bytes()))
        self._weights = {
            name.removeprefix("roberta."): weights.to(device, precision)
            for name, weights in load_file(folder / "model.safetensors").items()
        }
        # RoBERTa numbers the places from after its padding's id.
        self._first = 0 if self.config.model_type == "bert" else self.config.pad_token_id + 1

    def __call__(self, input_ids: Tensor, attention_mask: Tensor, **_: Any) -> Any:
        """Read pieces of shape (texts, pieces). The mask is 0 for the padding at their ends."""
        words, places, kinds = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        states = words[input_ids] + kinds[0] + places[self._first :][: input_ids.shape[1]]
        layers = [self._normalised(states, "embeddings")]
        visible = attention_mask.bool()[:, None, None]
        for number in range(self.config.num_hidden_layers):
            layers.append(self._layer(layers[-1], visible, f"encoder.layer.{number}"))
        return SimpleNamespace(hidden_states=layers)

    def _layer(self, states: Tensor, visible: Tensor, layer: str) -> Tensor:
        query, key, value = (
            self._linear(states, f"{layer}.attention.self.{part}")
            .unflatten(2, (self.config.num_attention_heads, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = scaled_dot_product_attention(query, key, value, visible)
        states = self._added(states, attended.transpose(1, 2).flatten(2), f"{layer}.attention")
        return self._added(states, gelu(self._linear(states, f"{layer}.intermediate.dense")), layer)

    def _added(self, states: Tensor, found: Tensor, block: str) -> Tensor:
        """Project what a block has found, and add it to the states that the block was given."""
        projected = self._linear(found, f"{block}.output.dense")
        return self._normalised(projected.add_(states), f"{block}.output")

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return linear(states, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _normalised(self, states: Tensor, block: str) -> Tensor:
        scale, shift = (self._weights[f"{block}.LayerNorm.{name}"] for name in ("weight", "bias"))
        return layer_norm(states, scale.shape, scale, shift, self.config.layer_norm_eps)
