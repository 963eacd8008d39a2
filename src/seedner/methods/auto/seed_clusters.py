"""A label that mixes kinds, such as skills that are languages and degrees, is scored one kind at a time.

The scorer would otherwise take the smaller kind for mistakes among the seeds.
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from seedner.arrays import Floats, Indices
from seedner.methods.auto.seed_features import KnownNames

_ALIKE = 0.18
"""The mean cosine below which two groups of seeds are different kinds."""
_LEAST_SEEDS, _MOST_SEEDS = 3, 50
"""A smaller group may well be mistakes, and a longer list covers its kinds by itself."""


def split_kinds(vectors: Floats, known: KnownNames) -> tuple[KnownNames, Indices]:
    """Give each kind a label of its own, and say whose it is. A label without any known name has none."""
    labels, owners = np.full_like(known.labels, -1), list[int]()
    for label in np.intersect1d(known.labels, np.arange(known.label_count)).tolist():
        rows = np.flatnonzero(known.labels == label)
        kinds = _kinds(vectors[rows], np.flatnonzero(~known.answered[rows]))
        labels[rows] = len(owners) + kinds
        owners += [label] * (kinds.max() + 1)
    labels[known.labels == known.label_count] = len(owners)
    return KnownNames(labels, known.answered, len(owners)), np.array(owners)


def _kinds(vectors: Floats, seeds: Indices) -> Indices:
    """Cluster the `seeds` among (n, d) vectors, and put every other name with the cluster most like it."""
    kinds = np.zeros(len(vectors), np.int64)
    if 2 * _LEAST_SEEDS <= len(seeds) <= _MOST_SEEDS:
        distances = (1 - vectors[seeds] @ vectors[seeds].T)[np.triu_indices(len(seeds), 1)].clip(0)
        clusters = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
        groups = [
            seeds[clusters == number] for number in np.flatnonzero(np.bincount(clusters) >= _LEAST_SEEDS)
        ]
        if len(groups) > 1:
            kinds = (vectors @ np.array([vectors[own].mean(0) for own in groups]).T).argmax(1)
            for number, own in enumerate(groups):
                kinds[own] = number
    return kinds
