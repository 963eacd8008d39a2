"""The record of all that the user decided. It only grows, and it outlives any one model in a folder."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from seedner.errors import InputError, some
from seedner.model.changes import Change, Renaming, change_from_json, change_to_json, subject_of
from seedner.model.edits import Edits

IN_MEMORY, COPIED = "python", "another model"
"""The sources of decisions that were not made in the folder that holds them."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One act of the user's, such as an answer or the saving of a sheet, which is undone as a whole."""

    number: int
    """Its place in the record, from 1."""
    source: str
    """The command, page or sheet that it came through."""
    changes: tuple[Change, ...] = ()
    edition: str = ""
    """Which edition of its source the user had before them."""
    held: str = ""
    """Why it looks like an accident. It then has no effect, and waits to be confirmed."""
    undoes: int = 0

    def __str__(self) -> str:
        if not self.changes:
            return f"undid decision {self.undoes}"
        more = f" and {len(self.changes) - 3:,} more" * (len(self.changes) > 3)
        return "; ".join(map(str, self.changes[:3])) + more

    def to_json(self) -> dict[str, Any]:
        filled = {key: value for key, value in vars(self).items() if value}
        return filled | {"changes": list(map(change_to_json, self.changes))}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Decision":
        changes = tuple(map(change_from_json, saved.pop("changes")))
        return cls(**saved, changes=changes)


@dataclass(frozen=True)
class Record:
    """Decisions, oldest first."""

    decisions: tuple[Decision, ...] = ()
    folder: Path | None = field(default=None, compare=False)
    """Where it was read."""

    @cached_property
    def standing(self) -> list[Decision]:
        """List those that are not undone. To undo an undo brings a decision back."""
        undone = set()
        for decision in reversed(self.decisions):
            if decision.number not in undone:
                undone.add(decision.undoes)
        return [decision for decision in self.decisions if decision.number not in undone]

    @cached_property
    def changes(self) -> list[Change]:
        """List the changes in force, oldest first."""
        return [change for decision in self.standing if not decision.held for change in decision.changes]

    @cached_property
    def edits(self) -> Edits:
        return Edits(self.changes)

    def adding(self, source: str, changes: Iterable[Change], edition: str = "", held: str = "") -> "Record":
        """Add a decision, unless it has no change.

        A sheet may be saved again and again from one `edition`, and gives each of its changes only once.
        """
        earlier = (d for d in self.decisions if (d.source, d.edition) == (source, edition) and edition)
        taken = [change for d in earlier if bool(d.held) == bool(held) for change in d.changes]
        new = tuple(changes)
        if taken:
            before, now = ({subject_of(change): change for change in each} for each in (taken, new))
            new = tuple(c for c in new if before.get(subject := subject_of(c)) != now[subject])
        return self._with(source=source, changes=new, edition=edition, held=held) if new else self

    def adding_in_memory(self, changes: Sequence[Change]) -> "Record":
        """Add a decision that reaches a folder only when the model is saved, and then only once."""
        digest = hashlib.sha256(ascii((len(self.decisions), changes)).encode()).hexdigest()
        return self.adding(IN_MEMORY, changes, digest[:12])

    def undoing(self, source: str, number: int | None = None) -> "Record":
        """Undo a decision, by default the latest in force."""
        if number is None:
            if not (numbers := [d.number for d in self.standing if d.changes and not d.held]):
                raise InputError("there is no decision to undo")
            number = numbers[-1]
        elif number not in (decision.number for decision in self.standing):
            cause = "is undone already" if number in range(1, len(self.decisions) + 1) else "does not exist"
            raise InputError(f"decision {number} {cause}; `seedner decisions` lists them")
        if any(isinstance(change, Renaming) for change in self.decisions[number - 1].changes):
            raise InputError(
                f"decision {number} renamed a label, which undo cannot take back; use "
                "`seedner labels --rename`, or give the number of another decision"
            )
        return self._with(source=source, undoes=number)

    def confirming(self) -> "Record":
        """Apply the latest decision that was held back."""
        if not (held := [decision for decision in self.standing if decision.held]):
            raise InputError("no change is waiting to be confirmed")
        last = held[-1]
        return self._with(source=last.source, changes=last.changes, edition=last.edition, undoes=last.number)

    def joining(self, other: "Record") -> "Record":
        """Add what a model that is saved over this record brings. The folder knows best what was undone."""
        if other.folder != self.folder and not self.decisions:
            return replace(other, folder=self.folder)
        joined = self
        if other.folder != self.folder:
            decided = {subject_of(change) for decision in self.decisions for change in decision.changes}
            joined = joined.adding(COPIED, [c for c in other.changes if subject_of(c) not in decided])
        for decision in other.standing:
            if decision.source == IN_MEMORY:
                joined = joined.adding(IN_MEMORY, decision.changes, decision.edition)
        return joined

    def remarks(self, since: int, folder: Path) -> list[str]:
        """Say which of the decisions after the first `since` were held back, and how to confirm them."""
        return [
            f"{d.source}: {d.held}, which looks like an accident, so that was not applied "
            f"({some(d.changes, 2)}); if you meant it, run `seedner answer {folder} --confirm`"
            for d in self.standing
            if d.held and d.number > since
        ]

    def _with(self, **decision: Any) -> "Record":
        return replace(
            self, decisions=(*self.decisions, Decision(number=len(self.decisions) + 1, **decision))
        )
