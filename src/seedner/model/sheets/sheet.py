"""What every editable file offers, and what the two tables among them share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from seedner.formats.bulk import without_cycle_collection
from seedner.formats.columns import find_column
from seedner.formats.source import Source
from seedner.formats.tables import read_tables, to_csv
from seedner.model.changes import Cell, Change
from seedner.model.lexicon import case_key
from seedner.model.parts import Parts
from seedner.model.sheets.comparison import Line
from seedner.model.sheets.editions import Row

EDITION = "edition"
OWN = "\town"
"""Marks a row that is the user's work."""


@dataclass(frozen=True)
class SheetContent:
    """A sheet as it was read."""

    lines: list[Line]
    stamps: list[str]
    """Any that it carries."""


class Sheet(Protocol):
    """A module that writes a model into one file, and reads edits of that file as changes."""

    NAME: str

    def rows(self, parts: Parts) -> list[Row]:
        """Give what `write` shows that a user can decide something by."""

    def write(self, parts: Parts, stamp: str) -> bytes: ...

    def read(self, source: Source, labels: Sequence[str]) -> SheetContent: ...

    def changes(self, old: Row, new: Row, labels: Sequence[str]) -> Iterable[Change]:
        """Say what it means that a row changed so. An empty one was added or removed."""


def filled(row: Mapping[str, str | None]) -> Row:
    return {column: cell for column, cell in row.items() if cell}


def own_cells(columns: Mapping[str, Mapping[str, str]], name: str) -> Row:
    key = case_key(name) if columns else ""
    return filled({column: cells.get(key) for column, cells in columns.items()})


def write_stamped(
    table: Iterable[Sequence[object]], columns: Mapping[str, Mapping[str, str]], stamp: str
) -> bytes:
    """Write a table whose rows start with a name, with the stamp and then the user's own columns."""
    own = {column: cells for column, cells in columns.items() if any(cells.values())}
    header, *rows = table
    stamped = ((*row, stamp, *map(own_cells(own, str(row[0])).get, own)) for row in rows)
    return to_csv([(*header, EDITION, *own), *stamped])


@without_cycle_collection()
def read_stamped(source: Source, columns: Sequence[str], derived: Sequence[str] = ()) -> SheetContent:
    """Undo `write_stamped`. The first two `columns` are the name and the label; `derived` are not read."""

    def is_header(cells: list[str]) -> bool:
        return all(find_column(cells, column) is not None for column in columns[:2])

    if not (tables := read_tables(source, is_header)):
        return SheetContent([], [])
    if (header := tables[0].find_header(is_header)) is None:
        raise source.error(f"has lost its header; the first line is {','.join(columns)}")
    headers = tables[0].rows[header][1]
    places = {find_column(headers, column): column for column in (*columns, EDITION)}
    places[find_column(headers, columns[1])] = "label"
    named = [places.get(at, header) for at, header in enumerate(headers)]
    read, stamps = [], []
    for number, cells in tables[0].below(header):
        row = {column: cell for column, cell in zip(named, cells, strict=True) if column}
        ours = [row.pop(column, "") for column in (EDITION, *derived)]
        stamps.append(ours[0])
        if row["label"] or not row["name"].startswith("# "):
            read.append((number, row, any(ours)))
    marked = any(ours for _, _, ours in read)
    return SheetContent([Line(number, row, marked and not ours) for number, row, ours in read], stamps)


def cell_changes(sheet: str, old: Row, new: Row, ours: Sequence[str]) -> Iterator[Cell]:
    """Yield the changes outside `ours`. A deleted row keeps its cells, for the day that it returns."""
    for column in old | new if new else ():
        if column not in ours and old.get(column) != new.get(column):
            yield Cell(sheet, column, new["name"], new.get(column, ""))
