"""PDF files, a document a page."""

import re
from collections.abc import Iterator
from contextlib import closing

from seedner.errors import some
from seedner.formats.extras import require
from seedner.formats.source import Source
from seedner.records import Document

# PDFium puts one of these where it has taken out a hyphen and the line end after it.
_JOINED = re.compile("[\x02\ufffe]")


def read(source: Source) -> Iterator[Document]:
    """Pages that are only pictures are reported, since what they say is lost."""
    pdfium = require("pypdfium2", "pdf")
    texts, scanned = [], []
    with source.parsing("PDF"), closing(pdfium.PdfDocument(source.read())) as pdf:
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
                text = _JOINED.sub("-\n", layer.get_text_range().replace("\r\n", "\n"))
                texts.append(text)
                if not text.strip() and any(True for _ in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number)
    if not any(map(str.strip, texts)):
        raise source.error("has no text, and is probably scanned; run OCR on it first")
    if scanned:
        source.reading.skip(source.error(f"has only pictures on page {some(scanned)}; run OCR on it first"))
    for number, text in enumerate(texts, 1):
        yield source.document({"text": text, "page": number}, part=number)
