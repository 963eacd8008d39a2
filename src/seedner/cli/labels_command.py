"""`seedner labels`."""

from collections import Counter
from typing import Annotated

from typer import Option

import seedner
from seedner.cli import arguments
from seedner.cli.console import counted, one_line


def labels(
    model: arguments.ModelPath,
    rename: Annotated[
        list[str] | None,
        Option(
            metavar="OLD=NEW", help="Rename a label, or merge it into NEW if that exists. May be repeated."
        ),
    ] = None,
    drop: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Remove a label and its names. May be repeated.")
    ] = None,
) -> None:
    """List a model's labels, or rename, merge and drop them.

    Example: seedner labels model --rename FIRM=COMPANY --drop CITY
    """
    renamed = dict(arguments.pairs(rename, "--rename", "OLD=NEW"))
    shown = (
        seedner.change_labels(model, rename=renamed, drop=drop or ())
        if renamed or drop
        else seedner.load(model)
    )
    counts, width = Counter(entry.label for entry in shown.lexicon), max(map(len, shown.labels))
    for label in shown.labels:
        print(one_line(f"{label:<{width}}  {counted(counts[label], 'name')}"))
