"""Reading an edited sheet into the record of decisions."""

from collections import Counter
from collections.abc import Sequence

from seedner.errors import InputError, some
from seedner.formats.source import Source
from seedner.model.changes import Change, subject_of
from seedner.model.decisions import Record
from seedner.model.folder import RULES
from seedner.model.sheets.comparison import Line, compare
from seedner.model.sheets.editions import Editions, Row
from seedner.model.sheets.sheet import OWN, Sheet


def take_in(
    sheet: Sheet, source: Source, editions: Editions, record: Record, labels: Sequence[str]
) -> Record:
    """Add the rows that differ from the sheet's own edition as one decision. An accident is held back."""
    content, is_text = sheet.read(source, labels), sheet.NAME == RULES
    lines = [line for line in content.lines if line.cells["name"]]
    known = [edition.stamp for edition in editions.written]
    if stamps := Counter(filter(set(known).__contains__, content.stamps)):
        stamp = stamps.most_common(1)[0][0]
    else:  # A spreadsheet may drop a column, but a text without its stamp was written afresh.
        stamp = known[-1] if is_text else editions.nearest([line.cells for line in lines])
    compared = compare(editions.rows(stamp), lines)
    if compared.restored:
        source.note(f"a spreadsheet rewrote {some(compared.restored)}, which changes nothing")
    if nameless := [line.number for line in content.lines if not line.cells["name"]]:
        source.note(f"passed over the rows that have no name, in line {some(nameless)}")

    def changes(row: Row, line: Line) -> list[Change]:
        try:
            return list(sheet.changes(row, line.cells, labels))
        except InputError as error:
            raise source.error(error, line.number) from None

    # Of a name that had two labels and has lost a row, the other row is the user's choice.
    gone = {row["name"] for row in compared.gone if not is_text}
    pairs = [({} if row.get("name") in gone else row, line) for row, line in compared.pairs]
    edited = [change for row, line in pairs if row != line.cells for change in changes(row, line)]
    retyped = set(map(subject_of, edited))
    deleted = [c for row in compared.gone for c in changes(row, Line(0, {})) if subject_of(c) not in retyped]
    columns = dict.fromkeys(column for line in lines for column in line.cells)
    if not is_text and (reason := compared.scrambled(columns)):
        return record.adding(sheet.NAME, [*deleted, *edited], stamp, reason)
    # To clear out the learned rules is a fair thing to want.
    reason = compared.emptied(lambda row: not is_text or (OWN in row and "weight" in row))
    if reason := reason or (f"line {nameless[0]} has lost its name" if nameless else None):
        return record.adding(sheet.NAME, deleted, stamp, reason).adding(sheet.NAME, edited, stamp)
    return record.adding(sheet.NAME, [*deleted, *edited], stamp)
