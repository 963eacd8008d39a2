"""Label Studio's tasks: people's annotations in, pre-annotations out."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

from seedner.errors import InputError
from seedner.formats.json_values import write_array
from seedner.formats.target import Target, encode
from seedner.records import Document


def is_task(record: dict[str, Any]) -> bool:
    return isinstance(record.get("data"), dict) and "text" not in record


def fields(task: dict[str, Any]) -> dict[str, Any]:
    """The text and the other fields. An ID among them is the user's own, so it goes before the task's."""
    return {"id": task.get("id"), **task["data"]}


def spans(task: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The ground truth, else the last annotation, else the last prediction; `None` if there is none."""
    try:
        done = [
            annotation for annotation in task.get("annotations") or [] if not annotation.get("was_cancelled")
        ]
        truth = [annotation for annotation in done if annotation.get("ground_truth")]
        # An export has "annotations" even where nobody made one, and there a prediction is no one's work.
        chosen = truth or done or ([] if "annotations" in task else task.get("predictions"))
        if not chosen:
            return None
        return [
            span | {"score": result.get("score")}
            for result in chosen[-1]["result"]
            if result.get("type") == "labels"
            for span in _labelled(result["value"])
        ]
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(f"this Label Studio task has a malformed result ({error!r})") from None


def from_minimal(record: dict[str, Any]) -> dict[str, Any] | None:
    """A record of the JSON-MIN export in our own form, or `None` if it is not one."""
    for key, values in record.items():
        if isinstance(values, list) and values and all(map(_is_value, values)):
            rest = {name: value for name, value in record.items() if name != key}
            return rest | {"spans": [span for value in values for span in _labelled(value)]}
    return None


def _is_value(value: Any) -> bool:
    return (
        isinstance(value, dict) and {"start", "end"} <= value.keys() and isinstance(value.get("labels"), list)
    )


def _labelled(value: dict[str, Any]) -> list[dict[str, Any]]:
    # The value's own "text" is left behind: the editor trims it and escapes its line breaks.
    return [{"start": value["start"], "end": value["end"], "label": label} for label in value["labels"]]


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
        choices = "".join(f"    <Label value={quoteattr(label)}/>\n" for label in sorted(labels))
        view = f'<View>\n  <Labels name="label" toName="text">\n{choices}  </Labels>\n'
        path = configuration_path(target.path)
        Target(path).write(encode(f'{view}  <Text name="text" value="$text"/>\n</View>\n'))
        target.note(f"paste {path} into the project's labelling interface, so that its names match")
