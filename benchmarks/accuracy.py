"""Accuracy of the default in each mode, beside string matching.

    python benchmarks/accuracy.py DATA [--sets conll03 bc5cdr] [--split dev] [--seeds draw1] [--peers]

Each model is learned from the raw corpus and one seed file. Other benchmarks reuse those of ten.json.
"""

import shutil

import numpy as np
from common import cached_encodings, f1, learned, ner_arguments, read_gold, row

import seedner
from seedner.evaluation import compare
from seedner.text.matching import Matcher

BANDS = (0.5, 0.7, 0.85)
COLUMNS = ["P", "R", "F1", "Outside the seeds", "`match`", "Gap", "Fast", "Rules"]
PEERS = ["EntityRuler", "spaCy NER", "skweak"]


def calibration_gap(gold: list, tagged: list, seeds: Matcher) -> float:
    """Outside the seeds, the distance between mean score and precision in each band, averaged over spans."""
    spans = []
    for truth, document in zip(gold, tagged, strict=True):
        wanted = {(span.start, span.end, span.label) for span in truth.spans}
        spans += [
            (s.score, (s.start, s.end, s.label) in wanted)
            for s in document.spans
            if seeds.lookup(s.text) is None
        ]
    scores, right = np.array(spans).T
    return 100 * np.abs(np.bincount(np.digitize(scores, BANDS), scores - right)).sum() / len(scores)


def main() -> None:
    parser = ner_arguments(__doc__)
    parser.add_argument("--seeds", default="ten", help="a file of each set's seeds/")
    parser.add_argument("--peers", action="store_true", help="add spaCy's EntityRuler and NER, and skweak")
    arguments = parser.parse_args()
    columns = ["Set", *COLUMNS, *PEERS * arguments.peers]
    row(*columns)
    row(*["---"] * len(columns))
    for name in arguments.sets:
        folder = arguments.data / "ner" / name
        gold = read_gold(folder / f"{arguments.split}.jsonl")
        seeds = seedner.read_seeds(folder / f"seeds/{arguments.seeds}.json")
        shutil.rmtree(arguments.models / f"{name}-{arguments.seeds}", ignore_errors=True)
        with cached_encodings(arguments.encodings):
            model = learned(folder, arguments.models, arguments.seeds)
            tagged = list(model.tag_documents(gold))
        result = compare(gold, tagged, (seed.name for seed in seeds))
        every = result.all_names.overall
        cells = [
            *100 * np.array([every.precision, every.recall, every.f1, result.outside_seeds.overall.f1]),
            f1(seedner.learn(gold, seeds, method="match"), gold),
            calibration_gap(gold, tagged, Matcher(seed.name for seed in seeds)),
            *(f1(model, gold, mode=mode) for mode in ("fast", "rules")),
        ]
        if arguments.peers:
            from peers import tag_as_peers

            cells += [
                100 * compare(gold, own).all_names.overall.f1 for own in tag_as_peers(folder, seeds, gold)
            ]
        row(name, *(f"{cell:.1f}" for cell in cells))


if __name__ == "__main__":
    main()
