"""The parts of a model, to and from the files of its folder. Nothing that is read is run."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import safetensors.numpy

from seedner.errors import ModelError
from seedner.formats.json_values import dumps
from seedner.model.editable import Editable, read_editable, read_saved_answers, write_editable
from seedner.model.edits import Edits
from seedner.model.folder import (
    EMBEDDINGS,
    FAST,
    LEARNED,
    LEXICON,
    REPORT,
    SAVED,
    WEIGHTS,
    Folder,
    StoredCache,
    check_destination,
    locked,
    set_aside,
    write_folder,
)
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
    """Save, keeping the edits and answers of any model that is there. Returns remarks on the unused."""
    check_destination(path)
    with locked(path):
        notes = []
        if previous := check_destination(path):
            if not _shows_edits(previous):
                notes += [
                    f"the earlier model was damaged, so its edited file is only kept as {copy}"
                    for copy in set_aside(previous)
                ]
            parts = parts.under(parts.edits.merged(read_edits(previous)))
        overwrite_parts(parts, path, render)
    return [*notes, *parts.edits.unused(parts.labels)]


def overwrite_parts(parts: Parts, path: Path, render: Render) -> None:
    """Save exactly these parts, under the caller's lock. The same parts always give the same bytes."""
    if parts.edits.answers:
        order = {label: number for number, label in enumerate([*parts.labels, OTHER])}
        lexicon = sorted(parts.lexicon, key=lambda entry: (order[entry.label], entry.origin == "learned"))
        parts = replace(parts, lexicon=lexicon)
    files = write_editable(Editable(parts.lexicon, parts.short_forms, parts.rules, parts.edits), parts.labels)
    files[LEARNED] = dumps({"rounds": parts.rounds, "quotes": parts.quotes}).encode()
    taggers: dict[str, Any] = dict.fromkeys(_TAGGER_FILES)
    for role, name in _TAGGER_FILES.items():
        if (tagger := getattr(parts, role)) is not None:
            state = tagger.state()
            taggers[role] = {"kind": tagger.kind, "config": state.config}
            files[name] = pack(state.arrays)
    if parts.embeddings is not None:
        names, vectors = parts.embeddings()
        files[EMBEDDINGS] = pack({"names": as_array(names), "vectors": vectors})
    files[REPORT] = render(parts)
    links = {}
    if isinstance(parts.cache, StoredCache):
        links = parts.cache.links()
    else:
        files |= parts.cache
    settings = asdict(parts.settings) | {"options": dict(sorted(parts.settings.options.items()))}
    manifest = {"labels": parts.labels, "settings": settings, "notes": parts.notes, "doubted": parts.doubted}
    write_folder(path, manifest | taggers | {"lessons": parts.lessons}, files, links)


def read_parts(path: Path, taggers: Mapping[str, Rebuild]) -> Parts:
    """With the user's edits and answers. If another process saves meanwhile, its model is read instead."""
    while True:
        folder = Folder(path)
        try:
            parts = _read_parts(folder, taggers)
        except ModelError:
            if not folder.was_replaced():
                raise
        else:
            if not folder.was_replaced():
                return parts


def read_edits(folder: Folder) -> Edits:
    """What a new model in this folder must keep. Of a damaged one, that is only the answers."""
    if _shows_edits(folder):
        return read_editable(folder, _labels(folder)).edits
    return Edits({name_key(answer.name): answer for answer in read_saved_answers(folder, _labels(folder))})


def _shows_edits(folder: Folder) -> bool:
    return folder.is_as_written(SAVED) and (folder.path / LEXICON).exists()


def _labels(folder: Folder) -> list[str]:
    try:
        return _strings(folder.manifest["labels"])
    except MALFORMED as error:
        raise folder.damaged(f"its manifest does not fit its format ({error!r:.200})") from None


def _read_parts(folder: Folder, taggers: Mapping[str, Rebuild]) -> Parts:
    manifest, labels = folder.manifest, _labels(folder)
    try:
        notes, settings = _strings(manifest["notes"]), Settings(**manifest["settings"])
        history = json.loads(folder.read(LEARNED))
        rounds, quotes, doubted = dict(history["rounds"]), dict(history["quotes"]), dict(manifest["doubted"])
        tagger, fast = (
            _tagger(manifest[role], name, folder, taggers) for role, name in _TAGGER_FILES.items()
        )
        (lessons,) = _strings([manifest["lessons"]])
    except MALFORMED as error:
        raise folder.damaged(f"its manifest does not fit its format ({error!r:.200})") from None
    return Parts(
        labels=labels,
        tagger=tagger,
        settings=settings,
        notes=notes,
        embeddings=partial(_embeddings, folder) if EMBEDDINGS in folder.checksums else None,
        fast=fast,
        rounds=rounds,
        doubted=doubted,
        quotes=quotes,
        lessons=lessons,
        cache=StoredCache(folder),
        **vars(read_editable(folder, labels)),
    )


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
