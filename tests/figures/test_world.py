"""The world map: its projection, its colours, and its names in a browser."""

import re
from functools import cache

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from PIL import Image

import regresslib as rl
from regresslib._playground.state import Playground
from regresslib.figures import Plot, animate, world, world_map
from regresslib.figures.render.html import player_script

TABLE = rl.datasets.load("countries").table


@cache
def growth():
    return world_map(TABLE["code"], TABLE["growth_pct"], "growth (%)", edges=[0, 2, 4, 6, 8])


def fills(figure):
    paths = BeautifulSoup(figure.poster, "html.parser").select("[data-place]")
    return {path["data-place"]: path["fill"] for path in paths}


def area(ring):
    x, y = ring.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def test_a_patch_has_the_same_area_on_the_map_as_on_the_globe():
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.01
    for place in np.random.default_rng(0).uniform([-180, -85], [180, 85], (50, 2)):
        on_globe = np.radians(0.02) ** 2 * np.cos(np.radians(place[1]))
        assert area(world.equal_earth(place + square)) == pytest.approx(on_globe, rel=1e-5)


def test_large_countries_are_drawn_with_their_published_areas():
    outlines = rl.datasets.outlines()
    assert len(set(outlines) & set(TABLE["code"])) == 166 == len(outlines) - 10
    for code, published in zip(TABLE["code"], TABLE["area_km2"], strict=True):
        if published > 2e6 and code != "CAN":  # whose published area has much water in it
            drawn = sum(area(world.equal_earth(ring)) for ring in outlines[code]) * 6371**2
            assert drawn == pytest.approx(published, rel=0.11), code


def test_the_shades_lighten_steadily():
    luminance = np.array([to_rgb(shade) for shade in world.SHADES]) ** 2.2 @ [0.21, 0.72, 0.07]
    assert np.diff(116 * luminance ** (1 / 3)).min() > 10  # in CIE lightness, from 0 to 100


def test_each_country_has_its_value_and_its_band_and_a_gap_has_neither():
    found = fills(growth())
    assert len(found) == 205 and sum(words.endswith("no data") for words in found) == 15
    for name, value in zip(TABLE["country"], TABLE["growth_pct"], strict=True):
        ((words, fill),) = [pair for pair in found.items() if pair[0].startswith(f"{name}:")]
        if np.isnan(value):
            assert words.endswith("no data") and fill not in world.SHADES
        else:
            assert float(words.split(": ")[1].replace("−", "-")) == pytest.approx(value, rel=6e-3)
            assert fill == world.SHADES[sum(value >= edge for edge in [0, 2, 4, 6, 8])]
    assert list(found)[-1].startswith("Lesotho")


def test_by_default_every_band_is_used_and_an_outlier_changes_no_colour():
    values = TABLE["area_km2"].copy()
    before = list(fills(world_map(TABLE["country"], values)).values())
    values[np.nanargmax(values)] *= 1e6
    assert list(fills(world_map(TABLE["country"], values)).values()) == before
    assert min(map(before.count, world.SHADES)) >= 30


def test_hatching_stays_inside_a_country():
    ring = max(rl.datasets.outlines()["Greenland"], key=len)
    strokes = world._hatching(ring, spacing=0.37)
    assert Path(ring).contains_points(strokes.mean(axis=1)[np.ptp(strokes, 1)[:, 0] > 1e-6]).all()
    assert np.ptp(strokes[..., 0], axis=1).sum() * 0.37 == pytest.approx(area(ring), rel=0.01)


@pytest.mark.parametrize(
    ("countries", "values", "edges", "cause"),
    [
        (["Chad", "Narnia"], [1, 2], None, "no country called 'Narnia'"),
        (["Chad", "tcd "], [1, 2], None, "Chad is given more than once"),
        (["Chad", "Peru"], [1, 2, 3], None, "same rows"),
        (["Chad", "Peru"], [1, "high"], None, "the text 'high'"),
        (["Chad", "Peru"], [1, np.inf], None, "Peru is infinite"),
        (["Chad"], [np.nan], None, "nothing to map"),
        (["Chad"], [1], [2, 1], "increasing"),
        (["Chad"], [1], range(6), "1 to 5"),
    ],
)
def test_bad_input_is_named(countries, values, edges, cause):
    with pytest.raises(ValueError, match=cause):
        world_map(countries, values, edges=edges)


def test_a_label_stays_text_and_only_a_map_carries_the_maps_script():
    assert "<b>" not in world_map(["Chad"], [1], "<b>").html()
    plain = animate([Plot("x", "y").points([0, 1], [0, 1])])
    for page in (plain.html(), plain.stored_html(twin=False)):
        assert not re.search("rl-place|function nameCountries", page)
    assert len(growth().html()) < 75_000


def test_a_picture_file_has_every_band(tmp_path):
    growth().save(tmp_path / "a.png")
    pixels = np.array(Image.open(tmp_path / "a.png").convert("RGB"))
    above_the_key = pixels[: len(pixels) * 7 // 10].reshape(-1, 3)
    for shade in world.SHADES:
        assert (above_the_key == list(bytes.fromhex(shade[1:]))).all(axis=1).sum() > 1000


def test_the_playground_leaves_out_the_rows_with_gaps():
    playground = Playground([0, 1, 2], [1, 3, 4], {"data": "countries"})
    assert len(playground.table.pick(playground.table.names)[0]) == 110


PAGES = {
    "in the book": lambda figure: figure.html(),
    "in a notebook": lambda figure: figure.stored_html(twin=False),
    "from data": lambda figure: (
        f"<body><script>{player_script()}regresslibFigure(document.body,{figure.packed()})</script>"
    ),
    "scaled down": lambda figure: f'<div style="scale:0.6">{figure.html()}</div>',
}


def opened(visit, where="in the book", **options):
    return visit("<meta charset=utf-8>" + PAGES[where](growth()), **options)


@pytest.mark.parametrize("where", PAGES)
def test_pointing_names_a_country_just_above_the_pointer(visit, where):
    page = opened(visit, where)
    page.get_by_role("combobox").wait_for()
    for words in ["Mongolia: 11.7", "Libya: −18", "Greenland: no data"]:
        (country := page.locator(f'[data-place="{words}"]')).hover()
        assert page.locator(".rl-place").inner_text() == words
        tip, own = page.locator(".rl-place").bounding_box(), country.bounding_box()
        assert abs(tip["x"] + tip["width"] / 2 - own["x"] - own["width"] / 2) < 3
    page.mouse.move(0, 0)
    assert page.locator(".rl-place").is_hidden()


def test_a_touch_names_a_country_and_the_keyboard_reaches_the_smallest(visit):
    page = opened(visit, has_touch=True, size=(375, 700))
    choice = page.get_by_role("combobox", name="Countries and values")
    choice.wait_for()
    page.locator('[data-place^="Libya"]').tap()
    assert page.locator(".rl-place").inner_text() == choice.input_value() == "Libya: −18"
    choice.press_sequentially("Andorra")
    assert choice.input_value() == "Andorra: −3.55"
    choice.press("ArrowDown")
    assert page.locator(".rl-place").inner_text() == "Angola: 4.88"
