"""How quickly the review page responds in Chromium, with a lexicon of 100,000 names.

Usage: python benchmarks/review.py DATA [--model MODEL] [--names N]

The model is learned from DATA/ner/ncbi_disease unless one is given, and its lexicon is padded with invented
names. Times run from a key or a scroll to the end of the frame that shows its result.
"""

import argparse
import random
import shutil
import string
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import row
from playwright.sync_api import Page, expect, sync_playwright

import seedner
from seedner.model.lexicon import Entry
from seedner.report.page import render_report

# A message that is posted while a frame is being prepared arrives once it has been painted.
WATCH_KEYS = """
window.lags = [];
const painted = () => new Promise((done) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = done;
  channel.port2.postMessage(0);
}));
addEventListener("keydown", async (event) => {
  const name = document.getElementById("name"), before = name.textContent, asking = name.checkVisibility();
  do await painted();
  while (asking && event.key === "Enter" && (name.textContent === before || name.closest(".empty")));
  lags.push(performance.now() - event.timeStamp);
}, true);
"""
SCROLL = """async () => {
  const scroller = document.querySelector("#lexicon .scroller"), frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 200; ) {
    scroller.scrollTop += scroller.scrollHeight / 200;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def padded(model: seedner.Model, size: int) -> seedner.Model:
    chance = random.Random(0)
    names = ("".join(chance.choices(string.ascii_lowercase, k=12)).title() for _ in range(size))
    invented = [Entry(name, chance.choice(model.labels), 1.0, 0, "seed") for name in names]
    return replace(model, lexicon=[*model.lexicon, *invented][:size])


def show(what: str, milliseconds: list[float]) -> None:
    row(what, f"{np.median(milliseconds):.0f} ms", f"{max(milliseconds):.0f} ms")


def time_keys(page: Page, what: str, keys: list[str], pause: float) -> None:
    page.evaluate("lags.length = 0")
    for key in keys:
        page.keyboard.press(key)
        time.sleep(pause)
    page.wait_for_function(f"() => lags.length >= {len(keys)}")
    show(what, page.evaluate("lags"))


def measure(page: Page, size: int) -> None:
    def until(what: str, key: str, selector: str, text: str) -> None:
        start = time.perf_counter()
        page.keyboard.press(key)
        expect(page.locator(selector)).to_contain_text(text, timeout=120_000)
        row(what, f"{time.perf_counter() - start:.1f} s", "")

    page.wait_for_selector("#sentences mark")
    until(f"Opening a lexicon of {size:,} names", "]", "#lexicon .tally", f"{size:,} names")
    show("A frame, scrolling through all of it", page.evaluate(SCROLL))
    time_keys(page, "Moving by a row or a page", ["ArrowUp", "PageDown", "End", "Home"] * 5, 0.1)
    page.keyboard.press("/")
    time_keys(page, "Searching, for each letter", [*"ane", *["Backspace"] * 3] * 3, 0.15)
    for key in ("a", "Enter", "Control+a"):
        page.keyboard.press(key)
    chosen = page.inner_text("#lexicon .tally").partition(" ")[0]
    until(f"Blocking {chosen} names at once", "0", "#lexicon .current:not(.unsaved)", "OTHER")
    page.keyboard.press("u")
    expect(page.locator("#lexicon .current")).not_to_contain_text("OTHER", timeout=120_000)
    page.keyboard.press("[")
    time_keys(page, "The next question, at two answers a second, during updates", ["Enter"] * 60, 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--names", type=int, default=100_000)
    given = parser.parse_args()
    if given.model:
        model = seedner.load(given.model)
    else:
        documents = seedner.read_documents(given.data / "ner/ncbi_disease/corpus.jsonl")
        model = seedner.learn(documents, seedner.read_seeds(given.data / "ner/ncbi_disease/seeds/ten.json"))
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        padded(model, given.names).save(f"{folder}/model")
        command = [sys.executable, "-m", "seedner", "review", f"{folder}/model"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.add_init_script(WATCH_KEYS)
                page.goto(server.stdout.readline())
                measure(page, given.names)
            finally:
                server.terminate()
    for size in (len(model.lexicon), 1_000_000):
        subject, start = padded(model, size), time.perf_counter()
        written = len(render_report(subject))
        row(
            f"Writing the report of {size:,} names, {written // 1000} kB",
            f"{time.perf_counter() - start:.1f} s",
            "",
        )


if __name__ == "__main__":
    main()
