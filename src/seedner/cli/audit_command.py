"""`seedner audit`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import seedner
from seedner.cli import arguments
from seedner.cli.console import Console, command_line, counted, one_line, say


def audit(
    model: arguments.ModelPath,
    corpus: Annotated[
        list[str] | None,
        Argument(
            metavar="[CORPUS]...", help="The documents to draw from, if not those that it learned from."
        ),
    ] = None,
    count: Annotated[int, Option(metavar="N", min=1, help="How many rows to draw.")] = 100,
    out: arguments.TableOut = None,
    recall: Annotated[bool, Option("--recall", help="Draw sentences, to measure what is missed.")] = False,
    score: Annotated[Path | None, Option(metavar="FILE", help="Score a sheet that you filled in.")] = None,
    json_: Annotated[bool, Option("--json", help="Print the score as JSON.")] = False,
    mode: arguments.ModeOption = "accurate",
    min_score: arguments.MinScore = None,
    random_state: Annotated[int, Option(metavar="N", help="Another number draws another sample.")] = 0,
    from_: arguments.From = None,
    text_column: arguments.TextColumn = None,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
) -> None:
    """Measure precision or recall on a random sample that you check.

    Example: seedner audit model --count 100 --out audit.csv
    """
    if score is not None:
        _print_score(score, json_)
        return
    loaded, out = seedner.load(model), arguments.destination(out)
    with Console(bars=out is not None) as console, arguments.running(console, None, None):
        spans, read = loaded.settings.given_mentions, None
        if corpus:
            read = arguments.open_corpus(
                corpus, console, from_, text_column, sheet, encoding, spans=spans, exclude=[model]
            )
        if out:
            arguments.refuse_overwriting(out, read.files if read else [], model)
        rows = seedner.audit(
            loaded,
            read.documents if read else None,
            count=count,
            out=out,
            recall=recall,
            mode=mode,
            min_score=min_score,
            random_state=random_state,
        )
    if out:
        say(f"Wrote {counted(rows, 'sentence' if recall else 'mention')} to {out}.")
        say(
            "Under `names`, count the names of your labels; under `right`, those that are tagged right."
            if recall
            else "Under `right`, type y if the name's edges and label are both right, and otherwise n."
        )
        say(f"Next: seedner audit {command_line([str(model), '--score', str(out)])}")
    console.finish()


def _print_score(sheet: Path, as_json: bool) -> None:
    overall = seedner.score_audit(sheet)
    if as_json:
        print(json.dumps(overall.to_json(), indent=1))
        return
    rows = [*overall.labels.items(), ("overall", overall)]
    width = max(len(label) for label, _ in rows)
    for label, own in rows:
        interval = f"95% interval {own.low:.0%} to {own.high:.0%}"
        print(
            one_line(
                f"{label:<{width}}  {own.measure} {own.value:.0%} ({own.right} of {own.checked}), {interval}"
            )
        )
