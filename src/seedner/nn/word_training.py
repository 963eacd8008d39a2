"""Training for the network over words."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from seedner.arrays import Floats, Indices
from seedner.nn.trainer import minimise
from seedner.nn.word_network import BLANK, BUCKETS, REACH, WordNetwork, Words, read_states, word_states

_STATE, _WORD_HIDDEN, _HASHED, _GAPS = 64, 128, 16, 3
_RUN, _RUNS_PER_STEP = 24, 32
_RATE, _BUCKET_RATE, _DECAY = 6e-3, 2e-2, 0.05
_DROPOUT = 0.1
_FORGET_WORD, _FORGET_ALL = 0.5, 0.1
"""How often a word loses its own bucket, or all but its looks: an unseen name must be told from the rest."""


def first_weights(words: Words, outputs: int, random_state: int) -> dict[str, NDArray[Any]]:
    generator = np.random.default_rng(random_state)
    shapes = {
        "vectors": (words.vectors.shape[1], _WORD_HIDDEN),
        "looks": (words.looks.shape[1], _WORD_HIDDEN),
        "hashed": (_HASHED, _WORD_HIDDEN),
        "narrow": (_WORD_HIDDEN, _STATE),
        "mixers": (REACH, 3, _STATE, _STATE),
    }
    zeros = {
        "buckets": (BUCKETS, _HASHED),
        "gaps": (_GAPS, _STATE),
        "word_bias": (_WORD_HIDDEN,),
        "mixer_biases": (REACH, _STATE),
        "output": (_STATE, outputs),
        "output_bias": (outputs,),
    }
    drawn = {name: generator.normal(0, (3 * shape[-2]) ** -0.5, shape) for name, shape in shapes.items()}
    return drawn | {name: np.zeros(shape) for name, shape in zeros.items()}


def with_more_outputs(weights: Mapping[str, NDArray[Any]], count: int) -> dict[str, NDArray[Any]]:
    """Add outputs that start at zero."""
    output, bias = np.pad(weights["output"], [(0, 0), (0, count)]), np.pad(weights["output_bias"], (0, count))
    return {**weights, "output": output, "output_bias": bias}


def train_word_network(
    start: Mapping[str, NDArray[Any]],
    words: Words,
    layout: Indices,
    loss: Callable[[Tensor, Tensor], Tensor],
    *,
    steps: int,
    interest: Floats,
    random_state: int,
) -> WordNetwork:
    """Minimise `loss(logits, tokens)` on runs of the N tokens, drawn in proportion to (N,) `interest`."""
    generator = np.random.default_rng(random_state)
    places = np.flatnonzero(layout[0] != BLANK)
    token_at = np.cumsum(layout[0] != BLANK) - 1
    centres = generator.choice(places, (steps, _RUNS_PER_STEP), p=interest / interest.sum())
    starts = centres - generator.integers(REACH, _RUN - REACH, size=centres.shape)
    # The ends of a run see the next run, so they teach nothing.
    inner = np.tile(np.pad(np.ones(_RUN - 2 * REACH, bool), REACH), _RUNS_PER_STEP)
    masks = torch.from_numpy(
        (generator.random((4096 + len(inner), _STATE)) > _DROPOUT) / np.float32(1 - _DROPOUT)
    )

    def settle(mixed: Tensor) -> Tensor:
        offset = generator.integers(4096)
        return mixed.relu() * masks[offset : offset + len(mixed)]

    weights = {
        name: torch.tensor(array, dtype=torch.float32, requires_grad=True) for name, array in start.items()
    }

    def loss_at(step: int) -> Tensor:
        rows = (starts[step, :, None] + np.arange(_RUN)).ravel() % layout.shape[1]
        used, gaps = layout[:, rows]
        distinct, of_row = np.unique(used, return_inverse=True)
        states = _noisy_states(weights, words, distinct - 1, generator).index_select(
            0, torch.from_numpy(of_row)
        )
        states = states + weights["gaps"].index_select(0, torch.from_numpy(gaps))
        logits = read_states(weights, states, torch.from_numpy(used != BLANK)[:, None].float(), settle)
        taught = np.flatnonzero(inner & (used != BLANK))
        return loss(logits[taught - REACH], torch.from_numpy(token_at[rows[taught]]))

    dense = [tensor for name, tensor in weights.items() if name != "buckets"]
    minimise(loss_at, [([weights["buckets"]], _BUCKET_RATE), (dense, _RATE)], steps=steps, decay=_DECAY)
    return WordNetwork({name: tensor.detach().half().numpy() for name, tensor in weights.items()})


def _noisy_states(
    weights: Mapping[str, Tensor], words: Words, rows: Indices, generator: np.random.Generator
) -> Tensor:
    buckets = words.buckets[rows]
    known = (generator.random((len(rows), 1)) > _FORGET_ALL).astype(np.float32)
    kept = np.repeat(known, buckets.shape[1], axis=1)
    kept[:, 0] *= generator.random(len(rows)) > _FORGET_WORD
    kept[:, -1] = 1
    found = weights["buckets"].index_select(0, torch.from_numpy(buckets.ravel())).view(*buckets.shape, -1)
    hashed = (found * torch.from_numpy(kept)[..., None]).sum(1)
    vectors, looks = torch.from_numpy(words.vectors[rows] * known), torch.from_numpy(words.looks[rows])
    return word_states(weights, vectors, looks, hashed)
