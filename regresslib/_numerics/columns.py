"""The feature columns that `fit` solves with, and how their weights convert to the model's own.

The methods take arrays of floats, or of `Decimal` when more digits are needed.
"""

from decimal import Decimal
from typing import Any

import numpy as np

from .. import _inputs as inputs
from .arrays import EPS, Array

decimals: Any = np.frompyfunc(Decimal, 1, 1)  # exact: every float is a finite decimal


class Columns:
    """The inputs themselves, which need no copy. `A` holds the columns at the data."""

    column_error: Array | float = 0.0  # each one's rounding error, over EPS times its spread
    width = 0  # how many numbers must be worked out for each point

    def __init__(self, model: Any, x: Array) -> None:
        self.model = model
        self.A: Array = self.at(x)

    def own_features(self, x: Array) -> Array:
        """The model's own features, ones and all."""
        return inputs.feature_matrix(self.model, x)

    def at(self, x: Array, precise: bool = False) -> Any:
        """The columns at each point of x, without the ones."""
        return decimals(x) if precise else x

    def convert(self, V: Any, sizes: bool = False) -> Any:
        """Turn weights on the columns (the rows of V) into the model's own.

        With `sizes`, add up the terms' sizes, so as to bound what cancels.
        """
        return V

    def in_range(self, w: Array) -> bool:
        """Whether the model's own weights have neither overflowed nor underflowed."""
        return True

    def require_unchanged(self) -> None:
        """Refuse to go on if the columns are no longer those that were fitted."""


class FeatureColumns(Columns):
    """A model's own features, whatever they are.

    A feature such as x - x.min() looks at all the points. It is then always worked out with the
    fitted points in front, and new ones are accepted if those keep their values.
    """

    def __init__(self, model: Any, x: Array) -> None:
        self._context: tuple[Array, Array] | None = None
        super().__init__(model, x)
        A = self.A
        self.width, self._tolerance = A.shape[1] + 1, 1e-9 * np.abs(A).max(axis=0)
        rows = np.linspace(0, len(x) - 1, min(len(x), 32)).astype(int)
        self._sample = x[rows], A[rows]
        if all(self._gives(x[few], A[few]) for few in (x.argmin(0), x.argmax(0), rows[-1:0:-3])):
            self._allow_for_rounding(x[rows])
        else:
            self._context = x.copy(), self.own_features(x)

    def own_features(self, x: Array) -> Array:
        if self._context is None:
            return super().own_features(x)
        fitted, before = self._context
        if np.array_equal(x, fitted):
            return before.copy()
        # A few of the fitted points go last too, to catch a feature that depends on their order.
        F = super().own_features(np.vstack([fitted, x, fitted[:3]]))
        again = np.vstack([F[: len(fitted)], F[len(fitted) + len(x) :]])
        ones = int(self.model.intercept)
        self._require_same(again[:, ones:], np.vstack([before, before[:3]])[:, ones:])
        return F[len(fitted) : len(fitted) + len(x)]

    def at(self, x: Array, precise: bool = False) -> Any:
        return super().at(self.own_features(x)[:, int(self.model.intercept) :], precise)

    def _gives(self, x: Array, expected: Array) -> bool:
        try:
            return not len(x) or bool((np.abs(self.at(x) - expected) <= self._tolerance).all())
        except ValueError:
            return False

    def _allow_for_rounding(self, x: Array) -> None:
        """Find how far the rounding of x moves each feature.

        A feature that varies by no more than that is made constant, as sin(πx) is at whole numbers.
        """
        try:
            moved = self.at(np.vstack([x, x * (1 - 2.0**-44), x * (1 - 2.0**-36)]))
        except ValueError:  # a moved point is outside the feature's domain
            return
        here, near, far = moved.reshape(3, len(x), -1)
        slope, further = np.abs(near - here) * 2.0**44, np.abs(far - here) * 2.0**36
        # A true slope is the same over both distances. A jump, as in x > 5, is not, and is ignored.
        noise = 2 * EPS * np.where(slope < 2 * further, slope, 0).max(axis=0)
        low, high = self.A.min(axis=0), self.A.max(axis=0)
        if (flat := (high - low <= 8 * noise) & (noise > 0)).any():
            self.A[:, flat] = np.where(np.abs(high) <= 8 * noise, 0, high)[flat]
        self.column_error = np.where(flat, 0, 4 * noise / EPS / (high - low + 1e-300))
        self._tolerance = np.maximum(self._tolerance, 16 * noise)

    def require_unchanged(self) -> None:
        if self._context is None:
            self._require_same(self.at(self._sample[0]), self._sample[1])

    def _require_same(self, found: Array, expected: Array) -> None:
        if (changed := ~(np.abs(found - expected) <= self._tolerance).all(axis=0)).any():
            name = self.model.terms(["x"] * self._sample[0].shape[1])[
                self.model.intercept + changed.argmax()
            ]
            raise ValueError(
                f"The feature {name} no longer gives the values that it gave in the fit. Does it "
                "use all the points, as x.mean() does, or a variable that has changed? "
                "Use fixed numbers instead."
            )


class ProductColumns(Columns):
    """For a polynomial: 1, (x - z_1), (x - z_1)(x - z_2), ..., and their products across inputs.

    Each node z_k is the data point where the function before it is largest (Leja's order). These
    span the same functions as the powers of x, but stay far from parallel however the points are
    placed, and a product of differences loses no digits to an offset.
    """

    def __init__(self, model: Any, x: Array) -> None:
        N, self.degree = x.shape[1], model.degree
        inputs.table_size(len(x), model.size(N), "The features of", model)
        self.powers = np.array([[m.count(j) for j in range(N)] for m in model.monomials(N)])
        self.nodes, self.gains = np.zeros((2, self.degree, N))
        highest = [self._choose_nodes(j, values) for j, values in enumerate(x.T)]
        self.width = len(self.powers)
        super().__init__(model, x)
        self.A[:, (self.powers[1:] > highest).any(axis=1)] = 0
        if N > 1 and self.degree:  # one input may be a copy of another, but for rounding
            offsets = np.abs(self.nodes[0] * self.gains[0])
            self.column_error = 4 * self.powers[1:] ** 2 @ offsets

    def _choose_nodes(self, j: int, x: Array) -> int:
        """Place input j's nodes. Return the highest degree that its distinct values can support."""
        function, node = np.ones(len(x)), x.min()
        for k in range(self.degree):
            factor = x - node
            factor[np.abs(factor) < 1.5 * EPS * abs(node)] = 0  # the same point, but for rounding
            function *= factor
            p = np.abs(function).argmax()
            if function[p] == 0:  # every point is a node, so all later functions vanish on the data
                self.nodes[k:, j], self.gains[k:, j] = node, 1 / (np.ptp(x) or abs(node) or 1)
                return k
            self.nodes[k, j], self.gains[k, j] = node, 1 / function[p]
            function *= self.gains[k, j]
            node = x[p]
        return int(self.degree)

    def at(self, x: Array, precise: bool = False) -> Any:
        number: Any = decimals if precise else np.asarray
        t, nodes, gains = number(x.T), number(self.nodes), number(self.gains)
        single = np.empty((self.degree, *t.shape), dtype=t.dtype)  # by degree, input and point
        for k, function in enumerate(single):
            np.subtract(t, nodes[k, :, None], out=function)
            function *= gains[k, :, None]
            if k:
                function *= single[k - 1]
        if len(t) == 1:
            return single[:, 0].T
        A = np.ones((len(self.powers) - 1, len(x)), dtype=t.dtype)
        for i, j in np.argwhere(self.powers[1:]):
            A[i] *= single[self.powers[i + 1, j] - 1, j]
        return A.T

    def convert(self, V: Any, sizes: bool = False) -> Any:
        number: Any = decimals if V.dtype == object else np.asarray
        matrix: Any = 1
        for nodes, gains, powers in zip(
            number(self.nodes.T), number(self.gains.T), self.powers.T, strict=True
        ):
            T = np.eye(self.degree + 1, dtype=V.dtype)  # column k: function k, in powers of x
            for k in range(self.degree):
                T[:, k + 1] = -nodes[k] * T[:, k]
                T[1:, k + 1] += T[:-1, k]
                T[:, k + 1] *= gains[k]
            matrix = matrix * T[powers[:, None], powers]
        return (abs(matrix) if sizes else matrix) @ V

    def in_range(self, w: Array) -> bool:
        leading = np.abs(np.cumprod(self.gains, axis=0))
        return bool(np.isfinite(w).all() and (leading > 1e-300).all())
