"""What is known of a word with no encoder at hand: its subwords' shipped vectors, and its letters."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer

from seedner.arrays import Indices
from seedner.nn.word_network import BUCKETS, Words, lay_out
from seedner.text.shapes import shape, word_flags
from seedner.text.tokens import BLANK_LINE, LINE_BREAK, SPACE, TOUCHING, Corpus

WEIGHTS = Path(__file__).parent / "weights"
LANGUAGES = ("english", "multilingual")
UNIT = 32
"""A subword's vector is kept as bytes, in which this is one standard deviation."""


class Subwords:
    """A language's subwords and their vectors."""

    def __init__(self, vocabulary: Sequence[str], vectors: NDArray[np.int8]) -> None:
        self._vectors = vectors
        self.checksum = crc32(vectors.data)
        self._cutter = WordPiece(
            dict(zip(vocabulary, range(len(vocabulary)), strict=True)), unk_token="[UNK]"
        )
        self._cased = self._cutter.token_to_id("The") is not None
        self._normalise = BertNormalizer(handle_chinese_chars=False, lowercase=not self._cased).normalize_str

    def describe(self, words: Sequence[str]) -> Words:
        """Each word's mean subword and last subword, its case, and the buckets of its affixes."""
        subwords = [self._cut(word) for word in words]
        sizes = np.array(list(map(len, subwords)))
        ends = np.cumsum(sizes)
        vectors = self._vectors[[subword for own in subwords for subword in own]].astype(np.float32) / UNIT
        looks = list(map(word_flags, words))
        means = np.add.reduceat(vectors, ends - sizes) / np.sqrt(sizes)[:, None]
        return Words(
            np.hstack([means, vectors[ends - 1]], dtype=np.float32),
            np.column_stack([looks, sizes > 1, sizes > 2]).astype(np.float32),
            np.array(list(map(_hashes, words))) % BUCKETS,
        )

    def cost(self, word: str) -> int:
        """Count a word's subwords. One that the vocabulary cannot spell costs more than any other."""
        subwords = self._cut(word)
        return len(word) + 1 if subwords == [self._cutter.token_to_id("[UNK]")] else len(subwords)

    def _cut(self, word: str) -> list[int]:
        if word.isupper():  # A cased vocabulary knows "Madrid", and would cut "MADRID" into letters.
            word = word.title()
        word = self._normalise(word) if not word.isascii() else word if self._cased else word.lower()
        return [subword.id for subword in self._cutter.tokenize(word or "[UNK]")]


@cache
def load_subwords(language: str) -> Subwords:
    arrays = load_file(WEIGHTS / f"{language}-pieces.safetensors")
    return Subwords(arrays["vocabulary"].tobytes().decode().split("\n"), arrays["vectors"])


def _hashes(word: str) -> list[int]:
    low = word.lower()
    parts = (low, low[:3], low[:5], low[-2:], low[-3:], low[-4:], low[-5:], shape(word))
    return [crc32(part.encode(errors="replace"), slot) for slot, part in enumerate(parts)]


def token_layout(corpus: Corpus, words: Indices) -> Indices:
    """`lay_out` for a corpus whose (N,) tokens are the given rows of a table of words."""
    # Only a symbol inside a word counts as touching: the space before a comma is a matter of typing.
    gaps = np.where(corpus.glued, TOUCHING, np.where(corpus.gaps == LINE_BREAK, LINE_BREAK, SPACE))
    return lay_out(words, gaps, corpus.gaps == BLANK_LINE)
