import numpy as np
import pytest

import seedner
from seedner.rules.patterns import Pattern, find_matches
from seedner.text.tokens import tokenise

TEXT = "in Oslo , at Lima , close to Rome , US Steel , us all , IN Bern OR Bath"


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ('in OR at OR "close to" @ENTITY', "Oslo Lima Rome Bern"),
        ('ends with "ma" OR "me"', "Lima Rome"),
        ('in OR at @ENTITY AND NOT starts with "o" OR "b"', "Lima"),
        ('starts with "b" AND NOT in @ENTITY', "Bath"),
        ('exactly "US" @ENTITY', "Steel"),
        (', exactly "in" OR at @ENTITY', "Lima"),
        ('in @ENTITY exactly "OR"', "Bern"),
        ('ends with exactly "S"', "US"),
    ],
)
def test_what_a_rule_matches(rule, expected):
    corpus, pattern = tokenise([TEXT]), Pattern.parse(rule)
    words = np.arange(len(corpus))[:, None] + np.arange(2)
    assert corpus.spell(words[find_matches(corpus, words, [pattern])[:, 0]]) == expected.split()
    assert Pattern.parse(str(pattern)) == pattern


@pytest.mark.parametrize(
    "rule",
    ["NOT in @ENTITY", "in @ENTITY OR at @ENTITY", "in OR", "in NOT at @ENTITY", "a OR b " * 9 + "@ENTITY"],
)
def test_a_misplaced_word_is_refused(rule):
    with pytest.raises(seedner.SeednerError):
        Pattern.parse(rule)


def test_a_typed_rule_tags_what_its_preview_showed(tmp_path):
    text, rule = (
        "She took fooximab, barnib and then abinib, with barnib.",
        'ends with "mab" OR "nib" AND NOT then @ENTITY => DRUG',
    )
    seedner.learn([text], {"DRUG": ["fooximab"]}, method="match").save(tmp_path)
    shown = [(own.name, own.count, own.label) for own in seedner.preview(tmp_path, rule)]
    assert shown == [("barnib", 2, None), ("fooximab", 1, "DRUG")]
    with (tmp_path / "rules.txt").open("a") as rules:
        rules.write(f"{rule}\n")
    assert [e.text for e in seedner.update(tmp_path, ["More."]).tag(text)] == ["fooximab", "barnib", "barnib"]
