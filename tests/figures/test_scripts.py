"""The scripts and style sheets reach the page exactly as they are written."""

import json
from pathlib import Path

import pytest

import regresslib as rl
from regresslib._playground.page import PagePlayground
from regresslib._playground.widget import Upload
from regresslib.figures import Handle, Plot, Slider, animate, world_map
from regresslib.figures.render.html import player_script

WEB = Path(rl.figures.__file__).parent / "web"
SOURCES = {
    path.relative_to(WEB).as_posix(): path.read_text("utf-8")
    for path in WEB.rglob("*")
    if path.suffix in (".js", ".css")
}
PLAYER = "player.js controls.js figure.css"
TICKS_AND_HANDLES = "ticks.js ticks.css handles.js handles.css"
FORM = "playground/upload.js playground/form.js playground/link.js playground/page.js"


def plain():
    return animate(Plot("x", "y").points(1, 2))


def ticked_and_dragged():
    controls = {"a": Slider("a", [1, 2], marks={"one": 1}), "p": Handle("p", (1, 1))}
    return animate(Plot("x", "y").handle("p"), controls)


def playground():
    return PagePlayground([1, 2, 3], [1, 2, 4], {"model": "line or plane"})._repr_mimebundle_()


@pytest.mark.parametrize(
    ("make", "names"),
    [
        (lambda: plain().html(), PLAYER),
        (lambda: ticked_and_dragged().html(), f"{PLAYER} {TICKS_AND_HANDLES}"),
        (lambda: world_map(["Chad"], [1]).html(), f"{PLAYER} map.js map.css"),
        (lambda: plain().stored_html(False), f"{PLAYER} {TICKS_AND_HANDLES} build.js stored.js"),
        (lambda: plain().widget().children[0]._esm, "player.js handles.js widget.js"),
        (lambda: Upload()._esm, "player.js playground/upload.js playground/widget.js"),
        (
            lambda: playground()["text/html"],
            f"{PLAYER} ticks.js handles.js handles.css {FORM} playground/form.css",
        ),
        (
            player_script,
            f"{PLAYER} {TICKS_AND_HANDLES} {FORM} playground/form.css map.js map.css build.js",
        ),
    ],
    ids=["plain", "extras", "map", "stored", "widget", "upload", "playground", "page"],
)
def test_each_output_holds_just_the_files_that_it_needs_unchanged(make, names):
    text = make()
    # A script that builds its own figure holds the style sheets in a string.
    held = {
        name for name, code in SOURCES.items() if code in text or json.dumps(code)[1:-1] in text
    }
    assert held == set(names.split())


@pytest.mark.parametrize("name", SOURCES)
def test_no_file_would_end_the_element_that_holds_it(name):
    assert not any(mark in SOURCES[name].lower() for mark in ("</script", "</style", "<!--"))
