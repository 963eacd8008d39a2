"""What the benchmarks share: their arguments, their input and their tables."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from running import Run, run_seedner

from seedner import Document, Model, Seed, evaluate, learn, load, read_documents, read_seeds
from seedner.learning.driver import relearn
from seedner.methods.task import Task
from seedner.model.folder import INPUT
from seedner.model.lexicon import Entry, Lookup
from seedner.model.working_cache import read_input, write_input
from seedner.progress import silent
from seedner.resources import RESOURCES
from seedner.settings import Settings
from seedner.text.names import given_mentions
from seedner.text.tokens import tokenise

DEVELOPMENT = [
    "conll03", "bc5cdr", "ncbi_disease", "bionlp13cg", "reddit_drugs", "software", "job_adverts",
    "threat_reports", "conll02_es", "resume_zh", "legal_pt",
]  # fmt: skip
HELD_OUT = ["finance_news", "biodiversity", "news_ru"]
"""No choice is ever made by looking at these."""
SETS = [*HELD_OUT, *DEVELOPMENT]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds expansion/, ner/ and sec/")
    parser.add_argument("--states", type=int, default=5, help="how many random states to run")
    parser.add_argument("--figures", type=Path, default=Path("docs/figures"))
    return parser


def ner_arguments(description: str | None, sets: Sequence[str] = tuple(SETS)) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds expansion/, ner/ and sec/")
    parser.add_argument("--sets", nargs="+", default=sets, help="names of folders under ner/")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--models", type=Path, default=Path("build/models"), help="where models are kept")
    parser.add_argument("--encodings", type=Path, default=Path("build/encodings"), help="and vectors")
    return parser


def learned(folder: Path, models: Path, seeds: str = "ten") -> Model:
    """The default's model of a set and one of its seed files, unless `models` has it already."""
    if not (path := models / f"{folder.name}-{seeds}").exists():
        models.mkdir(parents=True, exist_ok=True)
        learn(read_documents(folder / "corpus.jsonl"), read_seeds(folder / f"seeds/{seeds}.json")).save(path)
    return load(path)


def learn_by_command(folder: Path, out: Path, *options: str) -> Run:
    inputs = [folder / "corpus.jsonl", "--seeds", folder / "seeds/ten.json"]
    return run_seedner("learn", *inputs, "--out", out, *options)


def again(model: Model, seeds: list[Seed] | None = None, **options: bool) -> Model:
    """Learn from the same encoding with other seeds or settings, and make only the accurate tagger."""
    source = read_input(model.cache)
    cache = {**model.cache, INPUT: write_input(replace(source, seeds=seeds or source.seeds))}
    settings = replace(model.settings, options={"distilling": False, **options})
    return relearn(replace(model, cache=cache, settings=settings))


def f1(model: Model, gold: list[Document], **options: object) -> float:
    return 100 * evaluate(model, gold, **options).all_names.overall.f1


@contextmanager
def cached_encodings(folder: Path) -> Iterator[None]:
    """Inside the block, no text is encoded twice. Unlike `running_on`, this keeps the folder."""
    token = RESOURCES.set(replace(RESOURCES.get(), scratch=folder.absolute()))
    try:
        yield
    finally:
        RESOURCES.reset(token)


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
