"""Input files, here or on any fsspec path, in a form that another process can open."""

import os
import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from seedner.errors import InputError, SeednerError, some
from seedner.formats.reader import STANDARD_INPUT, SYSTEM_FILE, PathLike, find_files, opened, read_files
from seedner.formats.source import Reading, Source
from seedner.records import Document
from seedner.settings import InputFormat

_URL = re.compile(r"(?:\w+::)*[a-z][a-z0-9+]+://")
_SHOWS_A_CHANGE = re.compile("(?i)time|modif|creat|etag|crc|md5|sha|blob|checksum|generation")
_BRAT = {".txt": ".ann", ".ann": ".txt"}


@dataclass(frozen=True)
class File:
    """One input."""

    name: str
    """What documents and messages call it."""
    path: str
    """Its absolute path, here or within `system`."""
    system: Any
    """An fsspec file system, or `None` for this machine's own."""
    named: bool
    """Whether the user named it. If so, it must be readable."""
    size: int | None
    """In bytes. A pipe has none."""
    version: str
    """Changes when the file does."""
    partner: str | None = None
    """The other file of a brat pair."""

    def read(self, reading: Reading, format: InputFormat | None) -> Iterator[Document]:
        return read_files({Path(self.name): self.named}, reading, format, opener=self._open)

    @contextmanager
    def _open(self, _: Path, reading: Reading) -> Iterator[Source]:
        if self.system is None:
            if self.size is not None and not Path(self.path).exists():
                raise SeednerError(
                    f"{self.path} is gone, or a worker cannot see it; give a path that all share"
                )
            with opened(Path(self.name if self.size is None else self.path), reading) as source:
                yield source if self.size is None else Source(source.path, reading, self.name)
            return
        # Readers of PDF, docx and Parquet seek at random, which would cost a request each time.
        with tempfile.TemporaryDirectory(prefix="seedner-") as folder:
            with reaching(self.name, InputError):
                for path in filter(None, (self.path, self.partner)):
                    self.system.get_file(path, str(Path(folder, _base_name(path))))
            yield Source(Path(folder, _base_name(self.path)), reading, self.name)


def is_url(path: PathLike) -> bool:
    return isinstance(path, str) and _URL.match(path) is not None


@contextmanager
def reaching(url: str, kind: type[SeednerError]) -> Iterator[None]:
    """Name the URL in place of whatever its file system's library raises."""
    try:
        yield
    except (SeednerError, MemoryError):
        raise
    except Exception as error:
        cause = "no such file or folder" if isinstance(error, FileNotFoundError) else str(error)[:200]
        raise kind(f"{without_password(url)}: {cause or type(error).__name__}") from None


def without_password(url: str) -> str:
    return re.sub(r"(?<=://)[^/@]*@", "", url)


def list_files(paths: Iterable[PathLike], reading: Reading, exclude: Iterable[PathLike] = ()) -> list[File]:
    """The files to read, in order. Within folders, `exclude` is passed over."""
    exclude = list(exclude)
    here = [Path(path) for path in exclude if not is_url(path)]
    files: dict[str, File] = {}
    waiting: list[Path] = []
    for path in [*paths, None]:
        if path is not None and not is_url(path):
            waiting.append(Path(path))
            continue
        found = [_local(*pair) for pair in find_files(waiting, reading, here).items()]
        found += (
            [] if path is None else _remote(str(path), reading, [str(url) for url in exclude if is_url(url)])
        )
        files |= {file.name: file for file in found}
        waiting = []
    return list(files.values())


def local_paths(files: Iterable[File]) -> list[Path]:
    """All that will be read on this machine, as the user gave it."""
    return [Path(path) for file in files if file.system is None for path in (file.name, file.partner) if path]


def empty_corpus(paths: Iterable[PathLike]) -> InputError:
    where = ", ".join(without_password(os.fspath(path)) for path in paths)
    return InputError(f"the corpus is empty: no documents were read from {where}")


def _local(path: Path, named: bool) -> File:
    if path == STANDARD_INPUT or not path.is_file():
        return File(path.as_posix(), str(path), None, named, None, "")
    partner = path.with_suffix(_BRAT[path.suffix]) if path.suffix in _BRAT else None
    partner = partner if partner and partner.is_file() else None
    states = [os.stat(file) for file in (path, partner) if file]  # noqa: PTH116
    version = repr([(state.st_size, state.st_mtime_ns, state.st_ctime_ns) for state in states])
    size = states[0].st_size
    return File(
        path.as_posix(), str(path.absolute()), None, named, size, version, str(partner) if partner else None
    )


def _remote(url: str, reading: Reading, exclude: list[str]) -> list[File]:
    from fsspec.core import url_to_fs

    with reaching(url, InputError):
        system, root = url_to_fs(url)
        system.invalidate_cache()
        named = "*" not in root and not system.isdir(root)
        if named:
            found = {root: system.info(root)}
        else:
            found = system.glob(root, detail=True) if "*" in root else system.find(root, detail=True)
        folders = tuple(f"{url_to_fs(other)[1].rstrip('/')}/" for other in exclude)
    folders = tuple(folder for folder in folders if not f"{root}/".startswith(folder))
    depth = len(PurePosixPath(root.partition("*")[0] + "*").parts) - ("*" in root or root.endswith("/"))
    files, passed = [], []
    for path in sorted(
        (p for p, info in found.items() if info["type"] == "file"), key=lambda p: p.split("/")
    ):
        name, pure = without_password(system.unstrip_protocol(path)), PurePosixPath(path)
        partner = path.removesuffix(pure.suffix) + _BRAT[pure.suffix] if pure.suffix in _BRAT else None
        if named and partner and system.isfile(partner):
            found[partner] = system.info(partner)
        partner = partner if partner in found else None
        if not named and (
            any(map(SYSTEM_FILE.fullmatch, pure.parts[depth:])) or f"{path}/".startswith(folders)
        ):
            passed.append(name)
        elif named or not (partner and pure.suffix == ".ann"):
            version = " ".join(_version(found[file]) for file in (path, partner) if file)
            files.append(File(name, path, system, named, found[path]["size"], version, partner))
    if passed:
        reading.note(f"passed over as hidden, repeated or not documents: {some(passed)}")
    return files


def _version(info: dict[str, Any]) -> str:
    """Where a file system tells nothing but a size, the file is taken to have changed."""
    return repr(sorted(info.items())) if any(map(_SHOWS_A_CHANGE.search, info)) else secrets.token_hex()


def _base_name(path: str) -> str:
    return PurePosixPath(path.partition("?")[0]).name
