"""What every method owes its user, on the example corpus."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

import seedner
from seedner.settings import Method

ROOT = Path(__file__).parents[2]
SEEDS = list(seedner.read_seeds(ROOT / "examples/seeds.yaml"))
TRUTH = json.loads((ROOT / "tests/data/example-names.json").read_text(encoding="utf-8"))
SHORT = {"rounds": 2, "names_per_round": 5}
OPTIONS = {"emboot": SHORT, "epb": SHORT, "pmi": SHORT, "propagation": SHORT}

every_method = pytest.mark.parametrize("method", get_args(Method))


@cache
def documents():
    """With every true name as a span. The last four are new text."""
    truth = seedner.learn(read := list(seedner.read_documents(ROOT / "examples/docs")), TRUTH, method="match")
    marked = list(truth.tag_documents(read))
    return marked[:-4], marked[-4:]


@cache
def learned(method, given):
    return seedner.learn(
        documents()[0], SEEDS, method=method, given_mentions=given, options=OPTIONS.get(method)
    )


def files(model, folder):
    model.save(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@every_method
@pytest.mark.parametrize("given", [False, True], ids=["raw", "given"])
def test_it_learns_saves_loads_and_tags(method, given, tmp_path):
    model, new = learned(method, given), documents()[1]
    names = [entry for entry in model.lexicon if entry.origin == "learned"]
    if method != "match":
        assert len(names) >= 10
        assert all(0 < entry.score < 1 and entry.count > 0 for entry in names)
        right = sum(entry.name in TRUTH.get(entry.label, ()) for entry in names)
        assert right / len(names) > 1 / len(TRUTH)
    model.save(tmp_path / "model")
    loaded = seedner.load(tmp_path / "model")
    for how in ({}, {"given_mentions": True}, {"mode": "rules"}):
        tagged = list(model.tag_documents(new, **how))
        assert tagged == list(loaded.tag_documents(new, **how))
        assert any(document.spans for document in tagged)
        for document in tagged:
            edges = [edge for span in document.spans for edge in (span.start, span.end)]
            assert edges == sorted(edges)
            for span in document.spans:
                assert span.text == document.text[span.start : span.end]
                assert span.label in TRUTH
                assert 0 <= span.score <= 1
    assert loaded.tag("") == loaded.tag(" \n") == []


@every_method
def test_the_same_input_gives_the_same_model_whatever_the_spans_labels(method, tmp_path):
    relabelled = [replace(d, spans=tuple(replace(s, label="CITY") for s in d.spans)) for d in documents()[0]]
    again = seedner.learn(relabelled, SEEDS, method=method, given_mentions=True, options=OPTIONS.get(method))
    assert files(again, tmp_path / "again") == files(learned(method, True), tmp_path / "first")


@every_method
@pytest.mark.parametrize("text", ["Oslo", "Oslo is cold. Rome is warm, said Ann."])
def test_a_tiny_corpus_and_a_label_that_never_occurs_are_no_trouble(method, text):
    model = seedner.learn([text], {"CITY": ["Oslo"], "SHIP": ["Titanic"]}, method=method)
    assert ("Oslo", "CITY") in [(span.text, span.label) for span in model.tag("We left Oslo for Bergen.")]


@every_method
def test_an_unknown_setting_is_refused(method):
    with pytest.raises(seedner.SeednerError, match="colour"):
        seedner.learn(["Oslo"], {"CITY": ["Oslo"]}, method=method, options={"colour": "red"})
