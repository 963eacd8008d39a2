"""BERT and its near relatives, run straight from their weights.

transformers takes seconds to import, reads every layer and pads every batch. It runs all other encoders.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import gelu, layer_norm, pad, scaled_dot_product_attention

from seedner.encoder.quantization import Precision, linear
from seedner.encoder.weights import Weights

SubwordIds = Sequence[int]
Network = Callable[[Sequence[SubwordIds]], Sequence[Tensor]]
"""Gives the (length, width) float32 states of each input."""

_BERT = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_ATTENTION = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta"), _BERT),
    "mpnet": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
}
_WORDS = "embeddings.word_embeddings.weight"
_ROWS = 32
"""Batches are filled up to a multiple of this, since a kernel is compiled and kept for each size."""


def is_supported(config: Mapping[str, Any]) -> bool:
    plain = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
    return config.get("model_type") in _ATTENTION and all(config.get(k, v) == v for k, v in plain.items())


class Transformer:
    """The first layers of a model. Inputs lie end to end, and meet only their own subwords in attention."""

    def __init__(
        self, config: Mapping[str, Any], weights: Weights, layers: int, precision: Precision
    ) -> None:
        kind = config["model_type"]
        self._weights = weights
        if weights.shape(_WORDS)[0] < config["vocab_size"]:
            raise ValueError("its weights have fewer subwords than its config.json says")
        first = 0 if kind == "bert" else config.get("pad_token_id", 1) + 1
        self._places = weights("embeddings.position_embeddings.weight")[first:]
        self._biases = None
        if kind == "mpnet":
            self._biases = _distance_biases(
                weights("encoder.relative_attention_bias.weight"), len(self._places)
            )
        else:
            self._places = self._places + weights("embeddings.token_type_embeddings.weight")[0]
        self._norm = _norm(config, weights, "embeddings.LayerNorm")
        self._layers = [_Layer(config, weights, f"encoder.layer.{n}", precision) for n in range(layers)]

    def __call__(self, inputs: Sequence[SubwordIds]) -> Sequence[Tensor]:
        sizes = list(map(len, inputs))
        subwords = torch.tensor([subword for subwords in inputs for subword in subwords])
        states = self._weights.rows(_WORDS, subwords) + torch.cat([self._places[:size] for size in sizes])
        states = self._norm(pad(states, (0, 0, 0, -len(subwords) % _ROWS)))
        biases = {
            n: None if self._biases is None else self._biases[..., :n, :n].contiguous() for n in {*sizes}
        }
        for layer in self._layers:
            states = layer(states, sizes, biases)
        return states[: len(subwords)].cpu().split(sizes)


def run_library_model(model: Any, inputs: Sequence[SubwordIds]) -> Sequence[Tensor]:
    """A model of transformers' as a `Network`. Only equally long inputs run together, so none is padded."""
    batches = (torch.tensor(list(equals), device=model.device) for _, equals in groupby(inputs, len))
    outputs = (model(subwords, attention_mask=torch.ones_like(subwords)) for subwords in batches)
    return [states for output in outputs for states in output.last_hidden_state.float().cpu()]


class _Layer:
    def __init__(self, config: Mapping[str, Any], weights: Weights, name: str, precision: Precision) -> None:
        def joined(*parts: str) -> Callable[[Tensor], Tensor]:
            weight, bias = (
                torch.cat([weights(f"{name}.{p}.{k}") for p in parts]) for k in ("weight", "bias")
            )
            return linear(weight, bias, precision)

        *projections, mix, norm = (f"attention.{part}" for part in _ATTENTION[config["model_type"]])
        self._heads = config["num_attention_heads"]
        self._project, self._mix = joined(*projections), joined(mix)
        self._widen, self._narrow = joined("intermediate.dense"), joined("output.dense")
        self._norms = [_norm(config, weights, f"{name}.{part}") for part in (norm, "output.LayerNorm")]

    def __call__(self, states: Tensor, sizes: list[int], biases: Mapping[int, Tensor | None]) -> Tensor:
        projected = self._project(states).view(len(states), 3, self._heads, -1)
        attended = torch.zeros_like(states)
        end = 0
        for size, equals in groupby(sizes):
            start, end = end, end + sum(equals)
            heads = _attend(
                projected[start:end].unflatten(0, (-1, size)).permute(2, 0, 3, 1, 4), biases[size]
            )
            attended[start:end] = heads.transpose(1, 2).reshape(end - start, -1)
        states = self._norms[0](self._mix(attended).add_(states))
        return self._norms[1](self._narrow(gelu(self._widen(states))).add_(states))


def _attend(inputs: Tensor, bias: Tensor | None) -> Tensor:
    """It takes (3, inputs, heads, length, width) queries, keys and values.

    On Apple's GPUs, PyTorch 2.8 to 2.11 give wrong attention for short inputs that are not contiguous.
    """
    query, key, value = inputs if inputs.is_cpu else inputs.contiguous()
    return scaled_dot_product_attention(query, key, value, bias)


def _norm(config: Mapping[str, Any], weights: Weights, name: str) -> Callable[[Tensor], Tensor]:
    scale, shift, epsilon = (
        weights(f"{name}.weight"),
        weights(f"{name}.bias"),
        config.get("layer_norm_eps", 1e-12),
    )
    return lambda states: layer_norm(states, scale.shape, scale, shift, epsilon)


def _distance_biases(table: Tensor, longest: int) -> Tensor:
    """(1, heads, n, n) as MPNet has them: 16 buckets a side, exact to 8 subwords, then logarithmic to 128."""
    places = torch.arange(longest, device=table.device)
    ahead = places - places[:, None]
    far = 8 + (torch.log(ahead.abs().clamp(min=8) / 8) / math.log(128 / 8) * 8).long()
    buckets = torch.where(ahead.abs() < 8, ahead.abs(), far.clamp(max=15)) + 16 * (ahead > 0)
    return table.T[:, buckets][None]
