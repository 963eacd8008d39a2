"""A model's folder as a manifest and checked files: replaced whole, and read without leaving it."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from seedner.errors import ModelError
from seedner.formats.atomic import check_writable, replacing_folder
from seedner.formats.json_values import dumps

FORMAT, FORMAT_VERSION = "seedner-model", 1
MANIFEST, LEXICON, RULES = "manifest.json", "lexicon.csv", "rules.txt"
LEARNED, WEIGHTS, EMBEDDINGS = "learned.json", "weights.safetensors", "embeddings.safetensors"
FAST = "fast.safetensors"
OWN_FILES = (MANIFEST, LEXICON, RULES, LEARNED, WEIGHTS, EMBEDDINGS, FAST)


class Folder:
    """The folder of a model whose format this version reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_dir():
            problem = "is a file, and a model is a folder" if path.exists() else "does not exist"
            raise ModelError(f"the model {path} {problem}; make one with `seedner learn`")
        if not (path / MANIFEST).exists():
            raise ModelError(
                f"{path} is not a model, since it has no {MANIFEST}; make one with `seedner learn`"
            )
        try:
            self.manifest: dict[str, Any] = json.loads(self._bytes(MANIFEST))
            ours, version = self.manifest["format"] == FORMAT, self.manifest["format_version"]
            if ours and version > FORMAT_VERSION:
                raise ModelError(
                    f"the model {path} has format {version}, newer than the {FORMAT_VERSION} that this "
                    "seedner reads; upgrade seedner"
                )
            self.checksums: dict[str, str] = dict(self.manifest["files"])
        except (ValueError, KeyError, TypeError, RecursionError):
            ours = False
        if not ours or version != FORMAT_VERSION:
            raise self.damaged(f"{MANIFEST} is not a manifest of seedner's")

    def damaged(self, cause: object) -> ModelError:
        return ModelError(f"the model {self.path} is damaged: {cause}; restore a copy, or learn it again")

    def file(self, name: str) -> Path:
        """The path of one of its files, which may not lead out of the folder."""
        path = self.path / name
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(self.path.resolve()):
            raise ModelError(
                f"{path} is a link to outside the model, and is not read; put a copy in its place"
            )
        if not path.is_file():
            raise self.damaged(f"{name} is missing")
        return path

    def read(self, name: str) -> bytes:
        """The bytes of a file that nobody edits, as they were written."""
        data = self._bytes(name)
        if _checksum(data) != self.checksums.get(name):
            raise self.damaged(f"{name} has changed since it was written")
        return data

    def is_as_written(self, name: str) -> bool:
        try:
            return name == MANIFEST or self.read(name) is not None
        except ModelError:
            return False

    def _bytes(self, name: str) -> bytes:
        try:
            return self.file(name).read_bytes()
        except OSError as error:
            raise ModelError(f"cannot read {self.path / name} ({error.strerror})") from None


def check_destination(path: Path) -> Folder | None:
    """The model that saving at `path` would replace, if any. Anything else that is there is refused."""
    try:
        if Path.cwd().is_relative_to(path.resolve()):
            raise ModelError(
                f"a model's folder is replaced whole, and you are inside {path}; name a new folder"
            )
        check_writable(path)
        if not path.exists() or (path.is_dir() and not any(path.iterdir())):
            return None
    except OSError as error:
        raise _unwritable(path, error) from None
    try:
        return Folder(path)
    except ModelError:
        raise ModelError(
            f"{path} exists and is not a model that this seedner reads, so it was left; name a new folder"
        ) from None


def write_folder(path: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> list[Path]:
    """Replace the model at `path`, keeping the user's files. Returns the new paths of edited ones."""
    previous = check_destination(path)
    checksums = {name: _checksum(data) for name, data in files.items()}
    whole = {"format": FORMAT, "format_version": FORMAT_VERSION, **manifest, "files": checksums}
    try:
        with replacing_folder(path) as draft:
            for name, data in {**files, MANIFEST: f"{dumps(whole, indent=1)}\n".encode()}.items():
                with (draft / name).open("xb") as stream:
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
            return _carry_over(previous, draft) if previous else []
    except OSError as error:
        raise _unwritable(path, error) from None


def _carry_over(previous: Folder, draft: Path) -> list[Path]:
    edited = []
    for old in sorted(previous.path.iterdir()):
        name = old.name
        if name in OWN_FILES:
            if previous.is_as_written(name):
                continue
            names = (f"{old.stem}.edited-{number}{old.suffix}" for number in count(1))
            name = next(name for name in names if not os.path.lexists(previous.path / name))
            edited.append(previous.path / name)
        if old.is_symlink():
            (draft / name).symlink_to(old.readlink())
        elif old.is_dir():
            shutil.copytree(old, draft / name, symlinks=True, copy_function=_link)
        else:
            _link(old, draft / name)
    return edited


def _link(old: str | Path, new: str | Path) -> None:
    try:
        os.link(old, new)
    except OSError:
        shutil.copy2(old, new)


def _checksum(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def _unwritable(path: Path, error: OSError) -> ModelError:
    return ModelError(f"cannot write the model {path} ({error.strerror or error}); nothing was changed")
