"""`lexicon.csv`: the lexicon as a table that people edit."""

from collections.abc import Iterator, Sequence

from seedner.errors import InputError, some
from seedner.formats.source import Source
from seedner.model.answers import Answer, check_answer, spell_labels
from seedner.model.changes import Change, Deletion, Withdrawal
from seedner.model.edits import SHORT_FOR
from seedner.model.folder import LEXICON
from seedner.model.lexicon import Entry, case_key
from seedner.model.listing import Listing
from seedner.model.parts import Parts
from seedner.model.sheets.editions import Row
from seedner.model.sheets.sheet import (
    SheetContent,
    cell_changes,
    filled,
    own_cells,
    read_stamped,
    write_stamped,
)
from seedner.records import OTHER

NAME = LEXICON
COLUMNS = ("name", "label", "score", "count", "origin", "id", SHORT_FOR)
_KIND = "\tkind"
"""What deleting the row must do: take back a block, or delete a seed too."""


def lexicon_rows(listing: Listing) -> Iterator[Sequence[object]]:
    yield COLUMNS
    for e in listing.lexicon:
        yield e.name, e.label, e.score, e.count, e.origin, e.id, listing.short_forms.get(e.name)


def rows(parts: Parts, entries: Sequence[Entry] | None = None) -> list[Row]:
    learned, columns = parts.learned, _own_columns(parts)
    pairs = zip(learned.lexicon, learned.keys, strict=True) if parts.edits.answers else ()
    seeds = {key for entry, key in pairs if entry.origin == "seed"}

    def kind(entry: Entry) -> str:
        if entry.origin != "answer":
            return "seed" * (entry.origin == "seed")
        return "block" if entry.label == OTHER else "seed" * (case_key(entry.name) in seeds)

    return [
        filled(
            {
                "name": e.name,
                "label": e.label,
                "id": e.id,
                SHORT_FOR: parts.short_forms.get(e.name),
                _KIND: kind(e),
            }
        )
        | own_cells(columns, e.name)
        for e in (parts.lexicon if entries is None else entries)
    ]


def write(parts: Parts, stamp: str) -> bytes:
    return write_stamped(lexicon_rows(parts.listing), _own_columns(parts), stamp)


def read(source: Source, labels: Sequence[str]) -> SheetContent:
    return read_stamped(source, COLUMNS, COLUMNS[2:5])


def changes(old: Row, new: Row, labels: Sequence[str]) -> Iterator[Change]:
    if not new:
        kind = old.get(_KIND)
        yield Withdrawal(old["name"]) if kind == "block" else Deletion(old["name"], seed=kind == "seed")
        return
    # To say what a name is short for vouches for the name, which then stays whatever is learned later.
    vouched = new.get(SHORT_FOR) not in (None, old.get(SHORT_FOR))
    if vouched or any(old.get(column) != new.get(column) for column in ("label", "id")):
        if (label := new.get("label", "")).casefold() not in spell_labels(labels):
            raise InputError(
                f"{new['name']!r:.60} has {f'the label {label!r:.60}' if label else 'no label'}; use "
                f"{some(labels, 20)}, or {OTHER} to block it; a new label needs seeds and learning again"
            )
        yield check_answer(Answer(new["name"], label, id=new.get("id")), labels)
    yield from cell_changes(NAME, old, new, ("name", "label", "id", _KIND))


def _own_columns(parts: Parts) -> dict[str, dict[str, str]]:
    return {column: cells for column, cells in parts.edits.cells.get(NAME, {}).items() if column != SHORT_FOR}
