"""The span encoder: a small shipped network over the frozen encoder's vectors.

Its token outputs are the boundary model. Its span outputs say whether a span's edges are right, and place
the span in two spaces that were trained on hundreds of entity types. It knows none of the user's labels.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, gelu, normalize

from seedner.arrays import Floats, Indices, Mask
from seedner.encoder.threads import a_thread_each
from seedner.nn.outputs import TOKEN_OUTPUTS
from seedner.nn.trainer import dropout, own_randomness
from seedner.resources import RESOURCES
from seedner.text.ranges import members

WIDTH, TYPE_WIDTH = 256, 96
EXACT, MENTION, SPAN_OUTPUTS = range(3)
"""Logits of a span: its edges are right, given that it overlaps a name; and it is a name of any type."""

_DILATIONS = (1, 2)
_REACH = sum(_DILATIONS)
_LENGTHS = 8
_DROPOUT = 0.15
_ROWS_AT_ONCE = 1024
"""Few enough to stay in a core's cache."""


class SpanEncoder(nn.Module):
    """Two convolutions over tokens, then one layer over each span's first, last and mean state."""

    centre: Tensor
    spread: Tensor

    def __init__(self, vector_width: int, shape_width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(vector_width))
        self.register_buffer("spread", torch.ones(vector_width))
        self.vectors = nn.Linear(vector_width, WIDTH)
        self.shapes = nn.Linear(shape_width + 1, WIDTH, bias=False)
        self.mixers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in _DILATIONS)
        self.token_output = nn.Linear(WIDTH, TOKEN_OUTPUTS)
        self.spans = nn.Linear(3 * WIDTH, WIDTH)
        self.lengths = nn.Parameter(torch.zeros(_LENGTHS, WIDTH))
        self.span_output = nn.Linear(WIDTH, SPAN_OUTPUTS)
        self.type_space = nn.Linear(WIDTH, TYPE_WIDTH)
        """Spans of one type lie together here, whatever their edges."""
        self.entity_space = nn.Linear(WIDTH, TYPE_WIDTH)
        """Here they do only if their edges are right too."""

    def token_states(self, vectors: Floats, shapes: Floats, joined: Mask) -> Tensor:
        """Give (R, WIDTH) states. A token sees the one before it only where (R,) `joined` holds."""
        blocks = torch.from_numpy(np.cumsum(~joined))[:, None]
        standard = torch.from_numpy(vectors).float().sub_(self.centre).div_(self.spread)
        # The encoder draws one name's words together, so the cosine with the token before is an input.
        units = normalize(standard)
        cosines = (units * _shifted(units, blocks, 1)).sum(1, keepdim=True)
        extras = torch.cat([torch.from_numpy(shapes).float(), 3 * cosines], 1)
        states = self._drop(gelu(self.vectors(self._drop(standard)) + self.shapes(extras)))
        for mixer, step in zip(self.mixers, _DILATIONS, strict=True):
            window = torch.cat([_shifted(states, blocks, step), states, _shifted(states, blocks, -step)], 1)
            states = states + self._drop(gelu(mixer(window)))
        return states

    def span_states(self, states: Tensor, mentions: Indices) -> Tensor:
        """Give the (M, WIDTH) states of (M, 2) mentions."""
        sizes = mentions[:, 1] - mentions[:, 0]
        tokens, offsets = map(torch.from_numpy, (members(mentions), np.cumsum(sizes) - sizes))
        means = embedding_bag(tokens, states, offsets)
        edges = states.index_select(0, torch.from_numpy((mentions - np.array([0, 1])).ravel()))
        lengths = self.lengths.index_select(0, torch.from_numpy(np.minimum(sizes, _LENGTHS) - 1))
        return self._drop(
            gelu(self.spans(torch.cat([edges.view(-1, 2 * WIDTH), means], 1).float()) + lengths)
        )

    def read_tokens(self, vectors: Floats, shapes: Floats, joined: Mask) -> tuple[Floats, Floats]:
        """Give N tokens' (N, WIDTH) states and (N, TOKEN_OUTPUTS) logits."""

        def read(start: int, end: int) -> tuple[Tensor, Tensor]:
            rows = slice(low := max(0, start - _REACH - 1), end + _REACH)
            states = self.token_states(vectors[rows], shapes[rows], joined[rows])[start - low : end - low]
            return states, self.token_output(states)

        return _by_blocks(read, len(joined), TOKEN_OUTPUTS)

    def read_spans(self, states: Floats, mentions: Indices) -> tuple[Floats, Floats]:
        """Give (M, 2) mentions' (M, WIDTH) states and (M, SPAN_OUTPUTS) logits."""

        def read(start: int, end: int) -> tuple[Tensor, Tensor]:
            own = self.span_states(torch.from_numpy(states), mentions[start:end])
            return own, self.span_output(own)

        return _by_blocks(read, len(mentions), SPAN_OUTPUTS)

    def _drop(self, states: Tensor) -> Tensor:
        return dropout(states, _DROPOUT) if self.training else states

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: weights.half().numpy() for name, weights in self.state_dict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "SpanEncoder":
        with own_randomness(0):
            network = cls(len(arrays["centre"]), arrays["shapes.weight"].shape[1] - 1)
        network.load_state_dict({name: torch.tensor(weights) for name, weights in arrays.items()})
        return network.eval().requires_grad_(False)


def _shifted(states: Tensor, blocks: Tensor, step: int) -> Tensor:
    """Give each row the state `step` rows before it, or zeros where that lies in another block."""
    places = torch.arange(len(states))[:, None] - step
    return states.roll(step, 0) * ((blocks.roll(step, 0) == blocks) & (places >= 0) & (places < len(states)))


def _by_blocks(
    read: Callable[[int, int], tuple[Tensor, Tensor]], count: int, outputs: int
) -> tuple[Floats, Floats]:
    states, logits = np.empty((count, WIDTH), np.float16), np.empty((count, outputs), np.float32)

    def fill(start: int) -> None:
        rows = slice(start, min(count, start + _ROWS_AT_ONCE))
        with torch.inference_mode():
            own, own_logits = read(rows.start, rows.stop)
            states[rows], logits[rows] = own.half().numpy(), own_logits.numpy()

    with a_thread_each(RESOURCES.get().cores) as each:
        list(each(fill, range(0, count, _ROWS_AT_ONCE)))
    return states, logits
