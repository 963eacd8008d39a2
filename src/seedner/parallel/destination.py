"""Where tagged documents may go: one file, or a folder of shards that a later run can complete."""

import json
import os
import re
import secrets
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from seedner.errors import OutputError
from seedner.formats.reader import PathLike
from seedner.model.folder import OWN_FILES
from seedner.parallel.files import File, is_url, reaching, without_password
from seedner.settings import OutputFormat

_SUFFIXES = {kind: kind for kind in ("jsonl", "json", "csv", "tsv", "parquet", "conll")} | {"docbin": "spacy"}
_STATE, _STARTED, _FINISHED = ".seedner", "started", "finished"
_SHARD = re.compile(r"part-\d{7}-[0-9a-f]{16}\.\w+")


def refuse_overwriting(out: Path, inputs: Iterable[Path], model: Path) -> None:
    """Stop if writing `out` would replace an input or a file of the model, under whatever name or link."""
    own = [model / name for name in OWN_FILES]
    clash = out.resolve() in [path.resolve() for path in own]
    if out.is_file():
        written = out.stat()
        for path in [*inputs, *own]:
            read = (
                os.fstat(sys.stdin.fileno()) if path == Path("-") else path.stat() if path.exists() else None
            )
            clash = clash or (read is not None and os.path.samestat(read, written))
    if clash:
        raise OutputError(f"{out} is one of the inputs, and would be overwritten; give another --out")


def means_a_folder(out: PathLike, on_a_cluster: bool) -> bool:
    """One that exists or ends in a slash. With a URL or a cluster, so does any name without an extension."""
    name = os.fspath(out)
    bare = not PurePosixPath(name).suffix and (is_url(out) or (on_a_cluster and not Path(out).exists()))
    return name.endswith(("/", os.sep)) or bare or (not is_url(out) and Path(out).is_dir())


@dataclass(frozen=True)
class Place:
    """A file or a folder on any fsspec path."""

    name: str
    system: Any
    path: str

    @classmethod
    def of(cls, out: PathLike, inputs: Iterable[File]) -> "Place":
        """Refused if it is, or holds, one of the inputs."""
        from fsspec import filesystem
        from fsspec.core import url_to_fs

        name, here = without_password(os.fspath(out)), filesystem("file")
        with reaching(name, OutputError):
            system, path = url_to_fs(out) if is_url(out) else (here, Path(out).absolute().as_posix())
        real: Callable[[str], str] = (lambda path: Path(path).resolve().as_posix()) if system == here else str
        within = f"{real(path).rstrip('/')}/"
        for file in inputs:
            if (file.system or here) == system and f"{real(file.path)}/".startswith(within):
                raise OutputError(f"{file.name} is one of the inputs, and lies at {name}; give another --out")
        return cls(name, system, path.rstrip("/"))

    def put(self, path: str, write: Callable[[Path], object], drafts: str | None = None) -> None:
        """Make the file at `path` appear whole or not at all. `write` makes it at the local path given."""
        folder, _, name = path.rpartition("/")
        draft = f"{drafts or folder}/.{secrets.token_hex(8)}-{name}"
        if "file" in self.system.protocol and not isinstance(self.system.protocol, str):
            write(Path(draft))
        else:
            with tempfile.TemporaryDirectory(prefix="seedner-") as local:
                write(Path(local, name))
                with reaching(self.name, OutputError):
                    self.system.put_file(str(Path(local, name)), draft)
        with reaching(self.name, OutputError):
            self.system.mv(draft, path)


class ShardFolder:
    """A shard's name holds a digest of its model, options and input, so one that exists is right."""

    def __init__(self, place: Place, format: OutputFormat) -> None:
        if format not in _SUFFIXES:
            raise OutputError(f"shards are written as {', '.join(_SUFFIXES)}; for {format}, name a file")
        self._place, self._suffix, self._state = place, _SUFFIXES[format], f"{place.path}/{_STATE}"

    def begin(self) -> dict[str, bool]:
        """Claim the folder. Returns the shards that are there, and whether each has its receipt."""
        system, name = self._place.system, self._place.name
        with reaching(name, OutputError):
            names = self._names(self._place.path)
            if system.isfile(self._place.path) or (names and _STATE not in names):
                raise OutputError(
                    f"{name} is a file, or a folder of other files; name a new folder or a file"
                )
            system.makedirs(self._state, exist_ok=True)
            system.pipe_file(f"{self._state}/{_STARTED}", b"")
            receipts = self._names(self._state)
            if _FINISHED in receipts:
                system.rm_file(f"{self._state}/{_FINISHED}")
        return {name: name in receipts for name in names if _SHARD.fullmatch(name)}

    def name(self, number: int, digest: str) -> str:
        return f"part-{number:07}-{digest[:16]}.{self._suffix}"

    def write(self, name: str, write: Callable[[Path], object], receipt: dict[str, Any] | None) -> None:
        """A shard, and then its receipt. Without one, it is made again by the next run."""
        with reaching(self._place.name, OutputError):
            self._place.system.invalidate_cache()
            if not self._place.system.exists(f"{self._state}/{_STARTED}"):
                raise OutputError(f"a worker cannot see {self._place.name}; give a path that all share")
        self._place.put(f"{self._place.path}/{name}", write, self._state)
        if receipt is not None:
            self._place.put(f"{self._state}/{name}", lambda path: path.write_text(json.dumps(receipt)))

    def receipt(self, name: str) -> Any:
        """`None` if it cannot be read."""
        try:
            return json.loads(self._place.system.cat_file(f"{self._state}/{name}"))
        except (OSError, ValueError):
            return None

    def remove(self, name: str) -> None:
        with reaching(self._place.name, OutputError):
            self._place.system.rm_file(f"{self._place.path}/{name}")

    def finish(self, wanted: Collection[str]) -> None:
        """Remove all other shards and drafts, and say that the folder is complete."""
        with reaching(self._place.name, OutputError):
            for name in self._names(self._place.path):
                if _SHARD.fullmatch(name) and name not in wanted:
                    self.remove(name)
            for name in self._names(self._state) - {*wanted, _STARTED}:
                self._place.system.rm_file(f"{self._state}/{name}")
            self._place.system.pipe_file(f"{self._state}/{_FINISHED}", b"")

    def _names(self, folder: str) -> set[str]:
        system = self._place.system
        system.invalidate_cache()
        return (
            {PurePosixPath(path).name for path in system.ls(folder, detail=False)}
            if system.isdir(folder)
            else set()
        )
