"""A corpus cut into shards: small files are grouped, and large ones are split between documents."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from seedner.formats.source import Reading, suffix_of
from seedner.parallel.input_file import File
from seedner.records import Document
from seedner.settings import InputFormat

Item = TypeVar("Item")
_Fields = tuple[Any, ...]

_ONE_DOCUMENT = ("pdf", "docx", "html", "htm", "xhtml", "md", "markdown")
"""Formats that cannot be split and are slow to read, so that a worker reads them whatever their size."""
_OVERHEAD = 50
"""What a document costs beside its text, in characters."""


@dataclass(frozen=True)
class Shard:
    """Some consecutive documents."""

    parts: tuple[File | list[_Fields], ...]
    """Files for the worker to read, and documents that were read already."""
    size: int
    """Roughly, in bytes."""

    def documents(self, reading: Reading, format: InputFormat | None = None) -> Iterator[Document]:
        for part in self.parts:
            if isinstance(part, File):
                yield from part.read(reading, format)
            else:
                yield from (Document(*fields) for fields in part)

    def digest(self) -> bytes:
        """Changes when the documents may have."""
        parts = (repr((p.name, p.version) if isinstance(p, File) else p).encode() for p in self.parts)
        return b"".join(hashlib.sha256(part).digest() for part in parts)


def shard_files(
    files: Iterable[File], size: int, reading: Reading, format: InputFormat | None
) -> Iterator[Shard]:
    """Shards of about `size` bytes. They depend on nothing else, so that every run cuts the same ones."""

    def parts() -> Iterator[tuple[File | list[_Fields], int]]:
        for file in files:
            kind = format or suffix_of(Path(file.name)).lstrip(".")
            if file.size is not None and (file.size <= size or kind in _ONE_DOCUMENT):
                yield file, file.size + _OVERHEAD
            else:
                yield from ((s.parts[0], s.size) for s in shard_documents(file.read(reading, format), size))

    return (Shard(tuple(group), total) for group, total in grouped(parts(), size))


def shard_documents(documents: Iterable[Document], size: int) -> Iterator[Shard]:
    """Tuples reach another process several times faster than dataclasses do."""
    sized = (((d.text, d.id, d.spans, dict(d.fields)), len(d.text) + _OVERHEAD) for d in documents)
    return (Shard((group,), total) for group, total in grouped(sized, size))


def grouped(sized: Iterable[tuple[Item, int]], most: int) -> Iterator[tuple[list[Item], int]]:
    """Runs of items and their total sizes, which are within `most` unless one item alone is larger."""
    group: list[Item] = []
    total = 0
    for item, size in sized:
        if group and total + size > most:
            yield group, total
            group, total = [], 0
        group.append(item)
        total += size
    if group:
        yield group, total
