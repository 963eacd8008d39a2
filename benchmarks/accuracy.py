"""Accuracy, time and peak memory of the default on each set, beside string matching.

    python benchmarks/accuracy.py DATA [--sets conll03 bc5cdr] [--split dev]

Each model is learned and scored by the command, from the raw corpus and ten seeds a label.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from common import row
from running import run_seedner


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ner/")
    parser.add_argument("--sets", nargs="+", help="names of folders under ner/; all by default")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--models", type=Path, help="a folder in which to keep the models")
    arguments = parser.parse_args()

    row("Data", "Method", "Precision", "Recall", "F1", "F1 outside the seeds", "Learning", "Peak memory")
    row(*["---"] * 8)
    for name in arguments.sets or sorted(path.name for path in (arguments.data / "ner").iterdir()):
        folder = arguments.data / "ner" / name
        for method in ("match", "auto"):
            with TemporaryDirectory() as scratch:
                model = (arguments.models or Path(scratch)) / f"{name}-{method}"
                inputs = [folder / "corpus.jsonl", "--seeds", folder / "seeds/ten.json"]
                run = run_seedner("learn", *inputs, "--method", method, "--out", model)
                gold = folder / f"{arguments.split}.jsonl"
                scores = json.loads(run_seedner("evaluate", model, gold, "--json").output)
            shares = [scores["precision"], scores["recall"], scores["f1"], scores["outside_seeds"]["f1"]]
            cost = f"{run.seconds:.0f} s", f"{run.peak_bytes / 1e9:.1f} GB"
            row(name, method, *(f"{100 * share:.1f}" for share in shares), *cost)


if __name__ == "__main__":
    main()
