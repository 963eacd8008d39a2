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
from seedner.formats.html import RAISED, set_apart
from seedner.formats.source import Source
from seedner.formats.target import Target, encode

_LONGEST_CELL, _MOST_ROWS, _MOST_DIGITS = 32_767, 1_048_576, 15
# The format writes as _x000D_ the characters that XML cannot hold or would change.
_ESCAPED = re.compile("_x(00[01][0-9A-F]|FFF[EF]|005F)_")
_TO_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_UNCOMPUTED = re.compile(
    rb"""<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>"""
)


def read_sheets(source: Source) -> Iterator[tuple[Source, list[tuple[int, list[str]]]]]:
    """The numbered rows of the sheet asked for, or of each visible one, with a source that names it."""
    openpyxl = require("openpyxl", "openpyxl")
    source.check_archive(limits.FILE_BYTES)
    with source.parsing("xlsx"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They concern styles and extensions, none of which hold text.
        options = {"read_only": True, "data_only": True, "keep_links": False, "rich_text": True}
        every = openpyxl.load_workbook(io.BytesIO(source.read()), **options).worksheets
        sheets = [sheet for sheet in every if sheet.sheet_state == "visible"]
        if wanted := source.reading.sheet:
            titles = [sheet.title for sheet in every]
            if (position := find_column(titles, wanted)) is None:
                raise source.error(f"has no sheet {wanted!r}, only {some(titles, 10)}")
            sheets = [every[position]]
        elif hidden := [sheet.title for sheet in every if sheet not in sheets]:
            source.note(f"passed over the hidden sheets {some(hidden)}")
        names = [f"{source.name}[{sheet.title}]" if len(sheets) > 1 else source.name for sheet in sheets]
        parts = [Source(source.path, source.reading, name, source.suffix) for name in names]
        return zip(parts, list(map(_rows, sheets, parts)), strict=True)


def _rows(sheet: Any, source: Source) -> list[tuple[int, list[str]]]:
    # openpyxl reads a formula that was never computed as it reads an empty cell.
    with sheet._get_source() as xml:
        if lost := some(map(bytes.decode, _UNCOMPUTED.findall(xml.read()))):
            advice = "open the workbook in a spreadsheet and save it again"
            source.reading.skip(source.error(f"has formulas with no saved value in {lost}; {advice}"))
    sheet.reset_dimensions()  # The size that a sheet declares is often wrong, and rows past it would be lost.
    rows, cells = [], 0
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells += len(values)
        if cells > limits.TABLE_CELLS or number > _MOST_ROWS:
            raise source.error(f"is past the limit of {limits.TABLE_CELLS:,} cells or {_MOST_ROWS:,} rows")
        if values:
            rows.append((number, [_shown(value) if value is not None else "" for value in values]))
    return rows


def _shown(value: Any) -> str:
    if isinstance(value, list):  # Runs of text with their fonts.
        edges = [RAISED * (hasattr(run, "font") and run.font.vertAlign == "superscript") for run in value]
        value = set_apart("".join(f"{edge}{run}{edge}" for run, edge in zip(value, edges, strict=True)))
    if isinstance(value, str):
        return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def write_sheet(rows: Iterable[Sequence[object]], target: Target) -> None:
    """One sheet whose first row stays in view. Text is stored as text, whatever it begins with."""
    openpyxl = require("openpyxl", "openpyxl")
    table = [[_storable(value) for value in row] for row in rows]
    if len(table) > _MOST_ROWS:
        raise OutputError(f"a sheet holds {_MOST_ROWS:,} rows, not {len(table):,}; choose CSV or Parquet")
    book, buffer = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("seedner")
    sheet.freeze_panes = "A2"

    def text_cell(value: str) -> object:
        made = openpyxl.cell.WriteOnlyCell(sheet, value)
        made.data_type, made.number_format = "s", "@"
        return made

    with target.reporting():
        for row in table:
            sheet.append([text_cell(value) if isinstance(value, str) else value for value in row])
        book.save(buffer)
    target.write(buffer)


def _storable(value: object) -> object:
    if not isinstance(value, str):
        return str(value) if isinstance(value, int) and abs(value) >= 10**_MOST_DIGITS else value
    text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", encode(value).decode())
    if len(text) > _LONGEST_CELL:
        raise OutputError(
            f"an Excel cell holds {_LONGEST_CELL:,} characters, too few for {value[:30]!r}...; "
            "choose CSV, Parquet or the table of counts"
        )
    return text or None
