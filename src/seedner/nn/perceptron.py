"""A multilayer perceptron over rows of features: each round of the scorer, and the accurate tagger."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from seedner.arrays import Floats, Indices
from seedner.nn.trainer import dropout, minimise, own_randomness

_BLOCK = 2048
_RATE = 3e-3


@dataclass(frozen=True)
class Perceptron:
    layers: Sequence[tuple[Floats, Floats]]
    """The (inputs, outputs) weights and the bias of each."""

    @property
    def outputs(self) -> int:
        return len(self.layers[-1][1])

    def __call__(self, *features: Floats) -> Floats:
        """Give (R, outputs) logits for blocks of columns that have R rows each."""
        logits = np.empty((len(features[0]), self.outputs), np.float32)
        for start in range(0, len(logits), _BLOCK):
            states = _joined(features, rows := slice(start, start + _BLOCK)).numpy()
            for weights, bias in self.layers[:-1]:
                states = np.maximum(states @ weights + bias, 0)
            logits[rows] = states @ self.layers[-1][0] + self.layers[-1][1]
        return logits

    def arrays(self) -> dict[str, Floats]:
        named = (zip(("weights", "bias"), layer, strict=True) for layer in self.layers)
        return {f"{depth}.{kind}": array for depth, own in enumerate(named) for kind, array in own}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "Perceptron":
        return cls(
            [(arrays[f"{depth}.weights"], arrays[f"{depth}.bias"]) for depth in range(len(arrays) // 2)]
        )


def fit_perceptron(
    features: Sequence[Floats],
    batches: Indices,
    loss: Callable[[Tensor, Indices], Tensor],
    *,
    widths: Sequence[int],
    noise: float,
    decay: float,
    random_state: int,
    on_step: Callable[[int], None] = lambda step: None,
) -> Perceptron:
    """Minimise `loss(logits, rows)` over the (steps, B) `batches`, dropping a share `noise` of inputs.

    `widths` are those of each layer's output. The features are standardised, within the first layer.
    """
    sample = _joined(features, batches.ravel()[:30_000])
    centre, spread = sample.mean(0), sample.std(0, correction=0)
    spread += 0.1 * spread.median() + 1e-3
    with own_randomness(random_state):
        layers = [nn.Linear(*sizes) for sizes in pairwise([len(centre), *widths])]

        def loss_at(step: int) -> Tensor:
            states = dropout(_joined(features, batches[step]).sub_(centre).div_(spread), noise)
            for layer in layers[:-1]:
                states = layer(states).relu()
            return loss(layers[-1](states), batches[step])

        weights = nn.ModuleList(layers).parameters()
        minimise(loss_at, [(weights, _RATE)], steps=len(batches), decay=decay, on_step=on_step)
    with torch.no_grad():
        layers[0].bias.sub_(layers[0].weight.div_(spread) @ centre)
    return Perceptron(
        [(layer.weight.detach().numpy().T.copy(), layer.bias.detach().numpy()) for layer in layers]
    )


def _joined(features: Sequence[Floats], rows: Indices | slice) -> Tensor:
    return torch.cat([torch.from_numpy(block[rows]) for block in features], 1).to(torch.float32)
