"""The workers of a Dask cluster that is already running."""

import secrets
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count
from typing import Any

from seedner.encoder import references
from seedner.errors import MissingExtraError, SeednerError
from seedner.formats.source import Note
from seedner.parallel.workers import in_order
from seedner.resources import Item, Result

_CONNECTING_SECONDS = 10

_held: dict[str, Any] = {}
"""In a worker, what the items of its latest run share, under that run's name."""
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Cluster:
    """Dask itself runs an item again if its worker is lost."""

    client: Any

    def map(
        self, work: Callable[[Any, Item], Result], shared: Any, items: Iterable[Item]
    ) -> Iterator[Result]:
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        run, numbers = f"seedner-{secrets.token_hex(8)}", count()
        paths = references.remembered() | references.seen

        def submit(item: Item) -> Any:
            # With one name for all, the scheduler shares them out evenly, wherever `packed` happens to lie.
            return self._submit((run, next(numbers)), _work, run, packed, work, _Sealed(item))

        try:
            # A task's result, unlike scattered data, outlives the loss of every worker that holds it.
            packed = self._submit(f"shared-{run}", _unseal, _Sealed((version("seedner"), shared, paths)))
            yield from in_order(submit, items, lambda: max(1, len(self.client.nthreads())))
        except SeednerError:
            raise
        except (KilledWorker, CancelledError, CommClosedError, ImportError, RuntimeError) as error:
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            raise SeednerError(
                f"the cluster failed ({cause}); see its logs, and that seedner is installed on all of it"
            ) from None

    def _submit(self, key: object, *call: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(*call, key=key)


@contextmanager
def connected(address: str, note: Note) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError('a cluster needs Dask; run: pip install "dask[distributed]"') from None
    try:
        if not address.strip():  # Given no address, Dask would start a cluster of its own.
            raise ValueError("the address is empty")
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise SeednerError(
            f"no Dask scheduler answers at {address!r} ({error}); give an address like tcp://10.0.0.1:8786"
        ) from None
    try:
        threads = client.nthreads().values()
        if not threads:
            note(f"the cluster at {address} has no workers yet, so the work waits for one")
        elif max(threads) > 1:
            note("a worker takes one shard at a time, so start one for each core, with --nthreads 1")
        yield Cluster(client)
    finally:
        client.close()


class _Sealed:
    """Dask looks for tasks inside tuples, lists and dataclasses, and leaves any other object alone."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _unseal(sealed: _Sealed) -> Any:
    return sealed.value


def _work(
    run: str, packed: tuple[str, Any, dict[str, str]], work: Callable[[Any, Any], Result], item: _Sealed
) -> Result:
    """A tagger is not made to be shared between threads."""
    with _one_at_a_time:
        if run not in _held:
            if packed[0] != version("seedner"):
                raise SeednerError(f"a worker has seedner {version('seedner')}; install {packed[0]} on all")
            _held.clear()
            _held[run] = packed[1]
            references.seen.update(packed[2])
        return work(_held[run], item.value)
