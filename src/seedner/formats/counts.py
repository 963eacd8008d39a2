"""How often each name occurs in each document: as a list, or as a table of names by documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from seedner import limits
from seedner.errors import OutputError
from seedner.formats.columns import SHIFTED
from seedner.formats.excerpts import sentence_around
from seedner.formats.json_values import as_cell
from seedner.formats.tables import write_table
from seedner.formats.target import Target
from seedner.records import Document
from seedner.text.matching import Matcher, name_key, tidy_name, unhyphenated

_COLUMNS = ("name", "label", "count", "document", "written_as", "name_id")
_EVIDENCE = ("score", "checked", "example")

Name = tuple[str, str]
"""A text and its label."""


@dataclass
class _Tally:
    """Some mentions of one name."""

    spellings: Counter[str] = field(default_factory=Counter)
    scores: float = 0
    id: str | None = None
    example: tuple[float, str] = (-1, "")
    """The sentence of the surest mention, after its score."""

    def add(self, other: "_Tally") -> None:
        self.spellings += other.spellings
        self.scores, self.id = self.scores + other.scores, self.id or other.id
        self.example = max(self.example, other.example, key=lambda example: example[0])

    def evidence(self, label: str, checked: set[Name]) -> list[object]:
        own = any((name_key(text), label) in checked for text in self.spellings)
        return [round(self.scores / self.spellings.total(), 3), "yes" if own else "no", self.example[1]]


def write(documents: Iterable[Document], target: Target) -> None:
    """Write a row for each name of each document, commonest first. A short form counts as its full name."""
    found, checked = _count(documents, target), _checked(target)
    fields = list(dict.fromkeys(key for document, _ in found for key in document.fields))

    def rows() -> Iterator[list[object]]:
        carried = (f"{SHIFTED}{key}" if key in _COLUMNS else key for key in fields)
        yield [*_COLUMNS, *carried, *(f"name_{key}" if key in fields else key for key in _EVIDENCE)]
        for document, tallies in found:
            cells = [as_cell(document.fields.get(key)) for key in fields]
            for (name, label), tally in _commonest_first(tallies):
                written = "; ".join(
                    dict.fromkeys(tidy_name(text) for text, _ in tally.spellings.most_common())
                )
                row = [name, label, tally.spellings.total(), as_cell(document.id), written, tally.id]
                yield [*row, *cells, *tally.evidence(label, checked)]

    write_table(rows(), target)


def write_matrix(documents: Iterable[Document], target: Target) -> None:
    """Write a row for each name, commonest first, with a column of counts for each document."""
    found, checked = _count(documents, target), _checked(target)
    totals: defaultdict[Name, _Tally] = defaultdict(_Tally)
    for _, tallies in found:
        for name, tally in tallies.items():
            totals[name].add(tally)
    if len(totals) * len(found) > limits.TABLE_CELLS:
        raise OutputError(
            f"{len(totals):,} names by {len(found):,} documents are too many cells; use --to counts"
        )

    def rows() -> Iterator[list[object]]:
        yield ["name", "label", "total", "name_id", *_EVIDENCE, *(str(document.id) for document, _ in found)]
        for name, total in _commonest_first(totals):
            counts = (own[name].spellings.total() if name in own else 0 for _, own in found)
            yield [*name, total.spellings.total(), total.id, *total.evidence(name[1], checked), *counts]

    write_table(rows(), target)


def _count(documents: Iterable[Document], target: Target) -> list[tuple[Document, dict[Name, _Tally]]]:
    """Give each document, without its text, and its mentions by the name that they count under."""
    if target.suffix not in ("", ".csv", ".tsv", ".xlsx"):
        raise OutputError(f"{target.path}: the table of counts is written as .csv, .tsv or .xlsx")
    found = [(replace(document, text="", spans=()), _by_spelling(document)) for document in documents]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, tallies in found:
        for (_, label), tally in tallies.items():
            spellings[label].update(tally.spellings)
    names = {label: _full_names(own, target.short_forms) for label, own in spellings.items()}
    for row, (document, tallies) in enumerate(found):
        merged: defaultdict[Name, _Tally] = defaultdict(_Tally)
        for (text, label), tally in tallies.items():
            merged[names[label][text], label].add(tally)
        found[row] = document, merged
    return found


def _by_spelling(document: Document) -> dict[Name, _Tally]:
    tallies: defaultdict[Name, _Tally] = defaultdict(_Tally)
    for span in document.spans:
        tally = tallies[span.text, span.label]
        tally.spellings[span.text] += 1
        tally.scores, tally.id = tally.scores + span.score, tally.id or span.id
        if span.score > tally.example[0]:
            tally.example = span.score, str(sentence_around(document.text, span.start, span.end))
    return tallies


def _checked(target: Target) -> set[Name]:
    return {(name_key(name), label) for name, label in target.checked}


def _commonest_first(tallies: Mapping[Name, _Tally]) -> list[tuple[Name, _Tally]]:
    return sorted(tallies.items(), key=lambda item: (-item[1].spellings.total(), item[0]))


def _full_names(spellings: Counter[str], short_forms: Mapping[str, str]) -> dict[str, str]:
    """For each spelling under one label, give the name it counts under: its full name or usual spelling."""
    # "apple" is not the "Apple" that is short for "Apple Inc.", unless this label has that spelling too.
    capitalised = Matcher(text for text in spellings if not text.islower())
    lower = Matcher(text for text in spellings if text.islower() and text not in short_forms)
    listed = [*short_forms, *short_forms.values()]
    names = [n for n in listed if n.islower() or capitalised.lookup(n) is not None or lower.lookup(n) is None]
    names += (text for text, _ in spellings.most_common())
    # A headline's "MERCK" joins "Merck", and a word broken over two lines joins the whole one.
    names = [name for name in names if unhyphenated(name) == name]
    ordinary = Matcher(plain := [name for name in names if not name.isupper()])
    matcher = Matcher(names)

    def shown(text: str) -> str:
        if text not in short_forms and (row := ordinary.lookup(text)) is not None:
            return plain[row]
        return text if (row := matcher.lookup(text)) is None else names[row]

    def full(text: str) -> str:
        chain = [shown(text)]
        while chain[-1] in short_forms and (longer := shown(short_forms[chain[-1]])) not in chain:
            chain.append(longer)
        return tidy_name(chain[-1])

    return {text: full(text) for text in spellings}
