"""The playground in a browser: on the built page, and in a real JupyterLab."""

import re
import shutil
import string

import numpy as np
import pytest
from playwright.sync_api import expect

import regresslib as rl
from book.tools import chromium
from tests.book import lab
from tests.book.course import ROOT
from tests.book.looking import swipe
from tests.book.test_pages import PHONE, serious_violations
from tests.live.reading import PATIENCE, press

PAGE = "book/playground.html"
LINE = "?model=line+or+plane&optimiser=Newton&held_out=0"
PRINTABLE = string.digits + string.ascii_letters + string.punctuation + " "
NAME = "<img src=x onerror=alert(1)> $a$"
# y = 1.5 + 2x exactly, as a German spreadsheet saves it.
TABLE = f"My trial;;\r\n;;\r\n{NAME};other;y\r\n" + "".join(
    f"{k},5;{k * k % 7};{2 * k + 2},5\r\n;;\r\n" for k in range(20)
)
SEND = """(target, [type, text]) => {
  const data = new DataTransfer();
  if (type === "drop") data.items.add(new File([text], "dropped.csv"));
  else data.setData("text/plain", text);
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  target.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
}"""


# Note each key that reaches a box, unless a listener on the way has cancelled it.
WATCH_KEYS = """box => {
  window.keys = [];
  box.onkeypress = (event) => void keys.push(event);
}"""
KEYS_SEEN = "keys.filter((event) => !event.defaultPrevented).map((event) => event.key).join('')"


@pytest.fixture(scope="module")
def on_disk(site):
    return (site / PAGE).as_uri()


@pytest.fixture(scope="module")
def started(browser, on_disk):
    """A page whose Python has started, and its problems. Starting is most of a test's time."""
    page = chromium.new_page(browser, problems := [])
    page.goto(on_disk + LINE)
    says(page, "figcaption", "with none held out")
    return page, problems


@pytest.fixture
def playground(started):
    """That page, at desktop size and with the settings of `LINE`."""
    page, problems = started
    problems.clear()
    page.set_viewport_size({"width": 1440, "height": 900})
    page.emulate_media(color_scheme="light")
    select(page, {"model": "line or plane", "optimiser": "Newton", "data": "from the cell"})
    says(page, "figcaption", "with none held out")
    yield page
    assert not problems


def select(page, choices):
    for label, option in choices.items():
        if control(page, label).input_value() != option:
            control(page, label).select_option(option)


def says(page, selector, text):
    expect(page.locator(f"{selector}:visible").first).to_contain_text(text, timeout=PATIENCE)
    expect(page.locator(".rl-playground[aria-busy]")).to_have_count(0, timeout=PATIENCE)


def reading(page, name):
    text = page.locator(".rl-readout:visible span", has_text=name).inner_text()
    return float(text.split(" = ")[1].replace("−", "-"))


def control(page, label):
    return page.get_by_label(label, exact=True).first


def type_over(box, text):
    box.press("ControlOrMeta+a")
    box.page.keyboard.type(text)


def send(page, event, text):
    page.locator(".rl-intake textarea").evaluate(SEND, [event, text])


def choose(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator(".rl-intake input").set_input_files(file)


def add_a_point(page):
    canvas = page.locator("[data-grows]:visible")
    canvas.click(position={"x": 0.6 * canvas.bounding_box()["width"], "y": 20})
    expect(page.locator(".rl-handle:visible")).to_have_count(10, timeout=PATIENCE)


def test_controls_need_no_python_then_refit_and_a_link_restores_them(on_disk, page, new_page):
    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto(on_disk)
    expect(control(page, "step α")).to_be_disabled()
    assert not any("_static/live/" in url for url in loaded)
    control(page, "data").select_option("stopping")
    control(page, "model").select_option("line or plane")
    type_over(control(page, "held out (%)"), "0")
    page.keyboard.press("Enter")
    control(page, "step rule").select_option("fixed")
    expect(control(page, "step α")).to_be_enabled()
    says(page, "figcaption", "Trained on 50 points")
    cars = rl.datasets.load("stopping")
    assert reading(page, "slope") == pytest.approx(np.polyfit(cars.x, cars.y, 1)[0], rel=5e-3)
    assert not any("table.js" in url for url in loaded)

    for key in ["Home", "ArrowRight", "ArrowRight", "ArrowRight"]:
        page.get_by_role("slider", name="iteration k").press(key)
    press(page, "Copy link")
    other = new_page()
    other.goto(page.url)
    says(other, "figcaption", "Trained on 50 points")
    expect(control(other, "step rule")).to_have_value("fixed")
    assert reading(other, "slope") == reading(page, "slope")


def test_points_are_added_moved_and_removed_and_survive_a_reload(playground):
    select(page := playground, {"data": "points by hand"})
    says(page, "figcaption", "Trained on 9 points")
    add_a_point(page)
    says(page, "figcaption", "Trained on 10 points")
    before = page.evaluate("location.href")
    page.locator(".rl-handle").first.hover()
    place = page.locator(".rl-handle").first.bounding_box()
    page.mouse.down()
    page.mouse.move(place["x"] + 30, place["y"] - 60, steps=3)
    page.mouse.up()
    page.wait_for_function("before => location.href != before", arg=before, timeout=PATIENCE)
    page.locator(".rl-handle").nth(3).press("Delete")
    says(page, "figcaption", "Trained on 9 points")
    page.reload()
    says(page, "figcaption", "Trained on 9 points")
    points = np.reshape(re.search("points=([^&]+)", page.url)[1].split("_"), (9, 2)).astype(float)
    assert points[0].tolist() != [1, 2] and points[-1, 1] > 8
    assert reading(page, "slope") == pytest.approx(np.polyfit(*points.T, 1)[0], rel=5e-3)


def test_a_table_is_fitted_stays_text_and_survives_a_bad_one_and_a_reload(playground):
    page = playground
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    send(page, "drop", TABLE)
    says(page, "figcaption", "Trained on 20 points")
    control(page, "other").uncheck()
    says(page, ".rl-readout", "intercept = 1.5slope = 2")
    expect(page.locator(".rl-axes").first).to_contain_text(NAME[:12])
    assert page.locator(".rl-playground img").count() == 0

    send(page, "paste", "just some words")
    says(page, ".rl-problem", "lacks the two columns")
    choose(page, "big.csv", b"1" * 10_000_001)
    says(page, ".rl-problem", "limit of 10 MB")
    choose(page, "book.xlsx", b"PK\3\4\0")
    says(page, ".rl-problem", "save it as CSV")
    assert serious_violations(page) == []
    page.reload()
    says(page, ".rl-readout", "intercept = 1.5slope = 2")
    says(page, ".rl-kept", "dropped.csv is kept until you close this tab")

    choose(page, "wide.txt", "x\ty\n1\t1,000\n2\t3,000".encode("utf-16"))
    says(page, ".rl-problem", "Choose the decimal mark")
    control(page, "decimal mark").select_option("comma")
    says(page, ".rl-readout", "intercept = −1slope = 2")


def test_a_table_that_cannot_be_kept_says_so_and_a_bad_link_stays_text(playground):
    page = playground
    rows = "".join(f"{k}.{'0' * 25},{3 * k}.{'0' * 25}\n" for k in range(100_000))
    choose(page, "long.csv", rows.encode())
    says(page, "figcaption", "Trained on 100,000 points")
    assert reading(page, "slope") == 3
    says(page, ".rl-kept", "long.csv is not kept")
    page.goto(f"{page.url}&rule={NAME}")
    says(page, ".rl-problem", "There is no table here yet")
    says(page, ".rl-problem", NAME)


def test_every_printable_key_reaches_each_box_and_a_typed_table_is_fitted(playground):
    page = playground
    select(page, {"optimiser": "gradient descent", "step rule": "fixed", "model": "ReLU network"})
    says(page, "figcaption", "Network")
    numbers = page.locator(".rl-form").get_by_role("spinbutton").all()
    (area,) = page.locator(".rl-form").get_by_role("textbox").all()
    assert len(numbers) == 6
    for box in [*numbers, area]:
        before = box.input_value()
        box.evaluate(WATCH_KEYS)
        type_over(box, PRINTABLE)
        assert page.evaluate(KEYS_SEEN) == PRINTABLE
        expect(box).to_be_focused()
        if box is not area:  # the browser keeps only those keys that can be part of a number
            type_over(box, before)
            assert box.input_value() == before
    assert area.input_value() == PRINTABLE
    type_over(area, "x,m/s\n1,3\n2,5\n3,7")
    page.keyboard.press("Tab")
    says(page, "figcaption", "Trained on 3 points")
    expect(control(page, "output y")).to_have_value("m/s")


def test_an_edited_cell_gives_a_playground_on_its_own_data(address, page):
    page.goto(f"{address}{PAGE}{LINE}&data=plane")
    says(page, "figcaption", "Trained on 50 points")
    code = "import regresslib as rl\nx = list(range(int(200_000 / 2)))\nrl.figures.explore(x, x)"
    type_over(page.locator(".cm-content"), code)
    page.keyboard.press("Shift+Enter")
    says(page, "figcaption", "Trained on 100,000 points")
    control(page, "model").select_option("ReLU network")
    says(page, "figcaption", "random 2,500 of the 100,000 rows")


def test_in_jupyterlab_it_takes_a_table_and_points_and_outlives_the_kernel(page, tmp_path):
    shutil.copy(ROOT / "book/playground.ipynb", tmp_path)
    with lab.serve(tmp_path) as address:
        lab.open_notebook(page, address("playground.ipynb"))
        lab.run_all(page)
        says(page, ".rl-box", "Trained on 106 points")
        control(page, "model").select_option("line or plane")
        send(page, "drop", TABLE)
        says(page, ".rl-box", "Trained on 16 points")
        control(page, "inputs x").select_option(index=0)
        says(page, ".rl-readout", "intercept = 1.5slope = 2")
        says(page, ".rl-box", "but not your points or your table")
        control(page, "data").select_option("points by hand")
        add_a_point(page)
        says(page, ".rl-box", "Trained on 7 points")
        slope = reading(page, "slope")

        page.evaluate("jupyterapp.commands.execute('docmanager:save')")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        lab.open_notebook(page, address("playground.ipynb"))
        says(page, ".rl-twin figcaption", "Trained on 7 points")
        assert reading(page, "slope") == slope


def test_a_finger_scrolls_across_a_setting_and_slides_along_it(on_disk, new_page):
    page = new_page(viewport=PHONE, has_touch=True)
    page.goto(on_disk)
    chromium.settle(page)
    slider, number = (page.get_by_role(role, name="momentum") for role in ("slider", "spinbutton"))
    centre = "slider => slider.scrollIntoView({block: 'center', behavior: 'instant'})"
    slider.evaluate(centre)
    top = page.evaluate("scrollY")
    page.evaluate(
        "void (onscroll = onscrollend = ({ type }) => (window.rested = type != 'scroll'))"
    )
    swipe(slider, -5, -120)
    page.wait_for_function(f"window.rested && scrollY > {top + 50}")
    expect(number).to_have_value("0")
    assert "momentum" not in page.url
    slider.evaluate(centre)
    swipe(slider, 30, 2)
    expect(page).to_have_url(re.compile("momentum=0"))
