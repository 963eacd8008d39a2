"""Surface patterns: the few tokens before a mention, after it, or both, and tests of its spelling."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.errors import InputError
from seedner.rules.alternatives import EXACTLY, NOT, alternatives, is_compound
from seedner.rules.regexes import compile_regex
from seedner.rules.spelling import MATCHES, WRITTEN, SpellingTest, pass_tests
from seedner.text.matching import fold
from seedner.text.tokens import FULL_STOPS, TOKEN, Corpus

SLOT = "@ENTITY"
NUMBER = "@NUMBER"
"""Stands for any token of digits."""

# A context is written in lower case, so it never holds the first of these.
_AND = re.compile(rf" AND | and (?=(?:{SLOT} )?(?i:{WRITTEN})(?: and | AND |$))")
_PLACEHOLDER = re.compile(rf"(?!{SLOT}|{NUMBER})(?:@[A-Z]{{3,}}\b|(?i:{SLOT}|{NUMBER})\b)")

REGEX_RULE = rf"(?i:{MATCHES})\s+/(.*?)/"

Words = tuple[str, ...]
Context = tuple[Words, Words]


class Pattern(NamedTuple):
    """Folded tokens on each side of a mention, in reading order. They never cross a sentence's end."""

    left: Words
    right: Words
    tests: tuple[SpellingTest, ...] = ()
    """The mention must have all of these too."""
    conditions: tuple["Condition", ...] = ()
    """A pattern with OR, NOT or `exactly` is these alone."""

    def __str__(self) -> str:
        if self.conditions:
            return " AND ".join(condition.text for condition in self.conditions)
        context = [" ".join([*self.left, SLOT, *self.right])] * (self.has_context or not self.tests)
        return " AND ".join([*context, *map(str, self.tests)])

    @classmethod
    def parse(cls, text: str) -> "Pattern":
        """Undo `str`. What is malformed, or can match nothing, is refused."""
        if regex := re.fullmatch(REGEX_RULE, text.strip()):
            return cls.of_regex(regex[1])
        if unknown := _PLACEHOLDER.search(text):
            raise InputError(f"{unknown[0]} stands for nothing; write {SLOT} for the name, or {NUMBER}")
        parts = _AND.split(" ".join(text.split()))[:: _AND.groups + 1]
        if any(map(is_compound, parts)):
            conditions = tuple(map(Condition.parse, parts))
            if all(condition.negated for condition in conditions):
                raise InputError("a rule needs one condition without NOT, or it would match nearly anything")
            return cls((), (), (), conditions)
        sides: list[str] = []
        tests = []
        for part in parts:
            test = part.removeprefix(f"{SLOT} ")
            if SLOT not in part or re.fullmatch(WRITTEN, test, re.IGNORECASE):
                tests.append(SpellingTest.parse(test))
            elif sides or part.count(SLOT) > 1:
                raise InputError(f"the pattern {text.strip()!r} may hold {SLOT} only once")
            else:
                sides = part.split(SLOT)
        left, right = map(_words, sides or ["", ""])
        pattern = cls(left, right, tuple(tests))
        if reason := pattern._fault():
            raise InputError(f"the rule can never fire: {reason}")
        return pattern

    @classmethod
    def of_regex(cls, regex: str) -> "Pattern":
        """Check a regular expression, and escape what a line of `rules.txt` could not hold."""
        regex = regex.replace("=>", r"=\>").replace("\n", r"\n").replace("\r", r"\r")
        compile_regex(regex)
        return cls((), (), (SpellingTest(MATCHES, regex),))

    @property
    def regex(self) -> str | None:
        """Give the regular expression by which it finds spans itself, if it is one."""
        return next((test.value for test in self.tests if test.kind == MATCHES), None)

    @property
    def has_context(self) -> bool:
        return bool(self.left or self.right) or any(own.has_context for own in self._needed())

    @property
    def has_tests(self) -> bool:
        return bool(self.tests) or any(own.tests for own in self._needed())

    def explain(self) -> str:
        """Say what it looks for, which shows when a test was taken for words of the context."""
        sides = (("after", self.left), ("before", self.right))
        needs = [f"stands right {side} the words “{' '.join(words)}”" for side, words in sides if words]
        needs += [f"passes the test {test}" for test in self.tests]
        needs += [f"meets the condition {condition.text}" for condition in self.conditions]
        hint = ' A test follows AND and quotes its text, as in `AND ends with "mab"`.' * self.has_context
        return f"It looks for a name that {' and '.join(needs) or 'stands anywhere'}.{hint}"

    def contains(self, other: "Pattern") -> bool:
        """Whether `other` is this pattern with less in it, and so matches wherever this one does."""
        reach = len(self.left) - len(other.left)
        same_sides = self.left[reach:] == other.left and self.right[: len(other.right)] == other.right
        return reach >= 0 and same_sides and set(other.tests) <= set(self.tests)

    def _needed(self) -> Iterator["Pattern"]:
        return (option for c in self.conditions if not c.negated for option, _ in c.options)

    def _fault(self) -> str | None:
        words = self.left + self.right
        if not FULL_STOPS.isdisjoint(self.left + self.right[:-1]):
            return "a pattern does not reach past the end of a sentence"
        if NUMBER in words and any(map(str.isdigit, words)):
            return f"a pattern with {NUMBER} must have it in place of every number"
        clashes = (pair for pair in permutations(self.tests, 2) if pair[0].excludes(pair[1]))
        return next((f"no name passes both `{one}` and `{two}`" for one, two in clashes), None)


Cased = tuple[tuple[int, str], ...]
"""Tokens of a context whose case counts, each with its place: -1 is just before the mention, 0 just after."""


class Condition(NamedTuple):
    """One part of a pattern, which holds if any of its options does, or if `negated`, none."""

    text: str
    negated: bool
    options: tuple[tuple[Pattern, Cased], ...]

    @classmethod
    def parse(cls, text: str) -> "Condition":
        return cls(text, text.startswith(NOT), tuple(map(_option, alternatives(text.removeprefix(NOT)))))

    def holds(self, corpus: Corpus, mentions: Indices) -> Mask:
        """Give (M,) whether it holds for each of (M, 2) mentions."""
        met = np.zeros(len(mentions), bool)
        for row, option in find_matches(corpus, mentions, [own for own, _ in self.options]).tolist():
            cased = self.options[option][1]
            met[row] |= all(corpus.words[mentions[row, int(at >= 0)] + at] == word for at, word in cased)
        return met != self.negated


def _option(text: str) -> tuple[Pattern, Cased]:
    if SLOT not in text or re.fullmatch(WRITTEN, text.removeprefix(f"{SLOT} ").replace("exactly ", ""), re.I):
        test = SpellingTest.parse(EXACTLY.sub(r'"\1"', text).removeprefix(f"{SLOT} "))
        exact = EXACTLY.search(text)
        return Pattern((), (), (test._replace(value=exact[1], exact=True) if exact else test,)), ()
    pattern = Pattern.parse(re.sub(r"\b(?:OR|NOT)\b", lambda word: word[0].lower(), _unquoted(text)))
    cased: list[tuple[int, str]] = []
    for found in EXACTLY.finditer(text):
        before = _unquoted(text[: found.start()])
        place = len(_words(before.replace(SLOT, " "))) - len(pattern.left)
        cased += enumerate(TOKEN.findall(found[1]), place)
    return pattern, tuple(cased)


def _unquoted(context: str) -> str:
    """In a context, quotation marks only group words, so that OR or `exactly` can take several."""
    return re.sub(r'(?:\bexactly )?["“](\S[^"“”]*)["”]', r" \1 ", context)


def _words(side: str) -> Words:
    parts = [[NUMBER, *map(plain, TOKEN.findall(part))] for part in side.split(NUMBER)]
    return tuple(word for part in parts for word in part)[1:]


@lru_cache(maxsize=1 << 16)
def plain(word: str) -> str:
    """A token folded, unless that would make several of it ("½"), which could not be read back."""
    folded = fold(word)
    return folded if TOKEN.fullmatch(folded) else word


def contexts(corpus: Corpus, mentions: Indices, width: int, *, numbers: bool = False) -> list[Context]:
    """Up to `width` folded tokens on each side of each of (M, 2) mentions, within its sentence.

    With `numbers`, each token of digits is `NUMBER`.
    """
    bounds, (types, of_token) = corpus.sentence_bounds, corpus.types
    folded = [NUMBER if numbers and word.isdigit() else word for word in map(plain, types)]
    words = tuple(np.array(folded, object)[of_token])
    opens = bounds[np.searchsorted(bounds, mentions[:, 0], side="right") - 1]
    closes = bounds[np.searchsorted(bounds, mentions[:, 1])]
    lows, highs = np.maximum(opens, mentions[:, 0] - width), np.minimum(closes, mentions[:, 1] + width)
    return [
        (words[low:first], words[last:high])
        for low, first, last, high in zip(*np.vstack([lows, mentions.T, highs]).tolist(), strict=True)
    ]


def cut(around: list[Context], left: int, right: int) -> Iterator[tuple[int, Context]]:
    """The position of each context that has so many tokens a side, and those tokens."""
    for row, (before, after) in enumerate(around):
        if len(before) >= left and len(after) >= right:
            yield row, (before[len(before) - left :], after[:right])


def find_patterns(
    corpus: Corpus, mentions: Indices, shapes: Sequence[tuple[int, int]], min_count: int
) -> list[Pattern]:
    """The patterns that match at least `min_count` mentions, for each (left, right) number of tokens."""
    around = contexts(corpus, mentions, max(map(max, shapes)))
    return [
        Pattern(*context)
        for left, right in shapes
        for context, count in Counter(context for _, context in cut(around, left, right)).items()
        if count >= min_count
    ]


def find_matches(corpus: Corpus, mentions: Indices, patterns: Sequence[Pattern]) -> Indices:
    """(H, 2) pairs of a row of (M, 2) mentions and the position of a pattern that matches it, sorted."""
    hits = np.array(list(_context_matches(corpus, mentions, patterns)), np.int64).reshape(-1, 2)
    if tests := list(dict.fromkeys(test for pattern in patterns for test in pattern.tests)):
        names: dict[str, int] = {}
        of_mention = np.array(
            [names.setdefault(name, len(names)) for name in corpus.spell(mentions)], np.int64
        )
        have = dict(zip(tests, pass_tests(list(names), tests), strict=True))
        passes = np.ones((len(patterns), len(names)), bool)
        for row, pattern in zip(passes, patterns, strict=True):
            for test in pattern.tests:
                row &= have[test]
        hits = hits[passes[hits[:, 1], of_mention[hits[:, 0]]]]
        spelled = np.flatnonzero([bool(pattern.tests) and not pattern.has_context for pattern in patterns])
        columns, rows = np.nonzero(passes[spelled][:, of_mention])
        hits = np.concatenate([hits, np.column_stack([rows, spelled[columns]])])
    for column, pattern in enumerate(patterns):
        if pattern.conditions:
            rows = np.flatnonzero(np.all([own.holds(corpus, mentions) for own in pattern.conditions], axis=0))
            hits = np.concatenate([hits, np.column_stack([rows, np.full(len(rows), column)])])
    return hits[np.lexsort(hits.T[::-1])]


def _context_matches(
    corpus: Corpus, mentions: Indices, patterns: Sequence[Pattern]
) -> Iterator[tuple[int, int]]:
    for numbers in (False, True):
        by_shape: dict[tuple[int, int], dict[Context, list[int]]] = defaultdict(dict)
        for column, (left, right, tests, conditions) in enumerate(patterns):
            if (left or right or not (tests or conditions)) and (NUMBER in left + right) == numbers:
                by_shape[len(left), len(right)].setdefault((left, right), []).append(column)
        around = contexts(corpus, mentions, max(map(max, by_shape)), numbers=numbers) if by_shape else []
        yield from (
            (row, column)
            for shape, columns in by_shape.items()
            for row, context in cut(around, *shape)
            for column in columns.get(context, ())
        )
