"""Seeds from a table: name and label columns, a column a label, chosen columns, or a bare list."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from seedner.errors import some
from seedner.formats.columns import NUMBER_OR_DATE, find_column, header_key
from seedner.formats.source import Source
from seedner.formats.tables import HEADER_WITHIN, Table, is_rule, is_workbook, read_tables
from seedner.records import Seed

NAMES = frozenset(
    {"name", "names", "term", "terms", "seed", "seeds", "entity", "entityname", "text", "phrase"}
)
LABELS = frozenset({"label", "labels", "type", "entitytype", "entitylabel", "category", "class", "tag"})
IDS = frozenset({"identifier", "entityid", "conceptid", "kbid", "cui", "qid", "code", "symbol", "ticker"})
_ALIASES = frozenset({"alias", "synonym", "synonyms"})
_REMARKS = frozenset({"note", "notes", "remark", "remarks", "comment", "comments"})
_TITLE = re.compile(r"\b(?:lists?|report|export|seeds?|names|draft|version|updated)\b|^List of ")
_HOW = "give the names' column with --column and their label with --label"


@dataclass(frozen=True, kw_only=True)
class Layout:
    """What the user said about a list, beyond what it says itself."""

    label: str | None = None
    columns: Mapping[str, str | None] = field(default_factory=dict)
    """The headers of the columns to take, each with its label or `None`."""
    id_column: str | None = None

    def is_header(self, cells: list[str]) -> bool:
        if self.columns:
            return all(find_column(cells, column) is not None for column in self.columns)
        if self.label is not None:
            return self.name_column(cells) is not None
        return self.name_column(cells) is not None and find_column(cells, "label", LABELS) is not None

    def name_column(self, cells: list[str]) -> int | None:
        """The column of names: headed "name" or the like, or after the label, as "Drugs" is for DRUG."""
        label = header_key(self.label or "")
        after_label = {label, f"{label}s", f"{label}es", f"{label[:-1]}ies", f"{label}name", f"{label}names"}
        found = find_column(cells, "name", NAMES)
        return find_column(cells, "name", after_label) if found is None and label else found


def read(source: Source, layout: Layout) -> Iterator[Seed]:
    tables = read_tables(source, layout.is_header)
    headed = [
        (table, header) for table in tables if (header := table.find_header(layout.is_header)) is not None
    ]
    if len(tables) > 1 and layout.label is None and not headed:
        wide = [table for table in tables if max(len(cells) for _, cells in table.rows) > 1]
        tables, others = (wide, [table for table in tables if table not in wide]) if wide else (tables, [])
    else:
        others = [table for table in tables if headed and all(table is not kept for kept, _ in headed)]
    for table in others:
        table.source.note("passed over, since it has no table of names")
    for table, header in headed:
        yield from _by_header(table, header, layout)
    if headed or not tables:
        return
    if len(tables) == 1 and (layout.columns or layout.id_column):
        ids = _numbered(tables[0], layout.id_column)
        for column, given in layout.columns.items() or [(None, None)]:
            position = _numbered(tables[0], column)
            if (label := given or layout.label) is None:
                raise source.error(f"has no header; {_HOW}")
            yield from bare_list(tables[0], label, position, ids)
        return
    if layout.columns:
        raise source.error(f"has no column {some(map(repr, layout.columns))}; {_headers(tables[0])}")
    if len(tables) > 1:
        raise source.error("has several sheets, none with name and label columns; choose one with --sheet")
    if layout.label is None:
        yield from _by_label(tables[0])
        return
    # Where the separator is a semicolon, a spreadsheet saves the commas of a lone column without quotes.
    lone = any(len(cells) == 1 for _, cells in tables[0].rows[1:])
    if lone and not is_workbook(source) and not re.search(r"[;\t|]|,[^ ]", source.text):
        tables = read_tables(source, layout.is_header, separator=";")
    yield from bare_list(tables[0], layout.label)


def _numbered(table: Table, column: str | None) -> int | None:
    """Find the position of a column that is given by its number, if it is given."""
    numbers = {str(at + 1): at for at in range(max(len(cells) for _, cells in table.rows))}
    if column is not None and column not in numbers:
        raise table.source.error(
            f"has no column {column if column.isdigit() else repr(column)}; {_headers(table)}"
        )
    return numbers.get(column or "")


def _by_header(table: Table, header: int, layout: Layout) -> Iterator[Seed]:
    line, headers = table.rows[header]
    above = [cells for _, cells in table.rows[:header]]
    if len(headers) == 1 and above:
        table.source.note(f"read {some(repr(cells[0]) for cells in above)} as a title, not as names")
    chosen = {find_column(headers, column): label or layout.label for column, label in layout.columns.items()}
    names = {
        column: label
        for column, label in (chosen or {layout.name_column(headers): layout.label}).items()
        if column is not None
    }
    labels = find_column(headers, "label", LABELS)
    if None in names.values() and (labels is None or (chosen and header_key(headers[labels]) != "label")):
        raise table.source.error("give the label of these names with --label", line)
    if layout.label and not chosen and find_column(headers, "label") is not None:
        raise table.source.error(
            "has labels of its own; drop --label, or add --column to override them", line
        )
    ids = find_column(headers, layout.id_column or "id", () if layout.id_column else IDS)
    ids = _numbered(Table(table.source, [(line, headers)]), layout.id_column) if ids is None else ids
    aliases = find_column(headers, "aliases", _ALIASES)
    # Beside several columns of names, nothing says whose the aliases are.
    owners = names.keys() - {aliases}
    if len(owners) == 1:
        names = {column: names[column] for column in owners}
    for line, cells in table.below(header):
        for column, given in names.items():
            label = given or cells[labels]  # type: ignore[index]
            if cells[column] and label:
                seed = Seed(cells[column], label, None if ids is None or ids in names else cells[ids] or None)
                if column != aliases:
                    yield seed
                if aliases is not None and (column == aliases or len(owners) == 1):
                    owner = None if column == aliases else seed.name
                    split = filter(None, map(str.strip, re.split("[|;]", cells[aliases])))
                    yield from (Seed(alias, label, seed.id, owner) for alias in split)
            elif cells[column] and not cells[0].startswith("# "):
                raise table.source.error(f"the name {cells[column]!r:.60} has no label", line)
            elif label and not given:
                table.source.note(f"line {line} has a label but no name")


def bare_list(table: Table, label: str, column: int | None = None, ids: int | None = None) -> Iterator[Seed]:
    """One name a row, and no header that we know of. A row that starts with "# " is a comment."""
    rows = [
        row for row in table.rows if not is_rule(row[1]) and not f"{row[1][0]} ".startswith(("# ", "```"))
    ]
    if len(rows) > 2 and len(filled := [cell for cell in rows[0][1] if cell]) == 1:
        apart = rows[1][0] > rows[0][0] + 1
        if filled[0].endswith(":") or (apart and _TITLE.search(filled[0])):
            table.source.note(f"read {filled[0]!r} as a title, not as a name")
            rows.pop(0)
        elif apart and rows[2][0] == rows[1][0] + 1:
            table.source.note(f'read {filled[0]!r} as a name; if it is a title, put "# " before it')
    column = _lone_column(table, [cells for _, cells in rows], ids) if column is None else column
    seeds = [
        Seed(cells[column], label, cells[ids] or None if ids is not None and ids < len(cells) else None)
        for _, cells in rows
        if column < len(cells) and cells[column]
    ]
    if seeds and re.fullmatch(r"(?i).*[ _-](?:names?|terms?)|.*[a-z](?-i:Names?)", seeds[0].name):
        table.source.note(f"read {seeds.pop(0).name!r} as a header, not as a name")
    return iter(seeds)


def _lone_column(table: Table, rows: list[list[str]], ids: int | None) -> int:
    """The only column that is filled, or the only one beside columns of numbers and of remarks."""
    used = {column for cells in rows for column, cell in enumerate(cells) if cell and column != ids}
    if len(used) < 2:
        return min(used, default=0)
    columns = {at: [cells[at] if at < len(cells) else "" for cells in rows] for at in sorted(used)}
    kept = [
        at
        for at, cells in columns.items()
        if header_key(cells[0]) not in _REMARKS and not all(map(NUMBER_OR_DATE.fullmatch, cells))
    ]
    if len(kept) != 1:
        raise table.source.error(
            "has several columns; choose one by its header or number with --column, or quote the names "
            f"that hold commas; {_headers(table)}"
        )
    table.source.note(f"took the names from column {kept[0] + 1}, since the others hold numbers or remarks")
    return kept[0]


def _by_label(table: Table) -> Iterator[Seed]:
    """A column a label. The headers of a list or of a table of records must never be taken for labels."""
    filled = [[cell for cell in cells if cell] for _, cells in table.rows[:HEADER_WITHIN]]
    wide = max(map(len, filled)) > 1
    header = next((position for position, cells in enumerate(filled[:6]) if not _is_title(cells, wide)), None)
    columns: dict[str, list[str]] = {}
    if header is not None and (wide or table.source.suffix not in (".txt", "")):
        headers = table.rows[header][1]
        for _, cells in table.below(header):
            for label, name in zip(headers, cells, strict=True):
                if name and header_key(label) not in _REMARKS:
                    columns.setdefault(label, []).append(name)
        if remarks := [label for label in headers if header_key(label) in _REMARKS]:
            table.source.note(f"passed over the column {some(remarks)}")
        # A row in capitals beside a header that is not is more likely to be the header itself.
        shouted = [
            all(map(str.isupper, cells)) and len(cells[0].split()) == 1 for cells in filled[: header + 2]
        ]
        if any(shouted) and not any(map(str.isupper, headers)):
            columns = {}
    if not columns or not _are_labels(list(columns.items())):
        raise table.source.error(
            f"has neither name and label columns nor a column for each label; {_HOW}; {_headers(table)}"
        )
    if not wide:
        table.source.note(f"read {some(columns)} as the label of the names below it")
    return (Seed(name, label) for label, names in columns.items() for name in names)


def _is_title(cells: list[str], table_is_wide: bool) -> bool:
    remark = any(NUMBER_OR_DATE.fullmatch(cell) or cell.endswith(":") for cell in cells)
    return remark or cells[0].startswith("# ") or (table_is_wide and len(cells) == 1)


def _are_labels(columns: list[tuple[str, list[str]]]) -> bool:
    for header, names in columns:
        key = header_key(header)
        describes = key in NAMES | LABELS | {"", "id", "symbol", "ticker"} or key.endswith("name")
        repeats = header in names or 2 * len(set(names)) < len(names)
        numbers = 2 * sum(bool(NUMBER_OR_DATE.fullmatch(name)) for name in names) > len(names)
        if describes or repeats or (numbers and not header.isupper()):
            return False
    shouted = [header.isupper() for header, _ in columns]
    if len(columns) == 1:  # Only capitals set a lone header apart from the first name of a list.
        return shouted[0] and not all(name.isupper() for name in columns[0][1])
    # Names and their labels with no header at all.
    return not (
        len(columns) == 2
        and any(all(map(str.isupper, [h, *names])) for h, names in columns)
        and not all(shouted)
    )


def _headers(table: Table) -> str:
    line, cells = max(table.rows[:HEADER_WITHIN], key=lambda row: sum(map(bool, row[1])))
    return f"line {line} has {some(filter(None, cells), 30)}"
