"""Every key reaches the box that it is pressed in."""

import pytest
from playwright.sync_api import expect

from tests.live.keyboards import PRINTABLE, Keyboard
from tests.live.reading import (
    CELLS,
    cell,
    editor,
    expect_source,
    open_file,
    run,
    source,
)

# The other layouts differ in their digits and signs, which need Shift, AltGr or a dead key.
SIGNS = "".join(character for character in PRINTABLE if not character.isalpha())
TEXTS = {"French": SIGNS, "German": SIGNS, "US": PRINTABLE}
LOADED = """() => window.regresslibPage && window.regresslibNotebook
  && [...document.styleSheets].some(({ href }) => href?.endsWith("live/page.css"))"""
INDENTED = """\
def f(x):
    if x['a']:
        y = 1
    else:
        y = [
            2,
        ]
    return "y\""""
OPENED = {"cells": [{"cell_type": "code", "id": "mine", "source": "1"}]}


def before_its_editor(page, name):
    """Put the caret in a cell, and return a function that lets the page's editors load."""
    held = []
    page.route("**/live/page.js", lambda route: held.append(route))
    with page.expect_request("**/live/page.js"):
        cell(page, name).get_by_role("textbox").focus()

    def let_load():
        held[0].continue_()
        page.unroute_all()
        page.wait_for_function(LOADED)

    return let_load


def expect_every_key(box):
    """On each layout, type its text into a box, among keys that type nothing."""
    page = box.page
    for layout, text in TEXTS.items():
        keyboard = Keyboard(page, layout)
        box.press("ControlOrMeta+a")
        keyboard.type(text[2:-1])
        for key in ["Control+k", "Control+Home", "ArrowRight", "ArrowLeft"]:
            page.keyboard.press(key)
        keyboard.type(text[:2])
        for key in ["Escape", "ArrowUp", "ArrowDown", "Control+End"]:
            page.keyboard.press(key)
        keyboard.type(text[-1])
        assert box.text_content() == text, layout


def test_a_division_can_be_typed_and_run(chapter):
    expect(run(chapter, "aside", "print(6 / 3)")).to_have_text("2.0")


def test_a_chapters_code_and_exercises_take_every_key(chapter):
    let_load = before_its_editor(chapter, "data")
    expect_every_key(cell(chapter, "data").locator(".cell_input pre"))
    let_load()
    assert source(chapter, "data") == PRINTABLE
    for name in ["last", "starter"]:
        expect_every_key(editor(chapter, name))


def test_answers_proofs_and_an_opened_notebook_take_every_key(handout):
    let_load = before_its_editor(handout, "proof")
    expect_every_key(cell(handout, "proof").locator(".cell_input pre"))
    let_load()
    assert source(handout, "proof") == PRINTABLE
    for name in ["proof", "cost"]:
        expect_every_key(editor(handout, name))
    open_file(handout, OPENED)
    expect_every_key(editor(handout, "mine"))


def test_the_search_boxes_take_every_key(workbook, page):
    def expect_typing(box):
        for layout, text in TEXTS.items():
            page.keyboard.press("ControlOrMeta+a")
            Keyboard(page, layout).type(text)
            assert box.input_value() == text, layout

    page.goto(workbook.url("index"))
    page.keyboard.press("Control+k")
    expect_typing(page.locator("dialog input[name=q]"))
    page.keyboard.press("Enter")
    again = page.locator(".search-again input")
    expect(again).to_have_value(PRINTABLE)
    again.press("Control+k")
    expect_typing(again)
    expect(again).to_be_focused()


def test_the_editor_indents_as_python_does_and_adds_nothing_else(chapter):
    editor(chapter, "aside").press("ControlOrMeta+a")
    chapter.keyboard.type("def f(x):\nif x['a']:\ny = 1\nelse:\ny = [\n2,\n]\n")
    chapter.keyboard.press("Backspace")
    chapter.keyboard.type('return "y"')
    assert source(chapter, "aside") == INDENTED


def test_keys_typed_while_the_editor_loads_are_kept(chapter):
    let_load = before_its_editor(chapter, "data")
    chapter.keyboard.type("a = 1\n")
    let_load()
    expect(cell(chapter, "data").locator(".cm-content")).to_be_focused()
    chapter.keyboard.type("b = ")
    chapter.reload()
    expect_source(chapter, "data", "a = 1\nb = " + CELLS["data"])


def test_an_accent_that_is_pending_when_the_editor_loads_joins_its_letter(chapter):
    let_load = before_its_editor(chapter, "last")
    keyboard = Keyboard(chapter, "German")
    keyboard.type("caf")
    keyboard.begin("´")
    let_load()
    keyboard.finish("é")
    expect(cell(chapter, "last").locator(".cm-content")).to_be_focused()
    keyboard.type(" = ")
    assert source(chapter, "last") == "café = print(size)"


@pytest.mark.parametrize("keys", ["Shift+Enter", "Control+Enter"])
def test_the_keys_that_run_a_cell_work_before_its_editor_has_loaded(chapter, keys):
    let_load = before_its_editor(chapter, "aside")
    chapter.keyboard.press(keys)
    let_load()
    expect(cell(chapter, "aside").get_by_role("button", name="Stop")).to_be_visible()
    assert source(chapter, "aside") == CELLS["aside"]


def test_tab_passes_through_an_editor_until_it_is_used_and_after_escape(chapter):
    editor(chapter, "last").press("Tab")
    expect(cell(chapter, "last").get_by_role("button", name="Run")).to_be_focused()
    for key in ["Shift+Tab", "Home", "Tab"]:
        chapter.keyboard.press(key)
    assert source(chapter, "last") == "    print(size)"
    for key in ["Escape", "Tab"]:
        chapter.keyboard.press(key)
    expect(cell(chapter, "last").get_by_role("link")).to_be_focused()
