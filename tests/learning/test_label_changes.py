from dataclasses import replace

import numpy as np
import pytest

import seedner
from seedner.model.candidate_stats import CandidateStats, write_candidate_stats
from seedner.model.folder import CANDIDATE_STATS
from seedner.text.spans import Spans


@pytest.fixture
def folder(tmp_path):
    seeds = {"CITY": ["Oslo"], "FIRM": ["Acme"], "TOWN": ["Bath", "Oslo"]}
    seedner.learn(["Oslo Acme Bath"], seeds, patterns={"ID": "A[0-9]"}, method="match").save(tmp_path)
    seedner.answer(tmp_path, {"Ely": "TOWN", "Bolt": "FIRM"})
    return tmp_path


def labels(model, text="Oslo Bath Ely Acme Bolt A1"):
    return [entity.label for entity in model.tag(text)]


def test_a_merge_carries_seeds_answers_and_rules_through_later_learning(folder):
    seedner.change_labels(folder, rename={"town": "city", "ID": "CODE"})
    for model in (seedner.load(folder), seedner.update(folder, ["More text"])):
        assert labels(model) == ["CITY", "CITY", "CITY", "FIRM", "FIRM", "CODE"]
        assert not model.stale
    with pytest.raises(seedner.SeednerError, match="renamed a label"):
        seedner.undo(folder)


def test_a_dropped_label_stays_away_and_its_answers_wait_for_it(folder):
    seedner.change_labels(folder, drop=["FIRM", "ID"])
    assert seedner.update(folder, ["More text"]).labels == ["CITY", "TOWN"]
    assert labels(seedner.update(folder, seeds={"FIRM": ["Zeta"]}), "Acme Bolt") == ["FIRM"]


def test_the_tagger_and_the_questions_follow(folder):
    class EachLabelInTurn:
        def tag(self, corpus, known):
            return Spans(np.arange(4)[:, None] + np.arange(2), np.arange(4), np.full(4, 0.9))

    scores, one = np.array([[0.3, 0.4, 0.3, 0]], np.float32), np.ones(1, np.int32)
    places = np.array([[[0, 0, 4]]], np.int32)
    stats = CandidateStats(["Hull"], one, one, scores, scores.astype(np.int32), -one, scores, places)
    model = seedner.load(folder)
    cache = {**model.cache, CANDIDATE_STATS: write_candidate_stats(stats)}
    model = replace(model, tagger=EachLabelInTurn(), cache=cache)
    model = seedner.change_labels(model, rename={"CITY": "PLACE", "TOWN": "PLACE"}, drop="FIRM")
    assert [(e.text, e.label) for e in model.tag("w x y z")] == [("w", "PLACE"), ("y", "PLACE")]
    assert seedner.questions(model)[0].guess == "PLACE"


@pytest.mark.parametrize(
    "change",
    [{"rename": {"SHIP": "BOAT"}}, {"rename": {"CITY": "other"}}, {"drop": ["CITY", "FIRM", "TOWN", "ID"]}],
)
def test_a_mistake_changes_nothing(folder, change):
    with pytest.raises(seedner.SeednerError):
        seedner.change_labels(folder, **change)
    assert len(seedner.load(folder).labels) == 4
