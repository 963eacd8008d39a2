"""An example from the documents for each name that the report features."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from seedner.model.lexicon import Entry
from seedner.report.contents import sections_of
from seedner.text.matching import Matcher
from seedner.text.tokens import Corpus

_REACH, _COMPARED = 42, 30
_PARAGRAPH = re.compile(r"\n\s*\n|\f")


def quote_names(labels: Sequence[str], lexicon: Iterable[Entry], corpus: Corpus) -> dict[str, list[str]]:
    """For each label's commonest names: the words before one mention, the mention, and the words after."""
    names = [entry.name for section in sections_of(labels, lexicon, ()) for entry in section.quoted]
    matcher = Matcher(names)
    mentions, rows = matcher.find(corpus)
    quotes = {}
    for name, first in zip(names, matcher.firsts, strict=True):
        places = corpus.locate(mentions[np.flatnonzero(rows == first)[:_COMPARED]]).tolist()
        found = [_around(corpus.texts[document], start, end) for document, start, end in places]
        if found:
            quotes[name] = max(found, key=_words_of_prose)
    return quotes


def _around(text: str, start: int, end: int) -> list[str]:
    before = _PARAGRAPH.split(text[max(0, start - _REACH) : start])[-1]
    after = _PARAGRAPH.split(text[end : end + _REACH])[0]
    if len(before) == _REACH:
        before = "…" + re.sub(r"^\S*\s+", "", before)
    if len(after) == _REACH:
        after = re.sub(r"\s+\S*$", "", after) + "…"
    return [re.sub(r"\s+", " ", part) for part in (before, text[start:end], after)]


def _words_of_prose(quote: list[str]) -> int:
    """A heading or a table's cell says little about a name."""
    return sum(min(4, sum(map(str.islower, side.split()))) for side in quote[::2])
