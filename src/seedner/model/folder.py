"""A model's folder as a manifest and checked files: changed all at once, and read without leaving it."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from seedner.errors import ModelError
from seedner.formats.atomic import check_writable
from seedner.formats.json_values import dumps

FORMAT, FORMAT_VERSION = "seedner-model", 2
MANIFEST, LEXICON, RULES, ANSWERS = "manifest.json", "lexicon.csv", "rules.txt", "answers.csv"
DECISIONS, EDITIONS = "decisions.jsonl", "editions.jsonl"
LEARNED, REPORT = "learned.json", "report.html"
WEIGHTS, FAST, EMBEDDINGS = "weights.safetensors", "fast.safetensors", "embeddings.safetensors"
CACHE = "cache"
INPUT, ENCODED, CANDIDATE_STATS = (
    "cache/input.json.gz",
    "cache/encoded.safetensors",
    "cache/names.safetensors",
)
CORPUS_COUNTS, QUOTES = "cache/census.json", "cache/quotes.json"
SHEETS, CACHED = (ANSWERS, LEXICON, RULES), (INPUT, ENCODED, CANDIDATE_STATS, CORPUS_COUNTS)
EDITABLE = (*SHEETS, DECISIONS)
"""The files that can change what a model tags while its manifest stays the same."""
_CHECKED = (LEARNED, REPORT, WEIGHTS, FAST, EMBEDDINGS, *CACHED, QUOTES)
OWN_FILES = (MANIFEST, *EDITABLE, EDITIONS, *_CHECKED)
_DRAFT, _INCOMING = ".draft", ".incoming"
"""A save is written in the first of these folders, and counts once that is renamed to the second."""


class UnwritableError(ModelError):
    """The disk refused a write to the model."""


class Folder:
    """The folder of a model whose format this version reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.place = path.resolve()
        """Where it is, whatever becomes of the working directory."""
        if not path.is_dir():
            problem = "is a file, and a model is a folder" if path.exists() else "does not exist"
            raise ModelError(f"the model {path} {problem}; make one with `seedner learn`")
        if (path / _INCOMING).exists():
            with locked(path):
                _finish_saving(path)
        if not (path / MANIFEST).exists():
            raise ModelError(
                f"{path} is not a model, since it has no {MANIFEST}; make one with `seedner learn`"
            )
        try:
            self.manifest: dict[str, Any] = json.loads(self.unchecked(MANIFEST))
            ours, version = self.manifest["format"] == FORMAT, self.manifest["format_version"]
            if ours and version > FORMAT_VERSION:
                raise ModelError(
                    f"the model {path} has format {version}, newer than the {FORMAT_VERSION} that this "
                    "seedner reads; upgrade seedner"
                )
            self.checksums: dict[str, str] = dict(self.manifest["files"])
        except (ValueError, KeyError, TypeError, RecursionError):
            ours = False
        if not ours or version not in range(1, FORMAT_VERSION + 1):
            raise self.damaged(f"{MANIFEST} is not a manifest of seedner's")
        self.version: int = version

    def damaged(self, cause: object) -> ModelError:
        return ModelError(f"the model {self.path} is damaged: {cause}; restore a copy, or learn it again")

    def file(self, name: str) -> Path:
        """The path of one of its files, which may not lead out of the folder."""
        path = (self.path if self.path.resolve() == self.place else self.place) / name
        if not Path(os.path.realpath(path)).is_relative_to(self.place):
            raise ModelError(
                f"{path} is a link to outside the model, and is not read; put a copy in its place"
            )
        if not path.is_file():
            raise self.damaged(f"{name} is missing")
        return path

    def read(self, name: str) -> bytes:
        """The bytes of a file that nobody edits, as they were written."""
        data = self.unchecked(name)
        if checksum(data) != self.checksums.get(name):
            if self.was_replaced():
                raise ModelError(f"the model {self.path} was saved again since it was loaded; load it again")
            raise self.damaged(f"{name} has changed since it was written")
        return data

    def was_replaced(self) -> bool:
        return Folder(self.place).manifest != self.manifest

    def has(self, name: str) -> bool:
        return os.path.lexists(self.place / name)

    def unchecked(self, name: str) -> bytes:
        try:
            return self.file(name).read_bytes()
        except OSError as error:
            raise ModelError(f"cannot read {self.path / name} ({error.strerror})") from None


class StoredCache(Mapping[str, bytes]):
    """The working cache of a folder, read only when asked for. Users may delete it."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def __getitem__(self, name: str) -> bytes:
        return self.folder.read(name)

    def __contains__(self, name: object) -> bool:
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        folder = self.folder
        return (name for name in CACHED if name in folder.checksums and folder.has(name))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def intact(self) -> dict[str, bytes]:
        """Read the files that are still the ones that were loaded."""
        files = {}
        for name in self:
            with suppress(ModelError):
                files[name] = self[name]
        return files


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other thread or process is changing the model. A killed one holds nobody up."""
    from filelock import FileLock

    # Beside the folder, which may not exist yet.
    place = path.resolve()
    lock = FileLock(place.with_name(f".{place.name[:50]}.lock"), is_singleton=True)
    try:
        lock.acquire(poll_interval=0.005)
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):
                Path(lock.lock_file).unlink()
        lock.release()


def check_destination(path: Path) -> Folder | None:
    """Give the model that saving at `path` would replace, if any. Anything else that is there is refused."""
    try:
        check_writable(path)
        if not path.exists() or (path.is_dir() and all(file.name == _DRAFT for file in path.iterdir())):
            return None
    except OSError as error:
        raise unwritable(path, error) from None
    try:
        return Folder(path)
    except ModelError:
        raise ModelError(
            f"{path} exists and is not a model that this seedner reads, so it was left; name a new folder"
        ) from None


def write_folder(path: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Put these files in the model at `path`, all or none, under the caller's lock.

    The folder itself stays, and so do its other files, which an editor may have open.
    """
    checksums = {name: checksum(files[name]) for name in sorted(files) if name in _CHECKED}
    whole = {"format": FORMAT, "format_version": FORMAT_VERSION, **manifest, "files": checksums}
    draft, is_new = path / _DRAFT, not path.exists()
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(0o700, parents=True)
        for name, data in {**files, MANIFEST: f"{dumps(whole, indent=1)}\n".encode()}.items():
            with (new := draft / Path(name).name).open("xb") as stream:
                with suppress(OSError):  # Some file systems have no modes.
                    if (path / name).is_file():
                        shutil.copymode(path / name, new)
                    elif name == REPORT or name.startswith(CACHE):
                        new.chmod(0o600)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        draft.rename(path / _INCOMING)
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                path.rmdir()
    _finish_saving(path)


def _finish_saving(path: Path) -> None:
    """Move a complete save into place, the manifest last. After a kill, whoever opens the model goes on."""
    incoming = path / _INCOMING
    if incoming.is_symlink() or not incoming.is_dir():
        return
    try:
        if (incoming / MANIFEST).exists():
            listed = json.loads((incoming / MANIFEST).read_bytes())["files"]
            if (path / CACHE).is_symlink():
                (path / CACHE).unlink()
            for name in (*_CHECKED, DECISIONS, EDITIONS, MANIFEST):
                if (new := incoming / Path(name).name).exists():
                    (path / name).parent.mkdir(0o700, exist_ok=True)
                    new.replace(path / name)
                elif name in _CHECKED and name not in listed:
                    (path / name).unlink(missing_ok=True)
        shutil.rmtree(incoming)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(
            f"cannot finish saving the model {path} ({error}); close any program that holds its files, "
            "and open it again with the right to write there"
        ) from None


def checksum(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def unwritable(path: Path, error: OSError) -> UnwritableError:
    return UnwritableError(f"cannot write the model {path} ({error.strerror or error}); nothing was changed")
