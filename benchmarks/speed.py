"""Speed and memory beside spaCy and a BERT pipeline. Run it on an idle machine.

    python benchmarks/speed.py DATA [--only tagging learning cluster commands]

Our side is timed as a whole process. The peers are timed on conll03's corpus, their loading left out.
"""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from common import learn_by_command, learned, ner_arguments, row
from lists import report
from loopback import ADDRESS, loopback_cluster
from running import Run, run_seedner

import seedner

BERT_EVERY = 10
"""The pipeline is timed on one document in so many."""


def texts_of(path: Path) -> list[str]:
    return [document.text for document in seedner.read_documents(path)]


def words_in(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(what: str, run: Run, words: int, peer: float = 0) -> None:
    rate = words / run.seconds
    cost = f"{run.seconds:.1f} s", f"{run.peak_bytes / 1e6:,.0f} MB"
    row(what, *cost, f"{rate:,.0f} words/s", f"{rate / peer:.1f}x" if peer else "")


def peers(texts: list[str]) -> tuple[float, float]:
    """Words a second of spaCy's small model and of the BERT pipeline."""
    import spacy
    from transformers import pipeline

    small = spacy.load("en_core_web_sm", enable=["ner"])
    of_spacy = words_in(texts) / seconds(lambda: list(small.pipe(texts, n_process=2, batch_size=32)))
    bert, some = (
        pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first", stride=64),
        texts[::BERT_EVERY],
    )
    bert(texts[1])
    return of_spacy, words_in(some) / seconds(lambda: list(map(bert, some)))


class Bench:
    def __init__(self, data: Path, models: Path, scratch: Path) -> None:
        self.data, self.scratch, self.out = data, scratch, ["--out", scratch / "out.jsonl"]
        self.news, self.more, self.model = data / "ner/conll03", data / "sec/more", models / "conll03-ten"
        learned(self.news, models)
        self.filings = texts_of(self.more)
        self.words = words_in(self.filings)

    def fast(self, corpus: Path, *options: object, before: Sequence[str] = ()) -> Run:
        return run_seedner("tag", self.model, corpus, "--mode", "fast", *(options or self.out), before=before)

    def write(self, name: str, texts: list[str]) -> Path:
        (self.scratch / name).write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
        return self.scratch / name

    def tagging(self) -> None:
        news = texts_of(self.news / "corpus.jsonl")
        of_spacy, of_bert = peers(news)
        row("spaCy, and the BERT pipeline", f"{of_spacy:,.0f} and {of_bert:,.0f} words/s")
        accurate = run_seedner("tag", self.model, self.news / "corpus.jsonl", *self.out)
        show("accurate, conll03", accurate, words_in(news), of_bert)
        show("learn, conll03", learn_by_command(self.news, self.scratch / "news"), words_in(news), of_bert)
        show("fast, sec/more", self.fast(self.more), self.words, of_spacy)
        seen: set[str] = set()
        fresh = [
            ". ".join(s for s in text.split(". ") if not (s in seen or seen.add(s))) for text in self.filings
        ]
        show(
            "fast, no sentence twice", self.fast(self.write("fresh.jsonl", fresh)), words_in(fresh), of_spacy
        )
        show(
            "rules, sec/more",
            run_seedner("tag", self.model, self.more, "--mode", "rules", *self.out),
            self.words,
            of_spacy,
        )
        show("fast, ten times sec/more", self.fast(self.copies(10)), 10 * self.words, of_spacy)

    def learning(self) -> None:
        sec = self.data / "sec"
        run = run_seedner("learn", self.more, "--seeds", sec / "seeds.csv", "--out", self.scratch / "more")
        show("learn, sec/more", run, self.words)
        report(self.scratch / "more", sec)

    def cluster(self) -> None:
        corpus = self.copies(5)
        show(
            "fast, five times sec/more", self.fast(corpus, "--out", f"{self.scratch}/local/"), 5 * self.words
        )
        with loopback_cluster(self.scratch) as cluster:
            for count in (1, 2):
                cluster.scale(count)
                options = ["--out", f"{self.scratch}/on{count}/", "--scheduler", ADDRESS]
                show(
                    f"{count} Dask workers",
                    self.fast(corpus, *options, before=cluster.inside),
                    5 * self.words,
                )

    def commands(self) -> None:
        one = self.write("one.jsonl", ["Anna Lee left Lisbon for Honda."])
        calls = {
            "--help": ["--help"],
            **{
                f"tag one sentence, {m}": ["tag", self.model, one, "--mode", m]
                for m in ("fast", "rules", "accurate")
            },
            "learn one sentence, match": [
                "learn",
                one,
                "--seed",
                "LOC=Lisbon",
                "--method",
                "match",
                "--out",
                self.scratch / "m",
            ],
            "evaluate, fast": ["evaluate", self.model, self.news / "dev.jsonl", "--mode", "fast"],
            "explain": ["explain", self.model, "Sweden"],
            "questions": ["questions", self.model],
            "export": ["export", self.model, "--to", "spacy"],
        }
        for what, call in calls.items():
            row(what, f"{run_seedner(*call).seconds:.2f} s")
        model = seedner.load(self.model)
        for mode in ("fast", "rules", "accurate"):
            times = [
                seconds(lambda mode=mode: model.tag("Anna Lee left Lisbon.", mode=mode)) for _ in range(21)
            ]
            row(f"Model.tag, one sentence, {mode}", f"{1000 * sorted(times)[10]:.1f} ms")
        tagged = list(model.tag_documents(texts_of(self.news / "corpus.jsonl"), mode="fast"))
        for kind in (
            "jsonl",
            "csv",
            "xlsx",
            "parquet",
            "conll",
            "brat",
            "docbin",
            "doccano",
            "label-studio",
            "counts",
            "html",
        ):
            path = self.scratch / f"written.{'tsv' if kind == 'counts' else kind}"
            row(
                f"write conll03, {kind}",
                f"{seconds(lambda k=kind, p=path: seedner.write_documents(tagged, p, format=k)):.2f} s",
            )

    def copies(self, count: int) -> Path:
        folder = self.scratch / f"times{count}"
        folder.mkdir()
        for copy in range(count):
            for number, text in enumerate(self.filings):
                (folder / f"{copy}-{number}.txt").write_text(text, "utf-8")
        return folder


def main() -> None:
    parts = ["tagging", "learning", "cluster", "commands"]
    parser = ner_arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(arguments.data.resolve(), arguments.models.resolve(), Path(scratch))
        for part in arguments.only:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
