"""The review page and the report in Chromium."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import seedner
from seedner.active.session import Session
from seedner.model.answers import Answer
from seedner.review import updater

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
MARKUP = "<img src=x onerror=alert(1)>"
SENTENCE = f"🚚 The ferry {MARKUP} left Rotterdam at dawn."
ASKED = ["Fennimark", "Oslo", "Quito", "Accra", "Ada"]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium is on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def new_tab(browser, review):
    """Any error in a script, and any request to another address, fails the test."""
    troubles, url = [], review.server.url

    def new_tab():
        page = context.new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda said: "Content Security" in said.text and troubles.append(said.text))
        page.on("request", lambda asked: asked.url.startswith((url, "data:")) or troubles.append(asked.url))
        page.goto(url)
        page.wait_for_selector("#sentences mark")
        saved(page)
        return page

    with browser.new_context() as context:
        yield new_tab
    assert not troubles


@pytest.fixture
def page(new_tab):
    return new_tab()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#status")).to_contain_text("Saved")
    expect(page.locator("#problem")).to_be_hidden()


def asks(page, name):
    expect(page.locator("#name")).to_have_text(name)


def cells(page, tab):
    return page.locator(f"#{tab} .current [role=gridcell]").all_inner_texts()[1:]


def labels(folder):
    return {entry.name: entry.label for entry in seedner.load(folder).lexicon}


def word(page, text):
    box = page.locator("#sentences span", has_text=re.compile(f"^{text}$")).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_each_key_gives_its_answer_and_undo_takes_it_back_even_after_a_reload(page, folder):
    given = {"Enter": "CITY", "2": "COMPANY", "0": "OTHER", "s": None, "4": "PERSON"}
    answers = [Answer(name, label) for name, label in zip(ASKED, given.values(), strict=False)]
    press(page, *given)
    saved(page)
    assert Session(folder).answers() == answers
    expect(page.locator("#answered")).to_have_text("4")

    press(page, "u")
    asks(page, "Ada")
    expect(page.locator("#said")).to_have_text("Undone: Ada is PERSON.")
    saved(page)
    page.reload()
    expect(page.locator("#recent li")).to_have_count(4)
    press(page, "u", "u")
    asks(page, "Quito")
    press(page, "1")
    saved(page)
    assert Session(folder).answers() == [*answers[:2], Answer("Quito", "CITY")]


def test_two_tabs_show_one_record_and_each_undoes_its_own(new_tab, folder):
    one, other = new_tab(), new_tab()
    press(other, "]", "n", *"Oslo", "Enter")
    saved(other)
    press(one, "2")
    asks(one, "Quito")
    expect(other.locator("#lexicon .rows")).to_contain_text("Fennimark")
    press(other, "Escape", "u")
    expect(other.locator("#said")).to_have_text("Undone: Oslo is CITY.")
    press(other, "u")
    expect(other.locator("#problem")).to_contain_text("no decision to undo")
    assert Session(folder).answers() == [Answer("Fennimark", "COMPANY")]
    one.click("#recent button")
    asks(one, "Fennimark")


def test_one_gesture_gives_one_answer(page, folder):
    page.dblclick("#choices [value=CITY]")
    page.focus("#choices [value=PERSON]")
    for _ in range(4):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    saved(page)
    assert Session(folder).answers() == [Answer("Fennimark", "CITY"), Answer("Oslo", "PERSON")]


def test_a_boundary_is_dragged_and_reset_and_a_stray_click_leaves_it(page, folder):
    page.mouse.click(*word(page, "soon"))
    asks(page, "Fennimark")
    for last in ("open", "Stores"):
        page.mouse.move(*word(page, "Fennimark"))
        page.mouse.down()
        page.mouse.move(*word(page, last), steps=3)
        page.mouse.up()
        if last == "open":
            asks(page, "Fennimark Stores will open")
            page.click("#reset")
            asks(page, "Fennimark")
    press(page, "2")
    saved(page)
    assert Session(folder).answers() == [Answer("Fennimark", "COMPANY", "Fennimark Stores")]


def test_arrows_correct_a_boundary_after_an_emoji_and_markup_stays_text(page, folder):
    Session(folder).answer([Answer("left Rotterdam", None)])
    page.click("#recent button")
    expect(page.locator("#sentences li")).to_have_text([SENTENCE])
    press(page, "ArrowRight", "ArrowRight")
    assert page.inner_text("#sentences mark") == "left Rotterdam at dawn"
    press(page, "Escape", *["Shift+ArrowRight"] * 3)
    asks(page, "Rotterdam")
    press(page, "1")
    saved(page)
    assert Session(folder).answers() == [Answer("left Rotterdam", "CITY", "Rotterdam")]
    assert not page.query_selector("img")


def test_the_next_question_does_not_wait_and_an_answer_that_was_not_saved_is_asked_again(page, folder):
    held = []
    page.route("**/api/answer", lambda route: held.append(route))
    with page.expect_request("**/api/answer"):
        press(page, "1")
    asks(page, "Oslo")
    expect(page.locator("#status")).to_have_text("Saving…")
    assert page.inner_text("#answered") == "0"
    held[0].abort()
    expect(page.locator("#problem")).to_contain_text("was not saved")
    expect(page.locator("#status")).to_have_text("The last change was not made.")
    assert (page.inner_text("#name"), Session(folder).answers()) == ("Fennimark", [])


def test_after_a_stop_the_page_says_so_and_takes_no_more(page, review):
    review.close_page()
    expect(page.locator("#status")).to_have_text("Stopped")
    press(page, "1")
    asks(page, "Fennimark")


@pytest.mark.parametrize("place", ["size=1m"], indirect=True)
def test_on_a_full_disk_nothing_is_called_saved_and_nothing_is_lost(page, folder, place):
    before = seedner.load(folder)
    with suppress(OSError), (place / "filler").open("wb", buffering=0) as filler:
        while filler.write(bytes(os.statvfs(place).f_bsize)):
            pass
    with pytest.raises(seedner.SeednerError, match=r"No space left.*nothing was changed"):
        before.save(folder)
    press(page, "1", "2")
    expect(page.locator("#halted")).to_contain_text("No space left")
    expect(page.locator("#status")).to_have_text("Not saving")
    (place / "filler").unlink()
    press(page, "4")
    assert seedner.load(folder) == before
    page.click("#halted button")
    expect(page.locator("#halted")).to_be_hidden()
    asks(page, "Fennimark")
    page.wait_for_timeout(700)  # A key is ignored just after the question changed by itself.
    press(page, "3")
    saved(page)
    assert Session(folder).answers() == [Answer("Fennimark", "INGREDIENT")]


def test_a_mistake_in_a_sheet_is_named_until_it_is_mended(page, folder):
    sound = (sheet := folder / "answers.csv").read_text()
    sheet.write_text(f"{sound}Oslo,CTIY\n")
    expect(page.locator("#halted")).to_contain_text("answers.csv, line 2")
    sheet.write_text(f"{sound}Fennimark,CITY\n")
    saved(page)
    asks(page, "Oslo")


def test_the_model_learns_behind_the_page_and_keeps_every_answer(page, folder, monkeypatch):
    press(page, "1", "2", "]")
    expect(page.locator("#status")).to_contain_text("learning")
    monkeypatch.setattr(updater, "_PAUSE_SECONDS", 0)
    expect(page.locator("#status")).to_contain_text("up to date", timeout=180_000)
    assert [answer.name for answer in Session(folder).answers()] == ASKED[:2]


def test_an_edited_row_stays_under_the_cursor_and_each_edit_says_what_it_changed(page, folder):
    before, said = labels(folder), page.locator("#said")
    press(page, "]")
    expect(page.locator("#lexicon .tally")).to_have_text("7 names")
    page.select_option("#lexicon .filters [name=label]", "CITY")
    press(page, "Escape", "ArrowDown", "Backspace", "4")
    expect(said).to_have_text("Rotterdam: was CITY, now PERSON.")
    saved(page)
    press(page, "2")
    expect(said).to_have_text("Rotterdam: was PERSON, now COMPANY.")
    press(page, "Delete")
    expect(said).to_contain_text("may still tag it")
    expect(page.locator("#lexicon .current.deleted")).to_contain_text("Rotterdam")
    assert labels(folder) == {name: label for name, label in before.items() if name != "Rotterdam"}
    press(page, "u", "u", "u")
    expect(page.locator("#lexicon .current:not(.deleted)")).to_contain_text("CITY")
    press(page, "Control+a", "0")
    saved(page)
    assert labels(folder) == before | dict.fromkeys(["Lima", "Rotterdam", "Rome"], "OTHER")


def test_a_name_is_added_beside_its_other_case_and_shown_in_its_sentences(page, folder):
    press(page, "]")
    page.wait_for_selector("#lexicon .current")
    for name in ("Basil", f"ferry {MARKUP}"):
        page.fill("#lexicon form [name=text]", name)
        press(page, "Enter")
        expect(page.locator("#lexicon .current")).to_contain_text(name)
    expect(page.locator("#lexicon .detail li")).to_have_text([SENTENCE])
    assert (labels(folder)["Basil"], labels(folder)["basil"]) == ("CITY", "INGREDIENT")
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
    page.fill("#rules form [name=text]", "left @ENTITY at dawn => PERSON")
    press(page, "Tab", "Tab", "Tab", "Enter")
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
        lexicon.writelines(f"Zedby {number},CITY\n" for number in range(5000))
    press(page, "]", "/", *"Zedby", "Enter")
    expect(page.locator("#lexicon .tally")).to_contain_text("5,000 of")
    press(page, "End", "Shift+ArrowUp", "Shift+ArrowUp", "ArrowUp", " ")
    assert cells(page, "lexicon")[0] == "Zedby 4996"
    expect(page.locator("#lexicon .current")).to_be_in_viewport()
    expect(page.locator("#lexicon .tally")).to_contain_text("4 selected")
    assert page.locator("#lexicon .row").count() < 50


def test_the_page_and_the_report_fit_narrow_screens(page, folder):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    for width in (390, 768, 960):
        page.set_viewport_size({"width": width, "height": 800})
        for tab in ("lexicon", "rules", "try", "questions"):
            page.click(f"[aria-controls={tab}]")
            if tab in ("lexicon", "rules"):
                page.wait_for_selector(f"#{tab} .current")
                cell = f"document.querySelector('#{tab} .current > :nth-child(2)')"
                assert page.evaluate(f"{cell}.clientWidth") > 200
            assert fits(), (width, tab)
    report = page.context.new_page()
    report.set_content(Path(folder, "report.html").read_text("utf-8"))
    page = report
    for width in (390, 768):
        page.set_viewport_size({"width": width, "height": 800})
        assert fits() and all(
            label.bounding_box()["height"] < 30 for label in page.locator("#labels .label").all()
        )
