"""Every method, and every kind of saved tagger. To add one, add it here and to `settings.Method`.

Each is imported when it is first used, so that no command waits for another method's libraries.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from seedner.methods import match
from seedner.methods.task import Learned, Task
from seedner.model import fast_tagger, rule_tagger
from seedner.model.migration import format_1_taggers
from seedner.model.parts import Rebuild
from seedner.model.tagger import Tagger, TaggerState
from seedner.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Learner:
    """What the driver needs to know of a method."""

    learn: Callable[[Task], Learned]
    most_tokens: int | None = None
    """How much text it learns from; `None` if it weighs every mention, and so holds the whole corpus."""
    needs_mentions: bool = True
    """Whether a seed must occur in the corpus."""


def find_learner(settings: Settings) -> Learner:
    if settings.method == "match":
        return Learner(learn=match.learn, most_tokens=0, needs_mentions=False)
    if settings.method == "auto":
        from seedner.methods.auto import pipeline

        return Learner(learn=pipeline.learn, most_tokens=pipeline.most_tokens(settings))
    if settings.method in ("pu", "svm"):
        from seedner.methods.grave import pu, svm

        return Learner(learn=(pu if settings.method == "pu" else svm).learn)
    from seedner.methods.emboot import emboot, epb, pmi, propagation

    modules = {"emboot": emboot, "epb": epb, "pmi": pmi, "propagation": propagation}
    return Learner(learn=modules[settings.method].learn)


def _rebuild(kind: str, state: TaggerState) -> Tagger:
    if kind == "spans":
        from seedner.methods.auto import accurate_tagger

        return accurate_tagger.from_state(state)
    if kind == "bootstrap":
        from seedner.methods.emboot import promotion_tagger

        return promotion_tagger.from_state(state)
    if kind == "linear":
        from seedner.methods.grave import linear_tagger

        return linear_tagger.from_state(state)
    return (fast_tagger if kind == "words" else rule_tagger).from_state(state)


TAGGERS: dict[str, Rebuild] = {
    **{kind: partial(_rebuild, kind) for kind in ("spans", "words", "bootstrap", "linear", "rules")},
    "neural": format_1_taggers.WindowTagger,
    "fast": format_1_taggers.read_fast,
}
"""By the `Tagger.kind` that a manifest holds. Those are part of the saved format, and never change."""
