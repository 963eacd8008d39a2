import json
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

import seedner
from seedner.active.session import Session
from seedner.errors import InputError
from seedner.model.answers import Answer
from seedner.review import updater
from seedner.review.app import serving

ANSWER = {"name": "Oslo", "label": "CITY", "corrected": None}


@pytest.fixture
def folder(tmp_path):
    seedner.learn(["We flew from Lima to Oslo."], {"CITY": ["Lima"]}, method="match").save(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def server(folder):
    with serving(folder) as review:
        yield review.server


def ask(url, body=None, **headers):
    """The status, the headers and the text of the reply."""
    parts, data = urlsplit(url), json.dumps(body) if isinstance(body, dict) else body
    headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
    with closing(HTTPConnection(parts.netloc)) as connection:
        connection.request("GET" if body is None else "POST", parts.path, data, headers)
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read().decode()


def test_it_listens_on_loopback_and_its_page_may_load_nothing_else(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    status, headers, _ = ask(server.url, Host="localhost:9000")
    assert status == 200
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert not any(b"://" in content for content in server.files.values())


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "site.example"}, 403),
        ({"Host": "localhost.site.example"}, 403),
        ({"Origin": "http://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content_Type": "text/plain"}, 415),
        ({}, 200),
    ],
)
def test_other_hosts_and_origins_are_refused(server, folder, headers, status):
    assert ask(f"{server.url}api/answer", ANSWER, **headers)[0] == status
    assert len(Session(folder).answers()) == (status == 200)


def test_nothing_is_served_without_the_secret(server, folder):
    root = server.url.removesuffix(f"{server.token}/")
    for url in (root, f"{root}main.js", f"{root}{server.token[:-1]}/"):
        status, _, text = ask(url)
        assert (status, server.token in text) == (403, False)
    assert ask(f"{root}api/names", {"version": None})[0] == 403
    assert ask(f"{server.url}../lexicon.csv")[0] == ask(f"{server.url}api/_decide", {})[0] == 404
    once = server.single_use_url()
    assert (ask(once)[1]["Location"], ask(once)[0]) == (f"/{server.token}/", 403)


@pytest.mark.parametrize(
    ("call", "body", "message"),
    [
        ("answer", "{", "malformed"),
        ("answer", "[]", "malformed"),
        ("answer", {"name": "Oslo"}, "malformed"),
        ("answer", ANSWER | {"label": "TOWN"}, "TOWN"),
        ("add_rule", {"text": "to @ENTITY", "label": "TOWN", "weight": 1}, "TOWN"),
        ("add_rule", {"text": "to @ENTITY", "label": "CITY", "weight": 0.00001}, "weight"),
        ("add_rule", {"text": "ends with mab", "label": "CITY", "weight": 1}, 'as in ends with "mab"'),
        ("undo", {"number": None, "opened": 0, "own": []}, "no decision to undo"),
        ("tag", {"text": "Lima", "mode": "slow"}, "no mode"),
    ],
)
def test_a_bad_call_is_explained_and_changes_nothing(server, folder, call, body, message):
    before = seedner.load(folder)
    status, _, text = ask(f"{server.url}api/{call}", body)
    assert (status, message in json.loads(text)["error"]) == (400, True)
    assert seedner.load(folder) == before


def test_without_its_cache_a_model_can_still_be_edited(folder):
    shutil.rmtree(folder / "cache")
    with serving(folder) as review:
        calls = f"{review.server.url}api"
        assert "cache is gone" in ask(f"{calls}/questions", {"count": 1, "exclude": []})[2]
        ask(f"{calls}/add_name", {"text": "Oslo", "label": "CITY"})
        ask(f"{calls}/add_rule", {"text": "to @ENTITY", "label": "CITY", "weight": 0.9})
    assert [span.text for span in seedner.load(folder).tag("From Oslo we went to Quito.")] == [
        "Oslo",
        "Quito",
    ]


def test_a_port_in_use_is_named(server, folder):
    with pytest.raises(InputError, match="cannot listen on port"), serving(folder, server.server_address[1]):
        pass


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_an_acknowledged_answer_outlives_the_command_and_ctrl_c_learns_from_it(folder, ending):
    command = [sys.executable, "-m", "seedner", "review", folder]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert ask(f"{process.stdout.readline().strip()}api/answer", ANSWER)[0] == 200
        finally:
            process.send_signal(ending)
    assert Session(folder).answers() == [Answer("Oslo", "CITY")]
    if ending == signal.SIGINT:
        assert (process.returncode, Session(folder).stale) == (0, False)


def result(server, call, **body):
    return json.loads(ask(f"{server.url}api/{call}", body)[2])["result"]


def test_a_late_answer_or_skip_replaces_no_decision(server, folder):
    result(server, "answer", **ANSWER)
    for label in (None, "OTHER"):
        assert "decided elsewhere" in result(server, "answer", **ANSWER | {"label": label})["said"]
    assert Session(folder).answers() == [Answer("Oslo", "CITY")]


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("@ENTITY Street => OTHER", "@ENTITY street => OTHER"),
        ("@ENTITY is capitalised", "is capitalised => CITY"),
        ("to @ENTITY and is capitalized", "to @ENTITY AND is capitalised => CITY"),
    ],
)
def test_the_rule_box_reads_a_rule_as_the_manual_writes_it(server, folder, text, key):
    result(server, "add_rule", text=text, label="CITY", weight=1)
    assert [rule.key for rule in seedner.load(folder).rules] == [key]


def test_a_rule_that_matches_nothing_is_explained(server):
    said = result(server, "add_rule", text="@ENTITY ends with slo", label="CITY", weight=1)["said"]
    assert "matches nothing" in said and "before the words “ends with slo”" in said


def test_a_closed_page_is_refused_at_once(folder):
    with serving(folder) as review:
        review.close_page()
        with pytest.raises(ConnectionRefusedError):
            ask(f"{review.server.url}api/answer", ANSWER)


def test_on_windows_an_update_is_spared_ctrl_c(monkeypatch):
    monkeypatch.setattr(updater, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    assert updater._detached() == {"creationflags": 512}
