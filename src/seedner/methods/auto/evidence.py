"""All that the corpus says about its candidate names, whatever their labels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from seedner.features.boundaries import NEVER
from seedner.features.capitals import proper_words
from seedner.features.description import Description
from seedner.features.links import adapt_links
from seedner.features.spans import Spans, propose_spans
from seedner.features.surroundings import after_determiner, pattern_numbers
from seedner.features.views import describe_names
from seedner.learners.linear import Floats
from seedner.learners.neighbourhoods import Neighbourhoods, find_neighbourhoods
from seedner.learners.votes import Votes
from seedner.methods.auto.settings import AutoSettings
from seedner.methods.auto.shortening import clippings, shortenings, spell_out
from seedner.text.names import Names, group_names
from seedner.text.ranges import overlapping, rows_of, totals
from seedner.text.short_forms import find_abbreviations
from seedner.text.tokens import Indices

_LEAST_MASS = 0.3
"""A name shapes the space once its mentions' chances of being whole names add up to this."""
_MOST_MASS = 30
_SHORT_SHARE, _FULL_NAME_SHARE = 0.7, 0.8
"""How much of a short form's vector, and of an abbreviation's, comes from the names that it stands for."""


@dataclass(frozen=True)
class Evidence:
    """M candidate spans and the K names among them. "Turkey" and "turkey" are two names."""

    description: Description
    links: NDArray[np.floating]
    """(N + 1,) the boundary model's log odds, adapted to the corpus."""
    capitals: NDArray[np.floating]
    """(N,) the chance that a token is capitalised as a name is."""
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
    shortened: Indices
    """(B, 2) the same for single words that stand for a longer name."""
    neighbourhoods: Neighbourhoods


def gather_evidence(
    description: Description, sure: Indices, given: Indices | None, settings: AutoSettings, random_state: int
) -> Evidence:
    """The (S, 2) `sure` mentions are always candidates. `given` ones displace all that overlap them."""
    corpus, boundaries = description.corpus, description.boundaries
    links = adapt_links(description, collocations=settings.collocations)
    capitals = proper_words(description)
    short, full = (
        mentions[: None if settings.abbreviations else 0] for mentions in find_abbreviations(corpus)
    )
    spans = propose_spans(
        description, links, np.concatenate([sure, short, full, *([] if given is None else [given])])
    )
    if given is not None:
        spans = _with_given(spans, given)
    mentions = spans.mentions

    proper = totals(capitals > 0.5, mentions) > 0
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
    proper = pooling @ proper > 0.5
    shortened = np.zeros((0, 2), np.int64)
    if settings.abbreviations:
        whole = np.flatnonzero(proper[names.of_mention] & (chances > 0.5))
        nouns = mass * (pooling @ boundaries.parts[mentions[:, 1] - 1, 0] > 0.5)
        shortened = np.concatenate(
            [clippings(corpus, names, nouns, proper), shortenings(corpus, names, whole)]
        )
    vectors = spell_out(spell_out(vectors, shortened, _SHORT_SHARE), definitions, _FULL_NAME_SHARE)
    return Evidence(
        description,
        np.append(links, NEVER),
        capitals,
        spans,
        names,
        mass.astype(np.float32),
        weights,
        vectors,
        mention_vectors,
        proper,
        pooling @ boundaries.parts[mentions[:, 1] - 1, 1],
        pooling @ after_determiner(corpus, mentions) * mass / (mass + 1),
        np.array([spelling.count(" ") + 1 for spelling in names.spellings]),
        Votes.count(names.of_mention, pattern_numbers(corpus, mentions), chances),
        definitions,
        shortened,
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
