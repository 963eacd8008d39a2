"""The text that a browser shows of an HTML page."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from seedner import limits
from seedner.formats.source import Source
from seedner.formats.target import encode
from seedner.records import Document

_UNSEEN = (
    "title", "script", "style", "template", "noscript", "iframe", "noembed", "noframes", "datalist", "rp",
    "rt", "desc", "metadata", "ix:header", "ix:hidden",
)  # fmt: skip
_BLOCKS = (
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre",
    "section", "select", "summary", "svg", "table", "td", "text", "textarea", "th", "tr", "ul",
)  # fmt: skip
# Noncharacters stand for breaks until the source's own white space has been collapsed.
_BLOCK, _LINE = "\ufdd0", "\ufdd1"
RAISED = "\ufdd2"
"""Stands at each edge of raised text, such as a citation's number."""
_FUSED = re.compile(rf"{RAISED}(?<=\w.)(?=\w)")
_ABSENT, _BLANK, _SHOWN = "absent", "blank", "shown"
_BY_TAG = dict.fromkeys(_BLOCKS, _BLOCK) | dict.fromkeys(_UNSEEN, _ABSENT)
_BY_TAG |= {"br": _LINE, "img": " ", "input": " ", "sup": RAISED}
_BY_STYLE = {
    _ABSENT: re.compile(r"(?<![\w-])display:none"),
    _BLANK: re.compile(r"(?<![\w-])visibility:(?:hidden|collapse)"),
    _BLOCK: re.compile(r"display:(?:block|flex|grid|list-item|table)"),
    " ": re.compile(r"display:inline-|float:[lr]|position:abs|(?:padding|margin)-(?:left|right):[0.]*[1-9]"),
    RAISED: re.compile(r"vertical-align:(?:super|top|[0.]*[1-9])|(?<![\w-])top:-[0.]*[1-9]"),
}
_FONT = re.compile(r"(?i)</?font\b[^<>]*>")
_DECLARABLE = (
    "cp866", "cp1257", "cp1258", "koi8-u", "mac-roman", "mac-cyrillic", "shift_jis", "euc_kr", "tis-620",
    *(f"iso8859-{part}" for part in (1, 3, 4, 5, 6, 7, 8, 9, 10, 13, 14, 15, 16)),
)  # fmt: skip
"""The rest of the WHATWG Encoding Standard's encodings, and the subsets that it reads as one of them."""


def read(source: Source) -> Iterator[Document]:
    yield source.document({"text": page_text(source.read(limits.MARKUP_BYTES), source)})


def page_text(data: bytes, source: Source) -> str:
    return visible_text(source.decode(data, _DECLARABLE), source)


def visible_text(markup: str, source: Source) -> str:
    """Blocks and table cells are set apart by a blank line, so that no name runs from one into the next."""
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    with source.parsing("HTML"):
        root = etree.fromstring(encode(markup), parser) if markup else None
        if parser.error_log.filter_from_fatals():
            # Old pages open a <font> in every paragraph and close none, which libxml2 takes for nesting.
            root = etree.fromstring(encode(_FONT.sub("", markup)), parser)
    for problem in parser.error_log.filter_from_fatals():
        too_deep = "depth" in problem.message
        cause = "nested deeper than the limit of 2,048 levels" if too_deep else problem.message.strip()
        raise source.error(cause, problem.line)
    if root is None:
        return ""
    # Whatever follows the end of the page is shown by browsers, and is a sibling of the root here.
    roots = [root, *root.itersiblings()]
    rules = _rules("".join(sheet.text or "" for top in roots for sheet in top.iter("style")))
    for page in root.iter("html", "body"):  # A page that hides itself is waiting for a script.
        page.attrib.clear()
    text = _collect(roots, rules)
    if not text.strip(f" \t\r\n{_BLOCK}{_LINE}") and root.find(".//script") is not None:
        etree.strip_attributes(root, "style", "hidden")
        text = _collect(roots, {})
    blocks = (" ".join(block.split()) for block in text.split(_BLOCK) if block)
    lines = ("\n".join(map(str.strip, block.split(_LINE))) if _LINE in block else block for block in blocks)
    return "\n\n".join(filter(None, map(str.strip, lines)))


def _collect(roots: list[Any], rules: dict[str, str]) -> str:
    """Join the text, with its breaks marked. This loop is half the time of reading a page."""
    pieces: list[str] = []
    opened = [(iter(roots), "", "\n")]
    while opened:
        children, _, line_end = opened[-1]
        for element in children:
            tag, text, tail = element.tag, element.text or "", (element.tail or "").replace("\n", line_end)
            style = _edge_of(element.get("style")) or (_edge_by_rule(element, rules) if rules else "")
            edge = _BY_TAG.get(tag, style)
            if style is _ABSENT or edge is _ABSENT or element.get("hidden") is not None:
                pieces.append(tail)
            elif style is _BLANK:
                pieces.append(f" {tail}")
            elif text or len(element):
                inner = _LINE if tag in ("pre", "textarea") else line_end
                pieces.append(edge + text.replace("\n", inner))
                opened.append((iter(element), edge + tail, inner))
                break
            else:
                pieces.append(edge + tail)
        else:
            pieces.append(opened.pop()[1])
    return set_apart("".join(pieces))


def set_apart(text: str) -> str:
    """Put a space at each `RAISED` edge that would otherwise join two words."""
    return _FUSED.sub(" ", text.replace(RAISED * 2, "")).replace(RAISED, "")


@lru_cache(maxsize=4096)
def _edge_of(style: str | None) -> str:
    """What a style puts on each side of its element's text, or that it is `_ABSENT` or `_BLANK`."""
    plain = "".join((style or "").lower().split())
    return next((edge for edge, pattern in _BY_STYLE.items() if pattern.search(plain)), "")


def _rules(sheet: str) -> dict[str, str]:
    """Find the edge that a style sheet gives each `.class` and `#id`, or that it is `_SHOWN`."""
    edges: dict[str, str] = {}
    shown: dict[str, str] = {}
    depth = 0
    for rule in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet).split("}"):
        *heads, body = rule.split("{")
        depth, edge, selectors = max(depth + len(heads) - 1, 0), _edge_of(body), "".join(heads[-1:])
        if edge not in (_ABSENT, _BLANK) and ("display" in body or "visibility" in body):
            names = re.findall(r"[.#](?:[\w-]|\\.)+", selectors)
            shown |= {name.replace("\\", ""): _SHOWN for name in names}
        elif edge and not depth:  # Inside @media it may be for printing only.
            edges |= dict.fromkeys(map(str.strip, selectors.split(",")), edge)
    return edges and edges | shown


def _edge_by_rule(element: Any, rules: dict[str, str]) -> str:
    """An element that any rule shows, at any width of the window, is not hidden by another."""
    names = [f"#{element.get('id', '')}", *(f".{name}" for name in element.get("class", "").split())]
    edges = set(map(rules.get, names))
    return next((edge for edge in ((" ",) if _SHOWN in edges else _BY_STYLE) if edge in edges), "")
