"""Labels from the lexicon and the rules alone, each with its reasons."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from seedner.features.outlines import Outline
from seedner.model.abbreviations import follow_abbreviations
from seedner.model.decoding import Senses, prefer_longer
from seedner.model.mentions import names_by_document
from seedner.model.rules import Rule, RuleTagger
from seedner.model.tagger import Tagging
from seedner.records import OTHER
from seedner.text.ranges import first_fit, overlapping, rows_of
from seedner.text.tokens import Corpus, Indices

Sources = tuple[str, ...]


class Ledger:
    """The decisions on one corpus. Its taggings hold a decision's number in place of a label."""

    def __init__(self, corpus: Corpus, labels: Sequence[str]) -> None:
        self.corpus, self.labels = corpus, labels
        self._numbers = np.zeros(0, np.int64)
        self._sources: list[Sources] = []

    def enter(self, found: Tagging, sources: Sequence[Sources] | None = None) -> Tagging:
        decisions = np.arange(len(found.labels)) + len(self._numbers)
        self._numbers = np.append(self._numbers, found.labels)
        self._sources += [()] * len(decisions) if sources is None else sources
        return replace(found, labels=decisions)

    def labelled(self, decided: Tagging) -> Tagging:
        return replace(decided, labels=self._numbers[decided.labels])

    def read(self, decided: Tagging) -> tuple[Tagging, list[Sources]]:
        return self.labelled(decided), [self._sources[decision] for decision in decided.labels.tolist()]

    def apply(self, rules: Sequence[Rule], mentions: Indices, *, by_name: bool) -> Tagging:
        """A decision on each mention, with a score of 0 if no rule matches. `by_name` pools a document's."""
        groups = names_by_document(self.corpus, mentions)[1] if by_name else np.arange(len(mentions))
        verdicts, reasons = RuleTagger(rules, self.labels).decide(self.corpus, mentions, groups)
        written = [f"rule: {rule.pattern}" for rule in rules]
        sources = {group: tuple(written[position] for position in own) for group, own in reasons.items()}
        return self.enter(verdicts, [sources.get(group, ()) for group in groups.tolist()])


def decide(
    ledger: Ledger, listed: Tagging, rules: Sequence[Rule], candidates: Indices, senses: Senses
) -> Tagging:
    """The lexicon's matches, and the candidates that rules label. Of two that overlap, the longer stays."""
    corpus = ledger.corpus
    obeyed = listed[senses.is_obeyed(corpus, ledger.labelled(listed))]
    listed = listed[~senses.common_words(corpus, ledger.labelled(listed))]
    ruled = ledger.apply(rules, candidates, by_name=True)
    ruled = ruled[(ledger.labelled(ruled).labels < len(ledger.labels)) & (ruled.scores > 0)]
    return prefer_longer(obeyed + follow_abbreviations(corpus, prefer_longer(listed + ruled)))


def relabel(
    ledger: Ledger, found: Tagging, typed: NDArray[np.bool_], rules: Sequence[Rule]
) -> tuple[Tagging, NDArray[np.bool_]]:
    """`found` as the user's own rules label it, and which of its mentions they matched.

    A `typed` mention, of one of the user's own names, keeps its label unless a rule on its context blocks it.
    """
    blocks = [rule for rule in rules if rule.label == OTHER and rule.pattern.has_context]
    ruled = either(typed, *(ledger.apply(some, found.mentions, by_name=False) for some in (blocks, rules)))
    return either(ruled.scores > 0, ruled, found), ruled.scores > 0


def overrule(
    ledger: Ledger, found: Tagging, typed: Indices, rules: Sequence[Rule], outline: Outline
) -> Tagging:
    """`relabel`, and let the rules label the candidates and single words that were missed."""
    found, settled = relabel(ledger, found, rows_of(found.mentions, typed) >= 0, rules)
    tried = np.concatenate([outline.candidates(nouns=True), outline.words(nouns=True)])
    more = ledger.apply(rules, tried, by_name=False)
    # A context fits "the" as well as a name, but a test of spelling may be tried on any word.
    if any(rule.pattern.traits for rule in rules):
        spelling = [rule for rule in rules if rule.pattern.traits or rule.label == OTHER]
        more += ledger.apply(spelling, outline.words(nouns=False), by_name=False)
    more = more[(more.scores > 0) & ~overlapping(more.mentions, found.mentions[settled])]
    more = more[first_fit(more.mentions)]
    return prefer_longer(found + more[ledger.labelled(more).labels < len(ledger.labels)])


def either(choice: NDArray[np.bool_], one: Tagging, other: Tagging) -> Tagging:
    """Of two taggings of the same mentions, the first where `choice` holds."""
    labels, scores = np.where(choice, one.labels, other.labels), np.where(choice, one.scores, other.scores)
    return Tagging(one.mentions, labels, scores)
