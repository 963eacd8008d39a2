"""The arguments that several commands share."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seedner.cli.console import Console
from seedner.errors import InputError, OutputError
from seedner.records import Document
from seedner.settings import InputFormat, Mode

ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A folder that `seedner learn` wrote.")]
CorpusPaths = Annotated[
    list[Path],
    Argument(
        metavar="CORPUS",
        help="Files or folders of text, Markdown, HTML, PDF, docx, JSONL, JSON, CSV, TSV, xlsx or Parquet; "
        "- is standard input.",
    ),
]
GivenMentions = Annotated[
    bool, Option("--given-mentions", help="Classify the input's own spans, never reading their labels.")
]
From = Annotated[
    InputFormat | None,
    Option(
        "--from",
        metavar="FORMAT",
        help="The input's format, if its extension does not tell: text, markdown, html, pdf, docx, "
        "jsonl, json, csv, tsv, xlsx, parquet, conll, brat, pubtator, prodigy, doccano, label-studio "
        "or docbin.",
    ),
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="The column or field of the documents' text, if not obvious.")
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="The one sheet to read of the documents' workbook.")
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The encoding of files that are not Unicode, if not Windows-1252."),
]
ModeOption = Annotated[Mode, Option(help="Label by the tagger, or by the lexicon and rules.txt alone.")]
NoLexicon = Annotated[bool, Option("--no-lexicon", help="Leave the lexicon out, and label by context alone.")]
MinScore = Annotated[
    float | None,
    Option(metavar="X", help="Drop spans that score below X, from 0 to 1: more precision, less recall."),
]


@dataclass(frozen=True)
class Input:
    """The files of a corpus, and their documents, which are read as they are asked for."""

    files: list[Path]
    documents: Iterator[Document]


def open_corpus(
    paths: list[Path],
    console: Console,
    format: InputFormat | None,
    text_column: str | None,
    sheet: str | None,
    encoding: str | None,
    *,
    spans: bool,
    exclude: Iterable[Path],
) -> Input:
    from seedner.formats.reading import find_files, read_files
    from seedner.formats.source import Reading

    reading = Reading(
        spans=spans,
        text_column=text_column,
        sheet=sheet,
        encoding=encoding,
        note=console.note,
        skip=console.skip,
    )
    files = find_files(paths, reading, exclude)

    def documents() -> Iterator[Document]:
        empty = True
        for document in read_files(files, reading, format, console.progress):
            empty = False
            yield document
        if empty:
            raise InputError(f"the corpus is empty: no documents were read from {', '.join(map(str, paths))}")

    brat = [
        path.with_suffix(suffix)
        for path in files
        if path.suffix in (".txt", ".ann")
        for suffix in (".txt", ".ann")
    ]
    return Input([*files, *brat], documents())


def pairs(values: Iterable[str] | None, option: str, shape: str) -> list[tuple[str, str]]:
    """The two sides of each `A=B`."""
    split = [value.partition("=") for value in values or ()]
    for left, equals, right in split:
        if not (left.strip() and right.strip()):
            raise InputError(f"{option} takes {shape}, not {left + equals + right!r}")
    return [(left.strip(), right.strip()) for left, _, right in split]


def destination(out: Path | None) -> Path | None:
    """`None` for standard output, under any of its names."""
    return None if out is None or out.as_posix() in ("-", "/dev/stdout") else out


def refuse_overwriting(out: Path, inputs: Iterable[Path], model: Path) -> None:
    """Stop if writing `out` would replace an input or a file of the model, under whatever name or link."""
    from seedner.model.folder import OWN_FILES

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
