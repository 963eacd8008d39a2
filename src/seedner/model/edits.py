"""What the changes in force add up to, and what they make of the names and rules that were learned."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from seedner.errors import some
from seedner.model.answers import Answer, spell_labels
from seedner.model.changes import Cell, Change, Comment, Deletion, Renaming, RuleChange, Withdrawal
from seedner.model.corrections import Corrections
from seedner.model.folder import LEXICON
from seedner.model.lexicon import LOWER, Entry, case_key
from seedner.model.listing import Listing
from seedner.records import OTHER
from seedner.rules.decision_list import Rule
from seedner.rules.patterns import Pattern

SHORT_FOR = "short_for"


class Edits:
    """Names are known by `case_key`. A decision whose label the model lacks waits for its return."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self.answers: dict[str, Answer] = {}
        """Oldest first. A row that was added to the lexicon, or relabelled there, is one too."""
        self.deletions: dict[str, Deletion] = {}
        self.rules: dict[tuple[str, str], RuleChange] = {}
        self.comments: dict[str, Comment] = {}
        self.cells: dict[str, dict[str, dict[str, str]]] = {}
        """By sheet, column and name."""
        self._corrected: dict[str, set[str]] = {}
        for change in changes:
            self._apply(change)

    def _apply(self, change: Change) -> None:
        match change:
            case Answer():
                earlier = self.answers.get(key := case_key(change.name))
                if change.label or earlier is None:  # A skip never erases a label.
                    self.answers.pop(key, None)
                    self.answers[key] = change
                if change.corrected:
                    self._corrected.setdefault(case_key(change.corrected), set()).add(key)
            case Withdrawal():
                if self.answers.pop(key := case_key(change.name), None) is None:
                    self._drop_corrections(key)
            case Deletion():
                answer = self.answers.get(key := case_key(change.name))
                if answer and answer.label and not answer.corrected:
                    del self.answers[key]
                self._drop_corrections(key)
                self.deletions[key] = change if change.seed else self.deletions.get(key, change)
            case RuleChange():
                self.rules[change.pattern, change.label.casefold()] = change
            case Cell():
                column = self.cells.setdefault(change.sheet, {}).setdefault(change.column, {})
                column[case_key(change.name)] = change.text
            case Comment(kept=True):
                self.comments[change.text] = change
            case Comment():
                self.comments.pop(change.text, None)
            case Renaming():
                old = change.old.casefold()
                for key, answer in self.answers.items():
                    if answer.label and answer.label.casefold() == old:
                        self.answers[key] = replace(answer, label=change.new)
                for rule in [self.rules.pop(key) for key in list(self.rules) if key[1] == old]:
                    if rule.weight or (rule.pattern, change.new.casefold()) not in self.rules:
                        self._apply(replace(rule, label=change.new))

    def _drop_corrections(self, right: str) -> None:
        for key in self._corrected.pop(right, ()):
            if key in self.answers and case_key(self.answers[key].corrected or "") == right:
                del self.answers[key]

    @cached_property
    def closed(self) -> frozenset[str]:
        """The `name_key` of each name that needs no further question."""
        return frozenset(key.removeprefix(LOWER) for key in [*self.deletions, *self.answers, *self._latest])

    def corrections(self, labels: Sequence[str]) -> Corrections:
        """Give each correction the label that its right name has now."""
        moved = [answer for answer in self.answers.values() if answer.corrected]
        entries = self.entries(labels) if moved else {}
        pairs = ((answer, entries.get(case_key(answer.corrected or ""))) for answer in moved)
        return Corrections([replace(answer, label=entry.label) for answer, entry in pairs if entry])

    def entries(self, labels: Sequence[str]) -> dict[str, Entry]:
        """Make the rows that the answers put in the lexicon."""
        spelled = spell_labels(labels)
        return {
            key: Entry(answer.corrected or answer.name, label, 1.0, 0, "answer", answer.id)
            for key, answer in self._latest.items()
            if (label := spelled.get(str(answer.label).casefold()))
        }

    def verdicts(self, listing: Listing, answers: dict[str, Entry]) -> Iterator[Entry | None]:
        """For each row, yield itself, the one of the `answers` that replaces it, or `None` if it goes."""
        wrong = {key for key, answer in self.answers.items() if answer.corrected and not answer.extends}
        listed = set(listing.keys)
        for entry, key in zip(listing.lexicon, listing.keys, strict=True):
            answer = answers.get(key)
            if answer is None and (entry.origin == "learned" or entry.any_case):
                # An answer on "Japan" covers a learned "JAPAN". One on "japan" covers both.
                wider = (
                    [key.lower(), LOWER + key.lower()] if entry.origin == "learned" else [LOWER + key.lower()]
                )
                answer = next(
                    (answers[k] for k in wider if k in answers and (k == wider[0] or k not in listed)), None
                )
            deletion = self.deletions.get(key)
            deleted = deletion is not None and (deletion.seed or entry.origin == "learned")
            yield answer or (None if deleted or key in wrong or entry.origin == "answer" else entry)

    def on(self, learned: Listing, labels: Sequence[str]) -> Listing:
        """Apply these edits. A name that the user typed is short for another only if the user said so."""
        lexicon = self._on_lexicon(learned, labels)
        typed = self.cells.get(LEXICON, {}).get(SHORT_FOR, {})
        short_forms = {}
        aliases = {
            (e.name, e.label) for e in learned.lexicon if e.origin == "seed" and e.name in learned.short_forms
        }
        for entry in lexicon if typed or learned.short_forms else ():
            known = entry.origin == "learned" or (entry.name, entry.label) in aliases
            full = learned.short_forms.get(entry.name) if known else None
            if full := (typed.get(case_key(entry.name), full) if typed else full):
                short_forms[entry.name] = full
        return Listing(lexicon, self._on_rules(learned.rules, labels), short_forms)

    def _on_lexicon(self, learned: Listing, labels: Sequence[str]) -> list[Entry]:
        """An answer takes the place, the count and the ID of the row that it overrules."""
        if not (self.answers or self.deletions):
            return [entry for entry in learned.lexicon if entry.origin != "answer"]
        answers = self.entries(labels)
        waiting, kept = set(answers.values()), []
        for entry, verdict in zip(learned.lexicon, self.verdicts(learned, answers), strict=True):
            if verdict is entry:
                kept.append(entry)
            elif verdict in waiting:
                waiting.remove(verdict)
                identifier = verdict.id or (entry.id if entry.label == verdict.label else None)
                same = entry.count and case_key(entry.name) == case_key(verdict.name)
                name = entry.name if same else verdict.name
                kept.append(
                    replace(verdict, name=name, count=entry.count, id=identifier, any_case=entry.any_case)
                )
        kept += [entry for entry in answers.values() if entry in waiting]
        order = {label: number for number, label in enumerate([*labels, OTHER])}
        return sorted(kept, key=lambda entry: (order[entry.label], entry.origin == "learned"))

    def _on_rules(self, learned: Sequence[Rule], labels: Sequence[str]) -> list[Rule]:
        """The user's own come first, and displace any learned rule that has the same pattern."""
        spelled, matches = spell_labels(labels), {rule.pattern: rule.matches for rule in learned}
        own = [
            Rule(
                pattern := Pattern.parse(text),
                spelled[label],
                change.weight,
                change.matches or matches.get(pattern, 0),
                "",
                "user",
            )
            for (text, label), change in self.rules.items()
            if change.own and change.weight and label in spelled
        ]
        displaced = {rule.pattern for rule in own}
        kept = []
        for rule in learned:
            change = self.rules.get((str(rule.pattern), rule.label.casefold()))
            if rule.pattern not in displaced and (weight := change.weight if change else rule.weight):
                kept.append(replace(rule, weight=weight))
        return [*own, *kept]

    def lessons(self, learned: Listing, labels: Sequence[str]) -> tuple[list[int], list[Entry]]:
        """Give what learning makes use of: the rows of seeds that are out, and the answers that are news."""
        answers = self.entries(labels)
        out, repeats = [], set()
        verdicts = self.verdicts(learned, answers) if self.answers or self.deletions else ()
        for row, (entry, verdict) in enumerate(zip(learned.lexicon, verdicts, strict=False)):
            if entry.origin == "seed" and verdict is not entry:
                if verdict is not None and verdict.label == entry.label:
                    repeats.add(verdict)
                else:
                    out.append(row)
        return out, [answer for answer in answers.values() if answer not in repeats]

    def digest(self, learned: Listing, labels: Sequence[str]) -> str:
        """Sum up the `lessons`, which shows whether a model has learned from all of them."""
        out, answers = self.lessons(learned, labels)
        both = [
            sorted((e.name, e.label) for e in each) for each in (answers, [learned.lexicon[n] for n in out])
        ]
        return hashlib.sha256(ascii(both).encode()).hexdigest()[:16] if out or answers else ""

    @property
    def regex_rules(self) -> list[RuleChange]:
        return [rule for rule in self.rules.values() if rule.weight and Pattern.parse(rule.pattern).regex]

    def waiting_rules(self, labels: Sequence[str]) -> list[RuleChange]:
        known = spell_labels(labels)
        return [
            rule for (_, label), rule in self.rules.items() if rule.own and rule.weight and label not in known
        ]

    def unused(self, labels: Sequence[str]) -> list[str]:
        """Remark on what a model with these labels cannot use."""
        known = spell_labels(labels)
        waiting = {
            "answers": [a.name for a in self.answers.values() if a.label and a.label.casefold() not in known],
            "rules": [rule.pattern for rule in self.waiting_rules(labels)],
        }
        return [
            f"{kind} that wait for their labels to return: {some(own)}"
            for kind, own in waiting.items()
            if own
        ]

    @cached_property
    def _latest(self) -> dict[str, Answer]:
        """The last word on each name that was given a label, directly or by a correction."""
        return {
            case_key(answer.corrected) if answer.corrected else key: answer
            for key, answer in self.answers.items()
            if answer.label is not None
        }
