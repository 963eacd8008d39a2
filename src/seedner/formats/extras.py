"""Libraries that only some formats need."""

from importlib import import_module
from typing import Any

from seedner.errors import MissingExtraError


def require(module: str, extra: str) -> Any:
    """Import an optional library, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'this format needs {module.partition(".")[0]} ({error}); run: pip install "seedner[{extra}]"'
        ) from None
