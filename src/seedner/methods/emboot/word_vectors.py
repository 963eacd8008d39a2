"""Pretrained word vectors, from a word2vec or GloVe text file or from the encoder, averaged over phrases."""

import bz2
import gzip
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seedner.arrays import Floats
from seedner.errors import InputError
from seedner.text.matching import fold
from seedner.text.tokens import TOKEN

Vectors = NDArray[np.float32]

_COMMON_WORDS = 20_000
"""A file lists its commonest words first. These are kept for new text, even if the corpus lacks them."""


@dataclass(frozen=True)
class FileVectors:
    """V folded words and their (V, d) vectors."""

    words: list[str]
    table: Floats

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def embed(self, words: Sequence[str]) -> Vectors:
        """(words, d), with zeros for a word that the file lacks."""
        rows = np.array([self._rows.get(fold(word), -1) for word in words], np.int64)
        return self.table[rows].astype(np.float32) * (rows >= 0)[:, None]


@dataclass(frozen=True)
class EncoderVectors:
    """Each word encoded alone, less a centre: the direction that all share would swamp their cosines."""

    name: str
    revision: str | None
    centre: Vectors

    def embed(self, words: Sequence[str]) -> Vectors:
        """(words, d)"""
        from seedner.encoder.encoder import load_encoder

        return load_encoder(self.name, self.revision).embed(list(words)) - self.centre


WordVectors = FileVectors | EncoderVectors


def encoder_vectors(name: str | None, phrases: Sequence[str]) -> EncoderVectors:
    """The named encoder's vectors, centred on a sample of the phrases' words."""
    from seedner.encoder.encoder import load_encoder

    encoder = load_encoder(name)
    words = sorted({word for phrase in phrases for word in TOKEN.findall(phrase)})
    return EncoderVectors(
        encoder.name, encoder.revision, encoder.embed(words[:: len(words) // 500 + 1]).mean(0)
    )


def read_vectors(path: str, words: Collection[str]) -> FileVectors:
    """The vectors of these words and of the file's commonest. It may be compressed with gzip or bzip2."""
    wanted = set(map(fold, set(words)))
    found: dict[str, NDArray[np.float32]] = {}
    width = 0
    for number, line in _lines(path):
        width = width or len(line.split()) - 1
        word = fold(line.partition(" ")[0])
        if word in found or (number > _COMMON_WORDS and word not in wanted):
            continue
        # A few entries of GloVe's files hold spaces, so the numbers are counted from the right.
        entry, *values = line.rsplit(" ", width)
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.zeros(0, np.float32)
        if not 0 < len(vector) == width or not np.isfinite(vector).all():
            raise InputError(
                f"{path}, line {number}: expected a word and its numbers, in word2vec or GloVe text format"
            )
        if " " not in entry:
            found[word] = vector
    if wanted.isdisjoint(found):
        raise InputError(f"{path} has a vector for no word of the documents; give one for their language")
    return FileVectors(list(found), np.array(list(found.values())))


def _lines(path: str) -> Iterator[tuple[int, str]]:
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(Path(path).suffix, open)
    try:
        with opener(
            Path(path).expanduser(), "rt", encoding="utf-8-sig", errors="replace", newline="\n"
        ) as file:
            for number, line in enumerate(file, 1):
                if line.strip() and not (number == 1 and re.fullmatch(r"\d+ \d+\s*", line)):
                    yield number, line.rstrip()
    except (OSError, EOFError) as error:
        raise InputError(f"cannot read the word vectors in {path}: {error}") from None


def embed_phrases(source: WordVectors, phrases: Sequence[str]) -> Vectors:
    """(phrases, d) the mean of each phrase's word vectors. Punctuation counts only where there is no word."""
    numbers: dict[str, int] = {}
    rows, columns, shares = [], [], []
    for row, phrase in enumerate(phrases):
        tokens = TOKEN.findall(phrase)
        words = [token for token in tokens if token[0].isalnum()] or tokens
        for word in words:
            rows.append(row)
            columns.append(numbers.setdefault(word, len(numbers)))
            shares.append(1 / len(words))
    means = sparse.csr_array((np.array(shares, np.float32), (rows, columns)), (len(phrases), len(numbers)))
    return means @ source.embed(list(numbers))
