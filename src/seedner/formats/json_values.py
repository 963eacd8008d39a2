"""JSON and JSONL as values with line numbers, and values as JSON."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from seedner import limits
from seedner.formats.source import Source
from seedner.formats.target import Target

_PLAIN = json.JSONDecoder()
_SPACE = re.compile(r"\s*")
_WHOLE_FILE = re.compile(r'\[|\{\s*[\r\n]|\{[^\r\n]*[\[{,][ \t]*[\r\n]+(?:[ \t]+\{|\s*")')
# These end a line for `str.splitlines` and for many editors; surrogates cannot be written as UTF-8.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def read_values(source: Source, decoder: json.JSONDecoder = _PLAIN) -> Iterator[tuple[int, Any]]:
    """Each top-level value, or each item of a top-level array, with the line where it starts.

    Either extension may hold either layout, since users and their tools mix them up.
    """
    if source.suffix == ".json" or _WHOLE_FILE.match(source.opening):
        yield from _values(source, source.text, 1, decoder)
    else:
        for number, line in source.lines():
            yield from _values(source, line.rstrip(), number, decoder)


def _values(source: Source, text: str, line: int, decoder: json.JSONDecoder) -> Iterator[tuple[int, Any]]:
    counted = 0

    def skip(position: int) -> int:
        nonlocal line, counted
        position = _SPACE.match(text, position).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        return position

    position, inside = skip(0), False
    while position < len(text) or inside:
        if text.startswith("]" if inside else "[", position):
            position, inside = skip(position + 1), not inside
            continue
        try:
            value, end = decoder.raw_decode(text, position)
            _check_depth(value)
        except json.JSONDecodeError as error:
            at = line + text.count("\n", position, min(error.pos, len(text.rstrip())))
            raise source.error(f"not valid JSON ({error.msg}: column {error.colno})", at) from None
        except RecursionError:
            raise source.error(f"nested deeper than the limit of {limits.NESTING} levels", line) from None
        except ValueError:
            raise source.error("not valid JSON (a number has too many digits)", line) from None
        yield line, value
        position = skip(end)
        if inside and text.startswith(",", position):
            position = skip(position + 1)
        elif inside and not text.startswith("]", position):
            raise source.error('not valid JSON (expecting "," or "]")', line)


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
        if not level:
            return
    raise RecursionError


def dumps(value: Any, indent: int | None = None) -> str:
    """Strict JSON. What it has no type for, such as a date, becomes a string, and NaN becomes null."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent)
    except (TypeError, ValueError):
        text = json.dumps(_plain(value), ensure_ascii=False, indent=indent)
    return text if text.isascii() else _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def as_cell(value: Any) -> str | float | None:
    """A value for one cell of a table: lists, mappings and truth values as JSON."""
    plain = _plain(value)
    return dumps(plain) if isinstance(plain, dict | list | bool) else plain


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


def write_lines(values: Iterable[Any], target: Target) -> None:
    """One value a line, each written as it comes."""
    with target.open() as stream:
        for value in values:
            stream.write(f"{dumps(value)}\n".encode())


def write_array(values: Iterable[Any], target: Target) -> None:
    """One array, an item a line."""
    with target.open() as stream:
        stream.write(b"[")
        for number, value in enumerate(values):
            stream.write(f"{',' if number else ''}\n{dumps(value)}".encode())
        stream.write(b"\n]\n")
