"""Grave's method and its baseline, on invented reports."""

import numpy as np
import pytest

import seedner
from seedner.errors import InputError
from seedner.methods.grave import training_set

FRAMES = {
    "COMPANY": ["we agreed to acquire {} for cash", "our merger with {} closed"],
    "DRUG": ["global sales of {} grew", "patients treated with {} improved"],
    "OTHER": ["a court in {} ruled", "the office near {} opened"],
}
NAMES = {
    "COMPANY": ["Acme", "Borex", "Cadwell", "Dunmore", "Elgar"],
    "DRUG": ["Zorvia", "Yaxil", "Xenpra", "Welbux", "Vitrol"],
    "OTHER": [f"Town{letter}" for letter in "abcdefghijklmnopqrstuvwxy"],
}
SEEDS = {"COMPANY": ["Acme & Co., Inc.", "Borex", "Cadwell Ltd", "Unseen Corp."], "DRUG": NAMES["DRUG"][:3]}


def document(frame, name):
    start = frame.index("{}")
    return {"text": frame.format(name), "spans": [{"start": start, "end": start + len(name)}]}


REPORTS = [document(frame, name) for label in FRAMES for frame in FRAMES[label] for name in NAMES[label]] * 2


def learn(method, reports=REPORTS, **options):
    options = {"pipeline": None, "classes": 10, **options}
    return seedner.learn(reports, SEEDS, method=method, given_mentions=True, options=options)


def labels(model, *documents, **how):
    tagged = model.tag_documents(documents, given_mentions=True, **how)
    return [own.spans[0].label if own.spans else "OTHER" for own in tagged]


@pytest.mark.parametrize("method", ["pu", "svm"])
def test_names_are_learned_from_context_and_seeds_match_without_their_suffixes(method):
    model = learn(method)
    found = {entry.name: entry.label for entry in model.lexicon if entry.count}
    assert found == {name: label for label in ("COMPANY", "DRUG") for name in NAMES[label]}
    assert labels(model, *(document(frames[0], "Novel") for frames in FRAMES.values())) == list(FRAMES)
    assert labels(model, document(FRAMES["OTHER"][0], "Unseen plc")) == ["COMPANY"]


def test_a_larger_share_for_other_learns_fewer_names():
    sizes = [len(learn("pu", other_share=share).lexicon) for share in (0, 0.7, 0.828)]
    assert np.all(np.diff(sizes) <= 0)
    assert sizes[0] > sizes[-1]


def test_an_infeasible_share_is_refused_with_the_largest_that_would_do():
    with pytest.raises(InputError, match=r"24 of 140 mentions.*0\.828"):
        learn("pu", other_share=0.9)


def test_an_ambiguous_seed_need_not_be_right_everywhere():
    town = document(FRAMES["OTHER"][0], "Borex")
    reports = [*REPORTS, town, town]
    assert labels(learn("pu", reports, class_models=0), town, lexicon=False) == ["COMPANY"]
    relaxed = learn("pu", reports, class_models=0, seed_share=0.8)
    firm = document(FRAMES["COMPANY"][0], "Borex")
    assert labels(relaxed, town, firm, lexicon=False) == ["OTHER", "COMPANY"]


def test_stopping_early_is_reported():
    assert any("duality gap" in note for note in learn("pu", max_steps=2).notes)
    assert not any("duality gap" in note for note in learn("pu").notes)


def test_without_spacy_it_runs_without_syntax_and_says_so(monkeypatch):
    monkeypatch.setattr(training_set, "is_installed", lambda pipeline: False)
    model = seedner.learn(REPORTS, SEEDS, method="pu", given_mentions=True)
    assert any("no syntax" in note for note in model.notes)
    assert model.tagger.pipeline is None
