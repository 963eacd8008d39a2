import zipfile
from pathlib import Path

import pytest

from seedner import read_documents

SAMPLES = Path(__file__).parents[1] / "data/formats"
OOXML = "http://schemas.openxmlformats.org"


def word(path, body, **parts):
    """Write a docx file. Each further part is a name and its content, under its kind of relationship."""

    def links(targets):
        link = '<Relationship Id="{0}" Type="{1}/officeDocument/2006/relationships/{0}" Target="{2}"/>'
        listed = "".join(link.format(kind, OOXML, name) for kind, name in targets)
        return f"<Relationships>{listed}</Relationships>"

    spaces = " ".join(f'xmlns:{prefix}="{OOXML}/{prefix}"' for prefix in "wmr")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", links([("officeDocument", "/word/main.xml")]))
        archive.writestr("word/main.xml", f"<w:document {spaces}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/_rels/main.xml.rels", links((kind, name) for kind, (name, _) in parts.items()))
        for name, content in parts.values():
            archive.writestr(f"word/{name}", content)
    return path


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


RAISED = '<w:vertAlign w:val="superscript"/>'
STYLES = '<styles><style styleId="Cite"><rPr><vertAlign val="superscript"/></rPr></style></styles>'


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("TNF-") + '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>', "TNF-α"),
        (run("IL-1") + run("b\uf067", '<w:rFonts w:ascii="Symbol"/>') + run(" b"), "IL-1βγ b"),
        (run("NF-") + "<m:oMath><m:r><m:t>κ</m:t></m:r></m:oMath>" + run("B"), "NF-κB"),
        ("<m:f><m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den></m:f>", " a  b "),
        (run("Lima") + run("1", RAISED) + run("4", RAISED) + run(", Oslo"), "Lima 14, Oslo"),
        (run("a", RAISED) + run("Lima") + run("2", '<w:rStyle w:val="Cite"/>'), "a Lima 2"),
        (run("Lima") + run("3", '<w:position w:val="6"/>'), "Lima 3"),
        (run("Li", '<w:position w:val="2"/>') + run("ma"), "Lima"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO2"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_paragraph_as_word_shows_it(tmp_path, runs, text):
    [document] = read_documents(
        word(tmp_path / "a.docx", f"<w:p>{runs}</w:p>", styles=("styles.xml", STYLES))
    )
    assert document.text == text


@pytest.mark.parametrize(
    "chunk",
    [
        ("a.html", "<p>Cape <b>Town"),
        ("a.mht", "Content-Type: text/html\n\n<p>Cape Town"),
        ("a.txt", "Cape Town"),
    ],
)
def test_embedded_html_is_read_in_its_place(tmp_path, chunk):
    body = f'<w:p>{run("a")}</w:p><w:altChunk r:id="aFChunk"/><w:p>{run("b")}</w:p>'
    assert next(read_documents(word(tmp_path / "a.docx", body, aFChunk=chunk))).text == "a\n\nCape Town\n\nb"


def test_other_embedded_files_are_named(tmp_path):
    path = word(tmp_path / "a.docx", f"<w:p>{run('a')}</w:p>", aFChunk=("b.rtf", ""), package=("c.xlsx", ""))
    problems = []
    assert [document.text for document in read_documents(path, skip=problems.append)] == ["a"]
    assert "word/c.xlsx, word/b.rtf" in str(problems[0])


@pytest.mark.parametrize("name", ["strict", "null-picture", "bookmark-link"])
def test_strict_files_and_dangling_links(name):
    assert next(read_documents(SAMPLES / f"{name}.docx")).text == "Corvessa ships turmeric to Nairobi."
