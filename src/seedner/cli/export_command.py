"""`seedner export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import seedner
from seedner.cli import arguments
from seedner.cli.console import Console, say
from seedner.settings import ExportFormat


def export(
    model: arguments.ModelPath,
    to: Annotated[
        ExportFormat,
        Option(
            metavar="FORMAT",
            help="spacy for the lexicon as EntityRuler patterns; csv, tsv or xlsx for it as a table; "
            "word2vec for the embeddings; deploy for a model without your documents, to hand over.",
        ),
    ],
    out: Annotated[
        Path | None, Option(metavar="PATH", help="Where to write, if not to standard output.")
    ] = None,
    language: Annotated[
        str, Option(metavar="CODE", help="The language of the spaCy pipeline that will use the patterns.")
    ] = "en",
) -> None:
    """Write the lexicon or the embeddings for another tool, or a model to hand over.

    Example: seedner export model --to spacy --out patterns.jsonl
    """
    if out := arguments.destination(out):
        arguments.refuse_overwriting(out, [], model)
    seedner.load(model).export(out, to, language=language, note=Console().note)
    if out:
        say(f"Wrote {out}.")
