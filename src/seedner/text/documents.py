"""Documents as learning and tagging may see them."""

import re
from collections.abc import Iterable
from dataclasses import replace

from seedner.records import Document, Entity
from seedner.text.tokens import TOKEN, Corpus, tokenise

_SURROGATE = re.compile("[\ud800-\udfff]")


def corpus_of(documents: Iterable[Document]) -> Corpus:
    """Half an emoji, as a text cut short leaves it, becomes U+FFFD: encoders refuse the half."""
    texts = (document.text for document in documents)
    return tokenise([text if text.isascii() else _SURROGATE.sub("\ufffd", text) for text in texts])


def bare_mentions(document: Document) -> Document:
    """With only the distinct places of its spans that hold a token, in text order and without labels."""
    places = sorted({(span.start, span.end) for span in document.spans})
    spans = (Entity(start, end, document.text[start:end], "") for start, end in places)
    return replace(document, spans=tuple(span for span in spans if TOKEN.search(span.text)))
