"""Choose the distance h for a finite difference, such as (f(w + h) - f(w - h)) / 2h."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .arrays import EPS, Array


def difference_steps(f: Callable[[Array], Any], w: Array, order: int = 1) -> Array:
    """For each weight, a distance over which f is a parabola, yet changes by more than rounding.

    A fixed distance would fail on a weight whose natural size is 1e-6 or 1e6, or beside the edge
    of a logarithm's domain. `order` is 1 to measure slopes, and 2 to measure curvature.
    """
    with np.errstate(all="ignore"):
        here = f(w)
        return np.array([_difference_step(f, w, u, here, order) for u in np.eye(len(w))])


def _difference_step(f: Callable[[Array], Any], w: Array, u: Array, here: Any, order: int) -> float:
    def probe(h: float) -> tuple[float, float, float]:
        """How far f is from a parabola, how far it rises, and how far it bends."""
        far_left, left, right, far_right = (f(w + k * h * u) - here for k in (-2, -1, 1, 2))
        misfit = np.abs([far_left - 3 * left - right, far_right - 3 * right - left]).max()
        return misfit, np.abs([left, right]).max(), np.abs(left + right).max()

    size, rounding = abs(float(w @ u)), 100 * EPS * np.abs(here).max()
    h, at_a_kink = 1e-4 * max(size, 1), 0.0  # no distance suits a kink: use the first that works
    while not (seen := probe(h))[0] <= 1e-3 * seen[1] + rounding or seen[0] == np.inf:
        at_a_kink = at_a_kink or (h if np.isfinite(seen[0]) else 0)
        if seen[1] < 1e5 * rounding or h < 1e-9 * size + 1e-20:
            return at_a_kink or h
        h /= 10
    for _ in range(10):
        if seen[order] >= 1e5 * rounding:
            break
        if not (seen := probe(10 * h))[0] <= 1e-3 * seen[order] + rounding < np.inf:
            break
        h *= 10
    return h
