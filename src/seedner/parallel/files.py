"""This module lists a corpus's files, here or on any fsspec path."""

import os
import re
import secrets
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any

from seedner.errors import InputError, some
from seedner.formats.reader import STANDARD_INPUT, SYSTEM_FILE, PathLike, find_files
from seedner.formats.source import Reading
from seedner.parallel.input_file import File
from seedner.parallel.own_output import own_output
from seedner.parallel.urls import is_url, reaching, without_password

_SHOWS_A_CHANGE = re.compile("(?i)time|modif|creat|etag|crc|md5|sha|blob|checksum|generation")
_INDEX_PAGE = re.compile(rb"(?i)<title>\s*(?:index of|directory listing) ")
_BRAT = {".txt": ".ann", ".ann": ".txt"}


def list_files(paths: Iterable[PathLike], reading: Reading, exclude: Iterable[PathLike] = ()) -> list[File]:
    """The files to read, in order. Within folders, `exclude` and our own results are passed over."""
    paths, exclude = list(paths), list(exclude)
    here = [Path(path) for path in exclude if not is_url(path)]
    there = [str(url) for url in exclude if is_url(url)]
    found: list[File] = []
    for remote, group in groupby(paths, is_url):
        if remote:
            found += (file for url in group for file in _remote(str(url), reading, there))
        else:
            found += (_local(*pair) for pair in find_files(list(map(Path, group)), reading, here).items())
    files, uses = [], Counter[str]()
    for file in {(file.name, file.path, file.system): file for file in found}.values():
        uses[file.name] += 1  # Addresses that differ only in their queries are numbered.
        files.append(file if uses[file.name] == 1 else replace(file, name=f"{file.name}#{uses[file.name]}"))
    folders = [without_password(str(path)) if is_url(path) else Path(path).as_posix() for path in paths]
    if own := {file.name: None for file in own_output(files, folders)}:
        reading.note(f"passed over as seedner's own results: {some(own)}; name a file to have it read")
    return [file for file in files if file.name not in own]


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
        web = "http" in system.protocol
        pattern = "*" in (root.partition("?")[0] if web else root)
        named = not pattern and not (_is_index_page(system, root) if web else system.isdir(root))
        if pattern:
            # Brackets and question marks are first taken for part of a name.
            found = system.glob(re.sub(r"[?[]", r"[\g<0>]", root), detail=True) or system.glob(
                root, detail=True
            )
        else:
            found = {root: system.info(root)} if named else system.find(root, detail=True)
        folders = tuple(f"{url_to_fs(other)[1].rstrip('/')}/" for other in exclude)
    folders = tuple(folder for folder in folders if not f"{root}/".startswith(folder))
    depth = len(PurePosixPath(root.partition("*")[0] + "*").parts) - ("*" in root or root.endswith("/"))
    files, passed = [], []
    # An object store's console makes a folder as an empty object with the folder's name.
    parents = {path.rpartition("/")[0] for path in found} | {root.rstrip("/")}
    for path in sorted(found, key=lambda path: path.split("/")):
        marker = found[path]["size"] == 0 and (path in parents or path.endswith(("/", "_$folder$")))
        if not named and (marker or found[path]["type"] != "file"):
            continue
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


def _is_index_page(system: Any, url: str) -> bool:
    """fsspec takes any page with a relative link for a folder."""
    return (
        "?" not in url
        and system.info(url).get("mimetype") == "text/html"
        and _INDEX_PAGE.search(system.cat_file(url)[:1000]) is not None
    )


def _version(info: dict[str, Any]) -> str:
    """Where a file system tells nothing but a size, the file is taken to have changed."""
    return repr(sorted(info.items())) if any(map(_SHOWS_A_CHANGE.search, info)) else secrets.token_hex()
