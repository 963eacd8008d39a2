"""The arguments that several commands share."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seedner.cli.console import Console
from seedner.errors import InputError
from seedner.records import Document
from seedner.settings import InputFormat, Mode

ModelPath = Annotated[Path, Argument(metavar="MODEL", help="A folder that `seedner learn` wrote.")]
CorpusPaths = Annotated[
    list[str],
    Argument(
        metavar="CORPUS",
        help="Files or folders of text, Markdown, HTML, PDF, docx, mail, JSONL, JSON, CSV, TSV, xlsx or "
        "Parquet, here or at a URL such as s3://bucket/docs. - is standard input.",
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
        help="The input's format, if its extension does not tell: text, markdown, html, pdf, docx, mail, "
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
    Option(metavar="NAME", help="The encoding of files that are not Unicode, if the guess is wrong."),
]
ModeOption = Annotated[
    Mode,
    Option(
        help="accurate: the encoder's tagger. fast: a small tagger with no encoder. "
        "rules: the lexicon and rules.txt alone."
    ),
]
Device = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Where the encoder runs, such as cpu or cuda:1. By default, a GPU if there is one.",
    ),
]
Cores = Annotated[int | None, Option(metavar="N", min=1, help="How many cores to use, if not all.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on a running Dask cluster, such as tcp://10.0.0.1:8786.")
]
NoLexicon = Annotated[bool, Option("--no-lexicon", help="Leave the lexicon out, and label by context alone.")]
PatternOption = Annotated[
    list[str] | None,
    Option(metavar="LABEL=REGEX", help="A regular expression that finds spans by itself. May be repeated."),
]
TableOut = Annotated[
    Path | None, Option(metavar="FILE", help="A CSV, TSV or xlsx file, if not standard output.")
]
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
    paths: Sequence[str | Path],
    console: Console,
    format: InputFormat | None,
    text_column: str | None,
    sheet: str | None,
    encoding: str | None,
    *,
    spans: bool,
    exclude: Iterable[Path],
) -> Input:
    from seedner.formats.source import Reading
    from seedner.parallel.files import empty_corpus, list_files, local_paths

    reading = Reading(
        spans=spans,
        text_column=text_column,
        sheet=sheet,
        encoding=encoding,
        note=console.note,
        skip=console.skip,
    )
    files = list_files(paths, reading, exclude)

    def documents() -> Iterator[Document]:
        empty = True
        for done, file in enumerate(files):
            console.progress("Reading files", done, len(files))
            for document in file.read(reading, format):
                empty = False
                yield document
        console.progress("Reading files", len(files), len(files))
        if empty:
            raise empty_corpus(paths)

    return Input(local_paths(files), documents())


def running(
    console: Console,
    device: str | None,
    cores: int | None,
    scheduler: str | None = None,
    model: Path | None = None,
) -> AbstractContextManager[None]:
    """The encoding of a `model` that is being learned is kept beside it until the block has succeeded."""
    from seedner.parallel.context import running_on

    # Idle threads would otherwise spin, which on a busy machine starves those that have work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    scratch = model and model.resolve().with_name(f".{model.resolve().name[:200]}.partial")
    return running_on(device=device, cores=cores, scheduler=scheduler, scratch=scratch, note=console.note)


def pairs(values: Iterable[str] | None, option: str, shape: str) -> list[tuple[str, str]]:
    """The two sides of each `A=B`."""
    split = [value.partition("=") for value in values or ()]
    for left, equals, right in split:
        if not (left.strip() and right.strip()):
            raise InputError(f"{option} takes {shape}, not {left + equals + right!r}")
    return [(left.strip(), right.strip()) for left, _, right in split]


def patterns(values: Iterable[str] | None) -> dict[str, list[str]]:
    listed = pairs(values, "--pattern", "LABEL=REGEX")
    return {label: [regex for its, regex in listed if its == label] for label, _ in listed}


def destination(out: Path | None) -> Path | None:
    """`None` for standard output, under any of its names."""
    return None if out is None or out.as_posix() in ("-", "/dev/stdout") else out


def refuse_overwriting(out: Path, inputs: Iterable[Path], model: Path) -> None:
    """Stop if writing `out` would replace an input or a file of the model, under whatever name or link."""
    from seedner.parallel import destination

    destination.refuse_overwriting(out, inputs, model)
