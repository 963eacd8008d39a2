"""The parts of a model, to and from the files of its folder. Nothing that is read is run."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError

from seedner.errors import InputError, ModelError
from seedner.formats.json_values import dumps
from seedner.formats.source import Source
from seedner.formats.tables import to_csv
from seedner.formats.target import encode
from seedner.model.folder import EMBEDDINGS, FAST, LEARNED, LEXICON, RULES, WEIGHTS, Folder, write_folder
from seedner.model.lexicon import Entry
from seedner.model.lexicon_sheet import lexicon_rows, read_lexicon
from seedner.model.tagger import Tagger, TaggerState, Tagging
from seedner.settings import Settings
from seedner.text.tokens import Corpus

if TYPE_CHECKING:
    from seedner.model.rules import Rule

TAGGER_KINDS = ("bootstrap", "fast", "linear", "neural", "rules")
"""The modules of this package that a manifest may name."""

_TAGGER_FILES = {"tagger": WEIGHTS, "fast": FAST}

Embeddings = tuple[list[str], NDArray[np.floating]]
_MALFORMED = (AttributeError, IndexError, KeyError, TypeError, ValueError, SafetensorError)


class StoredTagger:
    """A tagger that is rebuilt at its first use, so that rules and exports never load its libraries."""

    def __init__(self, kind: str, state: TaggerState, folder: Folder) -> None:
        self.kind, self._state, self._folder = kind, state, folder

    @cached_property
    def rebuilt(self) -> Tagger:
        module = import_module(f"seedner.model.{self.kind}")
        try:
            tagger: Tagger = module.from_state(self._state)
        except _MALFORMED as error:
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
    rules: "Sequence[Rule]" = field(default=(), repr=False)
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


def write_parts(parts: Parts, path: Path) -> list[Path]:
    """The same parts always give the same bytes."""
    learned: dict[str, list[str]] = {}
    for entry in parts.lexicon:
        if entry.origin == "learned":
            learned.setdefault(entry.label, []).append(entry.name)
    files = {
        LEXICON: to_csv(lexicon_rows(parts.lexicon, parts.short_forms)),
        LEARNED: dumps({"names": learned, "rounds": parts.rounds}).encode(),
    }
    taggers: dict[str, Any] = dict.fromkeys(_TAGGER_FILES)
    for role, name in _TAGGER_FILES.items():
        if (tagger := getattr(parts, role)) is not None:
            state = tagger.state()
            taggers[role] = {"kind": tagger.kind, "config": state.config}
            files[name] = _pack(state.arrays)
    if parts.rules:
        files[RULES] = encode(import_module("seedner.model.rules").format_rules(parts.rules))
    if parts.embeddings is not None:
        names, vectors = parts.embeddings()
        files[EMBEDDINGS] = _pack(
            {"names": np.frombuffer(dumps(names).encode(), np.uint8), "vectors": vectors}
        )
    settings = asdict(parts.settings) | {"options": dict(sorted(parts.settings.options.items()))}
    manifest = {"labels": parts.labels, "settings": settings, "notes": parts.notes, "doubted": parts.doubted}
    return write_folder(path, manifest | taggers, files)


def _pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    # safetensors copies an array's memory as it lies, whatever its strides.
    return safetensors.numpy.save({name: np.asarray(array, order="C") for name, array in arrays.items()})


def read_parts(path: Path) -> Parts:
    """With the user's edits to the lexicon and the rules."""
    folder = Folder(path)
    manifest = folder.manifest
    try:
        labels, notes = _strings(manifest["labels"]), _strings(manifest["notes"])
        settings = Settings(**manifest["settings"])
        history = json.loads(folder.read(LEARNED))
        learned = {label: set(names) for label, names in history["names"].items()}
        rounds, doubted = dict(history["rounds"]), dict(manifest["doubted"])
        tagger, fast = (_tagger(manifest[role], name, folder) for role, name in _TAGGER_FILES.items())
    except _MALFORMED as error:
        raise folder.damaged(f"its manifest does not fit its format ({error!r:.200})") from None
    try:
        lexicon, short_forms = read_lexicon(Source(folder.file(LEXICON)), labels, learned)
        rules = []
        if (path / RULES).exists():
            source = Source(folder.file(RULES))
            rules = import_module("seedner.model.rules").parse_rules(source.text, source.name, labels)
    except InputError as error:
        raise ModelError(str(error)) from None
    embeddings = partial(_embeddings, folder) if EMBEDDINGS in folder.checksums else None
    return Parts(
        labels, lexicon, tagger, settings, notes, rules, short_forms, embeddings, fast, rounds, doubted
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
    except _MALFORMED as error:
        raise folder.damaged(f"{EMBEDDINGS} cannot be read ({error!r:.200})") from None
