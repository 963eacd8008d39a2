"""The names worth listing, best first, and the longer names that they stand for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from seedner.arrays import Floats, Indices
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.pseudo_labels import CUT
from seedner.model.lexicon import Entry
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.matching import Matcher, name_key
from seedner.text.names import count_spellings
from seedner.text.ranges import overlapping, rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


def extract_lexicon(
    candidates: Candidates, probabilities: Floats, chosen: Spans, labels: Sequence[str]
) -> list[Entry]:
    """List each pseudo-labelled name. Its score is its mean probability where no other span overlaps it."""
    names, mentions = candidates.names, candidates.spans.mentions
    rows = rows_of(chosen.mentions, mentions)
    free = ~overlapping(mentions, chosen.mentions)
    free[rows] = True
    times, uses = (np.bincount(names.of_mention[own], minlength=len(names)) for own in (rows, free))
    scores = np.zeros((len(names), len(labels)))
    np.add.at(scores, names.of_mention[free], probabilities[free] / uses[names.of_mention[free], None])
    best = scores.max(1)
    listed = np.flatnonzero((times > 0) & (best >= CUT))
    entries: dict[str, Entry] = {}
    for row in listed[np.argsort(-best[listed], kind="stable")]:
        entry = Entry(names.spellings[row], labels[scores[row].argmax()], float(best[row]), int(times[row]))
        # Of "Turkey" and "turkey", the commoner is listed.
        if entries.setdefault(key := name_key(entry.name), entry).count < entry.count:
            entries[key] = entry
    return sorted(entries.values(), key=lambda entry: -entry.score)


def count_mentions(
    entries: Sequence[Entry], seeds: Sequence[str], corpus: Corpus, given: Indices | None
) -> list[Entry]:
    """Give each name its matches in the whole corpus, those inside a longer name aside."""
    spellings = count_spellings(Matcher([*(entry.name for entry in entries), *seeds]), corpus, given)
    return [replace(e, count=max(spellings[row].total(), e.count)) for row, e in enumerate(entries)]


def rows_by_name(candidates: Candidates, names: Sequence[str]) -> dict[str, int]:
    """Give the row of each of the names that is a candidate."""
    rows = {name_key(name): row for row, name in reversed(list(enumerate(candidates.names.spellings)))}
    return {name: rows[key] for name in names if (key := name_key(name)) in rows}


def short_forms(candidates: Candidates, names: Sequence[str]) -> dict[str, str]:
    """Map each name without its legal form, shortened name and abbreviation to what it mostly stands for."""
    spellings = candidates.names.spellings
    forms = {stem: name for name in reversed(names) if (stem := without_legal_suffix(name)) != name}
    definitions, _, shortenings = (shares.tocoo() for shares in candidates.aliases)
    for pairs in (shortenings, definitions):
        sure = pairs.data > 0.5
        forms |= {spellings[a]: spellings[b] for a, b in zip(pairs.row[sure], pairs.col[sure], strict=True)}
    return forms
