"""Step 3: from the seeds to a score for every name and mention."""

from dataclasses import dataclass

import numpy as np

from seedner.learners.convex_pu import UNLABELLED, solve_pu
from seedner.learners.growth import grow_pools
from seedner.learners.linear import Floats, Ridge
from seedner.methods.auto.evidence import Evidence
from seedner.methods.auto.settings import AutoSettings
from seedner.text.tokens import Indices

_FREEDOM = 100
_NEAR = 0.57
"""The affinity above which a name is counted as not OTHER, to estimate OTHER's share."""
_DOUBT = 0.12
"""Within this much of `_NEAR`, the convex solver decides."""
_ADJECTIVE_PENALTY = 0.5
_MENTION_SHARE = 0.3
"""How much a mention's own context counts beside all the contexts of its name."""


@dataclass(frozen=True)
class Labelling:
    """Scores near 1 for the right column and near 0 for the others. The last column is OTHER."""

    of_names: Floats
    """(K, labels + 1)"""
    of_mentions: Floats
    """(M, labels + 1)"""
    rounds: Indices
    """(K,) the round in which each name joined a pool: 0 for a seed, and -1 if it is in none."""


def label_names(evidence: Evidence, seeds: Indices, label_count: int, settings: AutoSettings) -> Labelling:
    """`seeds` are (K,) labels, -1 for no seed. A label without any seed scores 0 everywhere."""
    present = np.append(np.intersect1d(seeds, np.arange(label_count)), label_count)
    other = len(present) - 1
    seeds = np.where(seeds < 0, -1, np.searchsorted(present, seeds))
    weights = np.where(seeds >= 0, np.maximum(evidence.weights, 1), evidence.weights)
    rows = np.flatnonzero(weights)
    ridge = Ridge(evidence.vectors[rows], weights[rows], min(_FREEDOM, len(rows) / 4))

    gate = _adjective_gate(evidence, seeds, other)
    affinity = evidence.neighbourhoods.affinity(evidence.vectors, seeds, other) * gate
    pools, rounds = seeds.copy(), np.where(seeds >= 0, 0, -1)
    if settings.growth:
        eligible = gate * ((affinity.max(1) > _NEAR) & (seeds < other))[:, None]
        grown, since = grow_pools(ridge, np.where(seeds < other, seeds, -1)[rows], eligible[rows])
        pools[rows[grown >= 0]], rounds[rows[grown >= 0]] = grown[grown >= 0], since[grown >= 0]
        affinity = (affinity + evidence.neighbourhoods.affinity(evidence.vectors, pools, other) * gate) / 2

    labels = _settle(ridge, affinity[rows], seeds[rows], pools[rows], settings)
    slopes, intercepts = ridge.fit(np.eye(other + 1, dtype=np.float32)[labels])
    of_names = evidence.vectors @ slopes + intercepts
    of_names[seeds >= 0] = 0.5 * of_names[seeds >= 0] + 0.7 * np.eye(other + 1)[seeds[seeds >= 0]]

    # An abbreviation's own mentions say little: its vector comes from its full name.
    own = np.where(np.isin(evidence.names.of_mention, evidence.definitions[:, 0]), 0, _MENTION_SHARE)[:, None]
    of_mentions = (1 - own) * of_names[evidence.names.of_mention] + own * (
        evidence.mention_vectors @ slopes + intercepts
    )
    columns = np.eye(label_count + 1, dtype=np.float32)[present]
    absent = columns.sum(0) - 1
    return Labelling(of_names @ columns + absent, (of_mentions @ columns + absent).astype(np.float32), rounds)


def _adjective_gate(evidence: Evidence, seeds: Indices, label_count: int) -> Floats:
    """(K, labels) below 1 for an adjective, unless the label has such seeds: "cardiac" is no disease."""
    takes_none = [(evidence.adjectival[seeds == label] > 0.5).mean() < 0.05 for label in range(label_count)]
    return 1 - _ADJECTIVE_PENALTY * evidence.adjectival[:, None] * np.array(takes_none, np.float32)


def _settle(
    ridge: Ridge, affinity: Floats, seeds: Indices, pools: Indices, settings: AutoSettings
) -> Indices:
    """A label for each name. Those near or far are fixed, and Grave's solver shares out the rest."""
    other = affinity.shape[1]
    nearness = affinity.max(1)
    labels = np.where(seeds >= 0, seeds, np.where(nearness > _NEAR, affinity.argmax(1), other))
    doubtful = (np.abs(nearness - _NEAR) < _DOUBT) & (seeds < 0) & (pools != labels)
    if not settings.constraint or not doubtful.any():
        return labels
    features = np.hstack([ridge.centred, affinity.clip(_NEAR - _DOUBT, _NEAR + _DOUBT)])
    solution = solve_pu(
        features,
        np.where(doubtful, UNLABELLED, labels),
        other,
        other_share=float((labels == other).mean()),
        ridge=ridge.penalty * len(labels),
        tolerance=1e-2,
    )
    # The relaxed solution is fractional. Round it so that OTHER keeps its share.
    soft = solution.assignments[doubtful]
    ranks = np.argsort(np.argsort(-soft[:, other], kind="stable"))
    labels[doubtful] = np.where(ranks < (labels[doubtful] == other).sum(), other, soft[:, :other].argmax(1))
    return labels
