import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train

import seedner
from seedner import Model, Seed

SEEDS = [
    Seed("Norvale Bank", "ORG", "N1"),
    Seed("Kelmora", "LOC"),
    Seed("成都", "LOC"),
    Seed("Tessaly", "ORG"),
]
MODEL = seedner.learn("text", SEEDS, method="match")
TEXT = "Norvale Bank left Kelmora. 列车连接成都两地 and x+Tessaly won."


@pytest.fixture
def folder(tmp_path):
    MODEL.save(tmp_path / "model")
    return tmp_path / "model"


def pipeline(folder, patterns=(), **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    if patterns:
        nlp.add_pipe("span_ruler", config={"annotate_ents": True}).add_patterns(patterns)
    nlp.add_pipe("seedner", config={"model": str(folder), **config})
    return nlp


def entities(doc):
    return [(span.text, span.label_) for span in doc.ents]


def test_entities_are_exactly_the_models_even_inside_spacys_tokens(folder):
    doc = pipeline(folder)(TEXT)
    assert [(s.start_char, s.end_char, s.label_, s.id_ or None) for s in doc.ents] == [
        (e.start, e.end, e.label, e.id) for e in MODEL.tag(TEXT)
    ]
    assert (doc.text, len(doc.ents), doc.spans["seedner"].attrs["scores"]) == (TEXT, 4, [1.0] * 4)
    assert [sentence.text for sentence in doc.sents] == [TEXT[:26], TEXT[27:]]


@pytest.mark.parametrize(
    ("overwrite", "first"), [(False, ("Bank left", "X")), (True, ("Norvale Bank", "ORG"))]
)
def test_earlier_entities_and_span_groups(folder, overwrite, first):
    patterns = [{"label": "X", "pattern": "Bank left"}, {"label": "X", "pattern": "won"}]
    doc = pipeline(folder, patterns, overwrite=overwrite)(TEXT)
    assert entities(doc) == [first, ("Kelmora", "LOC"), ("成都", "LOC"), ("Tessaly", "ORG"), ("won", "X")]
    assert [span.text for span in doc.spans["ruler"]] == ["Bank left", "won"]
    assert len(doc.spans["seedner"]) == 4


def test_a_parse_survives_split_tokens(folder):
    nlp = pipeline(folder)
    doc = spacy.tokens.Doc(nlp.vocab, ["x+Tessaly", "won"], heads=[1, 1], deps=["nsubj", "ROOT"])
    doc = nlp.get_pipe("seedner")(doc)
    assert [(token.text, token.head.text) for token in doc] == [
        ("x+", "won"),
        ("Tessaly", "x+"),
        ("won", "won"),
    ]


def test_pipe_tags_in_batches(folder, monkeypatch):
    sizes, tag = [], Model.tag_documents
    monkeypatch.setattr(
        Model, "tag_documents", lambda self, texts, **o: sizes.append(len(texts)) or tag(self, texts, **o)
    )
    docs = pipeline(folder).pipe(["Kelmora", "", "no", "Tessaly", "Kelmora"], batch_size=3)
    assert ([len(doc.ents) for doc in docs], sizes) == ([1, 0, 0, 1, 1], [3, 2])


def test_a_saved_pipeline_loads_with_no_import_after_the_model_is_gone(folder, tmp_path):
    for _ in range(2):
        pipeline(folder).to_disk(tmp_path / "pipeline")
    shutil.rmtree(folder)
    script = "import spacy, sys; nlp = spacy.load(sys.argv[1]);"
    script += "print(nlp('in Kelmora').ents, nlp.pipe_labels['seedner'])"
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "pipeline"], capture_output=True, text=True
    )
    assert done.stdout == "(Kelmora,) ['LOC', 'ORG']\n", done.stderr


def test_spacy_trains_on_our_docbin(tmp_path):
    texts = ["Norvale Bank left Kelmora.", "In Kelmora, Tessaly won.", TEXT, ""] * 4
    seedner.write_documents(MODEL.tag_documents(texts), data := tmp_path / "train.spacy")
    init_config(lang="en", pipeline=["ner"], optimize="efficiency").to_disk(tmp_path / "config.cfg")
    overrides = {
        "paths.train": str(data),
        "paths.dev": str(data),
        "training.max_steps": 40,
        "training.eval_frequency": 40,
    }
    train(tmp_path / "config.cfg", tmp_path / "trained", overrides=overrides)
    assert entities(spacy.load(tmp_path / "trained/model-last")(texts[0])) == [
        ("Norvale Bank", "ORG"),
        ("Kelmora", "LOC"),
    ]


@pytest.mark.parametrize("beside", ["a folder", "another model"])
def test_a_saved_pipeline_loads_its_own_model_whatever_lies_at_the_old_path(folder, tmp_path, beside):
    nlp = pipeline(folder)
    nlp.to_disk(tmp_path / "pipeline")
    data = nlp.to_bytes()
    shutil.rmtree(folder)
    folder.mkdir()
    if beside == "another model":
        seedner.learn("text", {"OTHERS": ["Kelmora"]}, method="match").save(folder)
    for loaded in (spacy.load(tmp_path / "pipeline"), pipeline(folder).from_bytes(data)):
        assert entities(loaded("in Kelmora")) == [("Kelmora", "LOC")]


def test_a_saved_pipeline_holds_no_text_of_the_documents(tmp_path):
    seedner.learn("The secret of Kelmora", SEEDS, method="match").save(tmp_path / "model")
    pipeline(tmp_path / "model").to_disk(tmp_path / "pipeline")
    files = list((tmp_path / "pipeline/seedner").rglob("*"))
    assert files and all(file.is_file() and b"secret" not in file.read_bytes() for file in files)
