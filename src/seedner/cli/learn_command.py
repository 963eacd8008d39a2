"""`seedner learn`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import seedner
from seedner.cli import arguments, seed_arguments
from seedner.cli.console import Console, command_line, counted, one_line
from seedner.errors import InputError, OutputError, some
from seedner.records import OTHER
from seedner.settings import Method, Settings

if TYPE_CHECKING:
    from seedner.api import Model


def learn(
    corpus: arguments.CorpusPaths,
    out: Annotated[
        Path,
        Option(
            metavar="MODEL",
            help="The folder to write. An earlier model there is replaced, but keeps its edits and answers.",
        ),
    ],
    seeds: seed_arguments.Files = None,
    seed: seed_arguments.Names = None,
    pattern: arguments.PatternOption = None,
    label: seed_arguments.Label = None,
    column: seed_arguments.Column = None,
    id_column: seed_arguments.IdColumn = None,
    seed_sheet: seed_arguments.SeedSheet = None,
    method: Annotated[
        Method,
        Option(
            metavar="NAME",
            help="auto, the default; match, which finds the seeds alone with no download; or a published "
            "method: emboot, epb, pmi, propagation, pu or svm.",
        ),
    ] = Settings.method,
    set_: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A setting of the method. May be repeated."),
    ] = None,
    given_mentions: arguments.GivenMentions = Settings.given_mentions,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME", help="A Hugging Face encoder's name or folder, in place of the default."),
    ] = Settings.encoder,
    language: Annotated[
        str | None,
        Option(metavar="CODE", help="The documents' language, such as en or es. By default it is detected."),
    ] = Settings.language,
    random_state: Annotated[
        int, Option(metavar="N", help="The same input and number give the same model.")
    ] = Settings.random_state,
    device: arguments.Device = None,
    cores: arguments.Cores = None,
    scheduler: arguments.Scheduler = None,
    from_: arguments.From = None,
    text_column: arguments.TextColumn = None,
    sheet: arguments.Sheet = None,
    encoding: arguments.Encoding = None,
) -> None:
    """Learn a lexicon and a tagger from documents and a few names a label.

    Example: seedner learn docs --seeds seeds.yaml --out model
    """
    from seedner.model.folder import OWN_FILES, check_destination

    if not (seeds or seed or pattern):
        raise InputError("there are no seeds; give a file with --seeds, or names with --seed LABEL=NAME")
    check_destination(out)
    with Console() as console, arguments.running(console, device, cores, scheduler, out):
        seed_paths, listed = seed_arguments.read(
            seeds, seed, label, column, id_column, seed_sheet, encoding, console
        )
        read = arguments.open_corpus(
            corpus,
            console,
            from_,
            text_column,
            sheet,
            encoding,
            spans=given_mentions,
            exclude=[out, *seed_paths],
        )
        own = {out.resolve() / name for name in OWN_FILES}
        if clash := next((path for path in [*seed_paths, *read.files] if path.resolve() in own), None):
            raise OutputError(f"{clash} is one of the inputs, and would be overwritten; give another --out")
        model = seedner.learn(
            read.documents,
            listed,
            patterns=arguments.patterns(pattern),
            method=method,
            given_mentions=given_mentions,
            encoder=encoder,
            language=language,
            random_state=random_state,
            options=dict(arguments.pairs(set_, "--set", "NAME=VALUE")),
            previous=out,
            progress=console.progress,
        )
        unused = model.save(out)
    for line in _summary(model, out, unused, corpus):
        print(one_line(line))
    console.finish()


def _summary(model: "Model", out: Path, unused: list[str], corpus: list[str]) -> Iterator[str]:
    from seedner.parallel.files import without_password

    width = max(map(len, model.labels))
    for label in model.labels:
        entries = [entry for entry in model.lexicon if entry.label == label]
        learned = [entry.name for entry in entries if entry.origin == "learned"]
        seeds = [entry for entry in entries if entry.origin == "seed"]
        found = sorted((entry for entry in seeds if entry.count), key=lambda entry: -entry.count)
        if label not in model.outputs:
            line, examples = "found by its patterns alone", []
        elif model.settings.method == "match":
            line, examples = (
                f"{len(found):,} of {counted(len(seeds), 'seed')} found",
                [e.name for e in found[:5]],
            )
        else:
            line, examples = (
                f"{counted(len(learned), 'new name')} from {counted(len(found), 'seed')}",
                learned[:5],
            )
        yield f"{label:<{width}}  {line}{': ' if examples else ''}{', '.join(examples)}"
    for label in [*model.labels, OTHER]:
        unseen = [e.name for e in model.lexicon if e.label == label and e.origin == "seed" and not e.count]
        if unseen:
            yield f"Seeds of {label} that never occur: {some(unseen)}"
    if model.doubted:
        doubts = (
            f"{name} (like {'none of your labels' if label == OTHER else label})"
            for name, label in model.doubted.items()
        )
        yield f"Seeds that are unlike the rest of their label: {some(doubts, 10)}"
    edits, regexes = model.edits, {str(rule.pattern) for rule in model.rules if rule.pattern.regex}
    kept = {
        "answer": len(edits.answers),
        "deleted name": len(edits.deletions),
        "changed rule": sum(rule.pattern not in regexes for rule in edits.rules.values()),
    }
    if any(kept.values()):
        yield f"Kept from the earlier model: {', '.join(counted(n, noun) for noun, n in kept.items() if n)}"
    yield from (f"Note: {note}" for note in [*model.notes, *unused])
    yield f"Saved {out}. Read {out / 'report.html'}, and edit {out / 'lexicon.csv'} if you like."
    given = ["--given-mentions"] if model.settings.given_mentions else []
    inputs = command_line([str(out), without_password(corpus[0]), *given])
    yield f"Next: seedner tag {inputs} --out entities.jsonl"
