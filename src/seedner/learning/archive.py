"""A corpus of any size, read once and kept on disk, so that workers can go over it again and again."""

import json
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from seedner.arrays import Indices
from seedner.parallel.shards import grouped
from seedner.parallel.workers import run_each
from seedner.progress import Progress
from seedner.records import Document, Entity
from seedner.resources import RESOURCES, Result
from seedner.text.documents import bare_mentions, corpus_of
from seedner.text.names import given_mentions
from seedner.text.tokens import Corpus

_SHARD_CHARACTERS = 1_000_000
_BREAKS = ("\n\n", "\n\r\n", ". ", "\n", " ")

Passage = tuple[str, list[tuple[int, int]]]
"""A text and the offsets of its given mentions."""


class Archive:
    """A shard a line, in a file without a name: the system takes it back however the process ends."""

    def __init__(self, documents: Iterable[Document], given: bool, progress: Progress) -> None:
        self.given, self._shards, self._progress = given, 0, progress
        scratch = RESOURCES.get().scratch
        # The usual folder for such files is often held in memory.
        folder = scratch and next(folder for folder in (scratch, *scratch.parents) if folder.is_dir())
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115  `close` is for its owner to call.
        try:
            passages = (passage for document in documents for passage in _passages(document, given))
            for group, _ in grouped(((p, len(p[0]) + 20) for p in passages), _SHARD_CHARACTERS):
                self._file.write(f"{json.dumps(group)}\n".encode())
                self._shards += 1
        except BaseException:
            self.close()
            raise

    def map(self, step: str, work: Callable[[Any, bytes], Result], shared: Any) -> Iterator[Result]:
        """`work(shared, shard)` for each shard, in order. It reads the shard with `open_shard`."""
        self._file.seek(0)
        for done, result in enumerate(run_each(work, shared, self._file), 1):
            self._progress(step, done, self._shards)
            yield result

    def close(self) -> None:
        self._file.close()


def open_shard(shard: bytes, given: bool) -> tuple[Corpus, Indices | None]:
    """Its tokens, and its (M, 2) given mentions if those are wanted."""
    documents = list(map(as_document, json.loads(shard)))
    corpus = corpus_of(documents)
    return corpus, given_mentions(corpus, documents) if given else None


def as_document(passage: Passage) -> Document:
    text, places = passage
    return Document(text, spans=tuple(Entity(start, end, text[start:end], "") for start, end in places))


def _passages(document: Document, given: bool) -> Iterator[Passage]:
    """A document longer than a shard is cut at the widest break that lies outside its given mentions."""
    places = [(span.start, span.end) for span in bare_mentions(document).spans] if given else []
    text, start = document.text, 0
    while start < len(text):
        end = start + _SHARD_CHARACTERS
        if end < len(text):
            found = ((text.rfind(mark, (start + end) // 2, end), len(mark)) for mark in _BREAKS)
            end = next((place + size for place, size in found if place >= 0), end)
            for first, last in places:
                end = last if first < end < last else end
        yield (
            text[start:end],
            [(first - start, last - start) for first, last in places if start <= first < end],
        )
        start = end
