"""Files, folders and standard input to documents."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from seedner.errors import InputError, MissingExtraError, SeednerError, some
from seedner.formats import conll, pubtator
from seedner.formats.source import Note, Reading, Source, log, stop, suffix_of
from seedner.progress import Progress, silent
from seedner.records import Document
from seedner.settings import InputFormat, check_choice

PathLike = str | os.PathLike[str]
STANDARD_INPUT = Path("-")

_SUFFIXES = {
    f".{suffix}": format
    for format, suffixes in {
        "markdown": "md markdown",
        "html": "html htm xhtml",
        "pdf": "pdf",
        "docx": "docx docm dotx",
        "mail": "eml mbox mbx mht mhtml",
        "jsonl": "jsonl ndjson json",
        "csv": "csv tsv tab xlsx xlsm",
        "parquet": "parquet pq",
        "conll": "conll conllu conllup iob iob1 iob2 bio bioes bmes",
        "brat": "ann",
        "pubtator": "pubtator",
        "docbin": "spacy",
    }.items()
    for suffix in suffixes.split()
}
_TEXT_SUFFIXES = (".txt", ".text", ".log", ".rst", ".train", ".dev", ".test", ".testa", ".testb")
_NOT_READ = re.compile(r"\.(?:doc|xls|pptx?|od[tsp]|epub|rtf|xml|svg|e?ps|css|js|ipynb|ya?ml|toml)")
"""Formats that are not prose, although their bytes may pass for text."""
_BY_OPENING = {
    "pdf": re.compile("%PDF-"),
    "jsonl": re.compile(r'(?:\[\s*)?\{\s*"'),
    "html": re.compile(r"(?i)<(?:!doctype html|html|\?xml(?s:.*?)<html)"),
    "mail": re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*(?i:from):.*(?:\n[ \t].*)?@"),
}
SYSTEM_FILE = re.compile(
    r"(?i)\..*|~\$.*|thumbs\.db|desktop\.ini|__MACOSX|(?:annotation|visual|tools|kb_shortcuts)\.conf"
    r"|_SUCCESS|_(?:common_)?metadata|_(?:started|committed)_\w+|_temporary|_delta_log|dovecot[.-].*"
)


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
    annotated = {path.stem for path in entries if path.suffix == ".ann" and reading.spans}
    for path in entries:
        real = Path(os.path.realpath(path))
        # Beside brat's pairs, other prose is a README or a text that nobody has annotated.
        stray = annotated and path.stem not in annotated and suffix_of(path) in ("", ".txt", ".md", ".rst")
        if SYSTEM_FILE.fullmatch(path.name) or real in seen or (stray and path.is_file()):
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
    # Most commands read no documents. Each of these in turn loads its library only for a file that needs it.
    from seedner.formats import brat, docbin, docx, html, jsonl, mail, markdown, parquet, pdf, spreadsheet

    modules = {
        **dict.fromkeys(("jsonl", "json", "prodigy", "doccano", "label-studio"), jsonl),
        **dict.fromkeys(("csv", "tsv", "xlsx"), spreadsheet),
        "markdown": markdown, "html": html, "pdf": pdf, "docx": docx, "mail": mail, "parquet": parquet,
        "conll": conll, "brat": brat, "pubtator": pubtator, "docbin": docbin,
    }  # fmt: skip
    if format in ("csv", "tsv", "xlsx", "json"):
        source.suffix = f".{format}"
    name = format or input_format(source)
    return iter([source.document({"text": source.text})]) if name == "text" else modules[name].read(source)


def input_format(source: Source) -> str:
    """Tell a file's format by its extension, or else by its first lines or its neighbour."""
    if source.suffix in _SUFFIXES:
        return _SUFFIXES[source.suffix]
    if _NOT_READ.fullmatch(source.suffix):
        raise source.error(f"{source.suffix} is not a known format; convert it, or name one with --from")
    for format, pattern in _BY_OPENING.items():
        if source.suffix not in _TEXT_SUFFIXES and pattern.match(source.opening):
            return format
    if source.reading.spans and source.path.with_suffix(".ann").is_file():
        return "brat"
    return "pubtator" if pubtator.looks_like(source) else "conll" if conll.looks_like(source) else "text"
