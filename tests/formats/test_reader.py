import datetime
import gzip
import json
import re
import sys
import zipfile
import zlib
from pathlib import Path

import docx
import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter

from seedner import limits, read_documents, records
from seedner.errors import InputError, MissingExtraError

SAMPLES = Path(__file__).parents[1] / "data/formats"
TEXTS = ["Café Norvalé, the bank, opened.", 'It said "no".\nThen it paid.']
JSONL = '{"id": "a", "text": "Café Norvalé, the bank, opened."}\n\n'
JSONL += '{"id": "b", "text": "It said \\"no\\".\\nThen it paid."}'
CSV = 'id,text\r\na,"Café Norvalé, the bank, opened."\r\nb,"It said ""no"".\nThen it paid."\r\n'


def texts(*paths, **options):
    return [document.text for document in read_documents(paths, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["é", "€5\r\n", "¿Dónde está Åsa®?", "Malm\xf6 – “x”\r"])
def test_short_text_is_kept_exactly(put, text, encoding):
    assert (
        texts(put("a.txt", text, encoding), put("a.txt.gz", gzip.compress(text.encode(encoding))))
        == [text] * 2
    )


def test_other_encodings_are_named(put):
    assert texts(put("a.txt", "Москва", "cp1251"), put("b.txt", "成都"), encoding="cp1251") == [
        "Москва",
        "成都",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.jsonl", JSONL),
        ("d.json", JSONL.replace("\n", "\r\n")),
        ("d.jsonl", "[" + JSONL.replace("\n\n", ",\n") + "]"),
        (
            "d.json",
            '{"count": 2, "documents": [' + JSONL.replace("\n\n", ",").replace('"text"', '"Body"') + "]}",
        ),
        ("export", JSONL),
        ("d.csv", CSV),
        ("d.csv", "Reports\r\n\r\n" + CSV.replace(',"', ';"').replace("id,text", "ID;Text")),
        ("d.tsv", CSV.replace(',"', '\t"').replace(",text", "\tcontent")),
        ("d.csv", CSV.replace("text", "Narrative")),
        (
            "d.xlsx",
            {
                "About": [["Made by us"]],
                "Data": [["Title"], ["id", "text"], ["a", TEXTS[0]], ["b", TEXTS[1]]],
            },
        ),
    ],
)
def test_records_however_they_are_saved(put, name, content, encoding):
    assert [(d.id, d.text) for d in read_documents(put(name, content, encoding))] == [
        ("a", TEXTS[0]),
        ("b", TEXTS[1]),
    ]


def test_tsv_without_quoting_and_a_lone_column_with_commas(put):
    assert texts(put("d.tsv", 'id\ttext\n1\t"No," he said\n2\tfine\n')) == ['"No," he said', "fine"]
    assert texts(put("d.csv", "text\nYes, we did\nNo, never\n")) == ["Yes, we did", "No, never"]


def test_other_columns_and_the_files_name_carry_through(put):
    put("d.csv", "title,text,,year\nHello,World,x,007\nEmpty,,,\n")
    first, second = read_documents("d.csv", text_column="Title")
    assert (first.id, first.text, second.text) == ("d.csv:2", "Hello", "Empty")
    assert first.fields == {"input_text": "World", "column_3": "x", "year": "007", "file": "d.csv"}


def test_a_row_that_holds_a_word_like_review_is_not_the_header(put):
    rows = ["A long account of what went wrong", "A longer account of what went right"]
    assert texts(put("d.csv", f"kind,narrative\nmemo,{rows[0]}\nreview,{rows[1]}\n")) == rows


def test_parquet(put):
    pyarrow.parquet.write_table(
        pyarrow.table({"body": ["x", None], "day": [datetime.date(2024, 1, 2)] * 2}), "d.parquet"
    )
    first, second = read_documents("d.parquet")
    assert (first.text, second.text, first.fields["day"].year) == ("x", "", 2024)


def test_markdown_as_it_is_shown(put):
    source = "# Nor*vale*\n\nSee [Tessaly](https://example.org/Kelmora) in <title>\nor\n\n"
    source += "| a | b |\n|-|-|\n| c | d |"
    assert texts(put("a.md", source)) == ["Norvale\n\nSee Tessaly in <title>\nor\n\na\n\nb\n\nc\n\nd"]


def test_docx_with_tables_tracked_changes_comments_and_headers(put):
    word = docx.Document()
    paragraph = word.add_paragraph("Nor")
    word.add_comment(paragraph.add_run("vale\t"), "A comment")
    paragraph.add_run("hidden").font.hidden = True
    space = docx.oxml.ns.nsdecls("w")
    paragraph._p.append(docx.oxml.parse_xml(f"<w:ins {space}><w:r><w:t>added</w:t></w:r></w:ins>"))
    paragraph._p.append(docx.oxml.parse_xml(f"<w:del {space}><w:r><w:delText>gone</w:delText></w:r></w:del>"))
    for cell, text in zip(word.add_table(1, 2).rows[0].cells, ["Left", "Right"], strict=True):
        cell.text = text
    word.add_paragraph("Last")
    word.sections[0].header.paragraphs[0].text = "Header"
    word.save("a.docx")
    assert texts("a.docx")[0].split("\n\n") == [
        "Norvale\tadded",
        "Left",
        "Right",
        "Last",
        "A comment",
        "Header",
    ]


PICTURE = "BI /W 1 /H 1 /CS /G /BPC 8 ID x EI"


def pdf(*pages, catalogue="", more=""):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{catalogue}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
    ]
    for page in pages:
        drawn = page if PICTURE in page else f"BT /F 12 Tf 14 TL 20 200 Td {page} ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]{font}/Contents {len(objects) + 2} 0 R{more}>>"
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


def test_raised_marks_in_a_pdf_stand_apart_and_lowered_ones_do_not(put):
    pages = [
        "(Norvale) Tj /F 8 Tf 4 Ts (12) Tj",
        "/F 8 Tf 4 Ts (a) Tj /F 12 Tf 0 Ts (Norvale) Tj",
        "(H) Tj /F 8 Tf -3 Ts (2) Tj /F 12 Tf 0 Ts (O) Tj",
        "0.8 0.6 -0.6 0.8 50 50 Tm (Nor) Tj (vale) Tj /F 8 Tf 4 Ts (3) Tj",
    ]
    words = [text.split() for text in texts(put("a.pdf", pdf(*pages)))]
    assert words == [["Norvale", "12"], ["a", "Norvale"], ["H2O"], ["Norvale", "3"]]


def test_a_scan_with_a_stamp_is_named_unless_it_has_been_through_ocr(put):
    page = "q {0} 0 0 {0} 0 0 cm " + PICTURE + " Q BT {1} Tr /F 9 Tf 9 9 Td (ACME-000123) Tj ET"
    problems = []
    texts(
        put("a.pdf", pdf(page.format(40, 0), page.format(300, 0), page.format(300, 3))), skip=problems.append
    )
    assert "only pictures on page 2;" in str(problems[0])


def test_a_forms_values_are_read_with_or_without_a_saved_appearance(put):
    assert texts(SAMPLES / "supplier.pdf")[0].endswith("Harrowfen Mills\nPriya Malhandra")
    field = "<</Subtype/Widget/FT/Tx/F 4/T(a)/V(Norvale)/DA(/Helv 9 Tf)/Rect[60 195 200 215]>>"
    form = pdf(
        "(Firm:) Tj", catalogue="/AcroForm<</Fields[9 0 R]/NeedAppearances true>>", more="/Annots[9 0 R]"
    )
    assert texts(put("a.pdf", form.replace("trailer", f"9 0 obj\n{field}\nendobj\ntrailer"))) == [
        "Firm:\nNorvale"
    ]


def test_a_pdf_from_right_to_left():
    assert texts(SAMPLES / "letter.pdf")[0].splitlines() == [
        "הרכבת יצאה מן העיר חיפה אל באר שבע בבוקר.",
        "سافر الوفد من دمشق إلى شرم الشيخ صباح اليوم.",
    ]
    [mixed] = texts(SAMPLES / "mixed-directions.pdf")
    assert "في Corvessa Ltd" in mixed
    assert "to شرم الشيخ and באר שבע today" in mixed


def test_pdf_pages_are_numbered_and_scanned_ones_are_named(put):
    put("a.pdf", pdf("(given zelo-) Tj (faxine daily) '", PICTURE, "(Norvale) Tj"))
    problems = []
    pages = [(d.fields["page"], d.text) for d in read_documents("a.pdf", skip=problems.append)]
    assert pages == [(1, "given zelo-\nfaxine daily"), (2, ""), (3, "Norvale")]
    assert "only pictures on page 2" in str(problems[0])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a limit on its memory")
def test_a_pdf_that_unpacks_past_its_limit_is_refused(put, monkeypatch):
    monkeypatch.setattr("seedner.formats.pdf._MEMORY", 100_000_000)

    def padded(spaces):
        packed = zlib.compress(b" " * spaces + b"BT /F 12 Tf 20 200 Td (Norvale) Tj ET", 1).hex()
        stream = f"<</Length {len(packed)}/Filter[/ASCIIHexDecode/FlateDecode]>>\nstream\n{packed}\nendstream"
        return put("a.pdf", re.sub(r"(?s)<</Length.*endstream", stream, pdf("")))

    assert texts(padded(1_000_000)) == ["Norvale"]
    with pytest.raises(InputError, match=r"a\.pdf: .*past the limit"):
        texts(padded(120_000_000))


CITIES = "Malmö São_Paulo Zürich Nairobi Lima Milan Bogotá Oslo Köln Besançon".replace(" ", "\r\n")


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        (CITIES, "cp1252", "Windows-1252"),
        ("name,label\r\n" + "東京,CITY\r\n株式会社山田商事,COMPANY\r\n" * 50, "cp932", "cp932"),
        ("Москва\nКазань\nСамара", "cp1251", "Windows-1251"),
        ("Łódź\nKraków\nGdańsk\nWrocław\nPoznań", "cp1250", "Windows-1250"),
        ("列车连接成都和重庆两地", "gbk", "gb18030"),
    ],
    ids=lambda value: value[:6],
)
def test_a_guessed_encoding_is_named_with_a_sample(put, text, encoding, named):
    notes = []
    assert texts(put("a.txt", text, encoding), note=notes.append, encoding=encoding) == [text]
    assert texts(put("b.txt", text), note=notes.append) == texts("a.txt", note=notes.append) == [text]
    [note] = notes
    assert re.match(f"a.txt: .*{named}: '.*[^ -~].*--encoding", note)


@pytest.mark.parametrize(
    "text", ["ï»¿", "OTTO GmbH", '<meta charset="latin2">é', "\x1b[1mLima\x1b[0m", "+AGE-"]
)
def test_utf_8_is_never_taken_for_anything_else(put, text):
    assert texts(put("a.txt", text)) == [text]


def test_text_under_any_extension(put):
    put("docs/README.Debian", "one")
    put("docs/changelog.Debian.gz", gzip.compress(b"two"))
    put("docs/notes.org", "three")
    assert texts("docs") == ["one", "two", "three"]


def test_a_missing_text_is_an_empty_document(put):
    assert texts(put("a.jsonl", '{"text": null}\n{"text": NaN}\n{"text": "a"}')) == ["", "", "a"]


@pytest.mark.parametrize("spans", [False, True])
@pytest.mark.parametrize("own", ['"mine"', "0", '["a", "b"]', '{"a": 1}'])
def test_a_field_called_spans_that_holds_none_is_carried_through(put, own, spans):
    [document] = read_documents(put("a.jsonl", f'{{"text": "a", "spans": {own}}}'), spans=spans)
    assert document.fields["input_spans"] == json.loads(own)


def test_a_spark_folder_with_nanoseconds(put):
    moment = pyarrow.array([1_500_000_000_000_000_001], pyarrow.timestamp("ns", "UTC"))
    columns = {
        "text": ["x"],
        "at": moment,
        "took": pyarrow.array([1001], pyarrow.duration("ns")),
        "edits": pyarrow.ListArray.from_arrays([0, 1], pyarrow.StructArray.from_arrays([moment], ["at"])),
    }
    put("out/_SUCCESS", "")
    pyarrow.parquet.write_table(pyarrow.table(columns), "out/part-0.snappy.parquet")
    [document] = read_documents("out")
    assert document.fields["at"].year == document.fields["edits"][0]["at"].year == 2017


def test_a_formula_with_no_saved_value_is_named(put):
    put("a.xlsx", {"S": [["text"], ["Lima"], ['=A2&"!"']]})
    problems = []
    assert texts("a.xlsx", skip=problems.append) == ["Lima"]
    assert "a.xlsx: has formulas with no saved value in A3" in str(problems[0])


def test_a_raised_mark_in_a_cell(put):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet, raised = book.add_worksheet(), book.add_format({"font_script": 1})
        sheet.write("A1", "text")
        sheet.write_rich_string("A2", "Nor", book.add_format({"bold": True}), "vale", raised, "1")
    assert texts("a.xlsx") == ["Norvale 1"]


def test_markdown_with_html_in_a_sentence(put):
    source = 'Cape<br/>Town <a href="/lima">has</a> Corvessa<sup>2</sup> <!-- Drabek --> in List<String>'
    assert texts(put("a.md", source)) == ["Cape Town has Corvessa 2 in List<String>"]


def test_markdown_links_still_nest_as_far_as_real_ones_do(put):
    source = "[![Norvale [1]](a.png) Tessaly [a [b]]](http://x) " + "[" * 500
    assert texts(put("a.md", source)) == ["Tessaly [a [b]] " + "[" * 500]


def test_a_folder_is_read_in_order_and_nothing_is_skipped_silently(put):
    for name, content in {
        "b/2.txt": "two",
        "a.TXT": "one",
        "c.pdf": pdf(PICTURE),
        "d.png": b"\x89PNG\r\n\x1a\n" + bytes(50),
        ".DS_Store": "",
    }.items():
        put(f"docs/{name}", content)
    put("docs/e.jsonl", '{"text": "three"}\n{"text": \n')
    Path("docs/b/loop").symlink_to("..")
    Path("docs/f.txt").symlink_to("nowhere")
    notes, problems = [], []
    assert texts("docs", note=notes.append, skip=problems.append) == ["one", "two", "three"]
    assert sorted(str(problem).partition(":")[0] for problem in problems) == [
        "docs/c.pdf", "docs/d.png", "docs/e.jsonl, line 2", "docs/f.txt",
    ]  # fmt: skip
    assert ".DS_Store" in notes[0]
    with pytest.raises(InputError):
        texts("docs")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.jsonl", '{"text": "a"}\n\n{"text": "b\n{"text": "c"}', "d.jsonl, line 3: not valid JSON"),
        (
            "d.json",
            '[\n{"text": "a"},\n{"name": "b"}\n]',
            'line 3: the fields are name, but there is no "text"',
        ),
        ("d.json", '[{"text": "a"}', "not valid JSON"),
        ("d.jsonl", '{"text": 7}', 'line 1: .*"text" field that holds a string'),
        ("d.jsonl", "[" * 100_000, "line 1: .*(nested deeper|not valid)"),
        (
            "d.jsonl",
            '{"text": "a", "x": ' + "[" * 101 + "]" * 101 + "}",
            "nested deeper than the limit of 100",
        ),
        ("d.md", ">" * 200 + " deep", "nested deeper"),
        ("d.csv", "a,b\nsome words here,more words here\n", "give --text-column"),
        (
            "d.csv",
            "This is the first of several reviews.\nThis is the second of them all.\n",
            "--text-column",
        ),
        ("d.txt", b"\x89PNG" + bytes(50), "is not text"),
        ("d.txt", "no mark at all".encode("utf-16-le"), "is not text"),
        ("d.txt", b"\xef\xbb\xbfCaf\xe9", "is not text in utf-8"),
        ("d.txt.gz", gzip.compress(b"some text")[:-9], "cut short"),
        ("d.rtf", "{\\rtf1 x}", "not a known format"),
        ("d.eml", "no headers", "is not mail"),
        *(
            (f"d.{kind}", "not one", "cannot be read as")
            for kind in ("pdf", "docx", "xlsx", "parquet", "spacy")
        ),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_cannot_be_read_is_named(put, name, content, message):
    with pytest.raises(InputError, match=message):
        texts(put(name, content))


def test_a_missing_library_is_named(put, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match=r"a\.pdf: .*pip install pypdfium2$"):
        texts(put("a.pdf", pdf("(x) Tj")))


def test_limits(put, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "MARKUP_BYTES", 1000)
    monkeypatch.setattr(limits, "TABLE_CELLS", 100)
    monkeypatch.setattr(records, "DOCUMENT_CHARACTERS", 500)
    bomb = b" " * 3_000_000
    for name in ("a.docx", "a.xlsx"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("a.xml", bomb)
    pyarrow.parquet.write_table(pyarrow.table({"text": ["x"] * 1_000_000}), "a.parquet")
    packed = [
        put("a.txt.gz", gzip.compress(bomb)),
        put("a.jsonl.gz", gzip.compress(bomb)),
        put("a.html.gz", gzip.compress(bomb)),
        put("a.csv", "text\n" + "," * 200),
        put("a.spacy", zlib.compress(bomb)),
    ]
    for name in ["a.docx", "a.xlsx", "a.parquet", *packed, put("a.txt", "x" * 501)]:
        with pytest.raises(InputError, match=f"{name}: .*limit of"):
            texts(name)
    lines = ('{"text": "' + "é" * 400 + '"}\n') * 3000
    assert texts(put("long.jsonl", lines)) == ["é" * 400] * 3000
