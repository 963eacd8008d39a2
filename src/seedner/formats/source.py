"""One input file: its bytes, its text, and errors that name it."""

import gzip
import logging
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NoReturn

from seedner import limits
from seedner.errors import InputError, SeednerError
from seedner.formats.columns import SHIFTED
from seedner.records import Document

Note = Callable[[str], None]
"""Takes a one-line remark for the user."""

log: Note = logging.getLogger("seedner").warning
_BLOCK = 1 << 20
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "iso2022_jp_2")
# Each further candidate is one more for which a short list in Windows-1252 may be taken.
_GUESSED = (
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r", "iso8859-2",
    "cp932", "euc-jp", "gb18030", "big5", "cp949",
)  # fmt: skip


def stop(error: SeednerError) -> NoReturn:
    """The default for a part of the input that cannot be read."""
    raise error


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How files are read."""

    spans: bool = False
    """Whether the documents' own spans are wanted."""
    text_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    """Of text that is not Unicode, which is otherwise guessed."""
    note: Note = log
    skip: Callable[[SeednerError], None] = stop
    """Takes the error of an unreadable page, or file in a folder. The rest is read if it returns."""


class Source:
    """A file to read. `name` is what messages and documents call it."""

    def __init__(
        self, path: Path, reading: Reading | None = None, name: str | None = None, suffix: str | None = None
    ) -> None:
        self.path = path
        self.reading = reading or Reading()
        self.name = name or path.as_posix()
        self.suffix = suffix or suffix_of(path)
        self._noted_encodings = set(_CERTAIN)

    def error(self, problem: object, line: int | None = None) -> InputError:
        place = self.name if line is None else f"{self.name}, line {line}"
        return InputError(f"{place}: {' '.join(str(problem).splitlines())}")

    def note(self, remark: str) -> None:
        self.reading.note(f"{self.name}: {remark}")

    def document(self, record: Mapping[str, Any], line: int | None = None, part: object = None) -> Document:
        """A record of this file. Without an ID it is known by the file's name and its `part` or line."""
        place = part or line
        record = {**record, "file": record.get("file", self.name)}
        if (
            record["text"] is None or record["text"] != record["text"]
        ):  # An empty cell, or pandas' NaN for one.
            record["text"] = ""
        spans = [] if record.get("spans") is None else record["spans"]
        if not isinstance(spans, list) or not any(isinstance(span, list | dict) for span in spans or [{}]):
            record[f"{SHIFTED}spans"] = record.pop("spans")  # The user's own field, which holds no spans.
        if not self.reading.spans:
            record.pop("spans", None)
        try:
            return Document.from_record(record, f"{self.name}:{place}" if place else self.name)
        except InputError as error:
            raise self.error(error, line) from None

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Name this file in place of whatever a library raises: on damaged input, that can be anything."""
        try:
            yield
        except (SeednerError, MemoryError):
            raise
        except Exception as error:
            cause = str(error)[:200] or type(error).__name__
            raise self.error(f"cannot be read as {kind} ({cause})") from None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed if they are gzip."""
        try:
            with self.path.open("rb") as stream:
                yield gzip.GzipFile(fileobj=stream) if stream.peek(2)[:2] == b"\x1f\x8b" else stream  # type: ignore[misc]
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise self.error(f"is damaged or cut short ({error})") from None
        except OSError as error:
            raise self.error(f"cannot be read ({error.strerror})") from None

    def head(self, size: int = 1 << 16) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def read(self, limit: int | None = None) -> bytes:
        self._check_size(limit or limits.FILE_BYTES)
        with self.open() as stream:
            return stream.read()

    @cached_property
    def text(self) -> str:
        """The whole file, with its line ends as they are."""
        return self.decode(self.read())

    def decode(self, data: bytes, declarable: tuple[str, ...] = ()) -> str:
        """Turn bytes into text. `declarable` are further encodings that the format lets a file name."""
        import chardet

        options: Any = {
            "max_bytes": len(data) + 1,
            "prefer_superset": bool(declarable),
            "compat_names": False,
        }
        found = chardet.detect(data, include_encodings=_CERTAIN + _GUESSED + declarable, **options)[
            "encoding"
        ]
        given = None if found in _CERTAIN else self.reading.encoding
        encoding = given or found or "utf-8"
        try:
            text = data.decode(encoding)
        except LookupError:
            raise self.error(f"there is no encoding {encoding!r}") from None
        except UnicodeError:
            text = None
        if text is None or text.count("\0", 0, 1000) > 4:
            raise self.error(f"is not text in {encoding}; convert it to UTF-8 text, or give --encoding")
        if not (given or text.isascii() or encoding in self._noted_encodings):
            self._noted_encodings.add(encoding)
            at = len(re.split("[^\0-\x7f]", text, maxsplit=1)[0])
            self.note(
                f"not UTF-8, so read as {encoding.replace('cp125', 'Windows-125')}: "
                f"{' '.join(text[max(0, at - 15) : at + 25].split())!r}; "
                "if that is wrong, save it as UTF-8 or give --encoding"
            )
        return text

    @cached_property
    def opening(self) -> str:
        """The ASCII of the first lines in any encoding, from which to tell the format."""
        return self.head().replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line and its number, holding only a block of the file in memory."""
        self._check_size(None)
        blocks = map(self.decode, self._blocks())
        return enumerate((line.lstrip("\ufeff") for block in blocks for line in split_lines(block)), 1)

    def _blocks(self) -> Iterator[bytes]:
        if b"\0" in self.head(8):  # In UTF-16, the byte of a line feed may be half of any character.
            yield self.read()
            return
        longest = 2 * limits.DOCUMENT_CHARACTERS
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                if len(rest := stream.readline(longest)) == longest:
                    raise self.error(f"has a line past the limit of {longest:,} bytes; split the document")
                yield block + rest

    def check_archive(self, limit: int) -> None:
        """Refuse a zip file whose XML is too large. `zipfile` never reads past the sizes declared here."""
        with self.parsing(self.suffix.lstrip(".") or "a zip file"), zipfile.ZipFile(self.path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        if size > max(limit, 2 * self.path.stat().st_size):
            raise self.error(f"unpacks to {size:,} bytes, past the limit of {limit:,}; split it")

    def _check_size(self, limit: int | None) -> None:
        """Without a limit, only the expansion of a compressed file is bounded."""
        with self.open() as stream:
            size = stored = self.path.stat().st_size
            limit = limit or max(limits.FILE_BYTES, limits.EXPANSION * stored)
            if isinstance(stream, gzip.GzipFile):
                size = 0
                while size <= limit and (block := stream.read(_BLOCK)):
                    size += len(block)
        if size > limit:
            raise self.error(f"holds more than the limit of {limit:,} bytes; split it")


def suffix_of(path: Path) -> str:
    """The extension that tells a file's format, in lower case and without `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def split_lines(text: str) -> Iterator[str]:
    """Lines with their ends. Unlike `str.splitlines`, only CR and LF end one, as editors count them."""
    return (line[0] for line in _LINE.finditer(text))
