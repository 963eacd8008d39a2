"""A floor under the default's accuracy, on invented documents that it did not learn from."""

import re
from pathlib import Path

import pytest

import seedner

MARKED = re.compile(r"\[(.*?)\]\((\w+)\)")
FLOORS = {"accurate": (0.93, 0.93), "fast": (0.88, 0.9), "rules": (0.83, 0.65)}
"""Precision and recall. Each is within a tenth of the measured value, so that losing a tenth fails."""


def gold_documents():
    for paragraph in (Path(__file__).parent / "data/held-out.txt").read_text("utf-8").split("\n\n"):
        spans = []
        for span in MARKED.finditer(paragraph):
            start = len(MARKED.sub(r"\1", paragraph[: span.start()]))
            spans.append({"start": start, "end": start + len(span[1]), "label": span[2]})
        yield {"text": MARKED.sub(r"\1", paragraph), "spans": spans}


@pytest.mark.parametrize("mode", FLOORS)
def test_each_mode_keeps_its_accuracy(example_model, mode):
    score = seedner.evaluate(seedner.load(example_model), gold_documents(), mode=mode).all_names.overall
    precision, recall = FLOORS[mode]
    assert score.precision >= precision and score.recall >= recall, score
    assert score.f1 >= (precision + recall) / 2
    assert 0.9 * score.recall < recall, "recall has risen: raise the floor, so that it still guards it"
