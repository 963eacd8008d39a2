"""The parts of a model, to and from the files of its folder. Nothing that is read is run."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import safetensors.numpy

from seedner.errors import InputError, ModelError, some
from seedner.formats.json_values import dumps
from seedner.formats.source import Note
from seedner.model.decisions import Record
from seedner.model.folder import (
    EMBEDDINGS,
    FAST,
    FORMAT_VERSION,
    LEARNED,
    QUOTES,
    REPORT,
    WEIGHTS,
    Folder,
    StoredCache,
    check_destination,
    locked,
    write_folder,
)
from seedner.model.ledger import Ledger, read_journals
from seedner.model.listing import Listing
from seedner.model.migration import format_1
from seedner.model.parts import Embeddings, Parts, Rebuild, StoredTagger
from seedner.model.tagger import TaggerState
from seedner.model.working_cache import MALFORMED, as_array, pack
from seedner.records import OTHER
from seedner.settings import Settings
from seedner.text.matching import name_key

Render = Callable[[Parts], bytes]
"""Makes the report, which lies above the model."""

_TAGGER_FILES = {"tagger": WEIGHTS, "fast": FAST}


def write_parts(parts: Parts, path: Path, render: Render) -> list[str]:
    """Save, keeping the decisions of any model that is there, and return remarks."""
    check_destination(path)
    with locked(path):
        previous = check_destination(path)
        ledger = read_ledger(previous, parts.labels) if previous else Ledger(Record(folder=path.resolve()))
        parts = parts.under(ledger.record.joining(parts.record))
        notes = [*ledger.notes, *parts.edits.unused(parts.labels), *_dropped(previous, parts)]
        manifest, files = pack_parts(parts)
        files[REPORT] = render(parts)
        if previous and previous.version == FORMAT_VERSION:
            ledger.append(previous, parts.record)
        else:
            files |= ledger.journals(parts.record)
        write_folder(path, manifest, files)
        if previous and previous.version == 1:
            format_1.clear_up(previous)
        return [*notes, *ledger.show(Folder(path), parts)]


def pack_parts(parts: Parts) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Give the manifest and the files of what was learned. The same parts always give the same bytes."""
    files = {LEARNED: dumps(parts.learned.to_json() | {"rounds": parts.rounds}).encode()}
    taggers: dict[str, Any] = dict.fromkeys(_TAGGER_FILES)
    for role, name in _TAGGER_FILES.items():
        if (tagger := getattr(parts, role)) is not None:
            state = tagger.state()
            taggers[role] = {"kind": tagger.kind, "config": state.config}
            files[name] = pack(state.arrays)
    if parts.embeddings is not None:
        names, vectors = parts.embeddings()
        files[EMBEDDINGS] = pack({"names": as_array(names), "vectors": vectors})
    if cache := (parts.cache.intact() if isinstance(parts.cache, StoredCache) else parts.cache):
        files |= {**cache, QUOTES: dumps(parts.quotes).encode()}
    settings = asdict(parts.settings) | {"options": dict(sorted(parts.settings.options.items()))}
    manifest = {"labels": parts.labels, "settings": settings, "notes": parts.notes, "doubted": parts.doubted}
    return manifest | taggers | {"lessons": parts.lessons, "tagger_labels": parts.tagger_labels}, files


def read_parts(path: Path, taggers: Mapping[str, Rebuild], note: Note) -> Parts:
    """Read a model with its decisions. If another process saves meanwhile, its model is read instead."""
    while True:
        folder = Folder(path)
        try:
            parts, ledger = read_unedited(folder, taggers), read_ledger(folder)
            with _fitting(folder):
                parts = parts.under(ledger.record)
        except ModelError:
            if not folder.was_replaced():
                raise
        else:
            if not folder.was_replaced():
                for remark in ledger.notes:
                    note(remark)
                return parts


def read_ledger(folder: Folder, coming: Sequence[str] = ()) -> Ledger:
    """Read the decisions, with any edits in the sheets. Those may use the labels of a `coming` model."""
    with _fitting(folder):
        labels = [*_strings(folder.manifest["labels"]), *coming]
        ledger = format_1.read_decisions(folder, labels) if folder.version == 1 else read_journals(folder)
    return ledger.taking_in(folder, list(dict.fromkeys(labels)))


def read_unedited(folder: Folder, taggers: Mapping[str, Rebuild]) -> Parts:
    """Read a model as it was learned."""
    manifest = folder.manifest
    with _fitting(folder):
        labels, outputs = _strings(manifest["labels"]), manifest.get("tagger_labels")
        tagger, fast = (
            _tagger(manifest[role], name, folder, taggers) for role, name in _TAGGER_FILES.items()
        )
        try:
            settings = Settings(**manifest["settings"])
        except InputError as error:
            raise folder.damaged(error) from None
        return Parts(
            labels=labels,
            tagger=tagger,
            settings=settings,
            notes=_strings(manifest["notes"]),
            embeddings=partial(_embeddings, folder) if EMBEDDINGS in folder.checksums else None,
            fast=fast,
            doubted=dict(manifest["doubted"]),
            cache=StoredCache(folder),
            tagger_labels=None if outputs is None else _strings(outputs),
            **(format_1.read_learned if folder.version == 1 else _read_learned)(folder, labels),
        )


def earlier_listing(folder: Folder) -> Listing:
    """Read the names that a folder's model learned, or none if it is damaged."""
    with suppress(ModelError), _fitting(folder):
        read = format_1.read_learned if folder.version == 1 else _read_learned
        return Listing(read(folder, folder.manifest["labels"])["lexicon"])
    return Listing()


def _read_learned(folder: Folder, labels: Sequence[str]) -> dict[str, Any]:
    saved, quotes = json.loads(folder.read(LEARNED)), {}
    with suppress(ModelError):  # The cache may be deleted, or another user's.
        quotes = json.loads(folder.read(QUOTES))
    listing = Listing.from_json(saved, labels)
    if not {entry.label for entry in listing.lexicon} <= {*labels, OTHER}:
        raise ValueError("its labels are not those of its lexicon")
    (lessons,) = _strings([folder.manifest["lessons"]])
    return vars(listing) | {"rounds": dict(saved["rounds"]), "quotes": quotes, "lessons": lessons}


def _dropped(previous: Folder | None, parts: Parts) -> Iterator[str]:
    """Remark on the learned names that a model of other documents takes away."""
    if previous and (earlier := [e for e in earlier_listing(previous).lexicon if e.origin == "learned"]):
        kept = parts.edits.closed.union(name_key(entry.name) for entry in parts.lexicon)
        if lost := sorted((e for e in earlier if name_key(e.name) not in kept), key=lambda e: -e.count):
            yield (
                f"dropped {len(lost):,} of the {len(earlier):,} names that the earlier model had learned: "
                f"{some((entry.name for entry in lost), 10)}; `seedner update` would keep them"
            )


@contextmanager
def _fitting(folder: Folder) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ModelError(str(error)) from None
    except MALFORMED as error:
        raise folder.damaged(f"its files do not fit their format ({error!r:.200})") from None


def _strings(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise TypeError("expected a list of strings")
    return value


def _tagger(
    described: dict[str, Any] | None, name: str, folder: Folder, taggers: Mapping[str, Rebuild]
) -> StoredTagger | None:
    if described is None:
        return None
    if described["kind"] not in taggers:
        raise folder.damaged(f"this seedner has no tagger of the kind {described['kind']!r:.40}")
    state = TaggerState(dict(described["config"]), safetensors.numpy.load(folder.read(name)))
    return StoredTagger(described["kind"], state, taggers[described["kind"]], folder)


def _embeddings(folder: Folder) -> Embeddings:
    try:
        arrays = safetensors.numpy.load(folder.read(EMBEDDINGS))
        return _strings(json.loads(arrays["names"].tobytes())), arrays["vectors"]
    except MALFORMED as error:
        raise folder.damaged(f"{EMBEDDINGS} cannot be read ({error!r:.200})") from None
