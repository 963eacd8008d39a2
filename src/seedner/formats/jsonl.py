"""Documents as JSONL or JSON: ours, and those of the annotation tools that also use it."""

from collections import Counter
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
    return documents(source, _records(source))


def documents(source: Source, records: Iterable[tuple[int, Any]]) -> Iterator[Document]:
    """Make a document of each numbered record, which shows by its own fields which tool wrote it."""
    left_out: Counter[str] = Counter()
    latest: dict[str, tuple[str, Document]] = {}
    previous = None
    for count, (line, value) in enumerate(records, 1):
        part, previous = f"{line}.{count}" if line == previous else None, line
        try:
            record = _standard(value, source, left_out)
        except InputError as error:
            raise source.error(error, line) from None
        if record is None:
            continue
        document = source.document(record, line, part)
        task = record.get("id") if label_studio.is_flat(record) else record.get("_input_hash")
        if task is None or not source.reading.spans:
            yield document
            continue
        # These tools write a record for each annotation of a text.
        key, order = f"{task} {document.text}", str(record.get("annotation_id")).zfill(20)
        left_out["earlier annotations of the same text"] += key in latest
        if key not in latest or order >= latest[key][0]:
            latest[key] = order, document
    yield from (document for _, document in latest.values())
    for kind, count in (+left_out).items():
        source.note(f"left out {count:,} {kind}")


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


def _standard(value: Any, source: Source, left_out: Counter[str]) -> dict[str, Any] | None:
    """A record in our own form, or `None` for one that its tool marks as having no usable labels."""
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        raise InputError('a document is an object with a "text" field')
    is_task, named = label_studio.is_task(value), source.reading.text_column
    # An ID in a task's data is the user's own, so it goes before the task's.
    fields = {"id": value.get("id"), **value["data"]} if is_task else value
    keys = list(fields)
    if (column := text_column(keys, named)) is None:
        wanted = f'"{named}" field' if named else '"text" field; name the right one with --text-column'
        raise InputError(f"the fields are {some(keys, 10) or 'none'}, but there is no {wanted}")
    names = {"text": f"{SHIFTED}text", keys[column]: "text"}
    for standard in ("id", "spans"):
        if (position := find_column(keys, standard)) not in (None, column):
            names[keys[position]] = standard
    record = {names.get(key, key): item for key, item in fields.items()}
    if not source.reading.spans or not isinstance(record["text"], str):
        return record
    # An annotation tool exports the spans that a record came in with, beside those that people left.
    if is_task or label_studio.is_flat(record) or label_studio.tags(record):
        spans = label_studio.spans(value, keys[column], left_out)
        rest = {key: item for key, item in record.items() if key not in label_studio.tags(record)}
        return None if spans is None else rest | {"spans": spans}
    return prodigy.standard(doccano.standard(record), left_out)


def write(documents: Iterable[Document], target: Target) -> None:
    write_lines(map(Document.to_record, documents), target)


def write_json(documents: Iterable[Document], target: Target) -> None:
    write_array(map(Document.to_record, documents), target)
