"""spaCy's DocBin, and entities as the spans of a spaCy `Doc`."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from seedner import limits
from seedner.formats.extras import require
from seedner.formats.json_values import dumps
from seedner.formats.source import Source
from seedner.formats.target import Target, encode
from seedner.records import Document, Entity

_SPANS = "sc"
"""Where spaCy's span categorizer looks, and the one place that spans may overlap."""
_OURS = "seedner"


def read(source: Source) -> Iterator[Document]:
    """Each document's entities, or its span group where that holds more."""
    spacy = require("spacy", "spacy")
    with source.parsing("DocBin"):
        data = source.read()
        if len(zlib.decompressobj().decompress(data, limits.FILE_BYTES + 1)) > limits.FILE_BYTES:
            raise source.error(f"unpacks to more than the limit of {limits.FILE_BYTES:,} bytes; split it")
        docs = spacy.tokens.DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.vocab.Vocab())
        for number, doc in enumerate(docs, 1):
            record = json.loads(doc.user_data.get(_OURS, "{}"))
            scores = {(start, end): score for start, end, score in record.pop("spans", ())}
            group = list(doc.spans.get(_SPANS, ()))
            overlapping = len(spacy.util.filter_spans(group)) < len(group)
            spans = [
                {"start": span.start_char, "end": span.end_char, "label": span.label_}
                | {
                    "score": scores.get((span.start_char, span.end_char)),
                    "id": span.id_ or span.kb_id_ or None,
                }
                for span in (group if overlapping or not doc.ents else doc.ents)
            ]
            yield source.document(record | {"text": doc.text, "spans": spans}, part=number)


def write(documents: Iterable[Document], target: Target) -> None:
    """Entities for `ner` and a span group for `spancat`. IDs, fields and scores go in `user_data`."""
    spacy = require("spacy", "spacy")
    tokenizer = spacy.blank("en").tokenizer
    docs = spacy.tokens.DocBin(attrs=["ENT_IOB", "ENT_TYPE", "ENT_ID"], store_user_data=True)
    overlaps = False
    for document in documents:
        doc = _with_edge_spaces(tokenizer(encode(document.text).decode()), document.spans)
        doc.spans[_SPANS] = spans = as_spans(doc, document.spans)
        doc.ents = spacy.util.filter_spans(spans)
        overlaps = overlaps or document.has_overlaps
        scores = [[span.start, span.end, span.score] for span in document.spans]
        doc.user_data[_OURS] = dumps({"id": document.id, **document.fields, "spans": scores})
        docs.add(doc)
    target.write(docs.to_bytes())
    if overlaps:
        target.note(
            f'some spans overlap: doc.ents has the longest of them, and doc.spans["{_SPANS}"] has all'
        )


def _with_edge_spaces(doc: Any, entities: Sequence[Entity]) -> Any:
    """A space at which a span starts or ends, as annotators leave them, has to be a token of its own."""
    edges = {offset for e in entities for offset in (e.start, e.end - 1) if e.text[offset - e.start] == " "}
    if not edges:
        return doc
    words, spaces = [], []
    for token in doc:
        apart = bool(token.whitespace_) and token.idx + len(token) in edges
        words += [token.text, " "] if apart else [token.text]
        spaces += [False, False] if apart else [bool(token.whitespace_)]
    return type(doc)(doc.vocab, words=words, spaces=spaces)


def as_spans(doc: Any, entities: Sequence[Entity]) -> list[Any]:
    """Each entity at exactly its offsets. Tokens that straddle one are split."""
    _split_at(doc, sorted({offset for entity in entities for offset in (entity.start, entity.end)}))
    return [doc.char_span(e.start, e.end, label=e.label, span_id=e.id or 0) for e in entities]


def _split_at(doc: Any, offsets: list[int]) -> None:
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2).T
    cuts: dict[int, list[int]] = {}
    for offset, token in zip(offsets, (np.searchsorted(starts, offsets) - 1).tolist(), strict=True):
        if token >= 0 and offset < starts[token] + lengths[token]:
            cuts.setdefault(token, []).append(offset - int(starts[token]))
    if not cuts:
        return
    parsed = doc.has_annotation("DEP")
    openings = {token.idx: token.is_sent_start for token in doc}
    groups = {key: list(map(_described, group)) for key, group in doc.spans.items()}
    with doc.retokenize() as retokenizer:
        for number, inner in cuts.items():
            token = doc[number]
            pieces = [token.text[a:b] for a, b in zip([0, *inner], [*inner, len(token)], strict=True)]
            head = (token, 0) if token.head == token else token.head
            labels = {"DEP": [token.dep_, *["dep"] * len(inner)]} if parsed else {}
            retokenizer.split(token, pieces, [head, *[(token, 0)] * len(inner)], labels)
    # Splitting leaves span groups at their old token numbers, and forgets sentences that no parser found.
    for key, spans in groups.items():
        for number, described in enumerate(spans):
            if (span := doc.char_span(**described)) is not None:
                doc.spans[key][number] = span
    if not parsed:
        for token in doc:
            token.is_sent_start = openings.get(token.idx)


def _described(span: Any) -> dict[str, int]:
    place = {"start_idx": span.start_char, "end_idx": span.end_char}
    return place | {"label": span.label, "kb_id": span.kb_id, "span_id": span.id}
