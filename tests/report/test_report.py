from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from lxml import html

import seedner
from seedner.model.lexicon import Entry
from seedner.report import charts
from seedner.report.page import render_report
from seedner.rules.decision_list import Rule
from seedner.rules.patterns import Pattern
from seedner.settings import Settings

EXAMPLES = Path(__file__).parents[2] / "examples"
ENDS = [("middle", -2), ("end", -1)]
"""Where each axis has its last tick."""
LEXICON = [
    Entry("Lima", "CITY", 1.0, 9, "seed"),
    Entry("Atlantis", "CITY", 1.0, 0, "seed"),
    Entry("Oslo", "CITY", 0.9, 4),
    Entry("Quito", "CITY", 0.6, 2),
    Entry("Accra", "CITY", 0.4, 2),
    Entry("Ada", "PERSON", 1.0, 1, "answer"),
]


def page(lexicon=LEXICON, labels=("CITY", "PERSON"), **parts):
    return html.fromstring(render_report(seedner.Model(labels, lexicon, None, Settings(), **parts)))


def words(element):
    return " ".join(element.text_content().split())


@pytest.mark.parametrize("method", ["match", "pmi"])
def test_a_saved_model_has_a_report_that_quotes_its_documents_and_saves_the_same_again(tmp_path, method):
    documents = list(seedner.read_documents(EXAMPLES / "docs"))
    model = seedner.learn(documents, seedner.read_seeds(EXAMPLES / "seeds.yaml"), method=method)
    model.save(tmp_path / "one")
    seedner.load(tmp_path / "one").save(tmp_path / "two")
    written = (tmp_path / "one/report.html").read_bytes()
    assert written == (tmp_path / "two/report.html").read_bytes()

    report, corpus = html.fromstring(written), " ".join(" ".join(d.text for d in documents).split())
    quotes = [words(cell).strip("…") for cell in report.xpath("//td[mark]")]
    assert len(quotes) >= 40
    assert all(quote in corpus for quote in quotes)
    assert set(report.xpath("//td/code/text()")) == {str(rule.pattern) for rule in model.rules}
    assert len(report.xpath("//*[@id='map']//circle")) >= 40
    assert ("Growth" in report.xpath("//h2/text()")) == (method == "pmi")
    assert not report.xpath("//script | //link | //@src | //@href[not(starts-with(., '#'))]")
    assert b"url(" not in written


def test_counts_and_seeds_to_check():
    report = page(doubted={"Lima": "PERSON"})
    assert [words(row) for row in report.xpath("//*[@id='labels']//tr[td]")] == [
        "CITY 2 3 0 0 17",
        "PERSON 0 0 1 0 1",
    ]
    assert [words(item) for item in report.xpath("//*[@id='seeds']//li")] == [
        "Lima looks like PERSON",
        "Atlantis",
    ]


def test_the_charts_plot_names_so_far_and_mean_scores():
    def plotted(svg):
        x_end, y_end = (float(svg.xpath(f"text[@text-anchor='{side}']")[at].text) for side, at in ENDS)
        points = np.array([point.split(",") for point in svg.xpath(".//@points")[0].split()], float)
        size = np.array([charts.RIGHT - charts.LEFT, charts.TOP - charts.BOTTOM])
        return ((points - [charts.LEFT, charts.BOTTOM]) / size * [x_end, y_end]).round(2).tolist()

    growth, confidence = page(rounds={"Oslo": 1, "Quito": 3, "Accra": 3}).xpath("//*[@id='rounds']//svg")
    assert plotted(growth) == [[0, 0], [1, 1], [2, 1], [3, 3]]
    assert plotted(confidence) == [[1, 0.9], [3, 0.5]]
    assert plotted(*page().xpath("//*[@id='rounds']//svg")) == [[1, 0.9], [2, 0.6], [3, 0.4]]


def test_the_map_follows_the_embeddings_rather_than_the_spelling():
    names = [f"name {number}" for number in range(40)]
    vectors = np.eye(8)[np.arange(40) % 2] + np.random.default_rng(0).normal(0, 0.1, (40, 8))
    report = page([Entry(name, "CITY", 0.5, 1) for name in names], embeddings=lambda: (names, vectors))
    points = np.array(
        [(dot.get("cx"), dot.get("cy")) for dot in report.xpath("//*[@id='map']//circle")], float
    )
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, 1]
    assert (nearest % 2 == np.arange(40) % 2).all()


def test_whatever_the_user_wrote_stays_text():
    odd = '</title></style>"><img src=x>{{ 7 }}'
    report = page(
        [replace(entry, name=f"{entry.name}{odd}", label=odd) for entry in LEXICON],
        [odd],
        notes=[odd],
        rules=[Rule(Pattern.parse("<img src=x> @ENTITY"), odd, example=odd)],
        short_forms={f"Lima{odd}": odd},
        doubted={odd: odd},
        quotes={f"Lima{odd}": [odd] * 3},
    )
    assert not report.xpath("//img")
    assert odd * 3 in report.text_content()


@pytest.mark.parametrize("size", [0, 1, 100_000])
def test_any_lexicon_makes_a_small_page(size):
    lexicon = [Entry(f"name {n}", "CITY", 0.5, n % 3, "learned" if n % 2 else "seed") for n in range(size)]
    report = page(lexicon)
    assert len(html.tostring(report)) < 200_000
    assert f"{size:,} name" in words(report.get_element_by_id("label-1"))


def test_weak_labels_are_named_and_each_round_lists_its_names():
    sound = [
        Entry(f"{origin} {n}", "CITY", 0.9, 1, origin) for origin in ("seed", "learned") for n in range(5)
    ]
    report = page([*sound, LEXICON[-1]], rounds={"learned 3": 2})
    [weak] = report.xpath("//*[@id='weak']//li")
    assert words(weak).startswith("PERSON Only 1 of its seeds occur")
    assert "Round 2 learned 3 0.90" in words(*report.find_class("rounds"))
