"""The results: an optimiser's `Run`, and a `Fit` with its statistics and intervals."""

import math
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics import printing
from ._numerics.arrays import length, length_about_mean
from ._numerics.recording import Status
from ._numerics.solution import Solution
from ._numerics.t_distribution import t_quantile
from .models import Model


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What an optimiser did.

    `weights` has a row per iterate, the start first, and `costs` has the cost of each. For
    gradient descent, `steps` has the α of each iteration. `message` says in a line how it ended,
    and `status` is one of:

    - "converged": the cost is at its minimum to 12 digits. For a network or a `Cost`, no small
      change of the weights lowers it by more than that, though it may be lower elsewhere.
    - "stopped": it ran out of iterations first.
    - "stalled": no step that it tried lowers the cost, as at a kink or a saddle.
    - "diverged": the cost became NaN, grew 10^12 times over, or is growing because a fixed step
      is too large.

    >>> from regresslib import LeastSquares, Linear, gradient_descent
    >>> gradient_descent(LeastSquares(Linear(), [0, 1, 2], [1, 3, 5]), iterations=5)
    Run(stopped after 5 iterations: cost 11.67 -> 0.01033)
    """

    weights: Array
    costs: Array
    status: Status
    message: str
    steps: Array

    def __repr__(self) -> str:
        return f"Run({self.message})"


class FitWarning(UserWarning):
    """The fit's weights need care: the data leave some open, or training did not settle."""


@inputs.set_once("model ridge residuals mse rmse r2 std_errors")
class Fit:
    """A fitted model. It shows as a table.

    - `ridge`: the penalty, whether given or chosen by the data.
    - `residuals`: y minus the predictions. `mse` is their mean square, and `rmse` its root.
    - `r2`: 1 - Σ residual² / Σ (y - mean of y)². Without an intercept, y is not centred, and
      the table says so: that R² cannot be compared with a centred one.
    - `std_errors`: the roots of the diagonal of s² (X'X)⁻¹, where s² = Σ residual² / (P - rank).

    What is not defined is NaN, and blank in the table: R² when y is constant, and a standard error
    for a model that is not linear in its weights, with a ridge penalty, when P = rank, or for a
    weight that the data leave open.

    >>> from regresslib import Linear, datasets, fit
    >>> cars = datasets.load("stopping")
    >>> fit(Linear(), cars.x, cars.y)
    Linear() fit of distance (ft) on 50 points
    term          weight  std error
    intercept    -17.579       6.76
    speed (mph)   3.9324      0.416
    MSE 227.07, R² 0.6511
    """

    _weights: Array | None = None

    def __init__(self, model: Model, data: inputs.Data, solution: Solution) -> None:
        P, y, misfit = len(data.y), data.y, length(solution.residuals)
        total = length_about_mean(y) if solution.centred_r2 else length(y)
        freedom = P - solution.rank
        s = misfit / math.sqrt(freedom) if freedom > 0 else math.nan
        factors = solution.error_factors
        std_errors = np.full(len(solution.weights), np.nan) if factors is None else s * factors
        if solution.undetermined:
            std_errors[list(solution.undetermined)] = np.nan

        self.model, self.ridge, self.residuals = model, solution.ridge, solution.residuals
        self.x_names, self.y_name, self.std_errors = data.x_names, data.y_name, std_errors
        self.rmse = rmse = misfit / math.sqrt(P)
        self.mse = rmse * rmse
        self.r2 = 1 - (misfit / total) ** 2 if total else math.nan
        self._solution, self._keys, self._s = solution, data.keys, s
        self._sample = data.x[:: P // 50 + 1].copy()
        self._spread = total / math.sqrt(P) or abs(data.y[0]) or 1
        self._exact = misfit <= (1e-12 if model.linear else 1e-9) * total or not total
        for message in printing.warning_messages(self):
            warnings.warn(message, FitWarning, stacklevel=3)

    @property
    def weights(self) -> Array:
        """The weights, in the data's own units. They are read-only: change a `.copy()`.

        Where terms cancel so much that rounded weights no longer give the fit, as for a high power
        of years, there is a `FitWarning`, and models and costs refuse these weights.
        """
        if getattr(weights := self._labelled_weights(), "refusal", ""):
            warnings.warn(printing.UNUSABLE_WEIGHTS, FitWarning, stacklevel=2)
        return weights

    @property
    def terms(self) -> list[str]:
        """The name of each weight."""
        return self.model.terms(self.x_names)

    def predict(self, x: ArrayLike) -> Any:
        """The prediction at each point of x, or a single number if x is one.

        A table's columns are matched by name. This stays accurate where `model(x, weights)` would
        lose digits to cancellation, as for a polynomial in years.
        """
        predictions = self._solution.predict(self._points(x))
        return float(predictions[0]) if np.isscalar(x) else predictions

    def interval(
        self, x: ArrayLike, kind: Literal["prediction", "mean"] = "prediction", level: float = 0.95
    ) -> tuple[Any, Any]:
        """(low, high): the prediction ± t s √(1 + h), where h = x̊'(X'X)⁻¹x̊ and t is Student's.

        That is where a new y at x will fall, with a chance of `level`. `kind="mean"` gives the
        narrower ± t s √h, for the true mean of y there. Both assume that the model is right, and
        that the noise is Gaussian, independent and of one size.

        >>> from regresslib import Linear, datasets, fit
        >>> cars = datasets.load("stopping")
        >>> np.round(fit(Linear(), cars.x, cars.y).interval(21), 1)
        array([33.4, 96.6])
        """
        if kind not in ("prediction", "mean"):
            raise ValueError(f'kind must be "prediction" or "mean", but is {kind!r}.')
        t, points = self._t(level), self._points(x)
        middle, h = self._solution.predict(points), self._solution.leverage(points)
        if np.isnan(h).any():
            raise ValueError(
                f"Point {np.isnan(h).argmax()} has no interval. {printing.undetermined(self)}"
            )
        reach = t * self._s * np.sqrt(h + (kind == "prediction"))
        low, high = middle - reach, middle + reach
        return (float(low[0]), float(high[0])) if np.isscalar(x) else (low, high)

    def weight_intervals(self, level: float = 0.95) -> tuple[Array, Array]:
        """(low, high): each weight ± t times its standard error. See `interval`."""
        t = self._t(level)
        if self._solution.undetermined:
            raise ValueError(f"Some weights have no interval. {printing.undetermined(self)}")
        w = self._solution.weights
        return w - t * self.std_errors, w + t * self.std_errors

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_weights": None}  # a saved array would lose its labels

    def __repr__(self) -> str:
        return printing.as_text(self)

    def _repr_html_(self) -> str:
        return printing.as_html(self)

    def _labelled_weights(self) -> Array:
        if self._weights is None:
            refusal = "" if printing.weights_are_usable(self) else printing.UNUSABLE_WEIGHTS
            solution = self._solution
            self._weights = inputs.fitted(solution.weights, self._keys, refusal, solution.predict)
        return self._weights

    def _points(self, x: ArrayLike) -> Array:
        return inputs.new_points(x, len(self.x_names), self._keys)

    def _t(self, level: float) -> float:
        freedom = len(self.residuals) - self._solution.rank
        reasons = {
            f"{self.model!r} is not linear in its weights": not self.model.linear,
            "a ridge penalty biases the fit by an unknown amount": self.ridge,
            "there are too few points to measure the noise": freedom < 1
            or self._solution.error_factors is None,
        }
        for reason in filter(reasons.get, reasons):
            raise ValueError(f"No interval is defined, since {reason}. Use cross_validate.")
        return t_quantile(inputs.number(level, "level", below=1), freedom)
