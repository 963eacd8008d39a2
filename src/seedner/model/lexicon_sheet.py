"""The lexicon as a table that people edit."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence

from seedner import limits
from seedner.errors import some
from seedner.formats.bulk import without_cycle_collection
from seedner.formats.columns import find_column
from seedner.formats.source import Source
from seedner.formats.tables import read_tables
from seedner.model.lexicon import Entry, learned_score
from seedner.records import OTHER

COLUMNS = ("name", "label", "score", "count", "origin", "id", "short_for")


def lexicon_rows(entries: Sequence[Entry], short_forms: Mapping[str, str]) -> Iterator[Sequence[object]]:
    yield COLUMNS
    for entry in entries:
        yield (
            entry.name,
            entry.label,
            entry.score,
            entry.count,
            entry.origin,
            entry.id,
            short_forms.get(entry.name),
        )


@without_cycle_collection()
def read_lexicon(
    source: Source, labels: Sequence[str], learned: Mapping[str, Collection[str]]
) -> tuple[list[Entry], dict[str, str]]:
    """The entries and short forms of a sheet that may have been edited.

    `learned` has each label's names as they were learned. Any other row that is not a seed was added or
    changed by the user, and becomes an answer with a score of 1.
    """
    tables = read_tables(source, _is_header)
    header = tables[0].find_header(_is_header) if tables else None
    if header is None:
        raise source.error(f"has lost its header; the first line is {','.join(COLUMNS)}")
    positions = [find_column(tables[0].rows[header][1], column) for column in COLUMNS]
    spelled = {label.casefold(): label for label in [*labels, OTHER]}
    entries, short_forms = [], {}
    for line, cells in tables[0].below(header):
        name, given, score, count, origin, identifier, full = [
            "" if at is None else cells[at] for at in positions
        ]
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
        origin, names = origin.casefold(), learned.get(label, ())
        number = int((count if count.isdecimal() else re.sub(r"[.,]0$|\D", "", count))[:18] or 0)
        if origin in ("learned", "") and (name in names or unicodedata.normalize("NFC", name) in names):
            entry = Entry(name, label, _score(score, source, line), number, "learned", identifier or None)
        else:
            entry = Entry(
                name, label, 1.0, number, "seed" if origin == "seed" else "answer", identifier or None
            )
        entries.append(entry)
        if full:
            short_forms[name] = full
    return entries, short_forms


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
