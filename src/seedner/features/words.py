"""What is known of a word with no encoder at hand: its pieces' shipped vectors, and its letters."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer

from seedner.features.traits import shape
from seedner.learners.word_network import BUCKETS, Words, lay_out
from seedner.text.tokens import BLANK_LINE, LINE_BREAK, SPACE, TOUCHING, Corpus

WEIGHTS = Path(__file__).parent / "weights"
LANGUAGES = ("english", "multilingual")
UNIT = 32
"""A piece's vector is kept as bytes, in which this is one standard deviation."""


class Pieces:
    """A language's word pieces and their vectors."""

    def __init__(self, vocabulary: Sequence[str], vectors: NDArray[np.int8]) -> None:
        self._vectors = vectors
        self.checksum = crc32(vectors.data)
        self._cutter = WordPiece(
            dict(zip(vocabulary, range(len(vocabulary)), strict=True)), unk_token="[UNK]"
        )
        self._cased = self._cutter.token_to_id("The") is not None
        self._normalise = BertNormalizer(handle_chinese_chars=False, lowercase=not self._cased).normalize_str

    def describe(self, words: Sequence[str]) -> Words:
        """Each word's mean piece and last piece, its case, and the buckets of its affixes."""
        pieces = [self._cut(word) for word in words]
        sizes = np.array(list(map(len, pieces)))
        ends = np.cumsum(sizes)
        vectors = self._vectors[[piece for own in pieces for piece in own]].astype(np.float32) / UNIT
        looks = [
            (w.islower(), w.istitle(), w.isupper(), w.isdigit(), w[0].isalnum(), len(w) == 1) for w in words
        ]
        means = np.add.reduceat(vectors, ends - sizes) / np.sqrt(sizes)[:, None]
        return Words(
            np.hstack([means, vectors[ends - 1]], dtype=np.float32),
            np.column_stack([looks, sizes > 1, sizes > 2]).astype(np.float32),
            np.array(list(map(_hashes, words))) % BUCKETS,
        )

    def knows(self, word: str) -> bool:
        """Whether it is common enough to be one piece."""
        return len(self._cut(word)) == 1

    def _cut(self, word: str) -> list[int]:
        if word.isupper():  # A cased vocabulary knows "Madrid", and would cut "MADRID" into letters.
            word = word.title()
        word = self._normalise(word) if not word.isascii() else word if self._cased else word.lower()
        return [piece.id for piece in self._cutter.tokenize(word or "[UNK]")]


@cache
def load_pieces(language: str) -> Pieces:
    arrays = load_file(WEIGHTS / f"{language}-pieces.safetensors")
    return Pieces(arrays["vocabulary"].tobytes().decode().split("\n"), arrays["vectors"])


def _hashes(word: str) -> list[int]:
    low = word.lower()
    parts = (low, low[:3], low[:5], low[-2:], low[-3:], low[-4:], low[-5:], shape(word))
    return [crc32(part.encode(errors="replace"), slot) for slot, part in enumerate(parts)]


def token_layout(corpus: Corpus, words: NDArray[np.int64]) -> NDArray[np.int64]:
    """`lay_out` for a corpus whose (N,) tokens are the given rows of a table of words."""
    # Only a symbol inside a word counts as touching: the space before a comma is a matter of typing.
    gaps = np.where(corpus.glued, TOUCHING, np.where(corpus.gaps == LINE_BREAK, LINE_BREAK, SPACE))
    return lay_out(words, gaps, corpus.gaps == BLANK_LINE)
