"""Mentions grouped into names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.records import Document
from seedner.text.matching import Matcher, name_key, tidy_name
from seedner.text.tokens import Corpus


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


def group_names(corpus: Corpus, mentions: Indices, apart: Mask | None = None) -> Names:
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


def names_by_document(corpus: Corpus, mentions: Indices) -> tuple[Indices, Indices]:
    """Number each name of each document: (G,) the first mention of each, and (M,) each mention's number.

    Candidates is pooled within a document and no further, so a result never depends on the batch.
    """
    names = group_names(corpus, mentions)
    keys = corpus.locate(mentions)[:, 0] * len(names) + names.of_mention
    return np.unique(keys, return_index=True, return_inverse=True)[1:]


def count_spellings(matcher: Matcher, corpus: Corpus, given: Indices | None) -> dict[int, Counter[str]]:
    """Count each spelling of each listed name, by its position in the list. `given` limits where they are."""
    if given is None:
        mentions, rows = matcher.find(corpus)
        found: Mapping[tuple[int | None, str], int] = Counter(
            zip(rows.tolist(), corpus.spell(mentions), strict=True)
        )
    else:
        found = {(matcher.lookup(text), text): count for text, count in Counter(corpus.spell(given)).items()}
    spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for (row, text), count in found.items():
        if row is not None:
            spellings[row][tidy_name(text)] += count
    return spellings


def usual_spellings(name: str, spellings: Counter[str]) -> Iterator[str]:
    """Yield those that match as the name does, commonest first: "MERCK", unlike "Merck", needs capitals."""
    return (text for text, _ in spellings.most_common() if name_key(text) == name_key(name))
