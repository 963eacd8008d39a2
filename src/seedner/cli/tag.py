"""`seedner tag`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

import seedner
from seedner.cli import options
from seedner.cli.console import Console, counted, say
from seedner.errors import some
from seedner.records import Document
from seedner.settings import OutputFormat


def tag(
    model: options.ModelPath,
    corpus: options.CorpusPaths,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Where to write, if not to standard output.")
    ] = None,
    to: Annotated[
        OutputFormat | None,
        Option(
            metavar="FORMAT",
            help="jsonl, json, csv, tsv, xlsx, parquet, conll, brat, docbin, doccano, label-studio, or "
            "counts for a table by name and document. By default, what --out's extension says, or jsonl.",
        ),
    ] = None,
    mode: options.ModeOption = "accurate",
    no_lexicon: options.NoLexicon = False,
    min_score: options.MinScore = None,
    given_mentions: options.GivenMentions = False,
    from_: options.From = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
) -> None:
    """Find and label the names in documents.

    Example: seedner tag model report.html --out entities.jsonl
    """
    from seedner.formats.label_studio import configuration_path

    out = options.destination(out)
    loaded = seedner.load(model)
    labels: Counter[str] = Counter()
    documents = mentions = 0

    def before(read: Iterable[Document]) -> Iterator[Document]:
        nonlocal documents, mentions
        for document in read:
            documents, mentions = documents + 1, mentions + len(document.spans)
            yield document

    def after(tagged: Iterable[Document]) -> Iterator[Document]:
        for document in tagged:
            labels.update(span.label for span in document.spans)
            yield document

    with Console(bars=out is not None or not sys.stdout.isatty()) as console:
        read = options.open_corpus(
            corpus, console, from_, text_column, sheet, encoding, spans=given_mentions, exclude=[model]
        )
        if out is not None:
            for path in [out, *([configuration_path(out)] if to == "label-studio" else [])]:
                options.refuse_overwriting(path, read.files, model)
        tagged = loaded.tag_documents(
            before(read.documents),
            given_mentions=given_mentions,
            mode=mode,
            lexicon=not no_lexicon,
            min_score=min_score,
        )
        seedner.write_documents(
            after(tagged),
            out,
            format=to,
            labels=loaded.labels,
            short_forms=loaded.short_forms,
            note=console.note,
        )
    if given_mentions and not mentions:
        console.note("no document has spans to classify; drop --given-mentions to find the names")
    each = f" ({some((f'{label} {count:,}' for label, count in labels.most_common()), 10)})" if labels else ""
    wrote = f" Wrote {out}." if out else ""
    say(f"Found {counted(labels.total(), 'mention')}{each} in {counted(documents, 'document')}.{wrote}")
    console.finish()
