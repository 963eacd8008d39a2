"""The text that a browser shows of an HTML page."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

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
_ABSENT, _BLANK = "absent", "blank"
_BY_TAG = dict.fromkeys(_BLOCKS, _BLOCK) | {"br": _LINE, "img": " ", "input": " ", "sup": " "}
_PREFORMATTED = ("pre", "textarea")
_SPECIAL = frozenset([*_UNSEEN, *_PREFORMATTED])
_BY_STYLE = {
    _ABSENT: re.compile(r"(?<![\w-])display:none"),
    _BLANK: re.compile(r"(?<![\w-])visibility:(?:hidden|collapse)"),
    _BLOCK: re.compile(r"display:(?:block|flex|grid|list-item|table)"),
    " ": re.compile(r"display:inline-|float:[lr]|position:abs|(?:padding|margin)-(?:left|right):[0.]*[1-9]"),
}
_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_FONT = re.compile(r"(?i)</?font\b[^<>]*>")
_HIDING_RULE = re.compile(r"[.#][\w-]+")


def read(source: Source) -> Iterator[Document]:
    data = source.read(limits.MARKUP_BYTES)
    yield source.document({"text": visible_text(source.decode(data, _declared(data)), source)})


def _declared(data: bytes) -> str | None:
    """The page's own word on its encoding, unless that is one that is tried anyway."""
    found = _CHARSET.search(data, 0, 2048)
    try:
        name = codecs.lookup(found[1].decode()).name if found else "ascii"
        b" ".decode(name, "ignore")  # Not every codec is one for text.
    except (LookupError, UnicodeError):
        return None
    # Browsers read these labels as their supersets.
    wider = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
    return None if name in ("ascii", "iso8859-1") or name.startswith("utf") else wider.get(name, name)


def visible_text(markup: str, source: Source) -> str:
    """Blocks and table cells are set apart by a blank line, so that no name runs from one into the next."""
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
    text, sheets = _collect(root, set())
    if hiding := _hiding_selectors(sheets):
        text, _ = _collect(root, hiding)
    blocks = (" ".join(block.split()) for block in text.split(_BLOCK) if block)
    lines = ("\n".join(map(str.strip, block.split(_LINE))) if _LINE in block else block for block in blocks)
    return "\n\n".join(filter(None, map(str.strip, lines)))


def _collect(root: etree._Element, hiding: set[str]) -> tuple[str, list[str]]:
    """The text with its breaks marked, and the style sheets. This loop is half the time of reading a page."""
    pieces: list[str] = []
    sheets: list[str] = []
    add, edge_of_tag = pieces.append, _BY_TAG.get
    # Whatever follows the end of the page is shown by browsers, and is a sibling of the root here.
    opened = [(iter([root, *root.itersiblings()]), "", False)]
    while opened:
        children, _, in_row = opened[-1]
        for element in children:
            text, is_parent = element.text, len(element)
            if not (text or is_parent):
                if not in_row:  # Half of a filing's elements are empty cells.
                    spacer = _edge_of(element.get("style"))
                    edge = "" if spacer is _ABSENT else edge_of_tag(element.tag, spacer and " ")
                    add(edge + (element.tail or ""))
                elif element.tail:
                    add(element.tail)
                continue
            tag, tail, style = element.tag, element.tail or "", _edge_of(element.get("style"))
            if tag in _SPECIAL:
                sheets += [text] if tag == "style" else []
                if tag in _UNSEEN:
                    style = _ABSENT
                else:
                    _keep_lines(element)
                    text = element.text
            if style is _ABSENT or element.get("hidden") is not None or (hiding and _named(element, hiding)):
                add(tail)
            elif style is _BLANK:
                add(f" {tail}")
            elif is_parent:
                edge = edge_of_tag(tag, style)
                add(edge + text if text else edge)
                opened.append((iter(element), edge + tail, tag == "tr"))
                break
            else:
                edge = edge_of_tag(tag, style)
                add(f"{edge}{text}{edge}{tail}")
        else:
            add(opened.pop()[1])
    return "".join(pieces), sheets


@lru_cache(maxsize=4096)
def _edge_of(style: str | None) -> str:
    """What a style puts on each side of its element's text, or that it is `_ABSENT` or `_BLANK`."""
    plain = "".join((style or "").lower().split())
    return next((edge for edge, pattern in _BY_STYLE.items() if pattern.search(plain)), "")


def _keep_lines(block: etree._Element) -> None:
    for element in block.iter():
        element.text = element.text and element.text.replace("\n", _LINE)
        if element is not block:
            if element.tag in _PREFORMATTED:  # Its lines are being kept now, and need no second walk.
                element.tag = "div"
            element.tail = element.tail and element.tail.replace("\n", _LINE)


def _hiding_selectors(sheets: list[str]) -> set[str]:
    """The plain `.class` and `#id` selectors that the page's own style sheets hide and never show."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for sheet in sheets:
        depth = 0
        for rule in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet).split("}"):
            *heads, body = rule.split("{")
            depth = max(depth + len(heads) - 1, 0)
            selectors = {selector.strip() for selector in heads[-1].split(",")} if heads else set()
            if _edge_of(body) in (_ABSENT, _BLANK):
                hidden |= set() if depth else selectors  # Inside @media it may be for printing only.
            elif "display" in body or "visibility" in body:
                shown.update(_HIDING_RULE.findall(" ".join(selectors)))
    return set(filter(_HIDING_RULE.fullmatch, hidden)) - shown


def _named(element: etree._Element, selectors: set[str]) -> bool:
    classes = (f".{name}" for name in element.get("class", "").split())
    return f"#{element.get('id', '')}" in selectors or not selectors.isdisjoint(classes)
