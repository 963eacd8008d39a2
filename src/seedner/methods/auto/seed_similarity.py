"""How much each name resembles each label's seeds, and the pools that grow from them."""

from dataclasses import dataclass

import numpy as np

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.hyperparameters import AutoSettings
from seedner.methods.auto.kernel import fit_kernel
from seedner.methods.auto.pool_growth import grow_pools
from seedner.methods.auto.ridge import Ridge

NEAR = 0.57
"""The affinity above which a name is counted as not OTHER, to estimate OTHER's share."""
_ADJECTIVE_PENALTY = 0.5
_GROWN = 0.7
"""How much the grown pools count beside the seeds alone."""
_CONTRAST = 1.5
_STRATUM = 0.5


@dataclass(frozen=True)
class Likeness:
    """Of K names to L labels."""

    affinity: Floats
    """(K, L) about 1 for a name like the seeds, and 0 for one that is nothing like them."""
    contrast: Floats
    """(K, L) which label's seeds it resembles more than the others'. Rows sum to 0."""
    pools: Indices
    """(K,) the pool that each name is in, or -1."""
    rounds: Indices
    """(K,) the round in which it joined: 0 for a seed, and -1 if it is in no pool."""


def find_likeness(
    candidate_names: Candidates,
    seeds: Indices,
    proper: Mask,
    barred: Indices,
    ridge: Ridge,
    rows: Indices,
    settings: AutoSettings,
) -> Likeness:
    """`seeds` are (K,) labels or -1, and `proper` pseudo_labels the (L,) labels of proper names.

    The `barred` rows join no pool. `ridge` was built on `rows`.
    """
    label_count, near = len(proper), candidate_names.neighbourhoods
    gate = _adjective_gate(candidate_names, seeds, label_count)
    affinity: Floats = near.affinity(candidate_names.vectors, seeds, label_count) * gate
    pools, rounds = seeds.copy(), np.where(seeds >= 0, 0, -1)
    if settings.growth:
        eligible = gate * (affinity.max(1, keepdims=True) > NEAR)
        eligible[barred] = 0
        grown, since = grow_pools(ridge, seeds[rows], eligible[rows])
        pools[rows], rounds[rows] = grown, np.where(grown >= 0, since, -1)
        affinity += _GROWN * (near.affinity(candidate_names.vectors, pools, label_count) * gate - affinity)
    contrast = _contrast(candidate_names, seeds, label_count) * settings.contrast
    affinity = reranked(affinity, _CONTRAST * contrast)
    if proper.any():
        # Where the labels take most of the proper names, the rest are likelier to have one too.
        share = np.average(
            affinity[:, proper].max(1) > NEAR, weights=candidate_names.mass * candidate_names.proper + 1e-9
        )
        affinity += np.float32(_STRATUM * max(share - 0.5, 0)) * (candidate_names.proper[:, None] & proper)
    return Likeness(affinity, contrast, pools, rounds)


def reranked(scores: Floats, change: Floats) -> Floats:
    """(K, L) scores that may favour another label, but are no likelier to have one."""
    changed = scores + change
    return changed + (scores.max(1) - changed.max(1))[:, None]


def _contrast(candidate_names: Candidates, seeds: Indices, label_count: int) -> Floats:
    """Affinity favours a label whose seeds are unlike each other. A classifier of the seeds does not."""
    rows, near = np.flatnonzero(seeds >= 0), candidate_names.neighbourhoods
    targets = np.eye(label_count, dtype=np.float32)[seeds[rows]]
    fit = fit_kernel(
        candidate_names.vectors[rows], targets - targets.mean(0), sharpness=1, noise=0.1, level=1
    )
    return (fit.predict(candidate_names.vectors) + fit.predict(near.centres)[near.clusters].mean(1)) / 2


def _adjective_gate(candidate_names: Candidates, seeds: Indices, label_count: int) -> Floats:
    """(K, L) below 1 for an adjective, unless the label has such seeds: "cardiac" is no disease."""
    takes_none = [
        (candidate_names.adjectival[seeds == label] > 0.5).mean() < 0.05 for label in range(label_count)
    ]
    return 1 - _ADJECTIVE_PENALTY * candidate_names.adjectival[:, None] * np.array(takes_none, np.float32)
