"""These tests cover which files are a corpus's: in a folder, on a web server, and in a store of objects."""

import json
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from seedner.errors import InputError, OutputError
from seedner.formats.source import Reading
from seedner.parallel.files import list_files
from seedner.parallel.tagging import tag_files


def names(*paths, **options):
    return [file.name for file in list_files(paths, Reading(**options))]


def ids(*paths):
    tag_files("model", paths, "out.jsonl")
    return [json.loads(line)["id"] for line in Path("out.jsonl").read_text().splitlines()]


@pytest.fixture
def docs(model):
    Path("docs").mkdir()
    Path("docs/a.txt").write_text("Norvale left Kelmora.")


@pytest.mark.parametrize(
    "name", ["o.jsonl", "o.json", "o.jsonl.gz", "o.csv", "o.xlsx", "o.parquet", "o.html", "o/"]
)
def test_our_output_in_the_corpus_is_not_read_back(docs, name):
    assert [tag_files("model", "docs", f"docs/{name}").documents for _ in range(2)] == [1, 1]
    notes = []
    assert names("docs", note=notes.append) == ["docs/a.txt"] and "own results: docs/o" in notes[-1]
    assert len(names("docs", f"docs/{name}")) == 2


def test_nor_are_models_reports_or_counts(docs, model):
    model.save("docs/model")
    Path("docs/copy.html").write_bytes(Path("model/report.html").read_bytes())
    tag_files("model", "docs", "docs/counts.csv", to="counts")
    assert names("docs") == ["docs/a.txt"]


def test_the_users_own_tables_and_a_folder_of_results_alone_are_read(docs):
    Path("docs/index.jsonl").write_text('{"id": "7", "text": "A summary.", "file": "a.txt"}\n')
    assert names("docs") == ["docs/a.txt", "docs/index.jsonl"]
    tag_files("model", "docs", "results/monday/")
    assert len(names("results")) == 1


@pytest.fixture
def site(docs):
    pytest.importorskip("aiohttp")
    Path("blog").mkdir()
    Path("blog/index.html").write_text('<!doctype html><p>Norvale has <a href="other.html">a link</a>.')
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=Path.cwd())
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_web_page_is_a_document_and_a_listing_is_a_folder(site):
    pages = [f"{site}/blog/index.html", f"{site}/blog/"]
    assert ids(*pages, f"{site}/docs/") == [*pages, f"{site}/docs/a.txt"]


def test_a_signature_reaches_no_output_and_no_message(site):
    url = f"{site}/docs/a.txt"
    assert ids(f"{url}?X-Amz-Signature=SECRET*", f"{url}?s=SECRET") == [url, f"{url}#2"]
    assert "SECRET" not in Path("out.jsonl").read_text()
    tag_files("model", f"{url}?page=1", "out/")
    with pytest.raises(OutputError, match="other input"):
        tag_files("model", f"{url}?page=2", "out/")
    with pytest.raises(InputError, match=r"absent\.txt: no such file"):
        ids(f"{site}/absent.txt?sig=SECRET")


class ObjectStore(MemoryFileSystem):
    """As s3fs does, it makes a bucket along with a folder, and refuses an upload to one that is missing."""

    protocol = "store"
    store, pseudo_dirs = {}, [""]
    split_path = None

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(path.removeprefix("store://"))

    def put_file(self, source, path):
        if not self.isdir("/" + path.split("/")[1]):
            raise FileNotFoundError(path)
        super().put_file(source, path)


@pytest.fixture
def store(docs):
    fsspec.register_implementation("store", ObjectStore, clobber=True)
    yield ObjectStore()
    ObjectStore.store.clear()


def test_brackets_and_question_marks_are_part_of_a_key(store):
    for key in ("in[1]/why?.txt", "in1/other.txt"):
        store.pipe_file(f"/bucket/{key}", b"Norvale")
    for path in ("in[1]", "in[1]/*.txt", "in[1]/why?.txt"):
        assert ids(f"store://bucket/{path}") == ["store:///bucket/in[1]/why?.txt"]
    assert ids("store://bucket/in[0-9]/*") == ["store:///bucket/in1/other.txt"]
    assert [tag_files("model", "docs", "store://bucket/out[1]?/").reused for _ in range(2)] == [0, 1]


def test_folder_markers_are_not_documents(store, monkeypatch):
    sizes = {"/b/in/": 0, "/b/in/x": 0, "/b/in/x/a.txt": 7, "/b/in/y/": 0, "/b/in/z_$folder$": 0}
    listing = {path: {"type": "file", "size": size} for path, size in sizes.items()}
    store.pipe_file("/b/in/x/a.txt", b"Norvale")
    monkeypatch.setattr(ObjectStore, "find", lambda *_, **__: listing)
    assert names("store://b/in") == ["store:///b/in/x/a.txt"]


def test_a_mistyped_bucket_is_not_made(store):
    with pytest.raises(OutputError, match="store://bukcet/out/: no such"):
        tag_files("model", "docs", "store://bukcet/out/")
    assert not store.exists("/bukcet")


def test_the_command_passes_over_its_redirected_output_and_overwrites_on_request(docs):
    command = [sys.executable, "-m", "seedner", "tag", "model", "docs"]
    with Path("docs/z.jsonl").open("wb") as out:
        run = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, check=True)
    assert b"own results: docs/z.jsonl" in run.stderr
    tag_files("model", "model/lexicon.csv", "out/", text_column="name")
    subprocess.run([*command, "--out", "out/", "--overwrite"], check=True)
    assert ["Norvale left" in path.read_text() for path in Path("out").glob("part-*")] == [True]
