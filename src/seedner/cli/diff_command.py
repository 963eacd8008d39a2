"""`seedner diff`, and the account of changes that other commands give."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

import seedner
from seedner.cli import arguments
from seedner.cli.console import say
from seedner.errors import some

if TYPE_CHECKING:
    from seedner.model.differences import Difference


def diff(
    old: Annotated[Path, Argument(metavar="OLD", help="The earlier model's folder.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The later model's folder.")],
    out: arguments.TableOut = None,
) -> None:
    """List the names that one model adds to another, drops or relabels.

    Example: seedner diff last-quarter model --out changes.csv
    """
    if out := arguments.destination(out):
        for model in (old, new):
            arguments.refuse_overwriting(out, [], model)
    differences = seedner.diff(old, new)
    write_differences(differences, out)
    for line in sum_up(differences):
        say(line)


def write_differences(differences: Sequence["Difference"], out: Path | None) -> None:
    from seedner.formats.tables import write_table
    from seedner.formats.target import Target
    from seedner.model.differences import Difference

    write_table([Difference._fields, *differences], Target(out))


def sum_up(differences: Sequence["Difference"]) -> Iterator[str]:
    """Give a line for each kind of change, with its commonest names."""
    for change in ("added", "dropped", "relabelled"):
        if names := [
            f"{d.name} ({' to '.join(filter(None, (d.old_label, d.new_label)))})"
            for d in differences
            if d.change == change
        ]:
            yield f"{change.capitalize()} {len(names):,}: {some(names, 10)}"
    if not differences:
        yield "No name was added, dropped or relabelled."
