"""Tests of a name's own spelling, such as `ends with "mab"`."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from seedner.arrays import Mask
from seedner.errors import InputError
from seedner.rules.regexes import compile_regex
from seedner.text.matching import fold
from seedner.text.shapes import shape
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
_SHAPE, MATCHES = "looks like", "matches"
_CASES = CAPITALISED, CAPITALS, LOWER_CASE = "is capitalised", "is in capitals", "is in lower case"
_KINDS = "|".join([*_MARKS, _SHAPE])
_CASE_SPELLINGS = {case: case for case in _CASES} | {
    "is capitalized": CAPITALISED,
    "is in upper case": CAPITALS,
    "is in uppercase": CAPITALS,
    "is in lowercase": LOWER_CASE,
}
WRITTEN = rf"""(?:({_KINDS}) ["“”'‘’](\S(?:[^"“”]*\S)?)["“”'‘’]|({"|".join(_CASE_SPELLINGS)}))"""
"""A test as a rule has it."""

_AFFIXES = range(3, 8)
_LEAST_STEM = 2


class SpellingTest(NamedTuple):
    """A kind of test, and the folded text or the shape that it looks for."""

    kind: str
    value: str = ""
    exact: bool = False
    """Whether case counts, in which case the value is not folded."""

    def __str__(self) -> str:
        if self.kind == MATCHES:
            return f"{MATCHES} /{self.value}/"
        return f'{self.kind} "{self.value}"' if self.value else self.kind

    @classmethod
    def parse(cls, text: str) -> "SpellingTest":
        """Undo `str`, on text with single spaces."""
        found = re.fullmatch(WRITTEN, text, re.IGNORECASE)
        if not found:
            raise InputError(_mistake(text))
        kind, value = found[1].lower() if found[1] else _CASE_SPELLINGS[found[3].lower()], found[2] or ""
        if kind == _SHAPE and shape(value.replace("d", "0")) != value:
            raise InputError(f'the rule can never fire: a name such as "{value}" looks like "{shape(value)}"')
        if kind in _MARKS and not TOKEN.search(value):
            raise InputError(f"the rule can never fire: {value!r} holds no visible character")
        return cls(kind, value if kind == _SHAPE else " ".join(map(fold, value.split())))

    def excludes(self, other: "SpellingTest") -> bool:
        """Whether no name can have both."""
        if self.kind in _MARKS and other.kind in _MARKS:
            one, two = sorted([_needle(self), _needle(other)], key=len)
            starts, ends = one[0] == two[0] == "\2", one[-1] == two[-1] == "\3"
            return (starts and not two.startswith(one)) or (ends and not two.endswith(one))
        if self.kind == _SHAPE and other.kind in _CASES:
            return other.kind != case(self.value.replace("d", "0"))
        return self != other and any({self.kind, other.kind} <= set(kinds) for kinds in (_CASES, [_SHAPE]))


def _mistake(text: str) -> str:
    if not text:
        return "the pattern, or one side of its AND, is empty"
    if text.lower().startswith(f"{MATCHES} "):
        return f"a regular expression stands alone and between slashes, as in {MATCHES} /[A-Z]+-[0-9]+/"
    if unquoted := re.fullmatch(rf"({_KINDS}) ?(.*)", text, re.IGNORECASE):
        value = unquoted[2].strip("\"“”'‘’ ") or "…"
        return f'{text!r} needs its text between two quotation marks, as in {unquoted[1].lower()} "{value}"'
    tests = [*(f'{kind} "…"' for kind in [*_MARKS, _SHAPE]), *_CASES]
    if close := get_close_matches(re.sub('["“].*["”]', '"…"', text.lower()), tests, 1, 0.75):
        return f"{text!r} is not a test; did you mean {close[0]}?"
    return f"{text!r} has no @ENTITY and is not one of these tests: {', '.join(tests)}"


def case(name: str) -> str | None:
    """Which one of the three tests of case a name passes, if any."""
    if name.isupper() or name.islower():
        return CAPITALS if name.isupper() else LOWER_CASE
    return CAPITALISED if name[:1].isupper() else None


def propose_tests(name: str) -> Iterator[SpellingTest]:
    """What a rule might say of a name's letters."""
    words = list(map(fold, TOKEN.findall(name)))
    first, last = words[0], words[-1]
    for kind, word in (
        ("first word is", first),
        ("last word is", last),
        *(("has the word", w) for w in words),
    ):
        if word.isalpha():
            yield SpellingTest(kind, word)
    if last.isalpha():
        yield from (
            SpellingTest("ends with", last[-size:]) for size in _AFFIXES if size + _LEAST_STEM <= len(last)
        )
    if first.isalpha():
        sizes = (size for size in _AFFIXES if size + _LEAST_STEM <= len(first))
        yield from (SpellingTest("starts with", first[:size]) for size in sizes)
    # In a script without spaces, a word is a few tokens.
    for size in range(2, min(len(words), 4)):
        for kind, part in (("starts with", slice(size)), ("ends with", slice(-size, None))):
            if (value := "".join(words[part])).isalpha() and TOKEN.findall(value) == words[part]:
                yield SpellingTest(kind, value)
    if looks := qualifiers(name)[1]:
        yield looks


def qualifiers(name: str) -> tuple[SpellingTest | None, SpellingTest | None]:
    """A name's case, and its shape if that is easy to write."""
    kind, looks = case(name), shape(name)
    return SpellingTest(kind) if kind else None, SpellingTest(_SHAPE, looks) if re.fullmatch(
        r"[Xxd .&/-]+", looks
    ) else None


def pass_tests(names: Sequence[str], tests: Sequence[SpellingTest]) -> Mask:
    """(T, K) whether each name has each test."""
    frames = list(map(_frame, names))
    text, ends = "".join(frames), np.cumsum(list(map(len, frames)))
    cases, shapes = (np.array(list(map(describe, names)), object) for describe in (case, shape))
    have = np.zeros((len(tests), len(names)), bool)
    for row, test in zip(have, tests, strict=True):
        if test.exact and test.kind in _MARKS:
            needle = " ".join(TOKEN.findall(test.value)).join(_MARKS[test.kind])
            row[:] = [needle in f"\2 {' '.join(TOKEN.findall(name))} \3" for name in names]
        elif test.kind in _MARKS:
            row[np.searchsorted(ends, list(_places(_needle(test), text)), side="right")] = True
        elif test.kind == MATCHES:
            row[:] = [bool(compile_regex(test.value).fullmatch(name)) for name in names]
        else:
            row[:] = shapes == test.value if test.kind == _SHAPE else cases == test.kind
    return have


def _places(needle: str, text: str) -> Iterator[int]:
    place = -1
    while (place := text.find(needle, place + 1)) >= 0:
        yield place


@lru_cache(maxsize=1 << 16)
def _frame(name: str) -> str:
    return f"\2 {_spaced(name)} \3"


def _needle(test: SpellingTest) -> str:
    return _spaced(test.value).join(_MARKS[test.kind])


def _spaced(text: str) -> str:
    return " ".join(map(fold, TOKEN.findall(text)))
