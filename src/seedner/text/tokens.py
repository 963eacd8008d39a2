"""Texts to tokens and sentences."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count, pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from seedner.arrays import Indices, Mask

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_JOINERS = r"\u00ad\u200c\u200d\u2060"
_LETTER = rf"[[\p{{L}}\p{{Nd}}\p{{Nl}}\p{{M}}₀-₉]--[{_UNSPACED}]]"
# A word runs on over soft hyphens and joiners. Any other visible character, and each character of a
# script without spaces, is a token of its own, so that a name may start or end at any of them. So is a
# superscript digit, which is mostly a footnote's mark.
TOKEN = regex.compile(rf"({_LETTER}+(?:[{_JOINERS}]+{_LETTER}+)*|[^\s\p{{Cc}}\p{{Cf}}]\p{{M}}*)", regex.V1)
_BLANK_LINE = regex.compile(r"(?>\r\n|[\n\r\x85\u2028])[^\r\n]*[\n\r\x85\u2028]|[\f\u2029]")
_SPACE = regex.compile(r"\s")
_LINE_BREAK = regex.compile(r"[\n\r\x85\u2028]")

_CHARACTERS_AT_ONCE = 1_000_000
_UNSEEN, _IN_WORDS, _ALONE, _DEPENDENT = range(4)
"""What a character is to `TOKEN`. That of a mark or a joiner depends on its neighbours."""

FULL_STOPS = frozenset("。！？")
"""These always end a sentence."""

TOUCHING, SPACE, LINE_BREAK, BLANK_LINE, WIDE_SPACE = range(5)
"""What lies before a token. A document starts after a blank line, and a tab or three spaces are wide."""


@dataclass(frozen=True)
class Corpus:
    """The N tokens of several texts, end to end. A mention is a pair (first token, last token + 1)."""

    texts: Sequence[str]
    words: list[str]
    starts: Indices
    """(N,) offsets into the token's own text."""
    ends: Indices
    gaps: NDArray[np.uint8]
    """(N,) what lies before each: TOUCHING, SPACE and so on."""
    document_bounds: Indices
    """(documents + 1,) each document's first token, then N."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def types(self) -> tuple[list[str], Indices]:
        """The V distinct tokens, in order of first use, and (N,) each token's position among them."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        of_token = np.fromiter(map(numbers.__getitem__, self.words), np.int64, len(self))
        return list(numbers), of_token

    def where(self, test: Callable[[str], object]) -> Mask:
        """(N,) whether each token passes a test, which is run once for each distinct one."""
        types, of_token = self.types
        return np.fromiter(map(test, types), bool, len(types))[of_token]

    @cached_property
    def lettered(self) -> Mask:
        """(N,) whether each token is of letters or digits, and so no symbol."""
        return self.where(lambda word: word[0].isalnum())

    @cached_property
    def glued(self) -> Mask:
        """(N,) whether each token is a symbol inside a word, as in "MK-3475"."""
        tied = self.gaps == TOUCHING
        return ~self.lettered & tied & np.roll(self.lettered, 1) & np.roll(tied & self.lettered, -1)

    @cached_property
    def sentence_bounds(self) -> Indices:
        """(sentences + 1,) each sentence's first token, then N."""
        opens = self.gaps == BLANK_LINE
        for stop in np.flatnonzero(self.where((FULL_STOPS | set(".!?")).__contains__)[:-1]).tolist():
            if self.words[stop] in FULL_STOPS or self._ends_sentence(stop):
                opens[stop + 1] = True
        return np.append(np.flatnonzero(opens), len(self))

    @cached_property
    def word_numbers(self) -> Indices:
        """(N,) equal where tokens are equal but for case."""
        numbers: dict[str, int] = {}
        types, of_token = self.types
        return np.array([numbers.setdefault(word.lower(), len(numbers)) for word in types], np.int64)[
            of_token
        ]

    @cached_property
    def document_numbers(self) -> Indices:
        """(N,) each token's document."""
        return np.repeat(np.arange(len(self.texts)), np.diff(self.document_bounds))

    def _ends_sentence(self, stop: int) -> bool:
        before, after = self.words[stop - 1], self.words[stop + 1]
        abbreviation = self.gaps[stop] == TOUCHING and len(before) <= 4 and before.istitle()
        return self.gaps[stop + 1] != TOUCHING and after[0].isupper() and not abbreviation

    def locate(self, mentions: Indices) -> Indices:
        """(M, 2) mentions to (M, 3) rows of document, start offset and end offset."""
        documents = self.document_numbers[mentions[:, 0]]
        return np.column_stack([documents, self.starts[mentions[:, 0]], self.ends[mentions[:, 1] - 1]])

    def spell(self, mentions: Indices) -> list[str]:
        """The text of each of (M, 2) mentions."""
        places = zip(*self.locate(mentions).T.tolist(), strict=True)
        return [self.texts[document][start:end] for document, start, end in places]

    def cover(self, document: int, start: int, end: int) -> tuple[int, int]:
        """The tokens that a span of characters touches: an empty range if it holds only white space."""
        low, high = self.document_bounds[document : document + 2]
        first = low + np.searchsorted(self.ends[low:high], start, side="right")
        return int(first), int(low + np.searchsorted(self.starts[low:high], end))


def tokenise(texts: Sequence[str]) -> Corpus:
    """Cut texts of any length into the tokens that `TOKEN` finds."""
    passed = np.cumsum([len(text) + 1 for text in texts]) // _CHARACTERS_AT_ONCE
    cuts = [0, *(np.flatnonzero(np.diff(passed)) + 1).tolist(), len(texts)]
    parts = [_tokenise_together(texts[low:high]) for low, high in pairwise(cuts)]
    if len(parts) == 1:
        return parts[0]
    starts, ends, gaps = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("starts", "ends", "gaps")
    )
    sizes = np.concatenate([[0], *(np.diff(part.document_bounds) for part in parts)])
    return Corpus(
        texts, list(chain.from_iterable(part.words for part in parts)), starts, ends, gaps, np.cumsum(sizes)
    )


def _tokenise_together(texts: Sequence[str]) -> Corpus:
    whole = "\f".join(["", *texts, ""])
    codes = np.frombuffer(whole.encode("utf-32-le", "surrogatepass"), np.uint32)
    starts, ends, inside = _edges(whole, codes)
    apart = np.insert(np.where(inside, codes, ord(" ")), starts[1:][starts[1:] == ends[:-1]], ord(" "))
    words = str(apart.data, "utf-32-le", "surrogatepass").split()

    after = np.append(0, ends)[:-1]
    gaps = np.where(starts == after, TOUCHING, SPACE).astype(np.uint8)
    unusual = np.flatnonzero((starts > after) & ((starts > after + 1) | (codes[after] != ord(" "))))
    spaces = [whole[a:b] for a, b in zip(after[unusual].tolist(), starts[unusual].tolist(), strict=True)]
    kinds = {space: _gap_kind(space) for space in set(spaces)}
    gaps[unusual] = list(map(kinds.__getitem__, spaces))

    offsets = np.cumsum([1, *(len(text) + 1 for text in texts)])
    bounds = np.searchsorted(starts, offsets)
    shifts = np.repeat(offsets[:-1], np.diff(bounds))
    return Corpus(texts, words, starts - shifts, ends - shifts, gaps, bounds)


def _edges(text: str, codes: NDArray[np.uint32]) -> tuple[Indices, Indices, Mask]:
    """Where tokens start and end, and which characters they hold. The text opens and closes with a space.

    Looking each character up is several times quicker than running the expression.
    """
    present = np.zeros(codes.max() + 1, np.uint8)
    present[codes] = 1
    for code in np.flatnonzero(present).tolist():
        present[code] = _role(chr(code))
    roles = present[codes]
    inside, letters = roles != _UNSEEN, roles == _IN_WORDS
    continues = np.append(False, letters[1:] & letters[:-1])
    if _DEPENDENT in present:
        doubtful = np.flatnonzero(roles == _DEPENDENT)
        spaces = np.flatnonzero(~inside)
        for after in np.unique(np.searchsorted(spaces, doubtful)).tolist():
            low, high = spaces[after - 1 : after + 1].tolist()
            inside[low:high] = continues[low:high] = False
            for token in TOKEN.finditer(text, low, high):
                inside[token.start() : token.end()] = continues[token.start() + 1 : token.end()] = True
    return np.flatnonzero(inside & ~continues), np.flatnonzero(inside[:-1] & ~continues[1:]) + 1, inside


@cache
def _role(character: str) -> int:
    if regex.match(rf"[\p{{M}}{_JOINERS}]", character):
        return _DEPENDENT
    return (_UNSEEN, _IN_WORDS, _ALONE)[len(TOKEN.findall(character * 2))]


def _gap_kind(space: str) -> int:
    if _BLANK_LINE.search(space):
        return BLANK_LINE
    if _LINE_BREAK.search(space):
        return LINE_BREAK
    if "\t" in space or "   " in space:
        return WIDE_SPACE
    return SPACE if _SPACE.search(space) else TOUCHING
