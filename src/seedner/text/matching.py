"""When two spellings are one name, and where a list of names occurs in text."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from seedner.text.tokens import BLANK_LINE, TOKEN, Corpus, Indices

_LONGEST_ACRONYM = 5
_PLAIN = str.maketrans("’‘ʼ“”‐‑–−", "'''\"\"----", "\u00ad\u200c\u200d\u2060")


def fold(word: str) -> str:
    """A token without the differences of case, ligatures, accent encoding and typography."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word.translate(_PLAIN)).casefold()


def name_key(name: str) -> str:
    """What all spellings of a name share. A short name in capitals is an acronym, and keeps them."""
    key = " ".join(map(fold, TOKEN.findall(name)))
    return key.upper() if name.isupper() and sum(map(str.isalpha, name)) <= _LONGEST_ACRONYM else key


class Matcher:
    """Finds the longest, leftmost occurrences of a list of names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._numbers: dict[str, int] = {}
        self._prefixes: set[str] = set()
        for number, name in enumerate(names):
            key = name_key(name)
            self._numbers.setdefault(key, number)
            prefix = key.lower()
            while prefix and prefix not in self._prefixes:
                self._prefixes.add(prefix)
                prefix = prefix.rpartition(" ")[0]

    def lookup(self, text: str) -> int | None:
        """The position in the list of the name that the whole text spells, if any."""
        key = name_key(text)
        return self._numbers.get(key, self._numbers.get(key.lower()))

    def find(self, corpus: Corpus) -> tuple[Indices, Indices]:
        """(M, 2) mentions in text order, none overlapping, and (M,) their names' positions in the list."""
        folded = list(map(fold, corpus.words))
        found = []
        taken = 0
        for first, key in enumerate(folded):
            if first < taken or key not in self._prefixes:
                continue
            best, last = None, first + 1
            while key in self._prefixes:
                capitals = "".join(corpus.words[first:last]).isupper()
                number = self._numbers.get(key.upper() if capitals else key, self._numbers.get(key))
                if number is not None:
                    best = (first, last, number)
                if last == len(folded) or corpus.gaps[last] == BLANK_LINE:
                    break
                key, last = f"{key} {folded[last]}", last + 1
            if best:
                found.append(best)
                taken = best[1]
        rows = np.array(found, np.int64).reshape(-1, 3)
        return rows[:, :2], rows[:, 2]
