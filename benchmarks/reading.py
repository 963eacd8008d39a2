"""Time reading and matching. Run: python benchmarks/reading.py DATA_FOLDER

Times are processor seconds, the least of several runs, so that a busy machine changes them little.
"""

import argparse
import random
import resource
import string
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import lxml.html

import seedner


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def html(folder: Path) -> None:
    files = sorted(folder.glob("*.html"))
    library = seconds(lambda: [lxml.html.fromstring(file.read_bytes()).text_content() for file in files], 7)
    ours = seconds(lambda: list(seedner.read_documents(files)), 7)
    size = sum(file.stat().st_size for file in files) / 1e6
    print(f"HTML, {size:.0f} MB: {ours:.2f} s; lxml alone {library:.2f} s; ratio {ours / library:.2f}")


def dictionary(folder: Path) -> None:
    """Invented names of one to three words, beside ten real ones that give the matcher work to do."""
    texts = [document.text for document in seedner.read_documents(folder)]
    generator = random.Random(0)
    words = ["".join(generator.choices(string.ascii_lowercase, k=8)).title() for _ in range(1_000_000)]
    real = [
        "Merck",
        "Pfizer",
        "AbbVie",
        "Medtronic",
        "Walgreens",
        "Abbott",
        "FDA",
        "Humira",
        "Opdivo",
        "Eliquis",
    ]
    for size in (1_000, 1_000_000):
        names = [" ".join([word, *generator.choices(words, k=n % 3)]) for n, word in enumerate(words[:size])]
        with tempfile.TemporaryDirectory() as scratch:
            seedner.learn("Merck", {"NAME": real + names}, method="match").save(scratch)
            start = time.process_time()
            model = seedner.load(scratch)
            model.tag("Merck")
            loading = time.process_time() - start
        matching = seconds(lambda model=model: list(model.tag_documents(texts)))
        print(f"{size:>9,} names: loaded in {loading:.2f} s; the filings tagged in {matching:.2f} s")


def one_document(unit: str, megabytes: int) -> tuple[float, float]:
    """The seconds and peak megabytes of reading, tagging and writing one line of a repeated text."""
    model = seedner.learn("Norvale Bank", {"ORG": ["Norvale Bank", "成都"]}, method="match")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "long.txt")
        path.write_bytes(unit.encode() * (megabytes * 1_000_000 // len(unit.encode())))
        tagged = model.tag_documents(seedner.read_documents(path))
        taken = seconds(lambda: seedner.write_documents(tagged, Path(scratch, "out.jsonl")), 1)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def long_documents() -> None:
    units = {
        "words": "the barge moved on slowly. " * 20 + "Norvale Bank paid. ",
        "one word": "abcdefghij",
        "Chinese": "列车连接两地的铁路已经开通运营。" * 10 + "成都",
    }
    for kind, unit in units.items():
        for megabytes in (5, 50):
            with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
                taken, peak = fresh.submit(one_document, unit, megabytes).result()
            print(f"One line, {kind}, {megabytes} MB: {taken:.1f} s, {peak:,.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds sec/filings")
    filings = parser.parse_args().data / "sec" / "filings"
    html(filings)
    long_documents()
    dictionary(filings)
