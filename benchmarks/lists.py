"""The default's lists from ten seeds a label, and its tagging of an SEC report from two long lists.

python benchmarks/lists.py DATA [--only expansion|sec]
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from common import read_gold, row
from papers_grave import measure
from running import run_seedner

import seedner

FIRST = 200


def expansion(folder: Path) -> None:
    """A name's right label is the one that it carries most often."""
    carried = defaultdict(Counter)
    for document in read_gold(folder / "gold.jsonl"):
        for span in document.spans:
            carried[span.text.lower()][span.label] += 1
    documents, seeds = read_gold(folder / "corpus.jsonl"), seedner.read_seeds(folder / "seeds.json")
    model = seedner.learn(documents, seeds, given_mentions=True, options={"distilling": False})
    lists = {
        label: [e.name.lower() for e in model.lexicon if (e.label, e.origin) == (label, "learned")][:FIRST]
        for label in model.labels
    }
    right = {
        label: sum(label in dict(carried[name].most_common(1)) for name in names)
        for label, names in lists.items()
    }
    total = sum(map(len, lists.values()))
    each = ", ".join(f"{label} {right[label]}/{len(names)}" for label, names in lists.items())
    row(folder.name, f"{100 * sum(right.values()) / total:.1f} at {total:,} names", each)


def report(model: Path, sec: Path) -> None:
    gold = read_gold(sec / "merck-10q.jsonl")
    for given in (True, False):
        scores = measure(gold, list(seedner.load(model).tag_documents(gold, given_mentions=given)))
        row("given mentions" if given else "raw text", *(f"{k} {100 * s.f1:.1f}" for k, s in scores.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["expansion", "sec"])
    parser.add_argument("--models", type=Path, default=Path("build/models"))
    arguments = parser.parse_args()
    for name in ("conll03", "ontonotes") if arguments.only != "sec" else ():
        expansion(arguments.data / "expansion" / name)
    if arguments.only != "expansion":
        sec, model = arguments.data / "sec", arguments.models / "sec"
        run = run_seedner("learn", sec / "filings", "--seeds", sec / "seeds.csv", "--out", model)
        row("sec/filings", f"{run.seconds:.0f} s", f"{run.peak_bytes / 1e9:.1f} GB")
        report(model, sec)


if __name__ == "__main__":
    main()
