"""Exact-span precision, recall and F1 against labelled documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import tee
from typing import Any, Literal

from seedner.api import Model
from seedner.errors import InputError, some
from seedner.records import OTHER, Document, DocumentLike, Entity, as_documents
from seedner.settings import Mode
from seedner.text.matching import Matcher

Kind = Literal["missed", "spurious", "label", "boundary"]


@dataclass(frozen=True)
class Score:
    """Counts of spans, and the shares between 0 and 1 that follow from them."""

    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.right else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.gold if self.right else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.predicted + self.gold) if self.right else 0.0

    def to_record(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, **asdict(self)}


@dataclass(frozen=True)
class Scores:
    """The micro average, and each label's score."""

    overall: Score
    labels: Mapping[str, Score]

    def to_record(self) -> dict[str, Any]:
        return self.overall.to_record() | {
            "labels": {label: s.to_record() for label, s in self.labels.items()}
        }


@dataclass(frozen=True)
class Mistake:
    """One error and how often it was made. The side that has no span has `None`."""

    kind: Kind
    gold_text: str | None
    gold_label: str | None
    predicted_text: str | None
    predicted_label: str | None
    count: int = 1


@dataclass(frozen=True)
class Evaluation:
    all_names: Scores
    outside_seeds: Scores
    """Without the gold and predicted spans that spell a seed."""
    mistakes: Sequence[Mistake]
    """Commonest first."""
    documents: int
    notes: Sequence[str] = ()

    def to_record(self, mistakes: int | None = None) -> dict[str, Any]:
        return self.all_names.to_record() | {
            "outside_seeds": self.outside_seeds.to_record(),
            "documents": self.documents,
            "errors": [asdict(mistake) for mistake in self.mistakes[:mistakes]],
            "notes": list(self.notes),
        }


def evaluate(
    model: Model,
    gold: DocumentLike | Iterable[DocumentLike],
    *,
    given_mentions: bool = False,
    mode: Mode = "accurate",
    lexicon: bool = True,
    min_score: float | None = None,
    rename: Mapping[str, str] | None = None,
) -> Evaluation:
    """Tag labelled documents, as `Model.tag_documents` does, and score the result.

    `rename` maps the documents' labels to the model's, or to OTHER to leave one out. Case never matters.
    """
    spelled = {label.casefold(): label for label in [*model.labels, OTHER]}
    spelled |= {old.casefold(): spelled.get(new.casefold(), new) for old, new in (rename or {}).items()}

    def relabelled(document: Document) -> Document:
        if unlabelled := [span for span in document.spans if not span.label]:
            raise InputError(
                f"the span {unlabelled[0].text!r} of {document.id} has no label to score against"
            )
        spans = (
            replace(span, label=spelled.get(span.label.casefold(), span.label)) for span in document.spans
        )
        return replace(document, spans=tuple(spans))

    truth, inputs = tee(map(relabelled, as_documents(gold)))
    tagged = model.tag_documents(
        inputs, given_mentions=given_mentions, mode=mode, lexicon=lexicon, min_score=min_score
    )
    result = compare(truth, tagged, (entry.name for entry in model.lexicon if entry.origin == "seed"))
    present = [label for label, score in result.all_names.labels.items() if score.gold]
    if not present:
        raise InputError(
            "the documents have no labelled spans to score against; name their format with --from"
        )
    notes = []
    if unknown := [label for label in present if label not in model.labels]:
        notes.append(
            f"the model has no label {some(unknown)}, so those spans count as missed; map one with "
            f"--rename {unknown[0]}={model.labels[0]}, or to {OTHER} to leave it out"
        )
    if absent := [label for label in model.labels if label not in present]:
        notes.append(f"the documents have no span labelled {some(absent)}, so any found counts as wrong")
    return replace(result, notes=notes)


def compare(gold: Iterable[Document], predicted: Iterable[Document], seeds: Iterable[str] = ()) -> Evaluation:
    """Score two taggings of the same documents. A span is right if its offsets and its label are."""
    matcher = Matcher(seeds)
    every: Counter[tuple[str, str]] = Counter()
    outside: Counter[tuple[str, str]] = Counter()
    mistakes: Counter[Mistake] = Counter()
    documents = 0
    for truth, tagged in zip(gold, predicted, strict=True):
        documents += 1
        wanted, found = _spans(truth), _spans(tagged)
        for side, spans in (("gold", wanted), ("predicted", found), ("right", wanted & found)):
            every.update((span.label, side) for span in spans)
            outside.update((span.label, side) for span in spans if matcher.lookup(span.text) is None)
        mistakes.update(_mistakes(wanted - found, found - wanted))
    labels = sorted({label for label, _ in every})
    commonest = [replace(mistake, count=count) for mistake, count in mistakes.most_common()]
    return Evaluation(_scores(every, labels), _scores(outside, labels), commonest, documents)


def _spans(document: Document) -> set[Entity]:
    """Without the white space that a slip of the mouse leaves at their edges."""
    spans = set()
    for span in document.spans:
        if span.label != OTHER and (text := span.text.strip()):
            start = span.start + span.text.index(text)
            spans.add(Entity(start, start + len(text), text, span.label))
    return spans


def _scores(counts: Counter[tuple[str, str]], labels: list[str]) -> Scores:
    def score(among: list[str]) -> Score:
        return Score(
            *(sum(counts[label, side] for label in among) for side in ("right", "predicted", "gold"))
        )

    return Scores(score(labels), {label: score([label]) for label in labels})


def _mistakes(missing: set[Entity], extra: set[Entity]) -> Iterator[Mistake]:
    """Each missing span with the first extra one that overlaps it, then the extra ones left over."""
    wanted, found = (sorted(spans, key=lambda s: (s.start, s.end, s.label)) for spans in (missing, extra))
    paired = set()
    position = 0
    for span in wanted:
        while position < len(found) and found[position].end <= span.start:
            position += 1
        if position == len(found) or found[position].start >= span.end:
            yield Mistake("missed", span.text, span.label, None, None)
            continue
        near = found[position]
        paired.add(near)
        kind: Kind = "label" if (near.start, near.end) == (span.start, span.end) else "boundary"
        yield Mistake(kind, span.text, span.label, near.text, near.label)
    yield from (
        Mistake("spurious", None, None, span.text, span.label) for span in found if span not in paired
    )
