"""Texts with their spans marked, as HTML. Every character of a text or a label stays text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import cycle, pairwise
from typing import Protocol

PALETTE = (
    "#2f6fde", "#e07b12", "#12966b", "#cf3f86", "#8257d6", "#1a9fbd",
    "#a88a00", "#d4432f", "#6a9a1f", "#96603a", "#46539e", "#b45fc4",
)  # fmt: skip
GREY = "#7d8694"

# A label is drawn by the style sheet, so that copying the text copies nothing else.
STYLE = """
.seedner-text{white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.9}
.seedner-text mark{color:inherit;background:color-mix(in srgb,var(--c) 18%,transparent);
border-bottom:2px solid var(--c);border-radius:3px 3px 0 0;padding:1px 2px}
.seedner-text mark[data-label]::after{content:attr(data-label);margin-left:.45em;font-size:.66em;
font-weight:700;letter-spacing:.04em;color:color-mix(in srgb,var(--c) 65%,currentColor)}
"""
_NOTEBOOK_CHARACTERS = 50_000


class Span(Protocol):
    """As `Entity`."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def label(self) -> str: ...
    @property
    def score(self) -> float: ...


def colours_of(labels: Iterable[str]) -> dict[str, str]:
    """A label keeps its colour in the report, the review page and highlighted documents."""
    return dict(zip(dict.fromkeys(labels), cycle(PALETTE)))


def pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, int, list[Span]]]:
    """The text cut at every span's edges: each piece, its end, and the spans over it, the innermost last."""
    waiting = sorted(spans, key=lambda span: (-span.start, span.end))
    edges = sorted({0, len(text), *(min(at, len(text)) for span in spans for at in (span.start, span.end))})
    over: list[Span] = []
    for start, end in pairwise(edges):
        over = [span for span in over if span.end > start]
        while waiting and waiting[-1].start <= start:
            over.append(waiting.pop())
        yield text[start:end], end, over


def highlight(text: str, spans: Sequence[Span], colours: Mapping[str, str]) -> str:
    """One element, for a page that has `STYLE`. Each label follows the end of its span."""
    parts = []
    for piece, end, over in pieces(text, spans):
        if not over:
            parts.append(escape(piece, quote=False))
            continue
        ending = " ".join(span.label for span in reversed(over) if span.end == end)
        label = f' data-label="{escape(ending)}"' if ending else ""
        title = escape(", ".join(f"{span.label} {span.score:.2f}" for span in over))
        colour = colours.get(over[-1].label, GREY)
        parts.append(f'<mark style="--c:{colour}" title="{title}"{label}>{escape(piece, quote=False)}</mark>')
    # Without the last two classes, a notebook sets whatever lies between two dollar signs as a formula.
    return f'<div dir="auto" class="seedner-text tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def for_notebook(text: str, spans: Sequence[Span], labels: Sequence[str] = ()) -> str:
    """With its own style sheet, and only the start of a text that would stall the notebook."""
    colours = colours_of([*labels, *sorted({span.label for span in spans})])
    hidden = len(text) - _NOTEBOOK_CHARACTERS
    more = f"<p><i>{hidden:,} more characters are not shown.</i></p>" if hidden > 0 else ""
    return f"<style>{STYLE}</style>{highlight(text[:_NOTEBOOK_CHARACTERS], spans, colours)}{more}"
