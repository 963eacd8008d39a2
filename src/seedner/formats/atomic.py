"""Files and folders that are replaced whole or not at all, whenever the process dies."""

import ctypes
import glob
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_CURRENT_FOLDER, _EXCHANGE = -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux and RENAME_SWAP on macOS


@contextmanager
def replacing_file(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose content takes the place of `path` once the block ends without an error."""
    if path.exists() and not path.is_file():  # A device or a pipe is written to, never replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    draft = _beside(path)
    try:
        with draft.open("xb") as stream:
            _keep_mode(path, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` once the block ends without an error."""
    path = path.resolve()
    draft = _beside(path)
    try:
        draft.mkdir()
        _keep_mode(path, draft)
        yield draft
        if not path.exists():
            draft.rename(path)
        elif not _exchange(draft, path):
            _exchange_in_steps(draft, path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_drafts(path: Path) -> None:
    """Remove what killed writers of `path` left beside it. The caller must be its only writer."""
    for draft in path.parent.glob(f".{glob.escape(path.name[:50])}.{'[0-9a-f]' * 8}.tmp"):
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raise now the `OSError` that writing at `path` would raise after a long run."""
    nearest = next(folder for folder in path.resolve().parents if folder.exists())
    tempfile.TemporaryFile(dir=nearest).close()


def _beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.tmp")


def _keep_mode(old: Path, new: Path) -> None:
    with suppress(OSError):
        shutil.copymode(old, new)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system and the file system can."""
    if sys.platform == "win32":
        return False
    system, first, second = ctypes.CDLL(None), os.fsencode(one), os.fsencode(other)
    if hasattr(system, "renameat2"):
        return bool(system.renameat2(_CURRENT_FOLDER, first, _CURRENT_FOLDER, second, _EXCHANGE) == 0)
    return hasattr(system, "renamex_np") and system.renamex_np(first, second, _EXCHANGE) == 0


def _exchange_in_steps(draft: Path, path: Path) -> None:
    """A kill between the first two steps leaves the old folder whole, beside its place."""
    aside = path.with_name(f"{path.name}.previous-{secrets.token_hex(4)}")
    try:
        path.rename(aside)
        draft.rename(path)
    finally:
        if aside.exists():
            aside.rename(draft if path.exists() else path)
