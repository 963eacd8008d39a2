"""Who wins a span: the one ordered list, and the ways in which it is applied."""

from dataclasses import replace
from enum import IntEnum

import numpy as np

from seedner.arrays import Indices, Mask
from seedner.text.edges import cannot_continue
from seedner.text.ranges import first_fit, members, overlapping, runs, spread, totals
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus


class Origin(IntEnum):
    """What made a span, weakest first. From `USER_RULE` up, it is the user's own word."""

    TAGGER = 0
    HINT = 1
    """A name that the user wrote with a capital, met in lower case. It counts only if a tagger agrees."""
    LEARNED_RULE = 2
    LEARNED_NAME = 3
    ABBREVIATION = 4
    """The document defines it as short for a name that has a label."""
    USER_RULE = 5
    SEED = 6
    ANSWER = 7
    BLOCKING_RULE = 8
    """A rule of the user's that gives OTHER in some context."""
    CORRECTION = 9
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


def settle(corpus: Corpus, own: Spans, learned: Spans, other: int) -> Spans:
    """Join the user's `own` spans with the `learned` ones that respect them. Neither has overlaps.

    A learned span may hold whole a name that the user typed or blocked, as "Bank of London" holds "London".
    It may not cut one, consist only of such names, or touch what a rule of the user's labels.
    """
    if not len(own) or not len(learned):
        return resolve(own + learned)
    learned = learned[_say_more(corpus, learned.mentions, own.mentions)]
    if (touching := overlapping(learned.mentions, own.mentions)).any():
        learned = learned[~touching] + _split_at_items(corpus, learned[touching])
        firm = ~is_typed(own) & ((own.labels < other) | (own.origins != Origin.USER_RULE))
        inside = np.zeros(len(corpus) + 1, bool)
        inside[members(own.mentions + np.array([1, 0]))] = True
        keep = _say_more(corpus, learned.mentions, own.mentions)
        learned = learned[
            keep & ~inside[learned.mentions].any(1) & ~overlapping(learned.mentions, own.mentions[firm])
        ]
    return resolve(own + learned)


def _say_more(corpus: Corpus, mentions: Indices, own: Indices) -> Mask:
    """Mark the mentions that touch none of the `own` ranges, or have a word outside them."""
    free = corpus.lettered.copy()
    free[members(own)] = False
    return ~overlapping(mentions, own) | (totals(free, mentions) > 0)


def _split_at_items(corpus: Corpus, spans: Spans) -> Spans:
    """Cut spans where a list's item or a table's cell starts."""
    rows = np.full(len(corpus), -1)
    spread(spans.mentions, np.arange(len(spans)), rows)
    linked = (rows == np.roll(rows, 1)) & ~cannot_continue(corpus)
    linked[0] = False
    pieces = runs(linked)
    pieces = pieces[(rows[pieces[:, 0]] >= 0) & (totals(corpus.lettered, pieces) > 0)]
    return replace(spans[rows[pieces[:, 0]]], mentions=pieces)
