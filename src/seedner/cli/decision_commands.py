"""`seedner decisions` and `seedner undo`."""

from typing import Annotated

from typer import Argument

from seedner.cli import arguments
from seedner.cli.answer_command import update_and_report
from seedner.cli.console import Console, one_line, say


def decisions(model: arguments.ModelPath) -> None:
    """List every answer and edit, with the number that undoes it.

    Example: seedner decisions model
    """
    from seedner.active.session import Session

    record = Session(model, note=Console().note).record
    standing = {decision.number for decision in record.standing}
    for decision in record.decisions:
        state = "  (held back)" if decision.held else "  (undone)" * (decision.number not in standing)
        print(one_line(f"{decision.number:>4}  {decision.source:<12} {decision}{state}"))
    if not record.decisions:
        say("There are no decisions yet.")


def undo(
    model: arguments.ModelPath,
    number: Annotated[
        int | None,
        Argument(metavar="[NUMBER]", help="As `seedner decisions` lists it; by default the latest in force."),
    ] = None,
) -> None:
    """Take back an answer or an edit, and update the model.

    Example: seedner undo model
    """
    from seedner.active.session import Session

    session = Session(model, "undo", Console().note)
    before, undone = session.model, session.undo(number)
    print(one_line(f"Undid decision {undone.number}: {undone}."), flush=True)
    if before.cache:
        update_and_report(session, before)
