"""A saved figure in Chromium."""

import io

import numpy as np
import pytest
from figures.unpacking import line_cost, line_figure, readouts
from matplotlib.image import imread
from playwright.sync_api import expect

import regresslib as rl
from regresslib.figures import Plot, Slider, animate, panels
from tests.book.looking import swipe


@pytest.fixture
def timed(page, tmp_path):
    """A function that opens a figure in a page where time passes only by `page.clock.run_for`."""

    def open_figure(figure):
        figure.save(tmp_path / "figure.html")
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto((tmp_path / "figure.html").as_uri())
        expect(page.locator(".rl-player[data-ready]")).to_be_visible()
        return page

    return open_figure


def product():
    return animate(
        [Plot("x", "y").points(lambda s: [s.a, s.b])],
        {"a": Slider("a", [1, 2, 3]), "b": Slider("b", [0.5, 1000, 7.25], marks={"big": 1000})},
        readout=lambda s: {"ab": s.a * s.b},
    )


def test_it_waits_on_its_opening_frame_and_follows_the_keyboard(timed):
    figure = line_figure(start=10)
    page = timed(figure)
    slider = page.get_by_role("slider", name="iteration k")
    page.clock.run_for(2000)
    for key, k in [("Shift", 10), ("ArrowRight", 11), ("Home", 0), ("End", 75)]:
        slider.press(key)
        assert slider.get_attribute("aria-valuetext") == str(k)
        assert " ".join(page.locator(".rl-readout span").all_inner_texts()) == readouts(figure)[k]


def test_play_runs_to_the_end_restarts_and_pauses(timed):
    page = timed(line_figure(start=72))
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(2000)
    assert page.locator(".rl-player").get_attribute("data-ready") == "75"
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(500)
    page.get_by_role("button", name="Pause").click()
    paused = page.locator("input").input_value()
    page.clock.run_for(2000)
    assert page.locator("input").input_value() == paused and 0 < int(paused) < 72


def test_two_sliders_pick_the_frame_together_and_marks_can_be_clicked(show):
    page = show(product())
    for i, a in enumerate([1, 2, 3]):
        for j, b in [(0, 0.5), (2, 7.25)]:
            page.get_by_role("slider", name="a").fill(str(i))
            page.get_by_role("slider", name="b").fill(str(j))
            assert page.locator(".rl-readout").inner_text() == f"ab = {a * b:.3g}"
    page.get_by_text("big", exact=True).click()
    assert page.get_by_role("slider", name="b").get_attribute("aria-valuetext") == "1,000, big"


def test_a_link_restores_the_sliders(show, visit):
    page = show(product())
    page.get_by_role("slider", name="a").fill("2")
    page.get_by_role("button", name="Copy link").click()
    other = visit("")
    other.goto(page.url)
    other.wait_for_selector("[data-ready]")
    assert other.locator(".rl-readout").inner_text() == "ab = 3,000"


@pytest.mark.parametrize(
    ("a", "b", "shown"),
    [
        ("1.4", "600", "1,000"),
        ("2.6", "3", "1.5"),
        ("-9", "1,200", "1,000"),
        ("99", "5e0", "21.8"),
        ("", "words", "2,000"),
    ],
)
def test_a_link_between_stops_opens_the_nearest(show, a, b, shown):
    page = show(product())
    page.goto(f"{page.url}?figure-1={a}&figure-1={b}")
    expect(page.locator(".rl-readout")).to_have_text(f"ab = {shown}")


def test_the_address_forgets_a_state_that_the_reader_has_left(show):
    page = show(product())
    plain = page.url
    page.goto(f"{plain}?other=1&figure-1=1&figure-1=0.5")
    page.get_by_role("slider", name="a").press("End")
    assert page.url == f"{plain}?other=1"


def crowded(count):
    """Two sliders with ticks, a long read-out, and panels with titles and keys."""
    plots = [Plot("x", "y", title="A title") for _ in range(count)]
    return animate(
        [plot.points(lambda s: [s.a, s.b], label="a point") for plot in plots],
        {key: Slider(key, range(5), marks={"a tick": 2}) for key in "ab"},
        readout=lambda s: {"the first reading": s.a + 0.123, "and the second reading": s.b + 0.123},
        caption="A caption.",
    )


@pytest.mark.parametrize("size", [(1920, 1080), (1280, 720)])
@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_full_screen_holds_the_whole_figure_and_says_how_to_leave(show, size, count):
    page = show(crowded(count), size=size)
    page.get_by_role("button", name="Full screen").click()
    leave = page.get_by_role("button", name="Exit full screen")
    for part in [leave, page.locator(".rl-panels"), page.locator("figcaption")]:
        expect(part).to_be_in_viewport(ratio=1)
    leave.click()
    expect(page.locator(".rl-full")).to_have_text("Full screen")


@pytest.mark.parametrize("size", [(375, 667), (740, 360)])
def test_a_phone_shows_both_panels_above_two_sliders_and_the_read_out(show, size):
    page = show(crowded(2), size=size)
    for part in [".rl-panels", ".rl-controls", ".rl-readout"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.wait_for_selector(".rl-player[style]")
    picture = page.locator(".rl-panels").bounding_box()
    assert picture["y"] + picture["height"] <= page.locator(".rl-controls").bounding_box()["y"]


def test_a_finger_scrolls_across_a_slider_and_slides_along_it(show):
    page = show(line_figure(), size=(375, 667), has_touch=True)
    page.add_style_tag(content="body{padding-bottom:2000px}")
    page.wait_for_selector(".rl-player[style]")
    slider = page.locator("input")
    slider.locator("..").tap(position={"x": 2, "y": 16})
    expect(slider).to_have_value("0")
    swipe(slider, 165, 10)
    expect(slider).to_have_value("75")
    swipe(slider, -15, -120)
    page.wait_for_function("scrollY > 50")
    expect(slider).to_have_value("75")


@pytest.mark.parametrize("figure", [line_figure, lambda: animate([panels.contour(line_cost())])])
def test_full_screen_enlarges_the_picture(show, figure):
    page = show(figure())
    before = page.locator(".rl-panel").first.bounding_box()["width"]
    page.get_by_role("button", name="Full screen").click()
    page.wait_for_function("document.fullscreenElement")
    assert page.locator(".rl-panel").first.bounding_box()["width"] > 1.3 * before


def test_without_javascript_the_opening_frame_is_the_same_picture(show):
    figure = line_figure()
    live, still = show(figure), show(figure, java_script_enabled=False)
    assert still.locator("input").count() == 0
    assert "iteration k = 15" in still.locator("figure").inner_text()
    shots = (imread(io.BytesIO(page.locator(".rl-panels").screenshot())) for page in (still, live))
    assert np.abs(np.subtract(*shots)).max() < 0.05  # a repaint may shade an edge a little anew


def test_it_fits_a_phone_and_takes_the_pages_ink(show):
    page = show(line_figure(), size=(375, 667), color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator("input").bounding_box()["width"] > 250
    ink = page.locator("text").first.evaluate("text => getComputedStyle(text).fill")
    assert ink == "rgb(255, 255, 255)"


@pytest.mark.parametrize(
    "label",
    ["</script>", "cost in $ and US$", '"><img src=x onerror=a()>', r"\alpha_1 &lt;", "温度"],
)
@pytest.mark.filterwarnings("error")
def test_labels_appear_as_typed(show, label):
    plot = Plot(label, label, title=label, xticks={1: label})
    plot.line([0, 2], [0, 2], label=label).text(1, 1, words=lambda s: s.word)
    sliders = {"word": Slider(label, ["plain", label], start="plain")}
    page = show(animate([plot], sliders, readout=lambda s: {label: 1}, caption=label, alt=label))
    page.locator("input").fill("1")
    assert page.locator("text").all_text_contents().count(label) == 4
    for place in (".rl-title", ".rl-legend", "figcaption"):
        assert page.locator(place).text_content() == label
    assert page.locator("label").text_content() == f"{label} = {label}"
    assert page.locator(".rl-readout").text_content() == f"{label} = 1"
    assert page.locator(".rl-panels").get_attribute("aria-label") == page.title() == label


@pytest.mark.parametrize("name", ["stopping", "plane", "longley", "concrete"])
def test_no_label_leaves_its_panel(show, name):
    data = rl.datasets.load(name)
    cost = rl.LeastSquares(rl.Linear(), data.x, data.y)
    page = show(rl.figures.descent(cost, rl.gradient_descent(cost)))
    boxes = page.locator(".rl-panel > svg").evaluate_all(
        """panels => panels.map((panel) => [panel, ...panel.querySelectorAll("text")].map(
            (part) => part.getBoundingClientRect().toJSON()))"""
    )
    for outer, *texts in boxes:
        assert texts
        for inner in texts:
            for start, size in [("x", "width"), ("y", "height")]:
                assert inner[start] > outer[start] - 3
                assert inner[start] + inner[size] < outer[start] + outer[size] + 3


def test_on_a_phone_the_controls_stay_in_reach_and_full_screen_shows_both_panels(show):
    page = show(line_figure(), size=(375, 667))
    # The book puts each figure in a box like this one.
    page.locator("main").evaluate(
        """main => main.appendChild(Object.assign(document.createElement("div"), {
            className: "output", style: "overflow:auto;margin-top:300px"
        })).append(main.firstChild)"""
    )
    assert page.locator("input").bounding_box()["y"] < 667 - 30
    page.get_by_role("button", name="Full screen").click()
    page.get_by_role("button", name="Exit full screen").wait_for()
    picture = page.locator(".rl-panels").bounding_box()
    controls = page.locator(".rl-controls").bounding_box()
    assert picture["y"] >= 0 and picture["y"] + picture["height"] <= controls["y"]


def test_a_frame_is_the_same_however_it_was_reached(show):
    page = show(line_figure())
    for k in (75, 3, 40, 0, 41):
        page.locator("input").fill(str(k))
    direct = show(line_figure(start=41), java_script_enabled=False)
    assert page.locator(".rl-panels").inner_html() == direct.locator(".rl-panels").inner_html()
