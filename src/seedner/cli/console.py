"""What the commands say on standard error: progress, notes and problems."""

import io
import os
import re
import shlex
import sys
import time
from collections.abc import Iterable
from types import TracebackType
from typing import TYPE_CHECKING, Self

import typer

from seedner.errors import SeednerError

if TYPE_CHECKING:
    import rich.progress

PARTLY_READ = 3
"""The exit status when the work was done, but without some of the input."""

_QUIET_SECONDS = 10
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def one_line(text: object) -> str:
    """Users' text, made unable to break a line or to drive the terminal."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", str(text))


def say(text: object) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


def command_line(arguments: Iterable[str]) -> str:
    """It quotes arguments for this system's shell. Both of Windows' shells take double quotes."""
    if sys.platform != "win32":
        return shlex.join(arguments)
    # A backslash before the closing quote would escape it.
    quoted = ((word, re.sub(r"(\\+)$", r"\1\1", word)) for word in arguments)
    return " ".join(word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{inner}"' for word, inner in quoted)


def prepare_streams() -> None:
    """It makes redirected output UTF-8, where Windows would use its code page, and lets no character fail."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Console:
    """Bars in a terminal; elsewhere, such as in a log, a line now and then during a long step."""

    def __init__(self, *, bars: bool = True) -> None:
        self.problems = 0
        self._wants_bars = bars and sys.stderr.isatty()
        self._bars: rich.progress.Progress | None = None
        self._steps: dict[str, rich.progress.TaskID] = {}
        self._spoke = time.monotonic()

    def __enter__(self) -> Self:
        if self._wants_bars:
            from rich import console, progress

            self._bars = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.TaskProgressColumn(),
                progress.TimeElapsedColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bars.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bars:
            self._bars.stop()

    def progress(self, step: str, done: int, total: int) -> None:
        if self._bars:
            if step not in self._steps:
                self._steps[step] = self._bars.add_task(step)
            self._bars.update(self._steps[step], completed=done, total=total)
        elif time.monotonic() - self._spoke > _QUIET_SECONDS:
            self._spoke = time.monotonic()
            say(f"{step}: {done:,} of {total:,}")

    def note(self, remark: str) -> None:
        say(f"note: {remark}")

    def skip(self, error: SeednerError) -> None:
        self.problems += 1
        say(f"skipped: {error}")

    def finish(self) -> None:
        """End with a status of its own if any input was skipped."""
        if self.problems:
            say(f"Incomplete: {counted(self.problems, 'input')} could not be read, as named above.")
            raise typer.Exit(PARTLY_READ)
