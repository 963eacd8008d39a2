"""Runs the examples of the manual, and checks the output they show."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    "page", ["formats.md", "integrations.md", "reference.md", "service.md", "tutorial.md", "updating.md"]
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    blocks = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"))
    assert "sh" in [kind for kind, _ in blocks]
    names, output = {}, ""
    for kind, block in blocks:
        if kind == "sh":
            done = subprocess.run(["sh", "-ec", block], capture_output=True, encoding="utf-8")
            assert done.returncode == 0, done.stderr
            output = done.stdout
        elif kind == "python":
            exec(block, names)
            output = capsys.readouterr().out
        elif kind == "text":
            assert block.rstrip("\n") in output
