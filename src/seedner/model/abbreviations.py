"""An abbreviation has its full name's label throughout the document that defines it."""

import numpy as np

from seedner.model.tagger import Tagging
from seedner.text.ranges import first_fit, overlapping, rows_of
from seedner.text.short_forms import find_abbreviations
from seedner.text.tokens import Corpus


def follow_abbreviations(corpus: Corpus, found: Tagging) -> Tagging:
    """`found`, in text order, with the uses of abbreviations whose full names it holds."""
    ending_at = {end: row for row, end in enumerate(found.mentions[:, 1].tolist())}
    documents = corpus.document_numbers.tolist()
    defined: dict[tuple[int, str], dict[tuple[str, ...], int]] = {}
    for (first, last), (_, end) in zip(
        *(mentions.tolist() for mentions in find_abbreviations(corpus)), strict=True
    ):
        if end in ending_at:
            forms = defined.setdefault((documents[first], corpus.words[first]), {})
            forms[tuple(corpus.words[first:last])] = ending_at[end]
    if not defined:
        return found
    uses = np.array(
        [
            (first, first + len(words), row)
            for first, key in enumerate(zip(documents, corpus.words, strict=True))
            for words, row in defined.get(key, {}).items()
            if tuple(corpus.words[first : first + len(words)]) == words
        ]
    )
    # A use inside a longer name stays part of it.
    uses = uses[(rows_of(uses[:, :2], found.mentions) >= 0) | ~overlapping(uses[:, :2], found.mentions)]
    both = Tagging(uses[:, :2], found.labels[uses[:, 2]], found.scores[uses[:, 2]]) + found
    return both[first_fit(both.mentions)]
