"""The values that pass between the user and every part of the package."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from numbers import Integral
from typing import Any

from seedner.errors import InputError
from seedner.highlight import for_notebook
from seedner.limits import DOCUMENT_CHARACTERS

OTHER = "OTHER"
"""The label that means "none of mine". Users may give it, and it is never emitted as a span."""


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled span. Offsets are code points, end exclusive, and `text` is exactly that slice."""

    start: int
    end: int
    text: str
    label: str
    score: float = 1.0
    id: str | None = None
    """The identifier of the seed that matched, where the seed list has one."""
    sources: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """The lexicon's entry or the rules that made the span: in rules mode, and where a user's rule decided."""
    canonical: str | None = field(default=None, repr=False, compare=False)
    """The name that this one stands for, if it is an alias, an abbreviation or a short form."""


class Entities(list[Entity]):
    """A plain list but for one thing: a notebook shows it as its text, highlighted."""

    def __init__(self, spans: Iterable[Entity] = (), text: str = "", labels: Sequence[str] = ()) -> None:
        super().__init__(spans)
        self._text, self._labels = text, labels

    def _repr_html_(self) -> str | None:
        # Once it has been given another text's entities, it is shown as any list is.
        fits = all(isinstance(s, Entity) and self._text[s.start : s.end] == s.text for s in self)
        return for_notebook(self._text, self, self._labels) if fits else None


@dataclass(frozen=True, slots=True)
class Document:
    """A text, its spans if it has any, and the other fields of its record, which are carried through."""

    text: str
    id: str | int = ""
    spans: tuple[Entity, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.text) > DOCUMENT_CHARACTERS:
            raise InputError(
                f"a document of {len(self.text):,} characters is past the limit of "
                f"{DOCUMENT_CHARACTERS:,}; split it into several"
            )

    @classmethod
    def from_record(cls, record: Any, default_id: str | int = "") -> "Document":
        """Read `{"id", "text", "spans", ...}`. A span without a label gets the empty one."""
        if not isinstance(record, Mapping) or not isinstance(record.get("text"), str):
            raise InputError('a document needs a "text" field that holds a string')
        spans = record.get("spans") or ()
        if not isinstance(spans, list | tuple):
            raise InputError('"spans" must be a list of objects with "start" and "end"')
        return cls(
            record["text"],
            default_id if record.get("id") is None else record["id"],
            tuple(_entity(span, record["text"]) for span in spans),
            {key: value for key, value in record.items() if key not in ("id", "text", "spans")},
        )

    @property
    def has_overlaps(self) -> bool:
        ordered = sorted((span.start, span.end) for span in self.spans)
        return any(later[0] < earlier[1] for earlier, later in pairwise(ordered))

    def _repr_html_(self) -> str:
        return for_notebook(self.text, self.spans)

    def to_record(self) -> dict[str, Any]:
        """The inverse of `from_record`."""
        spans = [
            {
                "start": span.start,
                "end": span.end,
                "text": span.text,
                "label": span.label,
                "score": span.score,
            }
            | ({} if span.id is None else {"id": span.id})
            | ({} if span.canonical is None else {"canonical": span.canonical})
            | ({"sources": list(span.sources)} if span.sources else {})
            for span in self.spans
        ]
        return {"id": self.id, "text": self.text, "spans": spans, **self.fields}


@dataclass(frozen=True, slots=True)
class Seed:
    """A name that the user gave."""

    name: str
    label: str
    id: str | None = None
    alias_of: str | None = field(default=None, repr=False)
    """The name that this one stands for."""


DocumentLike = str | Document | Mapping[str, Any]


def as_documents(items: DocumentLike | Iterable[DocumentLike]) -> Iterator[Document]:
    """Texts, records or documents as documents. A string is always text, never a path."""
    if hasattr(items, "columns"):  # A data frame would be iterated as the names of its columns.
        raise InputError("a data frame is not a list of documents; give its text column or its rows")
    if isinstance(items, bytes) or not isinstance(items, Iterable | Document):
        raise InputError(
            f"a {type(items).__name__} is not text; read files with seedner.read_documents(path)"
        )
    for number, item in enumerate([items] if isinstance(items, str | Document | Mapping) else items):
        if isinstance(item, Document):
            yield item
        elif isinstance(item, str):
            yield Document(item, number)
        else:
            try:
                yield Document.from_record(item, number)
            except InputError as error:
                raise InputError(f"document {number} ({type(item).__name__}): {error}") from None


def _entity(span: Any, text: str) -> Entity:
    if isinstance(span, Entity):
        span = asdict(span)
    start, end = (span.get("start"), span.get("end")) if isinstance(span, Mapping) else (None, None)
    if not (_is_whole(start) and _is_whole(end) and 0 <= span["start"] < span["end"] <= len(text)):
        raise InputError(f"the span {span!r:.120} needs whole numbers with 0 <= start < end <= {len(text)}")
    start, end = int(span["start"]), int(span["end"])
    if span.get("text") not in (None, text[start:end]):
        raise InputError(
            f"the span {span['text']!r:.60} does not fit its offsets, {start} to {end}, which hold "
            f"{text[start:end]!r:.60}; offsets count code points, and the end is exclusive"
        )
    label, score, identifier = span.get("label"), span.get("score"), span.get("id")
    sources, canonical = span.get("sources"), span.get("canonical")
    return Entity(
        start,
        end,
        text[start:end],
        "" if label is None else str(label).strip(),
        float(score) if isinstance(score, int | float) and 0 <= score <= 1 else 1.0,
        None if identifier is None else str(identifier),
        tuple(map(str, sources)) if isinstance(sources, list | tuple) else (),
        canonical if isinstance(canonical, str) else None,
    )


def _is_whole(value: Any) -> bool:
    if isinstance(value, float):
        return value.is_integer()
    return isinstance(value, Integral) and not isinstance(value, bool)
