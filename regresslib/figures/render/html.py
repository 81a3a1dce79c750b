"""A figure as HTML: its opening frame, the data for the other frames, and the player's scripts."""

import base64
import json
import operator
import re
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from importlib.resources import files
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np

from ..._inputs import Array
from ..scene.axes import Backdrop
from ..scene.figure import FigureData, HandleData, legend
from ..scene.layers import Layer, Shape, Stage
from ..scene.styles import Mark
from ..scene.text import format_value
from . import svg

# The contents of one element in every frame, as pieces of HTML. The part before a track ends
# inside that element's opening tag, so that `render` can add an attribute.
Track = list[tuple[str, ...]]
Part = str | Track

# Features that only some figures need. Each has NAME.js, NAME.css and a function that starts it.
EXTRAS = {"ticks": "addTicks", "map": "nameCountries", "handles": "askPage"}
SCRIPTS = ("player.js", "controls.js", "ticks.js", "handles.js")
PLAYGROUND_STYLE = "playground/form.css"
PLAYGROUND_SCRIPTS = (
    *SCRIPTS,
    *(f"playground/{name}.js" for name in ("upload", "form", "link", "page")),
)

# Where a legend's sample of each mark goes, if it is not a level line.
_SWATCHES: dict[Mark, Any] = {
    Mark.POINTS: [110, 50],
    Mark.AREA: [[40, 5], [180, 5], [180, 95], [40, 95]],
    Mark.SQUARES: [[65, 95], [65, 5]],
}


class Rendered(NamedTuple):
    """A figure's opening frame, and the compressed data from which the player makes the rest."""

    poster: str
    frames: str


@cache
def asset(*names: str) -> str:
    """Scripts or style sheets from the folder `web`, one after another, exactly as written."""
    web = files("regresslib.figures") / "web"
    return "".join(web.joinpath(name).read_text("utf-8") for name in names)


def style(*extras: str) -> str:
    """The style sheet of a figure with these `EXTRAS`."""
    return asset("figure.css", *(f"{name}.css" for name in extras))


def player_script(playground: bool = True, world: bool = True) -> str:
    """A script that defines `regresslibFigure(parent, data, clean)`, to show `Animation.packed`."""
    scripts = PLAYGROUND_SCRIPTS if playground else SCRIPTS
    code = asset(*scripts, *["map.js"] * world, "build.js")
    css = style("ticks", "handles", *["map"] * world) + asset(PLAYGROUND_STYLE) * playground
    return f"window.regresslibFigure=(()=>{{{code}return builder({json.dumps(css)})}})();"


def figure_element(css: str, poster: str, script: str = "", caption: str = "") -> str:
    """The element that holds a figure. With no script, it has no caption either."""
    rest = f"<script>(()=>{{{script}}})()</script><figcaption>{escape(caption)}</figcaption>"
    return (
        f'<figure class="rl-figure mathjax_ignore tex2jax_ignore"><style>{css}</style>'
        f'<div class="rl-player">{poster}</div>{rest if script else ""}</figure>'
    )


def standalone(figure: FigureData, rendered: Rendered, bare: bool) -> str:
    """A figure with just the scripts and styles that it needs; if `bare`, with no script."""
    ticked = any(slider.marks for slider in figure.sliders)
    needed = {"ticks": ticked, "handles": figure.draggable, "map": figure.has_map}
    extras = [name for name in EXTRAS if needed[name]]
    script = asset("player.js", "controls.js", *(f"{name}.js" for name in extras))
    script += f'addControls(document.currentScript.parentNode,"{rendered.frames}")'
    script += "".join(f".then({EXTRAS[name]})" for name in extras)
    return figure_element(style(*extras), rendered.poster, "" if bare else script, figure.caption)


def stored(figure: FigureData, packed: Mapping[str, str], twin: bool) -> str:
    """A figure for a saved notebook: images, which a script replaces if the notebook is trusted.

    A `twin` follows a widget, and shows only once that has lost its kernel.
    """
    data = json.dumps(packed).replace("<", "\\u003c")
    script = player_script(playground=False, world=figure.has_map)
    script += asset("stored.js") + f"restore({data},{int(twin)})"
    return (
        f'<div class="{"rl-twin " * twin}mathjax_ignore tex2jax_ignore">'
        f"{_images(packed['poster'], figure.alt)}<p>{escape(figure.caption)}</p>"
        f"<script>(()=>{{{script}}})()</script></div>"
    )


def document(title: str, body: str) -> str:
    """A whole page, for a file."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        '<meta name="color-scheme" content="light dark">'
        f"<title>{escape(title)}</title>"
        f'<main style="max-width:54rem;margin:auto">{body}</main></html>'
    )


def tracks(figure: FigureData) -> list[str | None]:
    """What goes in each track in the first frame, or None for a track that has no frames."""
    return ["".join(p[0]) if p else None for p in _parts(figure) if not isinstance(p, str)]


def _parts(figure: FigureData) -> list[Part]:
    """A figure as fixed HTML, with a track wherever something may change."""
    role = "group" if figure.draggable else "img"
    found: list[Part] = [
        f'<div class="rl-panels rl-of-{figure.columns}" role="{role}" '
        f'aria-label="{escape(figure.alt)}">'
    ]
    said = map(figure.notes, range(len(figure.readings)))
    with np.errstate(all="ignore"):
        for stage, texts in zip(figure.stages, zip(*said, strict=True), strict=True):
            notes = ["; ".join(text) for text in texts]
            found += _panel(stage, notes, figure.handles, role == "group")
    spans: Track = [
        tuple(f"<span>{escape(text)}</span>" for text in row) for row in figure.readings
    ]
    return [*found, '</div><div class="rl-readout"', spans, "</div>"]


def _panel(
    stage: Stage, said: list[str], handles: Mapping[str, HandleData], drags: bool
) -> list[Part]:
    """A panel. If it `drags`, empty tracks are kept, since a drag may fill them."""
    first = stage.backdrops[0]
    left, top, width, height = first.window
    tenths = " ".join(f"{length * svg.TENTHS:.0f}" for length in first.window)
    keys = "".join(
        f'<span><svg viewBox="0 0 220 100">{_swatch(mark, look)}</svg>{escape(str(label))}</span>'
        for label, (mark, look) in legend(stage).items()
    )
    use = ' data-turns=""' * (len(first.axes) == 3)
    use += ' data-grows=""' * any(handles[key].grows for key, _ in stage.handles)
    axes = {backdrop: (svg.axes(backdrop),) for backdrop in set(stage.backdrops)}
    grips = tuple(
        grip for key, at in stage.handles for grip in _grips(key, handles[key], at, first)
    )
    layers = [_track(layer, shapes, stage.backdrops) for layer, shapes in stage.layers]
    handle_layer: list[Part] = ['<g class="rl-handles"', [grips] * len(said), "</g>"]
    # The longest note has room kept for it, so that the sliders never move.
    # A drag may bring a note at any time.
    room = escape(max(said, key=len)) or "-" * bool(handles)
    lines: Track = [(f"<span>{escape(text)}</span>",) * bool(text) for text in said]
    note_line: list[Part] = [f'<div class="rl-notes" data-room="{room}"', lines, "</div>"]
    return [
        '<div class="rl-panel"><div class="rl-title"',
        [(escape(title),) for title in stage.titles],
        f'</div><svg viewBox="0 0 {stage.size[0]} {stage.size[1]}"{use}>'
        '<g class="rl-axes" font-size="10" text-anchor="middle"',
        [axes[backdrop] for backdrop in stage.backdrops],
        f'</g><svg x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}" '
        f'viewBox="{tenths}">',
        *(part for track in layers if drags or any(track) for part in ("<g", track, "</g>")),
        "</svg>",
        *(handle_layer if grips else []),
        f'</svg><div class="rl-legend">{keys}',
        *(note_line if drags or room else []),
        "</div></div>",
    ]


def _swatch(mark: Mark, look: dict[str, Any]) -> str:
    at = np.array(_SWATCHES.get(mark, [[15, 50], [205, 50]]), dtype=float)
    return "".join(svg.MARKS[mark](at, **look))


def _track(layer: Layer, shapes: list[Shape | None], backdrops: list[Backdrop]) -> Track:
    """A layer's pieces in each frame. A shape that frames share is drawn once."""
    frames = list(zip(map(id, shapes), backdrops, strict=False))
    distinct: dict[Backdrop, dict[int, Shape]] = {}
    for shape, backdrop in zip(shapes, backdrops, strict=False):
        if shape and shape.at.size:
            distinct.setdefault(backdrop, {})[id(shape)] = shape
    drawn: dict[tuple[int, Backdrop], tuple[str, ...]] = {}
    for backdrop, group in distinct.items():
        draw = svg.MARKS[layer.mark]
        cut = {"window": backdrop.window} if layer.mark is Mark.LINE else {}
        places = _projected([shape.at for shape in group.values()], backdrop)
        for (key, shape), at in zip(group.items(), places, strict=True):
            drawn[key, backdrop] = tuple(draw(at, **shape.style, **cut))
    return [drawn.get(frame, ()) for frame in frames]


def _projected(arrays: list[Array], backdrop: Backdrop) -> Iterator[Array]:
    """Each array of points on the page, in tenths. Small ones are quicker to project together."""
    together = max(1, 100_000 // max(at.size for at in arrays))
    for first in range(0, len(arrays), together):
        batch, start = arrays[first : first + together], 0
        rows = [at.reshape(-1, at.shape[-1]) for at in batch]
        page = backdrop.project(np.concatenate(rows)) * svg.TENTHS
        for at, own in zip(batch, rows, strict=True):
            yield page[start : start + len(own)].reshape(*at.shape[:-1], 2)
            start += len(own)


def _grips(key: str, handle: HandleData, points: Any, backdrop: Backdrop) -> list[str]:
    places = backdrop.project(points).tolist()
    return [
        f'<g class="rl-handle" role="button" data-key="{escape(key)}" data-row="{row}" '
        f'aria-label="{escape(handle.label)} at {format_value(points[row])}. '
        'Drag, or use the arrow keys." '
        f'transform="translate({x:.2f} {y:.2f})"><path d="M0 0h0"/>'
        f'<path d="M0-{r}a{r} {r} 0 1 0 .01 0"/></g>'
        for row, (x, y) in enumerate(places)
        for r in [8 if len(places) < 6 else 4]
    ]


def render(figure: FigureData) -> Rendered:
    """Draw every frame.

    The tag before a track is marked as a slot if the track ever changes.
    """
    opening = figure.frame_at(figure.position)
    poster = []
    pieces: dict[str, int] = {}
    slots = []
    for part in _parts(figure):
        if isinstance(part, str):
            poster.append(part)
        elif all(frame == part[0] for frame in part):
            poster += [">", *part[0]]
        else:
            poster += [" data-slot>", *part[opening]]
            slots.append(_changes(part, pieces))
    setting = escape(", ".join(figure.setting(figure.position)))
    poster.append(f'<div class="rl-controls rl-still">{setting}</div>')
    sliders = [
        {
            "label": s.label,
            "texts": s.texts,
            "numbers": s.numbers,
            "start": at,
            "marks": s.marks,
            "interval": s.interval,
        }
        for s, at in zip(figure.sliders, figure.position, strict=True)
    ]
    data = {"pieces": list(pieces), "slots": slots, "sliders": sliders}
    packed = zlib.compress(json.dumps(data, separators=(",", ":"), ensure_ascii=False).encode(), 9)
    return Rendered("".join(poster), base64.b64encode(packed).decode())


def _changes(track: Track, pieces: dict[str, int]) -> list[list[int]]:
    """Each frame as the count of pieces that it keeps from the one before, then its further ones.

    A piece is its place in `pieces`, counted from 1, or 0 for the next that has not been used.
    """
    changes = []
    for before, frame in pairwise([(), *track]):
        same = len(list(takewhile(bool, map(operator.eq, before, frame))))
        changes.append([same])
        for piece in frame[same:]:
            changes[-1].append(pieces.get(piece, 0))
            pieces.setdefault(piece, len(pieces) + 1)
    return changes


def _images(poster: str, alt: str) -> str:
    """The opening frame's panels as images, which survive where scripts and SVG are stripped."""
    look = "fill:none;stroke-linecap:round;stroke-linejoin:round;background:#fff"
    look += ";font-family:sans-serif"
    css = f"<style>svg{{{look}}}.rl-axes path{{stroke:#000;stroke-width:.7}}"
    css += ".rl-axes text{fill:#000}.rl-handles{display:none}</style>"
    images = []
    for title, tag, rest in re.findall(
        r'class="rl-title"[^>]*>(.*?)</div><svg([^>]*)>(.*?</svg>)<div class="rl-legend"', poster
    ):
        image = f'<svg xmlns="http://www.w3.org/2000/svg"{tag}>{css}{rest}'.replace(
            " data-slot>", ">"
        )
        source = "data:image/svg+xml;base64," + base64.b64encode(image.encode()).decode()
        images.append(f'<img width="380" src="{source}" alt="{title or escape(alt)}">')
    return "".join(images)
