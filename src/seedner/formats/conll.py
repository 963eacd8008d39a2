"""CoNLL: a token a line. IO, IOB1, IOB2, BIOES (or BILOU) and CoNLL-U are read, and IOB2 is written."""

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

_Row = tuple[int, list[str]]
_TAG = re.compile(r"O|[BIESLUM][-_].+|[BI]")
_BARE_TAG = re.compile(r"[^\W\d_][\w.-]*")
_CHUNKS = frozenset({"NP", "VP", "PP", "NC", "VC", "PC"})
_WORD_NUMBER = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_MISC_TAG = re.compile(r"(?i)(?:^|\|)(?:NER?|name)=([^|]+)")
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
    rows: list[_Row] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)


def looks_like(source: Source) -> bool:
    """Whether the first lines are all tokens with tags."""
    lines = [line.split() for line in source.opening.splitlines()[:200] if not line.startswith("#")]
    rows = [cells for cells in lines[: -1 if len(lines) > 100 else None] if cells]
    # A token outside ASCII is missing from the opening, which leaves its tag alone on the line.
    outside = sum("O" in cells[-4:] for cells in rows)
    tagged = all(len(cells) <= 12 and any(map(_TAG.fullmatch, cells[-4:])) for cells in rows)
    bare = 2 * outside >= len(rows) > 3 and all(len(cells) <= 2 and cells[-1].isupper() for cells in rows)
    return len(rows) > 1 and outside > 0 and (tagged or bare)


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
        elif line and (line[0] != "#" or ("=" not in cells and any(map(_TAG.fullmatch, cells[1:][-3:])))):
            sentences[-1].rows.append((number, cells))
    if all(len(cells) >= 10 and _WORD_NUMBER.fullmatch(cells[0]) for s in sentences for _, cells in s.rows):
        for sentence in sentences:
            sentence.rows = list(_surface_tokens(sentence.rows))
    return [sentence for sentence in sentences if sentence.rows or "newdoc" in sentence.comments]


def _surface_tokens(rows: list[_Row]) -> Iterator[_Row]:
    """Reduce CoNLL-U to tokens and tags, which are in MISC or in further columns."""
    rows = [
        (line, [*cells[:2], *(cells[10:] or _MISC_TAG.findall(cells[9]) or "O")])
        for line, cells in rows
        if "." not in cells[0]  # An empty node is not in the text.
    ]
    while rows:
        line, (number, token, *tags) = rows.pop(0)
        first, _, last = number.partition("-")
        words = [cells for _, cells in rows[: max(int(last) - int(first) + 1, 0)]] if last else []
        # Spanish "del" stands for the words "de el", whereas the words of "Ada's" can be tagged apart.
        if "".join(cells[1] for cells in words) != token:
            del rows[: len(words)]
            yield line, [first, token, *next((cells[2:] for cells in words if cells[2] != "O"), tags)]


def _columns(rows: list[_Row], source: Source) -> tuple[int, int]:
    """Find the tokens' column, which follows any numbers, and the tags', counted from the right."""
    word = int(all(len(cells) > 2 and cells[0].isdigit() for _, cells in rows))
    width = min(max((len(cells) for _, cells in rows), default=2), 12)
    columns = {
        column: [cells[column] for _, cells in rows if len(cells) + column > word]
        for column in range(1 - max(width, 2), 0)
    }
    tagged = [at for at, tags in columns.items() if 2 * sum(map(bool, map(_TAG.fullmatch, tags))) > len(rows)]
    # Chunks are no names, and nested names stand to the right of the outermost ones.
    entities = [at for at in tagged if not _CHUNKS & {tag[2:] for tag in columns[at]}] or tagged
    filled = [at for at in entities if set(columns[at]) != {"O"}]
    tag = (filled or entities or [-1])[0]
    if len(filled) > 1:
        source.note(f"has several columns of tags, of which column {width + tag + 1} was read")
    bare = set(filter(_TAG.fullmatch, columns[tag])) == {"O"}
    for number, cells in rows:
        if (
            len(cells) + tag <= word
            or not cells[word]
            or not (_BARE_TAG if bare else _TAG).fullmatch(cells[tag])
        ):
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
        prefix, label = (tag[0], tag[2:] or "ENTITY") if _TAG.fullmatch(tag) else ("I", tag)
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
