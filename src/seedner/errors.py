"""The errors that a user can mend. Each message is one line: the value, the cause and the next step."""

from collections.abc import Iterable


class SeednerError(Exception):
    """Base of every error that seedner raises on purpose."""


class InputError(SeednerError, ValueError):
    """Documents, seeds or options that cannot be used as given."""


class ModelError(SeednerError):
    """A model folder that is missing, damaged or too new, or that cannot be written."""


class EncoderError(SeednerError):
    """A pretrained encoder, or another local file that a model needs, cannot be found or used."""


class OutputError(SeednerError):
    """An output that cannot be written where, or in the format that, it was asked for."""


class MissingExtraError(SeednerError, ImportError):
    """A feature whose optional library is not installed."""


def cause_of(error: BaseException) -> str:
    """It gives the start of a library's error, for a message of one line."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:160]


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few items for a message, and how many more there are."""
    listed = [str(item) for item in items]
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more
