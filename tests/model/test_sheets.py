"""What people and their spreadsheets do to a model's files, and what the record makes of it."""

import csv
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import seedner
from seedner.active import session as session_module
from seedner.active.session import Session
from seedner.cli.main import app
from seedner.errors import ModelError
from seedner.methods.catalogue import Learner
from seedner.methods.task import Learned
from seedner.model.changes import RuleChange
from seedner.model.lexicon import Entry
from seedner.model.sheets.rewrites import is_rewrite
from seedner.rules.rule_file import parse_rules

TEXT = "Zorbex sends MARCH1 and 007 from Lima to Milan and Oslo, for 7 days, with basil."
SEEDS = {"CITY": ["Milan", "Lima"], "GENE": ["MARCH1", "007", "12345678901234567890"]}
LEARNED = [Entry("Zorbex", "GENE", 0.7, 1), Entry("basil", "GENE", 0.6, 1)]
RULE = "from @ENTITY => CITY 0.5"


@pytest.fixture
def runs(monkeypatch):
    """Stands in for the default method, and lists the tasks that it is given."""
    tasks = []

    def learn(task):
        tasks.append(task)
        names = [
            entry for entry in LEARNED if entry.name in task.corpus.texts[0] and entry.label in task.labels
        ]
        return Learned(names, rules=parse_rules(RULE, "", task.labels) if "CITY" in task.labels else [])

    monkeypatch.setattr(
        "seedner.learning.driver.find_learner", lambda _: Learner(learn=learn, needs_mentions=False)
    )
    return tasks


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, runs):
    monkeypatch.chdir(tmp_path)
    learn()


def learn(text=TEXT, seeds=SEEDS):
    return seedner.learn(text, seeds, previous="model").save("model")


def command(line):
    done = CliRunner().invoke(app, line, catch_exceptions=False)
    assert done.exit_code == 0
    return done.output


def labels():
    return {entry.name: entry.label for entry in seedner.load("model").lexicon}


def own_rules():
    return [rule.key for rule in seedner.load("model").rules if rule.origin == "user"]


def opened(name="lexicon.csv"):
    with Path("model", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(rows, name="lexicon.csv", without=(), columns=None):
    with Path("model", name).open("w", encoding="utf-8", newline="") as file:
        columns = [column for column in columns or rows[0] if column not in without]
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)


def changed(rows, name, /, **cells):
    return [row | cells if row["name"] == name else row for row in rows]


def append(name, line):
    with Path("model", name).open("a", encoding="utf-8") as file:
        file.write(f"{line}\n")


@pytest.mark.parametrize("without", [(), ["edition"]])
def test_a_stale_sheet_applies_only_the_rows_that_its_user_changed(without):
    stale = opened()
    seedner.answer("model", {"Oslo": "CITY", "Lima": "OTHER"})
    expected = labels()
    save(stale, without=without)
    assert labels() == expected
    save(changed(stale, "Zorbex", label="CITY"), without=without)
    assert labels() == expected | {"Zorbex": "CITY"}
    assert [answer.name for answer in Session("model").answers()] == ["Oslo", "Lima", "Zorbex"]


def test_stale_rules_and_answers_erase_nothing():
    stale = {name: Path("model", name).read_text("utf-8") for name in ("rules.txt", "answers.csv")}
    Session("model").decide([RuleChange("to @ENTITY", "CITY", 1.0), seedner.Answer("Oslo", "CITY")])
    Path("model/rules.txt").write_text(stale["rules.txt"] + "for @ENTITY => OTHER\n", "utf-8")
    Path("model/answers.csv").write_text(stale["answers.csv"] + "Quito,CITY\n", "utf-8")
    assert own_rules() == ["to @ENTITY => CITY", "for @ENTITY => OTHER"]
    assert (labels()["Oslo"], labels()["Quito"]) == ("CITY", "CITY")


def test_a_sheet_that_stays_open_does_not_repeat_an_edit_that_was_undone():
    save(sheet := changed(opened(), "Lima", label="OTHER"))
    assert "Undid decision 1: Lima is OTHER" in command("undo model")
    save(changed(sheet, "Milan", label="GENE"))
    assert (labels()["Lima"], labels()["Milan"]) == ("CITY", "GENE")


def test_a_row_that_an_answer_added_can_be_deleted():
    seedner.answer("model", {"Oslo": "CITY"})
    save([row for row in opened() if row["name"] != "Oslo"])
    assert "Oslo" not in labels()


@pytest.mark.parametrize(
    "without", [(), ["score"], ["score", "count", "origin", "id", "short_for", "edition"]]
)
def test_what_a_spreadsheet_does_by_itself_changes_nothing(without):
    before, rows = seedner.load("model").lexicon, opened()
    for old, new in {"MARCH1": "01-Mar", "007": "7", "12345678901234567890": "1.23457E+19"}.items():
        rows = changed(rows, old, name=new)
    save(rows, without=without)
    assert seedner.load("model").lexicon == before
    save(changed(rows, "7", label="CITY"), without=without)
    learn()
    assert [str(decision) for decision in seedner.decisions("model")] == ["007 is CITY"]


@pytest.mark.parametrize(
    ("old", "new", "rewritten"),
    [
        ("SEPT2", "2-Sep", True), ("MARCH1", "01. Mrz", True), ("DEC1", "12/1/2026", True),
        ("OCT4", "45569", True), ("1-2", "02-Jan", True), ("2310009E13", "2,31E+19", True),
        ("1.10", "1.1", True), ("true", "TRUE", True), ("-ol", "#NAME?", True), ("Łódź", "?ód?", True),
        ("SEPT2", "SEPT3", False), ("007", "8", False), ("Lima", "Lyon", False), ("Marcus", "1-Mar", False),
    ],
)  # fmt: skip
def test_a_rewritten_cell_is_told_from_an_edit(old, new, rewritten):
    assert is_rewrite(old, new) == rewritten


def test_a_question_keeps_its_name_through_a_spreadsheet():
    Path("sheet.csv").write_text("name,answer,sentence 1\n02-Sep,GENE,It binds [SEPT2] too.\n")
    command("answer model sheet.csv")
    assert labels()["SEPT2"] == "GENE"


def sorted_alone(rows, column):
    cells = sorted((row[column] for row in rows), reverse=column == "label")
    return [row | {column: cell} for row, cell in zip(rows, cells, strict=True)]


@pytest.mark.parametrize(
    "accident",
    [
        lambda rows: [],
        lambda rows: rows[:2],
        lambda rows: sorted_alone(rows, "name"),
        lambda rows: sorted_alone(rows, "label"),
        lambda rows: changed(rows, "Lima", name=""),
    ],
    ids=["header only", "most rows gone", "names sorted", "labels sorted", "no name"],
)
def test_an_accident_is_applied_only_once_it_is_confirmed(accident, caplog):
    before, rows = labels(), opened()
    save(accident(rows), columns=list(rows[0]))
    assert labels() == before and "seedner answer model --confirm" in caplog.text
    assert any("--confirm" in remark for remark in learn()) and labels() == before
    command("answer model --confirm")
    assert labels() == {row["name"]: row["label"] for row in accident(rows) if row["name"]}


def test_sorting_whole_rows_is_no_edit():
    save(sorted(opened(), key=lambda row: row["name"]))
    assert not seedner.decisions("model")


def test_learning_from_other_documents_says_what_it_drops_and_keeps_an_alias():
    save(changed(opened(), "Zorbex", short_for="Zorbex Labs"))
    [remark] = learn("From Lima.")
    assert "dropped 1 of the 2 names" in remark and "basil" in remark
    model = seedner.load("model")
    assert (model.short_forms, model.tag("Zorbex")[0].label) == ({"Zorbex": "Zorbex Labs"}, "GENE")


def test_a_row_with_a_new_label_lets_learn_bring_that_label():
    append("lexicon.csv", "Zorbex,COMPANY")
    with pytest.raises(ModelError, match="a new label needs seeds"):
        seedner.load("model")
    learn(seeds=SEEDS | {"COMPANY": ["Acme"]})
    assert labels()["Zorbex"] == "COMPANY"


def test_decisions_wait_for_their_label_and_follow_its_case():
    append("rules.txt", "to @ENTITY => CITY")
    append("answers.csv", "Oslo,CITY")
    assert len([remark for remark in learn(seeds={"GENE": ["007"]}) if "wait for" in remark]) == 2
    assert not own_rules()
    learn(seeds={"City": ["Lima"]})
    assert (own_rules(), labels()["Oslo"]) == (["to @ENTITY => City"], "City")


@pytest.mark.parametrize("name", ["lexicon.csv", "answers.csv"])
def test_the_users_own_columns_are_kept(name):
    seedner.answer("model", {"Oslo": "CITY"})
    save(changed([row | {"why": ""} for row in opened(name)], "Oslo", why="a capital"), name)
    seedner.answer("model", {"Quito": "CITY"})
    learn()
    assert {row["name"]: row["why"] for row in opened(name) if row["why"]} == {"Oslo": "a capital"}


def test_an_answer_that_repeats_a_seed_and_a_new_rule_start_no_learning(runs):
    append("rules.txt", "to @ENTITY => CITY")
    seedner.answer("model", {"Lima": "CITY"})
    assert len(runs) == 1
    learn()
    assert (runs[1].seeds, runs[1].answered) == (runs[0].seeds, 0)


def test_a_typed_rule_that_repeats_a_learned_one_is_the_users_and_another_weight_is_not():
    rules = Path("model/rules.txt")
    rules.write_text(rules.read_text("utf-8").replace("CITY 0.5", "CITY 0.25"), "utf-8")
    assert [(rule.weight, rule.origin) for rule in seedner.load("model").rules] == [(0.25, "learned")]
    append("rules.txt", RULE)
    assert own_rules() == ["from @ENTITY => CITY"]


def test_any_decision_is_undone_after_learning_again_and_an_undo_too():
    before = seedner.load("model").lexicon
    seedner.answer("model", {"Lima": "OTHER", "Zorbex": "CITY"})
    save([row for row in opened() if row["name"] not in ("Milan", "basil")])
    learn()
    seedner.undo("model", 1)
    assert (labels()["Lima"], labels()["Zorbex"], labels().get("Milan")) == ("CITY", "GENE", None)
    assert seedner.undo("model").lexicon == before
    assert "Milan" not in {entry.name for entry in seedner.undo("model", 4).lexicon}
    assert command("decisions model").count("(undone)") == 2


def test_an_undo_during_an_update_holds(monkeypatch):
    def interrupted(model, progress, relearn=session_module.relearn):
        Session("model").undo()
        return relearn(model, progress)

    monkeypatch.setattr(session_module, "relearn", interrupted)
    seedner.answer("model", {"Lima": "OTHER", "Oslo": "CITY"})
    assert (labels()["Lima"], labels().get("Oslo")) == ("CITY", None)


def test_names_that_differ_in_case_keep_their_own_labels():
    for model in (seedner.answer("model", {"Basil": "CITY"}), seedner.answer("model", {"lima": "GENE"})):
        assert [span.label for span in model.tag("Basil has basil in Lima")] == ["CITY", "GENE", "CITY"]
    assert model.tag("A lima bean")[0].label == "GENE"


def test_extending_a_name_keeps_its_short_form_and_shortening_one_does_not():
    moves = [seedner.Answer("Zorbex", "GENE", "Zorbex Labs"), seedner.Answer("to Milan", "CITY", "Milan")]
    spans = seedner.answer("model", moves).tag("Zorbex Labs, or Zorbex, went to Milan")
    assert [span.text for span in spans] == ["Zorbex Labs", "Zorbex", "Milan"]


def test_answers_in_memory_reach_the_folder_once():
    model = seedner.answer(seedner.load("model"), {"Oslo": "CITY"})
    model.save("model")
    seedner.answer("model", {"Oslo": "OTHER"})
    model.save("model")
    assert labels()["Oslo"] == "OTHER"


def test_a_model_saved_over_another_brings_its_decisions_and_overrules_none():
    shutil.copytree("model", "copy")
    seedner.answer("model", {"Oslo": "OTHER"})
    seedner.answer("copy", {"Oslo": "CITY", "Quito": "CITY"}).save("model")
    assert (labels()["Oslo"], labels()["Quito"]) == ("OTHER", "CITY")
