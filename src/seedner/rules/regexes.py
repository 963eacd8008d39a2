"""Regular expressions, run by RE2 in time linear in the text, since a model may be a stranger's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from seedner.arrays import Indices
from seedner.errors import InputError
from seedner.limits import NAME_CHARACTERS
from seedner.text.tokens import TOUCHING, Corpus


@lru_cache(maxsize=1 << 10)
def compile_regex(regex: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors, options.never_capture = False, True
    try:
        compiled = re2.compile(regex, options)
    except (re2.error, UnicodeError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        raise InputError(
            f"/{regex:.80}/ is not a regular expression ({cause}); the syntax is RE2's, which has no "
            "lookaround or backreferences"
        ) from None
    if compiled.fullmatch(""):
        raise InputError(
            f"/{regex:.80}/ matches the empty text; make it need a character, as + does and * does not"
        )
    return compiled


def find_regexes(corpus: Corpus, regexes: Sequence[str]) -> tuple[Corpus, Indices, Indices]:
    """Give the corpus with tokens cut at the matches' edges, the (M, 2) matches and their (M,) regexes."""
    found = [
        (row, document, start, end)
        for row, compiled in enumerate(map(compile_regex, regexes))
        for document, text in enumerate(corpus.texts)
        for start, end in _matches(compiled, text)
    ]
    table = np.array(found, np.int64).reshape(-1, 4)
    if found and len(corpus):
        corpus = _cut(corpus, np.unique(table[:, 1:2] << 32 | table[:, 2:]))
    mentions = np.array([corpus.cover(*place[1:]) for place in found], np.int64).reshape(-1, 2)
    visible = mentions[:, 0] < mentions[:, 1]
    return corpus, mentions[visible], table[visible, 0]


def _matches(compiled: Any, text: str) -> Iterator[tuple[int, int]]:
    """Search a window at a time: each search may read to the end, so many searches would be quadratic."""
    low, overlong = 0, -1
    while low < len(text):
        # The character before the window is there for \b and ^.
        shift, high = max(low - 1, 0), low + 2 * NAME_CHARACTERS + 1
        after = low + NAME_CHARACTERS if high < len(text) else len(text)
        for match in compiled.finditer(text[shift:high], low - shift):
            start, end = match.start() + shift, match.end() + shift
            if start >= after:
                break
            if end - start > NAME_CHARACTERS or start == overlong:
                overlong = end if end == high else -1
            elif start < end:
                yield start, end
            if end >= after:
                after = end
                break
        low = after


def _cut(corpus: Corpus, places: Indices) -> Corpus:
    """Cut the tokens that hold any of the sorted `places`, each a document's number << 32 | an offset."""
    documents = corpus.document_numbers << 32
    cut = np.searchsorted(documents | corpus.starts, places) - 1
    inside = (cut >= 0) & (places < (documents | corpus.ends)[cut])
    if not inside.any():
        return corpus
    cut, offsets = cut[inside], places[inside] & 0xFFFFFFFF
    pieces = replace(
        corpus,
        starts=np.insert(corpus.starts, cut + 1, offsets),
        ends=np.insert(corpus.ends, cut, offsets),
        gaps=np.insert(corpus.gaps, cut + 1, TOUCHING),
        document_bounds=corpus.document_bounds + np.searchsorted(cut, corpus.document_bounds),
    )
    return replace(pieces, words=pieces.spell(np.arange(len(pieces.starts))[:, None] + np.arange(2)))
