"""Companies' names without their legal form."""

import regex

from seedner.text.word_lists import LEGAL_FORMS

_FORMS = " ".join(LEGAL_FORMS.values())
# A form may have a stop after any letter: "S.A.", "Inc.". "A/S" is the one with a slash.
_FORM = "|".join([*(r"\.?".join(form) for form in _FORMS.split()), "a/s"])
_SUFFIX = regex.compile(rf"(?r)(?:(?:\s*,\s*|\s+)(?:(?:&|and)\s+)?(?:{_FORM})\.?)+\s*$", regex.IGNORECASE)


def without_legal_suffix(name: str) -> str:
    """Turn "Acme & Co., Inc." into "Acme". A name with no legal form, or nothing else, is unchanged."""
    suffix = _SUFFIX.search(name)
    stem = name[: suffix.start()].rstrip(" ,&") if suffix else name
    return stem if stem.lower() not in ("", "the", "our") else name
