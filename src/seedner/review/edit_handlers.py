"""The page's calls that change the model. Each returns once its change is on disk."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from seedner.active.session import Session
from seedner.errors import InputError, ModelError
from seedner.model.answers import Answer
from seedner.records import OTHER
from seedner.review.updater import Updater
from seedner.review.view_handlers import Reply
from seedner.rules.decision_list import WEIGHT_DIGITS, Rule
from seedner.rules.patterns import Pattern

Rows = list[tuple[str, str]]
"""Names or patterns, each with its label."""


class EditHandlers:
    """Each public method is a call. A label of `None` skips a question, and deletes a name or a rule."""

    def __init__(self, session: Session, updater: Updater) -> None:
        self._desk, self._updater, self._lock = session, updater, threading.Lock()
        self._undoings: dict[str, list[Callable[[], object]]] = {"names": [], "rules": []}

    def status(self) -> Reply:
        stale = self._desk.stale
        return {"stale": stale, "updates": self._updater.updates, "problem": stale and self._updater.problem}

    def answer(self, name: str, label: str | None, corrected: str | None) -> None:
        self._desk.record([Answer(name, label, corrected)])
        self._updater.notice_change()

    def undo(self, name: str) -> None:
        self._desk.undo(name)
        self._updater.notice_change()

    def add_name(self, text: str, label: str) -> None:
        self.edit_names([(text, label)], label)

    def edit_names(self, rows: Rows, label: str | None) -> None:
        before = self._desk.edit_names(dict.fromkeys((name for name, _ in rows), label))
        self._undoings["names"].append(partial(self._desk.restore_names, before))
        self._updater.notice_change()

    def add_rule(self, text: str, label: str, weight: float) -> None:
        """It replaces a rule of the same pattern and label, which is how a weight is changed."""
        if not 0 < round(weight, WEIGHT_DIGITS) <= 1:
            raise InputError(f"the weight {weight} must be above 0 and at most 1")
        rule = Rule(Pattern.parse(text), self._checked(label), round(weight, WEIGHT_DIGITS))
        same = [old for old in self._desk.model.rules if old.key == rule.key]
        with suppress(ModelError):  # Without its cache, a model cannot count the matches.
            rule = replace(rule, matches=len(self._desk.model.rule_matches(self._desk.corpus, rule)))
        self._change_rules(same, [replace(same[0], weight=rule.weight) if same else rule])

    def edit_rules(self, rows: Rows, label: str | None) -> None:
        chosen = set(map(tuple, rows))
        old = [rule for rule in self._desk.model.rules if (str(rule.pattern), rule.label) in chosen]
        self._change_rules(
            old, [] if label is None else [replace(r, label=self._checked(label)) for r in old]
        )

    def undo_edit(self, kind: str) -> None:
        if not self._undoings.get(kind):
            raise InputError("there is no edit to undo")
        self._undoings[kind][-1]()
        self._undoings[kind].pop()
        self._updater.notice_change()

    def _checked(self, label: str) -> str:
        if label not in [*self._desk.labels, OTHER]:
            raise InputError(f"the model has no label {label!r:.60}")
        return label

    def _change_rules(self, old: Sequence[Rule], new: Sequence[Rule]) -> None:
        displaced = self._swap_rules(old, new)
        self._undoings["rules"].append(partial(self._swap_rules, new, displaced))
        self._updater.notice_change()

    def _swap_rules(self, old: Sequence[Rule], new: Sequence[Rule]) -> list[Rule]:
        """Returns the rules that were taken out. Any that an update has brought meanwhile stay."""
        order = [*self._desk.labels, OTHER]
        with self._lock:
            rules, keys = self._desk.model.rules, {rule.key for rule in [*old, *new]}
            kept = [*(rule for rule in rules if rule.key not in keys), *{r.key: r for r in new}.values()]
            self._desk.replace_rules(sorted(kept, key=lambda rule: order.index(rule.label)))
        return [rule for rule in rules if rule.key in keys]
