"""A figure drawn by matplotlib: image files, and a `Figure` to restyle."""

import io
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import dates, ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from PIL import Image

from ..._inputs import Array
from ..scene import parts
from ..scene.axes import BOX_SHAPE, Backdrop
from ..scene.figure import FigureData, legend
from ..scene.layers import Stage
from ..scene.palette import INK
from ..scene.styles import DASHES, Mark
from .svg import TENTHS

_PLAIN: dict[str, Any] = {"parse_math": False}  # so that "$" is a dollar sign


class FrameFigure(Figure):
    """One frame of a figure, with an Axes for each panel."""

    def __init__(self, figure: FigureData, position: Sequence[int]) -> None:
        stages = figure.stages
        across = min(figure.columns, len(stages))
        down, (width, height) = math.ceil(len(stages) / across), stages[0].size
        super().__init__(
            (across * width / 66, (down * (height + 25) + 15) / 66), layout="constrained"
        )
        FigureCanvasAgg(self)
        self._moving: list[Any] = []
        for number, stage in enumerate(stages, 1):
            solid = {"projection": "3d", "proj_type": "ortho", "computed_zorder": False}
            options = solid if len(stage.panel.axes) == 3 else {}
            _set_up(self.add_subplot(down, across, number, **options), stage)
        self._draw_frame(figure, position)

    def _draw_frame(self, figure: FigureData, position: Sequence[int]) -> list[Any]:
        """Replace the marks, and return the artists that belong to this frame."""
        for artist in self._moving:
            artist.remove()
        frame, self._moving = figure.frame_at(position), []
        for ax, stage in zip(self.axes, figure.stages, strict=True):
            ax.set_title(stage.titles[frame], fontsize=11, fontweight="bold", **_PLAIN)
            if hasattr(ax, "view_init"):
                ax.view_init(*stage.views[frame])
            for layer, shapes in stage.layers:
                if (shape := shapes[frame]) and shape.at.size:
                    drawn = _artists(ax, stage.backdrops[frame], layer.mark, shape.at, shape.style)
                    for artist in drawn:
                        artist.set(zorder=2 + len(self._moving) / 1e4, in_layout=False)
                    drawn[0].set_label(layer.label or "_")
                    self._moving += drawn
        said = [note for notes in figure.notes(frame) for note in notes]
        items = [*figure.setting(position), *figure.readings[frame], *said]
        unbroken = "    ".join(item.replace(" ", "\0") for item in items)
        words = textwrap.fill(unbroken, int(13 * self.get_figwidth()), break_long_words=False)
        words = words.replace("\0", " ")
        footer = self.supxlabel(words, fontsize=10, **_PLAIN)
        return [*self._moving, *(ax.title for ax in self.axes), footer]

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png")
        return file.getvalue()


def image(figure: FigureData, position: Sequence[int], kind: str) -> bytes:
    """One frame as a "png", "pdf" or "svg" file."""
    file = io.BytesIO()
    FrameFigure(figure, position).savefig(file, format=kind, dpi=200)
    return file.getvalue()


def gif(figure: FigureData, position: list[int], i: int) -> bytes:
    """A GIF that plays slider i, with the other sliders as in `position`."""
    slider = figure.sliders[i]
    positions = [[*position[:i], stop, *position[i + 1 :]] for stop in range(len(slider.values))]

    def footer_length(position: list[int]) -> int:
        frame = figure.frame_at(position)
        return len(str([figure.notes(frame), figure.readings[frame]]))

    drawing = FrameFigure(
        figure, max(positions, key=footer_length)
    )  # which sets the layout for all
    canvas: Any = drawing.canvas
    drawing.draw_without_rendering()
    drawing.set_layout_engine("none")
    solid, empty, images = any(hasattr(ax, "view_init") for ax in drawing.axes), None, []
    for position in positions:
        artists = drawing._draw_frame(figure, position)
        if solid:
            canvas.draw()
        else:  # flat axes never change, so they are painted once
            for artist in artists:
                artist.set_visible(False)
            if empty is None:
                canvas.draw()
                empty = canvas.copy_from_bbox(drawing.bbox)
            canvas.restore_region(empty)
            for artist in artists:
                artist.set_visible(True)
                drawing.draw_artist(artist)
        pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        images.append(pixels.quantize(method=Image.Quantize.FASTOCTREE))
    pauses = [slider.interval] * (len(images) - 1) + [1500]
    file = io.BytesIO()
    images[0].save(
        file,
        "GIF",
        save_all=True,
        append_images=images[1:],
        duration=pauses,
        loop=0,
        optimize=False,
    )
    return file.getvalue()


def _set_up(ax: Any, stage: Stage) -> None:
    backdrop = stage.backdrops[0]
    if not backdrop.guides:  # a map has no axes to show
        ax.set(xlim=backdrop.box[0], ylim=backdrop.box[1], aspect="equal")
        ax.set_axis_off()
        return
    for name, spec, limits in zip("xyz", backdrop.axes, backdrop.box, strict=False):
        axis = getattr(ax, f"{name}axis")
        axis.set_label_text(textwrap.fill(spec.label, 36), **_PLAIN)
        if "log" in spec.scale:
            near_zero = {"linthresh": 1, "linscale": 0.3} if spec.scale == "symlog" else {}
            getattr(ax, f"set_{name}scale")(spec.scale, **near_zero)
        elif spec.dates:
            calendar: Any = dates
            axis.set_major_locator(locator := calendar.AutoDateLocator(minticks=3, maxticks=7))
            axis.set_major_formatter(calendar.ConciseDateFormatter(locator))
        else:
            bins = 6 if len(backdrop.axes) == 2 else 4
            whole = spec.scale == "count"
            axis.set_major_locator(ticker.MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole))
        # On a short log axis, matplotlib's own ticks might be none at all.
        if spec.ticks is not None or (spec.scale == "log" and max(limits) < 600 * min(limits)):
            ticks = spec.labelled(limits, 6)
            axis.set_ticks(list(ticks), list(ticks.values()), **_PLAIN)
        axis.set_minor_locator(ticker.NullLocator())
        ax.set(**{f"{name}lim": limits})
    if len(backdrop.axes) == 3:
        ax.set_box_aspect(BOX_SHAPE, zoom=0.88)
        for axis in (ax.xaxis, ax.yaxis, ax.zaxis):
            axis.pane.set_visible(False)
    else:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
        if getattr(stage.panel, "grid", False):
            ax.grid(alpha=0.35)
        if getattr(stage.panel, "equal", False):
            ax.set_aspect("equal")
    if keys := legend(stage):
        samples = [_sample(mark, look) for mark, look in keys.values()]
        place = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, -0.2 if len(backdrop.axes) == 2 else -0.08),
        }
        across = max(1, min(3, 44 // (max(map(len, keys)) + 6)))
        box = ax.legend(samples, list(keys), ncols=across, frameon=False, fontsize=9, **place)
        for text in box.get_texts():
            text.set(**_PLAIN)


def _look(mark: Mark, style: Mapping[str, Any]) -> dict[str, Any]:
    """A mark's style, in matplotlib's words."""
    colour = mpl.rcParams["text.color"] if style["colour"] == INK else style["colour"]
    look = {"color": colour, "alpha": style.get("opacity", 1)}
    if mark in (Mark.POINTS, Mark.STEP_DOTS):
        marker = style.get("marker", "o")
        edge = 1.6 if marker in "x+" else 0
        return look | {"ls": "", "marker": marker, "ms": style.get("size", 5), "mew": edge}
    if mark in (Mark.AREA, Mark.SQUARES):
        return look | {"lw": 0, "alpha": style.get("opacity", 0.2)}
    width = style.get("width", 1.5 if mark is Mark.ARROWS else 2)
    dashes = tuple(length / width for length in DASHES[style.get("dash", "solid")])
    ends = {"solid_capstyle": "round", "dash_capstyle": "round"}
    return look | {"lw": width, "ls": (0, dashes) if dashes else "-", **ends}


def _sample(mark: Mark, style: Mapping[str, Any]) -> Any:
    filled = mark in (Mark.AREA, Mark.SQUARES)
    return Patch(**_look(mark, style)) if filled else Line2D([], [], **_look(mark, style))


def _artists(
    ax: Any, backdrop: Backdrop, mark: Mark, at: Array, style: Mapping[str, Any]
) -> list[Any]:
    """Draw one shape, in the data's own coordinates."""
    if mark is Mark.TRAIL:
        simple = parts.trail_parts(at, **style)
        return [artist for part in simple for artist in _artists(ax, backdrop, *part)]
    if mark is Mark.COUNTRIES:
        fills = [fill for _, fill, count in style["places"] for _ in range(count)]
        shapes = PolyCollection(parts.rings(at), fc=fills, ec=style["colour"], lw=0.3)
        return [ax.add_collection(shapes, autolim=False)]
    look, size = _look(mark, style), at.shape[-1]
    # Infinity stands for the edge of the panel, and a huge number would overflow on the page.
    low, high = backdrop.box.min(axis=1), backdrop.box.max(axis=1)
    at = np.where(np.isinf(at), at.clip(low, high), at).clip(
        -1e100 * (high - low), 1e100 * (high - low)
    )
    rows = at.reshape(-1, *np.atleast_2d(at).shape[-2:])
    if mark is Mark.TEXT:
        return [_text(ax, point, style, look["color"]) for point in at.reshape(-1, size)]
    if mark is Mark.SQUARES:
        corners = parts.square_corners(backdrop.project(rows))
        rows, look["alpha"] = _in_data(backdrop, corners), parts.square_opacity(len(rows))
    if mark in (Mark.AREA, Mark.SQUARES):
        collection = (PolyCollection if size == 2 else Poly3DCollection)(list(rows), **look)
        return [ax.add_collection(collection, autolim=False)]
    lines = list(rows[:, 1:] if mark is Mark.STEP_DOTS else rows)
    if mark is Mark.ARROWS:
        tips = backdrop.project(rows[:, 1:2])
        heads = parts.arrow_heads(backdrop.project(rows) * TENTHS) / TENTHS
        lines += list(_in_data(backdrop, heads, tips, rows[:, 1:2]))
    gap = np.full((1, size), np.nan)
    joined = np.concatenate([part for line in lines for part in (gap, line)][1:])
    return list(ax.plot(*joined.T, **look))


def _in_data(backdrop: Backdrop, places: Array, near: Any = None, anchors: Any = None) -> Array:
    """The points drawn at these places that are closest to `anchors`, which are at `near`."""
    start = 0 if anchors is None else backdrop.fractions(anchors)
    fractions = start + (places - (backdrop.origin if near is None else near)) @ np.linalg.pinv(
        backdrop.matrix
    )
    return np.stack([backdrop.value(j, fractions[..., j]) for j in range(len(backdrop.axes))], -1)


def _text(ax: Any, point: Array, style: Mapping[str, Any], colour: str) -> Any:
    side, nudge = {"start": ("left", 4), "middle": ("center", 0), "end": ("right", -4)}[
        style["anchor"]
    ]
    look = {"color": colour, "ha": side, "fontsize": 10, **_PLAIN}
    if len(point) == 3:
        return ax.text(*point, f" {style['words']} ", va="bottom", **look)
    return ax.annotate(str(style["words"]), point, (nudge, 4.5), textcoords="offset points", **look)
