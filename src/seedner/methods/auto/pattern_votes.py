"""What the patterns around a name say of its label, judged by the other names that they match."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices

_PRIOR_VOTES = 3.0


@dataclass(frozen=True)
class Votes:
    """The Q pairs of a name and a pattern that occur together."""

    names: Indices
    patterns: Indices
    counts: Floats
    """(Q,) expected mentions."""
    shapes: int
    """How many patterns each mention has."""

    @classmethod
    def count(cls, names: Indices, patterns: Indices, probabilities: Floats) -> "Votes":
        """From M mentions: their (M,) names, their (M, S) patterns of S shapes, and (M,) probabilities."""
        shapes = patterns.shape[1]
        places = np.repeat(names, shapes), patterns.ravel()
        pairs = sparse.csr_array((np.repeat(probabilities, shapes), places), dtype=np.float32).tocoo()
        return cls(pairs.row.astype(np.int64), pairs.col.astype(np.int64), pairs.data, shapes)

    def logits(self, probabilities: Floats) -> Floats:
        """(K, L) each name's mean log ratio of a label's share in its patterns to that label's share overall.

        `probabilities` are the names' (K, L) labels so far. A name's own votes are left out, so this is
        a second opinion. It shrinks to 0 for a name with few mentions.
        """
        mass = np.bincount(self.names, self.counts) / self.shapes
        overall = np.sqrt(mass) @ probabilities
        overall = np.maximum(overall / overall.sum(), 1e-6)
        own = np.minimum(self.counts, np.sqrt(self.counts))[:, None] * probabilities[self.names]
        others = (_sums(self.patterns, own)[self.patterns] - own).clip(0)
        shares = (others + _PRIOR_VOTES * overall) / (others.sum(1, keepdims=True) + _PRIOR_VOTES)
        ratios = np.log(shares / overall) * (self.counts / self.shapes)[:, None]
        return (_sums(self.names, ratios) / (mass + 1)[:, None]).astype(np.float32)


def _sums(groups: Indices, rows: Floats) -> Floats:
    return np.column_stack([np.bincount(groups, column) for column in rows.T])
