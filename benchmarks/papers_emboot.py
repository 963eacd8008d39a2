"""The Emboot paper's experiments and figures. Run: python benchmarks/papers_emboot.py DATA_FOLDER"""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from common import arguments, make_task, row, save, spread
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

import seedner
from seedner.methods.emboot.emboot import Emboot, EmbootOptions
from seedner.methods.emboot.epb import Epb, EpbOptions
from seedner.methods.emboot.pmi import Pmi
from seedner.methods.emboot.pools import PoolOptions, Pools
from seedner.methods.emboot.promotion import UNPOOLED, best_by_label
from seedner.methods.emboot.propagation import Propagation, PropagationOptions
from seedner.methods.options import parse_options
from seedner.rules.decision_list import DecisionList

SETS = {
    "conll03": ("expansion/conll03/gold.jsonl", "expansion/conll03/seeds.json"),
    "ontonotes": ("expansion/ontonotes/gold.jsonl", "expansion/ontonotes/seeds.json"),
    "dev": ("ner/conll03/dev.jsonl", "expansion/conll03/seeds.json"),
}
METHODS = {
    "emboot": (Emboot, EmbootOptions),
    "epb": (Epb, EpbOptions),
    "pmi": (lambda pools, _: Pmi(pools), PoolOptions),
    "propagation": (Propagation, PropagationOptions),
}
PICTURED_ROUNDS = (0, 5, 10)


@dataclass
class Run:
    """After each round, the number of names and their precision, without the seeds."""

    truth: np.ndarray
    labels: list[str]
    pools: list[tuple[int, float]] = field(default_factory=list)
    rules: list[tuple[int, float]] = field(default_factory=list)
    patterns_used: np.ndarray | None = None
    """For each name that the last decision list ranks highest, how many rules of its label match it."""
    vectors: dict[int, np.ndarray] = field(default_factory=dict)


def run(method: str, documents: list, seeds: list, random_state: int, settings: dict[str, str]) -> Run:
    start, kind = METHODS[method]
    options = parse_options(kind, settings)
    task = make_task(documents, seeds, given=True, random_state=random_state)
    pools = Pools(task, options)
    names, learnable = pools.names, pools.of_name == UNPOOLED
    votes = np.zeros((len(names), len(task.labels)))
    carried = [task.labels.index(span.label) for document in documents for span in document.spans]
    np.add.at(votes, (names.of_mention, carried), 1)
    result = Run(votes.argmax(axis=1), task.labels)
    bootstrapper = start(pools, options)
    for done in range(1, options.rounds + 1):
        if method == "emboot" and done - 1 in PICTURED_ROUNDS:
            result.vectors[done - 1] = bootstrapper.name_vectors.copy()
        bootstrapper.grow()
        added = np.flatnonzero(learnable & (pools.of_name != UNPOOLED))
        result.pools.append((len(added), 100 * np.mean(pools.of_name[added] == result.truth[added])))
        if method not in ("emboot", "epb"):
            continue
        # The rules alone rank the names, and each label takes as many as its pool was allowed.
        rules = pools.rules(bootstrapper.rule_weights())
        scores, fired = DecisionList(rules, task.labels).score(task.corpus, names.mentions, names.of_mention)
        top = np.concatenate(
            best_by_label(scores, learnable & scores.any(axis=1), done * options.names_per_round)
        )
        predicted = scores[top].argmax(axis=1)
        result.rules.append((len(top), 100 * np.mean(predicted == result.truth[top])))
        said = np.array([task.labels.index(rule.label) for rule in rules], np.int64)[fired[:, 1]]
        agreeing = fired[said == scores.argmax(axis=1)[fired[:, 0]], 0]
        result.patterns_used = np.bincount(agreeing, minlength=len(scores))[top]
    return result


def plot_curves(curves: dict[str, list], title: str, path: Path) -> None:
    figure = Figure((6.4, 4))
    axes = figure.subplots()
    for name, runs in curves.items():
        points = np.array(runs)
        counts, precisions = points.mean(axis=0).T
        colour = f"C{list(METHODS).index(name.split()[0])}"
        axes.plot(counts, precisions, "--" if "rules" in name else "-", color=colour, label=name)
        axes.fill_between(
            counts, points[..., 1].min(axis=0), points[..., 1].max(axis=0), color=colour, alpha=0.12, lw=0
        )
    axes.set(title=title, xlabel="Names added", ylabel="Precision (%)", ylim=(0, 101))
    axes.grid(alpha=0.3)
    axes.legend(ncols=3, fontsize="small")
    save(figure, path)


def plot_embeddings(result: Run, path: Path) -> None:
    figure = Figure((11, 3.6))
    shown = np.random.default_rng(0).permutation(len(result.truth))[:2000]
    panels = figure.subplots(1, len(result.vectors), squeeze=False)[0]
    for axes, (done, vectors) in zip(panels, result.vectors.items(), strict=True):
        points = TSNE(metric="cosine", random_state=0).fit_transform(vectors[shown])
        for number, label in enumerate(result.labels):
            axes.scatter(*points[result.truth[shown] == number].T, s=5, lw=0, label=label)
        axes.set(title=f"Round {done}", xticks=[], yticks=[])
    panels[0].legend(markerscale=3, fontsize="small", loc="lower left")
    save(figure, path)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=["conll03", "ontonotes"])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a method's setting")
    args = parser.parse_args()
    settings = dict(setting.split("=", 1) for setting in args.set)
    row("Set", "Method", "Precision", "Names")
    for name in args.sets:
        gold, listed = (args.data / path for path in SETS[name])
        documents, seeds = list(seedner.read_documents(gold)), list(seedner.read_seeds(listed))
        curves = defaultdict(list)
        for method in args.methods:
            # On given mentions, only Emboot draws random numbers.
            states = range(args.states if method == "emboot" else 1)
            runs = [run(method, documents, seeds, state, settings) for state in states]
            curves[method] = [result.pools for result in runs]
            if runs[0].rules:
                curves[f"{method} rules"] = [result.rules for result in runs]
            for system in (system for system in curves if system.split()[0] == method):
                counts, precisions = zip(*(curve[-1] for curve in curves[system]), strict=True)
                row(name, system, spread(precisions), spread(counts, 0))
            if method == "emboot":
                for title, (least, most) in {
                    "1 or 2": (1, 2),
                    "at most 5": (1, 5),
                    "10 or more": (10, np.inf),
                }.items():
                    shares = (np.mean((least <= r.patterns_used) & (r.patterns_used <= most)) for r in runs)
                    row(name, f"predictions by {title} patterns", spread(100 * share for share in shares), "")
                if name == "conll03":
                    plot_embeddings(runs[0], args.figures / "emboot-embeddings.png")
        plot_curves(curves, name, args.figures / f"emboot-{name}.png")


if __name__ == "__main__":
    main()
