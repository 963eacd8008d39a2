"""Questions, answers and explanations, on the default's model of the example."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import seedner
from seedner.active.session import Session
from seedner.encoder.encoder import Encoder

EXAMPLES = Path(__file__).parents[2] / "examples"
COUNTRIES = [
    "Ecuador",
    "Japan",
    "Brazil",
    "Ghana",
    "Iceland",
    "Vietnam",
    "Peru",
    "France",
    "India",
    "Nigeria",
]
WRITER = """
import sys
from seedner import Answer
from seedner.active.session import Session
session = Session(sys.argv[1])
for number in range(int(sys.argv[3])):
    session.answer([Answer(f"{sys.argv[2]} {number}", "CITY")])
    print(number, flush=True)
"""


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "seedner", *map(str, arguments)], capture_output=True, text=True
    )


def labels_of(model):
    return {entry.name: entry.label for entry in model.lexicon}


def test_questions_are_new_distinct_and_shown_in_sentences(example_model):
    model = seedner.load(example_model)
    asked = seedner.questions(model, 30)
    names = {question.name.lower() for question in asked}
    assert len(names) == 30 and not names & {e.name.lower() for e in model.lexicon if e.origin == "seed"}
    assert all(q.name.lower() in " ".join(str(q.sentences[0]).lower().split()) for q in asked)


def test_answers_reach_the_names_like_them_without_encoding(example_model, monkeypatch):
    model = seedner.load(example_model)
    monkeypatch.delattr(Encoder, "encode")
    after = labels_of(seedner.answer(model, dict.fromkeys(COUNTRIES[:6], "OTHER")))
    cities = [
        sum(labels.get(name) == "CITY" for name in COUNTRIES[6:]) for labels in (labels_of(model), after)
    ]
    assert cities[1] < cities[0] and after["Japan"] == "OTHER" and after["Antwerp"] == "CITY"


def test_a_sheet_goes_out_and_comes_back(own_model, tmp_path):
    sheet = tmp_path / "questions.csv"
    assert command("questions", own_model, "--count", 4, "--out", sheet).returncode == 0
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    given = zip(names, ["city", "OTHER", "?", ""], strict=True)
    sheet.write_text("Name;Answer\r\n" + "".join(f'"{name}";{label}\r\n' for name, label in given), "utf-16")
    done = command("answer", own_model, sheet)
    assert done.returncode == 0 and "Recorded 3 answers" in done.stdout, done.stderr
    labels = labels_of(seedner.load(own_model))
    assert [labels[name] for name in names[:2]] == ["CITY", "OTHER"]
    assert not set(names[:3]) & {question.name for question in seedner.questions(own_model, 200)}


def test_a_bad_answer_is_named_and_none_is_kept(own_model, tmp_path):
    (tmp_path / "sheet.csv").write_text("name,answer\nJapan,OTHER\nPeru,COUNTRY\n")
    done = command("answer", own_model, tmp_path / "sheet.csv")
    assert done.returncode == 1 and "line 3" in done.stderr and Session(own_model).answers() == []


@pytest.mark.parametrize("mode", ["accurate", "fast", "rules"])
def test_a_corrected_boundary_holds_at_once(own_model, mode):
    Session(own_model).answer([seedner.Answer("Lisbon", "CITY", corrected="Lisbon harbour")])
    spans = seedner.load(own_model).tag("The ship left Lisbon harbour at dawn.", mode=mode)
    assert [span.text for span in spans] == ["Lisbon harbour"]


def test_two_writers_and_a_kill_lose_nothing_that_was_acknowledged(own_model):
    def writer(prefix, count):
        return subprocess.Popen(
            [sys.executable, "-c", WRITER, own_model, prefix, count], stdout=subprocess.PIPE
        )

    with writer("Port", "20") as finishing, writer("Fort", "100000") as killed:
        acknowledged = [int(killed.stdout.readline()) for _ in range(15)]
        killed.kill()
        finishing.communicate()
    kept = {answer.name for answer in Session(own_model).answers()}
    assert {f"Port {n}" for n in range(20)} | {f"Fort {n}" for n in acknowledged} <= kept


def test_learning_again_keeps_edits_and_answers(own_model):
    Session(own_model).answer([seedner.Answer("Japan", "OTHER")])
    lexicon, rules = own_model / "lexicon.csv", own_model / "rules.txt"
    rows = [row for row in lexicon.read_text("utf-8-sig").splitlines() if not row.startswith("Antwerp,")]
    lexicon.write_text("\n".join([*rows, "Zedby,CITY\n"]), "utf-8")
    rules.write_text(rules.read_text("utf-8") + 'ends with "mab" => INGREDIENT\n', "utf-8")
    seeds = ["--seeds", EXAMPLES / "seeds.yaml", "--seed", "CITY=Lyon"]
    assert command("learn", EXAMPLES / "docs", *seeds, "--out", own_model).returncode == 0
    model = seedner.load(own_model)
    labels = labels_of(model)
    assert (labels["Japan"], labels["Zedby"], labels.get("Antwerp")) == ("OTHER", "CITY", None)
    assert [rule.key for rule in model.rules if rule.origin == "user"] == ['ends with "mab" => INGREDIENT']


def test_an_explanation_gives_what_the_model_holds(example_model):
    listed, plain = (seedner.explain(example_model, name) for name in ("lisbon", "morning"))
    assert (listed.name, listed.label, next(iter(listed.scores))) == ("Lisbon", "CITY", "CITY")
    assert listed.nearest[0].label == "CITY" and "Lisbon" in str(listed.sentences[0])
    assert plain.label is None and next(iter(plain.scores)) == "OTHER"
    assert "never occurs" in command("explain", example_model, "Zedby").stdout


def test_without_its_cache_a_model_tags_and_says_why_it_cannot_learn(own_model):
    shutil.rmtree(own_model / "cache")
    assert seedner.load(own_model).tag("They left Lisbon.")
    with pytest.raises(seedner.SeednerError, match="working cache is gone"):
        seedner.questions(own_model)
