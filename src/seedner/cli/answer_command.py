"""`seedner answer`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from seedner.cli import arguments
from seedner.cli.console import Console, counted, one_line
from seedner.cli.diff_command import sum_up
from seedner.errors import SeednerError, some

if TYPE_CHECKING:
    from seedner.active.session import Session
    from seedner.api import Model


def answer(
    model: arguments.ModelPath,
    sheet: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]",
            help="CSV, TSV or xlsx with the columns name and answer. Without it, the model learns from the "
            "edits and answers that it has.",
        ),
    ] = None,
    confirm: Annotated[
        bool, Option("--confirm", help="Apply the last edit of a sheet that was held back as an accident.")
    ] = False,
    encoding: arguments.Encoding = None,
) -> None:
    """Record a sheet of answers, and update the model.

    Example: seedner answer model questions.csv
    """
    from seedner.active.session import Session
    from seedner.formats.source import Reading, Source
    from seedner.model.answers import read_answers

    session = Session(model, note=Console().note)
    before = session.model
    if confirm:
        print(one_line(f"Confirmed: {session.confirm()}."), flush=True)
    if sheet is not None:
        answers = read_answers(Source(sheet, Reading(encoding=encoding, note=Console().note)), session.labels)
        session.answer(answers)
        kinds = Counter(answer.label or "skipped" for answer in answers).most_common()
        listed = f": {', '.join(f'{number:,} {kind}' for kind, number in kinds)}" * bool(kinds)
        print(one_line(f"Recorded {counted(len(answers), 'answer')}{listed}."), flush=True)
    update_and_report(session, before)


def update_and_report(session: "Session", before: "Model") -> None:
    """Learn from the decisions so far, and print what that changed."""
    stale = session.stale
    with Console() as console, arguments.running(console, None, None):
        try:
            after = session.update(console.progress)
        except SeednerError as error:
            raise type(error)(f"the answers are kept, but the model was not updated: {error}") from None
    lines = [*describe_update(before, after), f"Updated {session.path}."]
    for line in lines if stale else ["The model has nothing new to learn from."]:
        print(one_line(line))


def describe_update(before: "Model", after: "Model") -> Iterator[str]:
    from seedner.model.differences import diff_lexicons

    yield from sum_up(diff_lexicons(before.lexicon, after.lexicon))
    answered = [entry.name for entry in after.lexicon if entry.origin == "answer" and not entry.count]
    known = {entry.name for entry in before.lexicon}
    if unseen := [name for name in answered if name not in known]:
        yield f"Note: answered, but never found in the corpus: {some(unseen)}"
    yield from (f"Note: {note}" for note in after.notes if note not in before.notes)
