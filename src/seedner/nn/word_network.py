"""A small convolutional network over words. It runs on NumPy; PyTorch trains it through the same code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Floats, Indices, Mask

BUCKETS = 1 << 14
"""Rows of the table that words and their affixes are hashed into."""
REACH = 3
"""The number of layers, and so of the neighbours that a token sees on each side."""
BLANK = 0
"""The word of a row that parts two blocks of text. Nothing is seen across it."""

# States and weights lie on grids so coarse that float32 sums them exactly. A result therefore depends on
# neither the batch nor the order in which a machine's BLAS adds.
_STATE_GRID, _WEIGHT_GRID = 32, 512
_ROWS_AT_ONCE = 1024

Weights = Mapping[str, Any]
"""NumPy arrays, or tensors during training."""


@dataclass(frozen=True)
class Words:
    """V distinct words."""

    vectors: NDArray[np.float32]
    """(V, d) pretrained."""
    looks: NDArray[np.float32]
    """(V, e) zeros and ones."""
    buckets: Indices
    """(V, b) rows of the hashed table. The first is the whole word's."""


def lay_out(words: Indices, gaps: Indices, opens: Mask) -> Indices:
    """(2, R) the word plus one and the gap of N tokens, with blank rows around each block that `opens`."""
    layout = np.full((2, len(words) + opens.sum() + 2 * REACH), BLANK)
    layout[:, np.arange(len(words)) + np.cumsum(opens) + REACH] = words + 1, gaps
    return layout


def word_states(weights: Weights, vectors: Any, looks: Any, hashed: Any) -> Any:
    """(V, H) what each word is by itself. `hashed` is the sum of its buckets' rows."""
    hidden = vectors @ weights["vectors"] + looks @ weights["looks"] + hashed @ weights["hashed"]
    return (hidden + weights["word_bias"]).clip(min=0) @ weights["narrow"]


def read_states(weights: Weights, states: Any, present: Any, settle: Callable[[Any], Any]) -> Any:
    """(R - 2 REACH, outputs) logits from (R, H) states. `present` is (R, 1): zero for a blank row."""
    for layer in range(REACH):
        states = states * present
        before, own, after = weights["mixers"][layer]
        mixed = states[:-2] @ before
        mixed += states[1:-1] @ own
        mixed += states[2:] @ after
        mixed += weights["mixer_biases"][layer]
        states, present = states[1:-1] + settle(mixed), present[1:-1]
    return states @ weights["output"] + weights["output_bias"]


class WordNetwork:
    """Trained weights, ready to run."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.arrays = dict(arrays)
        self._of_words = {name: array.astype(np.float64) for name, array in arrays.items()}
        self._of_rows = {
            name: _on_grid(arrays[name], _WEIGHT_GRID)
            for name in ("mixers", "mixer_biases", "output", "output_bias")
        }
        self._gaps = _on_grid(arrays["gaps"], _STATE_GRID)

    def states(self, words: Words) -> NDArray[np.float32]:
        """(V, H)"""
        hashed = self._of_words["buckets"][words.buckets].sum(1)
        return _on_grid(word_states(self._of_words, words.vectors, words.looks, hashed), _STATE_GRID)

    def predict(self, states: NDArray[np.float32], layout: Indices) -> NDArray[np.float32]:
        """(N, outputs) logits of the tokens of a layout, given the (V, H) states of their words."""
        present = layout[0] != BLANK
        blocks = []
        for start in range(0, len(present) - 2 * REACH, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE + 2 * REACH)
            own = states.take(layout[0, rows] - 1, axis=0) + self._gaps.take(layout[1, rows], axis=0)
            blocks.append(read_states(self._of_rows, own, present[rows, None].astype(np.float32), _settle))
        return np.concatenate(blocks)[present[REACH:-REACH]]


def _on_grid(values: Floats, grid: int) -> NDArray[np.float32]:
    return (np.rint(values.astype(np.float64) * grid) / grid).astype(np.float32)


def _settle(mixed: NDArray[np.float32]) -> NDArray[np.float32]:
    """The rectifier, then `_on_grid`, in place: float32 has no finer steps beside so large a number."""
    large = np.float32(2**23 / _STATE_GRID)
    np.maximum(mixed, 0, out=mixed)
    mixed += large
    mixed -= large
    return mixed
