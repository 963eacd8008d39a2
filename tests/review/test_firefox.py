"""The review page in a stock Firefox, which Playwright cannot drive, so by WebDriver BiDi."""

import json
import re
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from seedner import Answer
from seedner.active.session import Session

FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
ENTER, DOWN = "\ue007", "\ue015"
pytestmark = pytest.mark.skipif(FIREFOX is None, reason="no Firefox is on the PATH")


class Tab:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        reply = json.loads(self.socket.recv(timeout=120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url, width=1280):
        self.send(
            "browsingContext.setViewport", context=self.context, viewport={"width": width, "height": 800}
        )
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def until(self, expression):
        """Wait until a JavaScript expression is true, and give its value."""
        script = f"""(async ($) => {{
          for (let turn = 0; turn < 1500; turn++) {{
            const value = {expression};
            if (value) return JSON.stringify(value);
            await new Promise((resolve) => setTimeout(resolve, 20));
          }}
          throw new Error(document.body.innerText);
        }})((selector) => document.querySelector(selector))"""
        reply = self.send(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=True
        )
        assert reply["type"] == "success", (expression, reply["exceptionDetails"]["text"])
        return json.loads(reply["result"]["value"])

    def shows(self, selector, text):
        self.until(f"$({selector!r})?.textContent.includes({text!r})")

    def act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def press(self, keys, ways=("keyDown", "keyUp")):
        self.act("key", [{"type": way, "value": key} for key in keys for way in ways])

    def click(self, selector, text="", *, to=None, times=1):
        """With `to`, drag to the element that has that text."""

        def move(text):
            found = (
                f"[...document.querySelectorAll({selector!r})].find((e) => e.textContent.includes({text!r}))"
            )
            box = self.until(f"{found}?.getBoundingClientRect()")
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            return {"type": "pointerMove", "x": int(x), "y": int(y)}

        down, up = ({"type": way, "button": 0} for way in ("pointerDown", "pointerUp"))
        self.act("pointer", [move(text), *[down, *([move(to)] if to else []), up] * times])


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    command = [FIREFOX, "--headless", "--no-remote", "--remote-debugging-port", "0", "--profile"]
    with subprocess.Popen(
        [*command, tmp_path_factory.mktemp("profile")], stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            address = next(found[0] for line in run.stderr if (found := re.search(r"ws://127\S+", line)))
            with connect(f"{address}/session", proxy=None, open_timeout=120) as socket:
                yield Tab(socket)
        finally:
            run.terminate()


def test_a_review_from_the_first_answer_to_the_stop(tab, review, folder):
    tab.open(review.server.url)
    tab.click("#sentences span", "Fennimark", to="Stores")
    tab.shows("#name", "Fennimark Stores")
    tab.click("#choices button", "COMPANY", times=2)
    tab.until("$('#choices [value=PERSON]').focus() ?? true")
    tab.press(ENTER, ["keyDown"] * 4 + ["keyUp"])
    tab.press("0")
    tab.shows("#recent", "Quito is OTHER")
    tab.open(review.server.url)
    tab.shows("#recent", "Quito is OTHER")
    tab.press("u")
    tab.shows("#name", "Quito")

    tab.press("]")
    tab.shows("#lexicon .current", "Lima")
    tab.press(f"{DOWN}4")
    tab.shows("#said", "Rotterdam: was CITY, now PERSON")
    tab.shows("#status", "Saved")
    tab.press("2")
    tab.shows("#said", "Rotterdam: was PERSON, now COMPANY")
    review.close_page()
    tab.shows("#status", "Stopped")
    assert Session(folder).answers() == [
        Answer("Fennimark", "COMPANY", "Fennimark Stores"),
        Answer("Oslo", "PERSON"),
        Answer("Rotterdam", "COMPANY"),
    ]


def test_the_page_and_the_report_fit_a_phone(tab, review, folder):
    fits = "document.documentElement.scrollWidth <= innerWidth && innerWidth === 390"
    tab.open(review.server.url, 390)
    tab.until(f"$('#sentences mark') && {fits}")
    for name in ("lexicon", "rules"):
        tab.press("]")
        tab.until(f"$('#{name} .current > :nth-child(2)')?.clientWidth > 200 && {fits}")
    tab.open((folder / "report.html").as_uri(), 390)
    tab.until(f"$('#labels') && {fits}")
