"""Every labelled name."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Entry:
    """One row of the lexicon."""

    name: str
    label: str
    score: float
    count: int
    origin: Literal["seed", "answer", "learned"] = "learned"
    id: str | None = None
