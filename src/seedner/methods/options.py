"""A method's own settings, from the user's values to its frozen dataclass."""

import math
from collections.abc import Mapping
from dataclasses import Field, fields
from difflib import get_close_matches
from os import PathLike, fspath
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from seedner.errors import InputError

T = TypeVar("T")

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


def within(low: float, high: float = math.inf) -> dict[str, float]:
    """Field metadata that bounds a number, ends included: `field(default=20, metadata=within(1))`."""
    return {"low": low, "high": high}


def parse_options(cls: type[T], options: Mapping[str, object]) -> T:
    """An instance of the dataclass `cls`, with `options` in place of its defaults.

    Fields may be int, float, bool, str or a Literal, each optionally `| None`. Values may be text, as on
    a command line, and a hyphen in a name stands for an underscore.
    """
    known: dict[str, Field[Any]] = {field.name: field for field in fields(cls)}  # type: ignore[arg-type]
    hints = get_type_hints(cls)
    values = {}
    for given, value in options.items():
        name = given.replace("-", "_")
        if name not in known:
            guess = "".join(f" (did you mean {close}?)" for close in get_close_matches(name, known, 1))
            raise InputError(f"this method has no setting {given!r}{guess}; it has {', '.join(known)}")
        try:
            values[name] = _convert(value, hints[name])
            _check_bounds(values[name], known[name].metadata)
        except ValueError as wanted:
            raise InputError(f"the setting {name} is {value!r}, and must be {wanted}") from None
    return cls(**values)


def _convert(value: object, hint: Any) -> Any:
    """The value as the hinted type, or a ValueError that says what is wanted."""
    text = fspath(value) if isinstance(value, PathLike) else str(value)
    if type(None) in get_args(hint):
        if text.lower() in ("none", ""):
            return None
        hint = get_args(hint)[0]
    if get_origin(hint) is Literal:
        choices = {str(choice): choice for choice in get_args(hint)}
        if text not in choices:
            raise ValueError(f"one of {', '.join(choices)}")
        return choices[text]
    try:
        return _TRUTHS[text.lower()] if hint is bool else hint(text)
    except (KeyError, ValueError):
        raise ValueError(_KINDS[hint]) from None


def _check_bounds(value: object, bounds: Mapping[str, float]) -> None:
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a finite number")
    if isinstance(value, int | float) and "low" in bounds and not bounds["low"] <= value <= bounds["high"]:
        low, high = bounds["low"], bounds["high"]
        raise ValueError(f"at least {low:g}" if math.isinf(high) else f"from {low:g} to {high:g}")
