"""Companies' names without their legal form."""

import regex

_FORMS = (
    "inc incorporated corp corporation co company ltd limited llc llp lp plc pty pte ulc "
    "ag gmbh kg kgaa se sa sas sarl spa srl nv bv ab asa oy oyj kk"
)
# A form may have a stop after any letter: "S.A.", "Inc.". "A/S" is the one with a slash.
_FORM = "|".join([*(r"\.?".join(form) for form in _FORMS.split()), "a/s"])
_SUFFIX = regex.compile(rf"(?r)(?:(?:\s*,\s*|\s+)(?:(?:&|and)\s+)?(?:{_FORM})\.?)+\s*$", regex.IGNORECASE)


def without_legal_suffix(name: str) -> str:
    """Turn "Acme & Co., Inc." into "Acme". A name with no legal form, or nothing else, is unchanged."""
    suffix = _SUFFIX.search(name)
    stem = name[: suffix.start()].rstrip(" ,&") if suffix else name
    return stem if stem.lower() not in ("", "the", "our") else name
