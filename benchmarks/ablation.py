"""What each part of the default earns: F1 without it, on the development splits.

python benchmarks/ablation.py DATA [--sets conll03]
"""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from common import ENGLISH, again, encoding_once, f1, learned, ner_arguments, read_gold, row

import seedner
from seedner.learners.embeddings import Embeddings
from seedner.learners.linear import unit_rows
from seedner.learners.neighbourhoods import find_neighbourhoods
from seedner.methods.auto import recipe
from seedner.methods.auto.evidence import Evidence, gather_evidence

PARTS = ["collocations", "abbreviations", "growth", "contrast", "constraint", "patterns", "forms"]
EMBOOT_LENGTH = 0.4


def with_emboot(*arguments) -> Evidence:
    """One more view of each name: Emboot's skip-gram embeddings of names and their patterns."""
    evidence = gather_evidence(*arguments)
    votes = evidence.votes
    kept = (votes.counts > 0.3) & (np.bincount(votes.patterns, votes.counts > 0.3)[votes.patterns] > 1)
    distinct, patterns = np.unique(votes.patterns[kept], return_inverse=True)
    settings = {"dimensions": 15, "negatives": 40, "batch_size": 512, "rate": 1.0, "random_state": 0}
    pairs = np.column_stack([votes.names[kept], patterns])
    embeddings = Embeddings(pairs, len(evidence.names), len(distinct), **settings)
    embeddings.train(100)
    seen = np.isin(np.arange(len(evidence.names)), pairs[:, 0])
    view = embeddings.vectors[: len(seen)]
    view = EMBOOT_LENGTH * unit_rows(view - view[seen].mean(0)) * seen[:, None]
    vectors = unit_rows(np.hstack([evidence.vectors, view]))
    return replace(
        evidence,
        vectors=vectors,
        mention_vectors=unit_rows(np.hstack([evidence.mention_vectors, view[evidence.names.of_mention]])),
        neighbourhoods=find_neighbourhoods(vectors, evidence.weights, 0),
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
        with patch.object(recipe, "gather_evidence", with_emboot):
            scores.append(f1(again(model), gold))
        row(name, *(f"{score:.1f}" for score in scores))
        if name == "bc5cdr":
            seeds = seedner.read_seeds(folder / "seeds/dictionary-large.json")
            both = [f1(again(model, seeds, coverage=on), gold) for on in (True, False)]
            row(name, f"large dictionary: {both[0]:.1f}, and {both[1]:.1f} with no coverage")


if __name__ == "__main__":
    with encoding_once():
        main()
