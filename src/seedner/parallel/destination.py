"""Where tagged documents may go: one file, or a folder of shards that a later run can complete."""

import os
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from seedner.errors import OutputError
from seedner.formats.reader import PathLike
from seedner.model.folder import OWN_FILES
from seedner.parallel.input_file import File
from seedner.parallel.urls import is_url, reaching, without_password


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
        self.move(draft, path)

    def move(self, source: str, path: str) -> None:
        from fsspec import AbstractFileSystem

        with reaching(self.name, OutputError):
            if type(self.system).mv is not AbstractFileSystem.mv:
                self.system.mv(source, path)
            else:  # That one copies too, but takes brackets and question marks in a key for a pattern.
                self.system.cp_file(source, path)
                self.system.rm_file(source)
