"""One output: where it goes, and what its writer may need to know."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from seedner.errors import OutputError
from seedner.formats.atomic import replacing_file
from seedner.formats.source import Note, log, suffix_of


@dataclass(frozen=True)
class Target:
    """A file to write, or standard output if `path` is `None`."""

    path: Path | None
    labels: Sequence[str] = ()
    short_forms: Mapping[str, str] = field(default_factory=dict)
    note: Note = log
    checked: Iterable[tuple[str, str]] = ()
    """The names that the user gave or answered, each with its label."""

    @property
    def suffix(self) -> str:
        return suffix_of(self.path) if self.path else ""

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Name this output in place of the system's error, such as a full disk."""
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise OutputError(
                f"cannot write {self.path or 'to standard output'} ({error.strerror or error})"
            ) from None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """A stream that becomes the file only if the block ends without an error."""
        with self.reporting():
            if self.path is None:
                yield sys.stdout.buffer
                sys.stdout.buffer.flush()
            elif self.path.suffix.lower() == ".gz":
                with replacing_file(self.path) as raw, gzip.GzipFile("", "wb", 6, raw, mtime=0) as packed:
                    yield packed  # type: ignore[misc]
            else:
                with replacing_file(self.path) as stream:
                    yield stream

    def write(self, data: bytes | io.BytesIO) -> None:
        with self.open() as stream:
            stream.write(data.getbuffer() if isinstance(data, io.BytesIO) else data)


def encode(text: str) -> bytes:
    """UTF-8. Half of a surrogate pair, which it cannot hold, becomes "?", so that no offset moves."""
    return text.encode("utf_8", "replace")
