"""Label Studio's tasks: people's annotations in, pre-annotations out."""

import json
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any

from seedner.errors import InputError
from seedner.formats.json_values import write_array
from seedner.formats.target import Target, encode
from seedner.records import Document

_ADDRESS = re.compile(r"(?:/data/|\w+://)\S+")


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def is_flat(fields: Container[str]) -> bool:
    """Tell whether these are the fields of the JSON-MIN, CSV or TSV export."""
    return "annotation_id" in fields and "annotator" in fields


def from_row(row: dict[str, Any]) -> dict[str, Any]:
    """Make a row of the CSV export the same as a record of JSON-MIN."""
    for key, cell in row.items():
        with suppress(ValueError, RecursionError):
            row[key] = json.loads(cell) if cell.lstrip().startswith("[{") else cell
    return row


def tags(record: dict[str, Any]) -> list[str]:
    """List the fields of a flat record that hold the spans of a `Labels` tag."""
    return [
        key
        for key, values in record.items()
        if isinstance(values, list) and values
        if all(isinstance(v, dict) and {"start", "end", "labels"} <= v.keys() for v in values)
    ]


def spans(record: dict[str, Any], field: str, left_out: Counter[str]) -> list[dict[str, Any]] | None:
    """Collect the spans of one field of a task or a flat record; `None` if nobody has annotated it."""
    data, found = record["data"] if is_task(record) else record, []
    try:
        if (results := _results(record)) is None:
            left_out["tasks that were never annotated"] += 1
            return None
        for result in (result for result in results if str(result.get("type")).endswith("labels")):
            value = result["value"]
            if result["type"] != "labels" or _ADDRESS.fullmatch(data[field]):
                raise InputError(
                    f"this Label Studio task holds a URL, a path or markup, {data[field]!r:.60}, and not the "
                    "text that its offsets count; import the texts as JSON, and label them in a Text tag"
                )
            if (owner := _owner(result, data, field)) != field:
                left_out[f'spans of the field "{owner}"; see --text-column'] += 1
                continue
            place = {"start": value["start"], "end": value["end"], "score": result.get("score")}
            found += [place | {"label": label} for label in value["labels"]]
    except InputError:
        raise
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise InputError(f"this Label Studio task has a malformed result ({error!r})") from None
    return found


def _results(record: dict[str, Any]) -> Any:
    """Choose the ground truth, else the last annotation, else the last prediction."""
    if not is_task(record):
        results = [{"type": "labels", "value": value} for tag in tags(record) for value in record[tag]]
        return results if results or record["annotation_id"] not in (None, "") else None
    made = record.get("annotations", record.get("completions"))
    done = [each for each in made or [] if not (each.get("was_cancelled") or each.get("skipped"))]
    truth = [annotation for annotation in done if annotation.get("ground_truth")]
    # An export has "annotations" even where nobody made one, and there a prediction is no one's work.
    chosen = truth or done or (made is None and record.get("predictions"))
    return chosen[-1]["result"] if chosen else None


def _owner(result: dict[str, Any], data: dict[str, Any], field: str) -> str:
    """Find a span's field. `to_name` names a tag, which need not be called after the field that it shows."""
    place = slice(int(result["value"]["start"]), int(result["value"]["end"]))
    quoted = str(result["value"].get("text")).replace("\\n", " ").split()  # The editor escapes line breaks.
    texts = [key for key in (result.get("to_name", field), field, *data) if isinstance(data.get(key), str)]
    return next((key for key in texts if data[key][place].split() == quoted), texts[0])


def configuration_path(path: Path) -> Path:
    """Where the labelling configuration goes for tasks written to `path`."""
    return path.with_name(f"{path.name}.xml")


def write(documents: Iterable[Document], target: Target) -> None:
    """The tasks, and beside them the labelling configuration whose names they use."""
    labels = set(target.labels)

    def tasks() -> Iterator[dict[str, Any]]:
        for document in documents:
            labels.update(span.label for span in document.spans)
            results = [
                {
                    "id": f"span-{number}",
                    "from_name": "label",
                    "to_name": "text",
                    "type": "labels",
                    "score": span.score,
                    "value": {
                        "start": span.start,
                        "end": span.end,
                        "text": span.text,
                        "labels": [span.label],
                    },
                }
                for number, span in enumerate(document.spans)
            ]
            yield {
                "data": {"id": document.id, "text": document.text, **document.fields},
                "predictions": [{"model_version": "seedner", "result": results}],
            }

    write_array(tasks(), target)
    if target.path and target.path.is_file():
        choices = "".join(f'    <Label value="{escape(label)}"/>\n' for label in sorted(labels))
        view = f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
        path = configuration_path(target.path)
        Target(path).write(encode(f'{view}  <Text name="text" value="$text"/>\n</View>\n'))
        target.note(f"paste {path} into the project's labelling interface, so that its names match")
