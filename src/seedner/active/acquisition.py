"""Which names are worth asking about."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Mask
from seedner.model.candidate_stats import CandidateStats

_MOST_NAMES = 3000


def probabilities_of(stats: CandidateStats) -> NDArray[np.float32]:
    """(K, labels + 1) the probability of each answer."""
    scores = stats.scores.clip(0) + np.float32(0.01)
    return np.asarray(scores / scores.sum(1, keepdims=True))


def rank_names(stats: CandidateStats, askable: Mask) -> Iterator[int]:
    """The (K,) `askable` names, most helpful first."""
    stakes = (1 - probabilities_of(stats).max(1)) * stats.uses * askable
    order = np.argsort(-stakes, kind="stable")
    order = order[askable[order]]
    rows = order[:_MOST_NAMES]
    similarity = (stats.vectors[rows] @ stats.vectors[rows].T).clip(0, 1) ** 3
    np.fill_diagonal(similarity, 1)
    left, waiting = stakes[rows].astype(np.float32), np.ones(len(rows), bool)
    for _ in rows:
        best = int(np.where(waiting, similarity @ left, -1).argmax())
        yield int(rows[best])
        waiting[best] = False
        left *= 1 - similarity[best]
    yield from order[_MOST_NAMES:].tolist()
