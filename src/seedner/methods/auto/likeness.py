"""How much each name resembles each label's seeds, and the pools that grow from them."""

from dataclasses import dataclass

import numpy as np

from seedner.learners.growth import grow_pools
from seedner.learners.linear import Floats, Ridge
from seedner.methods.auto.evidence import Evidence
from seedner.text.tokens import Indices

NEAR = 0.57
"""The affinity above which a name is counted as not OTHER, to estimate OTHER's share."""
_ADJECTIVE_PENALTY = 0.5


@dataclass(frozen=True)
class Likeness:
    """Of K names to L labels."""

    affinity: Floats
    """(K, L) about 1 for a name like the seeds, and 0 for one that is nothing like them."""
    pools: Indices
    """(K,) the pool that each name is in, or -1."""
    rounds: Indices
    """(K,) the round in which it joined: 0 for a seed, and -1 if it is in no pool."""


def find_likeness(
    evidence: Evidence, seeds: Indices, barred: Indices, ridge: Ridge, rows: Indices, *, growth: bool
) -> Likeness:
    """`seeds` are (K,) labels or -1, and the `barred` rows join no pool. `ridge` was built on `rows`."""
    label_count = seeds.max() + 1
    gate = _adjective_gate(evidence, seeds, label_count)
    affinity = evidence.neighbourhoods.affinity(evidence.vectors, seeds, label_count) * gate
    pools, rounds = seeds.copy(), np.where(seeds >= 0, 0, -1)
    if growth:
        eligible = gate * (affinity.max(1, keepdims=True) > NEAR)
        eligible[barred] = 0
        grown, since = grow_pools(ridge, seeds[rows], eligible[rows])
        pools[rows], rounds[rows] = grown, np.where(grown >= 0, since, -1)
        affinity += evidence.neighbourhoods.affinity(evidence.vectors, pools, label_count) * gate
        affinity /= 2
    return Likeness(affinity, pools, rounds)


def _adjective_gate(evidence: Evidence, seeds: Indices, label_count: int) -> Floats:
    """(K, L) below 1 for an adjective, unless the label has such seeds: "cardiac" is no disease."""
    takes_none = [(evidence.adjectival[seeds == label] > 0.5).mean() < 0.05 for label in range(label_count)]
    return 1 - _ADJECTIVE_PENALTY * evidence.adjectival[:, None] * np.array(takes_none, np.float32)
