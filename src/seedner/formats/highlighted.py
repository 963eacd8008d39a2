"""Tagged documents as one web page, for reading."""

from collections.abc import Iterable
from html import escape

from seedner.formats.target import Target, encode
from seedner.highlight import STYLE, colours_of, highlight
from seedner.records import Document

_HEAD = f"""<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tagged documents</title><style>
body{{color-scheme:light dark;font:16px system-ui,sans-serif;max-width:54rem;margin:2rem auto;padding:0 1rem}}
article{{content-visibility:auto;contain-intrinsic-size:auto 20rem;margin-bottom:2.5rem}}
h2{{font-size:.9rem;opacity:.7;border-bottom:1px solid #8886;padding-bottom:.4rem;overflow-wrap:anywhere}}
{STYLE}</style></head><body>
"""


def write(documents: Iterable[Document], target: Target) -> None:
    """Each document is written as it comes, under its ID."""
    colours = colours_of(target.labels)
    with target.open() as stream:
        stream.write(encode(_HEAD))
        for document in documents:
            if any(span.label not in colours for span in document.spans):
                colours = colours_of([*colours, *(span.label for span in document.spans)])
            text = highlight(document.text, document.spans, colours)
            stream.write(encode(f"<article><h2>{escape(str(document.id))}</h2>{text}</article>\n"))
        stream.write(b"</body></html>\n")
