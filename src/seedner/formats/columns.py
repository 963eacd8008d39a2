"""Finding a column or a field by its name, however users write it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

TEXT = frozenset({
    "text", "fulltext", "rawtext", "body", "content", "contents", "pagecontent", "document", "article",
    "abstract", "sentence", "paragraph", "passage", "message", "review", "comment", "description", "tweet",
    "$undefined$",  # Label Studio's name for a line of an uploaded text file.
})  # fmt: skip
SHIFTED = "input_"
"""Goes before the name of a user's field that would collide with one of ours."""
NUMBER_OR_DATE = re.compile(r"[-+$€£]?\d[\d.,:/ T-]*%?")
_SEPARATORS = re.compile(r"[\s_\-:*\ufeff]+")


def header_key(header: str) -> str:
    """A header without its case, spaces and separators."""
    return _SEPARATORS.sub("", header).casefold()


def find_column(headers: Iterable[str], wanted: str, synonyms: Collection[str] = ()) -> int | None:
    """The position of the `wanted` header, or failing that of the only one among its synonyms' keys."""
    headers = list(headers)
    if wanted in headers:
        return headers.index(wanted)
    keys = [header_key(header) for header in headers]
    if header_key(wanted) in keys:
        return keys.index(header_key(wanted))
    found = [position for position, key in enumerate(keys) if key in synonyms]
    return found[0] if len(found) == 1 else None


def text_column(headers: Iterable[str], named: str | None) -> int | None:
    """The column that holds the documents: the named one, or one whose header says so."""
    return find_column(headers, named) if named else find_column(headers, "text", TEXT)


def prose_column(headers: Sequence[str], rows: Sequence[Mapping[str, object]]) -> int | None:
    """The column whose cells are far longer than any other's, unless its header looks like one of them."""
    lengths = [sum(len(cell) for row in rows if isinstance(cell := row[header], str)) for header in headers]
    *others, longest = sorted(lengths) or [0]
    if longest <= max(3 * max(others, default=0), 20 * len(rows) * bool(others)):
        return None
    header = headers[lengths.index(longest)]
    is_prose = len(header) > 40 or len(header.split()) > 3 or header.endswith((".", "!", "。"))
    return None if is_prose else lengths.index(longest)


def unique(headers: Sequence[str]) -> list[str]:
    """Headers under which no cell is lost: an empty or repeated one gets its column's number."""
    named: dict[str, None] = {}
    for number, header in enumerate(headers, 1):
        while not header or header in named:
            header = f"{header or 'column'}_{number}"
        named[header] = None
    return list(named)
