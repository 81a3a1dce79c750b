"""Panels of a cost in one or two weights."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ... import _inputs as inputs
from ..._inputs import Array
from ...cost import Cost, require_cost
from ..plots import Plot, Scene, graph
from ..scene.contours import Bowl, SampledCost, drawable, level_lines
from ..scene.layers import Layer, Shape, State, Value, now
from ..scene.palette import GREY, INK, ORANGE
from ..scene.runs import iterates, named_runs, series
from ..scene.styles import Mark
from ..scene.text import weight_name


def _weight_count(cost: Value, runs: Value = None) -> int:
    """1 or 2: the count of weights that the cost or its runs have, or that its function takes."""
    if not isinstance(cost, Cost) and callable(cost):
        return 2
    require_cost(cost)
    known = [_rows(run).shape[1] for run in named_runs(runs).values() if not callable(run)]
    if (count := cost.size or next(iter(known), None)) is None:
        for count in (2, 1, 3):
            try:
                SampledCost(cost).heights(np.full((1, count), 0.5))
                break
            except (IndexError, TypeError, ValueError):
                if count == 3:
                    raise
    if count not in (1, 2):
        raise ValueError(
            "Only a cost in one or two weights can be drawn whole. For more, use panels.history."
        )
    return count


def _rows(run: Any) -> Array:
    rows = iterates(run)
    return rows.reshape(len(rows), -1)


def contour(cost: Value, runs: Value = None, *, rises: Any = None, **axes: Any) -> Plot:
    """The contours of a cost in two weights, with a run, or a list or dict of runs, on them.

    `rises` are the contours' heights above the minimum; fix them when the cost follows a slider.
    A cost in one weight is drawn as its graph. With no run and no limits, a `Cost` is drawn for
    weights of up to about 2.
    """
    if _weight_count(cost, runs) == 1:
        return _graph_of(cost, runs, axes)
    moves = not isinstance(cost, Cost)
    heights = None if rises is None else np.asarray(rises, dtype=float)
    drawable_of = lru_cache(maxsize=256)(drawable)

    def drawn(s: State) -> Bowl | SampledCost:
        if moves and not isinstance(found := _called(cost, s), Cost):
            raise TypeError(
                f"cost must be a LeastSquares, a Cost(g), or a function of the state that "
                f"returns one, not {type(found).__name__}."
            )
        shown = found if moves else cost
        if shown.size not in (2, None):
            raise ValueError(f"Contours need a cost in two weights; this one has {shown.size}.")
        return drawable_of(shown)

    @lru_cache(maxsize=4)
    def rings(where: Any, box: bytes) -> Shape:
        return Shape(where.rings(np.frombuffer(box).reshape(2, 2), heights))

    def around(s: State) -> Array:
        centre = drawn(s).centre
        if runs is not None:
            return centre
        reach = np.abs(centre).max(initial=0) or 1 if centre.size else 1.5
        return np.asarray((centre if centre.size else np.zeros(2)) + np.array([[-reach], [reach]]))

    plot = Plot(**{"xlabel": weight_name(0), "ylabel": weight_name(1), "grid": False, **axes})
    plot.margin = 0.2
    style = {"colour": GREY, "width": 0.8, "opacity": 0.8}
    plot.add(Layer(Mark.LINE, lambda s, b: rings(drawn(s), b.box.tobytes()), style, moves, around))
    in_view = lru_cache(maxsize=4)(
        lambda where, raw: where.in_view(np.frombuffer(raw).reshape(-1, 2))
    )
    for run, look in series(runs, 2):
        plot.path(run, extent=lambda s, rows: in_view(drawn(s), rows.tobytes()), **look)
    if not moves and not cost._shortcut.quadratic:
        return plot
    centre = (lambda s: drawn(s).centre) if moves else drawn(State()).centre
    return plot.points(centre, colour=INK, marker="x", size=6, label="minimum")


def _called(function: Any, s: State) -> Any:
    """function(s); or the function itself, if it turns out to take weights and not a state."""
    try:
        return function(s)
    except TypeError as error:
        if "State" in str(error):
            return function
        raise


def _graph_of(cost: Cost, runs: Value, axes: Mapping[str, Any]) -> Plot:
    """A cost in one weight, with the runs walking down it."""
    drawn = SampledCost(cost)
    plot = Plot(**{"xlabel": "w", "ylabel": "cost g(w)", **axes})
    plot.margin = 0.15

    def lifted(w: Array) -> Array:
        return np.column_stack([w, drawn.heights(w)])

    def around(s: State) -> Array:
        """The graph over the limits given, or over the runs and as far again past their ends."""
        seen = [drawn.in_view(_rows(now(run, s))[:1000]) for run, _ in series(runs, 2)]
        w = (
            np.concatenate([*seen, 2 * seen[0][-1:] - seen[0][:1]])
            if seen
            else np.array([[-2], [2]])
        )
        ends = np.where(np.isnan(plot.axes[0].limits), [w.min(), w.max()], plot.axes[0].limits)
        at = lifted(np.linspace(ends[0], ends[1], 40)[:, None])
        return np.asarray(at[at[:, 1] <= drawn.heights(np.concatenate(seen)).max()] if seen else at)

    shape = graph(lambda s, w: drawn.heights(w[:, None]))
    plot.add(Layer(Mark.LINE, shape, {"colour": GREY, "width": 1.4}, False, around))
    for run, look in series(runs, 2):
        plot.trail(
            run,
            lambda run: lifted(_rows(run)),
            extent=lambda s, rows: lifted(drawn.in_view(rows[:, :1])),
            **look,
        )
    return plot


def surface(cost: Cost, height: float | None = None, **axes: Any) -> Any:
    """A cost in two weights as a surface, up to `height` above its minimum, over its contours.

    A cost that is not quadratic is drawn over `xlim` and `ylim`, which by default run from -2 to 2.
    """
    require_cost(cost)
    if _weight_count(cost) == 1:
        return _graph_of(cost, None, axes)
    names = {"xlabel": weight_name(0), "ylabel": weight_name(1), "zlabel": "cost g(w)"}
    bowl = drawable(cost)
    if height is not None:
        height = inputs.number(height, "height")
    if isinstance(bowl, SampledCost):
        scene = Scene(**{**names, "xlim": (-2, 2), "ylim": (-2, 2), "view": (28, -55), **axes})
        grid = bowl.grid(np.array([axis.limits for axis in scene.axes[:2]]), 61)
        lines, lowest = level_lines(grid), np.nanmin(grid[..., 2])
        grid[grid[..., 2] > lowest + (height or np.inf)] = np.nan
        floor = lowest - 0.15 * (np.nanmax(grid[..., 2]) - lowest)
        scene.line(*lines.T, floor, colour=GREY, width=0.8, label="contours")
        return scene.line(np.concatenate([grid[::4], grid.swapaxes(0, 1)[::4]]), width=0.8)
    if np.linalg.matrix_rank(bowl.C) < 2:
        raise ValueError("This cost is a trough, not a bowl: draw it with Scene.sheet.")
    height = height or float(bowl.rise(np.zeros(2))) or 1
    reach = np.sqrt(height * np.diag(np.linalg.inv(bowl.C)))
    rises = height * np.linspace(0, 1, 17) ** 2
    rings = bowl.rings(bowl.centre[:, None] + np.outer(reach, [-1, 1]), rises)
    lifted = np.dstack([rings, bowl.lowest + bowl.rise(rings)])
    across_valley = (24, 40 if bowl.C[0, 1] > 0 else -50)
    scene = Scene(**{**names, "view": across_valley, **axes})
    scene.line(lifted[4::3] * [1, 1, 0], colour=GREY, width=0.8, label="contours")
    scene.line(lifted.swapaxes(0, 1)[::4], width=0.5, opacity=0.6).line(lifted[4::3], width=1.2)
    return scene.points(lifted[0, 0], colour=ORANGE, label="minimum")
