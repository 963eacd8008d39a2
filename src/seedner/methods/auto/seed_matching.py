"""Which of the corpus's names the seeds and answers stand for, and which seeds look wrong."""

from collections.abc import Sequence

import numpy as np

from seedner.arrays import Floats, Indices
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.pseudo_labels import CUT
from seedner.methods.auto.seed_features import KnownNames
from seedner.records import OTHER, Seed
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.matching import Matcher


def match_seeds(
    candidates: Candidates, seeds: Sequence[Seed], labels: Sequence[str], answered: int = 0
) -> KnownNames:
    """The last `answered` of the seeds are answers. A seed also stands for its name without a legal form."""
    numbers = {label: number for number, label in enumerate([*labels, OTHER])}
    given = np.array([*(numbers[seed.label] for seed in seeds), -1])
    stems = [without_legal_suffix(seed.name) for seed in seeds]
    rows = _look_up([seed.name for seed in seeds], given, candidates)
    if any(stem != seed.name for stem, seed in zip(stems, seeds, strict=True)):
        rows = np.where((rows < 0) & candidates.proper, _look_up(stems, given, candidates), rows)
    return KnownNames(given[rows], rows >= len(seeds) - answered, len(labels))


def _look_up(listed: Sequence[str], labels: Indices, candidates: Candidates) -> Indices:
    """Give each of the K names its position in the list, or -1 if it has none or two labels.

    Where the corpus has "Go" as a name and "go" as a word, only the commoner is the seed, unless the seed is
    written as the rarer one is.
    """
    matcher = Matcher(listed)
    firsts = np.array([*matcher.firsts, -1])
    found = np.array([-1 if row is None else row for row in map(matcher.lookup, candidates.names.spellings)])
    found[np.isin(found, firsts[labels != labels[firsts]])] = -1
    rows, lower = np.flatnonzero(found >= 0), np.array([name.islower() for name in listed])
    alike = candidates.proper[rows] != lower[found[rows]]
    as_typed = np.bincount(found[rows], alike * candidates.mass[rows], len(listed))[found[rows]]
    found[rows[~alike & (as_typed > 0) & ~lower[found[rows]]]] = -1
    return found


def doubted_seeds(candidates: Candidates, known: KnownNames, beliefs: Floats) -> dict[int, int]:
    """Give the row of each seed that the scorer does not believe, and the label of the names around it."""
    rows = np.flatnonzero((known.labels >= 0) & (known.labels < known.label_count) & ~known.answered)
    rows = rows[(beliefs[rows, known.labels[rows]] < 0.5) & (candidates.mass[rows] > 0.5)]
    around = candidates.neighbours[1][rows] @ beliefs
    likely = np.where(around.max(1) >= CUT, around.argmax(1), known.label_count)
    return {
        int(row): int(label) for row, label in zip(rows, likely, strict=True) if label != known.labels[row]
    }
