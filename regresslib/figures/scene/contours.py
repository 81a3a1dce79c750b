"""The contours of a cost in two weights: from their formula if it is quadratic, else from a grid.

A grid misses a valley that is narrower than its cells, and raw units make many such valleys.
"""

import math
import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from contourpy import contour_generator

from ..._inputs import Array
from ...cost import Cost
from ...optimisers import newton

_DOMAIN = "math domain error|expected a (positive|nonnegative|number in range)"
_ANGLES = np.linspace(0, np.pi, 33)


@dataclass(frozen=True, eq=False)
class Bowl:
    """A quadratic cost: g(w) = lowest + (w - centre)' C (w - centre)."""

    centre: Array
    lowest: float
    C: Array

    @classmethod
    def of(cls, cost: Cost) -> Self:
        """The bowl of a quadratic cost in two weights."""
        best = newton(cost, iterations=1)
        centre = best.weights[-1]
        return cls(centre, best.costs[-1], cost.hessian(centre) / 2)

    def rise(self, w: Array) -> Array:
        """How far the cost at each row of w is above the lowest."""
        return np.asarray(np.sum((w - self.centre) @ self.C * (w - self.centre), axis=-1))

    def in_view(self, rows: Array) -> Array:
        """The iterates to keep in view: a diverging path leaves the panel."""
        rise = self.rise(rows)
        return np.asarray(rows[rise <= 5 * rise[0]])

    def rings(self, box: Array, rises: Array | None = None) -> Array:
        """A closed line per rise, a row each; by default, nine that fill the box."""
        corners = np.stack(np.meshgrid(*box), axis=-1).reshape(-1, 2)
        if rises is None:
            rises = self.rise(corners).max() * (np.arange(1, 10) / 9.6) ** 3
        # Measured in widths of the box, along (u) and across (v) the valley.
        widths = np.ptp(box, axis=1)
        curvatures, directions = np.linalg.eigh(self.C * np.outer(widths, widths))
        flat, steep = np.maximum(curvatures, 1e-30 * curvatures[1])
        reach = np.hypot(*((corners - self.centre) / widths).T).max()
        u = np.minimum(np.sqrt(rises / flat), 1.5 * reach)[:, None] * np.cos(_ANGLES)
        v = np.sqrt(np.maximum(rises[:, None] - flat * u**2, 0) / steep)
        ring = np.stack([np.c_[u, u[:, -2::-1]], np.c_[v, -v[:, -2::-1]]], axis=-1)
        return np.asarray(self.centre + ring @ directions.T * widths)


@dataclass(frozen=True)
class SampledCost:
    """Any other cost, which is evaluated on a grid. Its minimum is not known."""

    cost: Cost
    centre = np.empty((0, 2))

    def heights(self, w: Array) -> Array:
        """The cost at each row of w. A panel may reach past its domain, where it is NaN."""

        def height(row: Array) -> Any:
            try:
                return self.cost._shortcut.value(row)
            except (ArithmeticError, ValueError) as error:
                # math.log and its kin raise an error where numpy would give NaN.
                if isinstance(error, ArithmeticError) or re.match(_DOMAIN, str(error)):
                    return math.nan
                raise

        with np.errstate(all="ignore"):
            found = np.array([height(row) for row in w.reshape(-1, w.shape[-1])])
        return np.where(np.isfinite(found), found, np.nan).reshape(w.shape[:-1])

    def in_view(self, rows: Array) -> Array:
        """The iterates to keep in view: a diverging path leaves the panel."""
        costs = self.heights(rows)
        room = 4 * (costs[0] - np.fmin.reduce(costs) or abs(costs[0]))
        return np.concatenate([rows[:1], rows[costs <= costs[0] + room]])

    def grid(self, box: Array, count: int) -> Array:
        """The points (w_0, w_1, cost) over a box, with `count` along each side."""
        w = np.stack(np.meshgrid(*(np.linspace(a, b, count) for a, b in box)), axis=-1)
        return np.dstack([w, self.heights(w)])

    def rings(self, box: Array, rises: Array | None = None) -> Array:
        """The contours over a box, as one line with gaps."""
        return level_lines(self.grid(box, 91), rises)


def level_lines(grid: Array, rises: Array | None = None) -> Array:
    """Contours at `rises` above the grid's lowest point; by default, ten that share its area."""
    costs = grid[..., 2][np.isfinite(grid[..., 2])]
    if not costs.size:
        raise ValueError("The cost is NaN all over this panel. Give xlim and ylim where it is not.")
    shares = (np.arange(1, 11) / 10.5) ** 1.5
    levels = np.unique(np.quantile(costs, shares)) if rises is None else costs.min() + rises
    x, y, z = np.moveaxis(grid, -1, 0)
    tracer = contour_generator(x, y, z, line_type="Separate")
    lines: Any = [line for level in levels for line in tracer.lines(level)]
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for line in lines for part in (line, gap))])


def drawable(cost: Cost) -> Bowl | SampledCost:
    """A cost in two weights, ready to draw."""
    return Bowl.of(cost) if cost._shortcut.quadratic else SampledCost(cost)
