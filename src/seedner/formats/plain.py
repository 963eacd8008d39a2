"""Plain text, kept exactly as it is, and the labelled formats that share its extension."""

from collections.abc import Iterator

from seedner.formats import brat, conll, pubtator
from seedner.formats.source import Source
from seedner.records import Document


def read(source: Source) -> Iterator[Document]:
    yield source.document({"text": source.text})


def read_any(source: Source) -> Iterator[Document]:
    """A `.txt` file, in the format that its content or its neighbour shows."""
    if pubtator.looks_like(source):
        return pubtator.read(source)
    if source.reading.spans and brat.annotations_of(source.path):
        return brat.read(source)
    return conll.read(source) if conll.looks_like(source) else read(source)
