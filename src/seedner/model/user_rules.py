"""The rules that the user wrote, applied over whatever a mode found."""

from collections.abc import Sequence

import numpy as np

from seedner.arrays import Indices
from seedner.model.label_mapping import label_numbers
from seedner.model.precedence import Origin, overrule, resolve
from seedner.nn.span_proposals import SpanProposals
from seedner.records import OTHER
from seedner.rules.decision_list import DecisionList, Rule
from seedner.rules.regexes import find_regexes
from seedner.text.ranges import first_fit
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class UserRules:
    """Each mention is judged alone, so a rule on context holds only in that context."""

    def __init__(self, rules: Sequence[Rule], labels: Sequence[str]) -> None:
        self._every = DecisionList(rules, labels)
        self._contexts = DecisionList([r for r in rules if r.pattern.has_context], labels)
        self._blocking = DecisionList(
            [r for r in rules if r.label == OTHER and r.pattern.has_context], labels
        )
        self._spelling = DecisionList([r for r in rules if r.pattern.has_tests or r.label == OTHER], labels)

    def relabel(self, corpus: Corpus, found: Spans) -> Spans:
        """Change the labels of the spans that a rule matches and outranks."""
        for rules, origin in ((self._every, Origin.USER_RULE), (self._blocking, Origin.BLOCKING_RULE)):
            found = overrule(found, rules.decide(corpus, found.mentions, by_name=False).made_by(origin))
        return found

    def find(self, proposals: SpanProposals, learned: Spans) -> Spans:
        """Give what the rules label or block, without overlaps.

        They are tried on the `learned` spans, then on candidates and words, then on parts of the spans.
        """
        corpus, parts = proposals.corpus, _parts_of(learned.mentions)
        tried = np.concatenate([learned.mentions, rule_candidates(proposals, any_word=False)])
        found = self._decide(self._every, corpus, tried)
        # A context fits "the" as well as a name, but a test of spelling may be tried on any word.
        if any(rule.pattern.has_tests for rule in self._every.rules):
            found += self._decide(self._spelling, corpus, proposals.words(nouns=False))
        found += self._decide(self._contexts, corpus, parts)
        return self.relabel(corpus, found[first_fit(found.mentions)])

    def _decide(self, rules: DecisionList, corpus: Corpus, mentions: Indices) -> Spans:
        decided = rules.decide(corpus, mentions, by_name=False)
        return decided[decided.scores > 0].made_by(Origin.USER_RULE)


def _parts_of(mentions: Indices) -> Indices:
    """List the beginnings and endings of spans, in which a tagger may have swallowed a rule's context."""
    ends = [(first, last, cut) for first, last in mentions.tolist() for cut in range(first + 1, last)]
    parts = [part for first, last, cut in ends for part in ((first, cut), (cut, last))]
    return np.array(sorted(parts, key=lambda part: part[0] - part[1]), np.int64).reshape(-1, 2)


def rule_candidates(proposals: SpanProposals, *, any_word: bool) -> Indices:
    """Give the (M, 2) mentions that a rule of the user's is tried on: candidates first, then single words."""
    return np.concatenate([proposals.candidates(nouns=True), proposals.words(nouns=not any_word)])


def regex_spans(corpus: Corpus, rules: Sequence[Rule], labels: Sequence[str]) -> tuple[Corpus, Spans]:
    """Give the corpus as `find_regexes` cuts it, and what the regular expressions among the rules find."""
    rules = [rule for rule in rules if rule.pattern.regex]
    corpus, mentions, rows = find_regexes(corpus, [str(rule.pattern.regex) for rule in rules])
    numbers = label_numbers([rule.label for rule in rules], labels)[rows]
    found = Spans(mentions, numbers, np.array([rule.weight for rule in rules])[rows])
    found = found.made_by(Origin.USER_RULE).citing((f"rule: {rules[row].pattern}",) for row in rows.tolist())
    return corpus, resolve(found[np.lexsort((numbers < len(labels), -found.scores))])
