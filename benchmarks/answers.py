"""F1 against the number of answers, beside random questions, and the time that an update takes.

    python benchmarks/answers.py DATA [--sets conll03] [--split dev]

The user is simulated from train.jsonl, and corrects no boundaries.
"""

import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from common import cached_encodings, f1, learned, ner_arguments, read_gold, row, save
from matplotlib.figure import Figure
from running import run_seedner

import seedner
from seedner.text.matching import Matcher
from seedner.text.names import given_mentions
from seedner.text.ranges import overlapping
from seedner.text.tokens import tokenise

ASKED = [10] * 10 + [50] * 2
ASKED_AT_RANDOM = [50, 50, 100]


class User:
    """A name gets its commonest label if at least half of its uses outside other spans carry one."""

    def __init__(self, documents: list[seedner.Document]) -> None:
        self._corpus = tokenise([document.text for document in documents])
        self._spans = given_mentions(self._corpus, documents)
        labels = (span.label for document in documents for span in document.spans if span.text.strip())
        self._labels = dict(zip(map(tuple, self._spans.tolist()), labels, strict=True))

    def answer(self, name: str) -> str:
        uses = Matcher([name]).find(self._corpus)[0]
        carried = Counter(filter(None, map(self._labels.get, map(tuple, uses.tolist()))))
        bare = int((~overlapping(uses, self._spans)).sum())
        return carried.most_common(1)[0][0] if carried and carried.total() >= bare else "OTHER"


def curve(model: seedner.Model, user: User, gold: list, *, at_random: bool) -> dict[int, float]:
    """Random questions are drawn from all the candidates, in proportion to their counts."""
    scores, given, generator = {}, 0, Random(0)
    for count in ASKED_AT_RANDOM if at_random else ASKED:
        questions = seedner.questions(model, 10**6 if at_random else count)
        if at_random:
            questions = sorted(questions, key=lambda q: generator.expovariate(q.count))[:count]
        model = seedner.answer(model, {question.name: user.answer(question.name) for question in questions})
        given += count
        if given <= 20 or given % 50 == 0:
            scores[given] = f1(model, gold)
    return scores


def time_an_update(model: seedner.Model, user: User) -> float:
    with TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        with Path(folder, "sheet.csv").open("w", newline="", encoding="utf-8") as sheet:
            rows = ((question.name, user.answer(question.name)) for question in seedner.questions(model))
            csv.writer(sheet).writerows([("name", "answer"), *rows])
        return run_seedner("answer", Path(folder, "model"), Path(folder, "sheet.csv")).seconds


def run(arguments) -> None:
    figure = Figure((3.4 * len(arguments.sets), 3))
    for name, axes in zip(
        arguments.sets, figure.subplots(1, len(arguments.sets), squeeze=False)[0], strict=True
    ):
        folder = arguments.data / "ner" / name
        user, gold = User(read_gold(folder / "train.jsonl")), read_gold(folder / f"{arguments.split}.jsonl")
        model = learned(folder, arguments.models)
        if arguments.time:
            row(name, f"{time_an_update(model, user):.1f} s")
            continue
        start = {0: f1(model, gold)}
        # The fast tagger and the rules have no part in the questions or the scores.
        model = replace(model, settings=replace(model.settings, options={"distilling": False}))
        for label, at_random in (("chosen", False), ("random", True)):
            scores = start | curve(model, user, gold, at_random=at_random)
            row(name, label, *(f"{count}: {score:.1f}" for count, score in scores.items()))
            axes.plot(list(scores), list(scores.values()), ".-", label=f"{label} questions")
        axes.set(title=name, xlabel="Answers")
        axes.grid(alpha=0.3)
    if not arguments.time:
        figure.axes[0].set_ylabel("F1")
        figure.axes[0].legend()
        save(figure, arguments.figure)


if __name__ == "__main__":
    parser = ner_arguments(__doc__, ["conll03", "bc5cdr", "ncbi_disease"])
    parser.add_argument("--figure", type=Path, default=Path("build/answers.png"))
    parser.add_argument("--time", action="store_true", help="only time `seedner answer`")
    given = parser.parse_args()
    with cached_encodings(given.encodings):
        run(given)
