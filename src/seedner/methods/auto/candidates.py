"""All that the corpus says about its candidate names, whatever their labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.alias_vectors import clippings, shortenings, spell_out
from seedner.methods.auto.capitals import proper_words
from seedner.methods.auto.clusters import Clusters, cluster_names
from seedner.methods.auto.context_features import after_determiner, pattern_numbers
from seedner.methods.auto.continuations import adapt_links
from seedner.methods.auto.hyperparameters import AutoSettings
from seedner.methods.auto.pattern_votes import Votes
from seedner.methods.auto.span_embeddings import describe_names
from seedner.methods.auto.span_enumeration import CandidateSpans, propose_spans
from seedner.nn.boundary_model import NEVER
from seedner.nn.featurizer import TokenFeatures
from seedner.text.aliases import find_abbreviations
from seedner.text.names import Names, group_names
from seedner.text.ranges import overlapping, rows_of, totals

_LEAST_MASS = 0.3
"""A name shapes the space once its mentions' probabilities of being whole names add up to this."""
_MOST_MASS = 30
_SHORT_SHARE, _FULL_NAME_SHARE = 0.7, 0.8
"""How much of a short form's vector, and of an abbreviation's, comes from the names that it stands for."""


@dataclass(frozen=True)
class Candidates:
    """M candidate spans and the K names among them. "Turkey" and "turkey" are two names."""

    description: TokenFeatures
    links: Floats
    """(N + 1,) the boundary model's logits, adapted to the corpus."""
    capitals: Floats
    """(N,) the chance that a token is capitalised as a name is."""
    spans: CandidateSpans
    names: Names
    mass: Floats
    """(K,) the expected number of mentions in which it is a whole name."""
    weights: Floats
    """(K,) how much each name counts: more if it is frequent, and 0 if it is only ever a fragment."""
    vectors: Floats
    """(K, d)"""
    mention_vectors: Floats
    """(M, d)"""
    proper: Mask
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
    neighbourhoods: Clusters


def find_candidate_names(
    description: TokenFeatures,
    sure: Indices,
    given: Indices | None,
    settings: AutoSettings,
    random_state: int,
) -> Candidates:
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
    probabilities = spans.opens * spans.closes + 1e-3
    mass = np.bincount(names.of_mention, probabilities)
    shares = (probabilities / mass[names.of_mention]).astype(np.float32)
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
        whole = np.flatnonzero(proper[names.of_mention] & (probabilities > 0.5))
        nouns = mass * (pooling @ boundaries.parts[mentions[:, 1] - 1, 0] > 0.5)
        shortened = np.concatenate(
            [clippings(corpus, names, nouns, proper), shortenings(corpus, names, whole)]
        )
    vectors = spell_out(spell_out(vectors, shortened, _SHORT_SHARE), definitions, _FULL_NAME_SHARE)
    return Candidates(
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
        Votes.count(names.of_mention, pattern_numbers(corpus, mentions), probabilities),
        definitions,
        shortened,
        cluster_names(vectors, weights, random_state),
    )


def _with_given(spans: CandidateSpans, given: Indices) -> CandidateSpans:
    """The other candidates stay: they show what is not a name."""
    is_given = rows_of(spans.mentions, np.unique(given, axis=0)) >= 0
    keep = is_given | ~overlapping(spans.mentions, given)
    return CandidateSpans(
        spans.mentions[keep],
        np.where(is_given, 1, spans.opens)[keep],
        np.where(is_given, 1, spans.closes)[keep],
    )
