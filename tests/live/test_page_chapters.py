"""The real chapters, worked in from disk."""

import pytest
from playwright.sync_api import expect

from book.tools import chromium
from tests.book.course import CHAPTERS, built, sweep
from tests.book.looking import unfold
from tests.live.reading import PATIENCE, run

UNUSUAL = ".tag_exercise, .tag_needs-notebook, .tag_nbval-ignore-output"
PRINTED = "pre => pre.map(text => text.textContent).join(' ').split(/\\s+/).filter(Boolean)"
DRAWING = """figure => {
  const parts = figure.querySelector(".rl-player").shadowRoot.querySelectorAll(".rl-panels *");
  return [...parts].map(part => [part.tagName, ...part.getAttributeNames().sort()].join(" "));
}"""


@pytest.mark.parametrize("path", sweep(CHAPTERS, "01_least_squares"))
def test_run_from_last_to_first_each_cell_prints_what_the_book_does(site, page, path):
    page.goto((site / built(path)).as_uri())
    unfold(page)
    printing = page.locator(f".cell[id]:not({UNUSUAL}):has(.output.stream)").all()
    published = {
        cell.get_attribute("id"): cell.locator(".cell_output .stream pre").evaluate_all(PRINTED)
        for cell in printing
    }
    assert published
    for key, words in reversed(published.items()):
        output = run(page, key.removeprefix("cell-"))
        assert output.locator(".rl-printed pre").evaluate_all(PRINTED) == words, key
    expect(page.locator(".rl-error, .rl-stale")).to_have_count(0)


def test_a_published_handle_moves_before_anything_has_been_run_and_after_a_run(site, page):
    page.goto((site / "book/welcome.html").as_uri())
    unfold(page)
    chromium.settle(page)
    cell = page.locator(".cell:has(.rl-handle)").first
    key = cell.get_attribute("id").removeprefix("cell-")
    figure = page.locator(f"#cell-{key} .rl-figure")
    published = figure.evaluate(DRAWING)
    for _ in range(2):
        before = figure.locator(".rl-readout").text_content()
        figure.locator(".rl-handle").first.press("Shift+ArrowUp")
        expect(figure.locator(".rl-readout")).not_to_have_text(before, timeout=PATIENCE)
        run(page, key)
        assert figure.evaluate(DRAWING) == published


def test_a_finger_drags_a_published_handle(site, new_page):
    page = new_page(has_touch=True, viewport={"width": 375, "height": 1000})
    page.goto((site / "book/welcome.html").as_uri())
    chromium.settle(page)
    handle, readout = page.locator(".rl-handle").first, page.locator(".rl-readout").first
    handle.scroll_into_view_if_needed()
    before, box = readout.text_content(), handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touch = page.context.new_cdp_session(page)
    for kind, moves in [("Start", [0]), ("Move", [20]), ("Move", [40]), ("End", [])]:
        fingers = [{"x": x + move, "y": y - move} for move in moves]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(readout).not_to_have_text(before, timeout=PATIENCE)


def test_a_published_box_turns(site, page):
    page.goto((site / "lectures/02_convexity.html").as_uri())
    chromium.settle(page)
    box = page.locator("[data-turns]").first
    before = box.locator(".rl-axes path").last.get_attribute("d")
    box.press("Shift+ArrowRight")
    expect(box.locator(".rl-axes path").last).not_to_have_attribute("d", before, timeout=PATIENCE)
    expect(box.locator(".rl-axes")).to_contain_text("cost g(w)")
