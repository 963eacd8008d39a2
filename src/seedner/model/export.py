"""A model's lexicon and embeddings for other tools, and the model itself for other people."""

from pathlib import Path

from seedner.errors import OutputError, some
from seedner.formats import spacy_patterns, word2vec
from seedner.formats.source import Note
from seedner.formats.tables import write_table
from seedner.formats.target import Target
from seedner.model.deployment import deploy
from seedner.model.lexicon import Lookup
from seedner.model.parts import Parts
from seedner.model.sheets.lexicon_sheet import lexicon_rows
from seedner.records import OTHER, Seed
from seedner.settings import ExportFormat, check_choice


def export(parts: Parts, path: Path | None, to: ExportFormat, language: str, note: Note) -> None:
    """To a file, or to standard output if `path` is `None`."""
    check_choice("export format", to, ExportFormat)
    target = Target(path, note=note)
    if to == "deploy":
        if path is None:
            raise OutputError("a model to deploy is a folder; name one with --out")
        deploy(parts, path)
    elif to == "spacy":
        spacy_patterns.write(_settled_names(parts, note), target, language)
    elif to != "word2vec":
        write_table(lexicon_rows(parts.listing), target, to)
    elif parts.embeddings is None:
        raise OutputError(
            f"this model, learned by {parts.settings.method}, has no embeddings; try --method emboot"
        )
    else:
        word2vec.write(*parts.embeddings(), target)


def _settled_names(parts: Parts, note: Note) -> list[Seed]:
    """The names that have one label of the user's, since a pattern cannot read its context."""
    settled = Lookup(parts.lexicon, parts.labels).settled_labels()
    pairs = list(zip(parts.lexicon, settled, strict=True))
    if undecided := dict.fromkeys(entry.name for entry, label in pairs if label is None):
        note(f"left out the names that have two labels: {some(undecided)}")
    return [Seed(entry.name, label, entry.id) for entry, label in pairs if entry.label == label != OTHER]
