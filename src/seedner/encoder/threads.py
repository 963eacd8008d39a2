"""PyTorch's threads meet after every operation, and spin there for ages if another job holds a core."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch


@contextmanager
def one_thread() -> Iterator[int]:
    """Run PyTorch on this thread alone. Gives the number of threads that it had."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield threads
    finally:
        torch.set_num_threads(threads)


@contextmanager
def a_thread_each(cores: int | None) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` whose calls run side by side, each on one thread that waits for no other."""
    with one_thread() as threads:
        pool = ThreadPoolExecutor(cores or threads, initializer=torch.set_num_threads, initargs=(1,))
        try:
            yield pool.map if (cores or threads) > 1 else map
        finally:
            pool.shutdown(cancel_futures=True)
