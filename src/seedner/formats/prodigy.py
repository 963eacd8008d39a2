"""Prodigy's records, which are ours with decisions and tokens added."""

from typing import Any


def is_unusable(record: dict[str, Any]) -> bool:
    """Whether the annotator rejected or ignored the record, so that its spans are not the truth."""
    declined = record.get("answer") in ("reject", "ignore")
    return declined and ("_task_hash" in record or "_input_hash" in record or "spans" in record)


def without_rejected_spans(record: dict[str, Any]) -> dict[str, Any]:
    spans = record["spans"]
    if not isinstance(spans, list):
        return record
    kept = [span for span in spans if not isinstance(span, dict) or span.get("answer", "accept") == "accept"]
    return record | {"spans": kept}
