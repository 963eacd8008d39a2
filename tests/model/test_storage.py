import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seedner
from seedner import Model
from seedner.errors import ModelError
from seedner.methods.catalogue import TAGGERS
from seedner.model.lexicon import Entry
from seedner.model.tagger import TaggerState
from seedner.rules.rule_file import parse_rules
from seedner.settings import Settings
from seedner.text.matching import tidy_name

VECTORS = np.arange(6, dtype=np.float32).reshape(2, 3).T


class Weights:
    kind = "rules"

    def state(self):
        return TaggerState(
            {"labels": ["LOC", "ORG"], "rules": ""}, {"turned": VECTORS, "bias": np.array(2.0)}
        )


LEXICON = [
    Entry("Kelmora", "LOC", 0.6, 4),
    Entry("Café Norvalé", "ORG", 1.0, 1200, "seed", "007"),
    Entry("=SUM(1)", "ORG", 0.9, 1),
    Entry("NA", "ORG", 0.8, 2),
]
MODEL = Model(
    ["LOC", "ORG"],
    LEXICON,
    Weights(),
    Settings(options={"rounds": 3}),
    ["a note"],
    parse_rules("in @ENTITY => LOC 0.5", "rules", ["LOC", "ORG"]),
    {"NA": "Norvale, Amalgamated"},
    lambda: (["a", "b c", "é"], VECTORS),
)


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def folder(tmp_path):
    MODEL.save(tmp_path / "model")
    return tmp_path / "model"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_a_moved_model_loads_whole_and_saves_the_same_bytes(folder, tmp_path):
    moved = folder.rename(tmp_path / "elsewhere")
    loaded = seedner.load(moved)
    assert replace(loaded, tagger=MODEL.tagger) == MODEL
    arrays = loaded.tagger.state().arrays
    assert (arrays["turned"].tolist(), arrays["bias"].shape) == (VECTORS.tolist(), ())
    assert loaded.embeddings()[0] == ["a", "b c", "é"]
    loaded.save(folder)
    assert contents(folder) == contents(moved)


def test_tagging_does_not_need_the_embeddings(folder):
    (folder / "embeddings.safetensors").unlink()
    assert seedner.load(folder).lexicon == LEXICON


@settings(max_examples=50, deadline=None)
@given(
    st.lists(
        st.text().map(tidy_name).filter(bool)
        | st.sampled_from(["'=a", "-1", "@x", '"', "a,b", "name", "---"])
    )
)
def test_any_name_reads_back(tmp_path_factory, names):
    model = Model(["A"], [Entry(name, "A", 0.5, 1) for name in names], None, Settings())
    model.save(path := tmp_path_factory.mktemp("model"))
    assert seedner.load(path).lexicon == model.lexicon


def test_rows_that_the_user_adds_or_relabels_become_certain(folder):
    edit(folder / "lexicon.csv", "Kelmora,LOC", "Tessaly,org\nNowhere,other\nKelmora,ORG")
    edit(folder / "rules.txt", "=> LOC", "=> ORG")
    model = seedner.load(folder)
    assert {(e.name, e.label, e.score) for e in model.lexicon if e.origin == "answer"} == {
        ("Tessaly", "ORG", 1.0),
        ("Nowhere", "OTHER", 1.0),
        ("Kelmora", "ORG", 1.0),
    }
    assert [entry for entry in model.lexicon if entry.origin != "answer"] == LEXICON[1:]
    assert [(rule.label, rule.origin) for rule in model.rules] == [("ORG", "user")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_lexicon_saved_by_a_european_spreadsheet_is_unchanged(folder, encoding):
    sheet = (
        "My names;;\r\n\r\n Name ;LABEL;Score;Count;Origin;ID;Short for\r\n"
        "Kelmora;LOC;0,6;4;learned;;\r\n;;;\r\n"
        "Café Norvalé ;ORG;1;1.200;Seed;007;\r\n'=SUM(1);ORG;90%;1;learned;;\r\n"
        "NA;ORG;0,8;2;learned;;Norvale, Amalgamated\r\n"
    )
    (folder / "lexicon.csv").write_bytes(sheet.encode(encoding))
    model = seedner.load(folder)
    assert (model.lexicon, model.short_forms) == (LEXICON, MODEL.short_forms)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("lexicon.csv", "Kelmora,LOC", "Kelmora,LCO", r"lexicon.csv, line 2: .*'LCO'; use LOC, ORG"),
        ("lexicon.csv", "name,label", "nom,label", "lost its header"),
        ("rules.txt", "=> LOC", "LOC", r"rules.txt, line \d"),
        ("manifest.json", '"format_version": 2', '"format_version": 3', "newer.*upgrade"),
        ("manifest.json", '"kind": "rules"', '"kind": "storage"', "no tagger of the kind"),
        ("manifest.json", '"method": "auto"', '"method": 5', "damaged"),
        ("manifest.json", '"labels": [', '"labels": [[', "damaged"),
        ("learned.json", "Kelmora", "Kelmor", "learned.json has changed"),
        ("editions.jsonl", "{", "[", "editions.jsonl cannot be read"),
    ],
)
def test_what_is_wrong_is_named(folder, name, old, new, message):
    edit(folder / name, old, new)
    with pytest.raises(ModelError, match=message):
        seedner.load(folder)


def test_one_changed_byte_of_the_weights_is_noticed(folder):
    data = (folder / "weights.safetensors").read_bytes()
    (folder / "weights.safetensors").write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    with pytest.raises(ModelError, match=r"damaged: weights\.safetensors"):
        seedner.load(folder)


def test_any_value_in_any_part_of_the_manifest_loads_or_is_a_model_error(folder):
    manifest = json.loads((folder / "manifest.json").read_text())
    refused = 0
    for key in manifest:
        for value in (None, 1, "x", [], ["x"], {}, {"kind": "rules", "config": {}}):
            (folder / "manifest.json").write_text(json.dumps(manifest | {key: value}))
            try:
                list(
                    seedner.load(folder).tag_documents(
                        {"text": "NA", "spans": [{"start": 0, "end": 2}]}, given_mentions=True
                    )
                )
            except ModelError:
                refused += 1
    assert refused > 35


@pytest.mark.parametrize("name", ["manifest.json", "lexicon.csv", "rules.txt", "weights.safetensors"])
def test_nothing_outside_the_folder_is_read(folder, tmp_path, name):
    (folder / name).symlink_to((folder / name).rename(tmp_path / name))
    with pytest.raises(ModelError, match="link to outside"):
        seedner.load(folder)


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "lexicon.csv"])
def test_what_is_not_a_model_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}')
    for path in (tmp_path, tmp_path / name):
        with pytest.raises(ModelError, match="not a model"):
            MODEL.save(path)
    assert contents(tmp_path) == {name: b'{"name": "mine"}'}


def test_saving_again_keeps_the_users_files_and_edits(folder):
    (folder / "notes").mkdir()
    (folder / "notes/todo.txt").write_text("mine")
    plain = replace(MODEL, tagger=None, rules=[], embeddings=None)
    edit(folder / "lexicon.csv", "Kelmora,LOC,0.6,4,learned", "Tessaly,LOC,0.6,4,learned")
    for _ in range(2):
        assert plain.save(folder) == []
    assert sorted(contents(folder)) == [
        "answers.csv", "decisions.jsonl", "editions.jsonl", "learned.json", "lexicon.csv", "manifest.json",
        "notes/todo.txt", "report.html", "rules.txt",
    ]  # fmt: skip
    assert seedner.load(folder).lexicon[0] == Entry("Tessaly", "LOC", 1.0, 0, "answer")
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


DIE_AT_EACH_STEP = """
import itertools, os, shutil, sys
import seedner

folder, way = sys.argv[1:]
old, new = (seedner.learn("a b", {label: ["a"]}, method="match") for label in ("OLD", "NEW"))
for step in itertools.count(0, 5):
    shutil.rmtree(folder, ignore_errors=True)
    old.save(folder)
    open(f"{folder}/mine.txt", "w").close()
    with open(f"{folder}/lexicon.csv", "a") as sheet:
        sheet.write("b,OTHER\\n")
    if not os.fork():
        events = itertools.count()

        def die(event, arguments):
            if next(events) == step:
                os.kill(os.getpid(), int(way))

        try:
            sys.addaudithook(die)
            new.save(folder)
        except BaseException:
            os._exit(1)
        os._exit(0)
    finished = os.wait()[1] == 0
    model = seedner.load(folder)
    new.save(folder)
    kept = [e.name for e in model.lexicon] == ["a", "b"] and len(seedner.decisions(folder)) == 1
    hidden = [name for name in os.listdir(folder) if name.startswith(".")]
    print(model.tag("a")[0].label, kept and not hidden and os.path.exists(f"{folder}/mine.txt"), flush=True)
    if finished:
        break
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.parametrize("signal", [2, 9], ids=["interrupt", "kill"])
def test_dying_during_a_save_leaves_one_whole_model_and_no_hidden_copy(tmp_path, signal):
    command = [sys.executable, "-c", DIE_AT_EACH_STEP, tmp_path / "model", str(signal)]
    outcomes = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert set(outcomes) == {"OLD True", "NEW True"}
    assert len(outcomes) > 15


def test_a_library_that_fails_is_not_called_damage(folder, monkeypatch):
    def broken(state):
        raise AttributeError("'Tokenizer' object has no attribute 'encode_batch'")

    monkeypatch.setitem(TAGGERS, "rules", broken)
    with pytest.raises(ModelError, match=r"encode_batch.*model is sound") as raised:
        seedner.load(folder).tagger.tag(None, None)
    assert "damaged" not in str(raised.value)


def test_a_sheet_that_a_spreadsheet_holds_open_stops_no_save(folder, monkeypatch):
    def refuse(move):
        def moved(old, new):
            if {Path(old).name, Path(new).name} & {"lexicon.csv", folder.name}:
                raise PermissionError(13, "The file is being used by another process")
            return move(old, new)

        return moved

    with monkeypatch.context() as windows:
        windows.setattr(os, "replace", refuse(os.replace))
        windows.setattr(os, "rename", refuse(os.rename))
        [remark] = replace(MODEL, lexicon=[*LEXICON, Entry("Oslo", "LOC", 0.5, 1)]).save(folder)
    assert remark.startswith("lexicon.csv could not be rewritten")
    edit(folder / "lexicon.csv", "Kelmora,LOC", "Kelmora,ORG")
    assert {("Oslo", "LOC"), ("Kelmora", "ORG")} <= {(e.name, e.label) for e in seedner.load(folder).lexicon}
