"""Word documents: the body with its tables and text boxes, then notes, comments, headers and footers."""

import io
from collections.abc import Iterator
from typing import Any

from seedner import limits
from seedner.formats.extras import require
from seedner.formats.source import Source
from seedner.records import Document

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_PARTS = ("footnotes", "endnotes", "comments", "header", "footer")
_CHARACTERS = {
    f"{_W}tab": "\t",
    f"{_W}ptab": "\t",
    f"{_W}br": "\n",
    f"{_W}cr": "\n",
    f"{_W}noBreakHyphen": "\u2011",
    f"{_W}sym": " ",
}
# Tracked deletions, a paragraph's settings, ruby, and the second copy that Word keeps of each text box.
_UNSEEN = {
    *(f"{_W}{tag}" for tag in ("del", "moveFrom", "pPr", "rPr", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def read(source: Source) -> Iterator[Document]:
    library = require("docx", "docx")
    source.check_archive(limits.MARKUP_BYTES)
    with source.parsing("docx"):
        main = library.Document(io.BytesIO(source.read())).part
        links = [link for link in main.rels.values() if not link.is_external]
        parts = [link.target_part for kind in _PARTS for link in links if link.reltype.endswith(f"/{kind}")]
        roots = [main.element, *(library.oxml.parse_xml(part.blob) for part in parts)]
        paragraphs = [text for root in roots for text in _paragraphs(root) if text.strip()]
    if not paragraphs and main.package.image_parts:
        raise source.error("has pictures and no text, and is probably scanned; run OCR on it first")
    yield source.document({"text": "\n\n".join(paragraphs)})


def _paragraphs(root: Any) -> list[str]:
    """Walks the XML, since the library's own `paragraphs` leave out tables, text boxes and insertions."""
    paragraphs: list[list[str]] = [[]]

    def walk(parent: Any, pieces: list[str]) -> None:
        for element in parent:
            if element.tag == f"{_W}p":
                paragraphs.append([])
                walk(element, paragraphs[-1])
            elif element.tag == f"{_W}t":
                pieces.append(element.text or "")
            elif element.tag in _CHARACTERS:
                pieces.append(_CHARACTERS[element.tag])
            elif element.tag not in _UNSEEN and not _is_hidden(element):
                walk(element, pieces)

    walk(root, paragraphs[0])
    return ["".join(pieces) for pieces in paragraphs]


def _is_hidden(run: Any) -> bool:
    mark = run.find(f"{_W}rPr/{_W}vanish") if run.tag == f"{_W}r" else None
    return mark is not None and mark.get(f"{_W}val") not in ("0", "false", "off")
