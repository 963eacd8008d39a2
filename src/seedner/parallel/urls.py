"""This module recognises URLs, and keeps their secrets out of names and messages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from seedner.errors import SeednerError
from seedner.formats.reader import PathLike

_URL = re.compile(r"(?:\w+::)*[a-z][a-z0-9+]+://")
_QUERY = re.compile(r"(?i)(https?://[^?\s]*)\?[^\s'\"]*|\?\S*(?:sig|signature|token)=[^\s'\"]*")


def is_url(path: PathLike) -> bool:
    return isinstance(path, str) and _URL.match(path) is not None


@contextmanager
def reaching(url: str, kind: type[SeednerError]) -> Iterator[None]:
    """Name the URL in place of whatever its file system's library raises."""
    try:
        yield
    except (SeednerError, MemoryError):
        raise
    except Exception as error:
        cause = (
            "no such file or folder"
            if isinstance(error, FileNotFoundError)
            else without_password(str(error))[:200]
        )
        raise kind(f"{without_password(url)}: {cause or type(error).__name__}") from None


def without_password(url: str) -> str:
    """It drops the user, the password and a web address's query, any part of which may be a signature."""
    return _QUERY.sub(r"\1", re.sub(r"(?<=://)[^/@\s]*@", "", url))
