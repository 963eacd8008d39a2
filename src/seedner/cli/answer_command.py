"""`seedner answer`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from seedner.cli import arguments
from seedner.cli.console import Console, counted, one_line
from seedner.errors import SeednerError, some

if TYPE_CHECKING:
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
    encoding: arguments.Encoding = None,
) -> None:
    """Record a sheet of answers, and update the model.

    Example: seedner answer model questions.csv
    """
    from seedner.active.session import Session
    from seedner.formats.source import Reading, Source
    from seedner.model.answers import read_answers

    session = Session(model)
    before = session.model
    with Console() as console, arguments.running(console, None, None):
        if sheet is not None:
            answers = read_answers(
                Source(sheet, Reading(encoding=encoding, note=console.note)), session.labels
            )
            session.record(answers)
            kinds = Counter(answer.label or "skipped" for answer in answers).most_common()
            listed = f": {', '.join(f'{number:,} {kind}' for kind, number in kinds)}" * bool(kinds)
            print(one_line(f"Recorded {counted(len(answers), 'answer')}{listed}."), flush=True)
        if not session.stale:
            print("The model has nothing new to learn from.")
            return
        try:
            after = session.update(console.progress)
        except SeednerError as error:
            raise type(error)(f"the answers are kept, but the model was not updated: {error}") from None
    for line in _changes(before, after):
        print(one_line(line))
    print(one_line(f"Updated {model}."))


def _changes(before: "Model", after: "Model") -> Iterator[str]:
    width = max(map(len, after.labels))
    answered = [entry.name for entry in after.lexicon if entry.origin == "answer" and not entry.count]
    for label in after.labels:
        old, new = (
            {e.name: e.count for e in model.lexicon if e.label == label and e.origin == "learned"}
            for model in (before, after)
        )
        gained = sorted(new.keys() - old.keys(), key=lambda name: (-new[name], name))
        line = (
            f"{label:<{width}}  {counted(len(new), 'learned name')}, {len(old.keys() - new.keys()):,} dropped"
        )
        yield f"{line}, {len(gained):,} new{': ' * bool(gained)}{', '.join(gained[:5])}"
    known = {entry.name for entry in before.lexicon}
    if unseen := [name for name in answered if name not in known]:
        yield f"Note: answered, but never found in the corpus: {some(unseen)}"
    yield from (f"Note: {note}" for note in after.notes if note not in before.notes)
