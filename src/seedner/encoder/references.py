"""A model refers to a local encoder, parser or file of vectors by its name and digest, never by its path.

A reference reads `NAME@sha256:DIGEST`. The path is remembered outside the model, for this user alone.
"""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from seedner.errors import EncoderError
from seedner.settings import Settings

DIGEST = "sha256:"
SEARCH_PATH = "SEEDNER_PATH"
_REFERENCE = re.compile(rf"(.*)@{DIGEST}([0-9a-f]{{32}})")

seen: dict[str, str] = {}
"""The path of each digest that this process has met, which serves where there is no home to write to."""


@dataclass(frozen=True)
class Asset:
    """An asset is a kind of file or folder that a model needs and does not hold."""

    noun: str
    files: Callable[[Path], list[Path]]
    """It lists the files that decide the results, and none if the path is not of this kind."""

    def refer_to(self, name: str) -> str:
        """It gives a path's reference and remembers the path. Any other name comes back as it is."""
        path = Path(os.path.abspath(os.path.expanduser(name)))  # noqa: PTH100, PTH111  A link keeps its name.
        if not (digest := self._digest(path)):
            return name
        if seen.get(digest) != str(path):
            seen[digest] = str(path)
            with suppress(OSError, RuntimeError):
                _notebook().mkdir(0o700, parents=True, exist_ok=True)
                (_notebook() / digest).write_bytes(os.fsencode(path))
        return f"{path.name}@{DIGEST}{digest}"

    def locate(self, reference: str) -> str:
        """It gives the path that has a reference's content. Any other name comes back as it is."""
        if not (parts := _REFERENCE.fullmatch(reference)):
            return reference
        name, digest = Path(parts[1]).name, parts[2]
        listed = [Path(entry) for entry in os.environ.get(SEARCH_PATH, "").split(os.pathsep) if entry]
        earlier = [Path(path) for path in (seen.get(digest), remembered().get(digest)) if path]
        likely = [*(folder / name for folder in listed), *earlier, Path(name)]
        for path in [*likely, *listed]:
            if self._digest(path) == digest:
                return str(path.absolute())
        changed = next(filter(self._digest, likely), None)
        cause = f"has changed at {changed} since the model learned" if changed else "cannot be found"
        raise EncoderError(
            f"the {self.noun} {name!r} {cause}; set {SEARCH_PATH} to a folder that holds the original, "
            "or learn again"
        )

    def _digest(self, path: Path) -> str | None:
        with suppress(OSError):
            states = [(file, file.stat()) for file in sorted(self.files(path))]
            digests = [_hash(file, (s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns)) for file, s in states]
            return hashlib.sha256(b"".join(digests)).hexdigest()[:32] if digests else None
        return None


def matching(folder: Path, *patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern) if path.is_file()]


def weight_files(folder: Path) -> list[Path]:
    return matching(folder, "model*.safetensors") or matching(folder, "pytorch_model*.bin")


def vocabulary_files(folder: Path) -> list[Path]:
    return matching(folder, "tokenizer.json") or matching(folder, "vocab.*", "*.model")


def _encoder_files(folder: Path) -> list[Path]:
    config, vocabulary = matching(folder, "config.json"), vocabulary_files(folder)
    if folder / "tokenizer.json" not in vocabulary:
        vocabulary += matching(folder, "merges.txt", "*token*.json")
    return config and [*config, *vocabulary, *weight_files(folder)]


def _pipeline_files(folder: Path) -> list[Path]:
    config = matching(folder, "config.cfg")
    return config and [*config, *matching(folder, "tokenizer", "[!._]*/[!.]*")]


ENCODER = Asset("encoder", _encoder_files)
PIPELINE = Asset("spaCy pipeline", _pipeline_files)
WORD_VECTORS = Asset("file of word vectors", lambda path: [path] if path.is_file() else [])


def without_paths(settings: Settings) -> Settings:
    """It gives the settings as a model may keep them, from which it can still learn again."""
    assets = {"pipeline": PIPELINE, "vectors": WORD_VECTORS}
    options = {
        name: assets[name].refer_to(str(value)) if value and name in assets else value
        for name, value in settings.options.items()
    }
    return replace(settings, encoder=settings.encoder and ENCODER.refer_to(settings.encoder), options=options)


def remembered() -> dict[str, str]:
    """It gives the path of each digest that this user's runs have met."""
    with suppress(OSError, RuntimeError):
        return {entry.name: os.fsdecode(entry.read_bytes()) for entry in _notebook().iterdir()}
    return {}


def _notebook() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "seedner", "paths")


@cache
def _hash(file: Path, _state: object) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
