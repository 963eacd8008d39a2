"""An abbreviation has its full name's label throughout the document that defines it."""

from dataclasses import replace

import numpy as np

from seedner.model.precedence import Origin, resolve
from seedner.text.aliases import find_abbreviations
from seedner.text.ranges import overlapping, rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


def follow_abbreviations(corpus: Corpus, found: Spans) -> Spans:
    """`found`, in text order, with the uses of abbreviations whose full names it holds."""
    if not len(found.mentions):
        return found
    short, full = find_abbreviations(corpus)
    rows = np.searchsorted(found.mentions[:, 1], full[:, 1]).clip(max=len(found.mentions) - 1)
    labelled = found.mentions[rows, 1] == full[:, 1]
    if not labelled.any():
        return found
    keys = corpus.document_numbers << 32 | corpus.types[1]
    defined: dict[int, dict[tuple[str, ...], int]] = {}
    for (first, last), row in zip(short[labelled].tolist(), rows[labelled].tolist(), strict=True):
        defined.setdefault(int(keys[first]), {})[tuple(corpus.words[first:last])] = row
    firsts = np.flatnonzero(np.isin(corpus.types[1], corpus.types[1][short[labelled, 0]], kind="table"))
    uses = np.array(
        [
            (first, first + len(words), row)
            for first, key in zip(firsts.tolist(), keys[firsts].tolist(), strict=True)
            for words, row in defined.get(key, {}).items()
            if tuple(corpus.words[first : first + len(words)]) == words
            and corpus.document_numbers[first + len(words) - 1] == key >> 32
        ]
    )
    # A use inside a longer name stays part of it.
    uses = uses[(rows_of(uses[:, :2], found.mentions) >= 0) | ~overlapping(uses[:, :2], found.mentions)]
    return resolve(replace(found[uses[:, 2]], mentions=uses[:, :2]).made_by(Origin.ABBREVIATION) + found)
