"""`seedner explain`."""

from typing import Annotated

from typer import Argument

import seedner
from seedner.cli import arguments
from seedner.cli.console import one_line


def explain(
    model: arguments.ModelPath,
    name: Annotated[list[str], Argument(metavar="NAME", help="A name, listed in the lexicon or not.")],
) -> None:
    """Show why a name has its label, or none.

    Example: seedner explain model "New York"
    """
    for line in seedner.explain(model, " ".join(name)).lines():
        print(one_line(line))
