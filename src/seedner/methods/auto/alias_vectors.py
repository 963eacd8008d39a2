"""To an encoder, short forms all look alike. What each stands for tells them apart."""

import numpy as np

from seedner.arrays import Floats, Indices, Mask, unit_rows
from seedner.nn.boundary_model import language_of
from seedner.nn.subwords import load_subwords
from seedner.text.aliases import find_clippings, find_shortenings
from seedner.text.language import is_english
from seedner.text.names import Names
from seedner.text.tokens import Corpus

_SHORTENED = 0.6
"""A word is a short form if this share of its uses follow a longer name. "Chicago" is not."""
_COINED = 0.15


def shortenings(corpus: Corpus, names: Names, whole: Indices) -> Indices:
    """(A, 2) one word and the proper name that it stands for, for each use in the `whole` mentions."""
    pairs = names.of_mention[whole[find_shortenings(corpus, names.mentions[whole])]]
    after, uses = (np.bincount(rows, minlength=len(names)) for rows in (pairs[:, 0], names.of_mention[whole]))
    pairs = pairs[(after > _SHORTENED * uses)[pairs[:, 0]]]
    # A coined word is that in any document, unless it stands alone far more often than in a longer name.
    known, rows = load_subwords(language_of(corpus)).knows, np.flatnonzero(uses).tolist()
    coined = {names.spellings[row]: row for row in rows if names.spellings[row].isalpha()}
    found = [
        (coined[word], row)
        for row in rows
        if " " in (name := names.spellings[row]) and (word := name.split()[0]) in coined and not known(word)
        for _ in range(uses[row])
    ]
    more = np.array(found, np.int64).reshape(-1, 2)
    inside = np.bincount(more[:, 0], minlength=len(names))
    return np.concatenate([pairs, more[(inside > _COINED * uses)[more[:, 0]]]])


def clippings(corpus: Corpus, names: Names, counts: Floats, proper: Mask) -> Indices:
    """(A, 2) a clipped word and the whole one. `counts` are the (K,) names' uses as nouns."""
    rows: dict[str, list[int]] = {}
    for row in np.flatnonzero(counts > 0.3).tolist() if is_english(corpus) else ():
        rows.setdefault(names.spellings[row].lower(), []).append(row)
    clipped = find_clippings(
        {word: counts[own].sum() for word, own in rows.items()}, load_subwords("english").knows
    )
    pairs = [
        (row, rows[full][0])
        for word, full in clipped.items()
        if not proper[rows[word]].all()
        for row in rows[word]
    ]
    return np.array(pairs, np.int64).reshape(-1, 2)


def spell_out(vectors: Floats, pairs: Indices, share: float) -> Floats:
    """The (K, d) vectors, with that share of each short form's taken from its full names in (A, 2) pairs."""
    meanings = np.zeros_like(vectors)
    np.add.at(meanings, pairs[:, 0], vectors[pairs[:, 1]])
    return unit_rows((1 - share) * vectors + share * unit_rows(meanings))
