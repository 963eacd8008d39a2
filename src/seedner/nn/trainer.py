"""The one training loop of all the small networks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor

from seedner.encoder.threads import one_thread


def minimise(
    loss_at: Callable[[int], Tensor],
    groups: Sequence[tuple[Iterable[Tensor], float]],
    *,
    steps: int,
    decay: float,
    on_step: Callable[[int], None] = lambda step: None,
) -> None:
    """Run AdamW on `loss_at(step)`, on one thread. Each group of weights has its own peak learning rate."""
    optimiser = torch.optim.AdamW(
        [{"params": weights} for weights, _ in groups], weight_decay=decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [rate for _, rate in groups], steps, pct_start=0.1
    )
    with one_thread(), torch.enable_grad():
        for step in range(steps):
            optimiser.zero_grad()
            loss_at(step).backward()
            optimiser.step()
            schedule.step()
            on_step(step + 1)


@contextmanager
def own_randomness(random_state: int) -> Iterator[None]:
    """Leave the caller's random numbers as they were."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(random_state)
        yield


def dropout(states: Tensor, share: float) -> Tensor:
    """Zero a share of the values. On a processor, this is several times quicker than PyTorch's own."""
    return states * torch.rand_like(states).gt_(share).div_(1 - share)
