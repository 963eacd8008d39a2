"""PDF files, a document a page."""

import json
import subprocess
import sys
from collections.abc import Iterator

from seedner.errors import some
from seedner.formats.extras import require
from seedner.formats.source import Source
from seedner.records import Document

_MEMORY = 1_000_000_000
"""Bytes in which to unpack a file, beyond three times its size."""
_SECONDS = 30
"""Of processor time, for each megabyte of a file."""


def read(source: Source) -> Iterator[Document]:
    """Pages that are only pictures are reported, since what they say is lost."""
    require("pypdfium2", "pypdfium2")
    data = source.read()
    memory = _MEMORY + 3 * len(data)
    seconds = _SECONDS * (1 + len(data) // 1_000_000)
    command = [sys.executable, "-P", "-m", "seedner.formats.pdf_pages", str(memory), str(seconds)]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode == 1:
        cause = done.stderr.decode("utf_8", "replace").strip().rpartition("\n")[2]
        raise source.error(f"cannot be read as PDF ({cause[:200]})")
    if done.returncode:
        raise source.error(
            f"is damaged, or past the limit of {memory:,} bytes of memory or {seconds} seconds; split it"
        )
    pages = list(map(json.loads, done.stdout.splitlines()))
    if not any(text.strip() for text, _ in pages):
        raise source.error("has no text, and is probably scanned; run OCR on it first")
    if scanned := [number for number, (_, is_scan) in enumerate(pages, 1) if is_scan]:
        source.reading.skip(source.error(f"has only pictures on page {some(scanned)}; run OCR on it first"))
    for number, (text, _) in enumerate(pages, 1):
        yield source.document({"text": text, "page": number}, part=number)
