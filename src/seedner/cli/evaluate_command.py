"""`seedner evaluate`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import seedner
from seedner.cli import arguments
from seedner.cli.console import Console, one_line

if TYPE_CHECKING:
    from seedner.evaluation import Evaluation, Mistake, Score


def evaluate(
    model: arguments.ModelPath,
    gold: Annotated[
        list[Path],
        Argument(
            metavar="GOLD",
            help="Documents with spans: JSONL, CoNLL, brat, PubTator, Prodigy, doccano, Label Studio "
            "or DocBin.",
        ),
    ],
    as_json: Annotated[bool, Option("--json", help="Print JSON, with shares from 0 to 1.")] = False,
    errors: Annotated[int, Option(metavar="N", min=0, help="How many of the commonest errors to list.")] = 10,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="Read a gold label as the model's, or as OTHER to leave it out."),
    ] = None,
    mode: arguments.ModeOption = "accurate",
    no_lexicon: arguments.NoLexicon = False,
    min_score: arguments.MinScore = None,
    given_mentions: arguments.GivenMentions = False,
    device: arguments.Device = None,
    from_: arguments.From = None,
    text_column: arguments.TextColumn = None,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
) -> None:
    """Score a model against labelled documents: exact-span precision, recall and F1.

    Example: seedner evaluate model test.jsonl
    """
    loaded = seedner.load(model)
    with Console() as console, arguments.running(console, device, None):
        read = arguments.open_corpus(
            gold, console, from_, text_column, sheet, encoding, spans=True, exclude=[model]
        )
        result = seedner.evaluate(
            loaded,
            read.documents,
            given_mentions=given_mentions,
            mode=mode,
            lexicon=not no_lexicon,
            min_score=min_score,
            rename=dict(arguments.pairs(rename, "--rename", "OLD=NEW")),
        )
    if as_json:
        print(json.dumps(result.to_record(errors), indent=2))
    else:
        print("\n".join(map(one_line, _report(result, errors))))
    console.finish()


def _report(result: "Evaluation", errors: int) -> Iterator[str]:
    every, outside = result.all_names, result.outside_seeds
    rows = [(label, score, outside.labels[label]) for label, score in every.labels.items()]
    rows.append(("overall", every.overall, outside.overall))
    width = max(len(label) for label, _, _ in rows)
    columns = f"{'precision':>11}{'recall':>8}{'F1':>7}{'spans':>8}"
    yield f"{'':<{width}}  {'All names':<{len(columns)}}Outside the seeds"
    yield f"{'':<{width}}{columns}{columns}"
    for label, *scores in rows:
        yield f"{label:<{width}}{''.join(map(_cells, scores))}"
    if shown := result.mistakes[:errors]:
        yield from ("", "Commonest errors")
        yield from (f"{mistake.count:>6,}  {mistake.kind:<9} {_described(mistake)}" for mistake in shown)
    yield from (f"Note: {note}" for note in result.notes)


def _cells(score: "Score") -> str:
    return f"{100 * score.precision:>11.1f}{100 * score.recall:>8.1f}{100 * score.f1:>7.1f}{score.gold:>8,}"


def _described(mistake: "Mistake") -> str:
    sides = [(mistake.gold_text, mistake.gold_label), (mistake.predicted_text, mistake.predicted_label)]
    return ", tagged as ".join(f"{text} ({label})" for text, label in sides if text is not None)
