"""A short decision list, chosen greedily: each rule mends the most that the rules before it get wrong."""

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices

_PRIOR = 1.5
"""How many wrong items a pattern is charged with before it has matched any."""
_LEAST_WEIGHT = 0.4
_COST = 0.6
"""Of a wrong label, where a right one earns 1."""
_SLACK = 0.7
"""Gains are computed afresh for all patterns once the best has fallen to this share."""


class _Verdicts:
    """The noisy-or scores of G items under the rules so far, and what their best classes earn."""

    def __init__(self, counts: Floats) -> None:
        self._earnings = counts - _COST * (counts.sum(1, keepdims=True) - counts)
        self._earnings[:, -1] = 0
        self._doubts = np.ones_like(counts)
        self._least, self._earned = np.ones(len(counts)), np.zeros(len(counts))

    def changes(self, items: Indices, classes: Indices, weights: Floats) -> Floats:
        """What each item would gain by one more rule."""
        wins = self._doubts[items, classes] * (1 - weights) < self._least[items]
        return wins * (self._earnings[items, classes] - self._earned[items])

    def add(self, items: Indices, chosen: int, weight: float) -> None:
        self._doubts[items, chosen] *= 1 - weight
        self._least[items] = self._doubts[items].min(1)
        self._earned[items] = self._earnings[items, self._doubts[items].argmin(1)]


def choose_rules(
    links: sparse.csr_array, families: Indices, counts: Floats, *, most: int, least_gain: float
) -> list[tuple[int, int, float]]:
    """The pattern, class and weight of each rule, in the order chosen. A weight is a smoothed precision.

    Args:
        links: (P, G) where a pattern matches an item.
        families: (P,) a class takes one pattern from each family, and `most` in all.
        counts: (G, C) how much of each class an item is. The last class is that of an item with no rule.
    """
    sums = links @ counts
    classes, weights = sums.argmax(1), sums.max(1) / (sums.sum(1) + _PRIOR)
    kinds = families * counts.shape[1] + classes
    # A rule of the last class gains only by stopping another rule.
    hopeful = (weights > _LEAST_WEIGHT) & (sums.max(1) >= least_gain) & ((sums[:, :-1] > 0).any(1))
    rows, room, verdicts = np.flatnonzero(hopeful), np.full(counts.shape[1], most), _Verdicts(counts)
    chosen: dict[int, tuple[int, int, float]] = {}
    while len(rows := rows[(room[classes[rows]] > 0) & ~np.isin(kinds[rows], list(chosen))]):
        own = links[rows]
        of_hit = np.repeat(np.arange(len(rows)), np.diff(own.indptr))
        changes = verdicts.changes(own.indices, classes[rows][of_hit], weights[rows][of_hit])
        gains = np.bincount(of_hit, changes, len(rows)).round(6)
        if gains.max() < least_gain:
            break
        bar = max(least_gain, _SLACK * gains.max())
        for row in rows[np.argsort(-gains, kind="stable")[: (gains >= bar).sum()]].tolist():
            items, best = links.indices[links.indptr[row] : links.indptr[row + 1]], classes[row]
            allowed = room[best] and kinds[row] not in chosen
            if allowed and verdicts.changes(items, best, weights[row]).sum() > bar - 1e-5:
                verdicts.add(items, best, weights[row])
                room[best] -= 1
                chosen[kinds[row]] = row, int(best), float(weights[row])
    return list(chosen.values())
