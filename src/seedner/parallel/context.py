"""The one place where Python users and the commands say where work runs."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from seedner.errors import InputError
from seedner.formats.source import Note, log
from seedner.parallel.cores import limited_to
from seedner.resources import RESOURCES, SCRATCH_SUFFIX


@contextmanager
def running_on(
    *,
    device: str | None = None,
    cores: int | None = None,
    scheduler: str | None = None,
    scratch: str | os.PathLike[str] | None = None,
    note: Note = log,
) -> Iterator[None]:
    """Say where the learning and tagging inside the block run.

    `device` is the encoder's, such as "cpu" or "cuda:1"; by default a GPU if there is one. `cores` limits
    the work on this machine, and `scheduler` is the address of a Dask cluster to work on instead. The folder
    `scratch` keeps the encoding if the block is interrupted, and the same block then resumes from it.
    """
    if cores is not None and (type(cores) is not int or cores < 1):
        raise InputError(f"the number of cores {cores!r} must be a whole number, 1 or more")
    folder = None if scratch is None else Path(scratch).absolute()
    was_there = folder is not None and folder.is_dir() and not any(folder.glob(f"*{SCRATCH_SUFFIX}"))
    with ExitStack() as stack:
        cluster = None
        if cores:
            stack.enter_context(limited_to(cores))
        if scheduler is not None:
            from seedner.parallel.cluster import connected  # Dask is optional, and slow to import.

            cluster = stack.enter_context(connected(scheduler, note))
        given = {"device": device, "cores": cores, "cluster": cluster, "scratch": folder}
        resources = replace(RESOURCES.get(), **{k: v for k, v in given.items() if v is not None})  # type: ignore[arg-type]
        stack.callback(RESOURCES.reset, RESOURCES.set(resources))
        try:
            yield
        except InputError:  # Other input is needed, so there is nothing to resume.
            _clear(folder, was_there)
            raise
    _clear(folder, was_there)


def _clear(folder: Path | None, was_there: bool) -> None:
    if folder is not None:
        for path in folder.glob(f"*{SCRATCH_SUFFIX}"):
            path.unlink(missing_ok=True)
        if not was_there:
            with suppress(OSError):
                folder.rmdir()
