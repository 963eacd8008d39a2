import json
import pickle
from itertools import chain

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from seedner import Document, Entity, read_documents, write_documents
from seedner.highlight import highlight
from seedner.records import Entities

MARKUP = st.lists(st.sampled_from(["<b>", "</div>", "&amp;", '"', "'", " ", "\n", "🚚", "a"]), min_size=1)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(MARKUP.map("".join), MARKUP.map("".join), st.data())
def test_a_parser_finds_the_text_and_every_span_even_if_they_overlap(text, label, data):
    pairs = data.draw(st.lists(st.sets(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)))
    spans = [Entity(start, end, text[start:end], f"{label}#") for start, end in pairs]
    root = html.fragment_fromstring(highlight(text, spans, {}))
    assert root.text_content() == text
    at, covered, ends = len(root.text or ""), set(), []
    for mark in root:
        assert (mark.tag, len(mark)) == ("mark", 0)
        covered.update(range(at, at := at + len(mark.text)))
        ends += [at] * mark.get("data-label", "").count(f"{label}#")
        at += len(mark.tail or "")
    assert covered == set(chain.from_iterable(range(*pair) for pair in pairs))
    assert ends == sorted(end for _, end in pairs)


def test_a_written_page_has_each_document_and_one_colour_a_label(tmp_path):
    documents = [
        Document("Lima <script>x</script>", "<i>1", (Entity(0, 4, "Lima", "CITY"),)),
        Document("Ada in Oslo", 2, (Entity(0, 3, "Ada", "PERSON"), Entity(7, 11, "Oslo", "CITY"))),
    ]
    write_documents(documents, tmp_path / "out.html")
    page = html.parse(tmp_path / "out.html")
    assert (page.xpath("//h2/text()"), page.xpath("//script")) == (["<i>1", "2"], [])
    lima, ada, oslo = page.xpath("//mark/@style")
    assert lima == oslo != ada
    [read] = read_documents(tmp_path / "out.html")
    assert read.text.split("\n\n") == ["<i>1", documents[0].text, "2", documents[1].text]


def test_entities_are_a_list_that_shows_its_text():
    plain = [Entity(0, 4, "Lima", "CITY")]
    entities = pickle.loads(pickle.dumps(Entities(plain, "Lima & $5")))
    assert (entities, repr(entities), json.dumps(Entities())) == (plain, repr(plain), "[]")
    assert entities._repr_html_() == Document("Lima & $5", spans=tuple(plain))._repr_html_()
    assert html.fromstring(entities._repr_html_()).xpath("//mark/@data-label") == ["CITY"]
    entities.append(Entity(0, 4, "Oslo", "CITY"))
    assert entities._repr_html_() is None


def test_a_notebook_gets_only_the_start_of_a_huge_document():
    text = "Lima " * 200_000
    shown = Document(text, spans=(Entity(999_995, 999_999, "Lima", "CITY"),))._repr_html_()
    assert len(shown) < 60_000
    assert "950,000 more characters" in shown
