"""Which rows of a sheet its user changed, and whether that looks like an accident."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from unicodedata import normalize

from seedner.model.sheets.editions import Row
from seedner.model.sheets.rewrites import is_rewrite, may_be_rewritten
from seedner.records import OTHER

_FEW_ROWS, _MANY_SWAPS = 3, 6


@dataclass(frozen=True, eq=False)
class Line:
    """A row as it was read. It has a cell, perhaps empty, for each column that the sheet still has."""

    number: int
    cells: Row
    typed: bool = False
    """Whether it lacks what only seedner fills in, so that it is new even if it repeats a row."""


@dataclass(frozen=True)
class Comparison:
    """A sheet beside the edition that it came from."""

    pairs: list[tuple[Row, Line]]
    """Each line, in order, with the row that it was; an empty one if it is new."""
    gone: list[Row]
    restored: list[str]
    """The names that a spreadsheet had rewritten."""

    def scrambled(self, columns: Collection[str]) -> str | None:
        """Name a column whose cells have only changed places, as when one column is sorted by itself."""
        pairs = [(row, line.cells) for row, line in self.pairs if row]
        for column in columns:
            moves = [(row.get(column, ""), cells.get(column, "")) for row, cells in pairs]
            moves = [
                (old.casefold(), new.casefold()) for old, new in moves if old.casefold() != new.casefold()
            ]
            unmatched = Counter(old for old, _ in moves) - Counter(new for _, new in moves)
            if len(moves) < 2 or unmatched.total() > len(moves) / 5:
                continue
            in_order = any(_is_sorted([cells.get(c, "") for _, cells in pairs]) for c in ("name", column))
            if len(moves) >= _MANY_SWAPS or (in_order and len(pairs) > _FEW_ROWS):
                return f"{len(moves):,} names have each other's {column}, as if one column was sorted alone"
        return None

    def emptied(self, counts: Callable[[Row], object]) -> str | None:
        """Say so if most of the rows that count are gone."""
        gone = sum(bool(counts(row)) for row in self.gone)
        left = sum(bool(row and counts(row)) for row, _ in self.pairs)
        most = gone > left and gone >= (_FEW_ROWS if left else 2)
        return f"{gone:,} of its {gone + left:,} rows are gone" if most else None


def compare(rows: Sequence[Row], lines: Sequence[Line]) -> Comparison:
    """Pair each line with its row. A dropped column or a rewritten cell gets back what it held."""
    was: dict[Line, Row] = {}
    left = list(rows)
    for columns in (("name", "label", "weight"), ("name", "label"), ("name",)):
        waiting: defaultdict[Hashable, list[Row]] = defaultdict(list)
        for row in left:
            waiting[_key(row, columns)].append(row)
        for line in lines:
            if line not in was and not line.typed and (same := waiting.get(_key(line.cells, columns))):
                was[line] = same.pop(0)
        left = [row for same in waiting.values() for row in same]
    fragile, restored = [row for row in left if may_be_rewritten(row["name"])], []
    for line in lines if fragile else ():
        if line not in was and not line.typed and (source := _rewritten_from(line, fragile)):
            was[line] = source
            fragile.remove(source)
            left.remove(source)
            restored.append(source["name"])
    return Comparison([(row := was.get(line, {}), _mended(row, line)) for line in lines], left, restored)


def _rewritten_from(line: Line, rows: Sequence[Row]) -> Row | None:
    """Find the row whose name a spreadsheet made into this line's, if possible one with the same label."""
    label = _key(line.cells, ["label"])
    preferred = chain((row for row in rows if _key(row, ["label"]) == label), rows)
    return next((row for row in preferred if is_rewrite(row["name"], line.cells["name"])), None)


def _key(row: Row, columns: Sequence[str]) -> Hashable:
    return tuple(
        normalize("NFC", row.get(c, "")) if c == "name" else row.get(c, "").casefold() for c in columns
    )


def _mended(row: Row, line: Line) -> Line:
    """Keep only filled cells, so that a line which its user left alone equals its row."""
    cells = row | line.cells
    for column, old in row.items():
        new = cells[column]
        same = column == "name" or (column == "label" and old.casefold() == new.casefold())
        if old != new and (same or (column != "weight" and is_rewrite(old, new))):
            cells[column] = old
    return Line(line.number, {column: cell for column, cell in cells.items() if cell})


def _is_sorted(cells: list[str]) -> bool:
    """Allow for the spreadsheet's own order of symbols and accents. Empty cells and OTHER go last anyway."""
    keys = [cell.casefold() for cell in cells]
    while keys and keys[-1] in ("", OTHER.casefold()):
        keys.pop()
    steps = [a < b for a, b in pairwise(keys) if a != b]
    return "" not in keys and min(sum(steps), len(steps) - sum(steps)) <= len(steps) / 10
