"""Marks and axes as SVG.

Each mark takes an array whose last axis is (x, y), in tenths of a point from the top left of
its panel, and returns pieces of SVG. Frames share the pieces that they have in common.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import cycle, islice, pairwise, repeat
from typing import Any

import numpy as np

from ..._inputs import Array
from ..scene.axes import LINE_HEIGHT, Backdrop, Label, Lines
from ..scene.geometry import clip, simplify
from ..scene.palette import GREEN
from ..scene.parts import (
    TRAIL_START,
    TRAIL_TIP,
    Stretches,
    arrow_heads,
    rings,
    square_corners,
    square_opacity,
    trail_stretches,
    trail_strokes,
)
from ..scene.styles import DASHES, Mark

# Most marks have only a few points, for which lists are several times quicker than arrays.
Places = Iterable[Sequence[float]]

TENTHS = 10
_STAR = [r * 1j * np.exp(k * np.pi / 5 * 1j) for k, r in enumerate([0.5, 0.191] * 5)]
# The strokes of each marker, as complex numbers, at a size of 1. These are matplotlib's shapes.
_MARKERS: dict[str, Any] = {
    "s": [[-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j]],
    "D": [[-0.707j, 0.707, 0.707j, -0.707]],
    "^": [[0.5j, -0.5 - 0.5j, 0.5 - 0.5j]],
    "v": [[-0.5j, 0.5 + 0.5j, -0.5 + 0.5j]],
    "*": [_STAR],
    "x": [[-0.5 - 0.5j, 0.5 + 0.5j], [-0.5 + 0.5j, 0.5 - 0.5j]],
    "+": [[-0.5, 0.5], [-0.5j, 0.5j]],
}


def _outline(vertices: Places, starts: Iterable[bool], end: str = "") -> str:
    """Path data in whole, relative steps, which compress far better than positions."""
    steps, x0, y0 = [], 0, 0
    for (across, down), new in zip(vertices, starts, strict=False):
        x, y = round(across), round(down)
        steps.append(f"{'m' if new else ' '}{x - x0} {y - y0}{end}")
        x0, y0 = x, y
    return "".join(steps).replace(" -", "-")


def _path(outline: str, **paint: object) -> list[str]:
    return [f'<path{_paint(*paint.items())} d="{outline}"/>'] if outline else []


@lru_cache(maxsize=1024)
def _paint(*paint: tuple[str, object]) -> str:
    given = [(name.replace("_", "-"), value) for name, value in paint if value not in ("", 1)]
    return "".join(f' {name}="{escape(str(value))}"' for name, value in given)


def _rows(at: Array) -> Array:
    return at.reshape(-1, *at.shape[-2:]) if at.ndim > 1 else at.reshape(1, 1, -1)


def _on_page(places: Places) -> list[Sequence[float]]:
    """The places within a little more than the largest panel."""
    return [place for place in places if -50 < place[0] < 4000 and -50 < place[1] < 2600]


def _dots(places: Places, colour: str, size: float, opacity: float = 1) -> list[str]:
    """Strokes of no length, with round ends."""
    outline = _outline(_on_page(places), repeat(True), end="h0")
    return _path(outline, stroke=colour, stroke_width=round(size * TENTHS), opacity=opacity)


@lru_cache(maxsize=16)
def _corners(window: tuple[float, ...]) -> list[list[float]]:
    """A little more than the window, so that lines are cut out of sight."""
    left, top, width, height = (length * TENTHS for length in window)
    return [[left - 30, top - 30], [left + width + 30, top + height + 30]]


def _line_outline(rows: Array, window: tuple[float, ...]) -> str:
    (left, top), (right, bottom) = corners = _corners(window)
    short = rows.shape[1] <= 16  # so not worth simplifying
    if short:
        places = rows.reshape(-1, 2).tolist()
        if all(left <= x <= right and top <= y <= bottom for x, y in places):
            return _outline(places, cycle([True] + [False] * (rows.shape[1] - 1)))
    vertices, starts = clip(rows, *np.array(corners))
    if not short:
        vertices, starts = simplify(vertices, starts, tolerance=1.5)
    return _outline(vertices.tolist(), starts.tolist())


def line(
    at: Array,
    colour: str,
    width: float = 2,
    dash: str = "solid",
    opacity: float = 1,
    window: tuple[float, ...] = (0, 0, 395, 255),
) -> list[str]:
    """A line through each row of points, cut to a window, and simplified too little to see."""
    rows = _rows(at)
    if rows.shape[1] < 2:
        return []
    return _path(
        _line_outline(rows, window),
        stroke=colour,
        stroke_width=round(width * TENTHS),
        stroke_dasharray=" ".join(str(round(length * TENTHS)) for length in DASHES[dash]),
        opacity=opacity,
    )


def area(at: Array, colour: str, opacity: float = 0.2) -> list[str]:
    """A filled polygon for each row of corners."""
    rows = _rows(at)
    rows = rows[~np.isnan(rows).any(axis=(1, 2))].clip(-1e6, 1e6)
    vertices, starts = rows.reshape(-1, 2), np.arange(rows.size // 2) % rows.shape[1] == 0
    if rows.shape[1] > 20:
        vertices, starts = simplify(vertices, starts, tolerance=1.5)
    return _path(_outline(vertices.tolist(), starts.tolist()), fill=colour, opacity=opacity)


def countries(at: Array, colour: str, places: tuple[tuple[str, str, int], ...]) -> list[str]:
    """Shapes with borders. Each place has its text, its fill, and its number of rings."""
    left, paths = iter(rings(at)), []
    for words, fill, count in places:
        outline = ""
        if own := list(islice(left, count)):
            starts = np.array([k == 0 for ring in own for k in range(len(ring))])
            vertices, starts = simplify(np.concatenate(own), starts, tolerance=2)
            outline = _outline(vertices.tolist(), starts.tolist())
        paths.append(f'<path data-place="{escape(words)}" fill="{fill}" d="{outline}"/>')
    return [f'<g class="rl-map" stroke="{colour}" stroke-width="3">{"".join(paths)}</g>']


def squares(at: Array, colour: str) -> list[str]:
    """A square on each upright segment, drawn one by one so that overlaps show."""
    corners = square_corners(_rows(at))
    corners = np.rint(np.nan_to_num(corners).clip(-1e5, 1e5)).astype(int)
    sides = np.abs(corners[:, 1, 1] - corners[:, 0, 1]).tolist()
    pairs = zip(corners.min(axis=1).tolist(), sides, strict=True)
    shapes = "".join([f'<path d="M{x} {y}h{a}v{a}h-{a}"/>' for (x, y), a in pairs])
    return [f'<g fill="{escape(colour)}" fill-opacity="{square_opacity(len(sides))}">{shapes}</g>']


def points(
    at: Array, colour: str, size: float = 5, marker: str = "o", opacity: float = 1
) -> list[str]:
    """A dot or a marker at each point."""
    places = at.reshape(-1, 2).tolist()
    if marker == "o":
        return _dots(places, colour, size, opacity)
    at = np.reshape(_on_page(places), (-1, 2))
    strokes = np.array(_MARKERS[marker]) * (size * TENTHS)
    corners = at[:, None] + np.column_stack([strokes.real.ravel(), -strokes.imag.ravel()])
    starts = np.arange(corners.size // 2) % strokes.shape[1] == 0
    outline = _outline(corners.reshape(-1, 2).tolist(), starts.tolist())
    if len(strokes) == 1:
        return _path(outline, fill=colour, opacity=opacity)
    return _path(outline, stroke=colour, stroke_width=16, opacity=opacity)


def arrows(at: Array, colour: str, width: float = 1.5) -> list[str]:
    """An arrow from the first point of each row to the second."""
    return line(at, colour, width) + line(arrow_heads(_rows(at)), colour, width)


def text(at: Array, words: str, colour: str, anchor: str = "start") -> list[str]:
    """Words just above a point, which they start at, end at or are centred on."""
    nudge = {"start": 40, "middle": 0, "end": -40}[anchor]
    return [
        f'<text x="{x + nudge:.0f}" y="{y - 45:.0f}" font-size="100" text-anchor="{anchor}" '
        f'fill="{escape(colour)}">{escape(str(words))}</text>'
        for x, y in _on_page(at.reshape(-1, 2).tolist())
    ]


def step_dots(at: Array, colour: str, size: float) -> list[str]:
    """A dot at each point after the first, unless it would merge with the one before."""
    steps = pairwise(at.tolist())
    apart = [(x, y) for (x0, y0), (x, y) in steps if abs(x - x0) > 25 or abs(y - y0) > 25]
    return _dots(apart, colour, size)


def trail(at: Array, stretches: Stretches, colour: str, dash: str, dots: bool) -> list[str]:
    """A run so far: a square at the start, and a dot at the latest step.

    With no colour, each stretch takes the shade of the step that it leads to.
    """
    pieces: list[str] = []
    for part, hue in trail_stretches(at, stretches, colour, dash):
        pieces += _stretch(part.tobytes(), hue, dash, dots)
    pieces += _start(at[0].tobytes(), colour)
    return pieces + points(at[-1], hue, **TRAIL_TIP) if len(at) > 1 else pieces


@lru_cache(maxsize=1024)
def _stretch(raw: bytes, colour: str, dash: str, dots: bool) -> list[str]:
    """A part of a trail, which most frames have in common."""
    at = np.frombuffer(raw).reshape(-1, 2)
    return [
        p for mark, style in trail_strokes(colour, dash, dots) for p in MARKS[mark](at, **style)
    ]


@lru_cache(maxsize=16)
def _start(raw: bytes, colour: str) -> list[str]:
    return points(np.frombuffer(raw), colour or GREEN, **TRAIL_START)


MARKS: dict[Mark, Callable[..., list[str]]] = {
    Mark.POINTS: points,
    Mark.LINE: line,
    Mark.AREA: area,
    Mark.ARROWS: arrows,
    Mark.TEXT: text,
    Mark.SQUARES: squares,
    Mark.COUNTRIES: countries,
    Mark.TRAIL: trail,
    Mark.STEP_DOTS: step_dots,
}


@lru_cache(maxsize=16)  # a drag shows the same axes again and again
def axes(backdrop: Backdrop) -> str:
    """The lines and labels of empty axes. Unlike marks, they are measured in points."""
    pieces = []
    for guide in backdrop.guides:
        if isinstance(guide, Lines):
            outline = "".join(
                "M" + " ".join(map(_short, row.ravel().tolist())) for row in guide.places
            )
            pieces += [f'<path opacity="{guide.opacity}" d="{outline}"/>'] * bool(outline)
        else:
            texts = "".join(map(_label, guide.labels))
            centred = guide.anchor == "middle"
            pieces.append(texts if centred else f'<g text-anchor="{guide.anchor}">{texts}</g>')
    return "".join(pieces)


def _label(label: Label) -> str:
    (x, y), size, turn, lines = label.place, label.size, label.turn, label.text.split("\n")
    look = f' font-size="{size}"' * (size != 10)
    look += f' transform="rotate({turn:.0f} {_short(x)} {_short(y)})"' * bool(turn)
    downs = (y + 0.36 * size + LINE_HEIGHT * (k - (len(lines) - 1) / 2) for k in range(len(lines)))
    return "".join(
        f'<text x="{_short(x)}" y="{_short(down)}"{look}>{escape(line)}</text>'
        for line, down in zip(lines, downs, strict=True)
        if line
    )


def _short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")
