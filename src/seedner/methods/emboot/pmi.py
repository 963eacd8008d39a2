"""Bootstrapping by formula, after Gupta and Manning (2014): no classifier and no embeddings."""

import numpy as np

from seedner.methods.emboot.bootstrap_loop import Bootstrapper, bootstrap
from seedner.methods.emboot.pools import PoolOptions
from seedner.methods.task import Learned, Task


class Pmi(Bootstrapper):
    """A name's score for a label is the summed PMI of the patterns in that label's pool that match it."""

    def grow(self) -> None:
        self.pools.promote_patterns()
        scores = self.pools.links @ self.pools.pooled_pmi()
        confidence = scores / (1 + scores.sum(axis=1, keepdims=True))
        self.pools.promote_names(confidence, rank=np.max(scores, axis=1))


def learn(task: Task) -> Learned:
    """Promote patterns by PMI, and names by the PMI of their patterns."""
    return bootstrap(task, PoolOptions, lambda pools, _: Pmi(pools))
