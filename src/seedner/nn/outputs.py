"""What a boundary model says of each token, with an encoder or without, and the spans that follow from it."""

import numpy as np

from seedner.arrays import Floats, Indices, Mask, sigmoid
from seedner.text.edges import cannot_continue, must_continue
from seedner.text.ranges import runs, totals
from seedner.text.tokens import Corpus

CONTINUES, PROPER, NOUN, NAMED, PHRASE, ADJECTIVE, NUMBER, VERB, TOKEN_OUTPUTS = range(9)
"""Logits that a token continues the name before it, lies in a proper name, is a noun, lies in a name of any
type, continues a noun phrase, and is each other part of speech. The model over words has the first three."""
WORD_OUTPUTS = NOUN + 1
CONTENT = [PROPER, NOUN, NAMED, ADJECTIVE, NUMBER, VERB]

CERTAIN = 12.0
"""The logit of a continuation that the text's layout settles."""
_MOST_TOKENS = 32
_TEMPERATURE = 1.5
"""The model is too sure of its continuations outside its own data."""
_LEAST_PROBABILITY, _LEAST_CONTENT = 0.02, 0.1


def constrain(continuations: Floats, corpus: Corpus) -> None:
    """Settle the (N,) logits inside codes and addresses, and between cells and items."""
    continuations[must_continue(corpus)] = CERTAIN
    continuations[cannot_continue(corpus)] = -CERTAIN


def enumerate_spans(logits: Floats) -> Indices:
    """List every (M, 2) span that might be a whole name, sorted. They overlap."""
    continuations = np.append(logits[:, CONTINUES], -CERTAIN)
    joins = sigmoid(continuations / _TEMPERATURE)
    content = sigmoid(logits[:, CONTENT].max(1)) > _LEAST_CONTENT
    first = np.flatnonzero(content)
    opens, weakest, product = 1 - joins[first], np.ones(len(first)), np.ones(len(first))
    found = []
    for size in range(1, _MOST_TOKENS + 1):
        # One doubtful joint counts in full and the rest little, or no long name would be proposed.
        holds = opens * weakest * product**0.25
        going = holds > _LEAST_PROBABILITY
        first, opens, holds = first[going], opens[going], holds[going]
        weakest, product = weakest[going], product[going]
        whole = first[(holds * (1 - joins[first + size]) > _LEAST_PROBABILITY) & content[first + size - 1]]
        found.append(np.column_stack([whole, whole + size]))
        weakest, product = np.minimum(weakest, joins[first + size]), product * joins[first + size]
    spans = np.concatenate(found)
    return spans[np.lexsort(spans.T[::-1])]


def likeliest_spans(logits: Floats, lettered: Mask, *, nouns: bool) -> Indices:
    """Cut the text once, and keep the (M, 2) units that are proper names or, with `nouns`, end in a noun."""
    units = runs(logits[:, CONTINUES] > 0)
    keep = totals(logits[:, PROPER].clip(-2, 2), units) > 0
    if nouns:
        keep |= logits[units[:, 1] - 1, NOUN] > 0
    return units[keep & (totals(lettered, units) > 0)]
