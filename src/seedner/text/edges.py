"""Where a name's edges cannot lie, and what it cannot reach across, whatever a tagger thinks."""

import numpy as np
import regex

from seedner.arrays import Indices, Mask
from seedner.text.ranges import members, runs, totals
from seedner.text.tokens import BLANK_LINE, LINE_BREAK, TOUCHING, WIDE_SPACE, Corpus

INSIDE_A_WORD = regex.compile(
    r"""
      (?<=[\p{L}\p{N}]) _+ [\p{L}\p{N}] | (?<=[\p{L}\p{N}]_+) [\p{L}\p{N}]  # snake_case
    | (?<=[nN]) ['’] [tT]\b | (?<=\p{L}['’]) (?i:s|t|d|m|ll|re|ve)\b        # don't; the s of a possessive
    | (?<=\bO) ['’] \p{Lu} | (?<=\bO['’]) \p{Lu}                            # O'Brien
    | (?<=\b\p{L}) (?:\+\+|\#(?!\w)) | (?<=\b\p{L}\+) \+                    # C++, F#
    | (?<=\b\p{Lu}{1,2}) & \p{Lu}{1,2}\b | (?<=\b\p{Lu}{1,2}&) \p{Lu}{1,2}\b  # AT&T
    | (?<=\b\p{Lu}) \. \p{Lu}\. | (?<=\b\p{Lu}\.) \p{Lu}(?:\.|(?<=\..\..)\b)  # U.S.A.
    | (?<=\b\d+) \. \d | (?<=\b\d+\.) \d                                    # 3.007
    """,
    regex.VERBOSE,
)
"""Matches at the places between two tokens that are nevertheless inside one word."""

_ADDRESS_MARKS = ("://", "www.", "@")
_ADDRESS = regex.compile(
    r"""
      (?: (?<![\w+.-]) [a-z][a-z\d+.-]{1,20}+ :// | (?<![\w.-]) www\. ) [!#-;=?-~]* [A-Za-z\d/]
    | (?<![\w+.-]) [\w+.-]{1,64}+ @ [\w-]{1,63}+ (?: \. [\w-]{1,63}+ )+
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.ASCII,
)
_LONGEST_LIST_ITEM = 4
"""In words. Between two lines that are no longer, a line break parts items and does not wrap prose."""


def inside_address(corpus: Corpus) -> Mask:
    """Mark the (N,) tokens that continue a web or e-mail address."""
    found = [
        corpus.cover(number, *address.span())
        for number, text in enumerate(corpus.texts)
        if any(mark in text for mark in _ADDRESS_MARKS)
        for address in _ADDRESS.finditer(text)
    ]
    inside = np.zeros(len(corpus), bool)
    ranges = np.array([(first + 1, last) for first, last in found if last > first], np.int64).reshape(-1, 2)
    inside[members(ranges)] = True
    return inside


def must_continue(corpus: Corpus) -> Mask:
    """Mark the (N,) tokens that no span may start at or end before: inside a word, a code or an address."""
    digit, lower = corpus.where(lambda word: word[0].isdigit()), corpus.where(lambda word: word[0].islower())
    # As in "MK-3475", "2.3.9" and "setup.py". "NSAID-induced" and "done.Next" may be cut.
    symbols = corpus.where("-".__eq__) & np.roll(digit, -1)
    symbols |= corpus.where(".".__eq__) & np.roll(digit | lower, -1)
    symbols &= corpus.glued
    inside = symbols | np.roll(symbols, 1) | inside_address(corpus)

    marks = corpus.where(frozenset("_'’+#&.").__contains__)
    tried = np.flatnonzero((marks | np.roll(marks, 1)) & (corpus.gaps == TOUCHING) & ~inside)
    tried = tried[(corpus.glued | ~corpus.where(".".__eq__))[tried]]
    places = zip(corpus.document_numbers[tried].tolist(), corpus.starts[tried].tolist(), strict=True)
    inside[tried] = [INSIDE_A_WORD.match(corpus.texts[n], start) is not None for n, start in places]
    return inside


def cannot_continue(corpus: Corpus) -> Mask:
    """Mark the (N,) tokens that open a paragraph, a table's cell or a list's item."""
    bars = corpus.where("|".__eq__)
    opens = (corpus.gaps == BLANK_LINE) | (corpus.gaps == WIDE_SPACE) | bars | np.roll(bars, 1)
    if LINE_BREAK in corpus.gaps:
        lines = runs((corpus.gaps != LINE_BREAK) & (corpus.gaps != BLANK_LINE))
        items = _are_items(corpus, lines, opens)
        opens[lines[1:, 0]] |= items[1:] & items[:-1]
    return opens


def _are_items(corpus: Corpus, lines: Indices, cells: Mask) -> Mask:
    """Mark the lines that are a table's rows, or a few words in one case, which wrapped prose seldom is."""
    words = corpus.lettered & (corpus.gaps != TOUCHING)
    count, lower = totals(words, lines), totals(words & corpus.where(str.islower), lines)
    short = np.where(lower == 0, count <= _LONGEST_LIST_ITEM, (lower == count) & (count < _LONGEST_LIST_ITEM))
    return np.asarray(short | (totals(cells, lines + np.array([1, 0])) > 0))
