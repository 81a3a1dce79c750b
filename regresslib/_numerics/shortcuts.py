"""Quicker ways for the optimisers to evaluate a cost: no checks on w, and no work done twice.

(On small arrays `.dot` is quicker than `@`, and means the same.)
"""

import math
from typing import Any

import numpy as np

from .arrays import BLOCK, EPS, Array, norm
from .finite_differences import difference_steps
from .qr import r_factor, shortest_solution
from .solver import solve
from .wide import has_independent_rows, is_wide

TOLERANCE = 1e-12  # a run has converged when its cost is within this fraction of the minimum


class Shortcut:
    """Any cost, called as it is, except that a weight that has overflowed gives NaN."""

    sum_of_squares = False
    quadratic = False

    def __init__(self, cost: Any) -> None:
        self.cost = cost

    def value(self, w: Array) -> float:
        return self.cost(w) if np.abs(w).max() < 1e300 else math.nan

    def value_and_gradient(self, w: Array) -> tuple[float, Array]:
        value = self.value(w)
        return value, self.cost.gradient(w) if math.isfinite(value) else w * math.nan

    def targets(self, start: Array) -> tuple[float, float]:
        """The cost that cannot be told from zero, and one at which a run has surely converged."""
        if not math.isfinite(value := self.value(start)):
            raise ValueError(f"The cost is {value} at the start. Start where it is a number.")
        return 1e-20 * abs(value), -math.inf

    def at_minimum(self, w: Array, slack: float) -> bool:
        """Whether no small move, nor a Newton step, gains more than `slack` and rounding."""
        value, gradient = self.value_and_gradient(w)
        slack += TOLERANCE * abs(value)
        moves = np.diag(difference_steps(self.value, w))
        if not all(self.value(w + d) >= value - slack for d in [*moves, *-moves]):
            return False
        H = self.cost.hessian(w)
        if not np.isfinite(H).all():
            return False
        scale = np.sqrt(np.where(H.diagonal() > 0, H.diagonal(), 1))
        curvatures, V = np.linalg.eigh(H / np.outer(scale, scale))
        gain = np.sum((gradient / scale @ V) ** 2 / np.maximum(curvatures, 1e-9)) / 2
        return bool(curvatures[0] > -1e-5 and gain <= slack)

    def remark(self, w: Array) -> str:
        """What else the reader should know about a run that came to rest at w."""
        finite = np.isfinite(self.value_and_gradient(w)[1]).all()
        return "" if finite else ", where the gradient is not a number"


class Squares(Shortcut):
    """g(w) = ||e(w)||², for the errors e = (predictions - y) / √P of any model."""

    sum_of_squares = True

    def __init__(self, model: Any, x: Array, y: Array) -> None:
        self.model, self.X, self.y, self.root_P = model, model.prepare(x), y, len(y) ** 0.5
        self.outputs = y

    def errors(self, w: Array) -> Array:
        e: Array = (self.model.forward(self.X, w) - self.y) / self.root_P
        return e

    def jacobian(self, w: Array) -> Array:
        J: Array = self.model.derivatives(self.X, w) / self.root_P
        return J

    def value(self, w: Array) -> float:
        e = self.errors(w)
        return float(e.dot(e))

    def value_and_gradient(self, w: Array) -> tuple[float, Array]:
        e, Je = self.model.backpropagate(self.X, self.y, w)
        return float(e.dot(e)) / len(e), Je * (2 / len(e))

    def batch_gradient(self, w: Array, rows: Any) -> Array:
        """The gradient of the cost on some of the points."""
        return np.asarray(
            self.model.backpropagate(self.X[rows], self.y[rows], w)[1] * 2 / len(rows)
        )

    def targets(self, start: Array) -> tuple[float, float]:
        zero, goal = self._targets()
        if math.isnan(self.value(start)) and not self.quadratic:
            raise ValueError("The model predicts NaN at the start. Start where it is a number.")
        if not math.isfinite(self.value(start) + goal):
            raise ValueError("The cost overflows at the start. Standardise x and y first.")
        if self.y.any() and np.abs(self.y).max() < 1e-140:
            raise ValueError("y is so small that the cost underflows. Standardise it first.")
        return zero, goal

    def _targets(self, cancelling: float = 0) -> tuple[float, float]:
        spread = np.std(self.y) if np.ptp(self.y) else np.abs(self.y[0]) * 1e-3
        rounding = 4 * EPS * np.abs(self.y).max() + min(cancelling, 1e-4 * spread)
        zero = float((1e-10 * spread + rounding) ** 2)
        return zero, zero

    def at_minimum(self, w: Array, slack: float) -> bool:
        """Whether even a Gauss-Newton step would gain nothing."""
        J, e = self.jacobian(w), self.errors(w)
        if not (np.abs(e @ J) <= TOLERANCE**0.5 * norm(J) * norm(e)).all():
            return False  # one weight alone can do better; this test is much the cheaper
        return bool(norm(J @ shortest_solution(J, e)) ** 2 <= TOLERANCE * e.dot(e))

    def remark(self, w: Array) -> str:
        flat = not np.ptp(self.model.forward(self.X, w)) and self.at_minimum(w, 0)
        return f", but {self.model._why_flat}, so it only predicts the mean" if flat else ""


class Penalised(Squares):
    """Adds ridge ||w||², less any intercept. That only adds errors: √ridge w_j for each weight."""

    def __init__(self, model: Any, x: Array, y: Array, ridge: float) -> None:
        super().__init__(model, x, y)
        self.ridge, self.intercepts = ridge, int(model.terms([""] * x.shape[1])[0] == "intercept")

    def errors(self, w: Array) -> Array:
        e = super().errors(w)
        return np.concatenate([e, self.ridge**0.5 * w[self.intercepts :]]) if self.ridge else e

    def jacobian(self, w: Array) -> Array:
        J = super().jacobian(w)
        return (
            np.vstack([J, self.ridge**0.5 * np.eye(len(w))[self.intercepts :]]) if self.ridge else J
        )

    def value_and_gradient(self, w: Array) -> tuple[float, Array]:
        return self.value(w), 2 * self.errors(w) @ self.jacobian(w)


class Reduced(Squares):
    """For a model linear in its weights: e(w) = Rw - z, where [X y] / √P = Q [R z].

    Then ||e||² = (1/P) ||Xw - y||², but R is small: a step costs the same however large P is.
    """

    quadratic = True

    def __init__(self, model: Any, x: Array, y: Array) -> None:
        self.model, self.x, self.y = model, x, y
        self.columns = model._own_columns(x)
        A, ones, self.root_P = self.columns.A, int(model.intercept), len(y) ** 0.5
        del self.columns.A
        self.wide = is_wide(len(y), ones + A.shape[1])
        # The cost's own formulas use X and `outputs`. They are the data themselves, except that a
        # long table is replaced by the rows of R, which give the same sums.
        if self.wide or len(y) * (A.shape[1] + 1) <= BLOCK:
            self.X, self.outputs = np.hstack([np.ones((len(y), ones)), A]), y
        if self.wide:
            self.R, self.z = self.X / self.root_P, y / self.root_P
            return
        self.factor = r_factor(A, y, ones)
        Rz = self.factor.unscaled()
        self.R, self.z = Rz[:, :-1].copy(), Rz[:, -1].copy()
        self._twice_R = 2 * self.R
        if not hasattr(self, "X"):
            self.X, self.outputs = self.R * self.root_P, self.z * self.root_P

    def batch_gradient(self, w: Array, rows: Any) -> Array:
        F = self.columns.own_features(self.x[rows])
        return np.asarray(2 / len(rows) * ((F @ w - self.y[rows]) @ F))

    def errors(self, w: Array) -> Array:
        e: Array = self.R.dot(w) - self.z
        return e

    def jacobian(self, w: Array) -> Array:
        return np.asarray(self.R)

    def value_and_gradient(self, w: Array) -> tuple[float, Array]:
        e = self.errors(w)
        return float(e.dot(e)), (e + e).dot(self.R) if self.wide else e.dot(self._twice_R)

    def _targets(self, cancelling: float = 0) -> tuple[float, float]:
        if self.wide:
            zero, _ = super()._targets()
            if has_independent_rows(self.R):  # then some weights fit every point
                return zero, zero
            lowest = float(np.mean(solve(self.model, self.x, self.y).residuals ** 2))
            return zero, lowest * (1 + TOLERANCE) + zero
        factor = self.factor
        U, S, null = factor.directions
        lowest = factor.lowest_cost()
        if null.size:  # the features may be dependent only to rounding, as high powers are
            lowest = min(lowest, float(np.mean(solve(self.model, self.x, self.y).residuals ** 2)))
        # Inputs far from zero make the best weights cancel, and so round the predictions further.
        slopes = (S @ (U.T @ factor.R[:, -1]))[factor.intercepts :] * factor.scale[-1]
        offsets = 1 + np.abs(factor.shift / factor.scale)[:-1]
        zero, _ = super()._targets(4 * EPS * np.abs(slopes) @ offsets)
        return zero, lowest * (1 + TOLERANCE) + zero

    def at_minimum(self, w: Array, slack: float) -> bool:
        return False  # the lowest cost is known, so reaching the goal in `targets` is the only test

    def remark(self, w: Array) -> str:
        return ""
