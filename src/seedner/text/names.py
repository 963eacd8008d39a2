"""Mentions grouped into names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seedner.records import Document
from seedner.text.matching import name_key
from seedner.text.tokens import Corpus, Indices


@dataclass(frozen=True)
class Names:
    """M mentions and the K distinct names among them."""

    mentions: Indices
    """(M, 2) token ranges."""
    of_mention: Indices
    """(M,) each mention's name."""
    spellings: list[str]
    """(K,) each name as the corpus most often spells it."""
    counts: Indices
    """(K,) each name's number of mentions."""

    def __len__(self) -> int:
        return len(self.spellings)


def group_names(corpus: Corpus, mentions: Indices, apart: NDArray[np.bool_] | None = None) -> Names:
    """Group (M, 2) mentions by `name_key`, with those that (M,) `apart` marks kept from the rest.

    Names are numbered by the frequency of their commonest spelling.
    """
    marks = [False] * len(mentions) if apart is None else apart.tolist()
    texts = [(" ".join(text.split()), mark) for text, mark in zip(corpus.spell(mentions), marks, strict=True)]
    numbers: dict[tuple[str, bool], int] = {}
    of_text: dict[tuple[str, bool], int] = {}
    spellings: list[str] = []
    for (text, mark), _ in Counter(texts).most_common():
        of_text[text, mark] = numbers.setdefault((name_key(text), mark), len(numbers))
        if len(numbers) > len(spellings):
            spellings.append(text)
    of_mention = np.array([of_text[text] for text in texts], np.int64)
    return Names(mentions, of_mention, spellings, np.bincount(of_mention, minlength=len(spellings)))


def given_mentions(corpus: Corpus, documents: Sequence[Document]) -> Indices:
    """(M, 2) token ranges of the documents' own spans, in order, bar those of white space alone."""
    ranges = [
        corpus.cover(number, span.start, span.end)
        for number, document in enumerate(documents)
        for span in document.spans
        if span.text.strip()
    ]
    return np.array(ranges, np.int64).reshape(-1, 2)
