"""How near each name lies to a few examples, judged by whole clusters of names rather than one by one.

Names of one kind form clusters, so a threshold on a cluster's likeness falls in the gaps between kinds.
Averaging over several clusterings takes the luck out of any one.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices, Mask, unit_rows

_GRAINS = (0.3, 0.45, 0.6, 0.8, 1.1, 1.5)
"""The number of clusters in each clustering, over the root of the number of names."""
_STEPS = 10
_POWER = 3
"""Of the mean over examples. Above 1, a cluster may resemble a few of them and not the rest."""
_USUAL, _OWN = 0.5, 0.75
"""How alike a label's examples usually are, and how far their own likeness sets the scale instead."""


@dataclass(frozen=True)
class Clusters:
    """Several clusterings of N names."""

    centres: Floats
    """(C, d) unit vectors of all their clusters."""
    clusters: Indices
    """(N, clusterings) each name's rows in `centres`."""

    def affinity(self, vectors: Floats, labels: Indices, label_count: int) -> Floats:
        """(N, K) likeness to the names that have each label: about 1 for those names, 0 for none."""
        affinity = np.zeros((len(vectors), label_count), np.float32)
        for label in np.intersect1d(labels, np.arange(label_count)):
            examples = labels == label
            likeness = power_mean(self.centres @ vectors[examples].T)
            of_names = likeness[self.clusters].mean(1)
            affinity[:, label] = of_names / (
                max(of_names[examples].mean(), 1e-6) ** _OWN * _USUAL ** (1 - _OWN)
            )
        return affinity


def power_mean(cosines: Floats, counted: Mask | bool = True) -> Floats:
    """(N,) each row's likeness to the `counted` examples, from its (N, examples) cosines."""
    return np.asarray((cosines.clip(0) ** _POWER).mean(1, where=counted) ** (1 / _POWER))


def cluster_names(vectors: Floats, weights: Floats, random_state: int) -> Clusters:
    """Cluster (N, d) unit vectors by spherical k-means. Names of weight 0 only join clusters."""
    generator = np.random.default_rng(random_state)
    rows, shares = vectors[weights > 0], weights[weights > 0]
    probabilities = shares.astype(np.float64) / shares.sum(dtype=np.float64)
    all_centres: list[Floats] = []
    clusters = []
    for grain in _GRAINS:
        count = min(len(rows), max(4, int(grain * np.sqrt(len(rows)))))
        centres = rows[generator.choice(len(rows), count, replace=False, p=probabilities)]
        for _ in range(_STEPS):
            nearest = (rows @ centres.T).argmax(1)
            membership = sparse.csr_array((shares, (nearest, np.arange(len(rows)))), shape=(count, len(rows)))
            centres = unit_rows(membership @ rows)
        clusters.append((vectors @ centres.T).argmax(1) + sum(map(len, all_centres)))
        all_centres.append(centres)
    return Clusters(np.concatenate(all_centres), np.column_stack(clusters))
