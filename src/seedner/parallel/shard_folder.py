"""A folder of shards can be completed by a later run, and keeps its results until their successors exist."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from seedner.errors import OutputError
from seedner.formats.reader import PathLike
from seedner.parallel.destination import Place
from seedner.parallel.input_file import File
from seedner.parallel.own_output import SHARD
from seedner.parallel.urls import is_url, reaching, without_password
from seedner.settings import OutputFormat

_SUFFIXES = {kind: kind for kind in ("jsonl", "json", "csv", "tsv", "parquet", "conll")} | {"docbin": "spacy"}
_STATE, _STARTED, _FINISHED = ".seedner", "started", "finished"
WAITING = f"{_STATE}/next-"
"""Before its name, this puts a shard where it waits until the run has succeeded."""
_SAMPLE = 1000


class ShardFolder:
    """A shard's name holds a digest of its model, options and input, and its receipt holds its size."""

    def __init__(self, place: Place, format: OutputFormat) -> None:
        if format not in _SUFFIXES:
            raise OutputError(f"shards are written as {', '.join(_SUFFIXES)}; for {format}, name a file")
        self._place, self._suffix, self._state = place, _SUFFIXES[format], f"{place.path}/{_STATE}"

    def begin(self, paths: Iterable[PathLike], files: Sequence[File], overwrite: bool) -> bool:
        """It claims the folder, and tells whether the shards there may be replaced.

        They may if they came from these inputs, some of whose files remain. A pipe has no name to go by.
        """
        system, name = self._place.system, self._place.name
        given, listed = list(map(_digest, paths)), [_digest(file.name) for file in files]
        with reaching(name, OutputError):
            names = self._sizes(self._place.path)
            if system.isfile(self._place.path) or (names and _STATE not in names):
                raise OutputError(
                    f"{name} is a file, or a folder of other files; name a new folder or a file"
                )
            if not (free := overwrite or not any(map(SHARD.fullmatch, names))):
                if not (earlier := self._read(_STARTED)):
                    return False
                if not ({*earlier["given"]} <= {*given, *listed} and {*earlier["files"]} & {*listed}):
                    raise self.other_input()
            if not hasattr(system, "split_path"):  # A store of objects would make a mistyped bucket.
                system.makedirs(self._state, exist_ok=True)
            self._keep(_STARTED, {"given": given, "files": listed[:: len(listed) // _SAMPLE + 1]})
        return free or all(file.size is not None or file.system for file in files)

    def other_input(self) -> OutputError:
        return OutputError(
            f"{self._place.name} has shards that may be of other input; name a new folder, "
            "or give --overwrite to replace them"
        )

    def shards(self) -> dict[str, int]:
        """It gives the size of each shard by its path in the folder, those that wait included."""
        with reaching(self._place.name, OutputError):
            hidden = {f"{_STATE}/{name}": size for name, size in self._sizes(self._state).items()}
            found = self._sizes(self._place.path) | hidden
        return {name: size for name, size in found.items() if SHARD.fullmatch(name.removeprefix(WAITING))}

    def name(self, number: int, digest: str) -> str:
        return f"part-{number:07}-{digest[:16]}.{self._suffix}"

    def write(self, name: str, write: Callable[[Path], object], receipt: dict[str, Any] | None) -> None:
        """A shard, and then its receipt. Without one, it is made again by the next run."""
        system, path = self._place.system, f"{self._place.path}/{name}"
        with reaching(self._place.name, OutputError):
            system.invalidate_cache()
            if not system.exists(f"{self._state}/{_STARTED}"):
                raise OutputError(f"a worker cannot see {self._place.name}; give a path that all share")
        self._place.put(path, write, self._state)
        if receipt is not None:
            with reaching(self._place.name, OutputError):
                self._keep(name.removeprefix(WAITING), receipt | {"size": system.size(path)})

    def receipt(self, name: str, size: int) -> Any:
        """It gives `None` unless a shard of that size was finished under that name."""
        receipt = self._read(name)
        return receipt if receipt and receipt.pop("size", None) == size else None

    def reopen(self) -> None:
        """It withdraws the mark of a complete folder."""
        with reaching(self._place.name, OutputError):
            if _FINISHED in self._sizes(self._state):
                self._place.system.rm_file(f"{self._state}/{_FINISHED}")

    def finish(self, wanted: Collection[str]) -> None:
        """It moves the wanted shards in, only then removes all else, and marks the folder complete."""
        system, folder = self._place.system, self._place.path
        self.reopen()
        for name in wanted:
            if name.startswith(WAITING):
                self._place.move(f"{folder}/{name}", f"{folder}/{name.removeprefix(WAITING)}")
        kept = {name.removeprefix(WAITING) for name in wanted}
        with reaching(self._place.name, OutputError):
            for name in self.shards().keys() - kept:
                system.rm_file(f"{folder}/{name}")
            for name in self._sizes(self._state).keys() - {*kept, _STARTED}:
                system.rm_file(f"{self._state}/{name}")
            system.pipe_file(f"{self._state}/{_FINISHED}", b"")

    def _keep(self, name: str, value: object) -> None:
        self._place.put(f"{self._state}/{name}", lambda path: path.write_text(json.dumps(value)))

    def _read(self, name: str) -> Any:
        try:
            return json.loads(self._place.system.cat_file(f"{self._state}/{name}"))
        except (OSError, ValueError):
            return None

    def _sizes(self, folder: str) -> dict[str, int]:
        system = self._place.system
        system.invalidate_cache()
        found = system.ls(folder, detail=True) if system.isdir(folder) else []
        return {PurePosixPath(i["name"]).name: i["size"] for i in found if i["name"].rstrip("/") != folder}


def _digest(path: PathLike) -> str:
    """It stands for a path, which is private. A query counts, since it may choose the document."""
    name = os.fspath(path)
    # Links are not followed, since that of standard input leads to another pipe each time.
    whole = os.path.normpath(Path(name).absolute())
    if is_url(path):
        whole = without_password(name).rstrip("/") + name.partition("?")[2]
    return hashlib.sha256(ascii(whole).encode()).hexdigest()[:16]
