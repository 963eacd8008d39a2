"""A method's own settings, from the user's values to its frozen dataclass."""

from collections.abc import Mapping
from dataclasses import fields
from difflib import get_close_matches
from os import PathLike, fspath
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from seedner.errors import InputError

T = TypeVar("T")


def within(low: float, high: float | None = None) -> dict[str, Any]:
    """Make field metadata that bounds a number, ends included: `field(default=20, metadata=within(1))`."""
    return {"ge": low, "le": high, "allow_inf_nan": False}


def parse_options(cls: type[T], options: Mapping[str, object]) -> T:
    """Make an instance of the dataclass `cls`, with `options` in place of its defaults.

    Values may be text, as on a command line, where "none" is `None`. A hyphen in a name is an underscore.
    """
    known = [field.name for field in fields(cls)]  # type: ignore[arg-type]
    values = {}
    for given, value in options.items():
        if (name := given.replace("-", "_")) not in known:
            guess = "".join(f" (did you mean {close}?)" for close in get_close_matches(name, known, 1))
            raise InputError(f"this method has no setting {given!r}{guess}; it has {', '.join(known)}")
        text = fspath(value) if isinstance(value, PathLike) else str(value)
        values[name] = None if text.lower() in ("none", "") else text
    try:
        return TypeAdapter(cls).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        wanted = first["msg"].removeprefix("Input ").partition(", unable")[0]
        raise InputError(f"the setting {first['loc'][0]} is {first['input']!r}, and {wanted}") from None
