"""This module tags a corpus of any size in bounded memory, on every core or on a cluster."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

from seedner.api import Model, load
from seedner.errors import InputError, OutputError, SeednerError
from seedner.formats.label_studio import configuration_path
from seedner.formats.reader import PathLike
from seedner.formats.source import Note, Reading, log, stop
from seedner.formats.target import Target
from seedner.formats.writer import format_of, write_documents
from seedner.model.folder import EDITABLE, MANIFEST
from seedner.parallel.destination import Place, means_a_folder, refuse_overwriting
from seedner.parallel.files import empty_corpus, list_files, local_paths
from seedner.parallel.job import Job, Tagged, for_tagging, tag_shard
from seedner.parallel.shard_folder import WAITING, ShardFolder
from seedner.parallel.shards import Shard, shard_documents, shard_files
from seedner.parallel.urls import is_url
from seedner.parallel.workers import run_each
from seedner.progress import Progress, silent
from seedner.records import Document, DocumentLike, as_documents
from seedner.resources import RESOURCES
from seedner.settings import InputFormat, Mode, OutputFormat, check_choice


@dataclass
class Summary:
    """What a run found."""

    documents: int = 0
    given: int = 0
    """How many spans the documents came with, if those were read."""
    labels: Counter[str] = field(default_factory=Counter)
    shards: int = 0
    reused: int = 0
    """How many of the shards an earlier run had finished."""
    replaced: int = 0
    """How many it had made from another model, other options or other input."""


def tag_in_parallel(
    model: Model,
    documents: DocumentLike | Iterable[DocumentLike],
    *,
    given_mentions: bool = False,
    mode: Mode = "accurate",
    lexicon: bool = True,
    min_score: float | None = None,
) -> Iterator[Document]:
    """`Model.tag_documents`, with the same results, on every core or on the cluster of `running_on`."""
    options = {"given_mentions": given_mentions, "mode": mode, "lexicon": lexicon, "min_score": min_score}
    job = Job(for_tagging(model, options), options, RESOURCES.get().device)
    shards = (("", shard) for shard in shard_documents(as_documents(documents), job.shard_bytes))
    return (d for tagged in run_each(tag_shard, job, shards, threaded=job.encodes) for d in tagged.output)


def tag_files(
    model: PathLike,
    paths: PathLike | Iterable[PathLike],
    out: PathLike | None,
    *,
    to: OutputFormat | None = None,
    overwrite: bool = False,
    given_mentions: bool = False,
    mode: Mode = "accurate",
    lexicon: bool = True,
    min_score: float | None = None,
    format: InputFormat | None = None,
    text_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    note: Note = log,
    skip: Callable[[SeednerError], None] = stop,
    progress: Progress = silent,
) -> Summary:
    """What `seedner tag` does, given a model's folder and files, folders or fsspec URLs.

    `out` is a file, or `None` for standard output. If it is a folder or ends in "/", shards are written
    there, and those that an earlier run finished are kept. Those of other input go only with `overwrite`.
    """
    if not isinstance(model, str | OsPath):
        raise InputError("tag_files takes a model's folder; for a model in memory, use tag_in_parallel")
    paths = [paths] if isinstance(paths, str | OsPath) else list(paths)
    options = {"given_mentions": given_mentions, "mode": mode, "lexicon": lexicon, "min_score": min_score}
    reading = Reading(spans=given_mentions, text_column=text_column, sheet=sheet, encoding=encoding)
    sharded = out is not None and to != "brat" and means_a_folder(out, RESOURCES.get().cluster is not None)
    to = to or format_of(None if out is None or sharded else Path(out))
    check_choice("output format", to, OutputFormat)
    # Taken first: if the model changes before it is loaded, the next run sees that and tags again.
    identity = _identity(Path(model), options, format, text_column, sheet, encoding) if sharded else b""
    job = Job(for_tagging(load(model), options), options, RESOURCES.get().device, reading, format, to)
    reading = replace(reading, note=note, skip=skip)
    files = list_files(paths, reading, [model, *([out] if out is not None and sharded else [])])
    shards = shard_files(files, job.shard_bytes, reading, format)
    run = _Run(job, reading, progress, sum(file.size or 0 for file in files), paths)

    if out is not None and sharded:
        if not files:
            raise empty_corpus(paths)
        folder = ShardFolder(Place.of(out, files), to)
        run.fill(folder, shards, identity, folder.begin(paths, files, overwrite))
    elif out is not None and is_url(out):
        if to in ("brat", "label-studio"):
            raise OutputError(f"{to} is several files, and is written only to a local path")
        place = Place.of(out, files)
        place.put(place.path, partial(run.write, shards))
    else:
        for path in (
            [] if out is None else [Path(out), *[configuration_path(Path(out))] * (to == "label-studio")]
        ):
            refuse_overwriting(path, local_paths(files), Path(model))
        run.write(shards, None if out is None else Path(out))
    return run.summary


def _identity(model: Path, *settings: object) -> bytes:
    """The manifest has the checksums of the files that nobody edits."""
    from importlib.metadata import version

    files = [
        (model / name).read_bytes() if (model / name).is_file() else None for name in (MANIFEST, *EDITABLE)
    ]
    return hashlib.sha256(repr((version("seedner"), files, settings)).encode()).digest()


class _Run:
    """Gives shards out, and keeps count of what comes back."""

    def __init__(
        self, job: Job, reading: Reading, progress: Progress, size: int, paths: list[PathLike]
    ) -> None:
        self.summary = Summary()
        self._job, self._reading, self._progress, self._paths = job, reading, progress, paths
        self._done, self._size = 0, size

    def write(self, shards: Iterable[Shard], path: Path | None) -> None:
        job, model = self._job, self._job.model
        with closing(self._tag(job, (("", shard) for shard in shards))) as outputs:
            if job.output_format == "jsonl":
                with Target(path).open() as stream:
                    stream.writelines(outputs)
            else:
                write_documents(
                    (document for documents in outputs for document in documents),
                    path,
                    format=job.output_format,
                    labels=model.labels,
                    short_forms=model.short_forms,
                    checked=model.checked,
                    note=self._reading.note,
                )

    def fill(self, folder: ShardFolder, shards: Iterable[Shard], identity: bytes, may_replace: bool) -> None:
        """From the first shard with a rival on, new ones wait, so a failure leaves the old result whole."""
        found = folder.shards()
        earlier = {name.split("-")[1]: name for name in found if not name.startswith(WAITING)}
        wanted: set[str] = set()

        def unfinished() -> Iterator[tuple[str, Shard]]:
            prefix, reopened = "", False
            for number, shard in enumerate(shards):
                name = folder.name(number, hashlib.sha256(identity + shard.digest()).hexdigest())
                if has_rival := earlier.pop(name.split("-")[1], name) != name:
                    if not may_replace:
                        raise folder.other_input()
                    prefix = WAITING
                path = name if name in found else f"{prefix}{name}"
                wanted.add(path)
                if path in found and (receipt := folder.receipt(name, found[path])):
                    self.summary.reused += 1
                    self._count(Tagged(**receipt), shard.size)
                    continue
                self.summary.replaced += has_rival
                if not reopened:
                    folder.reopen()
                    reopened = True
                yield path, shard

        deque(self._tag(replace(self._job, folder=folder), unfinished()), 0)
        if earlier and not may_replace:
            raise folder.other_input()
        folder.finish(wanted)

    def _tag(self, job: Job, shards: Iterable[tuple[str, Shard]]) -> Generator[Any, None, None]:
        sizes: deque[int] = deque()

        def measured() -> Iterator[tuple[str, Shard]]:
            for name, shard in shards:
                sizes.append(shard.size)
                yield name, shard

        for tagged in run_each(tag_shard, job, measured(), threaded=job.encodes):
            self._count(tagged, sizes.popleft())
            yield tagged.output
        if not self.summary.documents:
            raise empty_corpus(self._paths)

    def _count(self, tagged: Tagged, size: int) -> None:
        for remark in tagged.notes:
            self._reading.note(remark)
        for problem in tagged.problems:
            self._reading.skip(problem)
        self.summary.documents += tagged.documents
        self.summary.given += tagged.given
        self.summary.labels.update(tagged.labels)
        self.summary.shards += 1
        self._done += size
        self._progress("Tagging (kB)", self._done // 1000, max(self._done, self._size) // 1000)
