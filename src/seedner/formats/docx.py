"""Word documents: the body with its tables and text boxes, then notes, comments, headers and footers."""

import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring

from seedner import limits
from seedner.errors import some
from seedner.formats import html, mail
from seedner.formats.source import Source
from seedner.records import Document

_PARTS = ("diagramData", "footnotes", "endnotes", "comments", "header", "footer")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
# Tracked deletions, a paragraph's settings, ruby, and the second copy that Word keeps of each text box.
_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "rt", "Fallback")
_SET_APART = ("sup", "num", "den", "deg", "lim")
"""The parts of an equation that stand off its line."""
_OFF = ("0", "false", "off")
_SYMBOLS = {
    code + private: character
    for first, characters in {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑",
    }.items()
    for code, character in enumerate(characters, first)
    for private in (0, 0xF000)
}
"""What the Symbol font draws for each code, which Word may have moved to the private use area."""


def read(source: Source) -> Iterator[Document]:
    source.check_archive(limits.MARKUP_BYTES)
    with source.parsing("docx"), zipfile.ZipFile(source.path) as archive:
        main = next(name for _, kind, name in _links(archive, "") if kind == "officeDocument")
        links = _links(archive, main)
        sheets = [_xml(archive, name) for _, kind, name in links if kind == "styles"]
        styles = {style.get("styleId"): style for sheet in sheets for style in sheet}
        unread = [name for _, kind, name in links if kind in ("oleObject", "package")]
        chunks = {}
        for key, name in ((key, name) for key, kind, name in links if kind.lower() == "afchunk"):
            if name.endswith((".mht", ".mhtml")):
                chunks[key] = "\n\n".join(mail.texts(mail.parse(archive.read(name)), source, unread)).strip()
            elif name.endswith((".docx", ".rtf")):
                unread.append(name)
            else:
                data = archive.read(name)
                chunks[key] = source.decode(data) if name.endswith(".txt") else html.page_text(data, source)
        parts = dict.fromkeys([main, *(name for part in _PARTS for _, kind, name in links if kind == part)])
        paragraphs = [text for name in parts for text in _paragraphs(_xml(archive, name), styles, chunks)]
    if not paragraphs and any(kind == "image" for _, kind, _ in links):
        raise source.error("has pictures and no text, and is probably scanned; run OCR on it first")
    yield source.document({"text": "\n\n".join(paragraphs)})
    if unread:
        source.reading.skip(source.error(f"has embedded files that were not read: {some(unread)}"))


def _xml(archive: zipfile.ZipFile, name: str) -> Element:
    """Parse a part without its namespaces, which are all that sets Strict files apart."""
    root = fromstring(archive.read(name))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root


def _links(archive: zipfile.ZipFile, part: str) -> list[tuple[str, str, str]]:
    """List the ID, kind and target of a part's relationships. Like Word, pass over those that dangle."""
    (folder, name), names = posixpath.split(part), set(archive.namelist())
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    return [
        (link.get("Id", ""), link.get("Type", "").rpartition("/")[2], target)
        for link in (_xml(archive, listing) if listing in names else ())
        if (target := posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")) in names
    ]


def _paragraphs(root: Element, styles: dict[str | None, Element], chunks: dict[str, str]) -> Iterator[str]:
    paragraphs: list[list[str]] = [[]]

    def walk(parent: Element, pieces: list[str], font: str | None) -> None:
        for element in parent:
            if element.tag in ("p", "altChunk"):
                paragraphs.append([chunks.get(element.get("id", ""), "")])
                walk(element, paragraphs[-1], None)
            elif element.tag == "t":
                pieces.append((element.text or "").translate(_SYMBOLS if font == "Symbol" else {}))
            elif element.tag == "sym":
                code = int(element.get("char", "0"), 16)
                pieces.append(_SYMBOLS.get(code, " ") if element.get("font") == "Symbol" else " ")
            elif element.tag in _CHARACTERS:
                pieces.append(_CHARACTERS[element.tag])
            elif element.tag not in _UNSEEN and (look := _look(element, styles)).get("vanish", "0") in _OFF:
                edge = " " if element.tag in _SET_APART else html.RAISED * _is_raised(look)
                pieces.append(edge)
                walk(element, pieces, look.get("rFonts"))
                pieces.append(edge)

    walk(root, paragraphs[0], None)
    return filter(str.strip, map(html.set_apart, map("".join, paragraphs)))


def _look(run: Element, styles: dict[str | None, Element]) -> dict[str, str]:
    """Collect a run's formatting: that of its character style, then its own."""
    own = run.findall("rPr/*") if run.tag == "r" else []
    named = [styles[mark.get("val")] for mark in own if mark.tag == "rStyle" and mark.get("val") in styles]
    marks = [mark for style in named for mark in style.findall("rPr/*")] + own
    return {mark.tag: mark.get("val") or mark.get("ascii") or "on" for mark in marks}


def _is_raised(look: dict[str, str]) -> bool:
    """A position is in half points. Converted PDFs nudge ordinary letters by one or two."""
    return look.get("vertAlign") == "superscript" or float(look.get("position", "0").rstrip("pt")) > 3
