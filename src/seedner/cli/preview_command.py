"""`seedner preview`."""

from typing import Annotated

from typer import Argument, Option

import seedner
from seedner.cli import arguments
from seedner.cli.console import counted, one_line


def preview(
    model: arguments.ModelPath,
    rule: Annotated[str, Argument(metavar="RULE", help="A line of rules.txt, or only its pattern.")],
    count: Annotated[int, Option(metavar="N", min=1, help="How many names to show.")] = 20,
) -> None:
    """Show what a rule would match in the model's documents, without adding it.

    Example: seedner preview model 'in OR at @ENTITY AND is capitalised'
    """
    names = seedner.preview(model, rule)
    print(
        f"It matches {counted(sum(own.count for own in names), 'mention')} of {counted(len(names), 'name')}."
    )
    for own in names[:count]:
        print(one_line(f"{own.count:>6,}  {own.name} ({own.label or 'not listed'}): {own.sentence}"))
