"""All that the user decided after giving the seeds. It outlives any one model in a folder."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from seedner.errors import some
from seedner.model.answers import Answer
from seedner.model.corrections import Corrections
from seedner.model.lexicon import Entry
from seedner.records import OTHER
from seedner.rules.decision_list import Rule
from seedner.text.matching import name_key


@dataclass(frozen=True)
class Edits:
    """Names are known by `name_key`, and rules by `Rule.key`."""

    answers: Mapping[str, Answer] = field(default_factory=dict)
    """Oldest first. A row that was added to the lexicon, or relabelled there, is one too."""
    deleted_names: frozenset[str] = frozenset()
    """Learned names that are not to be listed. A later seed or answer may still list one."""
    deleted_seeds: frozenset[str] = frozenset()
    rules: Sequence[Rule] = ()
    """Those added, relabelled or given another weight."""
    deleted_rules: frozenset[str] = frozenset()
    comments: Sequence[str] = ()
    """The user's own lines of comment among the rules."""
    cells: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """What was typed beside names in the lexicon, by column and then by name."""
    folder: Path | None = field(default=None, compare=False)
    """Where these were read."""
    unsaved: frozenset[str] = field(default=frozenset(), compare=False)
    """The answers given since."""

    def answering(self, answers: Iterable[Answer]) -> "Edits":
        """With further answers, each in place of any earlier one on its name."""
        new = {name_key(answer.name): answer for answer in answers}
        old = {key: answer for key, answer in self.answers.items() if key not in new}
        return replace(self, answers=old | new, unsaved=self.unsaved | set(new))

    def deleting(self, names: Iterable[str], seeds: Iterable[str] = ()) -> "Edits":
        """Without these rows of the lexicon, or the answers that made them. A deleted block only unblocks."""
        keys = set(map(name_key, names))
        answers = {
            key: answer
            for key, answer in self.answers.items()
            if answer.label is None or name_key(answer.corrected or answer.name) not in keys
        }
        unblocked = {key for key, answer in self._latest.items() if answer.label == OTHER}
        return replace(
            self,
            answers=answers,
            deleted_names=self.deleted_names | (keys - unblocked),
            deleted_seeds=self.deleted_seeds | set(map(name_key, seeds)),
        )

    def restoring(self, keys: frozenset[str], earlier: "Edits") -> "Edits":
        """With these names as they were in the `earlier` edits."""
        answers = {key: answer for key, answer in self.answers.items() if key not in keys}
        answers |= {
            key: answer
            for key, answer in earlier.answers.items()
            if key in keys or (answer.corrected and name_key(answer.corrected) in keys and key not in answers)
        }
        return replace(
            self,
            answers=answers,
            deleted_names=(self.deleted_names - keys) | (earlier.deleted_names & keys),
            deleted_seeds=(self.deleted_seeds - keys) | (earlier.deleted_seeds & keys),
        )

    def merged(self, saved: "Edits") -> "Edits":
        """With those now in a folder. If these came from that folder, it knows better what was withdrawn."""
        if saved.folder != self.folder:
            saved = Edits(
                {**self.answers, **saved.answers},
                self.deleted_names | saved.deleted_names,
                self.deleted_seeds | saved.deleted_seeds,
                tuple({rule.key: rule for rule in [*self.rules, *saved.rules]}.values()),
                self.deleted_rules | saved.deleted_rules,
                tuple(dict.fromkeys([*self.comments, *saved.comments])),
                {c: {**self.cells.get(c, {}), **saved.cells.get(c, {})} for c in [*self.cells, *saved.cells]},
            )
        return saved.answering(answer for key, answer in self.answers.items() if key in self.unsaved)

    @cached_property
    def closed(self) -> frozenset[str]:
        """The names that need no further question."""
        return self.deleted_names.union(self.answers, self._latest)

    @cached_property
    def corrections(self) -> Corrections:
        """Each with the label that its right name has now."""
        moved = [answer for answer in self.answers.values() if answer.corrected]
        latest = self._latest if moved else {}
        return Corrections([replace(a, label=latest[name_key(a.corrected or "")].label) for a in moved])

    @cached_property
    def lessons(self) -> str:
        """A digest of what learning makes use of, which shows whether a model has learned from all of it."""
        lessons = [
            *(
                (answer.name, answer.label, answer.corrected)
                for answer in self.answers.values()
                if answer.label
            ),
            *sorted(self.deleted_seeds),
            *sorted((rule.key, rule.weight) for rule in self.rules if rule.origin == "user"),
        ]
        return hashlib.sha256(ascii(lessons).encode()).hexdigest()[:16] if lessons else ""

    def entries(self, labels: Collection[str]) -> dict[str, Entry]:
        """The rows that the answers put in the lexicon. One whose label is gone waits for its return."""
        return {
            key: Entry(answer.corrected or answer.name, answer.label, 1.0, 0, "answer", answer.id)
            for key, answer in self._latest.items()
            if answer.label == OTHER or (answer.label is not None and answer.label in labels)
        }

    def on_lexicon(self, lexicon: Sequence[Entry], labels: Collection[str]) -> list[Entry]:
        """An answer takes the place, the count and the ID of the row that it overrules."""
        answers = self.entries(labels)
        wrong = {key for key, answer in self.answers.items() if answer.corrected}
        if not (answers or wrong or self.deleted_names or self.deleted_seeds):
            return list(lexicon)
        dropped = {"learned": self.deleted_names | wrong, "seed": self.deleted_seeds | wrong, "answer": wrong}
        kept, waiting = [], dict(answers)
        for entry in lexicon:
            if (key := name_key(entry.name)) in waiting:
                answer = waiting.pop(key)
                name = entry.name if entry.count else answer.name
                identifier = answer.id or (entry.id if entry.label == answer.label else None)
                kept.append(replace(answer, name=name, count=entry.count, id=identifier))
                continue
            # An answer on "Japan" covers a learned "JAPAN" too.
            covered = entry.origin == "learned" and key.isupper() and key.lower() in answers
            if not (covered or key in answers or key in dropped[entry.origin]):
                kept.append(entry)
        return [*kept, *waiting.values()]

    def on_rules(self, rules: Sequence[Rule], labels: Collection[str]) -> list[Rule]:
        """The user's own come first, and displace any learned rule that has the same pattern."""
        own = {rule.key: rule for rule in self.rules if rule.label == OTHER or rule.label in labels}
        patterns = {rule.pattern for rule in own.values() if rule.origin == "user"}
        learned = [
            own.get(rule.key, rule)
            for rule in rules
            if rule.pattern not in patterns and rule.key not in self.deleted_rules
        ]
        kept = {rule.key for rule in learned}
        return [*(rule for key, rule in own.items() if key not in kept), *learned]

    def unused(self, labels: Collection[str]) -> list[str]:
        """Remarks on what a model with these labels cannot use."""
        known = {*labels, OTHER, None}
        notes = []
        if names := [answer.name for answer in self.answers.values() if answer.label not in known]:
            notes.append(f"kept in answers.csv but not used, as their labels are gone: {some(names)}")
        if rules := [rule.key for rule in self.rules if rule.label not in known]:
            notes.append(f"kept in rules.txt as comments, as their labels are gone: {some(rules)}")
        return notes

    @cached_property
    def _latest(self) -> dict[str, Answer]:
        """The last word on each name that was given a label, directly or by a correction."""
        return {
            name_key(answer.corrected) if answer.corrected else key: answer
            for key, answer in self.answers.items()
            if answer.label is not None
        }
