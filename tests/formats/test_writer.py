import csv
import datetime
import json
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from seedner import Document, Entity, read_documents, write_documents
from seedner.errors import OutputError

PIECES = [
    "Norvale",
    "U.S.",
    " ",
    " ",
    "\n",
    "\r\n",
    "\r",
    "\t",
    "🚚",
    "成都",
    "=",
    "-",
    "'",
    '"',
    ",",
    ";",
    "_x000D_",
    "\u2028",
]
TEXTS = st.lists(
    st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=3)
).map("".join)


@st.composite
def documents(draw):
    made = []
    for number, text in enumerate(draw(st.lists(TEXTS, min_size=1, max_size=3))):
        cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
        labels = st.sampled_from(["ORG", "drug-brand", "地名", "a_x20_ b"])
        spans = [
            Entity(
                start, end, text[start:end], draw(labels), 0.5, draw(st.sampled_from([None, "Q1", "MeSH:D1"]))
            )
            for start, end in pairwise(cuts)
            if text[start:end].strip("\ufeff").strip() == text[start:end] and draw(st.booleans())
        ]
        made.append(Document(text, f"d{number}", tuple(spans), {"label": "mine", "file": "a.txt"}))
    return made


AWKWARD = [
    Document("", "d0", (), {"label": "mine", "file": "a.txt"}),
    Document(
        " 🚚\r\n=U.S.\r\nx成都 ",
        "d1",
        (Entity(4, 12, "=U.S.\r\nx", "ORG", 0.5),),
        {"label": "mine", "file": "a.txt"},
    ),
]


def again(folder, listed, name, format=None):
    write_documents(listed, folder / name, format=format, note=lambda _: None)
    return list(read_documents(folder / name, note=lambda _: None))


def places(listed):
    return [(d.id, d.text, [(span.start, span.end, span.label) for span in d.spans]) for d in listed]


@pytest.mark.parametrize(
    "name", ["a.jsonl", "a.jsonl.gz", "a.json", "a.csv", "a.tsv", "a.xlsx", "a.parquet", "a.spacy"]
)
@settings(max_examples=20, deadline=None)
@given(listed=documents())
@example(listed=AWKWARD)
def test_everything_round_trips(tmp_path_factory, name, listed):
    assert again(tmp_path_factory.mktemp("out"), listed, name) == listed


@pytest.mark.parametrize("format", ["doccano", "label-studio"])
@settings(max_examples=40, deadline=None)
@given(listed=documents())
@example(listed=AWKWARD)
def test_offsets_round_trip_through_annotation_tools(tmp_path_factory, format, listed):
    kept = [document for document in listed if document.text.strip() or format != "doccano"]
    assert places(again(tmp_path_factory.mktemp("out"), listed, "a.json", format)) == places(kept)


@settings(max_examples=60, deadline=None)
@given(documents())
@example(AWKWARD)
@example([Document("ï»¿", "d0")])
def test_brat_round_trips_but_for_line_ends(tmp_path_factory, listed):
    def plain(text):
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "\u200b")

    def seen(document):
        return plain(document.text), [
            (plain(document.text[: s.start]), plain(s.text), s.label, s.id) for s in document.spans
        ]

    assert list(map(seen, again(tmp_path_factory.mktemp("out"), listed, "brat", "brat"))) == list(
        map(seen, listed)
    )


@settings(max_examples=60, deadline=None)
@given(documents())
@example(AWKWARD)
def test_conll_round_trips_but_for_white_space(tmp_path_factory, listed):
    def bare(text):
        return "".join(text.split()).replace("\ufeff", "")

    def seen(document):
        return bare(document.text), [
            (bare(document.text[: s.start]), bare(s.text), s.label) for s in document.spans
        ]

    assert list(map(seen, again(tmp_path_factory.mktemp("out"), listed, "a.conll"))) == list(
        map(seen, listed)
    )


NESTED = Document("a Norvale Bank ", 1, (Entity(1, 15, " Norvale Bank ", "ORG"), Entity(2, 5, "Nor", "LOC")))


@pytest.mark.parametrize(
    ("name", "format"), [("a.csv", None), ("a.spacy", None), ("b", "brat"), ("a", "doccano")]
)
def test_overlapping_spans_and_their_stray_spaces_are_kept(tmp_path, name, format):
    assert again(tmp_path, [NESTED], name, format)[0].spans == NESTED.spans


def test_what_other_tools_expect(put):
    document = Document(
        "🚚 Bristol-Myers\nCo won. It paid", "a/b.txt", (Entity(2, 18, "Bristol-Myers\nCo", "R&D"),)
    )
    for format in ("doccano", "label-studio", "conll", "brat"):
        write_documents([document], format, format=format, labels=["LOC"], note=lambda _: None)
    assert json.loads(Path("doccano").read_bytes())["label"] == [[3, 19, "R&D"]]
    [result] = json.loads(Path("label-studio").read_bytes())[0]["predictions"][0]["result"]
    view = ElementTree.parse("label-studio.xml")
    assert (result["from_name"], result["to_name"]) == (
        view.find("Labels").get("name"),
        view.find("Text").get("name"),
    )
    assert ([label.get("value") for label in view.iter("Label")], result["value"]["start"]) == (
        ["LOC", "R&D"],
        2,
    )
    assert Path("brat/a_b.ann").read_text() == "T1\tR_x26_D 2 15;16 18\tBristol-Myers Co\n"
    assert "\nR_x26_D\n" in Path("brat/annotation.conf").read_text()
    assert "\nR_x26_D | R&D\n" in Path("brat/visual.conf").read_text()
    tokens = "-DOCSTART-\tO\n\n🚚\tO\nBristol-Myers\tB-R&D\nCo\tI-R&D\nwon\tO\n.\tO\n\nIt\tO\npaid\tO\n\n"
    assert Path("conll").read_text("utf-8") == tokens


def test_no_brat_file_has_a_name_that_windows_reserves(tmp_path):
    write_documents([Document("a", name) for name in ("CON", "nul.txt", "com1", "")], tmp_path, format="brat")
    assert {path.stem for path in tmp_path.glob("*.txt")} == {"CON-1", "nul-2", "com1-3", "4"}


def test_a_long_number_keeps_its_digits_in_a_workbook(tmp_path):
    write_documents([Document("a", 1234567890123456789)], tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2"].value == "1234567890123456789"


@pytest.mark.parametrize("text", ["\n=1+1", "＝1+1", "＋1", "－1", "＠A1"])
def test_no_cell_runs_as_a_formula(tmp_path, text):
    assert again(tmp_path, [Document(text, "d")], "a.csv")[0].text == text
    assert f"'{text}" in (tmp_path / "a.csv").read_text("utf-8")


def test_jsonl_is_strict_and_a_line_a_document(tmp_path):
    fields = {"day": datetime.date(2024, 1, 2), "ratio": float("nan"), "n": np.int64(3)}
    write_documents([Document("a\u2028b\x85\ud83d", 1, (), fields)], tmp_path / "a.jsonl")
    [line] = (tmp_path / "a.jsonl").read_text("utf-8").splitlines()
    assert json.loads(line) == {
        "id": 1,
        "text": "a\u2028b\x85\ud83d",
        "spans": [],
        "day": "2024-01-02",
        "ratio": None,
        "n": 3,
    }


def test_parquet_keeps_fields_of_mixed_types(tmp_path):
    listed = [
        Document("a", 1, (), {"meta": {}, "file": "f"}),
        Document("b", "x", (), {"meta": {"k": 1}, "file": "f"}),
    ]
    assert again(tmp_path, listed, "a.parquet") == listed


def test_counts_merge_spellings_and_short_forms(put):
    def document(identifier, *names):
        return Document("", identifier, tuple(Entity(0, 1, name, "ORG") for name in names), {"page": 3})

    listed = [
        document("a", "Tessaly", "NB", "Norvale\nBank", "NORVALE BANK", "Nor-\nvale"),
        document("b", "NB", "=x"),
    ]
    write_documents(
        listed, "counts.csv", format="counts", short_forms={"NB": "Norvale", "Norvale": "Norvale Bank"}
    )
    assert [row[:7] for row in csv.reader(Path("counts.csv").read_text().splitlines())] == [
        ["name", "label", "count", "document", "written_as", "name_id", "page"],
        ["Norvale Bank", "ORG", "4", "a", "NB; Norvale Bank; NORVALE BANK; Nor- vale", "", "3"],
        ["Tessaly", "ORG", "1", "a", "Tessaly", "", "3"],
        ["'=x", "ORG", "1", "b", "'=x", "", "3"],
        ["Norvale Bank", "ORG", "1", "b", "NB", "", "3"],
    ]


@pytest.mark.parametrize(
    ("document", "name", "format", "message"),
    [
        (NESTED, "a.conll", None, "overlapping"),
        (Document("x" * 40_000), "a.xlsx", None, "32,767"),
        (NESTED, "a.pdf", None, "--to"),
        (NESTED, "a.jsonl", "counts", "table of counts"),
        (NESTED, "a", "brat", "someone's annotations"),
    ],
)
def test_a_refusal_leaves_the_earlier_file(put, tmp_path, document, name, format, message):
    with pytest.raises(OutputError, match=message):
        write_documents([Document("fine"), document], put(name, "earlier"), format=format)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xlsx", "a.parquet"])
def test_a_span_keeps_the_rules_that_made_it(tmp_path, name):
    sources = ('rule: ends with "mab"', "rule: ; @ENTITY")
    spans = (Entity(0, 1, "a", "DRUG", sources=sources), Entity(2, 3, "b", "DRUG"))
    [read, _] = again(tmp_path, [Document("a b", "d", spans), Document("c", "e")], name)
    assert [span.sources for span in read.spans] == [sources, ()]
