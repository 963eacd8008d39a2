"""How often each name occurs in each document, as a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from seedner.errors import OutputError
from seedner.formats.columns import SHIFTED
from seedner.formats.json_values import as_cell
from seedner.formats.tables import write_table
from seedner.formats.target import Target
from seedner.records import Document, Entity
from seedner.text.matching import Matcher, tidy_name, unhyphenated

_COLUMNS = ("name", "label", "count", "document", "written_as", "name_id")


def write(documents: Iterable[Document], target: Target) -> None:
    """A row for each name of each document, commonest first. A short form counts as its full name."""
    if target.suffix not in ("", ".csv", ".tsv", ".xlsx"):
        raise OutputError(f"{target.path}: the table of counts is written as .csv, .tsv or .xlsx")
    found = [
        (document.id, document.fields, Counter(map(_unplaced, document.spans))) for document in documents
    ]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, _, spans in found:
        for span, count in spans.items():
            spellings[span.label][span.text] += count
    names = {label: _full_names(own, target.short_forms) for label, own in spellings.items()}
    fields = list(dict.fromkeys(key for _, carried, _ in found for key in carried))

    def rows() -> Iterator[list[object]]:
        yield [*_COLUMNS, *(f"{SHIFTED}{key}" if key in _COLUMNS else key for key in fields)]
        for identifier, carried, spans in found:
            groups: dict[tuple[str, str], Counter[Entity]] = {}
            for span, count in spans.most_common():
                groups.setdefault((names[span.label][span.text], span.label), Counter())[span] = count
            cells = [as_cell(carried.get(key)) for key in fields]
            for (name, label), group in sorted(groups.items(), key=lambda item: (-item[1].total(), item[0])):
                written = "; ".join(dict.fromkeys(tidy_name(span.text) for span in group))
                name_id = next((span.id for span in group if span.id), None)
                yield [name, label, group.total(), as_cell(identifier), written, name_id, *cells]

    write_table(rows(), target)


def _unplaced(span: Entity) -> Entity:
    return Entity(0, 0, span.text, span.label, id=span.id)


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
