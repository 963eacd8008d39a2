"""The sentences of an archive that stand for it in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from seedner.arrays import Indices
from seedner.learning.archive import Archive, Passage, as_document, open_shard
from seedner.records import Document
from seedner.text.matching import Matcher
from seedner.text.sentence_selection import (
    TERMS,
    SentenceTerms,
    cut_sentences,
    select_sentences,
    sentence_terms,
)

_POOL = 3
"""Sentences are gathered until they are this many times too many, and then thinned out."""


@dataclass(frozen=True)
class _Sentences:
    passages: list[Passage]
    places: Indices
    """(S, 2) each one's document and its own number, both counted through the archive."""
    sentence_terms: SentenceTerms

    def __getitem__(self, rows: Indices) -> "_Sentences":
        return _Sentences(
            [self.passages[row] for row in rows.tolist()], self.places[rows], self.sentence_terms[rows]
        )


def subsample_archive(archive: Archive, names: Sequence[str], most_tokens: int) -> list[Document]:
    """Sentences that cover the `names`, or the given mentions, and as many other names as fit."""
    counts = np.zeros(TERMS, np.int64)
    pool: list[_Sentences] = []
    first = np.zeros(2, np.int64)

    def thinned() -> _Sentences:
        arrays = zip(*(vars(part.sentence_terms).values() for part in pool), strict=True)
        every = _Sentences(
            [passage for part in pool for passage in part.passages],
            np.concatenate([part.places for part in pool]),
            SentenceTerms(*map(np.concatenate, arrays)),
        )
        return every[select_sentences(every.sentence_terms, counts, most_tokens)]

    for found in archive.map("Scanning the text", _outline_shard, (Matcher(names), archive.given)):
        found.places[:] += first
        first = found.places[-1] + 1 if found.passages else first
        np.add.at(counts, found.sentence_terms.terms, 1)
        pool.append(found)
        if sum(part.sentence_terms.sizes.sum() for part in pool) > _POOL * most_tokens:
            pool = [thinned()]
    kept = thinned()
    rows = zip(kept.places.tolist(), kept.passages, strict=True)
    return [_joined(list(own)) for _, own in groupby(rows, lambda row: row[0][0])]


def _outline_shard(shared: tuple[Matcher, bool], shard: bytes) -> _Sentences:
    matcher, given = shared
    corpus, mentions = open_shard(shard, given)
    wanted = matcher.find(corpus)[0] if mentions is None else mentions
    sentences = cut_sentences(corpus, wanted)
    documents, starts, ends = corpus.locate(sentences).T
    # A sentence keeps the white space after it, which tells how it stood to the next.
    ends[:-1] = np.where(documents[:-1] == documents[1:], starts[1:], ends[:-1])
    texts = (
        corpus.texts[n][a:b]
        for n, a, b in zip(documents.tolist(), starts.tolist(), ends.tolist(), strict=True)
    )
    passages: list[Passage] = [(text, []) for text in texts]
    if mentions is not None:
        rows = np.searchsorted(sentences[:, 0], mentions[:, 0], side="right") - 1
        for row, place in zip(
            rows, (corpus.locate(mentions)[:, 1:] - starts[rows, None]).tolist(), strict=True
        ):
            passages[row][1].append((place[0], place[1]))
    places = np.column_stack([documents, np.arange(len(sentences))])
    return _Sentences(passages, places, sentence_terms(corpus, sentences, wanted))


def _joined(rows: list[tuple[list[int], Passage]]) -> Document:
    """One document's chosen sentences, with a blank line wherever some were left out."""
    parts: list[str] = []
    places: list[tuple[int, int]] = []
    length, expected = 0, rows[0][0][1]
    for (_, number), (text, own) in rows:
        gap = "" if number == expected else "\n\n"
        places += [(length + len(gap) + start, length + len(gap) + end) for start, end in own]
        parts.append(gap + text)
        length, expected = length + len(parts[-1]), number + 1
    return as_document(("".join(parts), places))
