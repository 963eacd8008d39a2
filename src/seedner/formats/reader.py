"""Files, folders and standard input to documents."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path

from seedner.errors import InputError, MissingExtraError, SeednerError, some
from seedner.formats.source import Note, Reading, Source, log, stop, suffix_of
from seedner.progress import Progress, silent
from seedner.records import Document
from seedner.settings import InputFormat, check_choice

PathLike = str | os.PathLike[str]
STANDARD_INPUT = Path("-")

_MODULES = {
    "text": "plain",
    **dict.fromkeys(("json", "prodigy", "doccano", "label-studio"), "jsonl"),
    **dict.fromkeys(("csv", "tsv", "xlsx"), "spreadsheet"),
}
_SUFFIXES = {
    f".{suffix}": module
    for module, suffixes in {
        "markdown": "md markdown",
        "html": "html htm xhtml",
        "pdf": "pdf",
        "docx": "docx",
        "jsonl": "jsonl ndjson json",
        "spreadsheet": "csv tsv tab xlsx xlsm",
        "parquet": "parquet pq",
        "conll": "conll conllu iob iob1 iob2 bio bioes bmes",
        "brat": "ann",
        "pubtator": "pubtator",
        "docbin": "spacy",
    }.items()
    for suffix in suffixes.split()
}
_TEXT_SUFFIXES = (".txt", ".text", ".log", ".rst", ".train", ".dev", ".test", ".testa", ".testb")
_BY_OPENING = {
    "pdf": re.compile("%PDF-"),
    "jsonl": re.compile(r'(?:\[\s*)?\{\s*"'),
    "html": re.compile(r"(?i)<(?:!doctype html|html|\?xml(?s:.*?)<html)"),
}
SYSTEM_FILE = re.compile(r"(?i)\..*|~\$.*|thumbs\.db|desktop\.ini|__MACOSX|(?:annotation|visual|tools)\.conf")


def read_documents(
    paths: PathLike | Iterable[PathLike],
    *,
    format: InputFormat | None = None,
    spans: bool = True,
    text_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    note: Note = log,
    skip: Callable[[SeednerError], None] = stop,
) -> Iterator[Document]:
    """The documents of files and folders, in order, read as they are asked for. "-" is standard input.

    `format` overrides the files' extensions, and `spans=False` leaves their own spans unread. A file in a
    folder that cannot be read raises `InputError`, unless `skip` is given to take the error instead.
    """
    reading = Reading(
        spans=spans, text_column=text_column, sheet=sheet, encoding=encoding, note=note, skip=skip
    )
    return read_files(find_files(as_paths(paths), reading), reading, format)


def as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def find_files(paths: Iterable[Path], reading: Reading, exclude: Iterable[Path] = ()) -> dict[Path, bool]:
    """Each file to read, and whether the user named it. Within folders, `exclude` is passed over."""
    files: dict[Path, bool] = {}
    seen = {path.resolve() for path in exclude}
    passed: list[Path] = []
    for path in paths:
        if path.is_dir():
            seen.add(path.resolve())
            files |= {file: files.get(file, False) for file in _walk(path, seen, passed, reading)}
        elif path.exists() or path == STANDARD_INPUT:
            files[path] = True
            seen.add(path.resolve())
        else:
            raise InputError(f"{path}: no such file or folder")
    if passed:
        reading.note(f"passed over as hidden, repeated or not documents: {some(passed)}")
    # A brat document is a pair of files, and is read once.
    return {
        path: named
        for path, named in files.items()
        if suffix_of(path) != ".ann" or path.with_suffix(".txt") not in files
    }


def _walk(folder: Path, seen: set[Path], passed: list[Path], reading: Reading) -> Iterator[Path]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        reading.skip(InputError(f"{folder}: cannot be read ({error.strerror})"))
        return
    for path in entries:
        real = Path(os.path.realpath(path))
        if SYSTEM_FILE.fullmatch(path.name) or real in seen:
            passed.append(path)
            continue
        seen.add(real)
        if path.is_dir():
            yield from _walk(path, seen, passed, reading)
        elif path.is_file():
            yield path
        else:
            reading.skip(InputError(f"{path}: is a broken link, a pipe or a device"))


def read_files(
    files: dict[Path, bool],
    reading: Reading,
    format: InputFormat | None = None,
    progress: Progress = silent,
    opener: Callable[[Path, Reading], AbstractContextManager[Source]] | None = None,
) -> Iterator[Document]:
    """The documents of what `find_files` found. A file that the user named must be readable."""
    if format is not None:
        check_choice("input format", format, InputFormat)
    for done, (path, named) in enumerate(files.items()):
        progress("Reading files", done, len(files))
        count = 0
        try:
            with (opener or opened)(path, reading) as source:
                for document in _read(source, format):
                    count += 1
                    yield document
                if not count:
                    source.note("holds no documents")
        except (InputError, MissingExtraError) as error:
            problem = error if isinstance(error, InputError) else MissingExtraError(f"{path}: {error}")
            if named:
                raise problem from None
            reading.skip(InputError(f"{error}; the rest of the file was not read") if count else problem)
    progress("Reading files", len(files), len(files))


@contextmanager
def opened(path: Path, reading: Reading) -> Iterator[Source]:
    """A file as a source. Standard input and pipes, which can be read only once, are first copied to disk."""
    piped = path == STANDARD_INPUT
    if not piped and (path.is_file() or not path.exists()):
        yield Source(path, reading)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input" if piped else path.name)
        with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as stream, copy.open("wb") as kept:
            shutil.copyfileobj(stream, kept)
        yield Source(copy, reading, "stdin" if piped else path.as_posix())


def _read(source: Source, format: InputFormat | None) -> Iterator[Document]:
    module = _MODULES.get(format, format) if format else _SUFFIXES.get(source.suffix)
    if format in ("csv", "tsv", "xlsx", "json"):
        source.suffix = f".{format}"
    if module is None and source.suffix not in _TEXT_SUFFIXES:
        if re.fullmatch(r"\.[a-z]\w{0,7}", source.suffix):
            raise source.error(f"{source.suffix} is not a known format; convert it, or name one with --from")
        module = next((name for name, pattern in _BY_OPENING.items() if pattern.match(source.opening)), None)
    # Imported here, so that a format's library loads only when a file needs it.
    reader = import_module(f"seedner.formats.{module or 'plain'}")
    return reader.read(source) if module else reader.read_any(source)
