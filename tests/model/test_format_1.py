"""Models that commit e16f217 wrote, with the user's decisions in them. `data/format-1/make.sh` shows how."""

import csv
import shutil
from pathlib import Path

import pytest

import seedner

ROOT = Path(__file__).parents[2]
RELEASED = ROOT / "tests/data/format-1"
DOCUMENTS = list(seedner.read_documents(sorted((ROOT / "examples/docs").glob("0[12]-*"))))
pytestmark = pytest.mark.parametrize("kind", ["auto", "auto without its cache", "emboot", "pu"])


@pytest.fixture
def folder(kind, tmp_path):
    if kind == "pu":
        pytest.importorskip("en_core_web_sm")
    copy = shutil.copytree(RELEASED / kind.split()[0], tmp_path / "model")
    if kind.endswith("cache"):
        shutil.rmtree(copy / "cache")
    return copy


def modes_of(kind):
    return ["accurate", "rules", *["fast"] * kind.startswith("auto")]


def assert_decisions_hold(model, kind):
    text = "On Monday, Zembrak Ltd sent zorbumab from Leeds to Norwich for Lindquarry Capital."
    for mode in modes_of(kind):
        found = {span.text: span.label for span in model.tag(text, mode=mode)}
        assert found == {
            "Zembrak Ltd": "COMPANY",
            "zorbumab": "INGREDIENT",
            "Norwich": "CITY",
            "Lindquarry Capital": "COMPANY",
        }
    assert "Osaka" not in {entry.name for entry in model.lexicon}


def assert_tags_as_released(model, kind):
    for mode in modes_of(kind):
        before = (RELEASED / f"{kind.split()[0]}-{mode}.txt").read_text().splitlines()
        tagged = model.tag_documents(DOCUMENTS, mode=mode)
        now = [f"{s.start} {s.end} {s.label}" for document in tagged for s in document.spans]
        assert 2 * len(set(before) & set(now)) / (len(before) + len(now)) >= 0.9, mode


def test_it_opens_whole(folder, kind):
    with (folder / "lexicon.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["name"]: row["label"] for row in csv.DictReader(file)}
    rules = [line for line in (folder / "rules.txt").read_text("utf-8").splitlines() if "=>" in line]
    model = seedner.load(folder)
    assert {entry.name: entry.label for entry in model.lexicon} == rows
    assert len(model.rules) == sum(not line.startswith("#") for line in rules)
    assert_decisions_hold(model, kind)
    assert_tags_as_released(model, kind)


def test_it_is_the_same_once_saved_again(folder, kind, tmp_path):
    seedner.load(folder).save(tmp_path / "again")
    model = seedner.load(tmp_path / "again")
    assert_decisions_hold(model, kind)
    assert_tags_as_released(model, kind)
    assert "# Additives" in (tmp_path / "again/rules.txt").read_text("utf-8")
    assert "England,?" in (tmp_path / "again/answers.csv").read_text("utf-8")


def test_it_takes_further_answers(folder, kind):
    if kind.endswith("cache"):
        with (folder / "answers.csv").open("a", encoding="utf-8") as file:
            file.write("Tamuzuri,PERSON\n")
    else:
        assert "England" not in [question.name for question in seedner.questions(folder, 50)]
        seedner.answer(folder, {"Tamuzuri": "PERSON"})
    model = seedner.load(folder)
    assert [(span.text, span.label) for span in model.tag("Ask Tamuzuri.")] == [("Tamuzuri", "PERSON")]
    assert_decisions_hold(model, kind)
