"""The figure of an optimiser's run, with panels chosen to suit the model and the data."""

from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from .. import _inputs as inputs
from .._inputs import Array, plural
from ..cost import Cost, LeastSquares, require_cost
from ..network import Network
from ..results import Run
from . import panels
from .animation import Animation, animate
from .handles import Handle
from .plots import Plot
from .scene.contours import SampledCost
from .scene.layers import State, Value, now
from .scene.palette import SERIES
from .scene.runs import step_shown
from .scene.text import format_value, weight_name
from .scene.thinning import drawn_rows, drawn_steps, path_steps
from .sliders import Slider


def descent(
    cost: Cost,
    run: Any,
    *,
    start: int | None = None,
    rerun: Callable[[Any], Any] | None = None,
    caption: str | None = None,
    alt: str | None = None,
) -> Animation:
    """Watch a run: the fit, beside the path on the contours or the history of the cost.

    `run` is a `Run`, or the iterates of your own optimiser with a row each. The figure opens on
    iteration `start`. A long run is thinned to about a hundred frames. A `Cost` has no fit, so
    its path is shown beside its history.

    With two weights, `rerun(w)` lets the reader drag the run's first point: it returns the run
    that begins at w.

    >>> import regresslib as rl
    >>> data = rl.datasets.load("line")
    >>> cost = rl.LeastSquares(rl.Linear(), data.x, data.y)
    >>> descent(cost, rl.gradient_descent(cost, start=[-1, -2], step=0.5, iterations=75))
    <Animation of 76 frames: cost ... after 75 iterations>
    """
    require_cost(cost)
    if start is not None and not isinstance(start, Real):
        raise TypeError(
            f"start is the iteration that the figure opens on, such as 10, not {start!r}. "
            "Give the starting weights to the optimiser: gradient_descent(cost, start=...)."
        )
    run = _as_run(cost, run)
    (total, size), first = run.weights.shape, tuple(run.weights[0].tolist())
    total -= 1
    shown: Value = run
    controls: dict[str, Any] = {"k": Slider.steps(run, start=start)}
    if rerun:
        if size != 2:
            raise ValueError(f"rerun needs a cost in two weights to drag on; this one has {size}.")
        again = lru_cache(1)(lambda w: run if w == first else _as_run(cost, rerun(np.array(w))))
        shown, controls["start"] = lambda s: again(s.start), Handle("the start", first)

    described = _panels(cost, run, shown)
    if rerun:
        next(panel for panel, what in described if "contours" in what).handle("start")
    description = ", beside ".join(what for _, what in described).capitalize()

    def readout(s: State) -> dict[str, Any]:
        run = now(shown, s)
        k = step_shown(s, len(run.costs) - 1)
        found = ({"w": run.weights[k].squeeze()} if size <= 4 else {}) | {"cost": run.costs[k]}
        return found | ({"step α": run.steps[max(k - 1, 0)]} if len(run.steps) else {})

    # A notebook stores the summary, so it leaves out digits that differ between machines.
    final = run.costs[-1] if abs(run.costs[-1]) > 1e-20 * abs(run.costs[0]) else 0
    change = f"cost {format_value(run.costs[0])} to {format_value(final)}"
    change += f" after {plural(total, 'iteration')}"
    model = getattr(cost, "model", None)
    summary = (
        f"{model!r} from cost {format_value(run.costs[0])}"
        if isinstance(model, Network)
        else change
    )
    slider = controls["k"]
    if start is None:  # a run that blows up soon leaves the picture, so open before it does
        while slider.start and not run.costs[slider.values[slider.start]] <= 5 * abs(run.costs[0]):
            slider.start -= 1
    caption = f"{description}. Green is the start and red the end." if caption is None else caption
    return animate(
        [panel for panel, _ in described],
        controls,
        readout=readout,
        caption=caption + f" The run {run.message}." * (run.status == "diverged"),
        alt=alt or f"{description}: {change}.",
        summary=summary,
    )


def _panels(cost: Cost, run: Run, shown: Value) -> list[tuple[Any, str]]:
    """The two panels, each with what it shows."""
    total, size = len(run.costs) - 1, run.weights.shape[1]
    history = panels.history(shown, xscale="symlog" if total > 300 else "count")
    second = history, "the cost at each iteration"
    if size == 2:
        # Equal scales show that a step crosses its contour squarely, if the weights' scales allow.
        if cost._shortcut.quadratic:
            reach = np.sqrt(cost.hessian(run.weights[0]).diagonal())
        else:
            reach = np.ptp(SampledCost(cost).in_view(run.weights[drawn_steps(total)]), axis=0)
        contours = panels.contour(cost, shown, equal=bool(reach.max() < 4 * reach.min()))
        path = contours, "the path of the weights on the cost's contours"
    elif size == 1:
        path = panels.contour(cost, run), "the path of the weight down the cost's graph"
    else:
        path = _weights(run), "the weights at each iteration"
    if not isinstance(cost, LeastSquares):
        return [path, second]
    N, model = cost.x.shape[1], cost.model
    units = isinstance(model, Network) and N == 1 and model.units <= 20
    room = _room_for_start(cost, run.weights[0])
    fit = panels.fit(cost, shown, units=units, earlier=not units, **room)
    what = {1: "the fit through the data", 2: "the fitted surface among the data"}
    return [(fit, what.get(N, "predicted against observed values")), path if size == 2 else second]


def _weights(run: Run) -> Plot:
    """The first few weights, against the iteration."""
    size = run.weights.shape[1]
    name = "weight" if size <= len(SERIES) else f"the first {len(SERIES)} of {size} weights"
    plot = Plot("iteration k", name, xscale="symlog" if len(run.costs) > 301 else "count")
    for j, (column, (colour, dash)) in enumerate(zip(run.weights.T, SERIES, strict=False)):
        rows = np.column_stack([np.arange(len(column)), column])
        plot.path(rows, colour=colour, dash=dash, dots=False, label=weight_name(j))
    return plot


def _as_run(cost: Cost, run: Any) -> Run:
    """Check the iterates against this cost, and find the cost of those that will be drawn."""
    rows = getattr(run, "weights", run)
    if hasattr(rows, "iterrows") and len(rows):  # a table of iterates, perhaps with labels
        rows = [cost._start(row) for _, row in rows.iterrows()]
    expected = "run must have a row per iterate"
    expected += f", each with this model's {cost.size} weights" if cost.size else ""
    if (
        not hasattr(rows, "__len__")
        or isinstance(rows, dict)
        or any(isinstance(r, Run) for r in rows[:1])
    ):
        raise TypeError(
            f"{expected}, or be one Run, not a {type(run).__name__}. "
            "For several runs, use panels.contour or panels.history."
        )
    drawn_steps(max(len(rows) - 1, 0))  # refuses a run that is too long
    later = rows[1:] if isinstance(rows, list) else []
    if len(later) > 1 and np.ndim(later[0]) and all(row is later[0] for row in later):
        raise ValueError(
            "The iterates in run are all one array, which `w -= ...` overwrites at every step. "
            "Append w.copy(), or write `w = w - ...` instead."
        )
    try:
        rows = np.ma.filled(np.ma.asarray(rows, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{expected}: {error}") from None
    if rows.ndim == 3 and rows.shape[2] == 1:  # each iterate is a column
        rows = rows[..., 0]
    if rows.ndim == 1 and cost.size in (1, None):
        rows = rows[:, None]
    if rows.ndim != 2 or rows.shape[1] != (cost.size or rows.shape[1]) or not rows.size:
        hint = " Try its transpose." if rows.shape[:1] == (cost.size,) and rows.ndim == 2 else ""
        raise ValueError(f"{expected}, but its shape is {rows.shape}.{hint}")
    inputs.weights(rows[0], cost.size, "The first row of run")

    def costs_at(steps: Any) -> Array:
        with np.errstate(all="ignore"):
            return np.array([cost._shortcut.value(w) for w in rows[steps]])

    if not np.isfinite(value := costs_at([0])[0]):
        raise ValueError(f"The cost is {value} at the start of this run.")
    few = np.linspace(0, len(rows) - 1, 4).astype(int)
    if isinstance(run, Run) and np.allclose(costs_at(few), run.costs[few], rtol=1e-9, atol=0):
        return run  # it was made on this cost
    steps = path_steps(rows[:, :8])
    costs = np.interp(np.arange(len(rows)), steps, costs_at(steps))
    if isinstance(run, Run):
        return Run(rows, costs, run.status, run.message, run.steps)
    broken = ~(np.isfinite(rows).all(axis=1) & (costs < 1e250))
    if not broken[1:].any():
        if costs[-1] > 100 * abs(costs[0]) + np.var(getattr(cost, "y", 0)):
            why = f"diverged: its cost grew to {format_value(costs[-1])}"
            return Run(rows, costs, "diverged", why, np.empty(0))
        return Run(rows, costs, "stopped", "", np.empty(0))
    end = int(broken[1:].argmax()) + 1
    kept = _as_run(cost, rows[:end])
    why = f"broke down at iteration {end:,}, where its numbers overflow or are NaN"
    return Run(kept.weights, kept.costs, "diverged", why, kept.steps)


def _room_for_start(cost: LeastSquares, w: Array) -> dict[str, Any]:
    """Limits that show the first guess too, unless that would flatten the data."""
    N, (low, high) = cost.x.shape[1], (cost.y.min(), cost.y.max())
    spread = high - low or abs(high) or 1
    guess = cost.model(cost.x[drawn_rows(cost.x[:, :2])], w)
    if low - 4 * spread < guess.min() and guess.max() < high + 4 * spread:
        low, high = min(low, guess.min()), max(high, guess.max())
    return {"zlim" if N == 2 else "ylim": (low - 0.12 * spread, high + 0.12 * spread)}
