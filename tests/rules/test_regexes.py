import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import seedner
from seedner.rules.regexes import find_regexes
from seedner.text.spans import Spans
from seedner.text.tokens import tokenise

CVE = r"CVE-\d{4}-\d+"


def found(model, text, **options):
    return [(entity.text, entity.label) for entity in model.tag(text, **options)]


def learned(patterns, **options):
    return seedner.learn(
        ["Oslo had CVE-2020-1."], {"CITY": ["Oslo"]}, patterns=patterns, method="match", **options
    )


@pytest.mark.parametrize("mode", ["accurate", "fast", "rules"])
def test_a_pattern_finds_spans_inside_identifiers(mode):
    assert found(learned({"BUG": CVE}), "é CVE-2018-14423.patch fixCVE-2019-7b Oslo", mode=mode) == [
        ("CVE-2018-14423", "BUG"),
        ("CVE-2019-7", "BUG"),
        ("Oslo", "CITY"),
    ]


def test_a_tagger_neither_gives_the_label_of_a_pattern_nor_touches_its_spans():
    class Capitals:
        def tag(self, corpus, known):
            mentions = np.flatnonzero(corpus.where(str.isalpha))[:, None] + np.arange(2)
            other = np.array([not text[0].isupper() for text in corpus.spell(mentions)], np.int64)
            return Spans(mentions, other, np.full(len(mentions), 0.9))

    model = replace(learned({"BUG": CVE}), tagger=Capitals())
    assert found(model, "Lima saw CVE-2018-1") == [("Lima", "CITY"), ("CVE-2018-1", "BUG")]


def test_patterns_are_kept_and_can_be_replaced_or_typed(tmp_path):
    learned({"BUG": "B[0-9]", "ARROW": "a=>b  #/"}).save(tmp_path)
    with Path(tmp_path, "rules.txt").open("a") as rules:
        rules.write("matches /@ABC AND x=>y/ => CITY\n")
    learned({"BUG": "C[0-9]"}, previous=tmp_path).save(tmp_path)
    assert found(seedner.load(tmp_path), "B1 C2 a=>b  #/ @ABC AND x=>y") == [
        ("C2", "BUG"),
        ("a=>b  #/", "ARROW"),
        ("@ABC AND x=>y", "CITY"),
    ]


@pytest.mark.parametrize("regex", [r"\bab+\b", "^a", "b$", "é+a"])
def test_windows_find_what_one_search_does(regex):
    text = "a" + "".join(np.random.default_rng(0).choice(list("abbé "), 9000)) + "b"
    corpus, mentions, _ = find_regexes(tokenise([text]), [regex])
    expected = [list(match.span()) for match in re.finditer(regex, text, re.ASCII)]
    assert corpus.locate(mentions)[:, 1:].tolist() == expected != []


def test_a_hostile_pattern_ends_and_an_overlong_match_is_passed_over():
    assert found(learned({"X": ["(a+)+b", "c+"]}), "a" * 50_000 + " " + "c" * 4500 + " cc") == [("cc", "X")]


@pytest.mark.parametrize("regex", ["(", "a*", "(?<=a)b"])
def test_a_faulty_pattern_is_refused(regex):
    with pytest.raises(seedner.SeednerError, match=re.escape(regex)):
        learned({"X": regex})
