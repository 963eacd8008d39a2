"""Every edition of a sheet that was written, so that an edited copy is compared with the one it came from."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Row = dict[str, str]
"""The filled cells that a user can decide something by. Keys that start with a tab are not shown."""
_Frozen = tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Edition:
    """One writing of a sheet, as its difference from the one before."""

    sheet: str
    stamp: str
    """What the sheet carries, so that a copy of it says which edition it is."""
    checksum: str
    added: list[Row]
    removed: list[Row]


@dataclass(frozen=True)
class Editions:
    """Those of one sheet, oldest first."""

    sheet: str
    written: Sequence[Edition] = ()

    def rows(self, stamp: str) -> list[Row]:
        rows = next(rows for edition, rows in self._replay() if edition.stamp == stamp)
        return [dict(row) for row in rows.elements()]

    def nearest(self, rows: Sequence[Row]) -> str:
        """For a copy without a stamp, find the edition whose names and labels need the fewest edits."""
        wanted = Counter(map(_labelled, rows))
        distance, distances = wanted.total(), {}
        for edition in self.written:
            for sign, changed in ((-1, edition.added), (1, edition.removed)):
                for key in map(_labelled, changed):
                    distance += abs(wanted[key] + sign) - abs(wanted[key])
                    wanted[key] += sign
            distances[edition.stamp] = distance
        return min(reversed(distances), key=distances.__getitem__)

    def next_stamp(self, content: bytes) -> str:
        """Make a stamp that no spreadsheet reads as a number, and no other model is likely to use."""
        last = self.written[-1].stamp if self.written else ""
        return f"v{len(self.written) + 1}x{hashlib.sha256(last.encode() + content).hexdigest()[:4]}"

    def following(self, rows: Sequence[Row], stamp: str, checksum: str) -> Edition:
        """Describe the edition that comes after these."""
        *_, before = [Counter(), *(rows for _, rows in self._replay())]
        now = Counter(map(_frozen, rows))
        added, removed = ([dict(row) for row in more.elements()] for more in (now - before, before - now))
        return Edition(sheet=self.sheet, stamp=stamp, checksum=checksum, added=added, removed=removed)

    def _replay(self) -> Iterator[tuple[Edition, Counter[_Frozen]]]:
        rows: Counter[_Frozen] = Counter()
        for edition in self.written:
            rows.subtract(map(_frozen, edition.removed))
            rows.update(map(_frozen, edition.added))
            yield edition, rows


def _frozen(row: Row) -> _Frozen:
    return tuple(sorted(row.items()))


def _labelled(row: Row) -> tuple[str, str]:
    return row.get("name", ""), row.get("label", "").casefold()
