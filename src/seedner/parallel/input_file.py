"""An input file lies here or on any fsspec path, in a form that another process can open."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from seedner.errors import InputError, SeednerError
from seedner.formats.reader import opened, read_files
from seedner.formats.source import Reading, Source
from seedner.parallel.urls import reaching, without_password
from seedner.records import Document
from seedner.settings import InputFormat


@dataclass(frozen=True)
class File:
    """One input."""

    name: str
    """What documents and messages call it."""
    path: str
    """Its absolute path, here or within `system`."""
    system: Any
    """An fsspec file system, or `None` for this machine's own."""
    named: bool
    """Whether the user named it. If so, it must be readable."""
    size: int | None
    """In bytes. A pipe has none."""
    version: str
    """Changes when the file does."""
    partner: str | None = None
    """The other file of a brat pair."""

    def read(self, reading: Reading, format: InputFormat | None) -> Iterator[Document]:
        return read_files({Path(self.name): self.named}, reading, format, opener=self._open)

    @contextmanager
    def _open(self, _: Path, reading: Reading) -> Iterator[Source]:
        if self.system is None:
            if self.size is not None and not Path(self.path).exists():
                raise SeednerError(
                    f"{self.path} is gone, or a worker cannot see it; give a path that all share"
                )
            with opened(Path(self.name if self.size is None else self.path), reading) as source:
                yield source if self.size is None else Source(source.path, reading, self.name)
            return
        # Readers of PDF, docx and Parquet seek at random, which would cost a request each time.
        with tempfile.TemporaryDirectory(prefix="seedner-") as folder:
            with reaching(self.name, InputError):
                for path in filter(None, (self.path, self.partner)):
                    self.system.get_file(path, str(Path(folder, _local_name(path))))
            yield Source(Path(folder, _local_name(self.path)), reading, self.name)


def _local_name(path: str) -> str:
    return re.sub(r'[<>:"|?*\\]', "_", PurePosixPath(without_password(path)).name)
