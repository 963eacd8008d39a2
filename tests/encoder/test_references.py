import shutil
from pathlib import Path

import pytest

import seedner
from seedner.encoder import references
from seedner.encoder.encoder import load_encoder
from seedner.encoder.references import without_paths
from seedner.errors import EncoderError
from seedner.settings import Settings

TEXT = "Trains leave Milan at noon. Trains leave Lima at noon. Trains leave Oslo at noon. Ann Lee sang."
SEEDS = {"CITY": ["Milan", "Lima"], "PERSON": ["Ann Lee"]}
MENTION = {"text": "Trains leave Bergen at noon.", "spans": [{"start": 13, "end": 19}]}
GIVEN = {"text": TEXT, "spans": [{"start": a, "end": b} for a, b in [(13, 18), (41, 45), (68, 72), (82, 89)]]}


def test_a_folder_is_found_again_until_it_moves_or_changes(tiny, tmp_path, monkeypatch):
    learned = load_encoder(tiny(tmp_path / "private/mine", "bert"))
    stored = learned.name, learned.revision
    assert "private" not in str(stored)
    references.seen.clear()
    assert load_encoder(*stored) is learned

    moved = shutil.move(tmp_path / "private", tmp_path / "moved")
    with pytest.raises(EncoderError, match="'mine' cannot be found; set SEEDNER_PATH"):
        load_encoder(*stored)
    (moved / "mine/README.md").write_text("It decides nothing.")
    for folder in (moved / "mine", moved):
        monkeypatch.setenv("SEEDNER_PATH", str(folder))
        assert load_encoder(*stored).revision == learned.revision

    tiny(moved / "mine", "roberta")
    with pytest.raises(EncoderError, match="'mine' has changed"):
        load_encoder(*stored)


def test_with_no_home_a_folder_still_serves_its_process(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "/dev/null")
    learned = load_encoder(tiny(tmp_path / "mine", "bert"))
    assert load_encoder(learned.name, learned.revision) is learned


@pytest.mark.parametrize("kind", ["encoder", "vectors", "pipeline"])
def test_a_model_learns_from_settings_without_paths_and_tags_elsewhere(kind, tiny, tmp_path, monkeypatch):
    path = tmp_path / "private" / kind
    path.parent.mkdir()
    if kind == "encoder":
        given = Settings(method="epb", encoder=tiny(path, "bert"), options={"rounds": 1})
    elif kind == "vectors":
        path.write_text("milan 1 0\nlima 1 0.1\noslo 1 0.2\nann 0 1\n")
        given = Settings(method="epb", options={"rounds": 1, "vectors": path})
    else:
        parser = pytest.importorskip("spacy").blank("en")
        parser.add_pipe("parser").add_label("dep")
        parser.initialize()
        parser.to_disk(path)
        given = Settings(method="svm", options={"pipeline": str(path), "class_models": 0})
    model = seedner.learn([GIVEN], SEEDS, **vars(without_paths(given)) | {"given_mentions": True})
    model.save(tmp_path / "model")
    files = [file for file in (tmp_path / "model").rglob("*") if file.is_file()]
    assert not [file for file in files if str(path.parent).encode() in file.read_bytes()]

    expected = list(model.tag_documents([MENTION], given_mentions=True))
    monkeypatch.setenv("SEEDNER_PATH", str(Path(shutil.move(path.parent, tmp_path / "moved"))))
    assert list(seedner.load(tmp_path / "model").tag_documents([MENTION], given_mentions=True)) == expected
