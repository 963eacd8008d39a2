"""What a spreadsheet does to a cell by itself, between opening a CSV file and saving it."""

import math
import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMBER = re.compile(r"\(?[-+]?[$€£]?([\d.,]*\d[.,]?(?:e[-+]?\d+)?) ?[%$€£]?\)?", re.IGNORECASE)
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch?|il|e|y|ust|t|tember|ober|ember)?"
_READ_AS_DATE = re.compile(
    rf"(?:\d+[-/. ]*)?{_MONTH}[-/., ]*\d*(?:[-/., ]+\d+)?"
    r"|\d+(?:[-/.:]\d+){1,2}(?:[ T][\d:]+)?|[\d:]+ ?[ap]m?",
    re.IGNORECASE,
)
_WRITTEN_AS_DATE = re.compile(
    r"(?:\d{1,2}[-/. ]+[^\W\d]{3,5}|[^\W\d]{3,5}[-/. ]+\d+)\.?(?:[-/., ]+\d+)?"
    r"|\d+(?:[-/.:]\d+){1,2}(?:[ T][\d:]+)?(?: [AP]M)?|\d{5}"
)


def is_rewrite(old: str, new: str) -> bool:
    """Whether a spreadsheet may have made `new` of `old`: a date, a number, a truth value or an error."""
    if not old or not new or old == new:
        return False
    if new.startswith("#") and new.endswith(("?", "!")):
        return old.startswith(tuple("=+-@"))
    if "?" in new and len(old) == len(new):  # Saved in an encoding that lacks these letters.
        return all(a == b or (b == "?" and not a.isascii()) for a, b in zip(old, new, strict=True))
    if new in ("TRUE", "FALSE"):
        return old.upper() == new
    # Scientific notation keeps as few as three digits, and no number keeps more than fifteen.
    tolerance = 5e-3 if "e" in new.lower() else 1e-14
    if any(math.isclose(a, b, rel_tol=tolerance) for a in _values(old) for b in _values(new)):
        return True
    if not (_READ_AS_DATE.fullmatch(old) and _WRITTEN_AS_DATE.fullmatch(new)):
        return False
    # A day's serial number, or a month in another language, leaves little to compare.
    return new.isdigit() or _date_parts(old) <= _date_parts(new) | _unknown_month(new)


def may_be_rewritten(cell: str) -> bool:
    """Rule out most names at once, so that a long list of them need not be compared in pairs."""
    return bool(
        not cell.isascii()
        or cell.startswith(tuple("=+-@"))
        or cell.upper() in ("TRUE", "FALSE")
        or _NUMBER.fullmatch(cell)
        or _READ_AS_DATE.fullmatch(cell)
    )


def _values(cell: str) -> list[float]:
    """Read a number with either mark as the decimal one."""
    values = []
    if found := _NUMBER.fullmatch(cell):
        for text in (found[1].replace(",", ""), found[1].replace(".", "").replace(",", ".")):
            if text.count(".") < 2:
                values.append(float(text) / (100 if "%" in cell else 1))
    return values


def _date_parts(cell: str) -> set[int]:
    months = {number for number, month in enumerate(_MONTHS, 1) if month in cell.lower()}
    return {int(digits[-2:]) for digits in re.findall(r"\d+", cell)} | months


def _unknown_month(cell: str) -> set[int]:
    named = any(map(str.isalpha, cell)) and not any(month in cell.lower() for month in _MONTHS)
    return set(range(1, 13)) if named else set()
