"""The kinds of change that a decision is made of. `model.edits` says what each one does."""

from dataclasses import dataclass, fields
from typing import Any

from seedner.model.answers import Answer
from seedner.model.lexicon import case_key
from seedner.rules.decision_list import ARROW


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """Takes back the answer on a name, which is then as it was given or learned."""

    name: str

    def __str__(self) -> str:
        return f"withdrew the answer on {self.name}"


@dataclass(frozen=True, slots=True)
class Deletion:
    """Takes a name out of the lexicon, and keeps it from being learned again."""

    name: str
    seed: bool = False
    """Whether a seed goes too. Otherwise a later seed may list the name again."""

    def __str__(self) -> str:
        return f"deleted {self.name}"


@dataclass(frozen=True, slots=True)
class RuleChange:
    """Adds a rule, or sets its weight."""

    pattern: str
    label: str
    weight: float | None
    """`None` deletes the rule."""
    own: bool = True
    """Whether the user wrote it. A learned rule with another weight still holds only in rules mode."""
    matches: int = 0

    def __str__(self) -> str:
        rule = f"the rule {self.pattern} {ARROW} {self.label}"
        return f"deleted {rule}" if self.weight is None else f"set {rule} {self.weight:g}"


@dataclass(frozen=True, slots=True)
class Cell:
    """Sets what stands beside a name in a sheet's column, or clears it."""

    sheet: str
    column: str
    name: str
    text: str

    def __str__(self) -> str:
        return f"set {self.column} of {self.name} to {self.text!r}"


@dataclass(frozen=True, slots=True)
class Comment:
    """Adds or removes a line of comment among the rules."""

    text: str
    kept: bool = True

    def __str__(self) -> str:
        return f"{'added' if self.kept else 'removed'} the comment {self.text}"


@dataclass(frozen=True, slots=True)
class Renaming:
    """Moves the earlier answers and rules of a label to another. The model is changed along with it."""

    old: str
    new: str

    def __str__(self) -> str:
        return f"renamed {self.old} to {self.new}"


Change = Answer | Withdrawal | Deletion | RuleChange | Cell | Comment | Renaming

_KINDS: dict[type[Change], str] = {
    Answer: "answer",
    Withdrawal: "withdrawal",
    Deletion: "deletion",
    RuleChange: "rule",
    Cell: "cell",
    Comment: "comment",
    Renaming: "renaming",
}
"""These names, and those of the fields, are part of the saved format."""
_CLASSES = {kind: cls for cls, kind in _KINDS.items()}


def subject_of(change: Change) -> tuple[str, ...]:
    """Say what a change is about. Of two changes with one subject, the later holds."""
    match change:
        case RuleChange():
            return "rule", change.pattern, change.label.casefold()
        case Cell():
            return "cell", change.sheet, change.column, case_key(change.name)
        case Comment():
            return "comment", change.text
        case Renaming():
            return "label", change.old.casefold()
    return "name", case_key(change.name)


def change_to_json(change: Change) -> dict[str, Any]:
    return {"kind": _KINDS[type(change)]} | {name: getattr(change, name) for name in change.__slots__}


def change_from_json(saved: dict[str, Any]) -> Change:
    change = _CLASSES[saved.pop("kind")](**saved)
    for field in fields(change):
        if not isinstance(getattr(change, field.name), field.type):  # type: ignore[arg-type]
            raise TypeError(f"the {field.name} of {change!r:.100} has the wrong type")
    return change
