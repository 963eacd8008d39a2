"""A file of JSON lines that only grows. A line counts once its line feed is on disk."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from seedner.formats.json_values import dumps


def journal_bytes(items: Iterable[object]) -> bytes:
    return "".join(f"{dumps(item)}\n" for item in items).encode()


def parse_journal(data: bytes) -> list[Any]:
    """Read every whole line. What follows the last is from a writer that died, and was never acknowledged."""
    return [json.loads(line) for line in data.split(b"\n")[:-1]]


def append_to_journal(path: Path, items: Iterable[object]) -> None:
    """Add lines durably, under the caller's lock. If that fails, the file is left as it was."""
    with path.open("a+b", buffering=0) as stream:
        stream.seek(0)
        stream.truncate(end := stream.readall().rfind(b"\n") + 1)
        try:
            data = memoryview(journal_bytes(items))
            while data:
                data = data[stream.write(data) :]
            os.fsync(stream.fileno())
        except OSError:
            stream.truncate(end)
            raise
