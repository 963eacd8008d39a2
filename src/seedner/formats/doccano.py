"""doccano's JSONL, whose offsets count UTF-16 units."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

import regex

from seedner.errors import InputError, some
from seedner.formats.columns import SHIFTED
from seedner.formats.json_values import write_lines
from seedner.formats.target import Target
from seedner.records import Document

_ASTRAL = regex.compile("[\U00010000-\U0010ffff]")
_SPAN_FIELDS = ("label", "labels", "entities")


def standard(record: dict[str, Any]) -> dict[str, Any]:
    """The record with `[start, end, label]` triples or `entities` as spans. Any other is left as it is."""
    for key in _SPAN_FIELDS:
        if not isinstance(listed := record.get(key), list):
            continue
        emptied = key == "label" or (key == "entities" and "relations" in record)
        if (
            all(_is_span(item, "spans" in record) for item in listed)
            if listed
            else emptied and "spans" in record
        ):
            rest = {name: value for name, value in record.items() if name != key}
            # Triples under "entities" are spaCy's old training format, which counts code points.
            pairs = [place + count for count, place in enumerate(_astral(record["text"]))]
            spans = [
                _span(item, [] if key == "entities" and isinstance(item, list) else pairs) for item in listed
            ]
            return rest | {"spans": spans}
    return record


def _is_span(item: Any, only_doccano: bool) -> bool:
    if isinstance(item, dict):
        return "start_offset" in item or ("start" in item and not only_doccano)
    return isinstance(item, list) and any(isinstance(part, int) for part in item)


def _span(item: list[Any] | dict[str, Any], pairs: list[int]) -> dict[str, Any]:
    """`pairs` are the UTF-16 offsets of the characters that take two units."""
    if isinstance(item, dict):
        if "start_offset" not in item:
            return item
        item = [item["start_offset"], item.get("end_offset"), item.get("label")]
    if len(item) != 3 or type(item[0]) is not int or type(item[1]) is not int:
        raise InputError(f"the span {item!r:.80} is not [start, end, label]")
    start, end = (offset - bisect_left(pairs, offset) for offset in item[:2])
    return {"start": start, "end": end, "label": item[2]}


def _astral(text: str) -> list[int]:
    return [] if text.isascii() else [found.start() for found in _ASTRAL.finditer(text)]


def write(documents: Iterable[Document], target: Target) -> None:
    empty: list[str | int] = []
    overlapping: list[str | int] = []

    def records() -> Iterator[dict[str, Any]]:
        for document in documents:
            if not document.text.strip():
                empty.append(document.id)
                continue
            if document.has_overlaps:
                overlapping.append(document.id)
            astral = _astral(document.text)
            triples = [
                [*(offset + bisect_left(astral, offset) for offset in (span.start, span.end)), span.label]
                for span in document.spans
            ]
            fields = {
                f"{SHIFTED}{key}" if key in _SPAN_FIELDS else key: value
                for key, value in document.fields.items()
            }
            yield {"id": document.id, "text": document.text, "label": triples, **fields}

    write_lines(records(), target)
    if empty:
        target.note(f"doccano refuses empty text, so these documents were left out: {some(empty)}")
    if overlapping:
        target.note(
            f"allow overlapping spans in the doccano project, or it drops some in {some(overlapping)}"
        )
