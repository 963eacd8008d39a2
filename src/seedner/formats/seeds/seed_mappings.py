"""Seeds from YAML and JSON, where every scalar is a string: `NO`, `null` and `007` are names."""

import json
from collections.abc import Iterator
from typing import Any

import yaml

from seedner import limits
from seedner.errors import InputError
from seedner.formats import spacy_patterns
from seedner.formats.columns import find_column
from seedner.formats.json_values import read_values
from seedner.formats.seeds.seed_tables import IDS, LABELS, NAMES, Layout
from seedner.formats.source import Source
from seedner.records import Seed
from seedner.text.matching import tidy_name

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SHAPE = "write each label with a list of its names"


class _Placed(dict[str, Any]):
    """A YAML mapping that remembers its line."""

    line: int | None = None


def _merged(pairs: list[tuple[str, Any]]) -> _Placed:
    """A label that is written twice keeps both lists."""
    merged = _Placed()
    for key, value in pairs:
        merged[key] = [*_listed(merged[key]), *_listed(value)] if key in merged else value
    return merged


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None or value == "" else [value]


def read_json(source: Source, layout: Layout) -> Iterator[Seed]:
    decoder = json.JSONDecoder(object_pairs_hook=_merged, parse_int=str, parse_float=str, parse_constant=str)
    return _seeds(source, read_values(source, decoder), layout)


def read_yaml(source: Source, layout: Layout) -> Iterator[Seed]:
    try:
        values = _yaml_values(source)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        advice = "indent with spaces, and put quotes around a name that holds punctuation"
        raise source.error(f"not valid YAML ({error.problem}); {advice}", line) from None
    except yaml.YAMLError as error:
        raise source.error(f"not valid YAML ({str(error).splitlines()[0]})") from None
    return _seeds(source, iter(values), layout)


def _yaml_values(source: Source) -> list[tuple[int, Any]]:
    """Built from the parser's events, which keeps lines, repeated keys and the limit on depth in hand."""
    stack: list[list[tuple[int, Any]]] = [[]]
    starts: list[Any] = []
    anchors: dict[str, Any] = {}
    budget = limits.TABLE_CELLS // 10
    event: Any
    for event in yaml.parse(source.text, _LOADER):
        line = event.start_mark.line + 1
        if isinstance(event, yaml.CollectionStartEvent):
            if len(starts) == limits.NESTING:
                raise source.error(f"nested deeper than the limit of {limits.NESTING} levels", line)
            starts.append(event)
            stack.append([])
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            event, items = starts.pop(), stack.pop()
            line = event.start_mark.line + 1
            if isinstance(event, yaml.SequenceStartEvent) and not starts:
                stack[0] += items
                continue
            value = _collection(event, [item for _, item in items], source, line)
        elif isinstance(event, yaml.AliasEvent):
            budget -= len(value := anchors.get(str(event.anchor), ""))
            if event.anchor not in anchors or budget < 0:
                problem = (
                    "repeats too many names" if budget < 0 else "has no anchor; put quotes around a name"
                )
                raise source.error(f"the alias *{event.anchor} {problem}", line)
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value
        else:
            continue
        if (tag := getattr(event, "tag", None)) not in (None, "tag:yaml.org,2002:str"):
            raise source.error(f"YAML reads {tag} as a tag; put quotes around a name", line)
        if event.anchor:
            anchors[event.anchor] = value
        stack[-1].append((line, value))
    return [(line, value) for line, value in stack[0] if value != ""]


def _collection(start: Any, items: list[Any], source: Source, line: int) -> Any:
    if isinstance(start, yaml.SequenceStartEvent):
        return items
    if not all(isinstance(key, str) for key in items[::2]):
        raise source.error(f"a label is a list or a mapping; {_SHAPE}", line)
    mapping = _merged(list(zip(items[::2], items[1::2], strict=True)))
    mapping.line = line
    return mapping


def _seeds(source: Source, values: Iterator[tuple[int, Any]], layout: Layout) -> Iterator[Seed]:
    for line, value in values:
        if spacy_patterns.is_pattern(value):
            yield from spacy_patterns.seeds(value, source, line)
            continue
        listed = [(layout.label, [value])]
        if isinstance(value, dict) and not isinstance(_field(value, layout, "name"), str):
            listed = _lists(value, source, line, layout)
        for label, items in listed:
            for item in items:
                try:
                    yield from _seed(item, label, layout)
                except InputError as error:
                    place = getattr(item, "line", None) or (line if item is value else None)
                    raise source.error(
                        f"{'' if item is value else f'under {label}, '}{error}", place
                    ) from None


def _lists(
    mapping: dict[str, Any], source: Source, line: int, layout: Layout
) -> list[tuple[str | None, list[Any]]]:
    if layout.label is not None:
        raise source.error("has labels of its own; drop --label", line)
    if isinstance(label := mapping.get("label"), str):  # As in {"label": "DRUG", "names": [...]}.
        lists = [value for value in mapping.values() if isinstance(value, list)]
        if len(lists) != 1:
            raise source.error(f"a record with a label needs a name, or one list of names; {_SHAPE}", line)
        return [(label, lists[0])]
    singles = [value for value in mapping.values() if isinstance(value, str) and value]
    # `Keytruda: DRUG` is the wrong way round, and `DRUG: Keytruda, Opdivo` may be one name or two.
    backwards = len(set(singles)) < len(singles) or (
        len(singles) == len(mapping) and all(map(str.isupper, singles)) and not any(map(str.isupper, mapping))
    )
    if backwards or any("," in value or " -" in value for value in singles):
        raise source.error(f'{_SHAPE}, as in {{"DRUG": ["Keytruda", "Opdivo"]}}', line)
    for label in (label for label, value in mapping.items() if not _listed(value)):
        source.note(f"{label} has no names")
    return [(label.strip(), _listed(value)) for label, value in mapping.items()]


def _field(record: dict[str, Any], layout: Layout, kind: str) -> Any:
    named = next(iter(layout.columns), None) if kind == "name" else layout.id_column if kind == "id" else None
    synonyms = {"name": NAMES, "label": LABELS, "id": IDS}[kind]
    column = find_column(record, named or kind, () if named else synonyms)
    return None if column is None else list(record.values())[column]


def _seed(item: Any, label: str | None, layout: Layout) -> Iterator[Seed]:
    name, identifier = item, None
    if isinstance(item, dict):
        name, identifier = _field(item, layout, "name"), _field(item, layout, "id")
        # Its own label goes before the key that it is listed under, which may be only a wrapper's.
        given = next(iter(layout.columns.values()), None) or layout.label
        label = given or item.get("label") or label or _field(item, layout, "label")
    if not isinstance(name, str) or not isinstance(identifier, str | None):
        shown = (
            "a list"
            if isinstance(item, list)
            else f"{{{', '.join(item)[:60]}: ...}}"
            if isinstance(item, dict)
            else json.dumps(item)
        )
        raise InputError(f"{shown} is not a name; {_SHAPE}, with quotes around any that holds a colon")
    if not isinstance(label, str) or not label.strip():
        raise InputError(f"the name {name!r:.60} has no label; {_SHAPE}, or give one with --label")
    if name.strip():
        yield Seed(tidy_name(name), tidy_name(label), identifier or None)
