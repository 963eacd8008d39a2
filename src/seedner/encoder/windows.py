"""A corpus as an encoder reads it: subwords, cut into windows that end where sentences do."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from seedner.arrays import Indices
from seedner.text.tokens import Corpus

_PACKED = 128
"""Sentences of one document share a window while it stays within this many subwords."""
LONGEST = 256
"""A longer sentence is cut into equal parts."""


@dataclass(frozen=True)
class Windows:
    """The P subwords of N tokens."""

    subwords: Indices
    """(P,) vocabulary numbers."""
    bounds: Indices
    """(windows + 1,) each window's first subword, then P."""
    of_token: Indices
    """(N, 2) the range of subwords that each token overlaps; empty if the vocabulary drops it."""


def cut_windows(corpus: Corpus, sentence_bounds: Indices, tokenizer: Any) -> Windows:
    """Windows for consecutive sentences, given by their (S + 1,) bounds and a `tokenizers.Tokenizer`."""
    sentences = np.column_stack([sentence_bounds[:-1], sentence_bounds[1:]])
    places = corpus.locate(sentences)
    encodings = tokenizer.encode_batch(
        [f" {text}" for text in corpus.spell(sentences)], add_special_tokens=False
    )
    sizes = np.array([len(encoding) for encoding in encodings])

    # Lay the sentences end to end, so that one search aligns all tokens with their subwords.
    shifts = np.cumsum([0, *(places[:-1, 2] - places[:-1, 1] + 1)])
    offsets = np.array([pair for encoding in encodings for pair in encoding.offsets], np.int64).reshape(-1, 2)
    offsets += np.repeat(shifts, sizes)[:, None]
    tokens = slice(sentence_bounds[0], sentence_bounds[-1])
    moved = np.repeat(shifts + 1 - places[:, 1], np.diff(sentence_bounds))
    first = np.searchsorted(offsets[:, 1], corpus.starts[tokens] + moved, side="right")
    last = np.searchsorted(offsets[:, 0], corpus.ends[tokens] + moved)

    subwords = np.array([subword for encoding in encodings for subword in encoding.ids], np.int64)
    return Windows(subwords, _pack(sizes, places[:, 0]), np.column_stack([first, np.maximum(first, last)]))


def _pack(sizes: Indices, documents: Indices) -> Indices:
    bounds = [0]
    end, previous = 0, -1
    for size, document in zip(sizes.tolist(), documents.tolist(), strict=True):
        if end > bounds[-1] and (document != previous or end + size - bounds[-1] > _PACKED):
            bounds.append(end)
        end, previous = end + size, document
    cuts = [np.linspace(a, b, -((a - b) // LONGEST), endpoint=False) for a, b in pairwise([*bounds, end])]
    return np.append(np.concatenate(cuts).astype(np.int64), end)
