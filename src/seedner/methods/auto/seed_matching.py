"""Which of the corpus's names the seeds stand for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from seedner.arrays import Floats, Indices, Mask
from seedner.methods.auto.candidates import Candidates
from seedner.methods.auto.pu_propensity import trust
from seedner.methods.auto.seed_outliers import find_outliers
from seedner.records import OTHER, Seed
from seedner.text.aliases import looks_like_acronym
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.matching import Matcher, name_key

_DOMINANT = 0.8
"""A label is one of proper names, or of common nouns, if this share of its seeds occur as such."""
_MOST_TRUST = (0, 32, 100, 300), (0, 0.85, 0.87, 1)
"""By the number of seeds that occur. Trusted in full, a few dozen would be fitted as the whole label."""
_FEW_ACRONYMS = 0.04
_TITLED = regex.compile(r"\b\p{Lu}\p{Ll}{3}")


@dataclass(frozen=True)
class SeedNames:
    """The seeds among K names."""

    labels: Indices
    """(K,) a label's number, the number of labels for OTHER, or -1 for a name that is no seed."""
    typical: Mask
    """(K,) whether it shows what its label's names are like. An answer was picked for being doubtful."""
    exact: Mask
    """(K,) whether it is an answer, or a seed of OTHER."""
    homonyms: dict[str, int]
    """The key and label of each seed that the corpus also uses in another case, as "turkey" for "Turkey"."""
    proper_labels: list[int]
    """The labels whose seeds are proper names."""
    trusted: Floats
    """(labels,) from 0 to 1: how far the gaps in a label's list count."""
    without_acronyms: Floats
    """(labels,) from 0 to 1: how far a label's whole list of seeds shows that it has none."""
    doubted: dict[int, int]
    """The row of each seed that is unlike the rest of its label, and the label that it looks like."""


def find_examples(
    candidate_names: Candidates, seeds: Sequence[Seed], labels: Sequence[str], answered: int = 0
) -> SeedNames:
    """A seed also stands for its name without a legal form, where the corpus writes that as a name.

    The last `answered` of the seeds are answers.
    """
    numbers = {label: number for number, label in enumerate([*labels, OTHER])}
    spellings, proper = candidate_names.names.spellings, candidate_names.proper
    found = _look_up([(seed.name, numbers[seed.label]) for seed in seeds], spellings)
    stems = [(without_legal_suffix(seed.name), numbers[seed.label]) for seed in seeds]
    stems = [stem for stem, seed in zip(stems, seeds, strict=True) if stem[0] != seed.name]
    if stems:
        found = np.where((found == -1) & proper, _look_up(stems, spellings), found)
    found = found.clip(min=-1)
    exact = found == len(labels)
    if answered:
        exact |= _look_up([(seed.name, 0) for seed in seeds[-answered:]], spellings) == 0

    homonyms: dict[str, int] = {}
    proper_labels = []
    for label in np.intersect1d(found, np.arange(len(labels))).tolist():
        rows = np.flatnonzero(found == label)
        keys = [name_key(spellings[row]) for row in rows]
        _, of_row = np.unique(keys, return_inverse=True)
        counts = candidate_names.names.counts[rows]
        mostly_proper = np.bincount(of_row, counts * proper[rows]) > np.bincount(of_row, counts) / 2
        if mostly_proper.mean() >= _DOMINANT:
            odd = ~proper[rows] & np.array([spellings[row].islower() for row in rows]) & mostly_proper[of_row]
            if _are_proper_names([spellings[row] for row in rows[proper[rows] == mostly_proper[of_row]]]):
                proper_labels.append(label)
        else:
            odd = proper[rows] & (mostly_proper.mean() <= 1 - _DOMINANT) & ~mostly_proper[of_row]
        found[rows[odd]] = -1
        homonyms |= {key: label for key, is_odd in zip(keys, odd, strict=True) if is_odd}
    typical = (found >= 0) & (found < len(labels)) & ~(exact & np.isin(found, found[~exact]))
    exact &= ~typical & (found >= 0)
    doubted = find_outliers(candidate_names, np.where(typical, found, -1), len(labels))
    typical[list(doubted)] = False

    listed = np.array([numbers[seed.label] for seed in seeds])
    acronyms = np.bincount(listed, [looks_like_acronym(seed.name) for seed in seeds], len(labels))
    rarity = 1 - acronyms / np.bincount(listed, minlength=len(labels)).clip(1) / _FEW_ACRONYMS
    trusted = trust(listed, len(labels))[: len(labels)]
    without_acronyms = trusted * rarity.clip(0)[: len(labels)]
    # However long a list is, its gaps show little if few of its names occur.
    occurring = np.bincount(found[typical], minlength=len(labels))
    trusted = np.minimum(trusted, np.interp(occurring, *_MOST_TRUST)).astype(np.float32)
    return SeedNames(found, typical, exact, homonyms, proper_labels, trusted, without_acronyms, doubted)


def _are_proper_names(spellings: Sequence[str]) -> bool:
    """Acronyms also stand for common nouns, and "Crohn disease" is one, for all its capital."""
    common = np.mean([spelling.split()[-1].islower() for spelling in spellings])
    titled = np.mean([_TITLED.search(spelling) is not None for spelling in spellings])
    return bool(common < 1 - _DOMINANT - 0.01 < titled)


def _look_up(listed: Sequence[tuple[str, int]], spellings: Sequence[str]) -> Indices:
    """(K,) the listed label of each spelling: -1 if it is not listed, and -2 if it has two."""
    matcher = Matcher(name for name, _ in listed)
    labels: dict[int | None, int] = {None: -1}
    for first, (_, label) in zip(matcher.firsts, listed, strict=True):
        labels[first] = label if labels.get(first, label) == label else -2
    return np.array([labels[matcher.lookup(spelling)] for spelling in spellings], np.int64)
