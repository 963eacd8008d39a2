"""All that the corpus says about its candidate names, whatever their labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seedner.features.boundaries import NEVER
from seedner.features.description import Description
from seedner.features.shapes import capitalised
from seedner.features.spans import Spans, collocation_bonus, propose_spans, without_honorifics
from seedner.features.surroundings import after_determiner, pattern_numbers
from seedner.features.views import describe_names
from seedner.learners.linear import Floats, unit_rows
from seedner.learners.neighbourhoods import Neighbourhoods, find_neighbourhoods
from seedner.learners.votes import Votes
from seedner.methods.auto.settings import AutoSettings
from seedner.text.names import Names, group_names
from seedner.text.ranges import overlapping, rows_of, totals
from seedner.text.short_forms import find_abbreviations, find_shortenings
from seedner.text.tokens import Indices

_LEAST_MASS = 0.3
"""A name shapes the space once its mentions' chances of being whole names add up to this."""
_MOST_MASS = 30
_SHORTENED = 0.6
_SHORT_SHARE = 0.6
_FULL_NAME_SHARE = 0.8
"""How much of an abbreviation's vector comes from the names that it stands for."""


@dataclass(frozen=True)
class Evidence:
    """M candidate spans and the K names among them. "Turkey" and "turkey" are two names."""

    description: Description
    links: NDArray[np.floating]
    """(N + 1,) the boundary model's log odds, adapted to the corpus."""
    spans: Spans
    names: Names
    mass: Floats
    """(K,) the expected number of mentions in which it is a whole name."""
    weights: Floats
    """(K,) how much each name counts: more if it is frequent, and 0 if it is only ever a fragment."""
    vectors: Floats
    """(K, d)"""
    mention_vectors: Floats
    """(M, d)"""
    proper: NDArray[np.bool_]
    """(K,) whether it is capitalised as a name is."""
    adjectival: Floats
    """(K,) the chance that it ends in an adjective."""
    determined: Floats
    """(K,) the share of its mentions that follow a word such as "the"."""
    lengths: Indices
    """(K,) its number of words."""
    votes: Votes
    definitions: Indices
    """(A, 2) abbreviations and their full names, as names' numbers, once for each time they are defined."""
    neighbourhoods: Neighbourhoods


def gather_evidence(
    description: Description, sure: Indices, given: Indices | None, settings: AutoSettings, random_state: int
) -> Evidence:
    """The (S, 2) `sure` mentions are always candidates. `given` ones displace all that overlap them."""
    corpus, boundaries = description.corpus, description.boundaries
    links = without_honorifics(
        corpus, boundaries.links + settings.collocations * collocation_bonus(description)
    )
    short, full = (
        mentions[: None if settings.abbreviations else 0] for mentions in find_abbreviations(corpus)
    )
    spans = propose_spans(
        description, links, np.concatenate([sure, short, full, *([] if given is None else [given])])
    )
    if given is not None:
        spans = _with_given(spans, given)
    mentions = spans.mentions

    proper = totals(capitalised(description.tokens.extras) * boundaries.named, mentions) > 0.5
    names = group_names(corpus, mentions, proper)
    chances = spans.opens * spans.closes + 1e-3
    mass = np.bincount(names.of_mention, chances)
    shares = (chances / mass[names.of_mention]).astype(np.float32)
    pooling = sparse.csr_array((shares, (names.of_mention, np.arange(len(mentions)))))
    weights = np.where(mass >= min(_LEAST_MASS, mass.max()), np.sqrt(mass.clip(max=_MOST_MASS)), 0).astype(
        np.float32
    )
    vectors, mention_vectors = describe_names(description, mentions, pooling, weights)

    defined = np.column_stack([rows_of(short, mentions), rows_of(full, mentions)])
    definitions = names.of_mention[defined[(defined >= 0).all(1)]]
    whole = np.flatnonzero(proper & (chances > 0.5))
    shortenings = names.of_mention[whole[find_shortenings(corpus, mentions[whole])]]
    # A word that often stands alone with no longer name before it, as "Chicago" does, is its own name.
    shortened = np.bincount(shortenings[:, 0], minlength=len(names)) / np.bincount(
        names.of_mention[whole], minlength=len(names)
    ).clip(1)
    shortenings = shortenings[(shortened[shortenings[:, 0]] > _SHORTENED) & settings.abbreviations]
    vectors = _spell_out(_spell_out(vectors, shortenings, _SHORT_SHARE), definitions, _FULL_NAME_SHARE)
    return Evidence(
        description,
        np.append(links, NEVER),
        spans,
        names,
        mass.astype(np.float32),
        weights,
        vectors,
        mention_vectors,
        pooling @ proper > 0.5,
        pooling @ boundaries.parts[mentions[:, 1] - 1, 1],
        pooling @ after_determiner(corpus, mentions) * mass / (mass + 1),
        np.array([spelling.count(" ") + 1 for spelling in names.spellings]),
        Votes.count(names.of_mention, pattern_numbers(corpus, mentions), chances),
        definitions,
        find_neighbourhoods(vectors, weights, random_state),
    )


def _with_given(spans: Spans, given: Indices) -> Spans:
    """The other candidates stay: they show what is not a name."""
    is_given = rows_of(spans.mentions, np.unique(given, axis=0)) >= 0
    keep = is_given | ~overlapping(spans.mentions, given)
    return Spans(
        spans.mentions[keep],
        np.where(is_given, 1, spans.opens)[keep],
        np.where(is_given, 1, spans.closes)[keep],
    )


def _spell_out(vectors: Floats, definitions: Indices, share: float) -> Floats:
    """To an encoder, all acronyms look alike. What one stands for tells them apart."""
    meanings = np.zeros_like(vectors)
    np.add.at(meanings, definitions[:, 0], vectors[definitions[:, 1]])
    return unit_rows((1 - share) * vectors + share * unit_rows(meanings))
