"""`seedner update`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import seedner
from seedner.cli import arguments, seed_arguments
from seedner.cli.answer_command import describe_update
from seedner.cli.console import Console, one_line
from seedner.cli.diff_command import write_differences


def update(
    model: arguments.ModelPath,
    corpus: Annotated[
        list[str] | None,
        Argument(metavar="[CORPUS]...", help="New documents, in any form that `learn` reads."),
    ] = None,
    seeds: seed_arguments.Files = None,
    seed: seed_arguments.Names = None,
    pattern: arguments.PatternOption = None,
    changes: Annotated[
        Path | None, Option(metavar="FILE", help="A CSV, TSV or xlsx file for every name that changed.")
    ] = None,
    label: seed_arguments.Label = None,
    column: seed_arguments.Column = None,
    id_column: seed_arguments.IdColumn = None,
    seed_sheet: seed_arguments.SeedSheet = None,
    device: arguments.Device = None,
    cores: arguments.Cores = None,
    from_: arguments.From = None,
    text_column: arguments.TextColumn = None,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
) -> None:
    """Add documents, seeds or labels to a model, without its earlier ones.

    Example: seedner update model new-reports --changes changes.csv
    """
    from seedner.active.session import Session
    from seedner.formats.atomic import check_writable

    before = Session(model, note=Console().note).model
    with Console() as console, arguments.running(console, device, cores, None, model):
        inputs, listed = seed_arguments.read(
            seeds, seed, label, column, id_column, seed_sheet, encoding, console
        )
        spans, exclude = before.settings.given_mentions, [model, *inputs]
        read = arguments.Input([], iter(()))
        if corpus:
            read = arguments.open_corpus(
                corpus, console, from_, text_column, sheet, encoding, spans=spans, exclude=exclude
            )
        if out := arguments.destination(changes):
            arguments.refuse_overwriting(out, [*inputs, *read.files], model)
            check_writable(out)
        after = seedner.update(
            model, read.documents, listed, patterns=arguments.patterns(pattern), progress=console.progress
        )
    if changes:
        write_differences(seedner.diff(before, after), out)
    for line in [*describe_update(before, after), f"Updated {model}."] if out or not changes else ():
        print(one_line(line))
    console.finish()
