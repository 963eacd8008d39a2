"""Teaching a network over words to read the corpus as the accurate tagger does."""

from dataclasses import replace

import numpy as np
import torch
from scipy.optimize import least_squares
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from seedner.arrays import Indices, sigmoid
from seedner.model.decoding import Decoder
from seedner.model.fast_tagger import FastTagger
from seedner.nn.featurizer import TokenFeatures
from seedner.nn.outputs import CONTINUES, NOUN, WORD_OUTPUTS
from seedner.nn.span_proposals import WordModel, shipped_word_model
from seedner.nn.subwords import load_subwords, token_layout
from seedner.nn.word_network import BLANK, WordNetwork
from seedner.nn.word_training import train_word_network, with_more_outputs
from seedner.text.ranges import rows_of, spread
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_LEAST_STEPS, _MOST_STEPS, _TOKENS_PER_STEP = 300, 900, 100
_PLAIN_INTEREST = 0.15
"""How often training looks at a token outside names, beside one inside."""
_OTHER_BIAS = 0.8
"""Training so sees more names than a text has, and this takes that back."""
_LISTED_BONUS = 4.2
_LEAST_SCORE = 0.2
"""Below the accurate tagger's cut, since this score is also lowered wherever the two disagree."""
_RECASED = 0.08
"""The share of the text that is learned in lower case, and the share in capitals."""


def distil(
    tokens: TokenFeatures, tagged: Spans, matches: Spans, label_count: int, language: str, random_state: int
) -> FastTagger:
    """Start from the shipped boundary model, and add an output for each label."""
    corpus, count = tokens.corpus, len(tokens.corpus)
    tagged = tagged[tagged.labels < label_count]
    labels, inside = np.full(count, label_count), np.zeros(count)
    spread(tagged.mentions, tagged.labels, labels)
    spread(tagged.mentions, 1, inside)
    # The tagger's spans settle the continuations in them and at their edges. Elsewhere the span encoder does.
    near, edges = np.maximum(inside, np.roll(inside, 1)), sigmoid(tokens.logits[:, :WORD_OUTPUTS])
    edges[:, CONTINUES] *= 1 - near
    spread(tagged.mentions + np.array([1, 0]), 1, edges[:, CONTINUES])
    edges[tagged.mentions[:, 1] - 1, NOUN] = 1
    weights = torch.tensor(np.column_stack([1 + 3.5 * near, np.full((count, 2), 0.6)]), dtype=torch.float32)
    targets, wanted = torch.from_numpy(edges), torch.from_numpy(labels)

    def loss(logits: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        rows = rows % count
        of_edges = binary_cross_entropy_with_logits(logits[:, :WORD_OUTPUTS], targets[rows], weights[rows])
        return of_edges + cross_entropy(logits[:, WORD_OUTPUTS:], wanted[rows])

    start = with_more_outputs(shipped_word_model(language).network.arrays, label_count + 1)
    words, layout = _in_three_cases(corpus)
    arrays = train_word_network(
        start,
        load_subwords(language).describe(words),
        layout,
        loss,
        steps=int(np.clip(count // _TOKENS_PER_STEP, _LEAST_STEPS, _MOST_STEPS)),
        interest=np.outer([1, _RECASED, _RECASED], inside + _PLAIN_INTEREST).ravel(),
        random_state=random_state,
    ).arrays
    arrays["output_bias"][-1] += _OTHER_BIAS
    raw = FastTagger(WordModel(language, WordNetwork(arrays)), Decoder(_LISTED_BONUS), 0)
    return replace(raw, decoder=_calibrate(raw, corpus, tagged, matches), least_score=_LEAST_SCORE)


def _in_three_cases(corpus: Corpus) -> tuple[list[str], Indices]:
    """Lay the corpus out as it is, in lower case and in capitals, over one list of words."""
    types, of_token = corpus.types
    numbers = {word: number for number, word in enumerate(types)}
    copies = [token_layout(corpus, of_token)]
    for recase in (str.lower, str.upper):
        rows = np.array([BLANK, *(numbers.setdefault(recase(word), len(numbers)) + 1 for word in types)])
        copies.append(np.array([rows[copies[0][0]], copies[0][1]]))
    return list(numbers), np.hstack(copies)


def _calibrate(raw: FastTagger, corpus: Corpus, tagged: Spans, matches: Spans) -> Decoder:
    """Scale its scores to the accurate tagger's for the same spans, which are zero where the two disagree."""
    found = raw.tag(corpus, matches)
    rows = rows_of(found.mentions, tagged.mentions)
    wanted = np.append(tagged.scores, 0)[rows] * (np.append(tagged.labels, -1)[rows] == found.labels)
    logits = np.log(found.scores / (1 - found.scores))
    # The last two residuals keep a fit on a handful of spans near the identity.
    slope, shift = least_squares(
        lambda fit: np.append(sigmoid(fit[0] * logits + fit[1]) - wanted, 0.3 * (fit - [1, 0])), [1.0, 0.0]
    ).x
    return replace(raw.decoder, slope=float(slope), shift=float(shift))
