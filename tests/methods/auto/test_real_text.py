"""Lists, tables, addresses, odd case and very short texts, in both modes that have a tagger."""

import json
from pathlib import Path

import pytest

import seedner

CASES = Path(__file__).parents[2] / "data/real-text"
both_modes = pytest.mark.parametrize("mode", ["accurate", "fast"])


@pytest.fixture(scope="module")
def model(example_model):
    return seedner.load(example_model)


def records(case):
    return list(map(json.loads, (CASES / f"{case}.jsonl").read_text("utf-8").splitlines()))


def found(model, text, mode):
    return [[span.text, span.label] for span in model.tag(text, mode=mode)]


@pytest.mark.parametrize(
    ("case", "mode"),
    [
        *((case, "accurate") for case in ("names-in-lists", "urls-and-addresses", "very-short-texts")),
        *(("apostrophe-surname-fast-mode", mode) for mode in ("accurate", "fast")),
    ],
)
def test_each_text_gets_its_names(model, case, mode):
    wanted = {record["text"]: record["want"] for record in records(case)}
    assert {text: got for text in wanted if (got := found(model, text, mode)) != wanted[text]} == {}


@pytest.mark.parametrize("mode", ["fast", "rules"])
def test_without_the_encoder_too_no_name_crosses_a_cell_or_cuts_an_address(model, mode):
    names = [name for record in records("names-in-lists") for name, _ in found(model, record["text"], mode)]
    assert len(names) >= 30 and not [name for name in names if {"\n", "\t"} & set(name)]
    for record in records("urls-and-addresses"):
        words = [word.strip("<>.") for word in record["text"].split()]
        assert all(set(name.split()) <= set(words) for name, _ in found(model, record["text"], mode))


@both_modes
@pytest.mark.parametrize("case", ["all-caps-text", "lower-cased-text"])
def test_text_in_one_case_keeps_its_names(model, case, mode):
    spans = [
        {(number % 6, s.start, s.end, s.label) for s in model.tag(record["text"], mode=mode)}
        for number, record in enumerate(records(case))
    ]
    usual, recased = set().union(*spans[:6]), set().union(*spans[6:])
    assert len(usual) >= 12 and len(usual & recased) >= 0.8 * len(usual) and len(recased - usual) <= 2


@both_modes
def test_wrapped_names_possessives_and_plurals(model, mode):
    assert ["Helena\nMarquardt", "PERSON"] in found(
        model, "It was signed by Helena\nMarquardt on Friday.", mode
    )
    assert ["Yusuf Demirel", "PERSON"] in found(model, "They met at Yusuf Demirel's house.", mode)
    assert ["turnips", "INGREDIENT"] in found(model, "Roast the turnips with garlic and honey.", mode)


@pytest.mark.parametrize("mode", ["accurate", "fast", "rules"])
def test_a_document_does_not_depend_on_its_neighbours(model, mode):
    texts = [record["text"] for record in records("batch-or-single")]
    for document in [*model.tag_documents(texts, mode=mode), *model.tag_documents(texts[::-1], mode=mode)]:
        alone = model.tag(document.text, mode=mode)
        assert [(s.start, s.end, s.label) for s in document.spans] == [
            (s.start, s.end, s.label) for s in alone
        ]
        assert [s.score for s in document.spans] == pytest.approx([s.score for s in alone], abs=0.005)
