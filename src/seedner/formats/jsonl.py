"""Documents as JSONL or JSON: ours, and those of the annotation tools that also use it."""

from collections.abc import Iterable, Iterator
from typing import Any

from seedner.errors import InputError, some
from seedner.formats import doccano, label_studio, prodigy
from seedner.formats.columns import SHIFTED, find_column, text_column
from seedner.formats.json_values import read_values, write_array, write_lines
from seedner.formats.source import Source
from seedner.formats.target import Target
from seedner.records import Document


def read(source: Source) -> Iterator[Document]:
    """One document a record. Each record shows by its own fields which tool wrote it."""
    left_out, previous = 0, None
    for count, (line, value) in enumerate(_records(source), 1):
        try:
            record = _standard(value, source)
        except InputError as error:
            raise source.error(error, line) from None
        if record is None:
            left_out += 1
        else:
            yield source.document(record, line, f"{line}.{count}" if line == previous else None)
        previous = line
    if left_out:
        source.note(f"left out {left_out:,} records that were rejected, ignored or never annotated")


def _records(source: Source) -> Iterator[tuple[int, Any]]:
    """Top-level values, and the items of a wrapper such as `{"documents": [...]}`."""
    named = source.reading.text_column
    for line, value in read_values(source):
        lists = []
        if isinstance(value, dict) and text_column(value, named) is None and not label_studio.is_task(value):
            lists = [item for item in value.values() if _holds_records(item, named)]
        for record in lists[0] if len(lists) == 1 else [value]:
            yield line, record


def _holds_records(value: Any, named: str | None) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and "start" not in first and text_column(first, named) is not None


def _standard(value: Any, source: Source) -> dict[str, Any] | None:
    """A record in our own form, or `None` for one that its tool marks as having no usable labels."""
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise InputError('a document is an object with a "text" field')
    task = value if label_studio.is_task(value) else None
    record = _with_text(label_studio.fields(task) if task else value, source.reading.text_column)
    if not source.reading.spans:
        return record
    if task:
        spans = label_studio.spans(task)
        return None if spans is None else record | {"spans": spans}
    if prodigy.is_unusable(record):
        return None
    if "spans" in record:
        return prodigy.without_rejected_spans(record)
    return label_studio.from_minimal(record) or doccano.standard(record)


def _with_text(record: dict[str, Any], named: str | None) -> dict[str, Any]:
    keys = list(record)
    column = text_column(keys, named)
    if column is None:
        wanted = f'"{named}" field' if named else '"text" field; name the right one with --text-column'
        raise InputError(f"the fields are {some(keys, 10) or 'none'}, but there is no {wanted}")
    if not isinstance(record[keys[column]], str):
        raise InputError(f'the "{keys[column]}" field holds {record[keys[column]]!r:.40}, not a string')
    names = {"text": f"{SHIFTED}text", keys[column]: "text"}
    for standard in ("id", "spans"):
        if (position := find_column(keys, standard)) not in (None, column):
            names[keys[position]] = standard
    return {names.get(key, key): value for key, value in record.items()}


def write(documents: Iterable[Document], target: Target) -> None:
    write_lines(map(Document.to_record, documents), target)


def write_json(documents: Iterable[Document], target: Target) -> None:
    write_array(map(Document.to_record, documents), target)
