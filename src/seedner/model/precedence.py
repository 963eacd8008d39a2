"""Who wins a span: the one ordered list, and the two ways in which it is applied."""

from enum import IntEnum

import numpy as np

from seedner.arrays import Mask
from seedner.text.ranges import first_fit
from seedner.text.spans import Spans


class Origin(IntEnum):
    """What made a span, weakest first. From `USER_RULE` up, it is the user's own word."""

    TAGGER = 0
    LEARNED_RULE = 1
    LEARNED_NAME = 2
    ABBREVIATION = 3
    """The document defines it as short for a name that has a label."""
    USER_RULE = 4
    SEED = 5
    ANSWER = 6
    BLOCKING_RULE = 7
    """A rule of the user's that gives OTHER in some context."""
    CORRECTION = 8
    """An answer that moves a name's boundaries."""


def is_typed(spans: Spans) -> Mask:
    """Mark the spans that spell a seed or an answer."""
    return (spans.origins == Origin.SEED) | (spans.origins == Origin.ANSWER)


def resolve(spans: Spans) -> Spans:
    """Remove overlaps, and sort into text order.

    A correction always stays. Otherwise the longer span does, so "Germany" gives way to "West Germany",
    and between equals the stronger origin.
    """
    first, last = spans.mentions.T
    ranked = spans[np.lexsort((-spans.origins, first - last, spans.origins != Origin.CORRECTION))]
    return ranked[first_fit(ranked.mentions)]


def overrule(spans: Spans, verdicts: Spans) -> Spans:
    """Give the same mentions their `verdicts`, where those have a score and the stronger origin."""
    return verdicts.where((verdicts.scores > 0) & (verdicts.origins > spans.origins), spans)
