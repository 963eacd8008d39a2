"""Train the boundary model that ships in the package.

    python training/boundary_model.py DATA/boundaries english

It learns where spans start and end, and never reads their labels. Parts of speech come from the tagger
of spaCy's en_core_web_sm, with its entity recogniser left out. docs/method.md credits the data.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
import torch
from safetensors.numpy import save_file
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from seedner import Document, read_documents
from seedner.arrays import Indices
from seedner.nn import boundary_model as boundaries
from seedner.nn.token_network import train_network
from seedner.text.names import given_mentions
from seedner.text.ranges import spread
from seedner.text.tokens import Corpus, tokenise

PARTS = {"NOUN": 0, "PROPN": 0, "ADJ": 1, "NUM": 2}
OTHER_PART = 3
PARTLY_MARKED = {"cyner.jsonl": 45_000}
"""Files that mark a few kinds of name only, and how many of their words are used."""


def read(folder: Path) -> Iterator[tuple[Document, bool]]:
    """Each document, and whether all its names are marked."""
    for path in sorted(folder.glob("*.jsonl")):
        left = PARTLY_MARKED.get(path.name, np.inf)
        for document in read_documents(path, spans=True):
            if (left := left - len(document.text.split())) > 0:
                yield document, path.name not in PARTLY_MARKED


def recased(document: Document, draw: float) -> Document:
    """Some text loses its capitals or is all capitals, so that the model cannot lean on them."""
    text = document.text.lower() if draw < 0.3 else document.text.upper() if draw < 0.36 else document.text
    return replace(document, text=text) if len(text) == len(document.text) else document


def parts_of_speech(documents: Sequence[Document], corpus: Corpus) -> Indices:
    tagger = spacy.load("en_core_web_sm", exclude=["ner", "parser", "lemmatizer"])
    parts = np.full(len(corpus), OTHER_PART)
    for number, tagged in enumerate(tagger.pipe(document.text for document in documents)):
        for token in tagged:
            first, last = corpus.cover(number, token.idx, token.idx + len(token))
            parts[first:last] = PARTS.get(token.pos_, OTHER_PART)
    return np.where([word[0].isalnum() for word in corpus.words], parts, OTHER_PART)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("language", choices=list(boundaries.ENCODERS))
    parser.add_argument("--steps", type=int, default=2000)
    arguments = parser.parse_args()

    originals, complete = zip(*read(arguments.folder), strict=True)
    draws = np.random.default_rng(0).random(len(originals))
    documents = list(map(recased, originals, draws))
    corpus = tokenise([document.text for document in documents])
    mentions = given_mentions(corpus, documents)
    links, named = np.zeros((2, len(corpus)), np.float32)
    spread(mentions + np.array([1, 0]), 1, links)
    spread(mentions, 1, named)
    # Two unmarked words may well be one term of some field, so only pairs at a name teach links.
    at_a_name = np.maximum(named, np.roll(named, 1))
    judged = np.maximum(named, np.array(complete, np.float32)[corpus.document_numbers])
    targets = torch.from_numpy(np.column_stack([links, named]))
    weights = torch.from_numpy(np.column_stack([3 * at_a_name, judged]))
    parts = torch.from_numpy(parts_of_speech(originals, corpus))

    def loss(logits: torch.Tensor, rows: Indices) -> torch.Tensor:
        of_spans = binary_cross_entropy_with_logits(
            logits[:, : boundaries.NOUN], targets[rows], weights[rows]
        )
        return 2 * of_spans + 0.5 * cross_entropy(logits[:, boundaries.NOUN :], parts[rows])

    vectors = boundaries.boundary_encoder(arguments.language).encode(corpus)
    tokens = boundaries.network_input(corpus, vectors)
    network = train_network(tokens, boundaries.OTHER_WORD + 1, loss, steps=arguments.steps, random_state=0)
    save_file(network.arrays(), boundaries.WEIGHTS / f"{arguments.language}.safetensors")


if __name__ == "__main__":
    main()
