"""The page's calls that change the model. Each returns once its decision is on disk, and says what it did."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from seedner.active.session import Session
from seedner.errors import InputError, ModelError, some
from seedner.model.answers import Answer, check_answer
from seedner.model.changes import Change, Deletion, RuleChange
from seedner.model.folder import UnwritableError, locked
from seedner.model.lexicon import case_key
from seedner.model.sheets import lexicon_sheet
from seedner.review.updater import Updater
from seedner.review.view_handlers import Reply, typed_rule
from seedner.rules.rule_file import check_label
from seedner.text.matching import name_key

Rows = list[tuple[str, str]]
"""Names or patterns, each with its label."""

_LISTED = 12


class Gate:
    """Lets one edit through at a time, and none after a failed write or a stop."""

    def __init__(self) -> None:
        self.failure: str | None = None
        self._stopped, self._lock = False, threading.Lock()

    def stop(self) -> None:
        """Wait for any edit that is under way."""
        with self._lock:
            self._stopped = True

    @contextmanager
    def passing(self) -> Iterator[None]:
        with self._lock:
            if refusal := ("seedner review was stopped" if self._stopped else self.failure):
                raise ModelError(refusal)
            try:
                yield
            except UnwritableError as error:
                self.failure = str(error)
                raise


class EditHandlers:
    """Each public method is a call. A label of `None` skips a question, and deletes a name or a rule."""

    def __init__(self, session: Session, updater: Updater, gate: Gate) -> None:
        self._session, self._updater, self._gate = session, updater, gate

    def status(self, revision: str | None) -> Reply:
        """Say how things stand, with the latest decisions unless the page has this `revision` of them."""
        session, now = self._session, str(self._session.revision())
        reply: Reply = {"revision": now, "stale": (stale := session.stale), "failure": self._gate.failure}
        reply |= {"problem": stale and self._updater.problem, "notes": session.notes}
        if revision != now:
            record = session.record
            standing = [d for d in record.standing if d.changes and not d.held]
            labelled = sum(answer.label is not None for answer in record.edits.answers.values())
            reply["record"] = {
                "length": len(record.decisions),
                "answered": labelled,
                "skipped": len(record.edits.answers) - labelled,
                "latest": [{"number": d.number, "text": str(d)} for d in standing[: -_LISTED - 1 : -1]],
            }
        return reply

    def resume(self) -> None:
        self._gate.failure = None

    def answer(self, name: str, label: str | None, corrected: str | None) -> Reply:
        """Answer a question, unless that was done meanwhile in another tab or program."""
        with self._editing():
            answer = check_answer(Answer(name, label, corrected), self._session.labels)
            if name_key(name) in self._session.record.edits.closed:
                return {
                    "said": f"{name} was decided elsewhere meanwhile, and stays so. Edit it under Lexicon."
                }
            return self._decide([answer], f"{answer}.")

    def undo(self, number: int | None, opened: int, own: list[int]) -> Reply:
        """Undo a decision: by default the latest that is this tab's `own`, or older than the tab."""
        with self._editing():
            numbers = [d.number for d in self._session.record.standing if d.changes and not d.held]
            if not (number := number or max((n for n in numbers if n <= opened or n in own), default=0)):
                raise InputError("this tab has no decision to undo")
            undone = self._session.undo(number)
            names = [change.name for change in undone.changes if isinstance(change, Answer)]
            reopened = len(names) == 1 and name_key(names[0]) not in self._session.record.edits.closed
            return {"said": f"Undone: {undone}.", "reopened": names[0] if reopened else None}

    def add_name(self, text: str, label: str) -> Reply:
        return self.edit_names([(text, "")], label)

    def edit_names(self, rows: Rows, label: str | None) -> Reply:
        with self._editing():
            model, names = self._session.model, list(dict.fromkeys(name for name, _ in rows))
            keys = set(map(case_key, names))
            listed = [entry for entry in model.lexicon if case_key(entry.name) in keys]
            if label is not None:
                answers = [check_answer(Answer(name, label), model.labels) for name in names]
                before = some(dict.fromkeys(entry.label for entry in listed)) or "not listed"
                return self._decide(answers, f"{some(names, 3)}: was {before}, now {label}.")
            changes = [
                c for row in lexicon_sheet.rows(model, listed) for c in lexicon_sheet.changes(row, {}, ())
            ]
            said = f"Took {some(names, 3)} out of the lexicon."
            if not any(isinstance(change, Deletion) for change in changes):
                said = f"Unblocked {some(names, 3)}."
            elif model.tagger or model.rules:
                said += " The model may still tag it from its context; to stop that, relabel it OTHER."
            return self._decide(changes, said)

    def add_rule(self, text: str, label: str, weight: float) -> Reply:
        """Add a rule as the user's own, in place of any with the same pattern and label."""
        with self._editing():
            model = self._session.model
            rule = typed_rule(text, label, weight, model.labels)
            change, remark = RuleChange(str(rule.pattern), rule.label, rule.weight), ""
            with suppress(ModelError):  # Without its cache, a model cannot count the matches.
                change = replace(change, matches=len(model.rule_matches(self._session.corpus, rule)))
                remark = (
                    ""
                    if change.matches
                    else f" It matches nothing in the documents. {rule.pattern.explain()}"
                )
            return self._decide([change], f"Added {rule.key} {rule.weight:g}.{remark}") | {
                "text": change.pattern
            }

    def edit_rules(self, rows: Rows, label: str | None) -> Reply:
        with self._editing():
            model = self._session.model
            rules = {(str(rule.pattern), rule.label): rule for rule in model.rules}
            changes = [RuleChange(pattern, old, None) for pattern, old in rows if (pattern, old) in rules]
            for pattern, old in rows if label else ():
                rule = rules.get((pattern, old)) or typed_rule(pattern, old, 1, model.labels)
                new = check_label(str(label), model.labels)
                changes.append(RuleChange(str(rule.pattern), new, rule.weight, matches=rule.matches))
            patterns, before = some((row[0] for row in rows), 3), some(dict.fromkeys(row[1] for row in rows))
            return self._decide(changes, f"{patterns}: was {before}, now {label or 'deleted'}.")

    @contextmanager
    def _editing(self) -> Iterator[None]:
        with self._gate.passing(), locked(self._session.path):
            yield
        self._updater.notice_change()

    def _decide(self, changes: Sequence[Change], said: str) -> Reply:
        decision = self._session.decide(changes)
        return {"number": decision.number, "said": said} if decision else {"said": "Nothing changed."}
