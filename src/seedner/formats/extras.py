"""Libraries that only some formats need."""

from importlib import import_module
from typing import Any

from seedner.errors import MissingExtraError


def require(module: str, library: str) -> Any:
    """Import an optional module, or name the library to install."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this format needs {library} ({error}); run: pip install {library}"
        ) from None
