"""The text that a browser shows of an HTML page."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from seedner.formats.source import Source
from seedner.formats.target import encode
from seedner.records import Document

_UNSEEN = (
    "head", "title", "script", "style", "template", "noscript", "iframe", "noembed", "noframes", "datalist",
    "rp", "rt", "desc", "metadata", "ix:header", "ix:hidden",
)  # fmt: skip
_BLOCKS = (
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre",
    "section", "select", "summary", "svg", "table", "td", "text", "textarea", "th", "tr", "ul",
)  # fmt: skip
# Noncharacters stand for breaks until the source's own white space has been collapsed.
_BLOCK, _LINE, _HIDDEN = "\ufdd0", "\ufdd1", "hidden"
_BY_TAG = dict.fromkeys(_BLOCKS, _BLOCK) | {"br": _LINE, "img": " ", "input": " ", "sup": " "}
_BY_STYLE = [
    (re.compile(r"(?<![\w-])(?:display:none|visibility:(?:hidden|collapse))"), _HIDDEN),
    (re.compile(r"display:(?:block|flex|grid|list-item|table)"), _BLOCK),
    (
        re.compile(
            r"display:inline-|float:[lr]|position:absolute|(?:padding|margin)-(?:left|right):[0.]*[1-9]"
        ),
        " ",
    ),
]
_CHARSET = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_HIDING_RULE = re.compile(r"[.#][\w-]+")


def read(source: Source) -> Iterator[Document]:
    data = source.read()
    yield source.document({"text": visible_text(source.decode(data, _declared(data)), source)})


def _declared(data: bytes) -> str | None:
    """The page's own word on its encoding, unless that is one that is tried anyway."""
    found = _CHARSET.search(data, 0, 2048)
    try:
        name = codecs.lookup(found[1].decode()).name if found else "ascii"
    except LookupError:
        return None
    # Browsers read these labels as their supersets.
    wider = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
    return None if name in ("ascii", "iso8859-1") or name.startswith("utf") else wider.get(name, name)


def visible_text(markup: str, source: Source) -> str:
    """Blocks and table cells are set apart by a blank line, so that no name runs from one into the next."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(encode(markup), parser) if markup else None
    for problem in parser.error_log.filter_from_fatals():
        too_deep = "depth" in problem.message
        cause = "nested deeper than the limit of 2,048 levels" if too_deep else problem.message.strip()
        raise source.error(cause, problem.line)
    if root is None:
        return ""
    pieces: list[str] = []
    hiding = _hiding_selectors(root)
    # Whatever follows the end of the page is shown by browsers, and is a sibling of the root here.
    for top in (root, *root.itersiblings()):
        etree.strip_elements(top, *_UNSEEN, with_tail=False)
        _collect(top, hiding, pieces)
    blocks = _SPACE.sub(" ", "".join(pieces)).split(_BLOCK)
    lines = ("\n".join(map(str.strip, block.split(_LINE))) if _LINE in block else block for block in blocks)
    return "\n\n".join(filter(None, map(str.strip, lines)))


def _collect(top: etree._Element, hiding: set[str], pieces: list[str]) -> None:
    add = pieces.append
    opened = [(iter([top]), "")]
    while opened:
        for element in opened[-1][0]:
            tag, text, tail, parent = element.tag, element.text, element.tail or "", len(element)
            edge = _BY_TAG.get(tag, "")
            if not (text or parent):  # Most cells of a filing's tables are empty.
                add(edge + tail)
                continue
            style = _edge_of(element.get("style"))
            if (
                style == _HIDDEN
                or element.get("hidden") is not None
                or (hiding and _is_named(element, hiding))
            ):
                add(f" {tail}")
                continue
            if tag in ("pre", "textarea"):
                _keep_lines(element)
                text = element.text
            edge = edge or style
            if parent:
                add(edge + (text or ""))
                opened.append((iter(element), edge + tail))
                break
            add(f"{edge}{text}{edge}{tail}")
        else:
            add(opened.pop()[1])


@lru_cache(maxsize=4096)
def _edge_of(style: str | None) -> str:
    """What an inline style puts on each side of its element's text, or `_HIDDEN`."""
    plain = "".join((style or "").lower().split())
    return next((edge for pattern, edge in _BY_STYLE if pattern.search(plain)), "")


def _keep_lines(block: etree._Element) -> None:
    for element in block.iter():
        element.text = element.text and element.text.replace("\n", _LINE)
        if element is not block:
            element.tail = element.tail and element.tail.replace("\n", _LINE)


def _hiding_selectors(root: etree._Element) -> set[str]:
    """The plain `.class` and `#id` selectors that the page's own style sheets hide and never show."""
    hidden: set[str] = set()
    shown: set[str] = set()
    for sheet in root.iter("style"):
        depth = 0
        for rule in re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet.text or "").split("}"):
            *heads, body = rule.split("{")
            depth = max(depth + len(heads) - 1, 0)
            selectors = {selector.strip() for selector in heads[-1].split(",")} if heads else set()
            if _edge_of(body) == _HIDDEN:
                hidden |= set() if depth else selectors  # Inside @media it may be for printing only.
            elif "display" in body or "visibility" in body:
                shown.update(_HIDING_RULE.findall(" ".join(selectors)))
    return set(filter(_HIDING_RULE.fullmatch, hidden)) - shown


def _is_named(element: etree._Element, selectors: set[str]) -> bool:
    classes = (f".{name}" for name in element.get("class", "").split())
    return f"#{element.get('id', '')}" in selectors or not selectors.isdisjoint(classes)
