"""The promotion classifier's similarity features: how close each name is to the names of each pool."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from seedner.arrays import Floats, Indices


class PoolSimilarity:
    """The mean and greatest similarity of E names to the members of C pools, kept up as they grow."""

    def __init__(self, name_count: int, pool_count: int) -> None:
        self._sums = np.zeros((name_count, pool_count))
        self._counts = np.zeros_like(self._sums)
        self._maxima = np.full_like(self._sums, -np.inf)

    def add(self, pool: int, similarities: Floats, members: Indices | None = None) -> None:
        """Take in the (E, n) similarities to n new members of a pool.

        Where those are among the E names, `members` gives their rows, and none is compared with itself.
        """
        self._sums[:, pool] += similarities.sum(axis=1)
        self._counts[:, pool] += similarities.shape[1]
        greatest = similarities.max(axis=1, initial=-np.inf)
        if members is not None:
            among = similarities[members]
            self._sums[members, pool] -= among.diagonal()
            self._counts[members, pool] -= 1
            np.fill_diagonal(among, -np.inf)
            greatest[members] = among.max(axis=1, initial=-np.inf)
        self._maxima[:, pool] = np.maximum(self._maxima[:, pool], greatest)

    def features(self) -> Floats:
        """(E, 2C) the means and then the maxima; zero where a pool holds no other name."""
        return np.hstack([self._sums / np.maximum(self._counts, 1), np.where(self._counts, self._maxima, 0)])


class NameSimilarity:
    """The `PoolSimilarity` of E names to the pools by spelling, and by their (E, d) unit vectors."""

    def __init__(self, names: Sequence[str], vectors: Floats, pool_count: int) -> None:
        self._names, self._vectors = names, vectors
        self._spelling, self._meaning = (
            PoolSimilarity(len(names), pool_count),
            PoolSimilarity(len(names), pool_count),
        )

    def add(self, pool: int, names: Sequence[str], vectors: Floats, members: Indices | None = None) -> None:
        """Take in new members of a pool; `members` is as for `PoolSimilarity.add`."""
        # One less the Levenshtein distance, as a share of the longer name.
        alike = cdist(self._names, names, scorer=Levenshtein.normalized_similarity, dtype=np.float32)
        self._spelling.add(pool, alike, members)
        self._meaning.add(pool, self._vectors @ vectors.T, members)

    def features(self) -> Floats:
        """(E, 4C)"""
        return np.hstack([self._spelling.features(), self._meaning.features()])
