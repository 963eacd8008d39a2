"""The `seedner` command: its subcommands, and how it ends."""

import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

from seedner.cli.answer_command import answer
from seedner.cli.audit_command import audit
from seedner.cli.console import prepare_streams, say
from seedner.cli.decision_commands import decisions, undo
from seedner.cli.diff_command import diff
from seedner.cli.evaluate_command import evaluate
from seedner.cli.explain_command import explain
from seedner.cli.export_command import export
from seedner.cli.labels_command import labels
from seedner.cli.learn_command import learn
from seedner.cli.preview_command import preview
from seedner.cli.questions_command import questions
from seedner.cli.review_command import review
from seedner.cli.tag_command import tag
from seedner.cli.update_command import update
from seedner.errors import SeednerError

app = typer.Typer(
    name="seedner",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in (
    learn,
    update,
    tag,
    evaluate,
    audit,
    explain,
    preview,
    review,
    questions,
    answer,
    decisions,
    undo,
    labels,
    diff,
    export,
):
    app.command(short_help=str(command.__doc__).partition("\n")[0])(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"seedner {version('seedner')}")
        raise typer.Exit


@app.callback()
def seedner(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Learn a lexicon and a tagger from unlabelled documents and about ten names a label.

    \b
      seedner learn docs --seeds seeds.yaml --out model
      seedner tag model report.html --out entities.jsonl
    """


def main() -> None:
    """Run a command. Whatever the user can mend ends in one line and a status of 1."""
    prepare_streams()
    # Leaving by an exception lets half-written drafts be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            app(prog_name="seedner")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _leave(1)
    except SeednerError as error:
        _fail(error)
    except MemoryError:
        _fail("out of memory; split the largest documents, or give fewer at a time")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)


def _fail(problem: object) -> NoReturn:
    say(f"error: {problem}")
    _leave(1)


def _leave(status: int) -> NoReturn:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and print the failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)
