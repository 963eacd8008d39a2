"""Line charts of a lexicon, a line a label, laid out for SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seedner.report.contents import Section

LEFT, RIGHT, TOP, BOTTOM = 44, 466, 10, 200
_MOST_POINTS = 80

Series = tuple[Section, Sequence[float], Sequence[float]]


@dataclass(frozen=True)
class Chart:
    """Lines and ticks in the picture's own units."""

    title: str
    caption: str
    x_title: str
    lines: list[tuple[Section, list[tuple[float, float]]]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def charts_of(sections: Sequence[Section], rounds: Mapping[str, int]) -> list[Chart]:
    """Growth and confidence by round; or for a method without rounds, confidence down the list."""
    growth: list[Series] = []
    confidence: list[Series] = []
    ranked: list[Series] = []
    last = max(rounds.values(), default=0)
    for section in (section for section in sections if section.learned):
        scores = np.array([entry.score for entry in section.learned])
        ranked.append((section, range(1, len(scores) + 1), scores.tolist()))
        joined = np.array([rounds.get(entry.name, -1) for entry in section.learned])
        counts = np.bincount(joined[joined >= 0], minlength=last + 1)
        if len(grew := np.flatnonzero(counts)):
            totals = np.bincount(joined[joined >= 0], scores[joined >= 0])
            growth.append((section, range(last + 1), np.cumsum(counts).tolist()))
            confidence.append((section, grew.tolist(), (totals[grew] / counts[grew]).tolist()))
    if not growth:
        caption = "This method labels every name at once, without rounds."
        return [_chart("Confidence down the list", caption, "Learned names, best first", ranked, 1)] * bool(
            ranked
        )
    later = sum(entry.name not in rounds for section in sections for entry in section.learned)
    rest = f" Another {later:,} were labelled after the last round." if later else ""
    advice = (
        "Mean score of each round's new names. Where a line falls, see that round's names under its label."
    )
    return [
        _chart(
            "Growth", f"Names learned so far. A label that levels off has stopped.{rest}", "Round", growth
        ),
        _chart("Confidence", advice, "Round", confidence, 1),
    ]


def _chart(title: str, caption: str, x_title: str, series: list[Series], top: float | None = None) -> Chart:
    xs = _ticks(max((x[-1] for _, x, _ in series), default=1))
    ys = [0, 0.25, 0.5, 0.75, 1] if top else _ticks(max(max(y) for _, _, y in series))

    def place(x: float, y: float) -> tuple[float, float]:
        return round(LEFT + (RIGHT - LEFT) * x / xs[-1], 1), round(BOTTOM - (BOTTOM - TOP) * y / ys[-1], 1)

    lines = []
    for section, x, y in series:
        kept = np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int)
        lines.append((section, [place(x[at], y[at]) for at in kept]))
    x_ticks = [(place(x, 0)[0], f"{x:,}") for x in xs]
    return Chart(title, caption, x_title, lines, x_ticks, [(place(0, y)[1], f"{y:,}") for y in ys])


def _ticks(largest: float) -> list[float]:
    """Round whole numbers from 0 to `largest` or just past it, in at most six steps."""
    unit = 10 ** math.floor(math.log10(max(largest / 6, 1)))
    step = next(unit * times for times in (1, 2, 5, 10) if 6 * unit * times >= largest)
    return [step * number for number in range(max(1, math.ceil(largest / step)) + 1)]
