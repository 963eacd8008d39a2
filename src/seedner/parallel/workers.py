"""Running one function over many items, in order: in this process, on every core, or on a cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from seedner.errors import SeednerError
from seedner.parallel.cores import limiting_variables
from seedner.resources import RESOURCES, Item, Result

_ITEMS_PER_PROCESS = 2
"""With fewer than this to do, a process takes longer to start than it saves."""
_AHEAD = 4
"""Items given out for each worker. They keep it busy past a slow one, and bound the memory."""

_shared: Any = None
"""In a worker process, what all its items share."""


def run_each(
    work: Callable[[Any, Item], Result], shared: Any, items: Iterable[Item], *, threaded: bool = False
) -> Iterator[Result]:
    """`work(shared, item)` for each item. Work that is `threaded` fills the cores without more processes."""
    resources = RESOURCES.get()
    if resources.cluster:
        return resources.cluster.map(work, shared, items)
    # A daemon, such as a worker of multiprocessing's Pool, may not start processes.
    alone = threaded or multiprocessing.current_process().daemon
    return _run_here(work, shared, iter(items), 1 if alone else resources.cores)


def in_order(
    submit: Callable[[Item], Any], items: Iterable[Item], workers: Callable[[], int]
) -> Iterator[Any]:
    """The results of the futures that `submit` makes, with only a few under way for each worker."""
    futures: deque[Any] = deque()
    for item in items:
        futures.append(submit(item))
        while len(futures) > _AHEAD * workers():
            yield futures.popleft().result()
    while futures:
        yield futures.popleft().result()


def _run_here(
    work: Callable[[Any, Item], Result], shared: Any, items: Iterator[Item], cores: int | None
) -> Iterator[Result]:
    first = deque(islice(items, 0 if cores == 1 else 2 * _ITEMS_PER_PROCESS))
    processes = 1
    if len(first) == 2 * _ITEMS_PER_PROCESS:
        from loky import cpu_count

        first += islice(items, max(0, (cores or cpu_count()) * _ITEMS_PER_PROCESS - len(first)))
        processes = min(cores or cpu_count(), len(first) // _ITEMS_PER_PROCESS)
    every = chain((first.popleft() for _ in range(len(first))), items)
    if processes > 1:
        yield from _run_in_processes(work, shared, every, processes)
    else:
        yield from (work(shared, item) for item in every)


def _run_in_processes(
    work: Callable[[Any, Item], Result], shared: Any, items: Iterable[Item], processes: int
) -> Iterator[Result]:
    """loky, unlike multiprocessing, neither forks a process that has threads nor reruns the user's script."""
    import loky

    lifeline, held = multiprocessing.Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_start, initargs=(shared, lifeline), env=limiting_variables(1)
    )
    finished = False
    try:
        yield from in_order(lambda item: pool.submit(_work, work, item), items, lambda: processes)
        finished = True
    except loky.BrokenProcessPool:
        raise SeednerError(
            "a worker process died, perhaps for want of memory; try fewer with --cores"
        ) from None
    finally:
        pool.shutdown(kill_workers=not finished)
        held.close()
        lifeline.close()


def _start(shared: Any, lifeline: Any) -> None:
    global _shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears it too, and ends its workers.
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()
    _shared = shared


def _end_with(lifeline: Any) -> None:
    """A parent that is killed outright cannot end its workers, but every system closes its end of a pipe."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)


def _work(work: Callable[[Any, Item], Result], item: Item) -> Result:
    return work(_shared, item)
