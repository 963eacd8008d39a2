"""What the boundary models learn of each token: from the gold spans, and from spaCy's English parser."""

from pathlib import Path

import numpy as np
import spacy
from corpora import Labelled, Source

from seedner.nn.outputs import ADJECTIVE, CONTINUES, NAMED, NOUN, NUMBER, PHRASE, PROPER, TOKEN_OUTPUTS, VERB
from seedner.text.ranges import spread
from seedner.text.tokens import Corpus

_PARTS = {"NOUN": NOUN, "PROPN": NOUN, "ADJ": ADJECTIVE, "NUM": NUMBER, "VERB": VERB}
_MODIFIERS = ("compound", "amod", "nmod")
_PARSED_TOKENS = 20_000
"""Of each English corpus."""
_AT_A_NAME, _IN_SYNTAX, _ELSEWHERE = 4.0, 0.3, 0.03
"""Weights of a continuation. Two unmarked words may well be one term of some field, so they count little."""


def token_targets(labelled: Labelled, source: Source, cache: Path) -> tuple[np.ndarray, np.ndarray]:
    """Give (N, TOKEN_OUTPUTS) targets, and the weight of each."""
    targets, weights = np.zeros((2, len(labelled.corpus), TOKEN_OUTPUTS), np.float32)
    weights[:, CONTINUES] = _ELSEWHERE
    if source.english:
        if not cache.exists():
            cache.parent.mkdir(parents=True, exist_ok=True)
            np.save(cache, _syntax(labelled.corpus))
        syntax = np.load(cache)
        parsed = slice(len(syntax))
        targets[parsed], weights[parsed] = syntax, 1
        targets[parsed, CONTINUES], weights[parsed, CONTINUES] = syntax[:, PHRASE], _IN_SYNTAX
    spread(labelled.mentions, 1, targets[:, NAMED])
    targets[:, PROPER] = targets[:, NAMED]
    weights[:, NAMED], weights[:, PROPER] = 1, source.proper
    at_a_name = np.maximum(targets[:, NAMED], np.roll(targets[:, NAMED], 1)) > 0
    targets[at_a_name, CONTINUES], weights[at_a_name, CONTINUES] = 0, _AT_A_NAME
    spread(labelled.mentions + np.array([1, 0]), 1, targets[:, CONTINUES])
    return targets, weights


def _syntax(corpus: Corpus) -> np.ndarray:
    """Mark the parts of speech and the noun phrases of the first documents. spaCy's NER is never run."""
    parser = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    count = min(int(np.searchsorted(corpus.document_bounds, _PARSED_TOKENS)), len(corpus.texts))
    syntax = np.zeros((corpus.document_bounds[count], TOKEN_OUTPUTS), bool)
    for number, document in enumerate(parser.pipe(text.replace("\n", " ") for text in corpus.texts[:count])):
        for word in document:
            first, last = corpus.cover(number, word.idx, word.idx + len(word))
            if word.pos_ in _PARTS:
                syntax[first:last, _PARTS[word.pos_]] = corpus.lettered[first:last]
            if word.dep_ in _MODIFIERS and word.i < word.head.i:
                last = corpus.cover(number, word.idx, word.head.idx + len(word.head))[1]
            syntax[first + 1 : last, PHRASE] = True
    return syntax
