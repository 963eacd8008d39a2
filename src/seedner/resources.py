"""Where heavy work runs. `seedner.running_on` sets it for a block, so that no method has to pass it on."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

SCRATCH_SUFFIX = ".seedner-vectors"


class Workers(Protocol):
    """Other processes, here or on a cluster."""

    def map(
        self, work: Callable[[Any, Item], Result], shared: Any, items: Iterable[Item]
    ) -> Iterator[Result]:
        """`work(shared, item)` for each item, in order and only a few ahead. A worker gets `shared` once."""


@dataclass(frozen=True, kw_only=True)
class Resources:
    """None of these is part of a model."""

    device: str | None = None
    """The encoder's device, as PyTorch names it. `None` is a GPU if there is one."""
    cores: int | None = None
    """How many of this machine's cores to use. `None` is all."""
    cluster: Workers | None = None
    scratch: Path | None = None
    """A folder that keeps each part of an encoding as it is finished."""


RESOURCES = ContextVar("resources", default=Resources())  # noqa: B039  It is frozen.
