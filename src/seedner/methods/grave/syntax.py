"""Parts of speech and dependency trees from a spaCy pipeline, on this package's own tokens."""

from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.encoder.references import PIPELINE
from seedner.errors import InputError
from seedner.progress import Progress, silent
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.tokens import BLANK_LINE, TOUCHING, Corpus

ROOT = -1

_PASSAGE_TOKENS = 2000
_UNUSED = ("ner", "entity_ruler", "span_ruler", "lemmatizer", "trainable_lemmatizer", "senter")


@dataclass(frozen=True)
class Parse:
    """A forest over N tokens. Where spaCy's word spans several, the rest hang from the first."""

    heads: Indices
    """(N,) each token's head, or ROOT."""
    roles: list[str]
    """(N,) its relation to its head."""
    proper: Mask
    """(N,) whether it is part of a proper noun."""


def is_installed(pipeline: str) -> bool:
    """Whether spaCy and a pipeline's package are both there."""
    return all(map(find_spec, ("spacy", pipeline)))


def parse(corpus: Corpus, pipeline: str, progress: Progress = silent) -> Parse:
    """Tag and parse each paragraph, with a pipeline given by its package or folder. Its NER is never run."""
    heads, proper = np.full(len(corpus), ROOT), np.zeros(len(corpus), bool)
    roles = ["part"] * len(corpus)
    passages = _passages(corpus)
    # One space for any white space: a parser takes a line break for a word.
    pieces = [
        word if gap == TOUCHING else f" {word}" for word, gap in zip(corpus.words, corpus.gaps, strict=True)
    ]
    texts = ["".join(pieces[low:high]).lstrip(" ") for low, high in passages]
    for (low, high), document in zip(passages, _load(pipeline).pipe(texts, batch_size=64), strict=True):
        ends = np.cumsum([len(corpus.words[low]), *map(len, pieces[low + 1 : high])])
        firsts = (low + np.searchsorted(ends, [word.idx for word in document], side="right")).tolist()
        # Where one token spans several of spaCy's words ("5mg"), the word nearest the root speaks for it,
        # which keeps the heads free of cycles.
        for word in sorted(document, key=lambda word: -sum(1 for _ in word.ancestors)):
            first, last = firsts[word.i], firsts[word.i + 1] if word.i + 1 < len(firsts) else high
            heads[first + 1 : last] = first
            heads[first] = ROOT if word.head == word else firsts[word.head.i]
            roles[first] = word.dep_
            proper[first : max(first + 1, last)] = word.pos_ == "PROPN" and any(map(str.isalpha, word.text))
        progress("Parsing", high, len(corpus))
    return Parse(heads, roles, proper)


def proper_noun_runs(corpus: Corpus, parsed: Parse) -> Indices:
    """(M, 2) the longest runs of proper nouns within a paragraph, joined as in "Hart-Lee & Co., Inc."."""
    words = np.array(corpus.words, object)
    inside = parsed.proper.copy()
    touches = np.append(corpus.gaps[1:] == TOUCHING, False)
    joins = (words == "&") | ((words == "-") & (corpus.gaps == TOUCHING) & touches)
    for comma in np.flatnonzero(words[:-1] == ","):
        joins[comma] = without_legal_suffix(f"X, {words[comma + 1]}") == "X"
    unbroken = corpus.gaps != BLANK_LINE
    inside[1:-1] |= joins[1:-1] & inside[:-2] & inside[2:] & unbroken[1:-1] & unbroken[2:]
    continues = inside & np.roll(inside, 1) & unbroken
    ends = inside & ~np.append(continues[1:], False)
    return np.column_stack([np.flatnonzero(inside & ~continues), np.flatnonzero(ends) + 1])


def _passages(corpus: Corpus) -> list[tuple[int, int]]:
    """Paragraphs, with long ones cut at a sentence's start if one is near, to bound the parser's memory."""
    sentences = corpus.sentence_bounds
    cuts = []
    for low, high in pairwise([*np.flatnonzero(corpus.gaps == BLANK_LINE).tolist(), len(corpus)]):
        cuts.append(low)
        while high - cuts[-1] > _PASSAGE_TOKENS:
            limit = cuts[-1] + _PASSAGE_TOKENS
            start = int(sentences[np.searchsorted(sentences, limit, side="right") - 1])
            cuts.append(start if start > cuts[-1] else limit)
    return list(pairwise([*cuts, len(corpus)]))


@lru_cache(maxsize=1)
def _load(pipeline: str) -> Any:
    try:
        import spacy

        language = spacy.load(PIPELINE.locate(pipeline), exclude=_UNUSED)
    except ImportError:
        raise InputError(f"the pipeline {pipeline} needs spaCy; run: pip install spacy") from None
    except (OSError, ValueError):
        raise InputError(
            f"the spaCy pipeline {pipeline!r} cannot be loaded; try: python -m spacy download {pipeline}"
        ) from None
    if not any("token.dep" in language.get_pipe_meta(name).assigns for name in language.pipe_names):
        raise InputError(f"the spaCy pipeline {pipeline!r} has no parser; name one that has, or none")
    return language
