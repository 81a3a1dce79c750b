"""Blank panels, and the things that can be drawn on them.

Every coordinate and style may be a plain value or a function of the state, `lambda s: ...`.
Give positions as one array per axis, `(x, y)`, or as a single array with a row per point.
One more leading dimension draws several shapes at once. Methods return the panel, so they chain.
An axis that is given dates is labelled with dates.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Self

import numpy as np

from .._inputs import Array
from .scene.axes import Backdrop, Size, View, axes_2d, axes_3d
from .scene.geometry import trace, uneven
from .scene.layers import Layer, Shape, State, Value, now
from .scene.marks import MarkedPanel, upright
from .scene.palette import BLUE, GREY, ORANGE
from .scene.scales import Axis, Limits, Ticks, as_dates, coordinates
from .scene.styles import Mark

_TOO_FINE = ("it wiggles more finely than can be drawn",)


def _of_state_and_x(f: Any, method: str) -> Callable[[State, Array], Any]:
    """f as a function of the state and x, though it may be one of x alone."""
    if not callable(f):
        raise TypeError(
            f"{method} takes a function, as in lambda s, x: s.a * x. For points, use line."
        )
    try:
        inspect.signature(f).bind("s", "x")
    except (TypeError, ValueError):
        return lambda s, x: f(x)
    return (lambda s, x: f(x)) if isinstance(f, np.ufunc) else f


def _heights(values: Any, count: int, method: str) -> Array:
    heights = coordinates(values)[0]
    if heights.shape[-1:] not in [(), (count,)]:
        raise ValueError(
            f"The function of a {method} must return a value for each of the {count} places that "
            f"it is given, but returned shape {heights.shape}."
        )
    return heights if heights.ndim else np.full(count, heights)


def graph(
    f: Callable[[State, Array], Any], through: Any = ()
) -> Callable[[State, Backdrop], Shape]:
    """The shape of f across a panel. It is sure to be sampled at the x in `through`."""

    @lru_cache(maxsize=1)
    def grid(backdrop: Backdrop) -> Array:
        own = backdrop.along(0, np.asarray(through, dtype=float))
        return np.union1d(uneven(300), own[(own > 0) & (own < 1)])

    def shape(state: State, backdrop: Backdrop) -> Shape:
        def heights(t: Array) -> Array:
            x = backdrop.value(0, t)
            return _heights(f(state, as_dates(x) if backdrop.axes[0].dates else x), len(t), "curve")

        t, y, whole = trace(heights, lambda y: backdrop.along(1, y), grid(backdrop), 0.01)
        at = np.empty((*y.shape, 2))
        at[..., 0], at[..., 1] = backdrop.value(0, t), y
        # A line is a point or two wide, so a hundred cycles run together into a band.
        turns = np.sum(np.diff(np.diff(y) > 0), axis=-1).max() if len(t) > 1000 else 0
        blurred = whole and turns > 200 and np.abs(np.diff(backdrop.along(1, y))).sum() > 5
        band = (f"about {turns / 2:.0f} cycles run together: narrow xlim to see them",)
        return Shape(at, notes=band if blurred else () if whole else _TOO_FINE)

    return shape


class Plot(MarkedPanel):
    """A blank panel in two dimensions.

    Limits left out are set to hold every frame. A scale is "linear", "log", "count" (whole
    numbers) or "symlog" (logarithmic, from 0). Ticks are values, or a dict from values to text.
    With `equal`, a unit is as long across as it is up, so right angles look right.
    """

    def __init__(
        self,
        xlabel: str,
        ylabel: str,
        *,
        title: Value = "",
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        xscale: str = "linear",
        yscale: str = "linear",
        xticks: Ticks | None = None,
        yticks: Ticks | None = None,
        equal: bool = False,
        grid: bool = True,
    ) -> None:
        both = Axis.given(xlabel, xlim, xscale, xticks), Axis.given(ylabel, ylim, yscale, yticks)
        super().__init__(both, title)
        self.equal, self.grid = equal, grid

    def backdrop(self, axes: Sequence[Axis], box: Array, size: Size, view: View) -> Backdrop:
        return axes_2d(axes, box, size, self.equal, self.grid)

    def handle(self, key: str) -> Self:
        """Let the reader drag the `Handle` that has this key among the sliders."""
        self.handles.append(key)
        return self

    def curve(
        self,
        f: Callable[[State, Array], Any],
        *,
        colour: Value = BLUE,
        width: Value = 2,
        dash: str = "solid",
        opacity: Value = 1,
        label: str | None = None,
    ) -> Self:
        """The graph of `f(s, x)` across the panel, or a graph per row. It sets no limits.

        It is sampled as finely as its wiggles need.
        """
        style = {"colour": colour, "width": width, "dash": dash, "opacity": opacity}
        return self.add(
            Layer(Mark.LINE, graph(_of_state_and_x(f, "curve")), style, True, label=label)
        )

    def hline(
        self, y: Value, *, colour: Value = GREY, dash: str = "dashed", label: str | None = None
    ) -> Self:
        """A level line right across the panel."""
        at = [-np.inf, np.inf], y
        return self._draw(Mark.LINE, at, label, colour=colour, width=1.2, dash=dash)

    def vline(
        self, x: Value, *, colour: Value = GREY, dash: str = "dashed", label: str | None = None
    ) -> Self:
        """An upright line from the bottom of the panel to the top."""
        at = x, [-np.inf, np.inf]
        return self._draw(Mark.LINE, at, label, colour=colour, width=1.2, dash=dash)

    def bars(
        self,
        x: Value,
        height: Value,
        *,
        width: float = 0.7,
        colour: Value = BLUE,
        label: str | None = None,
    ) -> Self:
        """Bars that rise from zero, or from the bottom of a log scale."""
        base = -np.inf if self.axes[1].scale == "log" else 0

        def corners(x: Array, top: Array) -> list[Array]:
            sides = x[..., None] + np.array([-0.5, -0.5, 0.5, 0.5]) * width
            return [sides, np.where([False, True, True, False], top[..., None], base)]

        return self._draw(Mark.AREA, (x, height), label, corners, colour=colour, opacity=0.85)

    def band(
        self, x: Value, low: Value, high: Value, *, colour: Value = BLUE, label: str | None = None
    ) -> Self:
        """The region between two graphs."""

        def outline(x: Array, low: Array, high: Array) -> list[Array]:
            return [np.r_[x, x[::-1]], np.r_[low, high[::-1]]]

        return self._draw(Mark.AREA, (x, low, high), label, outline, colour=colour)

    def squares(
        self, x: Value, low: Value, high: Value, *, colour: Value = ORANGE, label: str | None = None
    ) -> Self:
        """A square on each upright segment from (x, low) to (x, high)."""
        return self._draw(Mark.SQUARES, (x, low, high), label, upright, colour=colour)


class Scene(MarkedPanel):
    """A blank panel in three dimensions, seen from `view`: degrees of elevation and azimuth.

    The limits are drawn as a box 1 wide, 1 deep and 0.85 high, without perspective. The view may
    follow a slider, and where Python is running the reader can turn the box by dragging it.
    """

    def __init__(
        self,
        xlabel: str,
        ylabel: str,
        zlabel: str,
        *,
        title: Value = "",
        xlim: Limits | None = None,
        ylim: Limits | None = None,
        zlim: Limits | None = None,
        view: Value = (20, -55),
    ) -> None:
        super().__init__(list(map(Axis.given, [xlabel, ylabel, zlabel], [xlim, ylim, zlim])), title)
        self.view = view

    def viewpoint(self, state: State) -> View:
        view = now(self.view, state)
        if np.shape(view) != (2,):
            raise ValueError(
                f"view is {view!r}; give degrees of elevation and azimuth, as in (20, -55)."
            )
        return float(view[0]), float(view[1])

    def backdrop(self, axes: Sequence[Axis], box: Array, size: Size, view: View) -> Backdrop:
        return axes_3d(axes, box, size, view)

    def sheet(
        self, f: Callable[[State, Array], Any], *, colour: Value = BLUE, label: str | None = None
    ) -> Self:
        """The surface `f(s, x)`, for x with a row per point, as a mesh. A plane is also filled."""
        f = _of_state_and_x(f, "sheet")

        def lifted(state: State, box: Array, fractions: Array) -> Array:
            x = box[:2, 0] + fractions.reshape(-1, 2) * (box[:2, 1] - box[:2, 0])
            z = _heights(f(state, x.copy()), len(x), "sheet")
            return np.column_stack([x, z]).reshape(*fractions.shape[:-1], 3)

        def wires(t: Array) -> Array:
            one_way = np.stack(np.meshgrid(t, np.linspace(0, 1, 9)), axis=-1)
            return np.concatenate([one_way, one_way[..., ::-1]])

        def mesh(state: State, backdrop: Backdrop) -> Shape:
            def heights(t: Array) -> Array:
                return lifted(state, backdrop.box, wires(t))[..., 2]

            t, _, whole = trace(heights, lambda z: backdrop.along(2, z), uneven(25), 0.03)
            return Shape(lifted(state, backdrop.box, wires(t)), notes=() if whole else _TOO_FINE)

        probes = np.array([[0, 0], [0, 1], [1, 1], [1, 0], [0.5, 0.5], [0.31, 0], [0.73, 1]])

        def plane(state: State, backdrop: Backdrop) -> Shape:
            at = lifted(state, backdrop.box, probes)
            z = at[:, 2]
            level = z[0] + probes @ [z[3] - z[0], z[1] - z[0]]
            return Shape(at[: 4 * (np.abs(z - level).max() < 1e-4 * np.ptp(backdrop.box[2]))])

        self.add(Layer(Mark.AREA, plane, {"colour": colour, "opacity": 0.18}, moves=True))
        return self.add(Layer(Mark.LINE, mesh, {"colour": colour, "width": 0.9}, True, label=label))
