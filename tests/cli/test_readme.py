"""The README's example prints what the README shows."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_example(tmp_path):
    readme = (ROOT / "README.md").read_text("utf-8")
    command, shown = re.search(r"(?s)&& (seedner learn .*?)\n```\s+```text\n(.*?)```", readme).groups()
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = subprocess.check_output([sys.executable, "-m", *shlex.split(command)], cwd=tmp_path, text=True)
    # Counts and the order of names differ a little from one processor's arithmetic to another's.
    lines, wanted = (
        [re.sub(r"\d+ new names (.*?):.*", r"\1", line) for line in t.splitlines()] for t in (printed, shown)
    )
    assert lines == wanted
    lexicon = (tmp_path / "model/lexicon.csv").read_text("utf-8-sig")
    for label, names in re.findall(r"(?m)^(\w+) .* seeds: (.*)", shown):
        assert all(f"\n{name},{label}," in lexicon for name in names.split(", "))
