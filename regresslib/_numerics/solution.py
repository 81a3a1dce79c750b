"""The result of a solver, from which a `Fit` is made."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Array


class Solution(NamedTuple):
    """The best weights, and what a `Fit` needs in order to report on them."""

    weights: Array
    predictor: Any  # has `predict`, and `width`: how many numbers that works out for each point
    residuals: Array
    ridge: float
    rank: int = 0
    error_factors: Array | None = None  # the standard errors, were the noise of size 1
    rounding: Array | float = 0.0  # a weight smaller than this may be only rounding error
    undetermined: tuple[int, ...] = ()
    in_range: bool = True  # whether floats can hold the weights
    finished: bool = True  # whether training reached a minimum
    centred_r2: bool = True  # whether R² compares with the mean of y, or with zero

    def predict(self, x: Array) -> Array:
        """The predictions, in blocks, so that no table is built for all the points at once."""
        return self._in_blocks(self.predictor.predict, x, self.predictor.width)

    def leverage(self, x: Array) -> Array:
        """h = f'(F'F + penalty)⁻¹f for the features f of each point; NaN where the data leave
        the prediction open."""
        return self._in_blocks(self.predictor.leverage, x, len(self.weights))

    @staticmethod
    def _in_blocks(f: Any, x: Array, width: int) -> Array:
        rows = max(2**15 // width, 256) if width else len(x)
        parts = [f(x[p : p + rows]) for p in range(0, len(x), rows)]
        return np.concatenate(parts) if len(parts) > 1 else parts[0]
