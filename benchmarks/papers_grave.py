"""Grave's Table 1 and Figure 1, on SEC filings. Run: python benchmarks/papers_grave.py DATA_FOLDER

With --tune, it scores the grid of settings on another report instead, and never opens the test report.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import arguments, make_task, row, save, spread
from joblib import Memory
from matplotlib.figure import Figure

import seedner
from seedner.evaluation import Score, compare
from seedner.methods.grave import pu, svm
from seedner.methods.grave.syntax import parse
from seedner.methods.grave.training_set import FeatureOptions, TrainingSet
from seedner.model.lexicon import Entry
from seedner.nn.mention_detection import find_candidates
from seedner.records import OTHER
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.tokens import tokenise

SHARES = (0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
GRID = [
    *(pu.PuOptions(ridge=r, other_share=p) for r, p in product((4e-4, 1.5e-3, 5e-3), (0.6, 0.65, 0.7, 0.75))),
    *(svm.SvmOptions(cost=c, positive_weight=w) for c, w in product((1.5, 3, 6, 12), (1, 1.7, 3))),
]


def parse_texts(texts: tuple[str, ...], pipeline: str):
    return parse(tokenise(texts), pipeline)


def candidates_of_texts(texts: tuple[str, ...]):
    return find_candidates(tokenise(texts))


def organisations(texts: tuple[str, ...], name: str) -> list[list[tuple[int, int]]]:
    """The spans that an off-the-shelf model, trained on CoNLL-2003 as Stanford NER was, calls ORG."""
    from transformers import pipeline

    recognise = pipeline("ner", name, aggregation_strategy="first", stride=64)
    return [[(s["start"], s["end"]) for s in recognise(text) if s["entity_group"] == "ORG"] for text in texts]


def as_companies(documents: list, found: list[list[tuple[int, int]]]) -> list:
    """Each given mention that an organisation overlaps, as a COMPANY."""
    return [
        replace(
            document,
            spans=tuple(
                replace(span, label="COMPANY")
                for span in document.spans
                if any(start < span.end and span.start < end for start, end in own)
            ),
        )
        for document, own in zip(documents, found, strict=True)
    ]


def measure(gold: list, predicted: list) -> dict[str, Score]:
    """By mention for each label and for all, and by distinct name."""
    scores = compare(gold, predicted).all_names
    right, given = (
        {(span.text, span.label) for document in documents for span in document.spans if span.label != OTHER}
        for documents in (gold, predicted)
    )
    return {
        **scores.labels,
        "all": scores.overall,
        "names": Score(len(right & given), len(given), len(right)),
    }


def fitted(task, examples: TrainingSet, options: FeatureOptions) -> seedner.Model:
    learned = (pu if isinstance(options, pu.PuOptions) else svm).fit(examples, len(task.labels), options)
    seeds = [Entry(seed.name, seed.label, 1.0, 0, "seed") for seed in task.seeds]
    return seedner.Model(task.labels, seeds + learned.names, learned.tagger, task.settings)


def development_set(sec: Path) -> list:
    labels = {s.name: s.label for s in seedner.read_seeds(Path(__file__).with_name("papers_dev_names.yaml"))}
    return [
        replace(document, spans=tuple(replace(s, label=labels.get(s.text, OTHER)) for s in document.spans))
        for document in seedner.read_documents(sec / "bms-10q.mentions.jsonl")
    ]


def report(results: dict[str, list[dict[str, Score]]]) -> None:
    row("Method", "Companies P / R / F1", "Drugs P / R / F1", "All P / R", "All F1", "Distinct names F1")
    for name, runs in results.items():

        def means(part: str, *fields: str, runs=runs) -> str:
            return " / ".join(f"{100 * np.mean([getattr(r[part], f) for r in runs]):.1f}" for f in fields)

        labels = (means(label, "precision", "recall", "f1") for label in ("COMPANY", "DRUG"))
        ranges = (spread(100 * result[part].f1 for result in runs) for part in ("all", "names"))
        row(name, *labels, means("all", "precision", "recall"), *ranges)


def plot_shares(by_share: dict[float, list[Score]], path: Path) -> None:
    figure = Figure((6.4, 4))
    axes = figure.subplots()
    for field, label in (("precision", "Precision"), ("recall", "Recall"), ("f1", "F1")):
        values = 100 * np.array([[getattr(score, field) for score in runs] for runs in by_share.values()])
        axes.plot(list(by_share), values.mean(axis=1), ".-", label=label)
        axes.fill_between(list(by_share), values.min(axis=1), values.max(axis=1), alpha=0.15, lw=0)
    axes.set(xlabel="p, OTHER's least share", ylabel="%", ylim=(0, 101))
    axes.grid(alpha=0.3)
    axes.legend()
    save(figure, path)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--tune", action="store_true")
    parser.add_argument("--ner", default="dslim/bert-base-NER")
    parser.add_argument("--cache", help="a folder to keep parses, candidates and the NER model's output in")
    args = parser.parse_args()
    sec, memory = args.data / "sec", Memory(args.cache, verbose=0)
    filings, seeds = (
        list(seedner.read_documents(sec / "filings")),
        list(seedner.read_seeds(sec / "seeds.csv")),
    )
    gold = development_set(sec) if args.tune else list(seedner.read_documents(sec / "merck-10q.jsonl"))

    # Parses and candidates depend on no setting or random state, so each is made once.
    parsed, candidates = cache(memory.cache(parse_texts)), cache(memory.cache(candidates_of_texts))
    for module in ("seedner.methods.grave.training_set", "seedner.methods.grave.linear_tagger"):
        patch(f"{module}.parse", lambda corpus, pipeline, *_: parsed(tuple(corpus.texts), pipeline)).start()
    patch("seedner.nn.mention_detection.find_candidates", lambda c, *_: candidates(tuple(c.texts))).start()

    def score(model: seedner.Model, given_mentions: bool = True, lexicon: bool = True) -> dict[str, Score]:
        return measure(gold, list(model.tag_documents(gold, given_mentions=given_mentions, lexicon=lexicon)))

    results, by_share = defaultdict(list), defaultdict(list)
    for state in range(args.states):
        task = make_task(filings, seeds, given=False, random_state=state)
        examples = TrainingSet(task, FeatureOptions())
        if args.tune:
            for options in GRID:
                own = {key: value for key, value in vars(options).items() if not hasattr(FeatureOptions, key)}
                results[str(own)].append(score(fitted(task, examples, options)))
            continue
        for share in SHARES:
            by_share[share].append(score(fitted(task, examples, pu.PuOptions(other_share=share)))["all"])
        plain = TrainingSet(task, FeatureOptions(pipeline=None))
        for name, options in (("pu", pu.PuOptions()), ("svm", svm.SvmOptions())):
            model = fitted(task, examples, options)
            results[name].append(score(model))
            results[f"{name}, no lexicon"].append(score(model, lexicon=False))
            results[f"{name}, no syntax"].append(score(fitted(task, plain, options)))
            results[f"{name}, finding its own mentions"].append(score(model, given_mentions=False))
    if not args.tune:
        results["match"].append(score(seedner.learn(filings, seeds, method="match")))
        stems = [replace(seed, name=without_legal_suffix(seed.name)) for seed in seeds]
        results["match, seeds without legal suffixes too"].append(
            score(seedner.learn(filings, seeds + stems, method="match"))
        )
        found = memory.cache(organisations)(tuple(document.text for document in gold), args.ner)
        results[args.ner].append(measure(gold, as_companies(gold, found)))
        plot_shares(by_share, args.figures / "grave-share.png")
        for share, runs in by_share.items():
            row(
                f"p = {share}",
                *(spread(100 * getattr(s, f) for s in runs) for f in ("precision", "recall", "f1")),
            )
    report(results)


if __name__ == "__main__":
    main()
