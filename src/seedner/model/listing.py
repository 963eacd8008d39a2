"""The names and rules of a model: the part that decisions act on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from seedner.model.lexicon import Entry, case_key
from seedner.rules.decision_list import Rule
from seedner.rules.rule_file import format_rules, parse_rules


@dataclass(frozen=True)
class Listing:
    """Before any decision, its rows of the origin `answer` only keep the counts of answered names."""

    lexicon: Sequence[Entry] = ()
    rules: Sequence[Rule] = ()
    short_forms: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def keys(self) -> list[str]:
        return [case_key(entry.name) for entry in self.lexicon]

    def only(self, entries: Sequence[Entry]) -> "Listing":
        """Keep these entries and their short forms, and no rule."""
        return Listing(
            entries, (), {e.name: self.short_forms[e.name] for e in entries if e.name in self.short_forms}
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "lexicon": [
                (e.name, e.label, e.score, e.count, e.origin, e.id, e.any_case) for e in self.lexicon
            ],
            "rules": format_rules(self.rules),
            "own_rules": [rule.key for rule in self.rules if rule.origin == "user"],
            "short_forms": self.short_forms,
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], labels: Sequence[str]) -> "Listing":
        rules = parse_rules(saved["rules"], "the learned rules", labels)
        return cls(
            [Entry(*row) for row in saved["lexicon"]],
            [replace(rule, origin="user") if rule.key in saved["own_rules"] else rule for rule in rules],
            dict(saved["short_forms"]),
        )
