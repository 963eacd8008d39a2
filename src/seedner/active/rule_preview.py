"""What a rule would match in a model's documents, before it is added."""

from dataclasses import dataclass

import numpy as np

from seedner.active.entry_points import ModelOrFolder, as_model
from seedner.active.sentences import sentences_at
from seedner.formats.excerpts import Sentence
from seedner.model.lexicon import Lookup
from seedner.model.working_cache import read_corpus
from seedner.records import OTHER
from seedner.rules.decision_list import ARROW
from seedner.rules.rule_file import parse_rule
from seedner.text.names import group_names


@dataclass(frozen=True, kw_only=True)
class MatchedName:
    """A name that a rule matches."""

    name: str
    count: int
    label: str | None
    """The one that the lexicon gives it now."""
    sentence: Sentence


def preview(model: ModelOrFolder, rule: str) -> list[MatchedName]:
    """List the names that a line of `rules.txt`, or only its pattern, would match, commonest first."""
    model = as_model(model)
    parsed = parse_rule(rule.strip() if ARROW in rule else f"{rule.strip()} {ARROW} {OTHER}", model.labels)
    corpus, lookup = read_corpus(model.cache), Lookup(model.lexicon, model.labels)
    names = group_names(corpus, model.rule_matches(corpus, parsed))
    rows = np.unique(names.of_mention, return_index=True)[1]
    found = (
        MatchedName(
            name=name,
            count=count,
            label=None if (row := lookup.row_of(name)) is None else model.lexicon[row].label,
            sentence=sentence,
        )
        for name, count, sentence in zip(
            names.spellings, names.counts.tolist(), sentences_at(corpus, names.mentions[rows]), strict=True
        )
    )
    return sorted(found, key=lambda matched: -matched.count)
