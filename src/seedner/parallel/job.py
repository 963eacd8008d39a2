"""This module tags one shard. It is all that a worker runs, here or on a cluster."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from seedner.api import Model
from seedner.errors import SeednerError
from seedner.formats.json_values import dumps
from seedner.formats.source import Reading
from seedner.formats.writer import write_documents
from seedner.parallel.context import running_on
from seedner.parallel.shard_folder import ShardFolder
from seedner.parallel.shards import Shard
from seedner.records import Document
from seedner.settings import InputFormat, OutputFormat

_SHARD_BYTES = 1_000_000
_ENCODED_SHARD_BYTES = 200_000
"""Either is a few seconds' work at most."""


@dataclass(frozen=True)
class Job:
    """What all the shards of a run share."""

    model: Model
    options: Mapping[str, Any]
    """Those of `Model.tag_documents`."""
    device: str | None
    reading: Reading = field(default_factory=Reading)
    input_format: InputFormat | None = None
    output_format: OutputFormat | None = None
    folder: ShardFolder | None = None

    @property
    def encodes(self) -> bool:
        return self.options["mode"] == "accurate" and self.model.tagger is not None

    @property
    def shard_bytes(self) -> int:
        return _ENCODED_SHARD_BYTES if self.encodes else _SHARD_BYTES


@dataclass(frozen=True)
class Tagged:
    """What came of one shard."""

    documents: int
    given: int
    """How many spans the documents came with."""
    labels: Mapping[str, int]
    notes: list[str]
    problems: list[SeednerError] = field(default_factory=list)
    output: Any = None
    """Lines of JSONL as bytes, or for any other format the documents. A folder's shard is written already."""


def for_tagging(model: Model, options: Mapping[str, Any]) -> Model:
    """Without what tagging never reads, and with the options checked."""
    model.tag_documents([], **options)
    return replace(model, cache={}, embeddings=None, quotes={}, rounds={})


def tag_shard(job: Job, named: tuple[str, Shard]) -> Tagged:
    name, shard = named
    notes: list[str] = []
    problems: list[SeednerError] = []
    reading = replace(job.reading, note=notes.append, skip=problems.append)
    read = list(shard.documents(reading, job.input_format))
    with running_on(device=job.device):
        documents: list[Document] = list(job.model.tag_documents(read, **job.options))
    labels = Counter(span.label for document in documents for span in document.spans)
    counts = {
        "documents": len(read),
        "given": sum(len(d.spans) for d in read),
        "labels": labels,
        "notes": notes,
    }
    tagged = Tagged(**counts, problems=problems)  # type: ignore[arg-type]
    if job.folder is not None:

        def write(path: Path) -> None:
            write_documents(
                documents, path, format=job.output_format, labels=job.model.labels, note=notes.append
            )

        # A file that could not be read this time deserves another try.
        job.folder.write(name, write, None if problems else counts)
        return tagged
    if job.output_format == "jsonl":
        return replace(tagged, output="".join(f"{dumps(d.to_record())}\n" for d in documents).encode())
    return replace(tagged, output=documents)
