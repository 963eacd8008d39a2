"""Documents in CSV, TSV and xlsx: a row a document, or, once tagged, a row a span."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from seedner.errors import some
from seedner.formats import jsonl, label_studio
from seedner.formats.columns import SHIFTED, find_column, prose_column, text_column, unique
from seedner.formats.json_values import as_cell
from seedner.formats.source import Source
from seedner.formats.tables import HEADER_WITHIN, Table, read_tables, write_table
from seedner.formats.target import Target
from seedner.records import Document

_SPAN_COLUMNS = ("id", "start", "end", "text", "label", "score", "name_id", "name_sources")
_DOCUMENT = "document"
_OWN_COLUMNS = (*_SPAN_COLUMNS, _DOCUMENT)


def read(source: Source) -> Iterator[Document]:
    named = source.reading.text_column

    def is_header(cells: list[str]) -> bool:
        return text_column(cells, named) is not None

    tables = read_tables(source, is_header, tidy=False)
    headed = [(table, header) for table in tables if (header := table.find_header(is_header)) is not None]
    for table in tables:
        if headed and all(table is not kept for kept, _ in headed):
            table.source.note("passed over, since it has no column of text")
    for table, header in headed or [(table, _widest(table)) for table in tables]:
        headers = unique([cell.strip() for cell in table.rows[header][1]])
        rows = [(line, dict(zip(headers, cells, strict=True))) for line, cells in table.below(header)]
        if named is None and {*_SPAN_COLUMNS[:5], _DOCUMENT} <= set(headers):
            yield from _from_spans(table.source, rows)
        elif source.reading.spans and label_studio.is_flat(headers):
            yield from jsonl.documents(table.source, ((n, label_studio.from_row(row)) for n, row in rows))
        else:
            yield from documents_of(table.source, headers, rows)


def _widest(table: Table) -> int:
    """The first row that is as wide as any, which passes over titles."""
    widths = [sum(map(bool, cells)) for _, cells in table.rows[:HEADER_WITHIN]]
    return widths.index(max(widths))


def documents_of(
    source: Source, headers: list[str], rows: Iterable[tuple[int, dict[str, Any]]]
) -> Iterator[Document]:
    """A document for each numbered row of any table, with the other columns as its fields."""
    named, rows = source.reading.text_column, iter(rows)
    first = list(islice(rows, 200))
    position = text_column(headers, named)
    if position is None and named is None:
        position = prose_column(headers, [row for _, row in first])
        if position is not None:
            source.note(f"took the documents from the column {headers[position]!r}; see --text-column")
    if position is None:
        problem = f"has no column {named!r}" if named else "has no obvious column of text; give --text-column"
        raise source.error(f"{problem}; its first row has {some((h[:40] for h in headers), 30)}")
    identifier = find_column(headers, "id")
    renamed = {"text": f"{SHIFTED}text"} | ({} if identifier is None else {headers[identifier]: "id"})
    renamed[headers[position]] = "text"
    for line, row in chain(first, rows):
        record = {renamed.get(header, header): cell for header, cell in row.items()}
        yield source.document(record | ({"id": None} if record.get("id") == "" else {}), line)


def _from_spans(source: Source, rows: list[tuple[int, dict[str, str]]]) -> Iterator[Document]:
    """Undo `write`. The rows may have been sorted since, if the documents' IDs are distinct."""
    heads = [(line, row) for line, row in rows if row.get(_DOCUMENT) or not row["start"]]
    spans: dict[int, list[dict[str, Any]]] = {line: [] for line, _ in heads}
    owners = {row["id"]: line for line, row in reversed(heads)}
    for line, row in rows:
        if line in spans:
            owners[row["id"]] = line
        if row["id"] not in owners:
            raise source.error(f"no row holds the text of the document {row['id']!r:.60}", line)
        if row["start"] and source.reading.spans:
            spans[owners[row["id"]]].append(_span(row, source, line))
    for line, row in heads:
        fields = {_unshifted(key): cell for key, cell in row.items() if key not in _OWN_COLUMNS and cell}
        ordered = sorted(spans[line], key=lambda span: span["start"])
        yield source.document({**fields, "id": row["id"], "text": row[_DOCUMENT], "spans": ordered}, line)


def _span(row: dict[str, str], source: Source, line: int) -> dict[str, Any]:
    try:
        offsets = {"start": int(row["start"]), "end": int(row["end"])}
        score = float(row.get("score", "").replace(",", ".") or 1)
    except ValueError:
        raise source.error("start and end must be whole numbers, and score a number", line) from None
    origin = {"id": row.get("name_id") or None, "sources": row.get("name_sources", "").splitlines()}
    return offsets | {"label": row["label"], "score": score} | origin


def _unshifted(header: str) -> str:
    plain = header.removeprefix(SHIFTED)
    return plain if plain in _OWN_COLUMNS and plain not in ("id", "text") else header


def write(documents: Iterable[Document], target: Target, kind: str) -> None:
    """A row a span, and one for a document that has none. A document's text is on its first row only."""
    listed = list(documents)
    fields = list(dict.fromkeys(key for document in listed for key in document.fields))
    width = len(_SPAN_COLUMNS) - (not any(span.sources for document in listed for span in document.spans))

    def rows() -> Iterator[list[object]]:
        yield [
            *_SPAN_COLUMNS[:width],
            *(f"{SHIFTED}{key}" if key in _OWN_COLUMNS else key for key in fields),
            _DOCUMENT,
        ]
        for document in listed:
            carried = [as_cell(document.fields.get(key)) for key in fields]
            spans: list[list[object]] = [
                [s.start, s.end, s.text, s.label, s.score, s.id, "\n".join(s.sources)] for s in document.spans
            ]
            spans = spans or [[None] * width]
            for number, cells in enumerate(spans):
                yield [as_cell(document.id), *cells[: width - 1], *carried, None if number else document.text]

    write_table(rows(), target, kind)
