"""The loop that the four bootstrapping methods share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

from seedner.arrays import Floats
from seedner.methods.emboot.pools import PoolOptions, Pools
from seedner.methods.emboot.promotion import pool_counts
from seedner.methods.options import parse_options
from seedner.methods.task import Learned, Task
from seedner.model.rule_tagger import RuleTagger

Options = TypeVar("Options", bound=PoolOptions)


class Bootstrapper(ABC):
    """One way to grow the pools. Unless it has a better, its tagger is its decision list."""

    def __init__(self, pools: Pools) -> None:
        self.pools = pools

    @abstractmethod
    def grow(self) -> None:
        """Run one round."""

    def rule_weights(self) -> Floats:
        """(P, C) each pattern's weight: the share of its names that are in the pool, smoothed."""
        links = self.pools.links
        return pool_counts(links, self.pools.of_name, len(self.pools)) / (links.sum(axis=0)[:, None] + 1)

    def learned(self) -> Learned:
        """All that the rounds so far have given."""
        rules = self.pools.rules(self.rule_weights())
        return Learned(
            self.pools.entries(),
            RuleTagger(rules, self.pools.task.labels),
            rules=rules,
            rounds=self.pools.rounds,
        )


def bootstrap(
    task: Task, settings: type[Options], start: Callable[[Pools, Options], Bootstrapper]
) -> Learned:
    """Run every round of the bootstrapper that `start` makes."""
    options = parse_options(settings, task.settings.options)
    pools = Pools(task, options)
    bootstrapper = start(pools, options)
    for done in range(options.rounds):
        task.progress("Growing the pools", done, options.rounds)
        pools.round = done + 1
        bootstrapper.grow()
    task.progress("Growing the pools", options.rounds, options.rounds)
    learned = bootstrapper.learned()
    if not learned.rules:
        learned.notes.append(
            f"no pattern matched {options.min_pattern_names} names of a label, so there are no rules; "
            "more documents or more frequent seeds would help"
        )
    return learned
