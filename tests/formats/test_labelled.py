"""Other tools' labelled data, as those tools write it."""

import json

import pytest
import spacy
from spacy.tokens import DocBin

from seedner import read_documents
from seedner.errors import InputError

TEXT = "🚚 Norvale Bank Kelmora won"
SPANS = [("Norvale Bank", "ORG"), ("Kelmora", "LOC")]


def spans(path, **options):
    return [
        [(span.text, span.label) for span in document.spans] for document in read_documents(path, **options)
    ]


@pytest.mark.parametrize(
    "line", ["{word} {tag}", "{word} NN I-NP {tag}", "{number}\t{word}\t{tag}\t-\tsomeone"]
)
@pytest.mark.parametrize(
    "tags",
    ["O I-A I-A B-A I-x-y O", "O B-A I-A B-A B-x-y O", "O B-A E-A S-A S-x-y O", "O B-A L-A U-A U-x-y O"],
)
@pytest.mark.parametrize("name", ["gold.conll", "train.txt"])
def test_conll_schemes_and_columns(put, name, tags, line):
    rows = zip(["#", "Norvale", "Bank", "Tessaly", "Kelmora", "won"], tags.split(), strict=True)
    lines = [line.format(number=number, word=word, tag=tag) for number, (word, tag) in enumerate(rows, 1)]
    put(name, "# a comment\r\n" + "\r\n".join(lines))
    assert spans(name) == [[("Norvale Bank", "A"), ("Tessaly", "A"), ("Kelmora", "x-y")]]
    assert next(read_documents(name)).text.startswith("# Norvale")


def test_conll_documents(put):
    put("a.conll", "-DOCSTART- -X- O O\n\nA x I-X\n\nB x I-X\n\n-DOCSTART- -X- O O\n\n成 x B-X\n都 x I-X\n")
    assert [document.text for document in read_documents("a.conll")] == ["A\n\nB", "成都"]
    assert spans("a.conll") == [[("A", "X"), ("B", "X")], [("成都", "X")]]
    [document] = read_documents(
        put("b.iob2", "# newdoc id = n1\n# text = “Ada’s”\n1\t“\tO\n2\tAda\tB-P\n3\t’s”\tO\n")
    )
    assert (document.id, document.text, document.spans[0].start) == ("n1", "“Ada’s”", 1)


@pytest.mark.parametrize("offsets", ["4 11;13 17", "3 10;11 15"], ids=["CRLF as two", "CRLF as one"])
def test_brat(put, offsets):
    put("brat/a.txt", "Hi\r\nNorvale\r\nBank")
    put(
        "brat/a.ann",
        f"T1\tORG {offsets}\tNorvale Bank\r\nN1\tReference T1 Wiki:Q1\tx\nR1\tOwns Arg1:T1 Arg2:T1\n",
    )
    for path in ("brat", "brat/a.ann", "brat/a.txt"):
        [document] = read_documents(path)
        assert [(span.start, span.end, span.id) for span in document.spans] == [(4, 17, "Wiki:Q1")]


@pytest.mark.parametrize("stray", ["", " "])
def test_pubtator(put, stray):
    article = f"7|t|Norvale Bank{stray}\n7|a|In Kelmora.\n7\t0\t12\tNorvale Bank\tORG\t Q1\n"
    article += "7\t16\t23\tKelmora\tLOC\n7\tCID\tQ1\tQ2\n"
    assert spans(put("corpus.txt", f"\n{article}\n{article}")) == [SPANS, SPANS]


def result(start, end, label):
    return {"type": "labels", "value": {"start": start, "end": end, "text": "stale", "labels": [label]}}


RESULTS = [result(2, 14, "ORG"), {"type": "choices", "value": {}}, result(15, 22, "LOC")]
OURS = [{"start": 2, "end": 14, "label": "ORG"}, {"start": 15, "end": 22, "label": "LOC"}]
RECORDS = {
    "doccano": [{"text": TEXT, "label": [[3, 15, "ORG"], [16, 23, "LOC"]], "Comments": []}],
    "doccano relations": [
        {
            "text": TEXT,
            "entities": [
                {"start_offset": s["start"] + 1, "end_offset": s["end"] + 1, "label": s["label"]}
                for s in OURS
            ],
        }
    ],
    "doccano after prodigy": [
        {"text": TEXT, "label": [[3, 15, "ORG"], [16, 23, "LOC"]], "answer": "accept", "_task_hash": 1}
    ],
    "prodigy": [
        {
            "text": TEXT,
            "spans": [*OURS, {"start": 0, "end": 1, "label": "X", "answer": "reject"}],
            "answer": "accept",
        },
        {"text": TEXT, "spans": OURS, "answer": "reject"},
        {"text": TEXT, "_task_hash": 1, "answer": "ignore"},
    ],
    "label studio": [
        {
            "data": {"text": TEXT},
            "annotations": [{"result": []}, {"result": RESULTS}, {"result": [], "was_cancelled": True}],
            "predictions": [{"result": []}],
        },
        {"data": {"text": TEXT}, "annotations": [], "predictions": [{"result": RESULTS}]},
    ],
    "label studio minimal": [{"text": TEXT, "label": [RESULTS[0]["value"], RESULTS[2]["value"]]}],
}


@pytest.mark.parametrize("tool", RECORDS)
def test_annotation_tools(put, tool):
    notes = []
    assert spans(put("export.json", json.dumps(RECORDS[tool], indent=1)), note=notes.append) == [SPANS]
    assert len(notes) == (len(RECORDS[tool]) > 1)
    assert spans("export.json", spans=False) == [[]] * len(RECORDS[tool])


def test_docbin_from_spacy(put):
    doc = spacy.blank("en")(TEXT)
    doc.ents = [doc.char_span(span["start"], span["end"], span["label"]) for span in OURS]
    assert spans(put("a.spacy", DocBin(docs=[doc]).to_bytes())) == [SPANS]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conll", "a O\nb O\nc\nd O\n", "a.conll, line 3: 'c' is not a token and a tag"),
        ("a.ann", "T1\tORG 0 4\tAda\nT2\tORG 1 4\tAda\n", "a.ann, line 2: T2 does not fit"),
        ("a.ann", "T1 ORG 0 3 Ada\n", "a.ann, line 1: a span is written"),
        ("a.pubtator", "1|t|Ada\n1\t1\t3\tAda\tPER\n", "line 2: 'Ada' is not at 1 to 3"),
        ("a.jsonl", '{"text": "Ada", "label": [[0, 9, "X"]]}', "line 1: the span"),
        ("a.json", '[{"data": {"text": "Ada"}, "annotations": [{}]}]', "malformed result"),
    ],
)
def test_what_does_not_fit_is_named(put, name, content, message):
    put("a.txt", "Ada won")
    with pytest.raises(InputError, match=message):
        spans(put(name, content))
