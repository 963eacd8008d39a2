"""The sentences of a corpus that show a name."""

from collections.abc import Iterable, Sequence

import numpy as np

from seedner.arrays import Indices
from seedner.formats.excerpts import Sentence, sentence_around
from seedner.text.matching import Matcher
from seedner.text.tokens import Corpus


def sentences_in(texts: Sequence[str], places: Iterable[Sequence[int]]) -> list[Sentence]:
    """The distinct sentences around places, each a document's number, a start and an end."""
    found = (sentence_around(texts[document], start, end) for document, start, end in places if document >= 0)
    return list(dict.fromkeys(found))


def sentences_at(corpus: Corpus, mentions: Indices) -> list[Sentence]:
    """The sentence of each of (M, 2) mentions."""
    return [
        sentence_around(corpus.texts[n], start, end) for n, start, end in corpus.locate(mentions).tolist()
    ]


def sentences_of(corpus: Corpus, name: str, count: int) -> list[Sentence]:
    """From places spread over the corpus."""
    mentions = Matcher([name]).find(corpus)[0]
    rows = np.linspace(0, len(mentions) - 1, min(count, len(mentions))).astype(np.int64)
    return sentences_in(corpus.texts, corpus.locate(mentions[rows]).tolist())
