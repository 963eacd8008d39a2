"""Tagged documents to a file or standard output, in the format asked for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from seedner.errors import OutputError
from seedner.formats import label_studio
from seedner.formats.reader import PathLike
from seedner.formats.source import Note, log, suffix_of
from seedner.formats.target import Target
from seedner.records import Document, DocumentLike, as_documents
from seedner.settings import OutputFormat, check_choice

_SUFFIXES: dict[str, OutputFormat] = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".spacy": "docbin",
    **dict.fromkeys((".conll", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".html", ".htm"), "html"),
}
_NOT_WRITTEN = (".pdf", ".docx", ".xls", ".xml", ".yaml", ".yml", ".md", ".ann")


def write_documents(
    documents: Iterable[DocumentLike],
    path: PathLike | None,
    *,
    format: OutputFormat | None = None,
    labels: Sequence[str] = (),
    short_forms: Mapping[str, str] | None = None,
    checked: Iterable[tuple[str, str]] = (),
    note: Note = log,
) -> None:
    """Write a file whole or not at all, or standard output if `path` is `None`.

    The format is by default the extension's, or JSONL. `labels` complete an annotation tool's
    configuration, and the table of counts merges names by `short_forms` and marks the `checked`
    pairs of a name and a label; a model has all three.
    """
    target = Target(None if path is None else Path(path), labels, short_forms or {}, note, checked)
    format = format or format_of(target.path)
    check_choice("output format", format, OutputFormat)
    if target.path and target.path.is_dir() and format != "brat":
        raise OutputError(f"{target.path} is a folder; name a file to write")
    # Each of these loads its library only when its format is asked for.
    from seedner.formats import brat, conll, counts, docbin, doccano, highlighted, jsonl, parquet, spreadsheet

    writers: dict[str, Callable[[Iterable[Document], Target], None]] = {
        **dict.fromkeys(("csv", "tsv", "xlsx"), partial(spreadsheet.write, kind=format)),
        "jsonl": jsonl.write, "json": jsonl.write_json, "parquet": parquet.write, "conll": conll.write,
        "brat": brat.write, "docbin": docbin.write, "doccano": doccano.write, "counts": counts.write,
        "label-studio": label_studio.write, "html": highlighted.write, "matrix": counts.write_matrix,
    }  # fmt: skip
    writers[format](as_documents(documents), target)


def format_of(path: Path | None) -> OutputFormat:
    """The format that a file's extension asks for, or JSONL."""
    suffix = suffix_of(path) if path else ""
    if suffix in _NOT_WRITTEN:
        raise OutputError(f"{path}: tagged documents are not written as {suffix}; choose a format with --to")
    return _SUFFIXES.get(suffix, "jsonl")
