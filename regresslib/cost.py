"""Costs: any function of the weights, and least squares with its derivatives."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics.finite_differences import difference_steps
from ._numerics.shortcuts import Reduced, Shortcut, Squares
from .models import Model, central_differences, require_model

Function = Callable[[Array], Any]


class Cost:
    """Any function g of the weights, to descend and to draw.

    g takes an array of weights and returns one number. A `gradient` or `hessian` that is left out
    is measured by central differences. The optimisers need to be given a `start`.

    >>> from regresslib import newton
    >>> valley = Cost(lambda w: (1 - w[0]) ** 2 + 100 * (w[1] - w[0] ** 2) ** 2)
    >>> valley([0, 1]), valley.gradient([0, 1]).round(6)
    (101.0, array([ -2., 200.]))
    >>> newton(valley, start=[-1.2, 1], iterations=50).weights[-1].round(6)
    array([1., 1.])
    """

    size: int | None = None  # the number of weights, where the cost fixes it
    _gradient: Function | None = None
    _hessian: Function | None = None

    def __init__(
        self, g: Function, gradient: Function | None = None, hessian: Function | None = None
    ) -> None:
        if not all(map(callable, [g, *(f for f in (gradient, hessian) if f is not None)])):
            raise TypeError("Cost takes functions of the weights, as in Cost(lambda w: w @ w).")
        self._g, self._gradient, self._hessian = g, gradient, hessian

    def __repr__(self) -> str:
        return f"Cost({getattr(getattr(self, '_g', None), '__name__', type(self).__name__)})"

    def __call__(self, w: ArrayLike) -> float:
        """g(w)."""
        return float(inputs.returned(self._g(inputs.weights(w).copy()), (), "The cost"))

    def gradient(self, w: ArrayLike) -> Array:
        """∇g(w), the slope of the cost along each weight."""
        w = inputs.weights(w)
        if self._gradient is None:
            return central_differences(self, w)
        return inputs.returned(self._gradient(w.copy()), w.shape, "The gradient")

    def hessian(self, w: ArrayLike) -> Array:
        """∇²g(w), the slope of the gradient along each weight."""
        w = inputs.weights(w)
        if self._hessian is None:
            H = central_differences(self.gradient, w, difference_steps(self, w, order=2))
            return (H + H.T) / 2
        return inputs.returned(self._hessian(w.copy()), (len(w), len(w)), "The Hessian")

    def lipschitz(self) -> float:
        """Only a sum of squares has a formula for L, so this is refused."""
        raise ValueError(
            "lipschitz needs a sum of squares, LeastSquares(model, x, y). "
            "For any other cost, step=Backtracking() finds a safe step."
        )

    @cached_property
    def _shortcut(self) -> Any:
        """The same cost without the checks on w, which the optimisers do not need."""
        return Shortcut(self)

    def _start(self, given: ArrayLike | None) -> Array:
        if given is None:
            raise ValueError("A Cost has no weights of its own. Give a start, as in start=[0, 0].")
        return inputs.weights(given, self.size, "start")


@inputs.set_once("model size x y")
class LeastSquares(Cost):
    """The mean squared error of a model on data: g(w) = (1/P) Σ_p (model(x_p, w) - y_p)².

    A model that is linear in its weights predicts Xw, where X holds its features. The cost keeps
    its own read-only copy of the data, as `x` (P, N) and `y` (P,).

    >>> from regresslib import Linear
    >>> cost = LeastSquares(Linear(), [0, 1, 2], [1, 3, 5])
    >>> round(cost([0, 2]), 6), cost.gradient([0, 2]).round(6)
    (1.0, array([-2., -2.]))
    """

    size: int

    def __init__(self, model: Model, x: ArrayLike, y: ArrayLike) -> None:
        data = inputs.data(x, y)
        self.model = model = require_model(model)._frozen()
        self.size = model.size(data.x.shape[1])
        self.x, self.y = data.x.copy(), data.y.copy()
        self.x.flags.writeable = self.y.flags.writeable = False
        self.x_names, self.y_name = data.x_names, data.y_name
        self._shortcut = (Reduced if model.linear else Squares)(model, self.x, self.y)

    def __repr__(self) -> str:
        return f"LeastSquares({self.model!r}, P={len(self.x)}, N={self.x.shape[1]})"

    def __call__(self, w: ArrayLike) -> float:
        """g(w) = (1/P) ||Xw - y||²."""
        X, y, w, P = self._symbols(w)
        e = X @ w - y if self.model.linear else self.model.forward(X, w) - y
        return float(e @ e) / P

    def gradient(self, w: ArrayLike) -> Array:
        """∇g(w) = (2/P) X'(Xw - y). For a network, the Jacobian J takes the place of X."""
        X, y, w, P = self._symbols(w)
        if self.model.linear:
            Je: Array = X.T @ (X @ w - y)
        else:
            _, Je = self.model.backpropagate(X, y, w)
        return 2 / P * Je

    def hessian(self, w: ArrayLike) -> Array:
        """∇²g(w) = 2C = (2/P) X'X, whatever w is. For a network it depends on w."""
        X, y, w, P = self._symbols(w)
        if self.model.linear:
            H: Array = 2 / P * (X.T @ X)
        else:
            J, e = self.model.derivatives(X, w), self.model.forward(X, w) - y
            H = 2 / P * (J.T @ J + self.model.curvature(X, w, e))
        return H

    def lipschitz(self) -> float:
        """L = 2 λ_max(C) = (2/P) ||X||², the least L with ||∇g(v) - ∇g(w)|| <= L ||v - w||.

        >>> from regresslib import Linear
        >>> round(LeastSquares(Linear(), [-1, 1], [-1, 1]).lipschitz(), 6)
        2.0
        """
        if not self.model.linear:
            raise ValueError(
                f"{self.model!r} is not linear in its weights, so in general its gradient has no "
                "Lipschitz constant, and no fixed step is safe everywhere. "
                "Use step=Backtracking(), or levenberg_marquardt."
            )
        X, _, _, P = self._symbols(np.zeros(self.size))
        largest = float(np.linalg.norm(X, 2))
        return 2 / P * largest * largest

    def _symbols(self, w: ArrayLike) -> tuple[Array, Array, Array, int]:
        """X, y, w and P. A long table is swapped for a few rows that give the very same sums."""
        return self._shortcut.X, self._shortcut.outputs, self._weights(w), len(self.y)

    def _start(self, given: ArrayLike | None) -> Array:
        own = type(self).__call__, type(self).gradient
        if own != (LeastSquares.__call__, LeastSquares.gradient):
            raise TypeError(
                "To the optimisers, a LeastSquares is the plain mean squared error. "
                "For any other cost, use Cost(g)."
            )
        return self._weights(self.model.start(self.x) if given is None else given, "start")

    def _weights(self, w: ArrayLike, name: str = "w") -> Array:
        inputs.require_same_columns(w, self.x_names)
        return inputs.weights(w, self.size, name, lambda: self.model.terms(self.x_names))


def require_cost(cost: Any, squares_for: str = "") -> Any:
    """Catch what is not a cost, or not the sum of squares that a method needs."""
    if not isinstance(cost, Cost):
        raise TypeError(
            "cost must be a LeastSquares(model, x, y), or Cost(g) for a function g of the "
            f"weights, not {type(cost).__name__}."
        )
    if squares_for and not cost._shortcut.sum_of_squares:
        raise TypeError(
            f"{squares_for} needs a sum of squares, LeastSquares(model, x, y), and this is a Cost. "
            "gradient_descent, newton, and the contour, surface and history panels take any cost."
        )
    return cost._shortcut
