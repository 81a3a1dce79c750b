"""Dragging in Chromium, with this process standing in for the page's Python."""

import re
from uuid import uuid4

import numpy as np
import pytest
from figures.unpacking import line_cost
from playwright.sync_api import expect

import regresslib as rl
from regresslib.figures import Handle, Plot, Scene, animate

ANSWER = """name => {
  window.asked = [];
  addEventListener("rl-ask", ({ detail: { request, respond } }) => {
    asked.push(request);
    const answer = Promise.resolve(window.starting).then(() => window[name](request));
    respond(answer.then((reply) => ({ reply })));
  });
  document.documentElement.setAttribute("data-rl-live", "");
}"""
AT_REST = """() =>
  asked.at(-1).done && document.querySelector(".rl-player").dataset.drawn == asked.length"""
SQUARE = {"xlim": (0, 10), "ylim": (0, 10)}


@pytest.fixture
def live(show):
    def open_figure(figure, **options):
        page, name = show(figure, **options), f"answer_{uuid4().hex}"
        page.expose_function(name, figure.answer)
        expect(page.locator(".rl-handle:visible")).to_have_count(0)
        page.evaluate(ANSWER, name)
        return page

    return open_figure


def centre(locator):
    box = locator.evaluate("element => element.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def target(start=(2, 3), scale="linear", **options):
    plot = Plot("x", "y", xlim=(0, 10), ylim=(1, 10), yscale=scale).points(7, 8, colour="red")
    return animate(
        plot.points(lambda s: s.p, colour="teal").handle("p"),
        {"p": Handle("the point", start, **options), "a": [1, 2, 3]},
        readout=lambda s: {"": str((s.a * np.ravel(s.p)).round().astype(int).tolist())},
    )


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_the_state_follows_the_pointer_and_the_sliders_follow_it(live, scale):
    page = live(target(scale=scale))
    page.mouse.move(*centre(page.locator(".rl-handle")))
    page.mouse.down()
    page.mouse.move(*centre(page.locator("[stroke=red]")), steps=4)
    expect(page.locator(".rl-readout")).to_have_text("[14, 16]")
    assert centre(page.locator("[stroke=teal]")) == pytest.approx(
        centre(page.locator("[stroke=red]")), abs=1
    )
    page.mouse.up()
    page.locator("input").fill("2")
    expect(page.locator(".rl-readout")).to_have_text("[21, 24]")


def test_a_finger_drags_and_does_not_scroll(live):
    page = live(target(along="y"), has_touch=True, size=(375, 300))
    touch = page.context.new_cdp_session(page)
    (x, y), (_, top) = centre(page.locator(".rl-handle")), centre(page.locator("[stroke=red]"))
    for kind, points in [("Start", [y]), ("Move", [(y + top) / 2]), ("Move", [top]), ("End", [])]:
        fingers = [{"x": x + 40 * (kind == "Move"), "y": at} for at in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(page.locator(".rl-readout")).to_have_text("[4, 16]")
    assert page.evaluate("scrollY") == 0


def test_keys_move_it_as_far_as_the_edge_and_it_keeps_the_focus(live):
    page = live(target())
    page.get_by_role("button", name="the point at (2, 3)").focus()
    panels = page.locator(".rl-panels").element_handle()
    for _ in range(9):
        page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator(".rl-readout")).to_have_text("[0, 6]")
    # When the keys come to rest, the whole figure is drawn afresh.
    page.wait_for_function(AT_REST)
    assert not panels.evaluate("panels => panels.isConnected")
    page.keyboard.press("Shift+ArrowRight")
    expect(page.locator(".rl-readout")).to_have_text("[1, 6]")


def test_keys_pressed_while_python_starts_all_count(live):
    def after_three_presses(slow):
        page = live(target())
        page.get_by_role("button", name="the point at (2, 3)").focus()
        if slow:
            page.evaluate("window.starting = new Promise((go) => window.start = go); 0")
        for _ in range(3):
            page.keyboard.press("Shift+ArrowRight")
            page.keyboard.press("a")  # Like a pause, any other key ends the move.
            if not slow:
                page.wait_for_function(AT_REST)
        page.evaluate("window.start?.()")
        page.wait_for_function("asked.filter((request) => request.done).length === 3")
        page.wait_for_function(AT_REST)
        return centre(page.locator(".rl-handle"))

    assert after_three_presses(slow=True) == pytest.approx(after_three_presses(slow=False), abs=2)


def test_points_are_added_and_removed(live):
    page = live(target(grows=True))
    page.mouse.click(*centre(page.locator("[stroke=red]")))
    expect(page.locator(".rl-readout")).to_have_text("[4, 6, 14, 16]")
    page.mouse.dblclick(*centre(page.locator(".rl-handle").first))
    expect(page.locator(".rl-readout")).to_have_text("[14, 16]")


def test_a_box_turns_to_the_view_that_it_would_have_been_given(live):
    def box(view):
        return animate(Scene("x", "y", "z", view=view).line([0, 1, 1], [0, 0, 1], [0, 1, 2]))

    page, expected = live(box((20, -55))), live(box((25, -65)))
    for key in ("ArrowRight", "ArrowDown", "ArrowRight"):
        page.locator("[data-turns]").press(key)
    outline = expected.locator("[stroke='#2f7fd0']").get_attribute("d")
    expect(page.locator("[stroke='#2f7fd0']")).to_have_attribute("d", outline)
    page.locator("[data-turns]").drag_to(page.locator(".rl-advice"))
    expect(page.locator("[stroke='#2f7fd0']")).not_to_have_attribute("d", outline)


def test_a_dragged_start_descends_again():
    cost = line_cost()

    def walk(start):
        return rl.gradient_descent(cost, start, 0.5, 75)

    figure = rl.figures.descent(cost, walk([-1, -2]), rerun=walk)
    move = {"panel": 1, "key": "start", "row": 0, "to": [200, 100], "position": [9]}
    during, after = (figure.answer(move | {"done": done}) for done in (False, True))
    start = after["held"]["values"]["start"]
    fresh = rl.figures.descent(cost, walk(start))
    assert start != (-1, -2) and figure.latest.readings == fresh.readings
    assert re.sub("<.*?>", "", during["tracks"][-1]) == "".join(fresh.readings[9])


def test_a_drag_sees_the_variables_of_its_own_cell():
    names = {"Plot": Plot, "Handle": Handle, "animate": animate, "square": SQUARE}
    source = """
scale, gone = 2, 1
figure = animate(Plot("x", "y", **square).handle("p"), {"p": Handle("p", (1, 1))},
                 readout=lambda s: {"": scale * gone * s.p[0]})
scale = 1000
del gone
"""
    exec(source, names)
    move = {"panel": 0, "key": "p", "row": 0, "to": [9999, 0], "position": [], "done": False}
    assert names["figure"].answer(move)["tracks"][-1] == "<span>20</span>"
    assert names["scale"] == 1000 and "gone" not in names


def test_a_handle_must_be_on_a_panel():
    with pytest.raises(ValueError, match=r"plot.handle\('p'\)"):
        animate(Plot("x", "y", **SQUARE), {"p": Handle("p", (1, 1))})
