"""`answers.csv`: the answers in force, oldest first."""

from collections.abc import Iterator, Sequence

from seedner.formats.source import Source
from seedner.model.answers import SKIP, Answer, check_answer
from seedner.model.changes import Change, Withdrawal
from seedner.model.folder import ANSWERS
from seedner.model.parts import Parts
from seedner.model.sheets.editions import Row
from seedner.model.sheets.sheet import (
    OWN,
    SheetContent,
    cell_changes,
    filled,
    own_cells,
    read_stamped,
    write_stamped,
)

NAME = ANSWERS
_COLUMNS = ("name", "answer", "corrected", "id")
_CELLS = ("name", "label", "corrected", "id")


def rows(parts: Parts) -> list[Row]:
    columns = parts.edits.cells.get(NAME, {})
    return [
        filled(dict(zip(_CELLS, row, strict=True))) | own_cells(columns, str(row[0])) | {OWN: "yes"}
        for row in _table(parts)
    ]


def write(parts: Parts, stamp: str) -> bytes:
    return write_stamped([_COLUMNS, *_table(parts)], parts.edits.cells.get(NAME, {}), stamp)


def read(source: Source, labels: Sequence[str]) -> SheetContent:
    return read_stamped(source, _COLUMNS)


def changes(old: Row, new: Row, labels: Sequence[str]) -> Iterator[Change]:
    name, label, corrected, identifier = map(new.get, _CELLS)
    if any(old.get(column) != new.get(column) for column in _CELLS):
        answered = name and (label or corrected not in (None, name))
        answer = check_answer(Answer(str(name), label, corrected, identifier), labels) if answered else None
        if old and not (answer and answer.label):
            yield Withdrawal(old["name"])
        if answer:
            yield answer
    yield from cell_changes(NAME, old, new, (*_CELLS, OWN))


def _table(parts: Parts) -> list[tuple[str | None, ...]]:
    return [(a.name, a.label or SKIP, a.corrected, a.id) for a in parts.edits.answers.values()]
