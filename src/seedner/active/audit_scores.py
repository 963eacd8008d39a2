"""Precision and recall, with 95% intervals, from an audit that the user filled in."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import NormalDist
from typing import Any, Literal

from seedner.active.audit_sheets import checked_rows
from seedner.formats.source import Source

_Z = NormalDist().inv_cdf(0.975)
_VERDICTS = dict.fromkeys(("y", "yes", "true", "1"), 1) | dict.fromkeys(("n", "no", "false", "0"), 0)


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A share of `right` names among the `checked`, and its 95% interval."""

    measure: Literal["precision", "recall"]
    value: float
    low: float
    high: float
    right: int
    checked: int
    labels: dict[str, "Estimate"] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        rest = {name: getattr(self, name) for name in ("low", "high", "right", "checked")}
        labels = {label: own.to_json() for label, own in self.labels.items()}
        return {self.measure: self.value, **rest} | ({"labels": labels} if labels else {})


def score_audit(sheet: str | os.PathLike[str]) -> Estimate:
    """Estimate precision from a sheet of mentions, or recall from one of sentences."""
    source, sentences = Source(Path(sheet)), []
    mentions: dict[str, list[tuple[int, int]]] = {}
    for line, right, label, names in checked_rows(source):
        if names is not None:
            right = right or "0" * (names == "0")
            if not (right.isdecimal() and names.isdecimal() and int(right) <= int(names)):
                raise source.error(
                    "`names` and `right` take whole numbers, and `right` is at most `names`", line
                )
            sentences.append((int(right), int(names)))
        elif right.casefold() in _VERDICTS and label:
            mentions.setdefault(label, []).append((_VERDICTS[right.casefold()], 1))
        else:
            raise source.error(f"a row needs its label, and y or n under `right`, not {right!r:.40}", line)
    if any(names for _, names in sentences):
        return estimate("recall", sentences)
    if not mentions:
        raise source.error("has no checked name; fill in the column `right` of a sheet from `seedner audit`")
    overall = estimate("precision", [row for rows in mentions.values() for row in rows])
    return replace(
        overall, labels={label: estimate("precision", mentions[label]) for label in sorted(mentions)}
    )


def estimate(measure: Literal["precision", "recall"], rows: Sequence[tuple[int, int]]) -> Estimate:
    """Give Wilson's interval, from each sampled row's number of right names and of all names.

    The names of one sentence tend to be right or wrong together, so they count for fewer independent ones.
    """
    right, checked = map(sum, zip(*rows, strict=True))
    share = right / checked
    variance = sum((own - share * names) ** 2 for own, names in rows) / checked**2
    size = min(checked, share * (1 - share) / variance) if variance else sum(names > 0 for _, names in rows)
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    value, low, high = (abs(round(number, 4)) for number in (share, centre - reach, centre + reach))
    return Estimate(measure=measure, value=value, low=low, high=high, right=right, checked=checked)
