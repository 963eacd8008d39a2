"""Emboot (Valenzuela-Escárcega, Nagesh and Surdeanu): EPB with embeddings learned for names and patterns."""

from dataclasses import dataclass, field, replace

import numpy as np

from seedner.arrays import Floats, unit_rows
from seedner.methods.emboot.bootstrap_loop import bootstrap
from seedner.methods.emboot.embeddings import Embeddings
from seedner.methods.emboot.epb import Epb, EpbOptions
from seedner.methods.emboot.pool_similarity import PoolSimilarity
from seedner.methods.emboot.pools import Pools
from seedner.methods.options import within
from seedner.methods.task import Learned, Task


@dataclass(frozen=True, kw_only=True)
class EmbootOptions(EpbOptions):
    """The settings of `emboot`."""

    dimensions: int = field(default=15, metadata=within(1))
    epochs: int = field(default=100, metadata=within(0))
    """In each round."""
    warm_up_epochs: int = field(default=200, metadata=within(0))
    """Of skip-gram alone, before the first round."""
    negatives: int = field(default=40, metadata=within(1))
    batch_size: int = field(default=512, metadata=within(1))
    rate: float = field(default=1.0, metadata=within(0))


class Emboot(Epb):
    """Retrains the embeddings on the pools before each round, and adds their cosines to the features."""

    def __init__(self, pools: Pools, options: EmbootOptions) -> None:
        super().__init__(pools, options)
        self._options = options
        self.embeddings = Embeddings(
            np.column_stack(pools.links.nonzero()),
            len(pools.names),
            len(pools.patterns),
            dimensions=options.dimensions,
            negatives=options.negatives,
            batch_size=options.batch_size,
            rate=options.rate,
            random_state=pools.task.settings.random_state,
        )
        self.name_vectors, self.pattern_vectors = np.split(self.embeddings.vectors, [len(pools.names)])
        self._warm = False

    def grow(self) -> None:
        if not self._warm:
            self.embeddings.train(self._options.warm_up_epochs)
            self._warm = True
        of_row = np.concatenate([self.pools.of_name, self.pools.of_pattern])
        self.embeddings.train(
            self._options.epochs, [np.flatnonzero(of_row == pool) for pool in range(len(self.pools))]
        )
        super().grow()

    def features(self) -> Floats:
        vectors = unit_rows(self.name_vectors)
        custom = PoolSimilarity(len(vectors), len(self.pools))
        for pool, members in enumerate(self.pools.members()):
            custom.add(pool, vectors @ vectors[members].T, members)
        return np.hstack([super().features(), custom.features()])

    def rule_weights(self) -> Floats:
        # Negative sampling sends all names one way and all patterns the other, whatever their labels.
        patterns, names = self.pattern_vectors, self.name_vectors
        return self._weigh(
            patterns - patterns.sum(axis=0) / max(1, len(patterns)), names - names.mean(axis=0)
        )

    def learned(self) -> Learned:
        keys = [*self.pools.names.spellings, *map(str, self.pools.patterns)]
        return replace(super().learned(), embeddings=(keys, self.embeddings.vectors.copy()))


def learn(task: Task) -> Learned:
    """Grow the pools with the promotion classifier, retraining the embeddings in every round."""
    return bootstrap(task, EmbootOptions, Emboot)
