"""Grave's (2014) method: label all mentions and fit a classifier jointly, with OTHER's share held up."""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator

from seedner.methods.grave.solver import UNLABELLED, solve_pu
from seedner.methods.grave.training_set import FeatureOptions, TrainingSet
from seedner.methods.options import parse_options, within
from seedner.methods.task import Learned, Task

_OTHER_AMONG_UNMATCHED = 0.7


@dataclass(frozen=True, kw_only=True)
class PuOptions(FeatureOptions):
    """The settings of `pu`."""

    other_share: float | None = field(default=None, metadata=within(0, 1))
    """p, OTHER's least share of all mentions. By default, 70% of those that no label's seed matches."""
    ridge: float = field(default=1.5e-3, metadata=within(1e-9))
    """λ, per mention."""
    seed_share: float = field(default=1.0, metadata=within(0, 1))
    """Z, as the least share of a label's seed matches that keep it. Below 1, a seed may be ambiguous."""
    tolerance: float = field(default=1e-3, metadata=within(0))
    """The duality gap to stop at, as a share of the objective."""
    max_steps: int = field(default=5000, metadata=within(1))


def learn(task: Task) -> Learned:
    """Solve the convex relaxation on Grave's features."""
    options = parse_options(PuOptions, task.settings.options)
    examples = TrainingSet(task, options)
    task.progress("Solving", 0, 1)
    learned = fit(examples, len(task.labels), options)
    task.progress("Solving", 1, 1)
    return learned


def fit(examples: TrainingSet, label_count: int, options: PuOptions) -> Learned:
    """The model for one choice of the solver's settings."""
    labels, names = examples.labels, examples.names
    matched = np.bincount(labels[labels != UNLABELLED], minlength=label_count + 1)[:label_count]
    share = options.other_share
    if share is None:
        share = _OTHER_AMONG_UNMATCHED * (1 - matched.sum() / len(labels))
    # Mentions share their name's classes, so the dense block is kept as a product, one row a name.
    of_mention = sparse.eye_array(len(names), dtype=np.float32, format="csr")[names.of_mention]
    fixed = options.seed_share == 1
    solution = solve_pu(
        [examples.cues, aslinearoperator(of_mention) @ aslinearoperator(examples.classes)],
        labels,
        label_count,
        other_share=share,
        ridge=options.ridge * len(labels),
        at_least=None if fixed else options.seed_share * matched,
        tolerance=options.tolerance,
        max_steps=options.max_steps,
    )
    learned = examples.learned(solution.weights, solution.intercept, fixed=fixed)
    if options.other_share is None:
        learned.notes.append(
            f"OTHER was given at least {share:.0%} of the mentions; "
            "set other_share higher for precision, or lower for recall"
        )
    if not solution.converged:
        learned.notes.append(
            f"the solver stopped after {solution.steps} steps with a duality gap of {solution.gap:.3g}; "
            "raise max_steps or ridge"
        )
    return learned
