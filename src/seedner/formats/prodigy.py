"""Prodigy's records, which are ours with decisions and tokens added."""

from collections import Counter
from typing import Any


def standard(record: dict[str, Any], left_out: Counter[str]) -> dict[str, Any] | None:
    """Drop a record's rejected spans, or count it as left out if its spans are not the whole truth."""
    if record.get("answer") in ("reject", "ignore") and record.keys() & {
        "_task_hash",
        "_input_hash",
        "spans",
    }:
        left_out["records that were rejected or ignored"] += 1
    elif record.get("_view_id") in ("ner", "spans", "classification") or record.get("_is_binary"):
        left_out["binary Prodigy records, which do not mark every name; correct them in ner.manual"] += 1
    elif isinstance(spans := record.get("spans"), list):
        kept = [s for s in spans if not isinstance(s, dict) or s.get("answer", "accept") == "accept"]
        return record | {"spans": kept}
    else:
        return record
    return None
