"""The regular expressions that come with seeds. They are kept as rules of the user's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from seedner.errors import InputError
from seedner.model.answers import spell_labels
from seedner.model.changes import RuleChange
from seedner.model.decisions import IN_MEMORY, Record
from seedner.model.edits import Edits
from seedner.model.lexicon import Entry
from seedner.model.user_rules import regex_spans
from seedner.rules.decision_list import Rule
from seedner.rules.patterns import Pattern
from seedner.text.matching import Matcher, tidy_name
from seedner.text.ranges import overlapping
from seedner.text.tokens import Corpus

Patterns = Mapping[str, Iterable[str] | str]


def list_patterns(patterns: Patterns | None) -> list[RuleChange]:
    if not isinstance(patterns, Mapping | None):
        raise InputError('patterns are a mapping from labels to regular expressions, as in {"ID": "A[0-9]+"}')
    rules = []
    for label, own in (patterns or {}).items():
        for regex in own if isinstance(own, Iterable) and not isinstance(own, str) else [own]:
            if not (isinstance(label, str) and tidy_name(label) and isinstance(regex, str)):
                raise InputError(f"{label!r:.40}: {regex!r:.80} is not a label with a pattern, both strings")
            rules.append(RuleChange(str(Pattern.of_regex(regex)), tidy_name(label), 1.0))
    return rules


def with_patterns(record: Record, rules: Sequence[RuleChange], *, afresh: bool) -> Record:
    """Add the rules. `afresh`, they replace those that their labels were given in the same way before."""
    labels, standing = {rule.label.casefold() for rule in rules}, record.edits.regex_rules
    given = {change for d in record.standing if d.source == IN_MEMORY for change in d.changes}
    replaced = [
        r for r in standing if afresh and r in given and r not in rules and r.label.casefold() in labels
    ]
    new = [rule for rule in rules if rule not in standing]
    return record.adding_in_memory([*(replace(rule, weight=None) for rule in replaced), *new])


def pattern_labels(edits: Edits, seeded: Sequence[str]) -> list[str]:
    """List the labels that have a regular expression and no seed."""
    spelled = spell_labels(rule.label for rule in edits.regex_rules)
    return sorted(spelled[key] for key in spelled.keys() - spell_labels(seeded))


def outside_patterns(
    names: list[Entry], corpus: Corpus, rules: Sequence[Rule], labels: Sequence[str]
) -> list[Entry]:
    """Drop the learned names that occur only in what a regular expression finds."""
    corpus, matched = regex_spans(corpus, rules, labels)
    if not len(matched):
        return names
    matcher = Matcher(entry.name for entry in names)
    mentions, rows = matcher.find(corpus)
    inside = set(rows.tolist()) - set(rows[~overlapping(mentions, matched.mentions)].tolist())
    return [entry for first, entry in zip(matcher.firsts, names, strict=True) if first not in inside]
