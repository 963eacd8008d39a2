"""This module knows seedner's own results when they lie among the documents that they came from."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from seedner.errors import SeednerError
from seedner.formats.source import Reading, Source, suffix_of
from seedner.model.folder import LEXICON, MANIFEST
from seedner.parallel.input_file import File

SHARD = re.compile(r"part-\d{7}-[0-9a-f]{16}\.\w+")

_PAGE = re.compile(rb"(?s)<!doctype.*default-src 'none'.*<title>(?:What the model learned|Tagged documents)<")
_COUNTS = re.compile(rb"(?:\xef\xbb\xbf)?name\Wlabel\W(?:count\Wdocument\Wwritten_as|total\Wname_id)")
_RECORDS = re.compile(rb'(?:\[\n)?(?:\{"data": )?\{"id": |(?:\xef\xbb\xbf)?id\Wstart\Wend\W|PAR1|PK')
_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".parquet")


def own_output(files: Sequence[File], folders: Collection[str]) -> list[File]:
    """It lists models, shards, pages and tagged copies, unless the user named them or their `folders`."""
    paths = {PurePosixPath(file.name) for file in files}
    names, given = {path.name for path in paths}, set(map(PurePosixPath, folders))
    models = {path.parent for path in paths if path.name == MANIFEST and path.with_name(LEXICON) in paths}
    models -= given

    def is_own(file: File) -> bool:
        path = PurePosixPath(file.name)
        if SHARD.fullmatch(path.name):
            return path.parent not in given
        return bool(models and models.intersection(path.parents)) or (
            not file.system and _copies(file, names)
        )

    found = [file for file in files if not file.named and is_own(file)]
    return found if len(found) < len(files) else []


def _copies(file: File, names: Collection[str]) -> bool:
    """It tells whether a file takes standard output, is our page or counts, or copies its neighbour."""
    path = Path(file.path)
    with suppress(OSError, SeednerError):
        if not file.size:
            return os.path.samestat(path.stat(), os.fstat(1))
        head = Source(path).head(1000) if suffix_of(path) in (".html", ".htm", *_TABLES) else b""
        if _PAGE.match(head) or _COUNTS.match(head):
            return True
        if _RECORDS.match(head):
            for document in file.read(Reading(note=lambda _: None), None):
                source = PurePosixPath(str(document.fields.get("file")))
                # A user's table may name files too, but does not take its IDs from them.
                derived = str(document.id).startswith(str(source)) or suffix_of(Path(source)) in _TABLES
                return derived and source.name != path.name and source.name in names
    return False
