"""Prodigy's records, which are ours with a decision and tokens added."""

from typing import Any


def is_record(record: dict[str, Any]) -> bool:
    decided = record.get("answer") in ("accept", "reject", "ignore")
    return decided and ("_task_hash" in record or "_input_hash" in record or "spans" in record)


def standard(record: dict[str, Any]) -> dict[str, Any] | None:
    """An accepted record without its rejected spans, or `None`: the spans of any other are not the truth."""
    if record["answer"] != "accept":
        return None
    spans = record.get("spans")
    if not isinstance(spans, list):
        return record
    kept = [span for span in spans if not isinstance(span, dict) or span.get("answer", "accept") == "accept"]
    return record | {"spans": kept}
