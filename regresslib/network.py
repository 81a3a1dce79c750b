"""A network with one hidden layer, and its derivatives by backpropagation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics.training import NetworkTraining
from .conditioning import standardise
from .models import Model, with_ones


@dataclass(frozen=True)
class Network(Model):
    """One hidden layer of B units: w_0 + Σ_b w_b a(x̊'W_b), where a is "relu" or "tanh".

    The (N + 2)B + 1 weights are the B + 1 outer ones, then each unit's bias and N slopes.

    >>> Network(2)([-2, 0, 3], [0, 1, 1, 0, 1, 0, -1])  # relu(x) + relu(-x) = |x|
    array([2., 0., 3.])
    """

    units: int
    activation: str = "relu"

    def __post_init__(self) -> None:
        object.__setattr__(self, "units", inputs.whole(self.units, "units", 1))
        if self.activation not in ("relu", "tanh"):
            raise ValueError(f'activation must be "relu" or "tanh", but is {self.activation!r}.')
        self.size(1)

    def __repr__(self) -> str:
        options = "" if self.activation == "relu" else f", {self.activation!r}"
        return f"{type(self).__name__}({self.units}{options})"

    def size(self, N: int) -> int:
        return inputs.weight_count(self, N, (N + 2) * self.units + 1)

    def unpack(self, w: ArrayLike, N: int) -> tuple[Array, Array]:
        """Split w into the outer weights (B + 1,) and the inner ones (B, N + 1), biases first."""
        return self._split(inputs.weights(w, self.size(N), terms=lambda: self.terms(["?"] * N)))

    def __call__(self, x: ArrayLike, w: ArrayLike) -> Array:
        return Network.forward(self, *self._checked(x, w))

    def jacobian(self, x: ArrayLike, w: ArrayLike) -> Array:
        """The derivative of each prediction (a row) by each weight (a column)."""
        return Network.derivatives(self, *self._checked(x, w))

    def prepare(self, x: Array) -> Array:
        """X: the points, with a column of ones in front."""
        inputs.table_size(len(x), self.units, "The units of", self)
        return with_ones(x)

    def hidden(self, X: Array, inner: Array) -> Array:
        """The units' outputs U = a(XW), which is P x B."""
        Z: Array = X @ inner.T
        return np.maximum(Z, 0) if self.activation == "relu" else np.tanh(Z)

    def slope(self, U: Array) -> Array:
        """a', worked out from U = a. At a kink it is taken to be 0."""
        return (U > 0).astype(U.dtype) if self.activation == "relu" else 1 - U**2

    def forward(self, X: Array, w: Array) -> Array:
        """The predictions, [1, U] w_out."""
        outer, inner = self._split(w)
        predictions: Array = outer[0] + self.hidden(X, inner) @ outer[1:]
        return predictions

    def backpropagate(self, X: Array, y: Array, w: Array) -> tuple[Array, Array]:
        """The errors e on the way forward, then J'e on the way back, without forming J."""
        outer, inner = self._split(w)
        U = self.hidden(X, inner)
        e = outer[0] + U @ outer[1:] - y
        by_inner = outer[1:, None] * (self.slope(U).T @ (e[:, None] * X))
        return e, np.concatenate([[e.sum()], e @ U, by_inner.ravel()])

    def derivatives(self, X: Array, w: Array) -> Array:
        """The Jacobian: 1, then a(x̊'W_b) for each unit, then w_b a'(x̊'W_b) x̊ for each unit."""
        inputs.table_size(len(X), len(w), "The derivatives of", self)
        outer, inner = self._split(w)
        U = self.hidden(X, inner)
        by_inner = (outer[1:] * self.slope(U))[:, :, None] * X[:, None, :]
        return np.hstack([with_ones(U), by_inner.reshape(len(X), -1)])

    def curvature(self, X: Array, w: Array, e: Array) -> Array:
        """Σ_p e_p ∇²f(x_p). It is zero for any two weights that belong to different units."""
        outer, inner = self._split(w)
        U = self.hidden(X, inner)
        slope = self.slope(U)
        bend = np.zeros_like(U) if self.activation == "relu" else -2 * U * slope  # a''
        S = np.zeros((len(w), len(w)))
        for b, own in enumerate(self._split(np.arange(len(w)))[1]):
            S[b + 1, own] = S[own, b + 1] = (e * slope[:, b]) @ X
            S[np.ix_(own, own)] = outer[b + 1] * (X.T * (e * bend[:, b])) @ X
        return S

    def start(self, x: ArrayLike, seed: int = 0) -> Array:
        """Random weights that spread the kinks through the data, each unit facing outward."""
        x, B = self.points(x), self.units
        rng = np.random.default_rng(inputs.whole(seed, "seed", 0))
        z, mean, scale = standardise(x)
        directions = rng.normal(size=(B, x.shape[1]))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        directions *= np.sign(directions[:, :1])
        levels = (np.arange(B) + rng.uniform(0.1, 0.9, B)) / B  # a quantile for each unit
        along = np.sort(directions @ z.T, axis=1)
        # Row b of `along` is sorted, so reading it between two entries gives a quantile.
        places = np.arange(B) * len(x) + levels * (len(x) - 1)
        kinks = np.interp(places, np.arange(along.size), along.ravel())
        steepness = np.where(levels < 0.5, -1.0, 1.0) * (1 if self.activation == "relu" else 2)
        slopes = directions / scale
        inner = steepness[:, None] * np.column_stack([-(slopes @ mean + kinks), slopes])
        return np.concatenate([[0], rng.normal(0, 0.1, B), inner.ravel()])

    def terms(self, names: list[str]) -> list[str]:
        units = [f"unit {b + 1}" for b in range(self.units)]
        inner = [f"{unit}: {name}" for unit in units for name in ["bias", *names]]
        return ["intercept", *units, *inner]

    _why_flat = "every unit is dead or flat"
    _default_ridge = "auto"
    _lists_weights = False  # a printed fit leaves them out, since one weight alone says little

    def _training(self, x: Array, y: Array, auto: bool) -> NetworkTraining:
        return NetworkTraining(self, x, y, standardise, auto)

    def _checked(self, x: ArrayLike, w: ArrayLike) -> tuple[Array, Array]:
        x, w = inputs.points_and_weights(self, x, w)
        return Network.prepare(self, x), w

    def _split(self, w: Any) -> tuple[Any, Any]:
        return w[: self.units + 1], w[self.units + 1 :].reshape(self.units, -1)
