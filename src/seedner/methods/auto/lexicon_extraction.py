"""The names worth listing, best first."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from seedner.arrays import Floats, Indices
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.scoring import NameScores
from seedner.model.lexicon import Entry
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.matching import Matcher, name_key
from seedner.text.names import count_spellings
from seedner.text.ranges import rows_of
from seedner.text.spans import Spans
from seedner.text.tokens import Corpus

_LEAST_AGREEMENT = 0.5
_CONTRAST = 2.0
_ONE_MEANING = 0.9
"""A surname that several people share is the short form of none."""


def extract_lexicon(
    candidate_names: Candidates, name_scores: NameScores, tagged: Spans, labels: Sequence[str]
) -> list[Entry]:
    """A name is listed if its own scores and the tagger's reading of most of its mentions agree."""
    names, spans = candidate_names.names, candidate_names.spans
    best = name_scores.of_names.argmax(1)
    rows = rows_of(tagged.mentions, spans.mentions)
    agrees = (rows >= 0) & (tagged.labels == best[names.of_mention[rows]])
    found, rows = names.of_mention[rows[agrees]], rows[agrees]
    times = np.bincount(found, minlength=len(names))
    fits = spans.opens * spans.closes
    # Mentions that the tagger left out count against a name as far as they looked whole.
    missed = np.bincount(names.of_mention, fits) - np.bincount(found, fits[rows], len(names))
    agreement = times / np.maximum(times + missed, 1)
    edges = np.bincount(found, fits[rows], len(names)) / np.maximum(times, 1)

    lead = _lead(name_scores.of_names, best)
    if len(labels) > 1:
        lead += _CONTRAST * _lead(name_scores.contrast[:, :-1], best.clip(max=len(labels) - 1))
    scores = expit(1.2 * lead + 0.15 * np.log(np.maximum(times, 1)) + 1.2 * edges - 1.7) * agreement
    listed = np.flatnonzero((best < len(labels)) & (agreement > _LEAST_AGREEMENT))
    entries: dict[str, Entry] = {}
    for row in listed[np.argsort(-scores[listed], kind="stable")]:
        name = names.spellings[row]
        entries.setdefault(
            name_key(name), Entry(name, labels[best[row]], float(scores[row]), int(times[row]))
        )
    return list(entries.values())


def _lead(scores: Floats, columns: Indices) -> Floats:
    """(K,) how far each row's given column lies above its best other one."""
    own = np.arange(scores.shape[1]) == columns[:, None]
    return np.asarray(scores[own] - np.where(own, -np.inf, scores).max(1))


def count_mentions(
    entries: Sequence[Entry], seeds: Sequence[str], corpus: Corpus, given: Indices | None
) -> list[Entry]:
    """With each name's matches in the whole corpus, those inside a longer name aside."""
    matcher = Matcher([*(entry.name for entry in entries), *seeds])
    spellings = count_spellings(matcher, corpus, given)
    return [
        replace(entry, count=max(spellings[row].total(), entry.count)) for row, entry in enumerate(entries)
    ]


def rows_by_name(candidate_names: Candidates, names: Sequence[str]) -> dict[str, int]:
    """The row in the candidate_names of each of the names that is a candidate."""
    rows = {name_key(name): row for row, name in reversed(list(enumerate(candidate_names.names.spellings)))}
    return {name: rows[key] for name in names if (key := name_key(name)) in rows}


def short_forms(candidate_names: Candidates, name_scores: NameScores, names: Sequence[str]) -> dict[str, str]:
    """Each word that stands for one longer name, each name without its legal form, and each abbreviation."""
    spellings, labels = candidate_names.names.spellings, name_scores.of_names.argmax(1)
    pairs, counts = np.unique(candidate_names.shortened, axis=0, return_counts=True)
    short, full = pairs.T
    sure = (counts > _ONE_MEANING * np.bincount(short, counts)[short]) & (labels[short] == labels[full])
    forms = {spellings[short]: spellings[full] for short, full in pairs[sure]}
    forms |= {stem: name for name in reversed(names) if (stem := without_legal_suffix(name)) != name}
    pairs, counts = np.unique(candidate_names.definitions, axis=0, return_counts=True)
    return forms | {
        spellings[short]: spellings[full] for short, full in pairs[np.argsort(counts, kind="stable")]
    }
