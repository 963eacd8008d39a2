"""A folder's decisions on disk: the record, the sheets that show it, and the edits that wait in those."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count

from seedner.errors import InputError, ModelError
from seedner.formats.atomic import remove_drafts, replacing_file
from seedner.formats.source import Reading, Source
from seedner.model.decisions import Decision, Record
from seedner.model.folder import DECISIONS, EDITIONS, SHEETS, Folder, checksum, unwritable
from seedner.model.journal import append_to_journal, journal_bytes, parse_journal
from seedner.model.parts import Parts
from seedner.model.sheets import answer_sheet, lexicon_sheet, rule_sheet
from seedner.model.sheets.editions import Edition, Editions
from seedner.model.sheets.intake import take_in
from seedner.model.sheets.sheet import Sheet
from seedner.model.working_cache import MALFORMED

_SHEETS: dict[str, Sheet] = {sheet.NAME: sheet for sheet in (answer_sheet, lexicon_sheet, rule_sheet)}


@dataclass(frozen=True)
class Ledger:
    """What a folder held at one moment. Reading it writes nothing, and its writers hold the folder's lock."""

    record: Record
    """With the edits that were found in the sheets as its last decisions."""
    saved: int = 0
    """How many of the decisions are in the journal."""
    editions: Sequence[Edition] = ()
    texts: Mapping[str, bytes] = field(default_factory=dict)
    """The sheets, as they were read."""
    notes: Sequence[str] = ()

    def taking_in(self, folder: Folder, labels: Sequence[str]) -> "Ledger":
        """Add the sheets' edits. Where the lexicon and the answers both changed, the lexicon is the later."""
        record, notes = self.record, list(self.notes)
        for name, data in self.texts.items():
            editions = self._editions_of(name)
            if not editions.written:
                notes.append(f"{name} is not read, since {EDITIONS} has lost it; the next save sets it aside")
            elif checksum(data) not in (edition.checksum for edition in editions.written):
                source = Source(folder.path / name, Reading(note=notes.append))
                try:
                    source.text = source.decode(data)
                    record = take_in(_SHEETS[name], source, editions, record, labels)
                except InputError as error:
                    raise ModelError(str(error)) from None
        return replace(self, record=record, notes=[*notes, *record.remarks(self.saved, folder.path)])

    def journals(self, record: Record) -> dict[str, bytes]:
        """Give both journals whole, for a folder that has none yet."""
        return {
            DECISIONS: journal_bytes(decision.to_json() for decision in record.decisions),
            EDITIONS: journal_bytes(map(vars, self.editions)),
        }

    def append(self, folder: Folder, record: Record) -> None:
        """Save the decisions that `record` has gained. They hold from the moment that this returns."""
        try:
            if new := record.decisions[self.saved :]:
                append_to_journal(folder.file(DECISIONS), [decision.to_json() for decision in new])
        except OSError as error:
            raise unwritable(folder.path, error) from None

    def show(self, folder: Folder, parts: Parts, names: Sequence[str] = SHEETS) -> list[str]:
        """Bring the sheets up to date, and remark on any that cannot be. An old sheet does no harm."""
        notes = []
        for name in names:
            try:
                remove_drafts(folder.place / name)
                self._rewrite(folder, _SHEETS[name], parts)
            except OSError as error:
                notes.append(
                    f"{name} could not be rewritten ({error.strerror}), so it shows an earlier state"
                )
        return notes

    def _rewrite(self, folder: Folder, sheet: Sheet, parts: Parts) -> None:
        editions, path, read = (
            self._editions_of(sheet.NAME),
            folder.place / sheet.NAME,
            self.texts.get(sheet.NAME),
        )
        last = editions.written[-1].stamp if editions.written else ""
        if (content := sheet.write(parts, last)) == read and last:
            return
        content = sheet.write(parts, stamp := editions.next_stamp(content))
        edition = editions.following(sheet.rows(parts), stamp, checksum(content))
        if (path.read_bytes() if folder.has(sheet.NAME) else None) != read:
            return  # An editor has just saved it, and the next reader takes that in.
        if read is not None and not last:
            names = (path.with_stem(f"{path.stem}.edited-{number}") for number in count(1))
            path.rename(next(new for new in names if not folder.has(new.name)))
        append_to_journal(folder.file(EDITIONS), [vars(edition)])
        with replacing_file(path) as stream:
            stream.write(content)

    def _editions_of(self, name: str) -> Editions:
        return Editions(name, [edition for edition in self.editions if edition.sheet == name])


def read_sheets(folder: Folder) -> dict[str, bytes]:
    return {name: folder.unchecked(name) for name in SHEETS if folder.has(name)}


def read_journals(folder: Folder) -> Ledger:
    # In the reverse of a writer's order, so that an edit is always seen in its sheet or in the record.
    texts = read_sheets(folder)
    with _reading(folder, EDITIONS):
        editions = [Edition(**saved) for saved in parse_journal(folder.unchecked(EDITIONS))]
    with _reading(folder, DECISIONS):
        decisions = tuple(map(Decision.from_json, parse_journal(folder.unchecked(DECISIONS))))
    return Ledger(Record(decisions, folder.place), len(decisions), editions, texts)


@contextmanager
def _reading(folder: Folder, name: str) -> Iterator[None]:
    """Learning again cannot mend a journal, so the usual advice would mislead."""
    try:
        if not folder.has(name):
            raise ValueError("it is missing")
        yield
    except (*MALFORMED, AttributeError) as error:
        raise ModelError(
            f"the model {folder.path} is damaged: {name} cannot be read ({error!r:.200}); restore a copy, "
            "or learn into a new folder and give `seedner answer` the old answers.csv"
        ) from None
