"""All that a corpus says about its candidate names, whatever their labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from seedner.arrays import Floats, Indices, Mask, sigmoid
from seedner.methods.auto import relations
from seedner.methods.auto.span_embeddings import (
    NameEmbeddings,
    Projection,
    embed_names,
    fit_projection,
    mention_vectors,
)
from seedner.nn.featurizer import Featurizer, SpanFeatures, TokenFeatures
from seedner.nn.outputs import PROPER
from seedner.text.aliases import find_abbreviations
from seedner.text.names import Names, group_names
from seedner.text.ranges import rows_of, totals
from seedner.text.shapes import IN_LOWER_CASE, OPENS_SENTENCE, capitalised
from seedner.text.tokens import Corpus

_MOST_MASS = 30
_LEAST_LOWER_CASE = 0.35
"""In a sentence with a smaller share of words in lower case, as a heading is, a capital says nothing."""


@dataclass(frozen=True)
class Candidates:
    """M candidate spans and the K names among them. "Turkey" and "turkey" are two names."""

    corpus: Corpus
    spans: SpanFeatures
    names: Names
    proper: Mask
    """(K,) whether it has a capital that a plain word would not have."""
    pooling: sparse.csr_array
    """(K, M) each mention's share of its name."""
    mass: Floats
    """(K,) the expected number of mentions in which it is a whole name."""
    weights: Floats
    """(K,) how much each name counts: more if it is frequent, and little if it is mostly a fragment."""
    statistics: Floats
    """(K, S) what its counts and its mentions' forms say."""
    projection: Projection
    vectors: Floats
    """(M, d) each mention's own."""
    embeddings: NameEmbeddings
    overlaps: list[sparse.csr_array]
    neighbours: list[sparse.csr_array]
    """(K, K) averages over the few nearest names, and over more."""
    aliases: list[sparse.csr_array]
    """(K, K) from an abbreviation to its full name, back again, and from a word to the name it shortens."""
    spelling_groups: Indices
    context_groups: Indices


def find_candidates(
    featurizer: Featurizer, tokens: TokenFeatures, listed: Indices, given: Indices | None = None
) -> Candidates:
    """The (S, 2) `listed` mentions are always candidates, and `given` ones displace all that overlap them."""
    corpus = tokens.corpus
    short, full = find_abbreviations(corpus)
    spans = featurizer.spans(tokens, np.concatenate([listed, short, full]), given)
    proper = totals(_telling_capitals(tokens), spans.mentions) > 0
    names = group_names(corpus, spans.mentions, proper)
    exact = spans.exact
    mass = np.bincount(names.of_mention, exact).astype(np.float32)
    pooling = sparse.csr_array((exact / mass[names.of_mention], (names.of_mention, np.arange(len(exact)))))
    weights = np.minimum(mass, np.sqrt(mass.clip(max=_MOST_MASS)))

    defined = np.column_stack([rows_of(short, spans.mentions), rows_of(full, spans.mentions)])
    definitions = relations.pair_matrix(names.of_mention[defined[(defined >= 0).all(1)]], len(names))
    aliases = [
        relations.averaging(definitions),
        relations.averaging(sparse.csr_array(definitions.T)),
        relations.shortenings(corpus, names, proper & (exact > 0.5)),
    ]
    projection = fit_projection(tokens, spans)
    reduced = projection(tokens.vectors)
    embeddings = embed_names(featurizer.network, reduced, tokens, spans, pooling, weights, aliases[0])
    rows, cosines = relations.nearest_names(embeddings.joint, weights)
    strengths = (weights[rows] * (cosines > -1) * np.exp(5 * cosines)).astype(np.float32)
    overlaps, contexts = relations.overlaps(spans.mentions), relations.context_groups(corpus, spans.mentions)
    of_mentions = np.column_stack([spans.form, proper, *(np.minimum(own @ exact, 2) for own in overlaps)])
    statistics = [
        pooling @ of_mentions.astype(np.float32),
        _counts(corpus, names, mass, pooling, contexts),
        *(alias.sum(1) for alias in aliases),
        cosines.max(1),
        np.median(cosines, axis=1),
    ]
    return Candidates(
        corpus,
        spans,
        names,
        pooling @ proper > 0.5,
        pooling,
        mass,
        weights,
        np.column_stack(statistics).astype(np.float16),
        projection,
        mention_vectors(reduced, spans),
        embeddings,
        overlaps,
        [relations.neighbour_graph(rows[:, :count], strengths[:, :count]) for count in (6, None)],
        aliases,
        relations.spelling_groups(corpus, names),
        contexts,
    )


def _telling_capitals(tokens: TokenFeatures) -> Mask:
    """Mark the (N,) capitals that are a name's. Where any word would have one, its other uses decide."""
    shapes, words = tokens.shapes, tokens.corpus.word_numbers
    capital = capitalised(shapes)
    telling = (shapes[:, OPENS_SENTENCE] == 0) & (shapes[:, IN_LOWER_CASE] > _LEAST_LOWER_CASE)
    upper, lower = (np.bincount(words, own)[words] for own in (capital & telling, ~capital))
    return np.asarray(
        capital & (telling | (upper + sigmoid(tokens.logits[:, PROPER]) > (upper + lower + 1) / 2))
    )


def _counts(
    corpus: Corpus, names: Names, mass: Floats, pooling: sparse.csr_array, contexts: Indices
) -> Floats:
    """Say how common each name is, how tightly its words keep together, and how varied its neighbours are."""
    counts, words = names.counts[names.of_mention], corpus.word_numbers
    at_edges = np.bincount(words)[words[names.mentions - np.array([0, 1])]]
    # A fragment nearly always has the same word beside it.
    repeats = []
    for context in contexts:
        _, pairs, together = np.unique(
            names.of_mention << 32 | context, return_inverse=True, return_counts=True
        )
        repeats.append((together[pairs] - 1) / counts)
    of_mentions = np.column_stack([counts[:, None] / at_edges, np.log(at_edges / len(words)) / 4, *repeats])
    return np.column_stack([pooling @ of_mentions, np.log(names.counts), mass / names.counts])
