"""The labelled corpora that the shipped weights learn from, restyled as users' text is, and encoded."""

import random
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seedner import Document, Entity, read_documents
from seedner.text.names import given_mentions
from seedner.text.tokens import TOKEN, Corpus, tokenise


@dataclass(frozen=True)
class Source:
    """One file of `DATA/training`."""

    name: str
    fold: int
    """The scorer trains on a corpus as seen by a span encoder that learned from the other fold alone."""
    english: int
    """Thousands of tokens for the English weights."""
    multilingual: int
    proper: bool = True
    """Whether its spans are the text's proper names: all of them, and little else."""


SOURCES = [
    Source("fewnerd", 0, 420, 50),
    Source("medmentions", 0, 330, 30, proper=False),
    Source("redocred", 0, 100, 14, proper=False),
    Source("cyner", 0, 110, 14, proper=False),
    Source("snips", 0, 40, 6, proper=False),
    Source("wikigold", 0, 42, 0),
    Source("web_en", 0, 55, 0),
    Source("multiconer2_en", 1, 260, 0, proper=False),
    Source("craft", 1, 150, 14, proper=False),
    Source("wetlab", 1, 100, 14, proper=False),
    Source("twitter", 1, 60, 0),
    Source("wnut17", 1, 90, 0),
    Source("crossner_ai", 1, 32, 12, proper=False),
    Source("crossner_literature", 1, 38, 10),
    Source("crossner_music", 1, 42, 10),
    Source("crossner_politics", 1, 45, 12),
    Source("crossner_science", 1, 48, 14),
    Source("nerkor_hu", 1, 0, 80),
    Source("kaznerd_kk", 0, 0, 56),
    Source("gsd_ja", 0, 0, 130),
    Source("multiconer1_es", 0, 0, 36, proper=False),
    Source("multiconer1_tr", 1, 0, 10, proper=False),
    Source("multiconer1_ko", 1, 0, 10, proper=False),
    Source("multiconer1_ru", 1, 0, 14, proper=False),
    Source("multiconer1_zh", 1, 0, 36, proper=False),
    Source("multiconer2_de", 1, 0, 44, proper=False),
    Source("multiconer2_hi", 0, 0, 20, proper=False),
]
"""LitBank is left out: its spans are whole noun phrases, clauses and all, which no user's names are."""

_LOOSE_SPACE = re.compile(r" (?=[,.;:!?%)\]](?: |$)|'s\b|n't\b)|(?<=[(\[]) ")
_DETOKENISED, _WRAPPED, _LOWER, _UPPER, _TITLE = 0.6, 0.08, 0.04, 0.03, 0.02
"""The share of the documents that take each style."""


@dataclass(frozen=True)
class Labelled:
    """A corpus and its G gold spans."""

    name: str
    corpus: Corpus
    mentions: np.ndarray
    """(G, 2) sorted."""
    types: np.ndarray
    """(G,) strings."""


def sources_of(language: str) -> list[Source]:
    return [source for source in SOURCES if getattr(source, language)]


def read_source(folder: Path, source: Source, language: str) -> Labelled:
    """Take a random share of a file, in the styles that real text has."""
    generator = random.Random(source.name)
    every = list(read_documents(folder / f"{source.name}.jsonl", spans=True))
    sizes = np.cumsum([len(TOKEN.findall(document.text)) for document in every])
    # Neighbouring sentences share their names, as a user's do, so they are drawn in runs.
    runs = [[every[row] for row in rows] for rows in np.split(np.arange(len(every)), _run_starts(sizes))]
    generator.shuffle(runs)
    documents = []
    for run in runs[: getattr(source, language) // 2]:
        documents += [_restyled(document, generator) for document in run]
        documents += _lists(run, generator)
    return as_labelled(source.name, documents)


def as_labelled(name: str, documents: list[Document]) -> Labelled:
    corpus = tokenise([document.text for document in documents])
    types = np.array([span.label for document in documents for span in document.spans if span.text.strip()])
    mentions, rows = np.unique(given_mentions(corpus, documents), axis=0, return_index=True)
    whole = mentions[:, 1] > mentions[:, 0]
    return Labelled(name, corpus, mentions[whole], types[rows][whole])


def _run_starts(sizes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(np.diff(sizes // 2000)) + 1


def _restyled(document: Document, generator: random.Random) -> Document:
    text, kept = document.text, np.ones(len(document.text), bool)
    if generator.random() < _DETOKENISED:
        kept[[space.start() for space in _LOOSE_SPACE.finditer(text)]] = False
        text = _LOOSE_SPACE.sub("", text)
    draw = generator.random()
    for share, recase in ((_LOWER, str.lower), (_UPPER, str.upper), (_TITLE, str.title)):
        if 0 <= draw < share and len(recase(text)) == len(text):
            text = recase(text)
        draw -= share
    if generator.random() < _WRAPPED:
        width = generator.randint(30, 90)
        wrapped = "\n".join(
            textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
            for line in text.split("\n")
        )
        text = wrapped if len(wrapped) == len(text) else text
    moved = np.append(0, np.cumsum(kept)).tolist()
    places = ((moved[span.start], moved[span.end], span.label) for span in document.spans)
    return Document(text, spans=tuple(Entity(a, b, text[a:b], label) for a, b, label in places if a < b))


def _lists(run: list[Document], generator: random.Random) -> Iterator[Document]:
    """Make a list, a table and some texts of one name or word, from the names in a run of documents."""
    names, plain = defaultdict(list), []
    for document in run:
        for span in document.spans:
            names[span.label].append(span.text)
        inside = {word for span in document.spans for word in span.text.split()}
        plain += [
            word for word in document.text.split() if word.isalpha() and word.islower() and word not in inside
        ]
    if not names or not plain:
        return
    labels = generator.choices(list(names), [len(own) for own in names.values()], k=3)
    bullet = generator.choice(["", "", "- ", "* ", "• "])
    yield _joined([(generator.choice(names[labels[0]]), labels[0], f"\n{bullet}") for _ in range(5)], plain)
    cell = generator.choice(["\t", "    ", " | ", ", "])
    row = list(zip(labels, ["\n", cell, cell], strict=True))
    yield _joined([(generator.choice(names[label]), label, gap) for label, gap in row * 2], plain)
    for label in labels[:2]:
        yield _joined([(generator.choice(names[label]), label, "")], [])
        yield Document(" ".join(generator.choices(plain, k=generator.choice([1, 1, 2]))).title())


def _joined(items: list[tuple[str, str, str]], headings: list[str]) -> Document:
    text, spans = f"{headings[len(headings) // 2].title()}:" if headings else "", []
    for name, label, gap in items:
        text += gap + name
        spans.append(Entity(len(text) - len(name), len(text), name, label))
    return Document(text, spans=tuple(spans))
