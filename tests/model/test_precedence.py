import numpy as np

from seedner.model.precedence import Origin, overrule, resolve
from seedner.text.spans import Spans


def spans(*rows):
    table = np.array(rows)
    return Spans(table[:, :2], np.arange(len(table)), np.full(len(table), 0.5), table[:, 2])


def test_the_longer_span_wins_then_the_stronger_origin_and_a_correction_always():
    found = spans(
        (0, 1, Origin.SEED), (0, 2, Origin.TAGGER),
        (3, 4, Origin.TAGGER), (3, 4, Origin.ANSWER), (3, 4, Origin.SEED),
        (5, 8, Origin.SEED), (5, 6, Origin.CORRECTION),
    )  # fmt: skip
    assert resolve(found).labels.tolist() == [1, 3, 6]


def test_a_rule_overrules_what_was_learned_but_no_seed():
    found = spans((0, 1, Origin.SEED), (2, 3, Origin.LEARNED_NAME))
    assert overrule(found, found.made_by(Origin.USER_RULE)).origins.tolist() == [
        Origin.SEED,
        Origin.USER_RULE,
    ]
