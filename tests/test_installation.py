"""These tests follow the manual's page on installation."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from seedner.cli.console import command_line
from seedner.encoder.hub import ENGLISH, MULTILINGUAL, PINNED, fetch

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs/installation.md").read_text()


def python(code, **variables):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | variables)


@pytest.mark.skipif(sys.platform != "linux" or bool(torch.version.cuda), reason="needs Linux's CPU build")
def test_the_offline_steps_work_with_no_home_in_4_gb(tmp_path):
    fetch(ENGLISH)
    connected, offline = re.findall(r"(?s)```sh\n(.*?)```", MANUAL)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for document in sorted((tmp_path / "examples/docs").iterdir())[2:]:
        document.unlink()
    path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", connected], cwd=tmp_path, env=os.environ | path, check=True)
    bare = path | {
        "HOME": "/dev/null",
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "OMP_NUM_THREADS": "1",
    }
    subprocess.run(["sh", "-ec", f"ulimit -v 4000000\n{offline}"], cwd=tmp_path, env=bare, check=True)
    assert '"label": "' in (tmp_path / "entities.jsonl").read_text()
    manifest = (tmp_path / "model/manifest.json").read_text()
    assert (
        PINNED[ENGLISH][0] in manifest and str(tmp_path) not in manifest and PINNED[MULTILINGUAL][0] in MANUAL
    )
    (tmp_path / "encoders/all-mpnet-base-v2/model.safetensors").unlink()


def test_kernels_run_where_numba_can_cache_nothing():
    code = """
from numba.core import caching
caching._CacheLocator.ensure_cache_path = lambda _: open("/dev/null/cache")
import seedner.methods.emboot.emboot, seedner.methods.grave.pu, seedner.methods.grave.svm
print(seedner.methods.emboot.embeddings._below(1, 5))
"""
    assert python(code).strip() == b"0"


def test_cores_limit_the_pools_that_are_loaded_and_those_to_come_until_the_block_ends():
    code = """
import numpy, os, seedner, threadpoolctl
sizes = lambda: {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
with seedner.running_on(cores=1):
    import scipy.linalg, torch
    print(*sizes(), torch.get_num_threads())
print(*sizes(), torch.get_num_threads(), os.environ["OMP_NUM_THREADS"])
"""
    if os.cpu_count() < 2:
        pytest.skip("needs two cores")
    assert python(code, OMP_NUM_THREADS="2").split() == [b"1", b"1", b"2", b"2", b"2"]


def test_redirected_output_is_utf_8_whatever_the_code_page():
    code = """
import sys, seedner.cli.console
sys.stdout.reconfigure(encoding="cp1252")
seedner.cli.console.prepare_streams()
print("Łódź")
"""
    assert python(code).decode().strip() == "Łódź"


@pytest.mark.parametrize(
    ("platform", "expected"),
    [("linux", r"'a\b' 'my docs\' 'R&D'"), ("win32", r'a\b "my docs\\" "R&D"')],
)
def test_a_printed_command_suits_the_systems_shell(monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert command_line(["a\\b", "my docs\\", "R&D"]) == expected


def test_no_message_of_ours_installs_our_name_from_an_index():
    folders = ("encoder", "parallel", "methods")
    sources = [path for folder in folders for path in (ROOT / "src/seedner" / folder).rglob("*.py")]
    assert not [path for path in sources if re.search(r"install \W*seedner", path.read_text("utf-8"))]
