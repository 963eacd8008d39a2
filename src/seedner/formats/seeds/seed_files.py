"""Seed files and folders, in whichever form users keep their lists."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from seedner.errors import InputError, some
from seedner.formats.bulk import without_cycle_collection
from seedner.formats.reader import STANDARD_INPUT, PathLike, find_files, opened
from seedner.formats.seeds import seed_mappings, seed_tables
from seedner.formats.seeds.seed_tables import Layout
from seedner.formats.source import Note, Reading, Source, log, split_lines
from seedner.formats.tables import Table, refuse_labelled
from seedner.records import Seed
from seedner.text.matching import tidy_name

_READERS = {
    **dict.fromkeys((".yaml", ".yml"), seed_mappings.read_yaml),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), seed_mappings.read_json),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xlsx", ".xlsm"), seed_tables.read),
}
_LISTS = (".txt", ".lst", ".list", "")


def read_seeds(
    path: PathLike,
    *,
    label: str | None = None,
    column: str | Mapping[str, str | None] | None = None,
    id_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    note: Note = log,
) -> list[Seed]:
    """The seeds of a file, or of a folder with a list for each label, named after it.

    `label` is that of a list that has none. `column` is the header of the names in a wider table, or a
    mapping from several headers to their labels.
    """
    path = Path(path)
    if not path.exists() and path != STANDARD_INPUT:
        raise InputError(f"{path}: no such file or folder")
    reading = Reading(sheet=sheet, encoding=encoding, note=note)
    columns = {column: None} if isinstance(column, str) else column or {}
    layout = Layout(label=label, columns=columns, id_column=id_column)
    if path.is_dir():
        seeds = list(_folder(find_files([path], reading), reading, layout))
    else:
        with opened(path, reading) as source, without_cycle_collection():
            seeds = list(_file(source, layout))
    if not seeds:
        raise InputError(f"{path}: holds no names; list a few for each label")
    labels = dict.fromkeys(seed.label for seed in seeds)
    by_case = {label.casefold(): label for label in labels}
    for typed in labels:
        bare = unicodedata.normalize("NFC", typed).strip(".,;:!?*'\" ")
        if bare != typed and (label := by_case.get(bare.casefold())):
            note(f"{path}: the label {typed!r} was read as {label}")
            seeds = [replace(seed, label=label) if seed.label == typed else seed for seed in seeds]
    return seeds


def _folder(files: Iterable[Path], reading: Reading, layout: Layout) -> Iterator[Seed]:
    others = []
    for source in (Source(path, reading) for path in files):
        stem = source.path.name.removesuffix(".gz").rsplit(".", 1)[0].strip()
        if stem.casefold() in ("readme", "license", "licence") or source.suffix not in (*_READERS, *_LISTS):
            others.append(source.name)
        else:
            yield from _file(
                source, replace(layout, label=layout.label or stem) if source.suffix in _LISTS else layout
            )
    if others:
        reading.note(f"passed over as not lists of names: {some(others)}")


def _file(source: Source, layout: Layout) -> Iterator[Seed]:
    refuse_labelled(source)
    if source.suffix in _READERS:
        return _READERS[source.suffix](source, layout)
    if source.suffix not in _LISTS:
        raise source.error(
            f"seeds cannot be {source.suffix}; save them as YAML, JSON, CSV, TSV, xlsx or text"
        )
    if source.opening.startswith(("{", '["', "[\n", "[\r")):
        return seed_mappings.read_json(source, layout)
    if layout.label is None and re.search(r"(?m)^[^#\s].*:\s*(?:\[|$\s*- )", source.opening):
        return seed_mappings.read_yaml(source, layout)
    # Excel's "Unicode text" is a table with this extension.
    if layout.label is None or layout.columns or layout.id_column or re.search(r"\S\t+\S", source.opening):
        return seed_tables.read(source, layout)
    names = map(tidy_name, split_lines(source.text))
    rows = [(line, [name]) for line, name in enumerate(names, 1) if name]
    if rows and layout.is_header(rows[0][1]):
        source.note(f"read {rows.pop(0)[1][0]!r} as a header, not as a name")
    return seed_tables.bare_list(Table(source, rows), layout.label)
