"""The values that pass between the user and every part of the package."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from seedner.errors import InputError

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


@dataclass(frozen=True, slots=True)
class Document:
    """A text, its spans if it has any, and the other fields of its record, which are carried through."""

    text: str
    id: str | int = ""
    spans: tuple[Entity, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)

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
            record.get("id", default_id),
            tuple(_entity(span, record["text"]) for span in spans),
            {key: value for key, value in record.items() if key not in ("id", "text", "spans")},
        )


@dataclass(frozen=True, slots=True)
class Seed:
    """A name that the user gave."""

    name: str
    label: str
    id: str | None = None


DocumentLike = str | Document | Mapping[str, Any]


def as_documents(items: DocumentLike | Iterable[DocumentLike]) -> Iterator[Document]:
    """Texts, records or documents as documents. A string is always text, never a path."""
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
        return span
    start, end = (span.get("start"), span.get("end")) if isinstance(span, Mapping) else (None, None)
    if type(start) is not int or type(end) is not int or not 0 <= start < end <= len(text):
        raise InputError(f"the span {span!r} needs whole numbers with 0 <= start < end <= {len(text)}")
    return Entity(start, end, text[start:end], str(span.get("label") or ""), span.get("score", 1.0))
