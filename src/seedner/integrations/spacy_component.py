"""`nlp.add_pipe("seedner", config={"model": "path/to/model"})`. spaCy finds it by its entry point."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import seedner
from seedner.errors import ModelError
from seedner.records import Document
from seedner.settings import Mode

if TYPE_CHECKING:
    from seedner.api import Model

SPANS = "seedner"
"""The span group that holds every entity found, with their scores in `attrs["scores"]`."""


@Language.factory(
    "seedner",
    default_config={"mode": "accurate", "lexicon": True, "min_score": None, "overwrite": False},
    assigns=["doc.ents", "doc.spans", "token.ent_type", "token.ent_iob"],
    retokenizes=True,
)
def make_component(
    nlp: Language, name: str, model: str, mode: Mode, lexicon: bool, min_score: float | None, overwrite: bool
) -> "Component":
    """Where an earlier component's entity overlaps one of ours, it stays unless `overwrite` is set."""
    return Component(Path(model).absolute(), mode, lexicon, min_score, overwrite)


class Component:
    """Adds a model's entities to spaCy documents."""

    def __init__(
        self, path: Path, mode: Mode, lexicon: bool, min_score: float | None, overwrite: bool
    ) -> None:
        self.path, self.mode, self.lexicon, self.min_score = path, mode, lexicon, min_score
        self.overwrite = overwrite

    @cached_property
    def loaded(self) -> "Model":
        """Loaded at first use: a saved pipeline's config names a folder that may be long gone.

        It is not called `model`, an attribute that spaCy reads while it builds a pipeline.
        """
        return seedner.load(self.path)

    @property
    def labels(self) -> tuple[str, ...]:
        if "loaded" in vars(self):
            return tuple(self.loaded.labels)
        from seedner.model.folder import Folder

        # spaCy asks while it builds a saved pipeline, before `from_disk`, when the path may name anything.
        with suppress(ModelError, OSError):
            return tuple(Folder(self.path).manifest.get("labels", ()))
        return ()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            tagged = self.loaded.tag_documents(
                [doc.text for doc in batch], mode=self.mode, lexicon=self.lexicon, min_score=self.min_score
            )
            yield from map(self._annotate, batch, tagged)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the model as `export --to deploy` does, without the documents' text."""
        self.loaded.export(path, "deploy")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self.path, self.loaded = Path(path), seedner.load(path)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Give the files of `to_disk` as a zip archive."""
        buffer = io.BytesIO()
        with TemporaryDirectory() as scratch, zipfile.ZipFile(buffer, "w") as archive:
            self.to_disk(folder := Path(scratch, "model"))
            for file in sorted(folder.iterdir()):
                archive.writestr(zipfile.ZipInfo(file.name), file.read_bytes())
        return buffer.getvalue()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        from seedner.model.folder import OWN_FILES

        with TemporaryDirectory() as scratch, zipfile.ZipFile(io.BytesIO(data)) as archive:
            archive.extractall(scratch, set(archive.namelist()) & set(OWN_FILES))
            self.loaded = seedner.load(scratch)
        return self

    def _annotate(self, doc: Doc, tagged: Document) -> Doc:
        from seedner.formats.docbin import as_spans

        doc.spans[SPANS] = ours = as_spans(doc, tagged.spans)
        doc.spans[SPANS].attrs["scores"] = [span.score for span in tagged.spans]
        earlier: list[Span] = list(doc.ents)
        first, second = (ours, earlier) if self.overwrite else (earlier, ours)
        taken = {token for span in first for token in range(span.start, span.end)}
        kept = [span for span in second if taken.isdisjoint(range(span.start, span.end))]
        # Other tokens are left as they are, so that a later recognizer may still label them.
        doc.set_ents([], outside=earlier, default="unmodified")
        doc.set_ents([*first, *kept], default="unmodified")
        return doc
