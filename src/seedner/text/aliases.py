"""Short forms: abbreviations that a text defines, and one word for a whole name."""

from collections import Counter

import numpy as np

from seedner.arrays import Indices
from seedner.text.tokens import BLANK_LINE, TOUCHING, Corpus

_QUOTES = frozenset("\"“”'‘’")
_MOST_TOKENS = 5
_MOST_CHARACTERS = 10


def find_abbreviations(corpus: Corpus) -> tuple[Indices, Indices]:
    """(A, 2) mentions of abbreviations in brackets, and (A, 2) the full names before them.

    The full name is the shortest run of words that holds the abbreviation's letters in order and starts
    with its first (Schwartz and Hearst 2003).
    """
    words = corpus.words
    found = []
    balance: Counter[str] = Counter()
    for bracket in (place for place, word in enumerate(words) if word == "("):
        inside = words[bracket + 1 : bracket + _MOST_TOKENS + 2]
        size = next((place for place, word in enumerate(inside) if word in (")", ";", ",")), 0)
        first, last = bracket + 1, bracket + 1 + size
        if size > 2 and words[first] in _QUOTES and words[last - 1] in _QUOTES:
            first, last = first + 1, last - 1
        short = "".join(words[first:last])
        if 2 <= len(short) <= _MOST_CHARACTERS and short[0].isalnum() and _is_abbreviated(short):
            start = _full_name_start(corpus, bracket, short)
            balance[short] += -1 if start is None else 2
            if start is not None:
                found.append((short, (first, last, start, bracket)))
    # What is often in brackets for another reason, such as a player's country, fits now and then by chance.
    rows = np.array([row for short, row in found if balance[short] >= 0], np.int64).reshape(-1, 4)
    return rows[:, :2], rows[:, 2:]


def _is_abbreviated(short: str) -> bool:
    return short != short.lower() and (len(short) <= 3 or not (short.isalpha() and short.istitle()))


def _full_name_start(corpus: Corpus, end: int, short: str) -> int | None:
    letters = [letter for letter in short.lower() if letter.isalnum()]
    words_left = min(len(letters) + 5, 2 * len(letters))
    length = 0
    for place in range(end - 1, max(end - 40, -1), -1):
        word = corpus.words[place].lower()
        if corpus.gaps[place + 1] == BLANK_LINE or word in (";", ":") or not words_left:
            return None
        length += len(word)
        for position in range(len(word) - 1, -1, -1):
            if word[position] == letters[-1] and (len(letters) > 1 or position == 0):
                letters.pop()
                if not letters:
                    return place if length > len(short) + 1 else None
        words_left -= int(corpus.gaps[place] != TOUCHING)
    return None


def find_shortenings(corpus: Corpus, mentions: Indices) -> Indices:
    """(A, 2) rows of (M, 2) proper names in text order: one word, and the longer name that it stands for.

    That is the latest name in the document that starts or ends with the word: "Acme Foods" for "Acme".
    """
    latest: dict[tuple[int, str], int] = {}
    found = []
    documents = corpus.document_numbers[mentions[:, 0]].tolist()
    for row, (document, (first, last)) in enumerate(zip(documents, mentions.tolist(), strict=True)):
        if last - first > 1:
            latest[document, corpus.words[first]] = latest[document, corpus.words[last - 1]] = row
        elif (key := (document, corpus.words[first])) in latest:
            found.append((row, latest[key]))
    return np.array(found, np.int64).reshape(-1, 2)
