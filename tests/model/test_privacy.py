"""Copies of the documents stay where the manual says, and only their owner reads them."""

import gzip
import shutil
import sys
from pathlib import Path

import pytest

import seedner
from seedner.errors import OutputError

RELEASED = Path(__file__).parents[1] / "data/format-1"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes")


@pytest.fixture
def folder(tmp_path):
    text = "The secret merger in Lima, with Hushco."
    seedner.learn(text, {"CITY": ["Lima", "Milan"]}, method="match").save(tmp_path / "model")
    return tmp_path / "model"


def holding(folder, text):
    files = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    return {
        file.relative_to(folder).as_posix()
        for file, data in files.items()
        if text.encode() in (gzip.decompress(data) if file.suffix == ".gz" else data)
    }


def mode(path):
    return path.stat().st_mode & 0o777


@posix
def test_copies_lie_in_the_cache_and_the_report_and_keep_their_modes(folder):
    private = holding(folder, "secret")
    assert private == {"report.html", "cache/input.json.gz", "cache/quotes.json"}
    assert {mode(folder / name) for name in private} == {0o600} and mode(folder / "cache") == 0o700
    chosen = {"report.html": 0o644, "lexicon.csv": 0o600, "cache": 0o750, "learned.json": 0o640, ".": 0o710}
    for name, bits in chosen.items():
        (folder / name).chmod(bits)
    seedner.answer(folder, {"Oslo": "CITY"})
    assert {name: mode(folder / name) for name in chosen} == chosen


def test_quotes_go_with_the_cache(folder):
    shutil.rmtree(folder / "cache")
    seedner.load(folder).save(folder)
    assert not holding(folder, "secret")


def test_a_deployed_model_obeys_every_decision_and_holds_no_text_or_history(folder, tmp_path):
    seedner.answer(folder, {"Hushco": "CITY"})
    seedner.undo(folder)
    seedner.answer(folder, {"Oslo": "CITY", "Milan": "OTHER"})
    with (folder / "rules.txt").open("a") as rules:
        rules.write("# secret plans\nnear @ENTITY => CITY\n")
    for _ in range(2):
        seedner.load(folder).export(out := tmp_path / "out", "deploy")
    assert not holding(out, "secret") | holding(out, "Hushco")
    tagged = seedner.load(out).tag("Lima, Milan and Oslo lie near Quito.")
    assert [span.text for span in tagged] == ["Lima", "Oslo", "Quito"]


def test_deploying_never_replaces_a_working_model_or_its_decisions(folder, tmp_path):
    model = seedner.load(folder)
    model.export(tmp_path / "out", "deploy")
    with (tmp_path / "out/lexicon.csv").open("a") as sheet:
        sheet.write("Oslo,CITY\n")
    for path in (folder, tmp_path / "out"):
        with pytest.raises(OutputError, match="would be lost"):
            model.export(path, "deploy")


@posix
def test_a_released_model_loses_its_stray_quotes_and_keeps_its_decisions_when_it_is_saved(tmp_path):
    folder = shutil.copytree(RELEASED / "auto", tmp_path / "model")
    stale, before = (folder / "lexicon.csv").read_bytes(), seedner.load(folder)
    quote = max((part for parts in before.quotes.values() for part in parts if '"' not in part), key=len)
    (tmp_path / ".model.0123abcd.tmp").mkdir()
    before.export(tmp_path / "out", "deploy")
    before.save(folder)
    assert holding(folder, quote) <= {"report.html", "cache/input.json.gz", "cache/quotes.json"}
    assert not holding(tmp_path / "out", quote) | holding(tmp_path / "out", "e.g.")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "out"]
    assert (mode(folder / "cache"), mode(folder / "report.html")) == (0o700, 0o600)
    (folder / "lexicon.csv").write_bytes(stale)
    assert seedner.load(folder).lexicon == before.lexicon
    for mode_name in ("fast", "rules"):
        text = "Zembrak Ltd sent zorbumab from Leeds to Bristol."
        assert seedner.load(tmp_path / "out").tag(text, mode=mode_name) == before.tag(text, mode=mode_name)
