import json
import os
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "seedner"]


def test_learn_sums_up_and_its_next_command_works(run):
    status, summary, _ = run.learning
    assert status == 0
    for part in (
        "ORG   1 of 2 seeds found: Norvale",
        "ORG that never occur: Nowhere",
        "no seed of DRUG occurs",
    ):
        assert part in summary
    status, out, err = run(summary.partition("Next: seedner ")[2])
    first, second = map(json.loads, Path("entities.jsonl").read_bytes().splitlines())
    assert (status, out, first["file"], second["id"]) == (0, "", "docs/a.txt", "docs/b.html")
    assert first["spans"][0] == {
        "start": 6,
        "end": 13,
        "text": "Norvale",
        "label": "ORG",
        "score": 1,
        "id": "N1",
    }
    assert err == "Found 3 mentions (ORG 2, LOC 1) in 2 documents. Wrote entities.jsonl.\n"


def test_seeds_from_several_places(run):
    Path("docs/places.txt").write_text("Kelmora\n")
    Path("firms.csv").write_text("Firm,Town\nTessaly,x\n")
    for seeds in (
        "--seeds LOC=docs/places.txt",
        "--seeds firms.csv --column Firm --label ORG",
        "--seed THING=café",
    ):
        run(f"learn docs --seed X=Memo {seeds} --out model --method match")
        assert [
            line.split(",")[3] for line in Path("model/lexicon.csv").read_text("utf-8").splitlines()[1:]
        ] == ["1", "1"]


def test_an_edit_takes_effect_and_outlives_learning_again(run):
    with Path("model/lexicon.csv").open("a") as sheet:
        sheet.write("Tessaly,ORG\nNorvale,OTHER\n")
    assert [span["text"] for span in json.loads(run("tag model docs/b.html")[1])["spans"]] == ["Tessaly"]
    assert (
        "Kept from the earlier model: 2 answers"
        in run("learn docs --seeds seeds.csv --out model --method match")[1]
    )
    assert [span["text"] for span in json.loads(run("tag model docs/b.html")[1])["spans"]] == ["Tessaly"]


def test_evaluate_and_given_mentions(run):
    Path("gold.conll").write_text("Norvale B-ORG\nand O\nTessaly B-ORG\nin O\nKelmora O\n")
    assert re.search(
        r"overall +50.0 +50.0 +50.0 +2 +0.0 +0.0 +0.0 +1\n(?s:.*)missed +Tessaly",
        run("evaluate model gold.conll")[1],
    )
    scores = json.loads(run("evaluate model gold.conll --json --given-mentions")[1])
    assert (scores["precision"], scores["labels"]["ORG"]["recall"], scores["outside_seeds"]["gold"]) == (
        1,
        0.5,
        1,
    )
    assert len(json.loads(run("tag model gold.conll --given-mentions")[1])["spans"]) == 1


@pytest.mark.parametrize(
    "line", ["tag model docs --out out.jsonl", "learn docs --seeds seeds.csv --out out --method match"]
)
def test_an_unreadable_file_is_named_and_the_rest_is_done(run, line):
    Path("docs/0.pdf").write_text("not one")
    status, _, err = run(line)
    assert (status, len(list(Path().glob("out*")))) == (3, 1)
    assert "skipped: docs/0.pdf" in err
    assert "Incomplete: 1 input" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("learn nowhere --seeds seeds.csv --out new", "nowhere: no such file"),
        ("learn docs --seeds nowhere.csv --out new", "nowhere.csv: no such file"),
        ("learn docs --out new", "no seeds"),
        ("learn empty --seeds seeds.csv --out new", "corpus is empty"),
        ("learn bad.jsonl --seeds seeds.csv --out model", "bad.jsonl, line 2"),
        ("learn docs --seed A=absent --out model", "no seed occurs"),
        ("learn docs --seed absent --out model", "LABEL=NAME"),
        ("learn docs --seeds seeds.csv --out docs", "not a model"),
        ("learn docs --seeds seeds.csv --out .", "not a model"),
        ("learn docs --seeds seeds.csv --out seeds.csv/x", "cannot write"),
        ("learn docs --seeds model/lexicon.csv --out model", "would be overwritten"),
        ("learn docs --seeds seeds.csv --out new --method match --set rounds=1", "no settings"),
        ("tag nowhere docs", "does not exist"),
        ("tag docs docs", "not a model"),
        ("tag model empty --out out.jsonl", "corpus is empty"),
        ("tag model docs bad.jsonl --out out.jsonl", "bad.jsonl, line 2"),
        ("tag model docs --out docs/../docs/a.txt", "would be overwritten"),
        ("tag model docs --out link.jsonl", "would be overwritten"),
        ("tag model docs --out model/rules.txt", "would be overwritten"),
        ("tag model docs --out model", "folder of other files"),
        ("tag model docs --to brat", "--out"),
        ("tag model docs --min-score 2", "0 to 1"),
        ("evaluate model docs", "no labelled spans"),
        ("export model --to csv --out model/lexicon.csv", "would be overwritten"),
        ("export model --to csv --out empty", "cannot write"),
        ("export model --to spacy --language nope", "language"),
        ("export model --to word2vec", "no embeddings"),
    ],
)
def test_an_error_is_one_line_and_changes_nothing(run, line, message):
    Path("empty").mkdir()
    Path("bad.jsonl").write_text('{"text": "a"}\n{"text"\n')
    Path("link.jsonl").symlink_to("docs/a.txt")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    status, out, err = run(line)
    assert (status, out, err.count("\n"), err[:7]) == (1, "", 1, "error: ")
    assert message in err
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_help_loads_no_heavy_library():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "learn", "--help"], capture_output=True, text=True
    )
    assert "--seeds" in shown.stdout
    assert not re.search(r"\| +(numpy|torch|rich|spacy|lxml)$", shown.stderr, re.MULTILINE)


def test_the_same_input_gives_the_same_bytes_in_another_process(run):
    subprocess.run(
        [*COMMAND, *["learn", "docs", "--seeds", "seeds.csv", "--out", "twin", "--method", "match"]],
        check=True,
    )
    assert [path.read_bytes() for path in sorted(Path("twin").rglob("*.*"))] == [
        path.read_bytes() for path in sorted(Path("model").rglob("*.*"))
    ]


@pytest.mark.parametrize("given", ["café Norvale", '{"text": "café Norvale"}\n', "<html>café Norvale"])
def test_standard_input_in_an_ascii_locale(run, given):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [*COMMAND, "tag", "model", "-"], input=given.encode(), capture_output=True, env=environment
    )
    assert [(record["text"], len(record["spans"])) for record in [json.loads(done.stdout)]] == [
        ("café Norvale", 1)
    ]


@pytest.fixture
def large(run):
    Path("large.jsonl").write_text('{"text": "Norvale opened."}\n' * 200_000)
    Path("out.jsonl").write_text("earlier")
    return [*COMMAND, "tag", "model", "large.jsonl"]


def test_a_closed_pipe_is_quiet(large):
    with subprocess.Popen(large, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_earlier_output(large, number):
    with subprocess.Popen([*large, "--out", "out.jsonl"], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(path.stat().st_size for path in Path().glob(".out*")):
            time.sleep(0.01)
        process.send_signal(number)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode != 0, Path("out.jsonl").read_text()) == (True, "earlier")
    assert any(Path().glob(".out*")) == (number == signal.SIGKILL)


@pytest.mark.parametrize(
    "line", ["tag model docs --out out.jsonl", "learn docs --seed A=café --out model --method match"]
)
def test_a_full_disk_leaves_what_was_there(run, line):
    Path("out.jsonl").write_text("earlier")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    done = subprocess.run(
        [*COMMAND, *line.split()],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, done.stderr.count("\n"), done.stderr[:19]) == (1, 1, "error: cannot write")
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_a_terminal_shows_a_bar(run):
    terminal, child = os.openpty()
    subprocess.run(
        [*COMMAND, "tag", "model", "docs", "--out", "o"],
        stderr=child,
        env=os.environ | {"TERM": "xterm"},
        check=True,
    )
    assert b"Tagging" in os.read(terminal, 1 << 16)
    os.close(terminal)
    os.close(child)
