import pytest

from seedner.text.edges import cannot_continue, must_continue
from seedner.text.matching import Matcher
from seedner.text.ranges import runs
from seedner.text.tokens import tokenise


@pytest.mark.parametrize(
    "whole",
    [
        "https://example.org/s/Qx7?Ref=Home", "www.acme.example", "ann.lee@acme.example", "2.3.9",
        "CVE-2018-14423", "setup.py", "snake_case", "O’Malley", "C++", "AT&T",
    ],
)  # fmt: skip
def test_addresses_versions_and_identifiers_are_one_unit(whole):
    corpus = tokenise([f"See ({whole}), or {whole}."])
    assert corpus.spell(runs(must_continue(corpus))) == ["See", "(", whole, ")", ",", "or", whole, "."]


def test_a_word_may_end_at_a_hyphen_a_slash_or_a_stop():
    assert not must_continue(tokenise(["NSAID-induced Adempas/Verquvo done.Next"])).any()


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Ann Lee\nBo Kim\ncumin\nolive oil", ["Ann Lee", "Bo Kim", "cumin", "olive oil"]),
        ("Ann Lee\tAcme Foods   Lyon\nBo | Kim", ["Ann Lee", "Acme Foods", "Lyon", "Bo", "|", "Kim"]),
        ("It was signed by Ann\nLee.", ["It was signed by Ann\nLee."]),
        ("We asked Ann\nLee of Acme\nFoods", ["We asked Ann\nLee of Acme\nFoods"]),
    ],
)
def test_items_and_cells_are_apart_and_wrapped_prose_is_not(text, parts):
    corpus = tokenise([text])
    assert corpus.spell(runs(~cannot_continue(corpus))) == parts


def test_a_listed_name_matches_no_part_of_an_address():
    corpus = tokenise(["acme@acme.example or https://acme.example/acme, says Acme"])
    assert corpus.spell(Matcher(["Acme", "https"]).find(corpus)[0]) == ["Acme"]
