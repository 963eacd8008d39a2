"""Excel workbooks as rows of text cells."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from typing import Any

from seedner import limits
from seedner.errors import OutputError, some
from seedner.formats.columns import find_column
from seedner.formats.extras import require
from seedner.formats.source import Source
from seedner.formats.target import Target, encode

_LONGEST_CELL, _MOST_ROWS = 32_767, 1_048_576
# The format writes as _x000D_ the characters that XML cannot hold or would change.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|FFF[EF]|005F)_")
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def read_sheets(source: Source) -> list[tuple[Source, list[tuple[int, list[str]]]]]:
    """The numbered rows of the sheet asked for, or of each visible one, with a source that names it."""
    openpyxl = require("openpyxl", "xlsx")
    source.check_archive(limits.FILE_BYTES)
    with source.parsing("xlsx"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They concern styles and extensions, none of which hold text.
        book = openpyxl.load_workbook(
            io.BytesIO(source.read()), read_only=True, data_only=True, keep_links=False
        )
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        if wanted := source.reading.sheet:
            titles = [sheet.title for sheet in book.worksheets]
            if (position := find_column(titles, wanted)) is None:
                raise source.error(f"has no sheet {wanted!r}, only {some(titles, 10)}")
            sheets = [book.worksheets[position]]
        elif hidden := [sheet.title for sheet in book.worksheets if sheet not in sheets]:
            source.note(f"passed over the hidden sheets {some(hidden)}")
        names = [f"{source.name}[{sheet.title}]" if len(sheets) > 1 else source.name for sheet in sheets]
        return [
            (Source(source.path, source.reading, name, source.suffix), list(_rows(sheet, source)))
            for name, sheet in zip(names, sheets, strict=True)
        ]


def _rows(sheet: Any, source: Source) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong, and rows past it would be lost.
    cells = 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values)
        if cells > limits.TABLE_CELLS or number > _MOST_ROWS:
            raise source.error(f"is past the limit of {limits.TABLE_CELLS:,} cells or {_MOST_ROWS:,} rows")
        if values:
            yield number, [_shown(value) if value is not None else "" for value in values]


def _shown(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def write_sheet(rows: Iterable[Sequence[object]], target: Target) -> None:
    """One sheet whose first row stays in view. Text is stored as text, whatever it begins with."""
    openpyxl = require("openpyxl", "xlsx")
    table = [[_storable(value) for value in row] for row in rows]
    if len(table) > _MOST_ROWS:
        raise OutputError(f"a sheet holds {_MOST_ROWS:,} rows, not {len(table):,}; choose CSV or Parquet")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("seedner")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        made = openpyxl.cell.WriteOnlyCell(sheet, value)
        made.data_type, made.number_format = "s", "@"
        return made

    buffer = io.BytesIO()
    with target.reporting():
        for row in table:
            sheet.append([cell(value) for value in row])
        book.save(buffer)
    target.write(buffer)


def _storable(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", encode(value).decode())
    if len(text) > _LONGEST_CELL:
        raise OutputError(
            f"an Excel cell holds {_LONGEST_CELL:,} characters, too few for {value[:30]!r}...; "
            "choose CSV, Parquet or the table of counts"
        )
    return text or None
