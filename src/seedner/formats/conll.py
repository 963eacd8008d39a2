"""CoNLL: a token a line. IOB1, IOB2 and BIOES (or BILOU) are read, and IOB2 is written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import regex

from seedner.errors import OutputError
from seedner.formats.source import Source
from seedner.formats.target import Target, encode
from seedner.records import Document

_TAG = re.compile(r"O|[BIESLUM][-_].+|[BI]")
_COMMENT = re.compile(r"#\s*(newdoc(?: id)?|sent_id|text)\s*(?:=\s*(.*))?")
_DOCUMENT = "-DOCSTART-"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uff65--\s]"
_NO_SPACE = regex.compile(_UNSPACED, regex.V1)
_VISIBLE = r"[^\s\p{Cc}\ufeff]"
# A name is cut only at its spaces, so that it reads back as it was spelled.
_IN_NAME = regex.compile(rf"[{_VISIBLE}--{_UNSPACED}]+|{_VISIBLE}", regex.V1)
_OUTSIDE = regex.compile(rf"[\w--{_UNSPACED}]+(?:[-'’.,&][\w--{_UNSPACED}]+)*|{_VISIBLE}\p{{M}}*", regex.V1)
_SENTENCE_GAP = re.compile(r"\n\s*\n")


@dataclass
class _Sentence:
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)


def looks_like(source: Source) -> bool:
    """Whether the first lines are all tokens with tags."""
    lines = [line.split() for line in source.opening.splitlines()[:200] if not line.startswith("#")]
    rows = [cells for cells in lines[: -1 if len(lines) > 100 else None] if cells]
    # A token outside ASCII is missing from the opening, which leaves its tag alone on the line.
    tagged = all(len(cells) <= 12 and any(map(_TAG.fullmatch, cells[-4:])) for cells in rows)
    return len(rows) > 1 and tagged and any("O" in cells[-4:] for cells in rows)


def read(source: Source) -> Iterator[Document]:
    """Documents as the file marks them, or a document a sentence where it marks none."""
    sentences = _sentences(source)
    columns = _columns([row for sentence in sentences for row in sentence.rows], source)
    marked = any("newdoc" in sentence.comments for sentence in sentences)
    starts = [
        n for n, sentence in enumerate(sentences) if not (n and marked) or "newdoc" in sentence.comments
    ]
    for count, (first, last) in enumerate(zip(starts, [*starts[1:], len(sentences)], strict=False), 1):
        texts: list[str] = []
        spans: list[dict[str, Any]] = []
        offset = 0
        for sentence in sentences[first:last]:
            if sentence.rows:
                words, tags = ([cells[column] for _, cells in sentence.rows] for column in columns)
                text, places = _lay_out(words, sentence.comments.get("text", ""))
                spans += _spans(tags, [(offset + start, offset + end) for start, end in places])
                texts.append(text)
                offset += len(text) + 2
        identifier = sentences[first].comments.get("newdoc" if marked else "sent_id") or None
        yield source.document({"id": identifier, "text": "\n\n".join(texts), "spans": spans}, part=count)


def _sentences(source: Source) -> list[_Sentence]:
    sentences = [_Sentence()]
    for number, line in source.lines():
        line = line.strip()
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else re.split(" +", line)
        opens = cells[0].partition(" ")[0] == _DOCUMENT
        if (opens and "newdoc" in sentences[-1].comments) or (sentences[-1].rows and (opens or not line)):
            sentences.append(_Sentence())
        if opens:
            sentences[-1].comments["newdoc"] = ""
        elif comment := _COMMENT.fullmatch(line):
            sentences[-1].comments[comment[1].removesuffix(" id")] = comment[2] or ""
        # "#" is a token too, where a tag follows it.
        elif line and not (line.startswith("#") and not any(map(_TAG.fullmatch, cells[1:][-3:]))):
            sentences[-1].rows.append((number, cells))
    return [sentence for sentence in sentences if sentence.rows or "newdoc" in sentence.comments]


def _columns(rows: list[tuple[int, list[str]]], source: Source) -> tuple[int, int]:
    """The tokens' column, which follows their numbers if they have any, and the tags', from the right."""
    word = int(all(len(cells) > 2 and cells[0].isdigit() for _, cells in rows))
    width = min(max((len(cells) for _, cells in rows), default=2), 12)
    tagged = {
        column: sum(len(cells) + column > word and bool(_TAG.fullmatch(cells[column])) for _, cells in rows)
        for column in range(-1, -max(width, 2), -1)
    }
    tag = next((column for column, count in tagged.items() if 2 * count > len(rows)), -1)
    for number, cells in rows:
        if len(cells) + tag <= word or not cells[word] or not _TAG.fullmatch(cells[tag]):
            raise source.error(f"{' '.join(cells)!r:.60} is not a token and a tag such as O or B-ORG", number)
    return word, tag


def _lay_out(words: list[str], original: str) -> tuple[str, list[tuple[int, int]]]:
    """The sentence and its tokens' places: in the original text where the file quotes it, else spaced out."""
    if "".join(original.split()) != "".join(words):
        spaces = ["" if _NO_SPACE.match(a[-1]) and _NO_SPACE.match(b) else " " for a, b in pairwise(words)]
        original = "".join(word + space for word, space in zip(words, [*spaces, ""], strict=True))
    places, end = [], 0
    for word in words:
        start = original.index(word, end)
        end = start + len(word)
        places.append((start, end))
    return original, places


def _spans(tags: list[str], places: list[tuple[int, int]]) -> list[dict[str, Any]]:
    spans: list[dict[str, Any]] = []
    unfinished = None
    for tag, (start, end) in zip(tags, places, strict=True):
        prefix, label = tag[0], tag[2:] or "ENTITY"
        if prefix in "IELM" and label == unfinished:
            spans[-1]["end"] = end
        elif prefix != "O":
            spans.append({"start": start, "end": end, "label": label})
        unfinished = label if prefix in "BIM" else None
    return spans


def write(documents: Iterable[Document], target: Target) -> None:
    with target.open() as stream:
        for document in documents:
            if document.has_overlaps:
                raise OutputError(f"CoNLL cannot hold the overlapping spans of {document.id}; choose JSONL")
            stream.write(encode(f"{_DOCUMENT}\tO\n\n{''.join(_lines(document))}\n"))


def _lines(document: Document) -> Iterator[str]:
    text, end, previous = document.text, 0, ""
    for token, tag in _tokens(document):
        gap = text[end : token.start()]
        stopped = previous in ("。", "！", "？") or (
            previous in (".", "!", "?") and gap and token[0][0].isupper()
        )
        if previous and not tag.startswith("I-") and (stopped or _SENTENCE_GAP.search(gap)):
            yield "\n"
        yield f"{token[0]}\t{tag}\n"
        end, previous = token.end(), token[0]


def _tokens(document: Document) -> Iterator[tuple[regex.Match[str], str]]:
    done = 0
    for span in sorted(document.spans, key=lambda span: span.start):
        yield from ((token, "O") for token in _OUTSIDE.finditer(document.text, done, span.start))
        tokens = list(_IN_NAME.finditer(document.text, span.start, span.end))
        if not tokens:
            raise OutputError(f"CoNLL cannot hold the span of white space at {span.start} in {document.id}")
        label = " ".join(span.label.split()) or "ENTITY"
        yield from ((token, f"{'I' if number else 'B'}-{label}") for number, token in enumerate(tokens))
        done = span.end
    yield from ((token, "O") for token in _OUTSIDE.finditer(document.text, done))
