"""brat standoff: a `.ann` file of spans beside each `.txt`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Any

from seedner.errors import OutputError
from seedner.formats.atomic import replacing_folder
from seedner.formats.source import Source
from seedner.formats.target import Target, encode
from seedner.records import Document

_SPAN = re.compile(r"(T[^\t]*)\t(\S+) ((?:[0-9]{1,12} [0-9]{1,12};?)+)(?:\t(.*))?")
_REFERENCE = re.compile(r"N[^\t]*\t\S+ (\S+) (?:seedner:)?([^\t]+)")
# brat turns any other character of a type into "_", so each is written as its code: R&D is R_x26_D.
_UNSAFE = re.compile(r"[^A-Za-z0-9_-]|_(?=x[0-9A-F]{2,5})")
_ESCAPED = re.compile(r"_x([0-9A-F]{2,5})_")
_RESERVED = re.compile(r"(?i)|con|prn|aux|nul|(?:com|lpt)[0-9¹²³]")
"""The file names that Windows refuses, whatever their extension."""
_FRAGMENT = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


def read(source: Source) -> Iterator[Document]:
    """From either file of the pair. A span in fragments becomes one from the first to the last."""
    annotations = Source(source.path.with_suffix(".ann"), source.reading)
    if source.suffix == ".ann":
        source = Source(source.path.with_suffix(".txt"), source.reading)
    spans: dict[str, dict[str, Any]] = {}
    references = {}
    returns = [found.start() - count for count, found in enumerate(re.finditer("\r\n", source.text))]
    for number, line in annotations.lines() if source.reading.spans else ():
        line = line.rstrip("\r\n")
        if reference := _REFERENCE.match(line):
            references[reference[1]] = reference[2].strip()
        elif span := _SPAN.fullmatch(line):
            offsets = _placed(
                [int(offset) for offset in re.findall("[0-9]+", span[3])], span[4], source.text, returns
            )
            if offsets is None or span[1] in spans:
                problem = "is used twice" if offsets else f"does not fit its offsets in {source.name}"
                raise annotations.error(f"{span[1]} {problem}", number)
            label = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), span[2])
            spans[span[1]] = {"start": min(offsets), "end": max(offsets), "label": label}
        elif line.strip() and not re.match(r"[REAMN#*][^\t]*\t", line):
            raise annotations.error("a span is written as T1<tab>LABEL START END<tab>TEXT", number)
    listed = [span | {"id": references.get(key)} for key, span in spans.items()]
    yield source.document({"text": source.text, "spans": sorted(listed, key=lambda span: span["start"])})


def _placed(offsets: list[int], quoted: str | None, text: str, returns: list[int]) -> list[int] | None:
    """Tools disagree on whether CRLF counts as one or two; the span's own text tells which was meant."""
    for places in (offsets, [offset + bisect_left(returns, offset) for offset in offsets]):
        pairs = list(zip(places[::2], places[1::2], strict=False))
        found = " ".join(text[start:end] for start, end in pairs)
        inside = all(start < end <= len(text) for start, end in pairs)
        if inside and (quoted is None or found.split() == quoted.split()):
            return places
    return None


def write(documents: Iterable[Document], target: Target) -> None:
    """A folder of pairs. Line ends become LF, which every tool counts alike, and offsets move to match."""
    if target.path is None:
        raise OutputError("brat is a folder of files; name a new one with --out")
    # People correct these files in place, so an earlier export is never replaced.
    if target.path.exists() and (not target.path.is_dir() or any(target.path.iterdir())):
        raise OutputError(f"{target.path} exists, and may hold someone's annotations; name a new folder")
    labels: set[str] = set(target.labels)
    taken: set[str] = set()
    with target.reporting(), replacing_folder(target.path) as folder:
        for number, document in enumerate(documents, 1):
            labels.update(span.label for span in document.spans)
            stem = re.sub(r"[^\w-]+", "_", str(document.id).removesuffix(".txt")).strip("_")[-60:]
            while _RESERVED.fullmatch(stem) or stem.casefold() in taken:
                stem = f"{stem}-{number}".lstrip("-")
            taken.add(stem.casefold())
            text = document.text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "\u200b")
            (folder / f"{stem}.txt").write_bytes(encode(text))
            (folder / f"{stem}.ann").write_bytes(encode("".join(_annotations(document, text))))
        entities = "".join(f"{_type(label)}\n" for label in sorted(labels))
        shown = "".join(f"{_type(label)} | {' '.join(label.split())}\n" for label in sorted(labels))
        sections = f"[entities]\n{entities}[relations]\n[events]\n[attributes]\n"
        (folder / "annotation.conf").write_bytes(encode(sections))
        (folder / "visual.conf").write_bytes(encode(f"[labels]\n{shown}[drawing]\n"))


def _annotations(document: Document, text: str) -> Iterator[str]:
    returns = [found.start() for found in re.finditer("\r\n", document.text)]
    for number, span in enumerate(document.spans, 1):
        start, end = (offset - bisect_left(returns, offset) for offset in (span.start, span.end))
        fragments = list(_FRAGMENT.finditer(text, start, end))
        if not fragments:
            raise OutputError(f"brat cannot hold the span of line breaks at {span.start} in {document.id}")
        places = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
        quoted = " ".join(fragment[0] for fragment in fragments)
        yield f"T{number}\t{_type(span.label)} {places}\t{quoted}\n"
        if span.id:
            reference = "_".join((span.id if ":" in span.id else f"seedner:{span.id}").split())
            yield f"N{number}\tReference T{number} {reference}\t{quoted}\n"


def _type(label: str) -> str:
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):02X}_", label) or "_"
