"""Decisions of format 1 that the released models do not happen to hold."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

import seedner

SEEDS = {"CITY": ["Milan", "Lima", "Accra"], "COMPANY": ["Acme"], "DRUG": ["Opdivo"]}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "data/format-1/emboot", tmp_path / "model")


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def learn(folder):
    remarks = seedner.learn("Milan", SEEDS, method="match", previous=folder).save(folder)
    return seedner.load(folder), remarks


def test_saved_decisions_outlive_learning_again(folder):
    saved, manifest = (json.loads((folder / name).read_bytes()) for name in ("saved.json", "manifest.json"))
    del saved["rows"]["CITY"]["seed"]["Milan"]
    saved["rows"]["COMPANY"]["answer"]["Milan"] = None
    saved |= {"deleted_seeds": ["lima"], "cells": {"why": {"Accra": "a port"}}}
    (folder / "saved.json").write_bytes(data := json.dumps(saved).encode())
    manifest["files"]["saved.json"] = f"sha256:{hashlib.sha256(data).hexdigest()}"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    lexicon = (folder / "lexicon.csv").read_text("utf-8")
    (folder / "lexicon.csv").write_text(lexicon.replace("Milan,CITY", "Milan,COMPANY"), "utf-8")
    append(folder / "answers.csv", "milan,COMPANY\n")
    append(folder / "rules.txt", '# ends with "nib" => DRUG 1.0\n')

    model, _ = learn(folder)
    labels = {entry.name: entry.label for entry in model.lexicon}
    assert (labels["Milan"], labels.get("Lima"), labels["Zembrak Ltd"]) == ("COMPANY", None, "COMPANY")
    assert 'ends with "nib" => DRUG' in [rule.key for rule in model.rules]
    assert "a port" in (folder / "lexicon.csv").read_text("utf-8")


def test_of_a_damaged_model_the_answers_are_kept_and_the_other_sheets_set_aside(folder):
    (folder / "saved.json").write_text("{")
    model, remarks = learn(folder)
    assert model.tag("Norwich")[0].label == "CITY" and any("sets it aside" in remark for remark in remarks)
    assert "Zembrak Ltd" in (folder / "lexicon.edited-1.csv").read_text("utf-8")
