"""Nothing that a reader types is lost."""

import json
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import Error, expect

from book.tools.chromium import OUTSIDE
from tests.live.reading import (
    CELLS,
    HANDOUT,
    cell,
    download,
    editor,
    expect_source,
    notice,
    open_file,
    press,
    source,
    write,
)

FILL = """() => {
  for (let size = 2 ** 22, i = 0; size >= 1; i++) {
    try { localStorage.setItem(i, "x".repeat(size)) } catch { size /= 2 }
  }
}"""
BLOCK = """() => void Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError") },
})"""


@pytest.fixture
def tabs(browser):
    """A function that opens tabs of one browser profile."""
    with browser.new_context() as profile:
        profile.route(OUTSIDE, lambda route: route.abort())

        def open_tab(url):
            tab = profile.new_page()
            tab.goto(url)
            return tab

        yield open_tab


def sources(path):
    return {cell.id: cell.source for cell in nbformat.read(path, as_version=4).cells}


def test_work_survives_a_crash(workbook, tabs):
    tab = tabs(workbook.url())
    write(tab, "data", "size = 'typed'")
    expect(cell(tab, "data")).to_contain_text("Saved in this browser")
    with pytest.raises(Error):
        tab.goto("chrome://crash")
    again = tabs(workbook.url())
    expect_source(again, "data", "size = 'typed'")
    expect(cell(again, "last")).to_contain_text("Out of date")


def test_two_tabs_follow_each_other(workbook, tabs):
    first, second = tabs(workbook.url()), tabs(workbook.url())
    write(first, "data", "one")
    expect_source(second, "data", "one")
    write(second, "last", "two")
    editor(second, "data").press("End")
    second.keyboard.type(" more")
    for tab in [first, second]:
        expect_source(tab, "data", "one more")
        expect_source(tab, "last", "two")


def test_a_reset_of_a_cell_or_of_the_page_can_be_undone_even_after_a_reload(chapter):
    write(chapter, "data", "one")
    write(chapter, "last", "two")
    press(chapter, "Reset all")
    expect_source(chapter, "last", CELLS["last"])
    press(notice(chapter, "Every cell"), "Undo")
    expect_source(chapter, "last", "two")
    press(cell(chapter, "data"), "Reset")
    chapter.reload()
    expect_source(chapter, "data", CELLS["data"])
    press(cell(chapter, "data"), "Undo")
    expect_source(chapter, "data", "one")


def revise(page, book, name, change):
    """From now on, give the browser a page's notebook as `change(notebook)` leaves it."""
    script = book.site / f"_sources/{name}.ipynb.js"
    start, _, value = script.read_text("utf-8").partition(" = ")
    given = json.loads(value.rstrip(";\n"))
    notebook = nbformat.reads(given["text"], as_version=4)
    change(notebook)
    shown = {cell["id"] for cell in given["cells"]}
    given |= {"text": json.dumps(notebook), "cells": [c for c in notebook.cells if c.id in shown]}
    page.route(script.as_uri(), lambda route: route.fulfill(body=f"{start} = {json.dumps(given)}"))


def test_work_outlives_a_new_edition_and_release_and_stays_out_of_another_book(
    workbook, page, tmp_path
):
    page.goto(workbook.url())
    write(page, "data", "size = 'mine'")
    write(page, "aside", "homeless")
    page.goto(workbook.url(HANDOUT))
    write(page, "cost", "last_term = 1")

    (tmp_path / "html").symlink_to(workbook.site)
    page.goto((tmp_path / "html/lectures/one.html").as_uri())
    assert source(page, "data") == CELLS["data"]

    revised = "size = 30\nrows = []"

    def new_edition(notebook):
        notebook.cells = [cell for cell in notebook.cells if cell.id != "aside"]
        next(cell for cell in notebook.cells if cell.id == "data").source = revised

    revise(page, workbook, "lectures/one", new_edition)
    revise(page, workbook, HANDOUT, lambda handout: handout.metadata.regress_course.update(seed=5))
    page.goto(workbook.url())
    expect_source(page, "data", "size = 'mine'")
    expect(cell(page, "data")).to_contain_text("The book has changed this cell")
    press(notice(page, "no longer has a cell"), "Show it")
    expect(page.locator(".rl-orphans pre")).to_have_text("homeless")
    press(cell(page, "data"), "Reset")
    expect_source(page, "data", revised)

    page.goto(workbook.url(HANDOUT))
    expect(editor(page, "cost")).to_contain_text("YOUR CODE HERE")
    page.get_by_role("combobox", name="Copy").select_option(label="An earlier release (seed 0)")
    expect_source(page, "cost", "last_term = 1")
    earlier = nbformat.read(download(page, tmp_path), as_version=4)
    assert earlier.metadata.regress_course.seed == 0


@pytest.mark.parametrize(
    ("cause", "script"), [("full", FILL), ("blocked", BLOCK)], ids=["full", "blocked"]
)
def test_storage_that_refuses_is_reported_at_once_and_the_download_has_the_work(
    chapter, tmp_path, cause, script
):
    chapter.evaluate(script)
    editor(chapter, "data")
    expect(chapter.get_by_role("alert")).to_contain_text(f"storage is {cause}")
    write(chapter, "data", "unsaved")
    expect(cell(chapter, "data")).to_contain_text("Not saved")
    assert sources(download(chapter, tmp_path, "Download"))["data"] == "unsaved"
    write(chapter, "data", "still unsaved")
    expect(chapter.get_by_role("alert")).to_be_visible()


def test_what_full_storage_refused_is_saved_once_there_is_room(chapter):
    chapter.evaluate(FILL)
    write(chapter, "data", "first")
    chapter.evaluate("localStorage.removeItem(0)")
    write(chapter, "last", "second")
    expect(chapter.get_by_role("alert")).to_have_count(0)
    chapter.reload()
    expect_source(chapter, "data", "first")


def test_a_chapter_is_downloaded_and_opened_again_and_opening_can_be_undone(chapter, tmp_path):
    write(chapter, "data", "size = 'größe'")
    path = download(chapter, tmp_path)
    assert path.name == "one.ipynb"
    assert sources(path).items() >= (CELLS | {"data": "size = 'größe'"}).items()
    write(chapter, "data", "later")
    open_file(chapter, path)
    expect_source(chapter, "data", "size = 'größe'")
    chapter.reload()
    press(chapter, "Undo opening one.ipynb")
    expect_source(chapter, "data", "later")
    press(notice(chapter, "as they were before"), "Undo")
    expect_source(chapter, "data", "size = 'größe'")
    expect(open_file(chapter, {"cells": []}, "other.ipynb")).to_contain_text("none of this page")


def test_download_notebook_saves_the_published_file_from_disk(workbook, chapter, tmp_path):
    path = download(chapter, tmp_path, "Download notebook")
    assert path.read_bytes() == (workbook.folder / "lectures/one.ipynb").read_bytes()
    assert chapter.url == workbook.url()


def test_work_saved_in_format_1_still_opens(workbook, chapter):
    sample = Path(__file__).with_name("saved_work_1.json").read_text(encoding="utf-8")
    book = workbook.site.as_uri().removeprefix("file://")
    items = json.loads(sample.replace("/course/", f"{book}/"))
    chapter.evaluate("items => Object.assign(localStorage, items)", items)
    chapter.reload()
    expect_source(chapter, "data", "size = 12\nrows = []")
    expect(chapter.locator(".rl-count")).to_have_text("1/1")
    press(cell(chapter, "last"), "Undo")
    expect_source(chapter, "last", "print('reset')")
    press(chapter, "Undo opening one.ipynb")
    expect_source(chapter, "data", "size = 11")
    chapter.goto(workbook.url(HANDOUT))
    expect(chapter.locator("article h1")).to_have_text("Private")
    expect_source(chapter, "double", "twice = 2 * SEED")
    chapter.get_by_role("combobox", name="Copy").select_option("seed-0")
    expect_source(chapter, "proof", "Since $c_p > 0$, it holds.")
