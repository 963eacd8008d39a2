import gzip
import io
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import fsspec
import psutil
import pytest

import seedner
from seedner.errors import InputError, OutputError
from seedner.parallel import job, workers
from seedner.parallel.context import running_on
from seedner.parallel.tagging import tag_files, tag_in_parallel

EXAMPLES = Path(__file__).parents[2] / "examples/docs"


@pytest.fixture
def docs(model, write_corpus, monkeypatch):
    """Files of several kinds, and shards so small that some files are split and others grouped."""
    monkeypatch.setattr(job, "_SHARD_BYTES", 10_000)
    shutil.copytree(EXAMPLES, "docs")
    write_corpus(Path("docs/large.jsonl"), 50_000)
    Path("docs/packed.jsonl.gz").write_bytes(gzip.compress(Path("docs/large.jsonl").read_bytes()))
    Path("docs/rows.csv").write_text("text,year\n" + "Norvale left Kelmora,2020\n" * 500)


@pytest.fixture
def one_core():
    with running_on(cores=1):
        yield


@pytest.fixture
def remote():
    yield fsspec.filesystem("memory")
    fsspec.filesystem("memory").store.clear()


def plainly(paths="docs", name="plain.jsonl", **options):
    """The reference: no shards and no workers."""
    model = seedner.load("model")
    seedner.write_documents(model.tag_documents(seedner.read_documents(paths), **options), name)
    return Path(name).read_bytes()


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_processes_write_what_a_plain_run_does(docs, name):
    with running_on(cores=2):
        summary = tag_files("model", "docs", name)
    assert Path(name).read_bytes() == plainly(name=f"plain-{name}")
    assert summary.shards > 10 and summary.labels["LOC"] > 500


def test_documents_in_memory_keep_their_order_and_fields(docs, model):
    spans = [{"start": 0, "end": 7}]
    records = [{"text": "Norvale and Kelmora " * 9, "spans": spans, "set": {n}} for n in range(300)]
    with running_on(cores=2):
        tagged = list(tag_in_parallel(model, records, given_mentions=True))
    assert tagged == list(model.tag_documents(records, given_mentions=True)) and tagged[299].spans


def test_only_a_large_input_starts_processes_and_each_loads_once():
    def pid_of(shared, item):
        return os.getpid(), id(shared)

    with running_on(cores=2):
        few, many = (set(workers.run_each(pid_of, [], range(count))) for count in (3, 50))
    assert [pid for pid, _ in few] == [os.getpid()]
    assert len(many) == len(dict(many)) <= 2 and os.getpid() not in dict(many)


def test_input_is_read_only_a_little_ahead():
    items = iter(range(10_000))
    with running_on(cores=2):
        results = workers.run_each(max, 0, items)
        assert [next(results) for _ in range(5)] == [0, 1, 2, 3, 4]
        results.close()
    assert next(items) < 20


def test_a_daemon_works_in_its_own_process(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with running_on(cores=2):
        assert set(workers.run_each(lambda *_: os.getpid(), None, range(50))) == {os.getpid()}


def test_a_worker_that_dies_is_an_error():
    with running_on(cores=2), pytest.raises(seedner.SeednerError, match="worker process died"):
        list(workers.run_each(lambda _, item: os._exit(1), None, range(9)))


def test_workers_end_with_a_parent_that_is_killed(model, write_corpus):
    write_corpus(Path("large.jsonl"), 5_000_000)
    command = [sys.executable, "-m", "seedner", "tag", "model", "large.jsonl", "--cores", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children()
        parent.kill()
    assert len(children) >= 2
    deadline = time.monotonic() + 60
    while children := psutil.wait_procs(children, 0.1)[1]:
        if all(child.status() == psutil.STATUS_ZOMBIE for child in children):
            break
        assert time.monotonic() < deadline


def test_a_rerun_makes_only_what_is_missing_or_changed(docs, one_core, joined):
    first = tag_files("model", "docs", "out/")
    assert joined("out") == plainly() and first.reused == 0

    sorted(Path("out").glob("part-*"))[2].unlink()
    again = tag_files("model", "docs", "out")
    assert (again.reused, again.labels, again.documents) == (first.shards - 1, first.labels, first.documents)
    assert joined("out") == plainly()

    for path in (Path("docs/01-mill-takeover.txt"), Path("docs/large.jsonl")):
        before = path.stat()
        path.write_bytes(path.read_bytes().replace(b"e ", b"o ", 1))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert tag_files("model", "docs", "out").replaced == 1
        assert joined("out") == plainly()

    Path("docs/rows.csv").unlink()
    assert tag_files("model", "docs", "out").shards < first.shards
    assert joined("out") == plainly()


def test_another_model_or_option_is_noticed(docs, one_core, joined):
    tag_files("model", "docs", "out/")
    with Path("model/lexicon.csv").open("a") as lexicon:
        lexicon.write("word7,LOC\n")
    assert tag_files("model", "docs", "out").reused == 0
    assert joined("out") == plainly() and b'"text": "word7", "label"' in joined("out")
    assert tag_files("model", "docs", "out", given_mentions=True).reused == 0
    assert joined("out") == plainly(given_mentions=True)


@pytest.mark.parametrize("other", ["other.txt", "docs/rows.csv", "docs"])
def test_shards_of_other_input_go_only_on_request(docs, one_core, joined, other):
    tag_files("model", "docs", "out/")
    before = joined("out")
    Path("other.txt").write_text("Kelmora")
    if other == "docs":
        shutil.rmtree("docs")
        Path("docs").mkdir()
        shutil.copy("other.txt", "docs")
    with pytest.raises(OutputError, match=r"other input.*--overwrite"):
        tag_files("model", other, "out/")
    assert joined("out") == before and Path("out/.seedner/finished").exists()
    tag_files("model", other, "out/", overwrite=True)
    assert joined("out") == plainly(other)


def test_more_input_needs_no_request(docs, one_core, joined):
    tag_files("model", "docs/rows.csv", "out/")
    tag_files("model", "docs", "out/")
    assert joined("out") == plainly()


def test_shards_of_a_pipe_are_kept_or_replaced_on_request(model, one_core, joined, monkeypatch):
    def pipe(text, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        return tag_files("model", "-", "out/", **options)

    assert [pipe(b"Norvale").reused for _ in range(2)] == [0, 1]
    with pytest.raises(OutputError, match="--overwrite"):
        pipe(b"Kelmora")
    assert b"Norvale" in joined("out") and pipe(b"Kelmora", overwrite=True).replaced == 1


def test_a_run_that_fails_leaves_the_old_shards_and_the_next_goes_on(docs, one_core, joined, monkeypatch):
    tag_files("model", "docs", "out/")
    before, write, written = joined("out"), job.write_documents, []

    def until_the_disk_is_full(*arguments, **options):
        written.append(write(*arguments, **options))
        if len(written) == 4:
            raise OutputError("no space left")

    monkeypatch.setattr(job, "write_documents", until_the_disk_is_full)
    Path("docs/00-first.txt").write_text("Kelmora " * 1200)
    with pytest.raises(OutputError, match="no space"):
        tag_files("model", "docs", "out/")
    assert joined("out") == before
    assert tag_files("model", "docs", "out/").reused == 3 and joined("out") == plainly()
    assert not list(Path("out/.seedner").glob("next-*"))


def test_a_shard_that_was_emptied_is_made_again(docs, one_core, joined):
    first = tag_files("model", "docs", "out/")
    min(Path("out").glob("part-*")).write_bytes(b"")
    assert tag_files("model", "docs", "out/").reused == first.shards - 1 and joined("out") == plainly()


def test_an_unreadable_file_is_named_by_every_run(docs, one_core):
    Path("docs/bad.jsonl").write_text("{")
    for _ in range(2):
        problems = []
        tag_files("model", "docs", "out/", skip=problems.append)
        assert [str(problem)[:22] for problem in problems] == ["docs/bad.jsonl, line 1"]


def test_shards_inside_the_corpus_are_not_read_as_part_of_it(docs, one_core):
    first, second = (tag_files("model", "docs", "docs/out/", to="parquet") for _ in range(2))
    assert second.reused == first.shards and len(list(seedner.read_documents("docs/out"))) == first.documents
    with pytest.raises(OutputError, match="one of the inputs"):
        tag_files("model", "docs/out", "docs/out")


def test_input_and_output_on_another_file_system(docs, one_core, remote):
    remote.put("docs", "/bucket/docs", recursive=True)
    remote.pipe({"/bucket/docs/.hidden/a.txt": b"Norvale"})
    expected = plainly().replace(b'"docs/', b'"memory:///bucket/docs/')
    first, second = (tag_files("model", "memory://bucket/docs", "memory://bucket/docs/out") for _ in range(2))
    assert b"".join(map(remote.cat, remote.glob("/bucket/docs/out/part-*"))) == expected
    assert second.reused == first.shards

    remote.pipe("/bucket/docs/01-mill-takeover.txt", b"Kelmora")
    assert tag_files("model", "memory://bucket/docs", "memory://bucket/docs/out").replaced > 0
    assert tag_files("model", "memory://bucket/docs/*.html", "memory://one/file.jsonl.gz").documents == 3
    assert gzip.decompress(remote.cat("/one/file.jsonl.gz")).count(b"\n") == 3 and len(remote.ls("/one")) == 1
    with pytest.raises(InputError, match="memory://absent: no such file"):
        tag_files("model", "memory://absent", None)


@pytest.mark.parametrize("path", ["memory://brat", "memory://brat/a.txt"])
def test_a_remote_brat_pair_is_one_document(model, remote, path):
    remote.pipe({"/brat/a.txt": b"Norvale and Kelmora", "/brat/a.ann": b"T1\tX 12 19\tKelmora\n"})
    tag_files("model", path, "out.jsonl", given_mentions=True)
    assert [span["text"] for span in json.loads(Path("out.jsonl").read_bytes())["spans"]] == ["Kelmora"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"cores": 0}, "1 or more"), ({"scheduler": ""}, "address is empty")],
)
def test_resources_that_cannot_be_used(options, message):
    with pytest.raises(seedner.SeednerError, match=message), running_on(**options):
        pass
