"""Panels of the data, and of a model among them."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from ... import _inputs as inputs
from ..._inputs import Array
from ...cost import LeastSquares, require_cost
from ...network import Network
from ...results import Fit
from ..plots import Plot, Scene, graph
from ..scene.axes import Backdrop
from ..scene.layers import Layer, Shape, State, Value, now
from ..scene.marks import thinned
from ..scene.palette import BLUE, GREY, INK, PURPLE, progress
from ..scene.runs import divergence, iterates, step_shown
from ..scene.styles import Mark
from ..scene.thinning import drawn_rows

_FEW = 300  # residuals or predictions, which are drawn afresh in every frame


def data(x: Any, y: Any, **axes: Any) -> Any:
    """The points, on axes named after their columns: a `Plot` for one input, a `Scene` for two."""
    checked = inputs.data(x, y)
    if checked.x.shape[1] > 2:
        raise ValueError(f"x has {checked.x.shape[1]} inputs, and a picture has room for two.")
    return _scatter(checked, axes)


def _dots(count: int) -> dict[str, Any]:
    return {"size": 3, "opacity": 0.7} if count > 150 else {}


def _scatter(table: LeastSquares | inputs.Data, axes: Mapping[str, Any]) -> Any:
    names = zip(("xlabel", "ylabel", "zlabel"), (*table.x_names, table.y_name), strict=False)
    blank = Plot if table.x.shape[1] == 1 else Scene
    return blank(**{**dict(names), **axes}).points(*table.x.T, table.y, **_dots(len(table.y)))


def fit(
    cost: LeastSquares,
    w: Value,
    *,
    colour: Value = None,
    label: str | None = None,
    residuals: bool = False,
    units: bool = False,
    earlier: bool | None = None,
    **axes: Any,
) -> Any:
    """The cost's data and model, at the weights `w`, for a `Fit`, or along a run.

    One input gives a curve and two a surface; more give predicted against observed.
    `units` adds each unit of a network in one input, and marks where it bends. `earlier` leaves
    faint copies of a run's earlier curves, as it does by default for a run that never changes.
    """
    require_cost(cost, squares_for="panels.fit")
    x, y, N = cost.x, cost.y, cost.x.shape[1]
    evaluate = _where_defined(cost)

    def rows(s: State) -> Array:
        return checked(w(s)) if fixed is None else fixed

    def checked(run: Any) -> Array:
        run = weights_of(run)
        if hasattr(run, "columns"):
            run = np.array([cost._weights(row) for _, row in run.iterrows()])
        elif hasattr(run, "iloc") or hasattr(run, "columns_fitted"):
            run = run if getattr(run, "refusal", "") else cost._weights(run)
        found = iterates(run)
        found = found if found.ndim > 1 else found.reshape(1, -1)
        if found.shape[1:] != (cost.size,):
            raise ValueError(
                f"w must hold this model's {cost.size} weights, or a row of them per iterate, "
                f"but has shape {found.shape}."
            )
        return found

    fixed = None if callable(w) else checked(w)

    def weights(s: State) -> Array:
        run = rows(s)
        return np.asarray(run[step_shown(s, len(run) - 1)])

    def hue(s: State) -> str:
        run = iterates(weights_of(now(w, s)))
        return BLUE if run.ndim == 1 else progress(step_shown(s, len(run) - 1), len(run) - 1)

    def predict(s: State, x: Array) -> Array:
        own = getattr(weights_of(now(w, s)), "predict", None)  # exact where weights are not
        return own(x.reshape(-1, N)) if own else evaluate(x, weights(s))

    @lru_cache(maxsize=1)
    def sample(last: bytes) -> Any:
        """A few rows, among them the worst fitted by the run's last weights."""
        if len(y) <= _FEW:
            return slice(None)
        parts = np.array_split(x, len(y) // 10_000 + 1)
        found = np.concatenate([evaluate(part, np.frombuffer(last)) for part in parts])
        return drawn_rows(np.column_stack([y, found] if N > 2 else [x, y - found]), _FEW)

    def few(s: State) -> tuple[Array, Array, Array]:
        chosen = sample(rows(s)[-1].tobytes())
        return x[chosen], y[chosen], predict(s, x[chosen])

    moving = callable(w) or iterates(weights_of(w)).ndim == 2
    style: dict[str, Any] = {"colour": colour or (hue if moving else BLUE), "label": label}
    if N > 2:
        low, high = y.min(), y.max()
        room = 0.2 * (high - low) or 1
        names = {"xlabel": f"observed {cost.y_name}", "ylabel": f"predicted {cost.y_name}"}
        panel: Any = Plot(**{**names, "ylim": (low - room, high + room), **axes})
        panel.line([low, high], [low, high], colour=GREY, width=1, label="perfect prediction")

        def pairs(s: State, backdrop: Backdrop) -> Shape:
            return thinned(np.column_stack(few(s)[1:]), backdrop, total=len(y))

        look = {"colour": style["colour"], **_dots(min(len(y), _FEW))}
        panel.add(
            Layer(
                Mark.POINTS, pairs, look, True, lambda s: np.column_stack(few(s)[1:]), label=label
            )
        )
    else:
        panel = _scatter(cost, axes)
        if residuals:
            name = "residuals" + f" ({_FEW} of {len(y):,}, outliers kept)" * (len(y) > _FEW)
            place = [lambda s, j=j: few(s)[0][:, j] for j in range(N)]
            panel.stems(*place, lambda s: few(s)[1], lambda s: few(s)[2], label=name)
    if N == 2:
        panel.sheet(predict, **style)
    elif N == 1:
        through = x[drawn_rows(np.column_stack([x, y]), _FEW), 0]  # so that no spike is missed
        if (moving and not callable(w) and not units) if earlier is None else earlier:
            for number in range(7):
                panel.add(_earlier_fit(number, rows, evaluate, through))
        look = {"colour": style["colour"], "width": 2.4}
        panel.add(Layer(Mark.LINE, graph(predict, through), look, True, label=label))
    if units:
        _units(panel, cost, weights)
    nothing = np.empty((0, len(panel.axes)))
    return panel.add(
        Layer(
            Mark.LINE,
            lambda s, _: Shape(nothing, notes=divergence(weights_of(now(w, s)))),
            {},
            callable(w),
        )
    )


def weights_of(given: Any) -> Any:
    """A fit's weights, without its warning about them; anything else as it is."""
    return given._labelled_weights() if isinstance(given, Fit) else given


def _where_defined(cost: LeastSquares) -> Callable[[Array, Array], Array]:
    """The model, with NaN where it has no value: a panel may reach past the domain of a log."""
    model, N = cost.model, cost.x.shape[1]
    if not model.linear:
        return lambda x, w: model.forward(model.prepare(x.reshape(-1, N)), w)

    def features(x: Array) -> Array:
        try:
            return np.asarray(cost._shortcut.columns.own_features(x))
        except ValueError:
            if len(x) == 1:
                return np.full((1, cost.size), np.nan)
            return np.vstack([features(half) for half in np.array_split(x, 2)])

    known = lru_cache(maxsize=8)(lambda raw: features(np.frombuffer(raw).reshape(-1, N)))
    return lambda x, w: known(x.tobytes()) @ w


@lru_cache(maxsize=8)
def _earlier_steps(total: int) -> list[int]:
    """Seven steps of a run, closest early on. A short run's spare ones are its last."""
    steps = np.unique(np.geomspace(1, total + 1, 8)[:-1].round().astype(int) - 1)
    return [*steps.tolist(), *[total] * (7 - len(steps))]


def _earlier_fit(number: int, rows: Callable[[State], Array], model: Any, through: Array) -> Layer:
    """One of seven faint copies of the fit, left behind at its step and in that step's colour."""

    def step(total: int) -> int:
        return _earlier_steps(total)[number]

    def key(s: State) -> Any:
        run = rows(s)
        own = step(total := len(run) - 1)
        return (total, run[own].tobytes()) if own < step_shown(s, total) else None

    curve = graph(lambda s, x: model(x, rows(s)[step(len(rows(s)) - 1)]), through)

    def shape(s: State, backdrop: Backdrop) -> Shape:
        total = len(rows(s)) - 1
        return Shape(curve(s, backdrop).at, {"colour": progress(step(total), total)})

    return Layer(Mark.LINE, shape, {"width": 1, "opacity": 0.45}, False, key=key)


def _units(plot: Plot, cost: LeastSquares, weights: Any) -> None:
    network = cost.model
    if not isinstance(network, Network) or cost.x.shape[1] != 1:
        raise ValueError("Only a Network in one input has units to draw.")

    def each(s: State, x: Array) -> Array:
        outer, inner = network._split(weights(s))
        shares: Array = outer[1:] * network.hidden(network.prepare(x[:, None]), inner)
        return shares.T

    def bends(s: State, backdrop: Backdrop) -> Shape:
        _, inner = network._split(weights(s))
        x = -inner[:, :1] / inner[:, 1:]
        x = x[np.isfinite(x[:, 0])]
        return Shape(np.column_stack([x, network.forward(network.prepare(x), weights(s))]))

    plot.curve(each, colour=PURPLE, width=0.9, opacity=0.7, label="each unit's share")
    name = "kinks" if network.activation == "relu" else "centres"
    plot.add(Layer(Mark.POINTS, bends, {"colour": INK, "marker": "D", "size": 5}, True, label=name))
