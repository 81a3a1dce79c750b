"""The built book, in a browser that has no network."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from book.tools import chromium
from tests.book.course import CHAPTERS, PAGES, built, sweep
from tests.book.looking import dead_sliders, sideways_scroll, unfold, unrendered

PHONE = {"width": 375, "height": 740}


def visit(page, url):
    """Open a page with everything unfolded. Every file that it asks for must be there."""
    missing = []
    page.on("response", lambda reply: reply.status < 400 or missing.append(reply.url))
    page.on("requestfailed", lambda request: missing.append(request.url))
    page.goto(url)
    unfold(page)
    chromium.settle(page)
    assert missing == []


def serious_violations(page):
    # A formula is hundreds of elements that assistive technology never sees.
    results = Axe().run(page, context={"exclude": ["mjx-math"]})
    return [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in results.response["violations"]
        if violation["impact"] in ["serious", "critical"]
        for node in violation["nodes"]
    ]


@pytest.mark.xdist_group("desktop")
@pytest.mark.parametrize("path", sweep(PAGES, "welcome"))
def test_page_works_from_a_file_on_a_desktop_in_light(site, page, path):
    visit(page, (site / built(path)).as_uri())
    assert unrendered(page) == []
    assert sideways_scroll(page) <= 0
    assert dead_sliders(page) == []
    assert serious_violations(page) == []
    if path in CHAPTERS:
        assert page.locator(".rl-figure input[type=range]").count() > 0


@pytest.mark.xdist_group("phone")
@pytest.mark.parametrize("path", sweep(PAGES, "welcome"))
def test_page_works_under_a_sub_path_on_a_phone_in_dark(address, new_page, path):
    page = new_page(viewport=PHONE, color_scheme="dark")
    visit(page, address + built(path))
    assert page.locator("html").get_attribute("data-theme") == "dark"
    assert unrendered(page) == []
    assert sideways_scroll(page) <= 0
    assert serious_violations(page) == []


def test_the_checks_see_a_dead_slider_bad_maths_a_wide_page_and_faint_text(site, page):
    visit(page, (site / "book/welcome.html").as_uri())
    page.evaluate(
        r"""async () => {
          const slider = document.querySelector(".rl-player").shadowRoot.querySelector("input");
          slider.replaceWith(slider.cloneNode());
          document.querySelector("article").insertAdjacentHTML("beforeend",
            "<p style='width: 3000px; color: #eee'>Faint, and $x^2$ left raw.</p>");
        }"""
    )
    assert len(dead_sliders(page)) == len(unrendered(page)) == 1
    assert sideways_scroll(page) > 0
    assert "color-contrast" in [violation[0] for violation in serious_violations(page)]


@pytest.mark.parametrize("path", sweep(CHAPTERS, "03_gradient_descent"))
def test_without_scripts_each_figure_is_a_still_with_a_caption(site, new_page, path):
    page = new_page(java_script_enabled=False)
    page.goto((site / built(path)).as_uri())
    figures = page.locator("section > .cell .rl-figure").all()
    assert figures
    for figure in figures:
        assert figure.locator("svg").first.bounding_box()["height"] > 100
        assert figure.locator("figcaption").inner_text().strip()


def test_a_solution_is_folded_until_it_is_opened_from_the_keyboard(site, page):
    page.goto((site / built(CHAPTERS[0])).as_uri())
    solution = page.locator("details.solution:has(.cell)").first
    expect(solution.locator(".cell").first).to_be_hidden()
    solution.locator("summary").first.press("Enter")
    expect(solution.locator(".cell").first).to_be_visible()


def test_the_front_door_opens_on_the_welcome_page_and_search_finds_a_chapter(address, page):
    page.goto(address)
    page.wait_for_url("**/book/welcome.html")
    page.locator(".search-button-field:visible").click()
    page.locator("input[type=search]:visible").press_sequentially("Lipschitz")
    page.keyboard.press("Enter")
    page.locator("ul.search a[href*='04_lipschitz_step']").first.click()
    page.wait_for_url(address + "lectures/04_lipschitz_step.html*")


def test_the_phone_menu_leads_to_a_chapter(address, new_page):
    page = new_page(viewport=PHONE)
    page.goto(address + "book/welcome.html")
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open] a[href*='02_convexity']").click()
    page.wait_for_url(address + "lectures/02_convexity.html")


def test_on_this_page_closes_after_a_tap(site, new_page):
    page = new_page(viewport=PHONE)
    page.goto((site / built(CHAPTERS[0])).as_uri())
    chromium.settle(page)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open] a[href='#summary']").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#summary > h2")).to_be_in_viewport()


def test_a_wide_formula_points_to_the_side_that_has_more(site, new_page):
    page = new_page(viewport=PHONE)
    page.goto((site / built(CHAPTERS[3])).as_uri())
    chromium.settle(page)
    formula = page.locator("div.math.more-right").first.element_handle()
    arrow = "box => getComputedStyle(box, '::after').content"
    assert "›" in formula.evaluate(arrow)
    formula.evaluate("box => box.scrollTo(9999, 0)")
    page.wait_for_function("box => box.matches('.more-left:not(.more-right)')", arg=formula)
    assert formula.evaluate(arrow) == "none"


@pytest.mark.parametrize("path", sweep(CHAPTERS))
def test_every_figure_fits_the_full_screen(site, new_page, path):
    page = new_page(viewport={"width": 1920, "height": 1080})
    page.goto((site / built(path)).as_uri())
    chromium.settle(page)
    for figure in page.locator("section > .cell .rl-figure:has(input)").all():
        figure.get_by_role("button", name="Full screen").click()
        leave = figure.get_by_role("button", name="Exit full screen")
        expect(leave).to_be_in_viewport(ratio=1)
        assert figure.evaluate("figure => figure.scrollHeight") <= 1080
        leave.click()
        expect(leave).to_have_count(0)


def test_a_notice_opens_when_its_own_figure_is_moved_and_in_print(site, page):
    page.goto((site / "lectures/03_gradient_descent.html").as_uri())
    chromium.settle(page)
    first, second = (
        page.locator("details.notice > p").nth(0),
        page.locator("details.notice").nth(1),
    )
    expect(first).to_be_hidden()
    page.get_by_role("slider").first.press("ArrowRight")
    expect(first).to_be_visible()
    expect(second.locator("p").first).to_be_hidden()
    page.emulate_media(media="print")
    expect(second.locator("p").first).to_be_visible()
