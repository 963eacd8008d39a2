import numpy as np
import pytest

from seedner.model.abbreviations import follow_abbreviations
from seedner.text.aliases import find_abbreviations, find_shortenings
from seedner.text.matching import Matcher
from seedner.text.spans import Spans
from seedner.text.tokens import tokenise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We studied acute renal failure (ARF) in rats.", [("ARF", "acute renal failure")]),
        ('The Food Standards Agency ("FSA") objected.', [("FSA", "Food Standards Agency")]),
        ("Given 5-fluorouracil (5-FU; weekly), they rested.", [("5-FU", "5-fluorouracil")]),
        ("Ann Lee (USA) won, and so did Bo Park (Korea).", []),
        ("Acute renal\n\nfailure (ARF)", []),
    ],
)
def test_abbreviations(text, expected):
    corpus = tokenise([text])
    assert list(zip(*map(corpus.spell, find_abbreviations(corpus)), strict=True)) == expected


def test_an_abbreviation_has_its_full_names_label_in_that_document_alone():
    corpus = tokenise(["Acute renal failure (ARF) is rare. ARF kills.", "ARF barked the dog."])
    found = follow_abbreviations(corpus, Spans(np.array([[0, 3]]), np.array([1]), np.array([0.8])))
    assert corpus.locate(found.mentions).tolist() == [[0, 0, 19], [0, 21, 24], [0, 35, 38]]
    assert found.labels.tolist() == [1, 1, 1]


def test_one_word_stands_for_the_latest_longer_name_in_its_document():
    corpus = tokenise(["Lee spoke. Ann Lee met Bo Lee, and Lee left.", "Lee again."])
    mentions = Matcher(["Lee", "Ann Lee", "Bo Lee"]).find(corpus)[0]
    assert find_shortenings(corpus, mentions).tolist() == [[3, 2]]
