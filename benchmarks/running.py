"""Running the command, and measuring it."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_bytes: int
    """The most resident memory that the process and its children held together."""


def run_seedner(*arguments: object, before: Sequence[str] = ()) -> Run:
    """The command as a whole process, start-up included. `before` is a command that runs it."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        command = [*before, sys.executable, "-m", "seedner", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(errors.read())
        return Run(output.read(), seconds, peak)
