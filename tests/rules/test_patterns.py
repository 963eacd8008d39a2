import numpy as np
import pytest

from seedner.errors import InputError
from seedner.rules.pattern_matrix import match_patterns
from seedner.rules.patterns import Pattern, find_patterns
from seedner.text.tokens import tokenise

CORPUS = tokenise(["We met Ann, former President. Ann left", "They met Bob, former mayor", "Bob"])
MENTIONS = np.array([(n, n + 1) for n, word in enumerate(CORPUS.words) if word in ("Ann", "Bob")])


def test_patterns_are_counted_within_sentences():
    found = find_patterns(CORPUS, MENTIONS, [(1, 0), (2, 0), (0, 2), (0, 3), (1, 1)], 2)
    assert list(map(str, found)) == ["met @ENTITY", "@ENTITY , former", "met @ENTITY ,"]


def test_matching_ignores_case_and_stops_at_the_ends_of_sentences_and_documents():
    written = ["@ENTITY, former president", "met @ENTITY", ". @ENTITY", "mayor @ENTITY", "@ENTITY left they"]
    matched = match_patterns(CORPUS, MENTIONS, [Pattern.parse(text) for text in written])
    assert np.argwhere(matched.toarray()).tolist() == [[0, 0], [0, 1], [2, 1]]


def test_containment_is_anchored_at_the_slot():
    wide = Pattern.parse("we met @ENTITY , former")
    narrow = [
        "met @ENTITY",
        "@ENTITY ,",
        "met @ENTITY , former",
        "we @ENTITY",
        "@ENTITY former",
        "so we met @ENTITY",
    ]
    assert [wide.contains(Pattern.parse(text)) for text in narrow] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@entity said", "@entity stands for nothing"),
        ("@ENTITY in @YEAR", "@YEAR stands for nothing"),
        ("in @ENTITY AND is capitalsed", "did you mean is capitalised"),
        ('end with "mab"', "did you mean ends with"),
        ('ends with "mab', "two quotation marks"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(InputError, match=message):
        Pattern.parse(text)
