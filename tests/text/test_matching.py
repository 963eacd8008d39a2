import json
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import seedner
from seedner.text.matching import Matcher, fold, name_key
from seedner.text.tokens import TOKEN, tokenise

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "data/matching-cases.jsonl").open()]


def found(names, *texts):
    corpus = tokenise(texts)
    return corpus.spell(Matcher(names).find(corpus)[0])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_cases(case, tmp_path):
    seedner.learn("Any text.", case["seeds"], method="match").save(tmp_path)
    entities = seedner.load(tmp_path).tag(case["text"])
    assert [{"text": e.text, "label": e.label, "start": e.start, "end": e.end} for e in entities] == case[
        "expect"
    ]


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Norvale Bank", "Norvale\u00a0 Bank"),
        ("Norvale Bank", "Norvale \r\n  Bank"),
        ("Norvale Bank", "Nor-\r\nvale Bank"),
        ("Norvale Bank", "Nor-\n  vale\nBa-\nnk"),
        ("zelofaxine", "zelo\u00ad\nfaxine"),
        ("zelofaxine", "zelo\u00adfaxine"),
        ("Bristol-Myers", "Bristol-\nMyers"),
        ("Bristol-Myers", "Bristol\u2011Myers"),
        ("Bristol-Myers", "Bristol - Myers"),
        ("Pfizer", "Pﬁzer"),
        ("Pﬁzer", "PFIZER"),
        ("O'Brien Labs", "O’Brien Labs"),
        ("Straße", "STRASSE"),
        ("İzmir", "IZMIR"),
        ("Diyarbakır", "DİYARBAKIR"),
        ("ΟΔΟΣ", "ΟΔΟΣ"),
        ("İETT", "İETT"),
        ("ẞAG", "ẞAG"),
        ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
        ("Norvale", "Ｎｏｒｖａｌｅ"),
        ("서울", unicodedata.normalize("NFD", "서울")),
        ("दिल्ली", "दिल्ली"),
        ("U.S.", "U. S."),
        ("Norvale Inc.", "Norvale Inc ."),
        ("5-HT(1A)", "5-HT(1A)"),
        ("Novo Nordisk A/S", "Novo Nordisk A/S"),
        ("Node.js", "node.js"),
        ("AT&T", "AT & T"),
        ("+44", "+44"),
    ],
)
def test_spellings_of_one_name(name, spelling):
    assert found([name], f"İ 🚚 so {spelling}, then") == [spelling]
    assert Matcher([name]).lookup(spelling) == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Norvale Bank", "Norvale\n\nBank"),
        ("Norvale Bank", "Norvale\r\n \r\nBank"),
        ("zelofaxine", "zelo-\n\nfaxine"),
        ("zelofaxine", "zelo-faxine"),
        (".NET", "done. Net"),
        (".NET", "DONE. NET SALES"),
        (".Net", "done.Net sales"),
        ("Node.js", "a node. JS is"),
        ("C++", "C + + 1"),
        ("Na+", "Na + K"),
        ("C", "C++ and C#"),
        ("Don", "Don't"),
        ("S", "NORVALE'S"),
        ("Brien", "O'Brien"),
        ("AT", "AT&T"),
        ("U.S.", "U.S.A."),
        ("S.A.", "U.S.A."),
        ("ZRK1", "ZRK1_mut and x_ZRK1"),
        ("007", "3.007"),
        ("Cafe", "Cafe\u0301"),
        ("WHO", "Who, who"),
        ("ΟΔΟΣ", "οδος"),
        ("दिल", "दिल्ली"),
    ],
)
def test_what_is_not_the_name(name, text):
    assert found([name], text) == []


@pytest.mark.parametrize(
    "text",
    ["anti-Norvale", "Norvale/Tessaly", "_Norvale_", "l'Norvale", "Norvale®", "#Norvale", "在Norvale的"],
)
def test_a_name_beside_other_characters(text):
    assert found(["Norvale"], text) == ["Norvale"]


def test_scripts_without_spaces():
    assert found(["東京", "กรุงเทพ"], "私は東京に住む", "ฉันอยู่กรุงเทพนะ") == ["東京", "กรุงเทพ"]


def test_no_name_runs_from_one_document_into_the_next():
    assert found(["Norvale Bank", "Bank"], "Norvale", "", "Bank") == ["Bank"]


def test_an_acronym_and_a_word_may_share_their_letters():
    corpus = tokenise(["US us Us"])
    assert Matcher(["us", "US"]).find(corpus)[1].tolist() == [1, 0, 0]


@given(st.text() | st.text("abcAB 1.-_'"))
def test_a_key_is_its_folded_tokens(name):
    key = " ".join(map(fold, TOKEN.findall(name)))
    assert name_key(name) in (key, key.upper())


WORDS = st.lists(st.sampled_from(["aa", "bb", "cc"]), min_size=1, max_size=3).map(tuple)


@given(st.lists(WORDS, max_size=6), st.lists(WORDS, max_size=8))
def test_agrees_with_a_plain_longest_match(names, pieces):
    words = [word for piece in pieces for word in piece]
    expected, position = [], 0
    while position < len(words):
        longest = max((len(n) for n in names if tuple(words[position : position + len(n)]) == n), default=0)
        expected += [[position, position + longest]] if longest else []
        position += longest or 1
    assert Matcher(map(" ".join, names)).find(tokenise([" ".join(words)]))[0].tolist() == expected


@given(st.text(), st.text(min_size=1, max_size=12), st.text())
def test_any_name_is_found_at_its_offsets(before, name, after):
    corpus = tokenise([before, f"🚚İ\r\n\r\n{name}\n\n{after}"])
    own = tokenise([name])
    if len(own) and own.gaps[1:].max(initial=0) < 3 and not {"🚚", "i"} & set(map(fold, own.words)):
        places = corpus.locate(Matcher([name]).find(corpus)[0]).tolist()
        assert [1, 6 + own.starts[0], 6 + own.ends[-1]] in places


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("دمشق", "دِمَشْق"),
        ("دمشق", "دمـــشق"),
        ("أحمد علي", "احمد على"),
        ("كرمان", "کرمان"),
        ("ירושלים", "יְרוּשָׁלַיִם"),
        ('צה"ל', "צה״ל"),
        ("Орёл", "Орел"),
        ("Москва", "Москва\u0301"),
        ("Θεσσαλονίκη", "ΘΕΣΣΑΛΟΝΙΚΗ"),
        ("Timișoara", "Timişoara"),
        ("ग़ाज़ियाबाद", "गाजियाबाद"),
        ("葛飾", "葛\U000e0100飾"),
    ],
)
def test_optional_marks_and_variant_letters(name, spelling):
    for listed, written in [(name, spelling), (spelling, name)]:
        assert found([listed], f"so {written}, then") == [written]
        assert Matcher([listed]).lookup(written) == 0


@pytest.mark.parametrize(("name", "text"), [("Αθήνα", "Αθηνά"), ("Бой", "бои"), ("Peña", "Pena")])
def test_a_mark_that_makes_another_word(name, text):
    assert found([name], text) == []


def test_listed_variants_keep_their_own_keys_and_entries():
    matcher = Matcher(["Орёл", "Орел", "орёл"])
    assert (name_key("Орёл"), matcher.firsts) == ("орёл", [0, 1, 0])
    assert matcher.find(tokenise(["Орел и Орёл"]))[1].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["한빛식품", "부산"], "한빛식품은 부산에서 공장을 열었다.", ["한빛식품", "부산"]),
        (["Corvessa", "서울"], "Corvessa가 서울에서부터는 서울로도", ["Corvessa", "서울", "서울"]),
        (["한빛 중앙 은행"], "한빛 중앙 은행의", ["한빛 중앙 은행"]),
        (["하와이", "하와"], "하와이 하와이는", ["하와이", "하와이"]),
        (["서울", "나"], "서울대학교 나이", []),
        (["חיפה", "באר שבע"], "מחיפה ולבאר שבע", ["חיפה", "באר שבע"]),
        (["دمشق", "شرم الشيخ"], "وبدمشق لشرم الشيخ", ["دمشق", "شرم الشيخ"]),
        (["ঢাকা", "સુરત", "नाशिक"], "ঢাকায় સુરતમાં नाशिकमध्ये", ["ঢাকা", "સુરત", "नाशिक"]),
        (["Priya Malhandra", "Norvale"], "Priya Malhandraᵃᵇ, ᵃNorvale", ["Priya Malhandra", "Norvale"]),
    ],
)
def test_attached_particles(names, text, expected):
    matcher = Matcher(names)
    corpus = matcher.split_particles(tokenise([text, "", text]))
    assert corpus.spell(matcher.find(corpus)[0]) == expected * 2
    assert corpus.spell(np.arange(len(corpus))[:, None] + [0, 1]) == corpus.words
