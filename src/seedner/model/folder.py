"""A model's folder as a manifest and checked files: replaced whole, and read without leaving it."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from seedner.errors import ModelError
from seedner.formats.atomic import check_writable, replacing_folder
from seedner.formats.json_values import dumps

FORMAT, FORMAT_VERSION = "seedner-model", 1
MANIFEST, LEXICON, RULES, ANSWERS = "manifest.json", "lexicon.csv", "rules.txt", "answers.csv"
LEARNED, SAVED, REPORT = "learned.json", "saved.json", "report.html"
WEIGHTS, FAST, EMBEDDINGS = "weights.safetensors", "fast.safetensors", "embeddings.safetensors"
CACHE = "cache"
INPUT, ENCODED, CANDIDATE_STATS = (
    "cache/input.json.gz",
    "cache/encoded.safetensors",
    "cache/names.safetensors",
)
CORPUS_COUNTS = "cache/census.json"
EDITABLE, CACHED = (LEXICON, RULES, ANSWERS), (INPUT, ENCODED, CANDIDATE_STATS, CORPUS_COUNTS)
OWN_FILES = (MANIFEST, *EDITABLE, LEARNED, SAVED, REPORT, WEIGHTS, FAST, EMBEDDINGS, *CACHED)


class Folder:
    """The folder of a model whose format this version reads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.place = path.resolve()
        """Where it is, whatever becomes of the working directory."""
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
        data = self._bytes(name)
        if _checksum(data) != self.checksums.get(name):
            if self.was_replaced():
                raise ModelError(f"the model {self.path} was saved again since it was loaded; load it again")
            raise self.damaged(f"{name} has changed since it was written")
        return data

    def was_replaced(self) -> bool:
        return Folder(self.place).manifest != self.manifest

    def is_as_written(self, name: str) -> bool:
        try:
            return self.read(name) is not None
        except ModelError:
            return False

    def _bytes(self, name: str) -> bytes:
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
        return (name for name in CACHED if name in folder.checksums and (folder.place / name).exists())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def links(self) -> dict[str, tuple[Path, str]]:
        """The path and the checksum of each file that is still the one that was loaded."""
        folder, names = self.folder, list(self)
        now = Folder(folder.place).checksums if names else {}
        return {
            name: (folder.file(name), now[name]) for name in names if now.get(name) == folder.checksums[name]
        }


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other thread or process is changing the model. A killed one holds nobody up."""
    from filelock import FileLock

    # Beside the folder, since the folder itself is swapped for another.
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
        raise unwritable(path, error) from None
    try:
        return Folder(path)
    except ModelError:
        raise ModelError(
            f"{path} exists and is not a model that this seedner reads, so it was left; name a new folder"
        ) from None


def write_folder(
    path: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes], links: Mapping[str, tuple[Path, str]]
) -> None:
    """Replace the model at `path`, keeping the user's files. `links` are large files that exist already."""
    previous = check_destination(path)
    checksums = {name: _checksum(data) for name, data in files.items()}
    checksums = dict(sorted((checksums | {name: checksum for name, (_, checksum) in links.items()}).items()))
    whole = {"format": FORMAT, "format_version": FORMAT_VERSION, **manifest, "files": checksums}
    try:
        with replacing_folder(path) as draft:
            if checksums.keys() & CACHED:
                (draft / CACHE).mkdir()
            for name, (source, _) in links.items():
                _link(source, draft / name)
            for name, data in {**files, MANIFEST: f"{dumps(whole, indent=1)}\n".encode()}.items():
                with (draft / name).open("xb") as stream:
                    stream.write(data)
                    stream.flush()
                    os.fsync(stream.fileno())
            if previous:
                _carry_over(previous.place, draft, "")
    except OSError as error:
        raise unwritable(path, error) from None


def set_aside(folder: Folder) -> list[Path]:
    """Copy each edited file to a name of its own."""
    copies = []
    for name in EDITABLE:
        if (old := folder.path / name).is_file() and not folder.is_as_written(name):
            names = (old.with_stem(f"{old.stem}.edited-{number}") for number in count(1))
            copies.append(next(new for new in names if not os.path.lexists(new)))
            shutil.copy2(old, copies[-1], follow_symlinks=False)
    return copies


def _carry_over(previous: Path, draft: Path, within: str) -> None:
    for old in sorted((previous / within).iterdir()):
        name = f"{within}{old.name}"
        if name == CACHE and old.is_dir() and not old.is_symlink():
            _carry_over(previous, draft, f"{CACHE}/")
        elif name not in (*OWN_FILES, CACHE):
            (new := draft / name).parent.mkdir(exist_ok=True)
            if old.is_symlink():
                new.symlink_to(old.readlink())
            elif old.is_dir():
                shutil.copytree(old, new, symlinks=True, copy_function=_link)
            else:
                _link(old, new)


def _link(old: str | Path, new: str | Path) -> None:
    try:
        os.link(old, new)
    except OSError:
        shutil.copy2(old, new)


def _checksum(data: bytes) -> str:
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def unwritable(path: Path, error: OSError) -> ModelError:
    return ModelError(f"cannot write the model {path} ({error.strerror or error}); nothing was changed")
