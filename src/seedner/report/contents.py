"""What the report says of each label. Every list is cut short, so that any lexicon makes a small page."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seedner.highlight import GREY, colours_of
from seedner.model.lexicon import Entry
from seedner.records import OTHER
from seedner.rules.decision_list import Rule

_QUOTED, _LISTED, _LISTED_IN_ALL = 12, 300, 3_000


@dataclass(frozen=True)
class Section:
    """One label."""

    label: str
    colour: str
    origins: Counter[str]
    mentions: int
    commonest: list[Entry]
    """Of any origin, and only those that occur."""
    learned: list[Entry]
    """All of them, best first."""
    unused: list[Entry]
    """All the seeds that never occur."""
    rules: list[Rule]
    room: int
    """How many items a list may show."""

    @property
    def quoted(self) -> list[Entry]:
        """The names that are shown with an example."""
        return self.commonest[:_QUOTED]


def sections_of(labels: Sequence[str], lexicon: Iterable[Entry], rules: Sequence[Rule]) -> list[Section]:
    """One for each label, and one for OTHER if it has names or rules."""
    names: dict[str, list[Entry]] = {label: [] for label in [*labels, OTHER]}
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
