"""`seedner tag`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from seedner.cli import arguments
from seedner.cli.console import Console, counted, say
from seedner.errors import some
from seedner.settings import OutputFormat


def tag(
    model: arguments.ModelPath,
    corpus: arguments.CorpusPaths,
    out: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Where to write, if not to standard output. FOLDER/ takes shards, and a rerun completes it. "
            "Either may be a URL.",
        ),
    ] = None,
    to: Annotated[
        OutputFormat | None,
        Option(
            metavar="FORMAT",
            help="jsonl, json, csv, tsv, xlsx, parquet, conll, brat, docbin, doccano, label-studio, html "
            "for reading, counts for a row a name and document, or matrix for a column a document. By "
            "default, what --out's extension says, or jsonl.",
        ),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the shards in FOLDER/ even if they came from other input.")
    ] = False,
    mode: arguments.ModeOption = "accurate",
    no_lexicon: arguments.NoLexicon = False,
    min_score: arguments.MinScore = None,
    given_mentions: arguments.GivenMentions = False,
    device: arguments.Device = None,
    cores: arguments.Cores = None,
    scheduler: arguments.Scheduler = None,
    from_: arguments.From = None,
    text_column: arguments.TextColumn = None,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
) -> None:
    """Find and label the names in documents.

    Example: seedner tag model report.html --out entities.jsonl
    """
    from seedner.parallel.tagging import tag_files
    from seedner.parallel.urls import without_password

    out = out if out and arguments.destination(Path(out)) else None
    with (
        Console(bars=out is not None or not sys.stdout.isatty()) as console,
        arguments.running(console, device, cores, scheduler),
    ):
        found = tag_files(
            model,
            corpus,
            out,
            to=to,
            overwrite=overwrite,
            given_mentions=given_mentions,
            mode=mode,
            lexicon=not no_lexicon,
            min_score=min_score,
            format=from_,
            text_column=text_column,
            sheet=sheet,
            encoding=encoding,
            note=console.note,
            skip=console.skip,
            progress=console.progress,
        )
    if given_mentions and not found.given:
        console.note("no document has spans to classify; drop --given-mentions to find the names")
    if found.reused:
        console.note(f"kept {found.reused:,} of {counted(found.shards, 'shard')} from an earlier run")
    if found.replaced:
        console.note(
            f"made {counted(found.replaced, 'shard')} again, as the model, options or input had changed"
        )
    labels = found.labels
    each = f" ({some((f'{label} {count:,}' for label, count in labels.most_common()), 10)})" if labels else ""
    wrote = f" Wrote {without_password(out)}." if out else ""
    say(f"Found {counted(labels.total(), 'mention')}{each} in {counted(found.documents, 'document')}.{wrote}")
    console.finish()
