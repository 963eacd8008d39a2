"""Seeds that are unlike the rest of their label. Each keeps its label, but teaches nothing."""

import numpy as np

from seedner.arrays import Indices
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.clusters import power_mean
from seedner.text.matching import name_key

_FEWEST, _MOST = 5, 100
"""Among fewer seeds there is no majority, and among more a wrong one does no harm."""
_LEAD = 0.2
"""How much more a seed must resemble another label's seeds than its own."""
_STRANGER = 0.06
"""A seed that is less like its own than this resembles none."""
_MOST_DOUBTED = 0.25


def find_outliers(candidate_names: Candidates, seeds: Indices, label_count: int) -> dict[int, int]:
    """Of the (K,) labels or -1, each doubted row and the label that it looks like; `label_count` for none."""
    groups = [np.flatnonzero(seeds == label) for label in range(label_count)]
    doubted = {}
    for label, rows in enumerate(groups):
        if not _FEWEST <= len(rows) <= _MOST:
            continue
        keys = np.array([name_key(candidate_names.names.spellings[row]) for row in rows])
        vectors, others = candidate_names.vectors[rows], keys[:, None] != keys
        likeness, nearest = np.zeros((2, len(rows), label_count))
        for number in np.flatnonzero(list(map(len, groups))):
            cosines = vectors @ candidate_names.vectors[groups[number]].T
            counted = others if number == label else np.ones(cosines.shape, bool)
            likeness[:, number], nearest[:, number] = power_mean(cosines, counted), (cosines * counted).max(1)
        own = likeness[:, label]
        # Two odd seeds that are like each other are a second kind of name, and no slip.
        lead = np.minimum(likeness.max(1) - own, nearest.max(1) - nearest[:, label])
        for place in np.argsort(own - lead, kind="stable")[: int(_MOST_DOUBTED * len(rows))].tolist():
            if lead[place] > _LEAD or own[place] < _STRANGER:
                doubted[int(rows[place])] = (
                    int(likeness[place].argmax()) if lead[place] > _LEAD else label_count
                )
    return doubted
