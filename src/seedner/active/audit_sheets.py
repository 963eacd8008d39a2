"""Random samples of a model's output, as sheets for the user to check."""

import heapq
import os
import random
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from seedner.active.entry_points import ModelOrFolder, as_model
from seedner.api import Model
from seedner.errors import InputError, OutputError
from seedner.formats.columns import find_column
from seedner.formats.excerpts import sentence_around
from seedner.formats.json_values import as_cell
from seedner.formats.source import Source
from seedner.formats.tables import read_tables, write_table
from seedner.formats.target import Target
from seedner.model.folder import INPUT
from seedner.model.working_cache import read_input
from seedner.records import Document, DocumentLike, Entity
from seedner.settings import Mode
from seedner.text.documents import corpus_of
from seedner.text.tokens import tokenise

_MENTION_COLUMNS = ("document", "start", "end", "name", "label", "context", "right")
_SENTENCE_COLUMNS = ("document", "start", "end", "sentence", "names", "right")


def audit(
    model: ModelOrFolder,
    documents: DocumentLike | Iterable[DocumentLike] | None = None,
    *,
    count: int = 100,
    out: str | os.PathLike[str] | None = None,
    recall: bool = False,
    mode: Mode = "accurate",
    min_score: float | None = None,
    random_state: int = 0,
) -> int:
    """Write a sheet of `count` tagged mentions drawn at random, or for `recall` of sentences.

    The `documents` are by default those that the model learned from, and `out` is by default standard
    output. It returns the number of rows. `score_audit` reads the sheet once it is filled in.
    """
    if not isinstance(count, int) or count < 1:
        raise InputError(f"the count {count!r} must be a whole number, 1 or more")
    path, model = None if out is None else Path(out), as_model(model)
    if path and path.is_file() and _is_filled_in(Source(path)):
        raise OutputError(f"{path} is an audit that has been filled in; give another --out")
    tagged = model.tag_documents(
        _own_documents(model) if documents is None else documents,
        given_mentions=model.settings.given_mentions,
        mode=mode,
        min_score=min_score,
    )
    places = (
        (document, place)
        for document in tagged
        for place in (_sentences(document) if recall else document.spans)
    )
    # The rows stay in random order, so that the first few are a fair sample too.
    draw = random.Random(random_state).random
    drawn = heapq.nsmallest(count, places, key=lambda _: draw())
    rows = [
        [
            as_cell(document.id),
            place.start,
            place.end,
            *(_sentence_cells if recall else _mention_cells)(document, place),
            None,
        ]
        for document, place in drawn
    ]
    write_table([_SENTENCE_COLUMNS if recall else _MENTION_COLUMNS, *rows], Target(path))
    return len(rows)


def checked_rows(source: Source) -> Iterator[tuple[int, str, str | None, str | None]]:
    """Yield the line, and the cells `right`, `label` and `names`, of each row that is filled in."""

    def is_header(cells: list[str]) -> bool:
        return find_column(cells, "right") is not None

    for table in read_tables(source, is_header):
        if (header := table.find_header(is_header)) is not None:
            columns = [find_column(table.rows[header][1], name) for name in ("right", "label", "names")]
            for line, cells in table.below(header):
                right, label, names = (None if at is None else cells[at] for at in columns)
                if right or names:
                    yield line, right or "", label, names


def _is_filled_in(source: Source) -> bool:
    try:
        return any(checked_rows(source))
    except InputError:
        return False


def _own_documents(model: Model) -> list[Document]:
    source = read_input(model.cache) if INPUT in model.cache else None
    if source is None or source.ids is None:
        raise InputError("the model does not hold its documents whole; give the documents to audit")
    spans: list[list[Entity]] = [[] for _ in source.texts]
    for n, start, end in [] if source.given is None else tokenise(source.texts).locate(source.given).tolist():
        spans[n].append(Entity(start, end, source.texts[n][start:end], ""))
    return list(map(Document, source.texts, source.ids, map(tuple, spans)))


def _sentences(document: Document) -> Iterator[Entity]:
    """Yield the sentences, as spans with no label. None ends inside a tagged name."""
    corpus = corpus_of([document])
    inside = {token for s in document.spans for token in range(*corpus.cover(0, s.start, s.end))[1:]}
    bounds = [bound for bound in corpus.sentence_bounds.tolist() if bound not in inside]
    for _, start, end in corpus.locate(np.array(list(pairwise(bounds)), np.int64).reshape(-1, 2)).tolist():
        yield Entity(start, end, "", "")


def _mention_cells(document: Document, span: Entity) -> list[str | None]:
    return [span.text, span.label, str(sentence_around(document.text, span.start, span.end))]


def _sentence_cells(document: Document, sentence: Entity) -> list[str | None]:
    shown, at = "", sentence.start
    for span in document.spans:
        if at <= span.start < sentence.end:
            shown, at = f"{shown}{document.text[at : span.start]}[{span.text}: {span.label}]", span.end
    return [" ".join((shown + document.text[at : sentence.end]).split()), None]
