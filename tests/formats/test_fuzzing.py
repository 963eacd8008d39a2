"""Damaged files are read, or refused in one line that names them. Nothing else is raised."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seedner
from seedner.errors import InputError, ModelError

EMPTY = "\t_" * 7 + "\t"
DOCUMENTS = {
    "a.jsonl": '{"id": 1, "text": "Ada won", "spans": [{"start": 0, "end": 3, "label": "P"}],'
    ' "answer": "accept"}\n"x"\n',
    "a.json": '[{"text": "🚚 Ada", "label": [[3, 6, "P"]]},'
    ' {"text": "a", "entities": [{"start_offset": 0, "end_offset": 1}]}]',
    "b.json": '[{"data": {"text": "Ada"}, "annotations": [{"result": [{"type": "labels", "value": '
    '{"start": 0, "end": 3, "labels": ["P"]}}]}]},'
    ' {"text": "a", "l": [{"start": 0, "end": 1, "labels": ["P"]}]}]',
    "a.csv": 'Title\nid,text\n1,"Ada, won"\n',
    "b.csv": "id,start,end,text,label,score,name_id,document\n1,0,3,Ada,P,0.5,,Ada won\n1,4,7,won,V,1,,\n",
    "a.conll": "-DOCSTART- O\n\n# text = Ada won\n1\tAda\tB-P\n2\twon\tO\n\n# newdoc id = 2\n1\tBo\tS-P\n",
    "a.ann": "T1\tP 0 3;4 7\tAda won\nN1\tReference T1 W:1\tx\n",
    "b.txt": "1|t|Ada\n1|a|won\n1\t0\t3\tAda\tP\tX\n",
    "a.html": '<meta charset="latin2"><style>.a{display:none}@media x{}</style>'
    '<pre class="b">a\n</pre><tr><td>b<br>',
    "a.md": "# A\n\n> - *b* [c](d) <sup>1</sup>\n\n<div>\n",
    "a.conllu": "# text = al\n" + "".join(f"{row}{EMPTY}NE=B-P\n" for row in ("1-2\tal", "1\ta", "2\tel")),
    "c.csv": "annotation_id,annotator,id,l,text\n"
    '1,1,1,"[{""start"": 0, ""end"": 3, ""labels"": [""P""]}]",Ada\n',
    "a.mbox": "From a Mon Jan 1 09:00 2024\nFrom: a@b\nContent-Type: multipart/mixed; boundary=x\n\n--x\n"
    "Content-Type: text/html; charset=latin1\n\n<p>a\n--x\n"
    "Content-Type: message/rfc822\n\nSubject: b\n\nc\n--x--\n",
}
SEEDS = {
    "a.yaml": "A: &x\n  - b\n  - {name: c, id: 1}\nB: *x\n",
    "a.json": '{"A": ["b", {"name": "c", "id": 1}]}',
    "a.jsonl": '{"label": "A", "pattern": [{"LOWER": {"IN": ["a"]}, "OP": "?"}, {"TEXT": "b"}], "id": "1"}',
    "a.csv": 'Title\nname,label,id\n"a, b",A,1\n',
    "b.csv": "sep=;\nA;B\nx;y\nz;\n",
    "a.txt": "Names\na\n# b\n",
}
PARTS = [
    *"\"'[]{},;:#|&*-!\t\r\n 09\0é²",
    "null",
    "true",
    "[]",
    "{}",
    "1e999",
    "\\ud83d",
    "9" * 30,
    "B-",
    "text",
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 9), st.sampled_from(["", *PARTS])), min_size=1, max_size=4
)
FUZZ = settings(max_examples=60, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def damage(path, sample, edits):
    for share, length, part in edits:
        start = int(share * len(sample))
        sample = sample[:start] + part + sample[start + length * (length < 7) :]
    path.write_bytes(sample.encode())
    return path


def check(error, path):
    assert path.name in str(error)
    assert "\n" not in str(error)


@pytest.mark.parametrize("name", DOCUMENTS)
@FUZZ
@given(edits=EDITS)
def test_documents(folder, name, edits):
    if name == "a.ann":
        (folder / "a.txt").write_text("Ada\nwon")
    try:
        documents = list(seedner.read_documents(damage(folder / name, DOCUMENTS[name], edits), note=print))
    except InputError as error:
        check(error, folder / name)
    else:
        assert all(d.text[span.start : span.end] == span.text != "" for d in documents for span in d.spans)


@pytest.mark.parametrize("name", SEEDS)
@FUZZ
@given(edits=EDITS, label=st.sampled_from([None, "L"]))
def test_seeds(folder, name, edits, label):
    try:
        seeds = seedner.read_seeds(damage(folder / name, SEEDS[name], edits), label=label, note=print)
    except InputError as error:
        check(error, folder / name)
    else:
        assert all(seed.name.strip() and seed.label.strip() for seed in seeds)


@FUZZ
@given(edits=EDITS)
def test_lexicon(folder, edits):
    if not (folder / "model").exists():
        seedner.learn("Ada", {"P": ["Ada"]}, method="match").save(folder / "model")
    sample = "name,label,score,count,origin,id,short_for\nAda,P,1.0,1,seed,7,\nBo,P,0.5,2,learned,,Bob\n"
    path = damage(folder / "model/lexicon.csv", sample, edits)
    try:
        assert {entity.label for entity in seedner.load(path.parent).tag("Ada Bo")} <= {"P"}
    except ModelError as error:
        check(error, path)
