"""`seedner questions`."""

from typing import Annotated

from typer import Option

from seedner.cli import arguments
from seedner.cli.console import command_line, counted, say
from seedner.errors import InputError, OutputError, some
from seedner.records import OTHER


def questions(
    model: arguments.ModelPath,
    count: Annotated[int, Option(metavar="N", min=1, help="How many to ask.")] = 20,
    label: Annotated[
        str | None, Option("--label", metavar="LABEL", help="Ask only about names that may have this label.")
    ] = None,
    out: arguments.TableOut = None,
) -> None:
    """Write a sheet of the questions whose answers would help most.

    Example: seedner questions model --count 20 --out questions.csv
    """
    from seedner.active.questions import question_rows
    from seedner.active.session import Session
    from seedner.formats.source import Source
    from seedner.formats.tables import write_table
    from seedner.formats.target import Target
    from seedner.model.answers import SKIP, holds_answers, read_answers
    from seedner.text.matching import name_key

    session = Session(model)
    if out := arguments.destination(out):
        arguments.refuse_overwriting(out, [], model)
        if out.is_file() and holds_answers(Source(out)):
            recorded = {name_key(answer.name) for answer in session.answers()}
            try:
                new = any(name_key(a.name) not in recorded for a in read_answers(Source(out), session.labels))
            except InputError:
                new = True
            if new:
                raise OutputError(
                    f"{out} has answers that the model lacks; run `seedner answer`, or give another --out"
                )
    asked = session.questions(count, label=label)
    write_table(question_rows(asked), Target(out))
    if out:
        say(
            f"Wrote {counted(len(asked), 'question')} to {out}{'; there are no more' * (len(asked) < count)}."
        )
        say(
            f"In its column `answer`, type {some(session.labels, 20)}, {OTHER}, "
            f"or {SKIP} not to be asked again."
        )
        say(f"Next: seedner answer {command_line([str(model), str(out)])}")
