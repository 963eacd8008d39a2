"""What each part of the default earns: F1 without it, on the development splits.

python benchmarks/ablation.py DATA [--sets conll03]
"""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from common import ENGLISH, again, encoding_once, f1, learned, ner_arguments, read_gold, row

import seedner
from seedner.arrays import unit_rows
from seedner.methods.auto import pipeline
from seedner.methods.auto.candidates import Candidates, find_candidate_names
from seedner.methods.auto.clusters import cluster_names
from seedner.methods.emboot.embeddings import Embeddings

PARTS = ["collocations", "abbreviations", "growth", "contrast", "constraint", "patterns", "forms"]
EMBOOT_LENGTH = 0.4


def with_emboot(*arguments) -> Candidates:
    """One more view of each name: Emboot's skip-gram embeddings of names and their patterns."""
    candidate_names = find_candidate_names(*arguments)
    votes = candidate_names.votes
    kept = (votes.counts > 0.3) & (np.bincount(votes.patterns, votes.counts > 0.3)[votes.patterns] > 1)
    distinct, patterns = np.unique(votes.patterns[kept], return_inverse=True)
    settings = {"dimensions": 15, "negatives": 40, "batch_size": 512, "rate": 1.0, "random_state": 0}
    pairs = np.column_stack([votes.names[kept], patterns])
    embeddings = Embeddings(pairs, len(candidate_names.names), len(distinct), **settings)
    embeddings.train(100)
    seen = np.isin(np.arange(len(candidate_names.names)), pairs[:, 0])
    view = embeddings.vectors[: len(seen)]
    view = EMBOOT_LENGTH * unit_rows(view - view[seen].mean(0)) * seen[:, None]
    vectors = unit_rows(np.hstack([candidate_names.vectors, view]))
    return replace(
        candidate_names,
        vectors=vectors,
        mention_vectors=unit_rows(
            np.hstack([candidate_names.mention_vectors, view[candidate_names.names.of_mention]])
        ),
        neighbourhoods=cluster_names(vectors, candidate_names.weights, 0),
    )


def main() -> None:
    parser = ner_arguments(__doc__, ENGLISH)
    parser.set_defaults(split="dev")
    arguments = parser.parse_args()
    row("Data", "Default", *(f"No {part}" for part in PARTS), "With Emboot's embeddings")
    for name in arguments.sets:
        folder = arguments.data / "ner" / name
        model, gold = learned(folder, arguments.models), read_gold(folder / f"{arguments.split}.jsonl")
        scores = [f1(model, gold), *(f1(again(model, **{part: False}), gold) for part in PARTS)]
        with patch.object(pipeline, "find_candidate_names", with_emboot):
            scores.append(f1(again(model), gold))
        row(name, *(f"{score:.1f}" for score in scores))
        if name == "bc5cdr":
            seeds = seedner.read_seeds(folder / "seeds/dictionary-large.json")
            both = [f1(again(model, seeds, coverage=on), gold) for on in (True, False)]
            row(name, f"large dictionary: {both[0]:.1f}, and {both[1]:.1f} with no coverage")


if __name__ == "__main__":
    with encoding_once():
        main()
