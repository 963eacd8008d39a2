"""What the report says of each label. Every list is cut short, so that any lexicon makes a small page."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from seedner.highlight import GREY, colours_of
from seedner.records import OTHER
from seedner.settings import Settings

_QUOTED, _LISTED, _LISTED_IN_ALL = 12, 300, 3_000


class Name(Protocol):
    """As a lexicon's `Entry`."""

    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def score(self) -> float: ...
    @property
    def count(self) -> int: ...
    @property
    def origin(self) -> str: ...


class Labelled(Protocol):
    """As a `Rule`, whose other fields only the template reads."""

    @property
    def label(self) -> str: ...


class Subject(Protocol):
    """As a `Model`, which writes its report as it is saved."""

    @property
    def labels(self) -> Sequence[str]: ...
    @property
    def lexicon(self) -> Sequence[Name]: ...
    @property
    def rules(self) -> Sequence[Labelled]: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def rounds(self) -> Mapping[str, int]: ...
    @property
    def embeddings(self) -> Callable[[], tuple[list[str], NDArray[np.floating]]] | None: ...


@dataclass(frozen=True)
class Section:
    """One label."""

    label: str
    colour: str
    origins: Counter[str]
    mentions: int
    commonest: list[Name]
    """Of any origin, and only those that occur."""
    learned: list[Name]
    """All of them, best first."""
    unused: list[Name]
    """All the seeds that never occur."""
    rules: list[Labelled]
    room: int
    """How many items a list may show."""

    @property
    def quoted(self) -> list[Name]:
        """The names that are shown with an example."""
        return self.commonest[:_QUOTED]


def sections_of(labels: Sequence[str], lexicon: Iterable[Name], rules: Sequence[Labelled]) -> list[Section]:
    """One for each label, and one for OTHER if it has names or rules."""
    names: dict[str, list[Name]] = {label: [] for label in [*labels, OTHER]}
    for entry in lexicon:
        names[entry.label].append(entry)
    colours, room = colours_of(labels), max(_QUOTED, min(_LISTED, _LISTED_IN_ALL // len(names)))
    sections = []
    for label, own in names.items():
        occurring = [entry for entry in own if entry.count]
        section = Section(
            label,
            colours.get(label, GREY),
            Counter(entry.origin for entry in own),
            sum(entry.count for entry in occurring),
            heapq.nlargest(room, occurring, key=lambda entry: entry.count),
            sorted((entry for entry in own if entry.origin == "learned"), key=lambda entry: -entry.score),
            [entry for entry in own if not entry.count and entry.origin == "seed"],
            [rule for rule in rules if rule.label == label],
            room,
        )
        if label != OTHER or own or section.rules:
            sections.append(section)
    return sections
