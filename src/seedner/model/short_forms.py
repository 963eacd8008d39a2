"""Which of the short forms that a method found are sure enough to be counted under their full names."""

from collections import Counter
from collections.abc import Mapping, Sequence

from seedner.model.lexicon import Entry
from seedner.text.legal_forms import without_legal_suffix
from seedner.text.matching import name_key, tidy_name

_MOST_USES = 4
"""How many times as often as its full name one word may occur, and still stand for it."""


def sure_short_forms(found: Mapping[str, str], lexicon: Sequence[Entry]) -> dict[str, str]:
    """Keep abbreviations, names without their legal forms, and words that only one longer name has."""
    if not found:
        return {}
    full_names = {name_key(short): tidy_name(full) for short, full in found.items()}
    listed = {name_key(entry.name): entry for entry in lexicon}
    edges = Counter(word for key in listed if len(words := key.split()) > 1 for word in {words[0], words[-1]})
    sure = {}
    for entry in lexicon:
        if entry.origin != "learned" or not (full := full_names.get(key := name_key(entry.name))):
            continue
        longer, words = listed.get(name_key(full)), full.split()
        if longer and longer.label != entry.label:
            continue
        if name_key(without_legal_suffix(full)) == key:
            sure[entry.name] = full
        elif f" {key} ".lower() in f" {name_key(full)} ".lower():
            # "Pomalyst REMS" and "Python 3" are things of their own.
            plain = len(words) > 1 and all(
                w[0].isupper() and not w.isupper() for w in words if w != entry.name
            )
            if longer and plain and edges[key.lower()] == 1 and entry.count <= _MOST_USES * longer.count:
                sure[entry.name] = full
        elif sum(c.isupper() or c.isdigit() for c in entry.name) > 1 and _abbreviates(entry.name, full):
            sure[entry.name] = full
    return sure


def _abbreviates(short: str, full: str) -> bool:
    letters = iter(full.casefold())
    return all(letter in letters for letter in short.casefold() if letter.isalnum())
