"""Cautious growth of one pool of names a label, after Emboot."""

import numpy as np

from seedner.arrays import Floats, Indices
from seedner.methods.auto.ridge import Ridge

ROUNDS = 8
_LEARNED_WEIGHT = 0.3
"""What a promoted name counts for beside a seed."""
_SHARE = 0.5
"""A pool stops at this share of the eligible names that lie nearest to it."""


def grow_pools(ridge: Ridge, seeds: Indices, eligible: Floats) -> tuple[Indices, Indices]:
    """Each round multiplies a pool's size, taking the names whose lead over the other pools is widest.

    Pools are drawn afresh each round, so an early mistake can drop out again.

    Args:
        seeds: (N,) each name's label, or -1. Each of the K labels has one at least.
        eligible: (N, K) between 0 and 1: how far each name may count towards each label. A row of zeros
            never joins a pool.

    Returns:
        (N,) each name's pool or -1, and (N,) the round since which it has been there: 0 for a seed.
    """
    label_count = eligible.shape[1]
    free = (seeds < 0) & eligible.any(1)
    starts = np.bincount(seeds[seeds >= 0], minlength=label_count)
    weights = np.where(seeds >= 0, 1, _LEARNED_WEIGHT).astype(np.float32)
    pools, since = seeds, np.zeros_like(seeds)
    for number in range(1, ROUNDS + 1):
        members = (pools[:, None] == np.arange(label_count)) * weights[:, None]
        scores = ridge.closeness(members)
        scores *= eligible / np.maximum((scores * members).sum(0) / members.sum(0), 1e-9)
        best = scores.argmax(1)
        ranked = np.sort(np.column_stack([scores, np.zeros(len(scores))]), axis=1)
        order = np.argsort(ranked[:, -2] - ranked[:, -1], kind="stable")
        previous, pools = pools, seeds.copy()
        for label, start in enumerate(starts):
            rows = order[(free & (best == label))[order]]
            size = start * (max(_SHARE * len(rows), 1) / start) ** (number / ROUNDS)
            pools[rows[: int(min(size, _SHARE * len(rows)))]] = label
        since[pools != previous] = number
    return pools, since
