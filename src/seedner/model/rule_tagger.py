"""The tagger of the methods that learn nothing but a decision list."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from seedner.arrays import Indices
from seedner.model.mention_classifier import MentionClassifier
from seedner.model.tagger import TaggerState
from seedner.rules.decision_list import DecisionList, Rule
from seedner.rules.rule_file import format_rules, parse_rules
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class RuleTagger(MentionClassifier):
    """Labels the boundary model's candidates by a decision list."""

    kind: ClassVar[str] = "rules"

    def __init__(self, rules: Sequence[Rule], labels: Sequence[str]) -> None:
        self.decision_list = DecisionList(rules, labels)

    def candidates(self, corpus: Corpus) -> Indices:
        return super().candidates(corpus) if self.decision_list.rules else np.zeros((0, 2), np.int64)

    def guess(self, corpus: Corpus, mentions: Indices) -> Spans:
        decided = self.decision_list.decide(corpus, mentions, by_name=True)
        return Spans(mentions, decided.labels, decided.scores)

    def state(self) -> TaggerState:
        rules, labels = self.decision_list.rules, self.decision_list.labels
        return TaggerState({"labels": labels, "rules": format_rules(rules)}, {})


def from_state(state: TaggerState) -> RuleTagger:
    """Undo `RuleTagger.state`."""
    labels = state.config["labels"]
    return RuleTagger(parse_rules(state.config["rules"], "the tagger's rules", labels), labels)
