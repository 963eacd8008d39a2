from dataclasses import replace

import numpy as np
import openpyxl
import pytest
import spacy

import seedner
from seedner import Seed
from seedner.errors import OutputError

NAMES = ["=1+1", "+44 Club", "-ol", "@norvale", "'=quoted", "007", "Café Norvalé"]
SEEDS = [Seed(name, "ORG", f"={number}") for number, name in enumerate(NAMES)]
MODEL = seedner.learn("text", SEEDS, method="match")


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_a_sheet_reads_back_unchanged(tmp_path, kind):
    MODEL.export(tmp_path / f"names.{kind}", kind)
    assert seedner.read_seeds(tmp_path / f"names.{kind}") == SEEDS


def test_no_cell_is_a_formula(tmp_path):
    MODEL.export(tmp_path / "names.xlsx", "xlsx")
    cells = openpyxl.load_workbook(tmp_path / "names.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    MODEL.export(tmp_path / "names.csv", "csv")
    text = (tmp_path / "names.csv").read_text("utf-8")
    assert text.startswith("\ufeff")
    assert not [
        cell for line in text.splitlines() for cell in line.split(",") if cell.startswith(tuple("=+-@"))
    ]


def test_an_entity_ruler_finds_what_the_lexicon_does(tmp_path):
    seeds = [Seed("Merck & Co., Inc.", "ORG", "MRK"), Seed("WHO", "ORG"), Seed("Bristol-Myers", "ORG")]
    seeds += [Seed("rain", "OTHER"), Seed("Jordan", "ORG"), Seed("Jordan", "LOC")]
    model, notes = seedner.learn("text", seeds, method="match"), []
    model.export(tmp_path / "patterns.jsonl", "spacy", note=notes.append)
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").from_disk(tmp_path / "patterns.jsonl")
    text = "Merck & Co., Inc. and MERCK & CO., INC. told the WHO who owns bristol-myers in rain in Jordan"
    theirs = [(span.text, span.label_, span.id_ or None) for span in nlp(text).ents]
    assert theirs == [(entity.text, entity.label, entity.id) for entity in model.tag(text)]
    assert (len(theirs), notes) == (4, ["left out the names that have two labels: Jordan"])
    again = seedner.learn("text", seedner.read_seeds(tmp_path / "patterns.jsonl"), method="match")
    assert again.tag(text) == model.tag(text)


def test_embeddings_in_word2vec_format(tmp_path):
    with pytest.raises(OutputError, match="no embeddings"):
        MODEL.export(tmp_path / "vectors.txt", "word2vec")
    vectors = np.array([[0.1, -2], [3, 4], [5, 6]])
    model = replace(MODEL, embeddings=lambda: (["New York", "New_York", "in @ENTITY"], vectors))
    model.export(tmp_path / "vectors.txt", "word2vec")
    expected = "3 2\nNew_York 0.1 -2.0\nNew_York#2 3.0 4.0\nin_@ENTITY 5.0 6.0\n"
    assert (tmp_path / "vectors.txt").read_text() == expected
