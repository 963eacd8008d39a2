"""The decision list: weighted patterns, and how they vote on a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Indices
from seedner.records import OTHER
from seedner.rules.patterns import Pattern, find_matches
from seedner.text.names import names_by_document
from seedner.text.spans import Sources, Spans
from seedner.text.tokens import Corpus

WEIGHT_DIGITS = 4

# A pattern is written with spaces between its tokens, so it never holds the arrow itself.
ARROW = "=>"


@dataclass(frozen=True, slots=True)
class Rule:
    """A pattern with a label and a weight, and what it matched in the corpus that it was learned from."""

    pattern: Pattern
    label: str
    weight: float = 1.0
    matches: int = 0
    example: str = ""
    origin: Literal["learned", "user"] = "learned"
    """A rule that the user added or relabelled holds in every mode."""

    @property
    def key(self) -> str:
        """What makes two rules the same one."""
        return f"{self.pattern} {ARROW} {self.label}"


def matching_rules(corpus: Corpus, mentions: Indices, rules: Sequence[Rule]) -> list[list[int]]:
    """For each of (M, 2) mentions, the positions of the rules that match it."""
    matching: list[list[int]] = [[] for _ in mentions]
    for row, position in find_matches(corpus, mentions, [rule.pattern for rule in rules]).tolist():
        matching[row].append(position)
    return matching


class DecisionList:
    """Gives a name the label of highest noisy-or score, or OTHER if no rule matches it."""

    def __init__(self, rules: Sequence[Rule], labels: Sequence[str]) -> None:
        self.rules, self.labels = list(rules), list(labels)
        self._weights = np.zeros((len(rules), len(labels) + 1))
        for row, rule in enumerate(rules):
            self._weights[row, [*labels, OTHER].index(rule.label)] = rule.weight

    def score(
        self, corpus: Corpus, mentions: Indices, groups: Indices
    ) -> tuple[NDArray[np.float64], Indices]:
        """Equation 5: (G, K + 1) scores 1 − ∏(1 − w) of G groups of mentions.

        With them come (H, 2) distinct pairs of a group and a rule that matched it.
        """
        hits = find_matches(corpus, mentions, [rule.pattern for rule in self.rules])
        pairs = np.unique(groups[hits[:, 0]] << 32 | hits[:, 1])
        fired = np.column_stack(np.divmod(pairs, 1 << 32))
        doubts = np.ones((groups.max(initial=-1) + 1, len(self.labels) + 1))
        np.multiply.at(doubts, fired[:, 0], 1 - self._weights[fired[:, 1]])
        return 1 - doubts, fired

    def decide(self, corpus: Corpus, mentions: Indices, *, by_name: bool) -> Spans:
        """Label (M, 2) mentions, citing the rules that won. The score is 0 where no rule matches.

        `by_name` pools the mentions of one name in one document.
        """
        groups = names_by_document(corpus, mentions)[1] if by_name else np.arange(len(mentions))
        scores, fired = self.score(corpus, mentions, groups)
        best = scores.max(axis=1)
        # OTHER wins a tie, so that a person's blocking rule of weight 1 always holds.
        labels = np.where(scores[:, -1] == best, len(self.labels), scores.argmax(axis=1))
        sources: dict[int, Sources] = {}
        written = [f"rule: {rule.pattern}" for rule in self.rules]
        for group, position in fired[self._weights[fired[:, 1], labels[fired[:, 0]]] > 0].tolist():
            sources[group] = (*sources.get(group, ()), written[position])
        return Spans(mentions, labels[groups], best[groups]).citing(
            sources.get(g, ()) for g in groups.tolist()
        )
