"""Grave's (2014) strongest baseline: a linear SVM that takes unlabelled mentions for cheap negatives."""

from dataclasses import dataclass, field

from scipy import sparse

from seedner.methods.grave.biased_svm import fit_svm
from seedner.methods.grave.training_set import FeatureOptions, TrainingSet
from seedner.methods.options import parse_options, within
from seedner.methods.task import Learned, Task


@dataclass(frozen=True, kw_only=True)
class SvmOptions(FeatureOptions):
    """The settings of `svm`."""

    cost: float = field(default=6.0, metadata=within(1e-9))
    """C for an unlabelled mention, times the number of mentions."""
    positive_weight: float = field(default=3.0, metadata=within(1e-9))
    """What a label's seed matches cost together, as a multiple of all other mentions."""


def learn(task: Task) -> Learned:
    """Fit one SVM a label on Grave's features."""
    options = parse_options(SvmOptions, task.settings.options)
    return fit(TrainingSet(task, options), len(task.labels), options)


def fit(examples: TrainingSet, label_count: int, options: SvmOptions) -> Learned:
    """The model for one choice of the costs."""
    classes = sparse.csr_array(examples.classes)[examples.names.of_mention]
    weights, intercept = fit_svm(
        sparse.hstack([examples.cues, classes], format="csr"),
        examples.labels,
        label_count,
        cost=options.cost,
        positive_weight=options.positive_weight,
    )
    # Margins run from -1 to 1, and the tagger's scores from 0 to 1.
    return examples.learned(weights / 2, (intercept + 1) / 2)
