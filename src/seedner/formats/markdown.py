"""Markdown as the text that it shows, without its marks and the addresses of its links."""

import re
from collections.abc import Iterator
from typing import Any

from seedner import limits
from seedner.formats.html import visible_text
from seedner.formats.source import Source
from seedner.records import Document

_LINK_NESTING = 6
_MARKUP = re.compile(
    r"(?is)<!--(?:(?!<!--|-->).)*+-->|</?(?:a|abbr|b|big|br|center|cite|code|del|details|div|em|font|h[1-6r]"
    r"|i|img|ins|kbd|li|mark|ol|p|q|r[pt]|ruby|s|samp|small|span|strike|strong|sub|summary|sup|tt|u|ul|var"
    r"|wbr)(?:[\s/][^<>]*+)?>"
)
"""Any other tag within a sentence stays text: read as HTML, a mention of <title> would hide all the rest."""


def read(source: Source) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    # Line breaks are kept, since a list is often only one name a line.
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING, "breaks": True})
    parser.enable(["table", "strikethrough"])
    parser.inline.ruler.at("html_inline", _tag)
    # Each "[" costs a step for every level that a link's text may nest, and real links hardly nest.
    parser.core.ruler.before("inline", "shallow", lambda _: parser.options.update(maxNesting=_LINK_NESTING))
    with source.parsing("Markdown"):
        tokens = parser.parse(source.decode(source.read(limits.MARKUP_BYTES)))
        for token in tokens:
            # Past its limit, the parser drops the rest of a block without a word.
            if token.level >= limits.NESTING - 1:
                line = token.map[0] + 1 if token.map else None
                raise source.error(f"nested deeper than the limit of {limits.NESTING} levels", line)
        markup = parser.renderer.render(tokens, parser.options, {})
    yield source.document({"text": visible_text(markup, source)})


def _tag(state: Any, only_looking: bool) -> bool:
    """Take the place of markdown-it's rule, which searches the rest of a paragraph at each "<"."""
    if found := _MARKUP.match(state.src, state.pos, state.posMax):
        state.pos = found.end()
        if not only_looking:
            # A table's row is one line, so <br> is how its cells are wrapped, often inside a name.
            state.push("html_inline", "", 0).content = " " if found[0].lower().startswith("<br") else found[0]
    return found is not None
