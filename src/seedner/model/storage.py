"""The parts of a model, to and from the files of its folder. Nothing that is read is run."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from seedner.errors import ModelError
from seedner.formats.json_values import dumps
from seedner.model.cache import MALFORMED, Cache, as_array, pack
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
from seedner.model.lexicon import Entry
from seedner.model.rules import Rule
from seedner.model.tagger import Tagger, TaggerState, Tagging
from seedner.records import OTHER
from seedner.settings import Settings
from seedner.text.matching import name_key
from seedner.text.tokens import Corpus

TAGGER_KINDS = ("bootstrap", "fast", "linear", "neural", "rules")
"""The modules of this package that a manifest may name."""

_TAGGER_FILES = {"tagger": WEIGHTS, "fast": FAST}

Embeddings = tuple[list[str], NDArray[np.floating]]


class StoredTagger:
    """A tagger that is rebuilt at its first use, so that rules and exports never load its libraries."""

    def __init__(self, kind: str, state: TaggerState, folder: Folder) -> None:
        self.kind, self._state, self._folder = kind, state, folder

    @cached_property
    def rebuilt(self) -> Tagger:
        module = import_module(f"seedner.model.{self.kind}")
        try:
            tagger: Tagger = module.from_state(self._state)
        except MALFORMED as error:
            raise self._folder.damaged(f"its tagger cannot be rebuilt ({error!r:.200})") from None
        return tagger

    def tag(self, corpus: Corpus, known: Tagging) -> Tagging:
        return self.rebuilt.tag(corpus, known)

    def classify(self, corpus: Corpus, known: Tagging) -> Tagging:
        return self.rebuilt.classify(corpus, known)

    def state(self) -> TaggerState:
        return self._state


@dataclass(frozen=True)
class Parts:
    """Everything that a model's folder keeps."""

    labels: Sequence[str]
    lexicon: Sequence[Entry] = field(repr=False)
    tagger: Tagger | StoredTagger | None = field(repr=False)
    settings: Settings
    notes: Sequence[str] = ()
    """One-line remarks from learning."""
    rules: Sequence[Rule] = field(default=(), repr=False)
    short_forms: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Each abbreviation or short form in the lexicon, and the full name that it stands for."""
    embeddings: Callable[[], Embeddings] | None = field(default=None, repr=False, compare=False)
    """Gives names or patterns and their vectors, if the method learned any. Tagging never reads them."""
    fast: Tagger | StoredTagger | None = field(default=None, repr=False)
    """A tagger that needs no encoder."""
    rounds: Mapping[str, int] = field(default_factory=dict, repr=False)
    """The round in which each learned name joined its pool. Names that joined none are absent."""
    doubted: Mapping[str, str] = field(default_factory=dict)
    """Each seed that is unlike the others of its label, and the label that it looks like, or OTHER."""
    quotes: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False, compare=False)
    """For each label's commonest names: the words before one mention, the mention, and the words after."""
    edits: Edits = field(default_factory=Edits, repr=False)
    """The user's answers and edits. The lexicon and the rules above already show them."""
    lessons: str = field(default="", repr=False)
    """`Edits.lessons` of those that the taggers have learned from."""
    cache: Cache = field(default_factory=dict, repr=False, compare=False)
    """What questions and updates need, the documents' text included. Tagging never reads it."""

    def under(self, edits: Edits) -> Self:
        """With these edits in place of its own, and without learning from them."""
        edited = Editable(self.lexicon, self.short_forms, self.rules, self.edits).under(edits, self.labels)
        return replace(self, **vars(edited))


def write_parts(parts: Parts, path: Path) -> list[str]:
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
        overwrite_parts(parts, path)
    return [*notes, *parts.edits.unused(parts.labels)]


def overwrite_parts(parts: Parts, path: Path) -> None:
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
    # Imported here, so that loading a model never waits for the templates.
    files[REPORT] = import_module("seedner.report.page").render_report(parts)
    links = {}
    if isinstance(parts.cache, StoredCache):
        links = parts.cache.links()
    else:
        files |= parts.cache
    settings = asdict(parts.settings) | {"options": dict(sorted(parts.settings.options.items()))}
    manifest = {"labels": parts.labels, "settings": settings, "notes": parts.notes, "doubted": parts.doubted}
    write_folder(path, manifest | taggers | {"lessons": parts.lessons}, files, links)


def read_parts(path: Path) -> Parts:
    """With the user's edits and answers. If another process saves meanwhile, its model is read instead."""
    while True:
        folder = Folder(path)
        try:
            parts = _read_parts(folder)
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


def _read_parts(folder: Folder) -> Parts:
    manifest, labels = folder.manifest, _labels(folder)
    try:
        notes, settings = _strings(manifest["notes"]), Settings(**manifest["settings"])
        history = json.loads(folder.read(LEARNED))
        rounds, quotes, doubted = dict(history["rounds"]), dict(history["quotes"]), dict(manifest["doubted"])
        tagger, fast = (_tagger(manifest[role], name, folder) for role, name in _TAGGER_FILES.items())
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


def _tagger(described: dict[str, Any] | None, name: str, folder: Folder) -> StoredTagger | None:
    if described is None:
        return None
    if described["kind"] not in TAGGER_KINDS:
        raise folder.damaged(f"this seedner has no tagger of the kind {described['kind']!r:.40}")
    state = TaggerState(dict(described["config"]), safetensors.numpy.load(folder.read(name)))
    return StoredTagger(described["kind"], state, folder)


def _embeddings(folder: Folder) -> Embeddings:
    try:
        arrays = safetensors.numpy.load(folder.read(EMBEDDINGS))
        return _strings(json.loads(arrays["names"].tobytes())), arrays["vectors"]
    except MALFORMED as error:
        raise folder.damaged(f"{EMBEDDINGS} cannot be read ({error!r:.200})") from None
