"""What the four bootstrapping methods share: names, patterns, and each label's growing pool of both."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices
from seedner.methods.emboot.promotion import UNPOOLED, best_by_label, pattern_pmi, pool_counts
from seedner.methods.options import within
from seedner.methods.seeded_mentions import seeded_mentions
from seedner.methods.task import Task
from seedner.model.lexicon import Entry, learned_score
from seedner.records import OTHER
from seedner.rules.decision_list import WEIGHT_DIGITS, Rule
from seedner.rules.pattern_matrix import match_patterns, sum_rows
from seedner.rules.patterns import find_patterns
from seedner.text.matching import tidy_name
from seedner.text.names import group_names


@dataclass(frozen=True, kw_only=True)
class PoolOptions:
    """The settings of every bootstrapping method. The schedule is the Emboot paper's."""

    rounds: int = field(default=20, metadata=within(0))
    names_per_round: int = field(default=10, metadata=within(1))
    """For each label, as is `patterns_per_round`."""
    patterns_per_round: int = field(default=10, metadata=within(1))
    pattern_width: int = field(default=4, metadata=within(1, 10))
    """The most tokens on a side."""
    min_pattern_count: int = field(default=2, metadata=within(1))
    """A pattern that matches fewer mentions is ignored."""
    min_pattern_names: int = field(default=2, metadata=within(1))
    """A pattern joins a pool only if it matches this many of the pool's names."""
    weigh_pmi: bool = True
    """Rank patterns by PMI times the log of their matches in the pool. Bare PMI favours those that match
    the pool's names and no others, and so can find nothing new."""


class Pools:
    """E names, P patterns and C pools: one a label, and one for OTHER if any of its seeds occurs."""

    def __init__(self, task: Task, options: PoolOptions) -> None:
        self.task, self.options = task, options
        self.labels = [*task.labels, OTHER] if len(task.labels) in task.seed_labels else task.labels
        mentions, seeded = seeded_mentions(task)
        self.names = group_names(task.corpus, mentions)
        sizes = range(1, options.pattern_width + 1)
        shapes = [shape for size in sizes for shape in ((size, 0), (0, size), (size, size))]
        self.patterns = find_patterns(task.corpus, mentions, shapes, options.min_pattern_count)
        self.matches = match_patterns(task.corpus, mentions, self.patterns)
        self.counts = sum_rows(self.matches, self.names.of_mention, len(self.names))
        """(E, P) how many of a name's mentions a pattern matches."""
        self.of_name = np.full(len(self.names), UNPOOLED)
        self.of_pattern = np.full(len(self.patterns), UNPOOLED)
        self.promoted: list[tuple[int, float]] = []
        """Each learned name and its confidence, in the order of promotion."""
        self.round = 0
        self.rounds: dict[str, int] = {}
        """The round in which each learned name was promoted."""
        self.of_name[self.names.of_mention[seeded >= 0]] = seeded[seeded >= 0]

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def links(self) -> sparse.csr_array:
        """(E, P) ones where a pattern matches a name at all."""
        return (self.counts > 0).astype(np.float32)

    def members(self) -> list[Indices]:
        """The names of each pool."""
        return [np.flatnonzero(self.of_name == pool) for pool in range(len(self))]

    def pmi(self) -> Floats:
        """(P, C) each pattern's PMI with each pool."""
        return pattern_pmi(self.counts, self.of_name, len(self))

    def pooled_pmi(self) -> Floats:
        """(P, C) the PMI of each pool's own patterns, and zero elsewhere."""
        return np.where(self.of_pattern[:, None] == np.arange(len(self)), np.maximum(self.pmi(), 0), 0.0)

    def promote_patterns(self) -> None:
        """Add to each pool the free patterns of highest PMI that neither extend nor shorten its own."""
        pmi, support = self.pmi(), pool_counts(self.links, self.of_name, len(self))
        free = (self.of_pattern == UNPOOLED)[:, None] & (pmi == pmi.max(axis=1, keepdims=True)) & (pmi > 0)
        if self.options.weigh_pmi:
            pmi = np.maximum(pmi, 0) * np.log(
                np.maximum(pool_counts(self.counts, self.of_name, len(self)), 1)
            )
        for pool in range(len(self)):
            chosen = [self.patterns[row] for row in np.flatnonzero(self.of_pattern == pool)]
            wanted = len(chosen) + self.options.patterns_per_round
            rows = np.flatnonzero(free[:, pool] & (support[:, pool] >= self.options.min_pattern_names))
            for row in rows[np.lexsort((-support[rows, pool], -pmi[rows, pool].round(9)))]:
                pattern = self.patterns[row]
                if self.of_pattern[row] == UNPOOLED and not any(
                    pattern.contains(other) or other.contains(pattern) for other in chosen
                ):
                    self.of_pattern[row] = pool
                    chosen.append(pattern)
                    if len(chosen) == wanted:
                        break

    def promote_names(self, confidence: Floats, rank: Floats | None = None) -> None:
        """Add to each pool its surest free names, by (E, C) confidences. A name with none stays out."""
        free = (self.of_name == UNPOOLED) & confidence.any(axis=1)
        for pool, rows in enumerate(best_by_label(confidence, free, self.options.names_per_round, rank)):
            self.of_name[rows] = pool
            self.rounds |= {tidy_name(self.names.spellings[row]): self.round for row in rows}
            self.promoted += zip(rows.tolist(), confidence[rows, pool].tolist(), strict=True)

    def rules(self, weights: Floats) -> list[Rule]:
        """The pools' patterns as a decision list, by label and best first, given (P, C) weights."""
        rows = np.flatnonzero(self.of_pattern != UNPOOLED)
        least = 10.0**-WEIGHT_DIGITS
        own = np.clip(weights[rows, self.of_pattern[rows]], least, 1 - least)
        matched = self.matches[:, rows].tocsc()
        rules = []
        for at in np.lexsort((-own, self.of_pattern[rows])):
            pattern, pool = self.patterns[rows[at]], self.of_pattern[rows[at]]
            mentions = matched.indices[matched.indptr[at] : matched.indptr[at + 1]]
            shown = mentions[np.argmax(self.of_name[self.names.of_mention[mentions]] == pool)]
            around = self.names.mentions[[shown]] + np.array([-len(pattern.left), len(pattern.right)])
            example = " ".join(self.task.corpus.spell(around)[0].split())
            weight = round(float(own[at]), WEIGHT_DIGITS)
            rules.append(Rule(pattern, self.labels[pool], weight, len(mentions), example))
        return rules

    def entries(self) -> list[Entry]:
        """The promoted names. None scores above one that it was learned from."""
        ceilings = [1.0] * len(self)
        entries = []
        for row, confidence in self.promoted:
            pool, count = self.of_name[row], int(self.names.counts[row])
            ceilings[pool] = min(ceilings[pool], learned_score(confidence))
            entries.append(Entry(self.names.spellings[row], self.labels[pool], ceilings[pool], count))
        return entries
