"""A real scheduler and real workers, which see nothing but loopback."""

import os
import runpy
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LOOPBACK = runpy.run_path(str(ROOT / "benchmarks/loopback.py"))
COMMAND = [sys.executable, "-m", "seedner"]
ON_THE_CLUSTER = ["--scheduler", LOOPBACK["ADDRESS"]]
TASKS_RUN = "sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if reason := LOOPBACK["obstacle"]():
        pytest.skip(reason)
    with LOOPBACK["loopback_cluster"](tmp_path_factory.mktemp("cluster")) as started:
        yield started


def run(*arguments, cluster=None, **options):
    command = [*cluster.inside, *COMMAND, *arguments, *ON_THE_CLUSTER] if cluster else [*COMMAND, *arguments]
    return subprocess.run(command, **{"capture_output": True, "check": True, "timeout": 600} | options)


def wait_for_shards(count, client):
    deadline = time.monotonic() + 300
    while len(list(Path("out/.seedner").glob("part-*"))) < count:
        assert client.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


def test_a_killed_worker_and_then_a_killed_client_lose_and_double_nothing(
    cluster, model, write_corpus, joined
):
    write_corpus(Path("docs/large.jsonl"), 12_000_000, length=3000)
    for name in "abc":
        write_corpus(Path(f"docs/{name}.jsonl"), 600_000)
    arguments, last = ["tag", "model", "docs", "-"], b"Norvale, at last"
    local = run(*arguments, input=last).stdout

    cluster.scale(2)
    command = [*cluster.inside, *COMMAND, *arguments, "--out", "out", *ON_THE_CLUSTER]
    # Its standard input stays open, so it cannot finish before it is killed.
    with subprocess.Popen(command, stdin=subprocess.PIPE) as client:
        try:
            wait_for_shards(3, client)
            cluster.workers[0].kill()
            wait_for_shards(12, client)
        finally:
            client.kill()
    assert not Path("out/.seedner/finished").exists()
    finished = {
        path.name: Path("out", path.name).stat().st_ino for path in Path("out/.seedner").glob("part-*")
    }

    again = run(*arguments, "--out", "out", cluster=cluster, input=last)
    assert joined("out") == local and local.count(b"\n") == 10_001
    assert all(Path("out", name).stat().st_ino == number for name, number in finished.items())
    assert b"from an earlier run" in again.stderr and b"10,001 documents" in again.stderr
    assert Path("out/.seedner/finished").exists()


def test_one_file_in_order_and_a_workers_error_in_one_line(cluster, model, write_corpus):
    cluster.scale(2)
    write_corpus(Path("docs/large.jsonl"), 2_500_000)
    assert run("tag", "model", "docs", cluster=cluster).stdout == run("tag", "model", "docs").stdout
    Path("bad.jsonl").write_text('{"text": "a"}\n{"text"\n')
    failed = run("tag", "model", "bad.jsonl", "--out", "out.jsonl", cluster=cluster, check=False)
    assert (
        failed.returncode == 1 and failed.stderr.count(b"\n") == 1 and b"bad.jsonl, line 2" in failed.stderr
    )
    unshared = run("tag", "model", "docs", "--out", "memory://out/", cluster=cluster, check=False)
    assert unshared.returncode == 1 and b"a worker cannot see" in unshared.stderr


def test_workers_scan_a_large_corpus(cluster, model, write_corpus):
    cluster.scale(2)
    write_corpus(Path("docs/large.jsonl"), 4_500_000, length=3000)
    before = int(cluster.ask(TASKS_RUN))
    run("learn", "docs", "--seed", "ORG=Norvale", "--method", "match", "--out", "far", cluster=cluster)
    assert int(cluster.ask(TASKS_RUN)) >= before + 10
    count = Path("docs/large.jsonl").read_text().count("Norvale")
    assert f",{count}," in Path("far/lexicon.csv").read_text("utf-8-sig")


def test_workers_learn_from_the_client_where_a_models_own_files_lie(cluster, tmp_path):
    cluster.scale(2)
    (tmp_path / "glove.txt").write_text("only 1 2 3")
    code = f"""
from seedner import running_on
from seedner.encoder.references import WORD_VECTORS
from seedner.parallel.workers import run_each
reference = WORD_VECTORS.refer_to("glove.txt")
with running_on(scheduler={LOOPBACK["ADDRESS"]!r}):
    print(*run_each(lambda asset, name: asset.locate(name), WORD_VECTORS, [reference]))
"""
    apart = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
    found = subprocess.check_output([*cluster.inside, sys.executable, "-c", code], cwd=tmp_path, env=apart)
    assert found.decode().strip() == str(tmp_path / "glove.txt")


def test_workers_encode_and_the_model_is_the_same(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cluster.scale(2)
    docs = str(ROOT / "examples/docs")
    learning = ["learn", docs, "--seeds", str(ROOT / "examples/seeds.yaml"), "--device", "cpu", "--out"]
    run(*learning, "near")
    before = int(cluster.ask(TASKS_RUN))
    run(*learning, "far", cluster=cluster)
    assert int(cluster.ask(TASKS_RUN)) > before
    assert sorted(os.listdir()) == ["far", "near"]  # noqa: PTH208
    assert Path("far/manifest.json").read_bytes() == Path("near/manifest.json").read_bytes()
    assert run("tag", "far", docs, cluster=cluster).stdout == run("tag", "near", docs).stdout
