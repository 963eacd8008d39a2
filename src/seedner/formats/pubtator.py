"""PubTator: a title, an abstract and tab-separated mentions for each article."""

import re
from collections.abc import Iterator
from itertools import groupby

from seedner.errors import InputError
from seedner.formats.source import Source
from seedner.records import Document

_PASSAGE = re.compile(r"([^|\s]+)\|([ta])\|(.*)", re.DOTALL)
_OFFSET = re.compile(r"[0-9]{1,12}")


def looks_like(source: Source) -> bool:
    first = _PASSAGE.match(source.opening)
    return first is not None and first[2] == "t"


def read(source: Source) -> Iterator[Document]:
    for identifier, lines in groupby(_lines(source), key=lambda line: line[1]):
        passages: list[str] = []
        spans: list[dict[str, object]] = []
        for number, _, kind, rest in lines:
            if kind == "t" and passages:  # The same article again.
                yield source.document({"id": identifier, "text": " ".join(passages), "spans": spans}, number)
                passages, spans = [], []
            if kind:
                passages.append(rest)
            elif source.reading.spans:
                try:
                    spans += _mention(source, number, rest.split("\t"), " ".join(passages))
                except InputError:  # Offsets do not count the spaces that an editor has left after a title.
                    passages = [passage.rstrip() for passage in passages[:-1]] + passages[-1:]
                    spans += _mention(source, number, rest.split("\t"), " ".join(passages))
        yield source.document({"id": identifier, "text": " ".join(passages), "spans": spans}, number)


def _lines(source: Source) -> Iterator[tuple[int, str, str, str]]:
    """Each line's number, article, kind of passage (empty for a mention) and remainder."""
    for number, line in source.lines():
        line = line.rstrip("\r\n")
        if passage := _PASSAGE.fullmatch(line):
            yield number, passage[1], passage[2], passage[3]
        elif "\t" in line.strip():
            identifier, _, rest = line.partition("\t")
            yield number, identifier.strip(), "", rest
        elif line.strip():
            raise source.error("neither ID|t|title, ID|a|abstract nor a tab-separated mention", number)


def _mention(source: Source, number: int, cells: list[str], text: str) -> list[dict[str, object]]:
    if not _OFFSET.fullmatch(cells[0]):  # A relation, which has no offsets.
        return []
    if len(cells) < 4 or not _OFFSET.fullmatch(cells[1]):
        raise source.error(
            "a mention needs an ID, a start, an end, its text and a label, between tabs", number
        )
    start, end = int(cells[0]), int(cells[1])
    # The published corpora drop some quotation marks from a mention's own copy of its text.
    if end > len(text) or text[start:end].replace('"', " ").split() != cells[2].replace('"', " ").split():
        raise source.error(
            f"{cells[2]!r:.60} is not at {start} to {end}, where {text[start:end]!r:.60} is", number
        )
    concept = cells[4].strip() if len(cells) > 4 else ""
    return [{"start": start, "end": end, "label": cells[3], "id": concept or None}]
