"""Parquet: a row a document, with its spans as a list of structs."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from seedner import limits
from seedner.formats.extras import require
from seedner.formats.json_values import dumps
from seedner.formats.source import Source
from seedner.formats.spreadsheet import documents_of
from seedner.formats.target import Target, encode
from seedner.records import Document

_AS_JSON = b"seedner.json_columns"
"""The metadata that lists the columns stored as JSON, because their values have no one type."""


def read(source: Source) -> Iterator[Document]:
    arrow, parquet = require("pyarrow", "pyarrow"), require("pyarrow.parquet", "pyarrow")
    with source.parsing("Parquet"), source.path.open("rb") as stream:
        file = parquet.ParquetFile(stream)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        # A value that repeats takes no room in the file, so each row counts for something too.
        size = sum(group.total_byte_size + 10 * group.num_rows for group in groups)
        if size > max(limits.FILE_BYTES, limits.EXPANSION * source.path.stat().st_size):
            raise source.error(
                f"unpacks to {size:,} bytes, past the limit of {limits.FILE_BYTES:,}; split it"
            )
        encoded = json.loads((file.schema_arrow.metadata or {}).get(_AS_JSON, "[]"))
        # Python's own times end at microseconds.
        schema = arrow.schema(field.with_type(_coarse(field.type, arrow)) for field in file.schema_arrow)
        batches = (batch.cast(schema, safe=False) for batch in file.iter_batches(batch_size=64))
        rows = (row for batch in batches for row in batch.to_pylist())
        decoded = (row | {key: json.loads(row[key]) for key in encoded if key in row} for row in rows)
        yield from documents_of(source, file.schema_arrow.names, enumerate(decoded, 1))


def _coarse(kind: Any, arrow: Any) -> Any:
    fields = [kind.field(n).with_type(_coarse(kind.field(n).type, arrow)) for n in range(kind.num_fields)]
    if arrow.types.is_struct(kind) or arrow.types.is_list(kind):
        return arrow.struct(fields) if arrow.types.is_struct(kind) else arrow.list_(*fields)
    if getattr(kind, "unit", None) != "ns":
        return kind
    is_timestamp = arrow.types.is_timestamp(kind)
    return arrow.timestamp("us", kind.tz) if is_timestamp else arrow.type_for_alias(str(kind)[:-3] + "us]")


def write(documents: Iterable[Document], target: Target) -> None:
    arrow, parquet = require("pyarrow", "pyarrow"), require("pyarrow.parquet", "pyarrow")
    records = [document.to_record() for document in documents]
    for record in records:
        for part in (record, *record["spans"]):
            part["text"] = encode(part["text"]).decode()
    kinds = ("int64", "int64", "string", "string", "float64", "string")
    parts = zip(("start", "end", "text", "label", "score", "id"), kinds, strict=True)
    span = arrow.struct([*parts, ("sources", arrow.list_(arrow.string())), ("canonical", arrow.string())])
    types = {"text": arrow.string(), "spans": arrow.list_(span)}
    columns, encoded = {}, []
    for key in dict.fromkeys(["id", "text", "spans", *(key for record in records for key in record)]):
        values = [record.get(key) for record in records]
        columns[key] = arrow.array(values, types[key]) if key in types else _typed(values, arrow)
        if columns[key] is None:
            columns[key] = arrow.array(list(map(dumps, values)))
            encoded.append(key)
    buffer = io.BytesIO()
    parquet.write_table(arrow.table(columns, metadata={_AS_JSON: json.dumps(encoded)}), buffer)
    target.write(buffer)


def _typed(values: list[Any], arrow: Any) -> Any:
    """A column of one type, or `None` if that would change any value."""
    try:
        column = arrow.array(values)
    except (arrow.ArrowException, OverflowError, TypeError, UnicodeError):
        return None
    # Parquet has no struct without fields.
    return (
        column if dumps(column.to_pylist()) == dumps(values) and "struct<>" not in str(column.type) else None
    )
