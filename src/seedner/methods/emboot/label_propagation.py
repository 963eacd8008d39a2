"""Label propagation (Zhu and Ghahramani 2002) between names that share patterns."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seedner.arrays import Indices


def propagate(
    counts: sparse.csr_array,
    labels: Indices,
    label_count: int,
    *,
    steps: int,
    tolerance: float = 1e-3,
) -> NDArray[np.float64]:
    """(E, C) label distributions, all zero for a name that no path links to a labelled one.

    Two names are joined by the cosine of their rows of the (E, P) counts. The E × E graph is never formed:
    a step multiplies by the counts and by their transpose. `labels` is (E,), and -1 where unknown.
    """
    counts = counts.astype(np.float64)
    rows = sparse.diags_array(1 / np.sqrt(np.maximum(counts.power(2).sum(axis=1), 1e-24))) @ counts
    columns = rows.T.tocsr()
    known = labels >= 0
    beliefs = (labels[:, None] == np.arange(label_count)).astype(np.float64)
    clamped = beliefs[known]
    for _ in range(steps):
        previous, beliefs = beliefs, rows @ (columns @ beliefs)
        beliefs /= np.maximum(beliefs.sum(axis=1, keepdims=True), 1e-300)
        beliefs[known] = clamped
        if np.abs(beliefs - previous).sum() < tolerance:
            break
    return beliefs
