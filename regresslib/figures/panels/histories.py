"""The panel of a run's costs."""

from typing import Any

import numpy as np

from ..._inputs import Array
from ..plots import Plot
from ..scene.layers import State, Value, now
from ..scene.runs import divergence, iterates, series


def history(runs: Value, *, floor: Value = 0, **axes: Any) -> Plot:
    """The cost at each step of a run, or of a list or dict of runs. An array of costs will do.

    `floor` is subtracted first: pass the lowest cost to see the gap that remains. The scale is
    logarithmic, unless a cost is negative.
    """
    several = list(series(runs, 1))
    if isinstance(runs, list) and len(several) > 12 and not hasattr(runs[0], "costs"):
        several = [(runs, {})]  # these are iterates, which `_costs` will refuse
    gap = callable(floor) or bool(floor)
    negative = not gap and any(not callable(run) and (_costs(run) < 0).any() for run, _ in several)
    label = "cost above the minimum" if gap else "cost g(w)"
    defaults = {"xlabel": "iteration k", "ylabel": label, "xscale": "count"}
    plot = Plot(**{**defaults, "yscale": "linear" if negative else "log", **axes})
    log = plot.axes[1].scale == "log"

    def in_view(s: State, rows: Array) -> Array:
        """Leave out overflow at the top and rounding error at the bottom."""
        start = rows[0, 1]
        if log:
            low, high = 1e-16 * start, max(1e6 * start, rows[:4, 1].max())
        else:
            low, high = -np.inf, start + 2 * (abs(start) or np.abs(rows[:4, 1]).max())
        return np.column_stack([rows[:, 0], rows[:, 1].clip(low, high)])

    def notes(pair: Any, name: str | None) -> tuple[str, ...]:
        run, costs = pair[0], _costs(pair[0])
        if not hasattr(run, "status") and not costs[-1] <= 100 * abs(costs[0]):
            run = np.array([np.inf])
        below = log and costs.min() - pair[1] < -1e-6 * abs(costs[0])
        return divergence(run, name) + ("negative values are off the log scale",) * bool(below)

    def rows_of(pair: Any) -> Array:
        costs = _costs(pair[0]) - pair[1]
        return np.column_stack([np.arange(len(costs)), costs])

    for run, look in several:
        plot.trail(_paired(run, floor), rows_of, extent=in_view, dots=False, notes=notes, **look)
    return plot


def _costs(run: Any) -> Array:
    costs = iterates(getattr(run, "costs", run))
    if costs.ndim != 1 or not costs.size:
        raise ValueError(
            f"A history needs a Run, or one cost for each iterate, but was given shape "
            f"{costs.shape}. From iterates of your own, make [cost(w) for w in path]."
        )
    return costs


def _paired(run: Value, floor: Value) -> Value:
    """(run, floor), as one object for as long as neither changes."""
    pair: list[Any] = [(None, None)]

    def current(s: State) -> Any:
        shown, level = now(run, s), now(floor, s)
        if shown is not pair[0][0] or level != pair[0][1]:
            pair[0] = shown, level
        return pair[0]

    return current if callable(run) or callable(floor) else (run, floor)
