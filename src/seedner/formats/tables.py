"""Rows of text cells, to and from CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from seedner import limits
from seedner.errors import some
from seedner.formats import conll, pubtator, xlsx
from seedner.formats.columns import NUMBER_OR_DATE
from seedner.formats.source import Source, split_lines
from seedner.formats.target import Target, encode
from seedner.text.matching import tidy_name

Row = tuple[int, list[str]]
"""A line number and its cells."""
IsHeader = Callable[[list[str]], bool]

HEADER_WITHIN = 30
"""How many rows of titles and remarks may stand above a header."""
_SEPARATORS = "\t;,|"
_NO_SEPARATOR = "\x1f"
_DECLARED = re.compile(r'"?sep=([\t;,|])"?[^\r\n]*', re.IGNORECASE)
_LABELLED_JSON = re.compile(
    r'(?s)[\[{].*?(?:"(?:spans|labels?|entities)":\s*\[\s*(?:\{[^{}]*"start|\[\s*\d)'
    r'|"spans":\s*\[\s*\]|"(?:annotations|predictions)":\s*\[\s*\{|"annotation_id":)'
)
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠\t\r\n]")


@dataclass(frozen=True)
class Table:
    """A CSV file or a sheet, without its empty rows or the empty cells that end a row."""

    source: Source
    rows: list[Row]

    def find_header(self, is_header: IsHeader) -> int | None:
        """The position of the widest of the first rows that passes the test, since a title may pass too."""
        first = [cells for _, cells in self.rows[:HEADER_WITHIN]]
        found = [
            position
            for position, cells in enumerate(first)
            if is_header(cells) and not _is_record(cells, first[:position])
        ]
        return next((position for position in found if len(first[position]) > 1), found[0] if found else None)

    def below(self, header: int) -> Iterator[Row]:
        """The rows under a header, each as wide as it. A repeated header and rules of dashes are dropped."""
        headers = self.rows[header][1]
        width = len(headers)
        unheaded = []
        for line, cells in islice(self.rows, header + 1, None):
            if len(cells) > width and "".join(cells[width:]).strip():
                if is_workbook(self.source):
                    unheaded.append(line)
                else:
                    raise self.source.error(
                        f"{len(cells)} cells under a header of {width}; put quotes around a cell "
                        "that holds the separator, or give every column a header",
                        line,
                    )
            if not (width > 1 and cells == headers) and not is_rule(cells):
                yield line, cells if len(cells) == width else [*cells, *[""] * width][:width]
        if unheaded:
            self.source.note(f"passed over the cells that have no header, in row {some(unheaded)}")


def _is_record(cells: list[str], above: list[list[str]]) -> bool:
    """Whether a row is data that merely holds a word like "review", under a header that we do not know."""
    holds_values = any(NUMBER_OR_DATE.fullmatch(cell) or len(cell.split()) > 4 for cell in cells)
    as_wide = sum(len(row) >= len(cells) for row in above)
    return as_wide > (0 if holds_values else 3 if len(cells) == 1 else HEADER_WITHIN)


def is_rule(cells: list[str]) -> bool:
    """Whether a row is only a line drawn across the table."""
    return cells[-1].startswith(("---", "===", "___", "```")) and not "".join(cells).strip("-=_` ")


def is_workbook(source: Source) -> bool:
    return source.suffix in (".xlsx", ".xlsm")


def read_tables(
    source: Source, is_header: IsHeader, *, tidy: bool = True, separator: str | None = None
) -> list[Table]:
    """A file's tables. `is_header` helps to tell the separator; `tidy` trims the white space of each cell."""
    if is_workbook(source):
        sheets = [Table(sheet, _filled(rows, tidy)) for sheet, rows in xlsx.read_sheets(source)]
        return [sheet for sheet in sheets if sheet.rows]
    if tidy:  # Only documents keep their white space.
        refuse_labelled(source)
    if max(map(source.text.count, f"{_SEPARATORS}\n")) > limits.TABLE_CELLS:
        raise source.error(f"is past the limit of {limits.TABLE_CELLS:,} cells; split it, or use JSONL")
    rows = _filled(_parse(source, separator or _separator(source, is_header), tidy), tidy)
    rows = rows[1:] if _DECLARED.match(source.text) else rows
    return [Table(source, rows)] if rows else []


def refuse_labelled(source: Source) -> None:
    """Stop at labelled documents that were given where a list of names is wanted."""
    if source.suffix not in (".csv", ".tsv") and (
        source.suffix in (".ann", ".spacy", ".conll", ".conllu", ".pubtator")
        or source.path.with_suffix(".ann").is_file()
        or _LABELLED_JSON.match(source.opening)
        or (conll.looks_like(source) and re.search(r"(?m)\s[BI]-\w+\s*$", source.opening))
        or pubtator.looks_like(source)
    ):
        raise source.error("holds labelled documents, not a list of names; `seedner evaluate` reads those")


def _filled(rows: Iterable[Row], tidy: bool) -> list[Row]:
    kept = []
    for line, cells in rows:
        if tidy:
            cells = list(map(tidy_name, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and (tidy or any(map(str.strip, cells))):
            kept.append((line, cells))
    return kept


def _separator(source: Source, is_header: IsHeader) -> str:
    """The one that the file declares, else one that shows a header, else one that cuts rows evenly."""
    if declared := _DECLARED.match(source.text):
        return declared[1]
    opening = list(islice(split_lines(source.text), 100))

    def merit(separator: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows += filter(None, _word_model(opening, separator, skipinitialspace=True))
        header = max((len(cells) for cells in rows[:HEADER_WITHIN] if is_header(cells)), default=0)
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        return header, max(widths.values(), default=0)

    best = max(_SEPARATORS, key=merit)
    header, even = merit(best)
    # A lone header means one column, whatever its cells hold.
    return _NO_SEPARATOR if header == 1 or not even else best


def _word_model(lines: Iterable[str], separator: str, **options: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), limits.FILE_BYTES))
    return csv.reader(lines, delimiter=separator, **options)


def _parse(source: Source, separator: str, tidy: bool) -> list[Row]:
    text = source.text
    padded = tidy or f"{separator} " in next(split_lines(text), "")
    if tidy:
        text = re.sub(rf'(?<=[^"{separator}\r\n]") +(?=[{separator}\r\n]|\Z)', "", text)
    # Many programs write TSV without any quoting, so that a quotation mark is only text.
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)[: 2 if separator == "\t" else 1]:
        reader = _word_model(
            split_lines(text), separator, strict=True, skipinitialspace=padded, quoting=quoting
        )
        rows, line = [], 1
        with suppress(csv.Error):
            for cells in reader:
                rows.append((line, cells))
                line = reader.line_num + 1
            return [(line, list(map(_unguarded, cells))) for line, cells in rows] if "'" in text else rows
    raise source.error(
        'a quoted cell does not end where it should; a quotation mark inside one is written ""', line
    )


def _guarded(cell: object) -> object:
    """A cell that a spreadsheet would run as a formula gets the apostrophe that marks text."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def to_csv(rows: Iterable[Sequence[object]], separator: str = ",", *, mark: bool = True) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs if there is anything beyond ASCII."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(map(_guarded, row) for row in rows)
    text = buffer.getvalue()
    return encode(f"\ufeff{text}" if mark and not text.isascii() else text)


def write_table(rows: Iterable[Sequence[object]], target: Target, kind: str | None = None) -> None:
    """As "csv", "tsv" or "xlsx"; by default, as the target's extension says."""
    kind = kind or target.suffix.lstrip(".")
    if kind == "xlsx":
        xlsx.write_sheet(rows, target)
    else:
        target.write(to_csv(rows, "\t" if kind == "tsv" else ",", mark=target.path is not None))
