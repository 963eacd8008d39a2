"""What the benchmarks share: their arguments, their input and their tables."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from seedner import Document, Seed, read_documents
from seedner.methods.task import Task
from seedner.model.lexicon import Entry, Lookup
from seedner.progress import silent
from seedner.settings import Settings
from seedner.text.names import given_mentions
from seedner.text.tokens import tokenise


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds expansion/, ner/ and sec/")
    parser.add_argument("--states", type=int, default=5, help="how many random states to run")
    parser.add_argument("--figures", type=Path, default=Path("docs/figures"))
    return parser


def ner_arguments(description: str | None, sets: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds expansion/, ner/ and sec/")
    parser.add_argument("--sets", nargs="+", default=sets, help="names of folders under ner/")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    return parser


def read_gold(path: Path) -> list[Document]:
    return list(read_documents(path, spans=True))


def make_task(documents: Sequence[Document], seeds: list[Seed], *, given: bool, random_state: int) -> Task:
    """A method's input, for benchmarks that look inside a run. The spans' labels are not in it."""
    labels = sorted({seed.label for seed in seeds})
    corpus = tokenise([document.text for document in documents])
    spans = given_mentions(corpus, documents) if given else None
    lookup = Lookup([Entry(seed.name, seed.label, 1.0, 0, "seed") for seed in seeds], labels)
    known = lookup.label(*lookup.match(corpus, spans))
    settings = Settings(given_mentions=given, random_state=random_state)
    return Task(corpus, seeds, labels, known.mentions, known.labels, spans, settings, silent)


def spread(values: Iterable[float], digits: int = 1) -> str:
    """The mean, and the range if there is one."""
    numbers = np.array(list(values))
    mean, low, high = (f"{number:,.{digits}f}" for number in (numbers.mean(), numbers.min(), numbers.max()))
    return mean if low == high else f"{mean} ({low}–{high})"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def save(figure, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=90, bbox_inches="tight")
