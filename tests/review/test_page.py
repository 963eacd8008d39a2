"""The review page in Chromium, by keyboard, on a model of the default method."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import seedner
from seedner.active.session import Session
from seedner.model.answers import Answer
from seedner.review import updater
from seedner.review.app import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
MARKUP = "<img src=x onerror=alert(1)>"
SENTENCE = f"🚚 The ferry {MARKUP} left Rotterdam at dawn."

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium is on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "model"
    documents = [SENTENCE, *list(seedner.read_documents(EXAMPLES / "docs"))[:8]]
    seedner.learn(documents, seedner.read_seeds(EXAMPLES / "seeds.yaml")).save(path)
    return path


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def folder(learned, tmp_path):
    return shutil.copytree(learned, tmp_path / "model")


@pytest.fixture
def page(browser, folder, monkeypatch):
    """Any error in a script, and any request to another address, fails the test."""
    monkeypatch.setattr(updater, "_PAUSE_SECONDS", 1e9)
    troubles = []
    with serving(folder) as review, browser.new_context() as context:
        page, url = context.new_page(), review.server.url
        page.on("pageerror", troubles.append)
        page.on("console", lambda said: "Content Security" in said.text and troubles.append(said.text))
        page.on("request", lambda request: request.url.startswith(url) or troubles.append(request.url))
        page.goto(url)
        page.wait_for_selector("#sentences mark")
        yield page
    assert not troubles


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#status")).to_contain_text("Saved")
    expect(page.locator("#problem")).to_be_hidden()


def answer(page, key):
    page.wait_for_selector("#sentences mark")
    name = page.inner_text("#name")
    press(page, key)
    return name


def cells(page, tab):
    return page.locator(f"#{tab} .current [role=gridcell]").all_inner_texts()[1:]


def test_each_key_gives_its_answer_and_undo_takes_it_back_even_after_a_reload(page, folder):
    assert {mark.casefold() for mark in page.locator("#sentences mark").all_inner_texts()} == {
        page.inner_text("#name").casefold()
    }
    guess = page.inner_text("#about .label")
    given = {"Enter": guess, "2": "COMPANY", "0": "OTHER", "s": None, "4": "PERSON"}
    answers = [Answer(answer(page, key), label) for key, label in given.items()]
    saved(page)
    assert Session(folder).answers() == answers
    expect(page.locator("#answered")).to_have_text("4")

    press(page, "u")
    assert page.inner_text("#name") == answers.pop().name
    saved(page)
    page.reload()
    expect(page.locator("#recent li")).to_have_count(4)
    press(page, "u", "u")
    assert page.inner_text("#name") == answers[2].name
    answer(page, "1")
    saved(page)
    assert Session(folder).answers() == [*answers[:2], Answer(answers[2].name, "CITY")]


def test_arrows_correct_a_boundary_after_an_emoji_and_markup_stays_text(page, folder):
    Session(folder).record([Answer("left Rotterdam", None)])
    page.reload()
    page.wait_for_selector("#recent li")
    press(page, "u")
    expect(page.locator("#sentences li")).to_have_text([SENTENCE])
    press(page, "ArrowRight", "ArrowRight")
    assert page.inner_text("#sentences mark") == "left Rotterdam at dawn"
    press(page, "Escape", *["Shift+ArrowRight"] * 3)
    assert page.inner_text("#name") == "Rotterdam"
    press(page, "1")
    saved(page)
    assert Session(folder).answers() == [Answer("left Rotterdam", "CITY", "Rotterdam")]
    assert not page.query_selector("img")


def test_the_next_question_does_not_wait_and_an_answer_that_was_not_saved_is_asked_again(page, folder):
    held = []
    page.route("**/api/answer", lambda route: held.append(route))
    with page.expect_request("**/api/answer"):
        first = answer(page, "1")
    assert page.inner_text("#name") != first
    expect(page.locator("#status")).to_have_text("Saving…")
    assert page.inner_text("#answered") == "0"
    held[0].abort()
    expect(page.locator("#problem")).to_contain_text("was not saved")
    assert (page.inner_text("#name"), Session(folder).answers()) == (first, [])


def test_the_model_learns_behind_the_questions_and_keeps_every_answer(page, folder, monkeypatch):
    names = [answer(page, "Enter") for _ in range(14)]
    expect(page.locator("#status")).to_contain_text("learning")
    monkeypatch.setattr(updater, "_PAUSE_SECONDS", 0)
    expect(page.locator("#status")).to_contain_text("up to date", timeout=180_000)
    session = Session(folder)
    assert ([given.name for given in session.answers()], session.stale) == (names, False)
    assert len({*names, answer(page, "s"), answer(page, "s")}) == 16


def test_the_lexicon_is_searched_edited_in_bulk_and_put_back(page, folder):
    before = seedner.load(folder).lexicon
    chosen = {entry.name for entry in before if "ro" in entry.name.lower() and entry.label == "CITY"}
    tally = page.locator("#lexicon .tally")
    press(page, "]")
    expect(tally).to_have_text(f"{len(before):,} names")
    press(page, "End")
    assert cells(page, "lexicon")[0] == before[-1].name
    press(page, "/", "R", "O", "Tab", "c", "Escape", "Control+a")
    expect(tally).to_have_text(f"{len(chosen)} selected, {len(chosen)} of {len(before):,} names")
    press(page, "0")
    expect(tally).to_contain_text("0 of")
    changed = set(seedner.load(folder).lexicon) - set(before)
    assert {(entry.name, entry.label) for entry in changed} == {(name, "OTHER") for name in chosen}
    assert not seedner.load(folder).tag("Rotterdam", mode="rules")
    press(page, "u")
    expect(tally).to_contain_text(f"{len(chosen)} of")
    assert set(seedner.load(folder).lexicon) == set(before)


def test_a_name_is_added_shown_in_its_sentences_and_deleted(page, folder):
    press(page, "]")
    page.wait_for_selector("#lexicon .current")
    press(page, "n")
    page.keyboard.type(f"ferry {MARKUP}")
    press(page, "Tab", "p", "Tab", "Tab", "Enter")
    expect(page.locator("#lexicon .detail li")).to_have_text([SENTENCE])
    assert cells(page, "lexicon")[:2] == [f"ferry {MARKUP}", "PERSON"]
    assert f"ferry {MARKUP}" in [entry.name for entry in seedner.load(folder).lexicon]
    press(page, "Delete")
    saved(page)
    assert f"ferry {MARKUP}" not in [entry.name for entry in seedner.load(folder).lexicon]
    assert not page.query_selector("img")


def test_a_rule_is_previewed_added_obeyed_relabelled_and_undone(page, folder):
    def rules():
        saved(page)
        return [rule.key for rule in seedner.load(folder).rules]

    before = rules()
    press(page, "]", "]")
    expect(page.locator("#rules .tally")).to_contain_text("rule")
    press(page, "n")
    page.keyboard.type("@ENTITY @ENTITY\n")
    expect(page.locator("#problem")).to_contain_text("only once")
    press(page, "Control+a")
    page.keyboard.type("left @ENTITY at dawn")
    press(page, "Tab", "p", "Tab", "Tab", "Enter")
    expect(page.locator("#rules .detail li")).to_have_text([SENTENCE])
    expect(page.locator("#rules .detail mark")).to_have_text("Rotterdam")
    press(page, "Tab", "Enter")
    expect(page.locator("#rules .current")).to_contain_text("left @ENTITY at dawn")
    assert cells(page, "rules") == ["left @ENTITY at dawn", "PERSON", "1.00", "1", "user"]

    press(page, "]")
    page.keyboard.insert_text(f"🚚 {MARKUP} We left Zanzibor at dawn.")
    press(page, "Tab", "l", "Control+Enter")
    expect(page.locator("#tagged mark[data-label=PERSON]")).to_have_text("Zanzibor")
    expect(page.locator("#sources")).to_contain_text("left @ENTITY at dawn")
    assert page.inner_text("#tagged") == page.input_value("#text")

    press(page, "Escape", "[", "2")
    assert set(rules()) - set(before) == {"left @ENTITY at dawn => COMPANY"}
    press(page, "u", "u")
    assert rules() == before


def test_only_the_rows_in_view_of_a_large_lexicon_are_drawn(page, folder):
    with (folder / "lexicon.csv").open("a") as lexicon:
        lexicon.writelines(f"Zedby {number},CITY\n" for number in range(20_000))
    press(page, "]", "/", *"Zedby", "Enter")
    expect(page.locator("#lexicon .tally")).to_contain_text("20,000 of")
    press(page, "End", "Shift+ArrowUp", "Shift+ArrowUp", "ArrowUp", " ")
    assert cells(page, "lexicon")[0] == "Zedby 19996"
    expect(page.locator("#lexicon .current")).to_be_in_viewport()
    expect(page.locator("#lexicon .tally")).to_contain_text("4 selected")
    assert page.locator("#lexicon .row").count() < 50
