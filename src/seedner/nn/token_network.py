"""A small network over frozen token vectors, shared by the boundary model and the tagger."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from seedner.arrays import Floats, Indices, Mask
from seedner.encoder.threads import a_thread_each, one_thread
from seedner.nn.trainer import minimise, own_randomness
from seedner.resources import RESOURCES

_HIDDEN = 128
_LAYERS = 2
_RUN = 32
"""Training draws runs of this many neighbouring tokens."""
_RUNS_PER_STEP = 32
_PREDICTED_AT_ONCE = 512
"""Few enough to stay in a core's cache."""


@dataclass(frozen=True)
class Tokens:
    """N tokens as the network sees them."""

    vectors: NDArray[np.float16]
    """(N, d) from the encoder."""
    extras: NDArray[np.float16]
    """(N, e) other features, near the unit range."""
    joined: Mask
    """(N,) whether a token may see the one before it."""


class TokenNetwork(nn.Module):
    """Scores each token from itself and two neighbours a side."""

    centre: Tensor
    spread: Tensor

    def __init__(self, width: int, extras: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.vectors = nn.Linear(width, _HIDDEN)
        self.extras = nn.Linear(extras, _HIDDEN, bias=False)
        self.mixers = nn.ModuleList(nn.Linear(3 * _HIDDEN, _HIDDEN) for _ in range(_LAYERS))
        self.output = nn.Linear(_HIDDEN, outputs)

    def forward(self, tokens: Tokens, rows: Indices) -> Tensor:
        """(R, outputs) logits. Rows see each other only where they are neighbours in the text."""
        joined = torch.from_numpy(tokens.joined[rows] & (np.diff(rows, prepend=-2) == 1))[:, None]
        vectors = self._standardised(tokens, rows)
        state = self.vectors(vectors) + self.extras(torch.from_numpy(tokens.extras[rows]).float())
        state = self._drop(nn.functional.gelu(state))
        for mixer in self.mixers:
            window = torch.cat([state.roll(1, 0) * joined, state, (state * joined).roll(-1, 0)], 1)
            state = state + self._drop(nn.functional.gelu(mixer(window)))
        return self.output(state)

    def _drop(self, state: Tensor) -> Tensor:
        return state * (torch.rand_like(state) > 0.25) / 0.75 if self.training else state

    def predict(self, tokens: Tokens) -> NDArray[np.float32]:
        """(N, outputs) logits."""
        return _by_blocks(len(tokens.joined), lambda rows: self(tokens, rows))

    def cosines(self, tokens: Tokens) -> NDArray[np.float32]:
        """(N,) of each token's standardised vector with the one before it, or 0 where it sees none."""

        def of_rows(rows: Indices) -> Tensor:
            units = nn.functional.normalize(self._standardised(tokens, rows))
            return (units * units.roll(1, 0)).sum(1)

        return np.asarray(_by_blocks(len(tokens.joined), of_rows) * tokens.joined)

    def _standardised(self, tokens: Tokens, rows: Indices) -> Tensor:
        return torch.from_numpy(tokens.vectors[rows]).float().sub_(self.centre).div_(self.spread)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: weights.numpy() for name, weights in self.state_dict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "TokenNetwork":
        with own_randomness(0):
            network = cls(len(arrays["centre"]), arrays["extras.weight"].shape[1], len(arrays["output.bias"]))
        network.load_state_dict({name: torch.tensor(weights) for name, weights in arrays.items()})
        return network.eval()


def _by_blocks(count: int, work: Callable[[Indices], Tensor]) -> NDArray[np.float32]:
    """The results for all tokens. Each block has its neighbours beside it, and a thread of its own."""

    def run(start: int) -> NDArray[np.float32]:
        low, end = max(0, start - _LAYERS), min(count, start + _PREDICTED_AT_ONCE)
        with torch.inference_mode():
            return work(np.arange(low, min(count, end + _LAYERS)))[start - low : end - low].numpy()

    with a_thread_each(RESOURCES.get().cores) as each:
        return np.concatenate(list(each(run, range(0, max(count, 1), _PREDICTED_AT_ONCE))))


def train_network(
    tokens: Tokens,
    outputs: int,
    loss: Callable[[Tensor, Indices], Tensor],
    *,
    steps: int,
    random_state: int,
    interest: Floats | None = None,
    on_step: Callable[[int], None] = lambda step: None,
) -> TokenNetwork:
    """Minimise `loss(logits, rows)` on runs of tokens, drawn in proportion to (N,) `interest`."""
    generator = np.random.default_rng(random_state)
    count = len(tokens.joined)
    probabilities = None if interest is None else interest / interest.sum()
    centres = generator.choice(count, (steps, _RUNS_PER_STEP), p=probabilities)
    starts = centres - generator.integers(_RUN, size=centres.shape)
    with own_randomness(random_state), one_thread():
        network = TokenNetwork(tokens.vectors.shape[1], tokens.extras.shape[1], outputs)
        sample = torch.from_numpy(tokens.vectors[:: max(1, count // 20_000)]).float()
        network.centre, network.spread = sample.mean(0), sample.std(0, correction=0) + 0.01

        def loss_at(step: int) -> Tensor:
            rows = (starts[step, :, None] + np.arange(_RUN)).ravel() % count
            return loss(network(tokens, rows), rows)

        minimise(loss_at, [(network.parameters(), 3e-3)], steps=steps, decay=0.1, on_step=on_step)
    return network.eval()
