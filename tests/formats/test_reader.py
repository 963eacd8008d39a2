import datetime
import gzip
import re
import sys
import zipfile
import zlib
from pathlib import Path

import docx
import pyarrow
import pyarrow.parquet
import pytest

from seedner import limits, read_documents, records
from seedner.errors import InputError, MissingExtraError

TEXTS = ["Café Norvalé, the bank, opened.", 'It said "no".\nThen it paid.']
JSONL = '{"id": "a", "text": "Café Norvalé, the bank, opened."}\n\n'
JSONL += '{"id": "b", "text": "It said \\"no\\".\\nThen it paid."}'
CSV = 'id,text\r\na,"Café Norvalé, the bank, opened."\r\nb,"It said ""no"".\nThen it paid."\r\n'


def texts(*paths, **options):
    return [document.text for document in read_documents(paths, **options)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["é", "€5\r\n", "ÅÄÖ ©®™ ¿¡", "Malm\xf6 – “x”\r"])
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


def pdf(*pages):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        drawn = page if page == PICTURE else f"BT /F 12 Tf 14 TL 20 200 Td {page} ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 300]{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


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


def test_a_file_taken_for_windows_1252_is_named_with_a_sample(put):
    notes = []
    put("a.jsonl", '{"text": "in Москва"}\n' * 100_000, "cp1251")
    assert next(read_documents("a.jsonl", note=notes.append, encoding="cp1251")).text == "in Москва"
    texts(put("b.txt", "Malmö"), note=notes.append)
    assert not notes
    texts("a.jsonl", note=notes.append)
    [note] = notes
    assert re.match("a.jsonl: .*Windows-1252.*in Ìîñêâà.*--encoding", note)


def test_markdown_links_still_nest_as_far_as_real_ones_do(put):
    source = "[![Norvale [1]](a.png) Tessaly [a [b]]](http://x) " + "[" * 500
    assert texts(put("a.md", source)) == ["Tessaly [a [b]] " + "[" * 500]


def test_a_folder_is_read_in_order_and_nothing_is_skipped_silently(put):
    for name, content in {
        "b/2.txt": "two",
        "a.TXT": "one",
        "c.pdf": pdf(PICTURE),
        "d.png": "",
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
        ("d.jsonl", '{"text": null}', "holds None, not a string"),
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
        ("d.txt", b"\xef\xbb\xbfCaf\xe9", "another encoding too"),
        ("d.txt.gz", gzip.compress(b"some text")[:-9], "cut short"),
        ("d.doc", "x", "not a known format"),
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


def test_a_missing_library_is_named_with_its_extra(put, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingExtraError, match=r'a\.pdf: .*pip install "seedner\[pdf\]"'):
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
