import csv
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

import seedner
from seedner.active.audit_scores import estimate


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def fill_in(path, cells):
    rows = [row | cells(row) for row in rows_of(path)]
    with Path(path).open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])


def test_precision_from_a_sheet_which_is_then_not_overwritten(run):
    run("audit model --out a.csv")
    assert run("audit model --score a.csv")[0] == 1
    run("audit model docs --out b.csv")
    assert rows_of("a.csv") == rows_of("b.csv")
    fill_in("a.csv", lambda row: {"right": "Y" if row["name"] == "Norvale" else "n"})
    score = json.loads(run("audit model --score a.csv --json")[1])
    interval = binomtest(2, 3).proportion_ci(method="wilson")
    assert [score[key] for key in ("precision", "low", "high")] == pytest.approx([2 / 3, *interval], abs=1e-4)
    assert {label: own["precision"] for label, own in score["labels"].items()} == {"LOC": 0, "ORG": 1}
    assert run("audit model --out a.csv")[0] == 1


def test_recall_from_sentences(run):
    run("audit model --recall --out a.csv")
    assert "[Norvale: ORG]" in [row["sentence"] for row in rows_of("a.csv")]
    fill_in("a.csv", lambda row: {"right": (n := row["sentence"].count("[")), "names": n or 1})
    assert "recall 75% (3 of 4)" in run("audit model --score a.csv")[1]


def test_every_mention_is_as_likely_to_be_drawn(run):
    seedner.audit("model", ["Norvale, " * 900, *["Kelmora"] * 100], count=300, out="a.csv")
    assert 15 < Counter(row["label"] for row in rows_of("a.csv"))["LOC"] < 45


@pytest.mark.parametrize("names", [1, 5])
def test_the_interval_holds_the_truth_even_if_a_row_is_right_or_wrong_as_a_whole(names):
    draws = np.random.default_rng(0).random((200, 50)) < 0.8
    found = [estimate("recall", [(names * right, names) for right in draw]) for draw in draws.tolist()]
    assert sum(own.low <= 0.8 <= own.high for own in found) >= 180
