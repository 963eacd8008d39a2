"""Make the weights that the fast and rules modes ship: vectors of subwords, and a boundary model on them.

    python training/word_model.py DATA/boundaries english

The vectors are the language's encoder's, for each subword alone. The boundary model learns from the same
spans and parts of speech as the one in `train_boundaries.py`, and never reads their labels.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from boundary_model import PARTS, parts_of_speech, read, recased
from safetensors.numpy import save_file
from torch.nn.functional import binary_cross_entropy_with_logits

from seedner.encoder.hub import fetch
from seedner.methods.auto.ridge import principal_axes
from seedner.nn.boundary_model import ENCODERS
from seedner.nn.span_proposals import BOUNDARY_OUTPUTS
from seedner.nn.subwords import UNIT, WEIGHTS, load_subwords, token_layout
from seedner.nn.word_training import first_weights, train_word_network
from seedner.text.names import given_mentions
from seedner.text.ranges import spread
from seedner.text.tokens import tokenise

DIMENSIONS = {"english": 96, "multilingual": 40}
LAYERS = 4


def save_pieces(language: str) -> None:
    checkpoint = fetch(*ENCODERS[language])
    tokenizer, network = checkpoint.tokenizer(), checkpoint.network(LAYERS, torch.device("cpu"))
    first, last = tokenizer.encode("").ids
    subwords = range(tokenizer.get_vocab_size())
    batches = (
        [(first, subword, last) for subword in subwords[start : start + 1024]] for start in subwords[::1024]
    )
    states = torch.stack([own[1] for batch in batches for own in network(batch)]).float()
    rows = ((states - states.mean(0)) / states.std(0)).numpy()
    axes, squares = principal_axes(rows, DIMENSIONS[language])
    vectors = rows @ axes / squares**0.25  # Half whitened, so that the lesser axes survive rounding.
    vocabulary = "\n".join(map(tokenizer.id_to_token, subwords))
    arrays = {
        "vocabulary": np.frombuffer(vocabulary.encode(), np.uint8),
        "vectors": np.rint(vectors * UNIT / vectors.std()).clip(-127, 127).astype(np.int8),
    }
    save_file(arrays, WEIGHTS / f"{language}-pieces.safetensors")


def save_boundary_model(folder: Path, language: str, steps: int) -> None:
    originals, complete = zip(*read(folder), strict=True)
    # With no encoder to fall back on, capitals say much, so less of the text loses them.
    documents = list(map(recased, originals, np.random.default_rng(0).uniform(0.15, 1.5, len(originals))))
    corpus = tokenise([document.text for document in documents])
    mentions = given_mentions(corpus, documents)
    links, named = np.zeros((2, len(corpus)), np.float32)
    spread(mentions + np.array([1, 0]), 1, links)
    spread(mentions, 1, named)
    nouns = parts_of_speech(originals, corpus) == PARTS["NOUN"]
    targets = torch.tensor(np.column_stack([links, named, nouns]))
    # Unmarked neighbours are two units, unless both are nouns: those may be a term of some field.
    at_a_name = np.maximum(named, np.roll(named, 1))
    judged = np.maximum(named, np.array(complete)[corpus.document_numbers])
    apart = 0.1 * ~(nouns & np.roll(nouns, 1))
    weights = torch.tensor(np.column_stack([3 * at_a_name + apart, judged, np.ones(len(corpus))])).float()

    types, of_token = corpus.types
    words = load_subwords(language).describe(types)
    network = train_word_network(
        first_weights(words, BOUNDARY_OUTPUTS, random_state=0),
        words,
        token_layout(corpus, of_token),
        lambda logits, rows: binary_cross_entropy_with_logits(logits, targets[rows], weights[rows]),
        steps=steps,
        interest=np.ones(len(corpus)),
        random_state=0,
    )
    save_file(network.arrays, WEIGHTS / f"{language}-words.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("language", choices=list(ENCODERS))
    parser.add_argument("--steps", type=int, default=4000)
    arguments = parser.parse_args()
    save_pieces(arguments.language)
    save_boundary_model(arguments.folder, arguments.language, arguments.steps)


if __name__ == "__main__":
    main()
