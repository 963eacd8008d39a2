"""The development bench: a score for each stage of the default, on the sets that are not held out.

    python benchmarks/stages.py DATA [--sets conll03] [--seeds ten draw1] [--anonymous]

The first run encodes each set, and later ones take minutes. The tagger is scored on dev.jsonl. The stages
before it are scored on the corpus, by the labels of train.jsonl. The ceiling is a tagger taught by those.
"""

from dataclasses import replace

import numpy as np
from common import DEVELOPMENT, cached_encodings, f1, make_task, ner_arguments, read_gold, row

from seedner import Model, read_seeds
from seedner.methods.auto.candidates import find_candidates
from seedner.methods.auto.encoded_corpus import encode_corpus
from seedner.methods.auto.hyperparameters import AutoSettings
from seedner.methods.auto.pipeline import teach
from seedner.methods.auto.pseudo_labels import select_spans
from seedner.methods.auto.scoring import score_candidates
from seedner.methods.auto.seed_matching import match_seeds
from seedner.methods.auto.type_transfer import embed_labels, shipped_types
from seedner.model.lexicon import Entry
from seedner.text.matching import name_key
from seedner.text.names import given_mentions
from seedner.text.ranges import rows_of

COLUMNS = ["Candidate recall", "Name ranking", "Round 1", "Round 2", "Round 3", "Tagger", "Ceiling"]


def average_precision(names: list[Entry], true_names: set[tuple[str, str]]) -> float:
    right = np.array([(name_key(entry.name), entry.label) in true_names for entry in names])
    return float(right @ (np.cumsum(right) / np.arange(1, len(right) + 1)) / len(true_names))


def bench(folder, seed_files: list[str], anonymous: bool) -> np.ndarray:
    train, dev = read_gold(folder / "train.jsonl"), read_gold(folder / "dev.jsonl")
    tasks = [
        make_task(train, read_seeds(folder / f"seeds/{name}.json"), given=False, random_state=0)
        for name in seed_files
    ]
    encoded, labels = encode_corpus(tasks[0], AutoSettings.most_tokens), tasks[0].labels
    featurizer, sample = encoded.featurizer, encoded.sample
    listed = sample.keep(np.concatenate([task.seed_mentions for task in tasks]))[1]
    candidates = find_candidates(featurizer, featurizer.tokens(sample.corpus, encoded.vectors), listed)
    mentions = candidates.spans.mentions

    kept, gold = sample.keep(given_mentions(tasks[0].corpus, train))
    spans = [span for document in train for span in document.spans if span.text.strip()]
    rows, numbers = rows_of(gold, mentions), np.array([labels.index(spans[row].label) for row in kept])
    truth = np.zeros((len(mentions), len(labels)), np.float32)
    truth[rows[rows >= 0], numbers[rows >= 0]] = 1
    true_names = {(name_key(span.text), span.label) for span in spans}

    def pseudo_label_f1(probabilities: np.ndarray) -> float:
        chosen = select_spans(mentions, probabilities)
        return (
            200 * truth[rows_of(chosen.mentions, mentions), chosen.labels].sum() / (len(chosen) + len(gold))
        )

    def taught_f1(task, probabilities: np.ndarray) -> tuple[float, float]:
        taught = teach(task, featurizer, candidates, probabilities, None)
        seeds = [Entry(seed.name, seed.label, 1.0, 0, "seed") for seed in task.seeds]
        model = Model(labels, [*seeds, *taught.names], taught.tagger, task.settings)
        return 100 * average_precision(taught.names, true_names), f1(model, dev)

    vectors, scores = embed_labels(featurizer, ["tag"] * len(labels) if anonymous else labels), []
    for task in tasks:
        known = match_seeds(candidates, task.seeds, labels)
        rounds = score_candidates(candidates, known, vectors, shipped_types(encoded.language))
        ranking, tagger = taught_f1(task, rounds[-1])
        scores.append([100 * (rows >= 0).mean(), ranking, *map(pseudo_label_f1, rounds), tagger])
    return np.append(np.mean(scores, 0), taught_f1(replace(tasks[0], seeds=[]), truth)[1])


def main() -> None:
    parser = ner_arguments(__doc__, DEVELOPMENT)
    parser.add_argument(
        "--seeds", nargs="+", default=["ten", "draw1", "draw2", "draw3"], help="averaged over"
    )
    parser.add_argument("--anonymous", action="store_true", help="hide the labels' names")
    arguments = parser.parse_args()
    row("Set", *COLUMNS)
    row(*["---"] * (len(COLUMNS) + 1))
    table = []
    with cached_encodings(arguments.encodings):
        for name in arguments.sets:
            table.append(bench(arguments.data / "ner" / name, arguments.seeds, arguments.anonymous))
            row(name, *(f"{score:.1f}" for score in table[-1]))
    row("Mean", *(f"{score:.1f}" for score in np.mean(table, 0)))


if __name__ == "__main__":
    main()
