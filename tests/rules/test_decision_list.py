import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedner.errors import InputError
from seedner.model.mention_classifier import add_candidates
from seedner.model.rule_tagger import RuleTagger, from_state
from seedner.rules.decision_list import Rule
from seedner.rules.patterns import Pattern, contexts
from seedner.rules.rule_file import format_rules, parse_rules
from seedner.text.spans import Spans
from seedner.text.tokens import tokenise

LABELS = ["MISC", "PER"]
RULES = """
@ENTITY President => MISC 0.5
@ENTITY troops => MISC 0.6
Mr. @ENTITY => PER 0.7   # my own
the @ENTITY hotel => OTHER
"""


def classify(texts, word, known_score=0.0):
    corpus = tokenise(texts)
    mentions = np.array([(n, n + 1) for n, token in enumerate(corpus.words) if token == word])
    known = Spans(
        mentions, np.full(len(mentions), 1 if known_score else 2), np.full(len(mentions), known_score)
    )
    tagger = from_state(RuleTagger(parse_rules(RULES, "rules.txt", LABELS), LABELS).state())
    found = tagger.classify(corpus, known)
    return found.labels.tolist(), found.scores.round(6).tolist()


def test_noisy_or_on_a_worked_example():
    # MISC: 1 - 0.5 * 0.4 = 0.8 beats PER: 0.7. A rule counts once, however often it matches.
    text = "Syrian troops met Syrian troops, the Syrian President and Mr. Syrian"
    assert classify([text], "Syrian") == ([0] * 4, [0.8] * 4)


def test_evidence_stays_within_its_document():
    assert classify(["Syrian troops", "Mr. Syrian", "Syrian food"], "Syrian") == ([0, 1, 2], [0.6, 0.7, 0])


def test_the_lexicon_wins_and_an_other_rule_blocks():
    assert classify(["Syrian troops"], "Syrian", known_score=0.3) == ([1], [0.3])
    assert classify(["Syrian troops took the Syrian hotel"], "Syrian")[0] == [2, 2]


def test_candidates_that_overlap_a_known_mention_are_dropped():
    known = Spans(np.array([[2, 4], [8, 9]]), np.array([0, 1]), np.ones(2))
    merged = add_candidates(known, np.array([[0, 2], [3, 5], [5, 6], [7, 10], [10, 11]]))
    assert merged.mentions.tolist() == [[0, 2], [2, 4], [5, 6], [8, 9], [10, 11]]
    assert merged.labels.tolist() == [-1, 0, -1, 1, -1]


@settings(derandomize=True, deadline=None)
@given(
    st.text("#=>\\@ENTITY½…İß ,'’北", max_size=8),
    st.text(max_size=8),
    st.sampled_from(["C#", "Type", "Type 2"]),
)
def test_any_pattern_from_a_corpus_survives_the_file(before, after, label):
    corpus = tokenise([f"{before} X {after}"])
    mention = np.array([corpus.cover(0, len(before) + 1, len(before) + 2)])
    rule = Rule(Pattern(*contexts(corpus, mention, 4)[0]), label, 0.25, 3, "a # b => [c]")
    assert parse_rules(format_rules([rule]), "rules.txt", ["C#", "Type", "Type 2"]) == [rule]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("@ENTITY said PER", 'needs "=>"'),
        ("he said => PER", "has no @ENTITY"),
        ("@ENTITY and @ENTITY => PER", "@ENTITY only once"),
        ("@ENTITY said => PERSON 0.5", "MISC, PER, OTHER"),
        ("@ENTITY said => PER 1.5", "weight '1.5'"),
        ("@ENTITY said => PER high", "weight 'high'"),
    ],
)
def test_a_malformed_rule_is_reported_with_its_line(line, message):
    with pytest.raises(InputError, match=f"my/rules.txt, line 3: .*{message}"):
        parse_rules(f"\ufeff# a remark\r\n\r\n{line}", "my/rules.txt", LABELS)


def test_rules_load_without_heavy_libraries():
    code = (
        "import sys, seedner.rules.decision_list; sys.exit('torch' in sys.modules or 'numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
