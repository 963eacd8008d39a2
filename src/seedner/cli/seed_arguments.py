"""The options that give seeds, to `learn` and to `update`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import seedner
from seedner.cli.arguments import pairs
from seedner.cli.console import Console
from seedner.records import Seed

Files = Annotated[
    list[str] | None,
    Option(
        metavar="[LABEL=]FILE",
        help="About ten names a label: YAML, JSON, CSV, TSV, xlsx, spaCy patterns, or a folder of "
        "LABEL.txt lists. LABEL= labels a bare list. May be repeated.",
    ),
]
Names = Annotated[list[str] | None, Option(metavar="LABEL=NAME", help="One seed. May be repeated.")]
Label = Annotated[
    str | None, Option("--label", metavar="LABEL", help="The label of a list of seeds that has none.")
]
Column = Annotated[
    list[str] | None,
    Option(metavar="[LABEL=]HEADER", help="The column of names in a wider table of seeds. May be repeated."),
]
IdColumn = Annotated[str | None, Option(metavar="HEADER", help="The column of the seeds' IDs, if not `id`.")]
SeedSheet = Annotated[
    str | None, Option(metavar="NAME", help="The one sheet to read of the seeds' workbook.")
]


def read(
    files: Files,
    names: Names,
    label: Label,
    column: Column,
    id_column: IdColumn,
    sheet: SeedSheet,
    encoding: str | None,
    console: Console,
) -> tuple[list[Path], list[Seed]]:
    """Give the seeds' files, and all the seeds."""
    lists = [_labelled(value, label) if not Path(value).exists() else (value, label) for value in files or ()]
    columns = dict(_labelled(value, None) for value in column or ())
    listed = [Seed(name, its_label) for its_label, name in pairs(names, "--seed", "LABEL=NAME")]
    for path, its_label in lists:
        listed += seedner.read_seeds(
            path,
            label=its_label,
            column=columns,
            id_column=id_column,
            sheet=sheet,
            encoding=encoding,
            note=console.note,
        )
    return [Path(path) for path, _ in lists], listed


def _labelled(value: str, default: str | None) -> tuple[str, str | None]:
    """`LABEL=VALUE` or `VALUE`, as the value and its label."""
    label, equals, rest = value.partition("=")
    return (
        (rest, label.strip()) if equals and label.strip() and rest and "/" not in label else (value, default)
    )
