"""Editing and running cells in a page."""

import pytest
from playwright.sync_api import expect

from tests.live.engine import shared_page
from tests.live.reading import (
    CELLS,
    PATIENCE,
    RIGHT,
    cell,
    expect_source,
    notice,
    press,
    run,
    write,
)

ASK = """async (figure) => {
  let answer;
  const detail = { request: {}, respond: (promise) => (answer = promise) };
  figure.dispatchEvent(new CustomEvent("rl-ask", { bubbles: true, detail }));
  const { reply, clean } = await answer;
  return [reply, clean("<b onclick='x'>bold</b><script></script>").firstChild.outerHTML];
}"""


@pytest.fixture(scope="module")
def started(browser, workbook):
    with shared_page(browser) as page:
        page.goto(workbook.url())
        yield page


@pytest.fixture
def warm(started):
    """The chapter with its own code back, in a page whose Python earlier tests have started."""
    for name in started.locator(".rl-edited").evaluate_all("cells => cells.map(cell => cell.id)"):
        press(started.locator(f"#{name}"), "Reset")
    return started


def stale(page):
    return page.locator(".rl-stale").evaluate_all("cells => cells.map(cell => cell.id.slice(5))")


def test_a_page_that_is_only_read_loads_no_editor_and_editing_loads_no_python(workbook, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(workbook.url())
    expect(cell(page, "result").get_by_role("button", name="Run")).to_be_visible()
    assert not [url for url in asked if "/live/" in url or "ipynb" in url]
    write(page, "data", "size = 5")
    assert {url.rpartition("/")[2] for url in asked if "/live/" in url} == {"page.js", "page.css"}


def test_a_cell_gives_what_running_from_the_top_would_in_any_order(chapter):
    write(chapter, "aside", "1 / 0")
    press(cell(chapter, "result"), "Run")
    expect(cell(chapter, "result").get_by_role("button", name="Stop")).to_be_visible()
    expect(run(chapter, "result", "print(scaled(100))")).to_have_text("400")
    expect(cell(chapter, "aside").locator(".cell_output pre")).to_have_text("aside")
    for name in ["resize", "resize", "grow", "data"]:
        run(chapter, name)
    expect(run(chapter, "grow")).to_have_text("[1, 2]")
    expect(run(chapter, "result")).to_have_text("400")
    write(chapter, "data", "size = 6\nrows = []")
    expect(run(chapter, "result")).to_have_text("700")


def test_an_edit_marks_the_outputs_that_it_bears_on_until_they_run_or_it_is_reset(chapter):
    write(chapter, "resize", "size = size + 2")
    assert stale(chapter) == ["result", "figure", "last"]
    expect(cell(chapter, "last")).to_contain_text("Out of date")
    expect(run(chapter, "last")).to_have_text("5")
    assert stale(chapter) == ["result", "figure"]
    press(cell(chapter, "resize"), "Reset")
    expect_source(chapter, "resize", CELLS["resize"])
    assert stale(chapter) == ["last"]


def test_a_figure_comes_back_with_its_slider(warm):
    write(warm, "resize", "size = 100")
    figure = run(warm, "figure")
    figure.get_by_role("slider").press("End")
    expect(figure.locator(".rl-readout")).to_have_text("rise = 300")


def test_an_error_shows_the_readers_line_and_holds_up_the_cells_that_need_it(warm):
    output = run(warm, "resize", "size = 2\nrl.fit(rl.Linear(), [1, 2], [1])")
    expect(output).to_contain_text("This cell, line 2\n    rl.fit(rl.Linear(), [1, 2], [1])")
    expect(output).not_to_contain_text(".py")
    write(warm, "resize", "size = None")
    link = run(warm, "result").get_by_role("link", name="An earlier cell")
    expect(link).to_have_attribute("href", "#cell-function")
    write(warm, "function", "def scaled(value:")
    run(warm, "result")
    expect(cell(warm, "function")).to_contain_text("SyntaxError")
    link = cell(warm, "result").get_by_role("link", name="a cell above")
    expect(link).to_have_attribute("href", "#cell-function")


def test_a_name_that_the_code_no_longer_defines_is_gone(warm):
    expect(run(warm, "result")).to_have_text("40")
    write(warm, "function", "def renamed(value):\n    return value")
    expect(run(warm, "result")).to_contain_text("NameError")


def test_stop_ends_an_endless_loop_and_the_queue_and_keeps_the_code(chapter):
    endless = 'print("begun")\nwhile True: pass'
    write(chapter, "aside", endless)
    chapter.keyboard.press("Shift+Enter")
    expect(cell(chapter, "aside").locator(".cell_output")).to_have_text("begun", timeout=PATIENCE)
    press(cell(chapter, "last"), "Run")
    expect(cell(chapter, "last")).to_contain_text("Waiting")
    press(chapter, "Stop")
    expect(cell(chapter, "last")).to_contain_text("Stopped")
    expect_source(chapter, "aside", endless)
    expect(run(chapter, "last", "print(size + 1)")).to_have_text("5")


def test_neither_an_exercise_nor_a_solution_changes_the_chapter(warm):
    run(warm, "starter", "size = 1000\nw1 = 'mine'")
    warm.locator("details.solution > summary").click()
    expect(run(warm, "solution-descent-by-hand", "w1 = size = 7\nw1")).to_have_text("7")
    expect(run(warm, "starter", "print(w1)")).to_have_text("mine")
    expect(run(warm, "last", "print(size, end='!')")).to_have_text("4!")


def test_the_contents_count_passed_checks_on_every_page(workbook, chapter):
    count = chapter.locator("nav.bd-links .rl-count")
    expect(run(chapter, "starter", RIGHT.replace("2.5", "9"))).to_contain_text("Not yet.")
    expect(chapter.locator(".rl-stuck")).to_be_hidden()
    expect(count).to_have_count(0)
    expect(run(chapter, "starter", RIGHT)).to_have_text("Passed.")
    expect(count).to_have_accessible_name("1 of 1 checks passed")
    press(cell(chapter, "starter"), "Reset")
    expect(count).to_have_count(0)
    press(cell(chapter, "starter"), "Undo")
    chapter.goto(workbook.url("index"))
    expect(chapter.locator("nav.bd-links a", has_text="One")).to_contain_text("1/1")


def test_what_the_page_cannot_run_leads_to_binder(warm):
    expect(cell(warm, "table").get_by_role("button", name="Run")).to_have_count(0)
    for place in [cell(warm, "table"), run(warm, "aside", "import scipy")]:
        assert "mybinder.org" in place.get_by_role("link").get_attribute("href")
    expect(cell(warm, "aside")).to_contain_text("does not have scipy")


def test_a_figure_is_answered_by_the_code_that_drew_it_and_stays_in_place(warm):
    code = """class Figure:
    def answer(self, request):
        return {"size": size}
    def _repr_mimebundle_(self, **options):
        return {"text/html": "<div class='rl-figure'>drawn</div>", FIGURE: None}
FIGURE = "application/vnd.regresslib.figure+json"
Figure()"""
    figure = run(warm, "figure", code).locator(".rl-figure").element_handle()
    assert figure.evaluate(ASK) == [{"size": 4}, "<b>bold</b>"]
    expect(run(warm, "last", "size = 50\nsize")).to_have_text("50")
    write(warm, "resize", "size = 1 / 0")
    assert figure.evaluate(ASK)[0] == {"size": 4}
    assert figure.evaluate("figure => figure.isConnected")


def test_markup_from_a_cell_can_neither_run_nor_fetch(warm):
    html = (
        "<img src='https://example.invalid/a' onerror='window.ran = 1'><script>ran = 1</script>"
        "<p style='background: url(https://example.invalid/b)' id='ran'>text</p>"
        "<table background='https://example.invalid/c'><tr><td>cell</table>"
        "<svg><rect width=9 height=9 mask='url(https://example.invalid/d)'/>"
        "<image href='https://example.invalid/e'/></svg><a href='https://example.invalid'>link</a>"
    )
    code = f"class Page:\n    def _repr_html_(self): return {html!r}\nprint('<i>')\nPage()"
    output = run(warm, "aside", code)
    expect(output).to_have_text("<i> textcelllink")
    assert "example.invalid" not in output.inner_html()
    assert warm.evaluate("window.ran") is None


def test_floods_and_huge_pastes_are_cut_off(warm):
    output = run(warm, "aside", "for i in range(100_000): print(i)")
    expect(output).to_contain_text("cut off")
    assert output.bounding_box()["height"] < 900
    write(warm, "last", "#" * 50_001)
    notice(warm, "50,000 characters")
    expect_source(warm, "last", CELLS["last"])


@pytest.mark.parametrize("part", ["page.js", "python-*"])
def test_if_python_cannot_start_the_page_says_so_and_can_try_again(chapter, part):
    chapter.route(f"**/live/{part}", lambda route: route.abort())
    press(cell(chapter, "last"), "Run")
    expect(chapter.get_by_role("alert")).to_contain_text("The sliders still work")
    assert chapter.locator("html").get_attribute("data-rl-live") is None
    chapter.get_by_role("slider").press("End")
    expect(chapter.locator(".rl-readout")).to_have_text("rise = 12")
    chapter.unroute_all()
    expect(run(chapter, "last", "print(-size)")).to_have_text("-4")
    expect(chapter.get_by_role("alert")).to_have_count(0)
    assert chapter.locator("html").get_attribute("data-rl-live") == ""


def test_print_has_the_readers_code_and_no_buttons(chapter):
    write(chapter, "data", "size = 8")
    chapter.emulate_media(media="print")
    expect(chapter.locator("article button:visible")).to_have_count(0)
    expect(chapter.get_by_text("saved in this browser").locator("visible=true")).to_have_count(0)
    expect(cell(chapter, "data").locator(".cm-line")).to_be_visible()
