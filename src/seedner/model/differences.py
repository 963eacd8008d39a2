"""The names that one lexicon adds to another, drops from it or relabels."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from seedner.model.lexicon import Entry
from seedner.text.matching import name_key


class Difference(NamedTuple):
    """What became of one name. A label is `None` on the side that lacks the name."""

    name: str
    change: Literal["added", "dropped", "relabelled"]
    old_label: str | None
    new_label: str | None


def diff_lexicons(old: Sequence[Entry], new: Sequence[Entry]) -> list[Difference]:
    """List the differences, commonest names first. Another spelling, score or count is none."""
    before, after = _by_name(old), _by_name(new)
    counted = [pair for key in before | after for pair in _of_name(before.get(key, {}), after.get(key, {}))]
    return [difference for _, difference in sorted(counted, key=lambda pair: (-pair[0], pair[1].name))]


def _by_name(lexicon: Sequence[Entry]) -> dict[str, dict[str, Entry]]:
    names: dict[str, dict[str, Entry]] = {}
    for entry in lexicon:
        names.setdefault(name_key(entry.name), {})[entry.label] = entry
    return names


def _of_name(old: dict[str, Entry], new: dict[str, Entry]) -> Iterator[tuple[int, Difference]]:
    for gone, come in zip_longest(sorted(old.keys() - new), sorted(new.keys() - old)):
        entry = new[come] if come else old[gone]
        yield (
            entry.count,
            Difference(
                entry.name, "relabelled" if gone and come else "added" if come else "dropped", gone, come
            ),
        )
