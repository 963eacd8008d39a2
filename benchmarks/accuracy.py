"""Accuracy, time and peak memory of the default on each set, beside string matching.

    python benchmarks/accuracy.py DATA [--sets conll03 bc5cdr] [--split dev] [--peers]

Each model is learned by the command, from the raw corpus and ten seeds a label. Other benchmarks reuse it.
"""

import shutil

import numpy as np
from common import encoding_once, f1, learn_by_command, ner_arguments, read_gold, row

import seedner
from seedner.evaluation import compare

BANDS = (0, 0.5, 0.7, 0.85, 1, 1.01)


def calibration(gold: list, tagged: list) -> list[str]:
    """In each band, the mean score and the precision; then their mean gap over all spans."""
    spans = [
        (
            span.score,
            any((span.start, span.end, span.label) == (s.start, s.end, s.label) for s in truth.spans),
        )
        for truth, document in zip(gold, tagged, strict=True)
        for span in document.spans
    ]
    scores, right = np.array(spans).T
    bands = [np.digitize(scores, BANDS) == band for band in range(1, len(BANDS))]
    cells = [f"{100 * scores[b].mean():.0f} → {100 * right[b].mean():.0f}" if b.any() else "" for b in bands]
    return [*cells, f"{100 * sum(abs((scores - right)[band].sum()) for band in bands) / len(scores):.1f}"]


def main() -> None:
    parser = ner_arguments(__doc__)
    parser.add_argument("--peers", action="store_true", help="add spaCy's EntityRuler and NER, and skweak")
    arguments = parser.parse_args()
    tables: dict[str, list] = {
        "P | R | F1 | F1 outside the seeds | match F1 | Learning | Peak memory": [],
        "Fast F1 | Rules F1 | Rules, share | Rules alone, P | Rules alone, R": [],
        "Below 0.5 | 0.5 to 0.7 | 0.7 to 0.85 | 0.85 to 1 | Seeds | Gap | P / R at 0.7": [],
        "EntityRuler | spaCy NER | skweak": [],
    }
    results, modes, calibrations, of_peers = tables.values()
    arguments.models.mkdir(parents=True, exist_ok=True)
    for name in arguments.sets:
        folder, out = arguments.data / "ner" / name, arguments.models / name
        gold = read_gold(folder / f"{arguments.split}.jsonl")
        seeds = seedner.read_seeds(folder / "seeds/ten.json")
        shutil.rmtree(out, ignore_errors=True)
        run, model = learn_by_command(folder, out), seedner.load(out)
        tagged = list(model.tag_documents(gold))
        result = seedner.evaluate(model, gold)
        every, matching = result.all_names.overall, f1(seedner.learn(gold, seeds, method="match"), gold)
        shares = 100 * np.array([every.precision, every.recall, every.f1, result.outside_seeds.overall.f1])
        results.append([name, *shares, matching, f"{run.seconds:.0f} s", f"{run.peak_bytes / 1e9:.1f} GB"])

        fast, rules = (f1(model, gold, mode=mode) for mode in ("fast", "rules"))
        alone = seedner.evaluate(model, gold, mode="rules", lexicon=False).all_names.overall
        modes.append(
            [name, fast, rules, f"{rules / every.f1:.0f}%", 100 * alone.precision, 100 * alone.recall]
        )
        sure = seedner.evaluate(model, gold, min_score=0.7).all_names.overall
        calibrations.append(
            [name, *calibration(gold, tagged), f"{100 * sure.precision:.1f} / {100 * sure.recall:.1f}"]
        )
        if arguments.peers:
            from peers import tag_as_peers

            found = tag_as_peers(folder, seeds, gold)
            of_peers.append([name, *(100 * compare(gold, own).all_names.overall.f1 for own in found)])

    for header, rows in tables.items():
        if rows:
            print()
            for cells in (["Data", header], ["---"] * len(rows[0]), *rows):
                row(*(f"{cell:.1f}" if isinstance(cell, float) else cell for cell in cells))


if __name__ == "__main__":
    with encoding_once():
        main()
