"""A mention with enough of its sentence to judge it by."""

import re
from dataclasses import dataclass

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


def sentence_around(text: str, start: int, end: int) -> Sentence:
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
