"""The lexicon as a table that people edit."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from seedner import limits
from seedner.errors import some
from seedner.formats.bulk import without_cycle_collection
from seedner.formats.columns import find_column
from seedner.formats.source import Source
from seedner.formats.tables import read_tables
from seedner.model.lexicon import Entry, EntryOrigin, learned_score
from seedner.records import OTHER

SHORT_FOR = "short_for"
COLUMNS = ("name", "label", "score", "count", "origin", "id", SHORT_FOR)

Written = Mapping[str, Mapping[str, Mapping[str, str | None]]]
"""The rows as they were saved: by label, origin and name, the ID."""


@dataclass(frozen=True)
class Sheet:
    """A lexicon that may have been edited."""

    entries: list[Entry]
    changed: list[Entry]
    """Those that the user added or changed, which count as answers."""
    cells: dict[str, dict[str, str]]
    """The filled cells of `short_for` and of any columns of the user's own, by column and then by name."""


def lexicon_rows(
    entries: Sequence[Entry],
    short_forms: Mapping[str, str],
    own: Mapping[str, Mapping[str, str]] | None = None,
) -> Iterator[Sequence[object]]:
    """`own` are the user's columns."""
    columns = {**(own or {}), SHORT_FOR: short_forms}
    headers = [SHORT_FOR, *(header for header in columns if header != SHORT_FOR)]
    yield (*COLUMNS, *headers[1:])
    for entry in entries:
        cells = [columns[header].get(entry.name) for header in headers]
        yield entry.name, entry.label, entry.score, entry.count, entry.origin, entry.id, *cells


def as_written(entries: Sequence[Entry]) -> Written:
    written: dict[str, dict[str, dict[str, str | None]]] = {}
    for entry in entries:
        written.setdefault(entry.label, {}).setdefault(entry.origin, {})[entry.name] = entry.id
    return written


@without_cycle_collection()
def read_lexicon(source: Source, labels: Sequence[str], written: Written) -> Sheet:
    """A row that is not among the `written` ones is the user's, and has a score of 1."""
    tables = read_tables(source, _is_header)
    header = tables[0].find_header(_is_header) if tables else None
    if header is None:
        raise source.error(f"has lost its header; the first line is {','.join(COLUMNS)}")
    headers = tables[0].rows[header][1]
    *positions, short_for = [find_column(headers, column) for column in COLUMNS]
    free = {
        at: SHORT_FOR if at == short_for else name for at, name in enumerate(headers) if at not in positions
    }
    spelled = {label.casefold(): label for label in [*labels, OTHER]}
    sheet = Sheet([], [], {column: {} for column in free.values() if column})
    for line, cells in tables[0].below(header):
        name, given, score, count, stated, identifier = ["" if at is None else cells[at] for at in positions]
        if not name or (not given and name.startswith("# ")):
            continue
        if len(name) > limits.NAME_CHARACTERS:
            raise source.error(f"a name is past the limit of {limits.NAME_CHARACTERS:,} characters", line)
        if (label := spelled.get(given.casefold())) is None:
            problem = f"the label {given!r}" if given else "no label"
            raise source.error(
                f"{name!r:.60} has {problem}; use {some(labels, 20)}, or {OTHER} to block it; "
                "a new label needs seeds and learning again",
                line,
            )
        number = int((count if count.isdecimal() else re.sub(r"[.,]0$|\D", "", count))[:18] or 0)
        # Under a column of origins, an empty cell shows a row that was typed.
        typed = not stated and not score and positions[4] is not None
        origin = None if typed else _origin(name, stated.casefold(), identifier, written.get(label, {}))
        certainty = _score(score, source, line) if origin == "learned" else 1.0
        sheet.entries.append(Entry(name, label, certainty, number, origin or "answer", identifier or None))
        if origin is None:
            sheet.changed.append(sheet.entries[-1])
        for at, column in free.items():
            if cells[at] and column:
                sheet.cells[column][name] = cells[at]
    return sheet


def _origin(
    name: str, stated: str, identifier: str, written: Mapping[str, Mapping[str, str | None]]
) -> EntryOrigin | None:
    """That of the saved row which this one repeats, if any."""
    origins: tuple[EntryOrigin, ...] = ("learned", "seed", "answer")
    for origin in origins:
        if stated in (origin, "") and (rows := written.get(origin)):
            saved = name if name in rows else unicodedata.normalize("NFC", name)
            # Spreadsheets drop the zeros before a number, which is no edit.
            if saved in rows and identifier.lstrip("0") in ("", (rows[saved] or "").lstrip("0")):
                return origin
    return None


def _is_header(cells: list[str]) -> bool:
    return find_column(cells, "name") is not None and find_column(cells, "label") is not None


def _score(cell: str, source: Source, line: int) -> float:
    try:
        score = float(cell.replace(",", ".").removesuffix("%") or 1) / (100 if cell.endswith("%") else 1)
    except ValueError:
        score = -1
    if not 0 <= score <= 1:
        raise source.error(f"the score {cell!r} must be a number from 0 to 1", line)
    return learned_score(score)
