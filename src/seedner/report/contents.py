"""What the report says of each label. Every list is cut short, so that any lexicon makes a small page."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from seedner.highlight import GREY, colours_of
from seedner.model.lexicon import Entry
from seedner.records import OTHER
from seedner.rules.decision_list import Rule

_QUOTED, _LISTED, _LISTED_IN_ALL = 12, 300, 3_000
_FEW_SEEDS, _FEW_NAMES, _UNSURE = 3, 5, 0.5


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


def weaknesses(
    sections: Sequence[Section], doubted: Collection[str], learns: bool
) -> list[tuple[Section, str]]:
    """Name each label that looks weak, with the reason and what to do."""
    weak = []
    for section in (section for section in sections if section.label != OTHER):
        typed = section.origins["seed"] + section.origins["answer"] - len(section.unused)
        unsure = sum(entry.score < _UNSURE for entry in section.learned)
        strays = sum(entry.origin == "seed" and entry.name in doubted for entry in section.commonest)
        if not section.origins["seed"] and any(rule.pattern.regex for rule in section.rules):
            continue
        if typed < (_FEW_SEEDS if learns else 1):
            reason = (
                f"Only {typed} of its seeds occur in the documents. Add names as the documents spell them."
            )
        elif learns and len(section.learned) < min(typed, _FEW_NAMES):
            reason = f"It learned only {len(section.learned)} names. Add documents, or commoner seeds."
        elif 3 * strays >= typed:
            reason = f"{strays} of its seeds are unlike the rest. Check them, or split the label in two."
        elif 2 * unsure > len(section.learned):
            reason = (
                f"{unsure:,} of its learned names score below {_UNSURE}. Answer questions in seedner review."
            )
        else:
            continue
        weak.append((section, reason))
    return weak


def by_round(section: Section, rounds: Mapping[str, int]) -> list[tuple[int, list[Entry]]]:
    """Group a label's learned names by the round in which they joined, as far as there is room."""
    joined: dict[int, list[Entry]] = {}
    for entry in section.learned:
        if entry.name in rounds:
            joined.setdefault(rounds[entry.name], []).append(entry)
    return sorted(joined.items())[: section.room]
