"""A mention with enough of its sentence to judge it by."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from seedner.arrays import Indices
from seedner.text.matching import Matcher
from seedner.text.tokens import Corpus

_REACH = 140
_LEAST_CONTEXT = 25
"""A stop this near the name does not end the excerpt: it is often an abbreviation's, or a heading's."""
_STOP = re.compile(r"(?<=[.!?])\s+(?![a-z\d\s])|(?<=[。！？])")
_PARAGRAPH = re.compile(r"\n\s*\n|\f")
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


@dataclass(frozen=True, slots=True)
class Sentence:
    """One line of text, and the offsets of a name in it."""

    text: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.text[: self.start]}[{self.text[self.start : self.end]}]{self.text[self.end :]}"


def sentences_in(texts: Sequence[str], places: Iterable[Sequence[int]]) -> list[Sentence]:
    """The distinct sentences around places, each a document's number, a start and an end."""
    found = (_around(texts[document], start, end) for document, start, end in places if document >= 0)
    return list(dict.fromkeys(found))


def sentences_at(corpus: Corpus, mentions: Indices) -> list[Sentence]:
    """The sentence of each of (M, 2) mentions."""
    return [_around(corpus.texts[n], start, end) for n, start, end in corpus.locate(mentions).tolist()]


def sentences_of(corpus: Corpus, name: str, count: int) -> list[Sentence]:
    """From places spread over the corpus."""
    mentions = Matcher([name]).find(corpus)[0]
    rows = np.linspace(0, len(mentions) - 1, min(count, len(mentions))).astype(np.int64)
    return sentences_in(corpus.texts, corpus.locate(mentions[rows]).tolist())


def _around(text: str, start: int, end: int) -> Sentence:
    before = _PARAGRAPH.split(text[max(0, start - _REACH) : start])[-1]
    after = _PARAGRAPH.split(text[end : end + _REACH])[0]
    if opens := [stop.end() for stop in _STOP.finditer(before) if len(before) - stop.end() >= _LEAST_CONTEXT]:
        before = before[opens[-1] :]
    elif len(before) == _REACH < start:
        before = "..." + re.sub(r"^\S{0,20}\s+", "", before)
    if stop := _STOP.search(after, _LEAST_CONTEXT):
        after = after[: stop.start()]
    elif len(after) == _REACH < len(text) - end:
        after = re.sub(r"\s+\S{0,20}$", "", after) + "..."
    before, name, after = (
        _SPACE.sub(" ", part) for part in (before.lstrip(), text[start:end], after.rstrip())
    )
    return Sentence(before + name + after, len(before), len(before) + len(name))
