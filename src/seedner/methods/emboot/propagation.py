"""Bootstrapping by label propagation on name-pattern counts: the Emboot paper's LP baseline."""

from dataclasses import dataclass, field

from scipy.special import entr

from seedner.methods.emboot.bootstrap_loop import Bootstrapper, bootstrap
from seedner.methods.emboot.label_propagation import propagate
from seedner.methods.emboot.pools import PoolOptions, Pools
from seedner.methods.options import within
from seedner.methods.task import Learned, Task


@dataclass(frozen=True, kw_only=True)
class PropagationOptions(PoolOptions):
    """The settings of `propagation`."""

    steps: int = field(default=1000, metadata=within(1))
    """The most steps of propagation in a round, as in scikit-learn."""


class Propagation(Bootstrapper):
    """Promotes the names whose propagated labels have the lowest entropy."""

    def __init__(self, pools: Pools, options: PropagationOptions) -> None:
        super().__init__(pools)
        self._steps = options.steps

    def grow(self) -> None:
        pools = self.pools
        # Patterns join the pools only to give the model rules: propagation uses every pattern.
        pools.promote_patterns()
        beliefs = propagate(pools.counts, pools.of_name, len(pools), steps=self._steps)
        pools.promote_names(beliefs, rank=-entr(beliefs).sum(axis=1))


def learn(task: Task) -> Learned:
    """Propagate the pools' labels in each round, and promote the surest names."""
    return bootstrap(task, PropagationOptions, Propagation)
