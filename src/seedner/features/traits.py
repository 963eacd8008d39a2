"""Tests of a name's own spelling, such as `ends with "mab"`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seedner.errors import InputError
from seedner.text.matching import fold
from seedner.text.tokens import TOKEN

# Each of these tests looks for its value, between these marks, in a name's tokens as `_frame` sets them out.
_MARKS = {
    "first word is": ("\2 ", " "),
    "last word is": (" ", " \3"),
    "has the word": (" ", " "),
    "starts with": ("\2 ", ""),
    "ends with": ("", " \3"),
    "contains": ("", ""),
}
_SHAPE = "looks like"
_CASES = CAPITALISED, CAPITALS, LOWER_CASE = "is capitalised", "is in capitals", "is in lower case"
_KINDS = "|".join([*_MARKS, _SHAPE])
WRITTEN = rf"""(?:({_KINDS}) ["“”'‘’](\S(?:[^"“”]*\S)?)["“”'‘’]|({"|".join(_CASES)}))"""
"""A trait as a rule has it."""

_AFFIXES = range(3, 8)
_LEAST_STEM = 2


class Trait(NamedTuple):
    """A kind of test, and the folded text or the shape that it looks for."""

    kind: str
    value: str = ""

    def __str__(self) -> str:
        return f'{self.kind} "{self.value}"' if self.value else self.kind

    @classmethod
    def parse(cls, text: str) -> "Trait":
        """Undo `str`, on text with single spaces."""
        found = re.fullmatch(WRITTEN, text, re.IGNORECASE)
        if not found:
            tests = ", ".join([*(f'{kind} "…"' for kind in [*_MARKS, _SHAPE]), *_CASES])
            raise InputError(f"{text!r} has no @ENTITY and is not one of these tests: {tests}")
        kind, value = (found[1] or found[3]).lower(), found[2] or ""
        if kind == _SHAPE and shape(value.replace("d", "0")) != value:
            raise InputError(f'the rule can never fire: a name such as "{value}" looks like "{shape(value)}"')
        if kind in _MARKS and not TOKEN.search(value):
            raise InputError(f"the rule can never fire: {value!r} holds no visible character")
        return cls(kind, value if kind == _SHAPE else " ".join(map(fold, value.split())))

    def excludes(self, other: "Trait") -> bool:
        """Whether no name can have both."""
        if self.kind in _MARKS and other.kind in _MARKS:
            one, two = sorted([_needle(self), _needle(other)], key=len)
            starts, ends = one[0] == two[0] == "\2", one[-1] == two[-1] == "\3"
            return (starts and not two.startswith(one)) or (ends and not two.endswith(one))
        if self.kind == _SHAPE and other.kind in _CASES:
            return other.kind != case(self.value.replace("d", "0"))
        return self != other and any({self.kind, other.kind} <= set(kinds) for kinds in (_CASES, [_SHAPE]))


@lru_cache(maxsize=1 << 16)
def shape(name: str) -> str:
    """Runs of capitals as X, of other letters as x and of digits as d: "MK-3475" is "X-d"."""
    marks = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in name)
    return re.sub(r"([Xxd])\1+", r"\1", " ".join(marks.split()))


def case(name: str) -> str | None:
    """Which one of the three tests of case a name passes, if any."""
    if name.isupper() or name.islower():
        return CAPITALS if name.isupper() else LOWER_CASE
    return CAPITALISED if name[:1].isupper() else None


def find_traits(name: str) -> Iterator[Trait]:
    """What a rule might say of a name's letters."""
    words = list(map(fold, TOKEN.findall(name)))
    first, last = words[0], words[-1]
    for kind, word in (
        ("first word is", first),
        ("last word is", last),
        *(("has the word", w) for w in words),
    ):
        if word.isalpha():
            yield Trait(kind, word)
    if last.isalpha():
        yield from (Trait("ends with", last[-size:]) for size in _AFFIXES if size + _LEAST_STEM <= len(last))
    if first.isalpha():
        sizes = (size for size in _AFFIXES if size + _LEAST_STEM <= len(first))
        yield from (Trait("starts with", first[:size]) for size in sizes)
    # In a script without spaces, a word is a few tokens.
    for size in range(2, min(len(words), 4)):
        for kind, part in (("starts with", slice(size)), ("ends with", slice(-size, None))):
            if (value := "".join(words[part])).isalpha() and TOKEN.findall(value) == words[part]:
                yield Trait(kind, value)
    if looks := qualifiers(name)[1]:
        yield looks


def qualifiers(name: str) -> tuple[Trait | None, Trait | None]:
    """A name's case, and its shape if that is easy to write."""
    kind, looks = case(name), shape(name)
    return Trait(kind) if kind else None, Trait(_SHAPE, looks) if re.fullmatch(
        r"[Xxd .&/-]+", looks
    ) else None


def have_traits(names: Sequence[str], traits: Sequence[Trait]) -> NDArray[np.bool_]:
    """(T, K) whether each name has each trait."""
    frames = list(map(_frame, names))
    text, ends = "".join(frames), np.cumsum(list(map(len, frames)))
    cases, shapes = (np.array(list(map(describe, names)), object) for describe in (case, shape))
    have = np.zeros((len(traits), len(names)), bool)
    for row, trait in zip(have, traits, strict=True):
        if trait.kind in _MARKS:
            row[np.searchsorted(ends, list(_places(_needle(trait), text)), side="right")] = True
        else:
            row[:] = shapes == trait.value if trait.kind == _SHAPE else cases == trait.kind
    return have


def _places(needle: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(needle, place + 1)) >= 0:
        yield place


@lru_cache(maxsize=1 << 16)
def _frame(name: str) -> str:
    return f"\2 {_spaced(name)} \3"


def _needle(trait: Trait) -> str:
    return _spaced(trait.value).join(_MARKS[trait.kind])


def _spaced(text: str) -> str:
    return " ".join(map(fold, TOKEN.findall(text)))
