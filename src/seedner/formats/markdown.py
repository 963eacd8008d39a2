"""Markdown as the text that it shows, without its marks and the addresses of its links."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from seedner import limits
from seedner.formats.html import visible_text
from seedner.formats.source import Source
from seedner.records import Document

_LINK_NESTING = 6


def read(source: Source) -> Iterator[Document]:
    # Line breaks are kept, since a list is often only one name a line.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING, "breaks": True})
    # A tag within a sentence stays text: read as HTML, a mention of <title> would hide all that follows.
    parser.enable(["table", "strikethrough"]).disable("html_inline")
    parser.core.ruler.before("inline", "shallow", _shorten_search)
    with source.parsing("Markdown"):
        tokens = parser.parse(source.decode(source.read(limits.MARKUP_BYTES)))
        # Past its limit, the parser drops the rest of a block without a word.
        if deep := next((token for token in tokens if token.level >= limits.NESTING - 1), None):
            line = deep.map[0] + 1 if deep.map else None
            raise source.error(f"nested deeper than the limit of {limits.NESTING} levels", line)
        markup = parser.renderer.render(tokens, parser.options, {})
    yield source.document({"text": visible_text(markup, source)})


def _shorten_search(state: StateCore) -> None:
    """Each "[" costs a step for every level that a link's text may nest, and real links hardly nest."""
    state.md.options["maxNesting"] = _LINK_NESTING
