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


RESULTS = [result(2.0, 14, "ORG"), {"type": "choices", "value": {}}, result(15, 22, "LOC")]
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
    "label studio minimal, with two tags and old spans": [
        {"text": TEXT, "spans": OURS[:1], "a": [RESULTS[0]["value"]], "b": [RESULTS[2]["value"]]}
    ],
    "label studio minimal, with two annotators": [
        {"id": 1, "text": TEXT, "l": [r["value"] for r in RESULTS[::2]], "annotator": 2, "annotation_id": 10},
        {"id": 1, "text": TEXT, "l": [RESULTS[0]["value"]], "annotator": 1, "annotation_id": 9},
    ],
    "label studio minimal, with an unannotated task": [
        {"id": 1, "text": TEXT, "l": [r["value"] for r in RESULTS[::2]], "annotator": 2, "annotation_id": 1},
        {"id": 2, "text": TEXT, "annotator": None, "annotation_id": None},
    ],
    "doccano with old spans": [{"text": TEXT, "spans": OURS[:1], "label": [[3, 15, "ORG"], [16, 23, "LOC"]]}],
    "ours, with another tagger's entities": [{"text": TEXT, "spans": OURS, "entities": OURS[:1]}],
    "prodigy with binary records": [
        {"text": TEXT, "spans": OURS, "answer": "accept", "_view_id": "ner_manual"},
        {"text": TEXT, "spans": OURS[:1], "answer": "accept", "_view_id": "ner"},
    ],
    "prodigy with two sessions": [{"text": TEXT, "spans": OURS[:n], "_input_hash": 7} for n in (1, 2)],
}


@pytest.mark.parametrize("tool", RECORDS)
def test_annotation_tools(put, tool):
    notes = []
    assert spans(put("export.json", json.dumps(RECORDS[tool], indent=1)), note=notes.append) == [SPANS]
    assert len(notes) == (len(RECORDS[tool]) > 1)
    assert spans("export.json", spans=False) == [[]] * len(RECORDS[tool])


def test_a_record_whose_spans_were_all_removed_has_none(put):
    records = [
        {"text": TEXT, "spans": OURS, "label": []},
        {"text": TEXT, "spans": OURS, "annotator": 1, "annotation_id": 1},
    ]
    assert spans(put("a.json", json.dumps(records))) == [[], []]


@pytest.mark.parametrize("tag", ["title", "heading"])
def test_label_studio_spans_stay_with_their_own_field(put, tag):
    other = {
        "type": "labels",
        "to_name": tag,
        "value": {"start": 0, "end": 3, "text": "Ada", "labels": ["P"]},
    }
    task = {"data": {"text": TEXT, "title": "Ada won"}, "annotations": [{"result": [other, *RESULTS]}]}
    notes = []
    assert spans(put("a.json", json.dumps([task])), note=notes.append) == [SPANS]
    assert 'spans of the field "title"' in notes[0]


def test_label_studio_csv(put):
    cell = json.dumps([RESULTS[0]["value"], RESULTS[2]["value"]]).replace('"', '""')
    assert spans(
        put("a.csv", f'annotation_id,annotator,id,label,text\n1,1,1,"{cell}",{TEXT}\n,,2,,Ada\n')
    ) == [SPANS]


@pytest.mark.parametrize(
    "columns", ["{chunk} {tag}", "{tag} {chunk}", "{tag} {nested}", "O {tag}", "{bare}", "NN {bare}"]
)
def test_conll_tags_among_other_columns(put, columns):
    rows = [
        ("Norvale", "B-NP", "B-ORG", "B-LOC"),
        ("Bank", "I-NP", "I-ORG", "O"),
        ("won", "B-VP", "O", "O"),
        ("it", "B-NP", "O", "O"),
    ]
    lines = [f"{w} " + columns.format(chunk=c, tag=t, nested=n, bare=t.split("-")[-1]) for w, c, t, n in rows]
    assert spans(put("a.conll", "\n".join(lines))) == [SPANS[:1]]


def test_bare_tags_in_a_text_file(put):
    assert spans(put("train.txt", "Norvale ORG\nBank ORG\nwon O\nit O\n")) == [SPANS[:1]]


@pytest.mark.parametrize("ending", ["SpaceAfter=No|name={}", "NE={}", "_\t{}"])
def test_conll_u(put, ending):
    rows = [
        "1-2 Ada's O",
        "1 Ada B-PER",
        "2 's O",
        "2.1 is O",
        "3-4 del O",
        "3 de O",
        "4 el O",
        "5 Norte B-LOC",
    ]
    lines = [f"{n}\t{word}\t" + "_\t" * 7 + ending.format(tag) for n, word, tag in map(str.split, rows)]
    put("a.conllu", "# sent_id = s1\n# text = Ada's del Norte\n# gloss = plan B\n" + "\n".join(lines))
    assert spans("a.conllu") == [[("Ada", "PER"), ("Norte", "LOC")]]
    assert next(read_documents("a.conllu")).text == "Ada's del Norte"


def test_only_the_pairs_of_a_brat_folder_are_gold(put):
    for name in ("a.txt", "README", "README.md", "unannotated.txt", "kb_shortcuts.conf"):
        put(f"project/{name}", "Ada won")
    put("project/a.ann", "T1\tP 0 3\tAda\n")
    notes = []
    assert spans("project", note=notes.append) == [[("Ada", "P")]]
    assert "unannotated.txt" in notes[0]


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
        (
            "a.json",
            json.dumps({"data": {"text": "/data/upload/2/note.txt"}, "annotations": [{"result": RESULTS}]}),
            "holds a URL, a path",
        ),
        ("a.json", '[{"data": {"text": "Ada"}, "annotations": [{}]}]', "malformed result"),
    ],
)
def test_what_does_not_fit_is_named(put, name, content, message):
    put("a.txt", "Ada won")
    with pytest.raises(InputError, match=message):
        spans(put(name, content))
