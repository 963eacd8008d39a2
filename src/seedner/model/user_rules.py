"""The rules that the user wrote, applied over whatever a mode found."""

from collections.abc import Sequence

import numpy as np

from seedner.arrays import Indices
from seedner.model.precedence import Origin, overrule, resolve
from seedner.nn.span_proposals import SpanProposals
from seedner.records import OTHER
from seedner.rules.decision_list import DecisionList, Rule
from seedner.text.ranges import first_fit, overlapping
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class UserRules:
    """Each mention is judged alone, so a rule on context holds only in that context."""

    def __init__(self, rules: Sequence[Rule], labels: Sequence[str]) -> None:
        self._other = len(labels)
        self._every = DecisionList(rules, labels)
        self._blocking = DecisionList(
            [r for r in rules if r.label == OTHER and r.pattern.has_context], labels
        )
        self._spelling = DecisionList([r for r in rules if r.pattern.tests or r.label == OTHER], labels)

    def relabel(self, corpus: Corpus, found: Spans) -> Spans:
        """Change the labels of the spans that a rule matches and outranks."""
        for rules, origin in ((self._every, Origin.USER_RULE), (self._blocking, Origin.BLOCKING_RULE)):
            found = overrule(found, rules.decide(corpus, found.mentions, by_name=False).made_by(origin))
        return found

    def apply(self, found: Spans, proposals: SpanProposals) -> Spans:
        """Relabel `found`, and add the candidates and single words that a rule labels."""
        corpus = proposals.corpus
        found = self.relabel(corpus, found)
        more = self._every.decide(corpus, rule_candidates(proposals, any_word=False), by_name=False)
        # A context fits "the" as well as a name, but a test of spelling may be tried on any word.
        if any(rule.pattern.tests for rule in self._every.rules):
            more += self._spelling.decide(corpus, proposals.words(nouns=False), by_name=False)
        settled = found[np.isin(found.origins, [Origin.USER_RULE, Origin.BLOCKING_RULE])]
        more = more[(more.scores > 0) & ~overlapping(more.mentions, settled.mentions)]
        more = more[first_fit(more.mentions)]
        return resolve(found + more[more.labels < self._other].made_by(Origin.USER_RULE))


def rule_candidates(proposals: SpanProposals, *, any_word: bool) -> Indices:
    """Give the (M, 2) mentions that a rule of the user's is tried on: candidates first, then single words."""
    return np.concatenate([proposals.candidates(nouns=True), proposals.words(nouns=not any_word)])
