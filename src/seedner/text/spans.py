"""Labelled mentions, as parallel arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from seedner.arrays import Floats, Indices, Mask

Sources = tuple[str, ...]


@dataclass(frozen=True)
class Spans:
    """M mentions with a label each."""

    mentions: Indices
    """(M, 2) token ranges."""
    labels: Indices
    """(M,) positions in the model's K labels; K itself stands for OTHER."""
    scores: Floats
    """(M,) between 0 and 1."""
    origins: Indices = field(default_factory=lambda: np.zeros((), np.int64))
    """(M,) what made each span, as a `model.precedence.Origin`. By default, a tagger."""
    sources: NDArray[np.object_] = field(default_factory=lambda: np.empty((), object))
    """(M,) the `Sources` that users are shown, or `None`."""

    def __post_init__(self) -> None:
        for name in ("origins", "sources"):
            if not (value := getattr(self, name)).ndim:
                object.__setattr__(self, name, np.repeat(value, len(self)))

    @classmethod
    def empty(cls) -> "Spans":
        return cls(np.zeros((0, 2), np.int64), np.zeros(0, np.int64), np.zeros(0))

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, rows: Indices | Mask) -> "Spans":
        return Spans(*(column[rows] for column in vars(self).values()))

    def __add__(self, other: "Spans") -> "Spans":
        return Spans(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def where(self, keep: Mask, other: "Spans") -> "Spans":
        """Take these rows where (M,) `keep` holds, and elsewhere those of `other`."""
        return (self + other)[np.arange(len(self)) + len(self) * ~keep]

    def made_by(self, origin: int) -> "Spans":
        return replace(self, origins=np.array(origin))

    def citing(self, sources: Iterable[Sources]) -> "Spans":
        return replace(self, sources=np.fromiter(sources, object, len(self)))
