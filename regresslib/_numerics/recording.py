"""Keep an optimiser's iterates, tell it when to stop, and say how it ended."""

import math
from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from .. import _inputs as inputs
from .arrays import Array
from .shortcuts import TOLERANCE

Status = Literal["converged", "stopped", "stalled", "diverged"]
# Each iterate, its cost, and its step if it has one. They end when no step lowers the cost.
Iterates = Iterator[tuple[Array, float, float | None]]

BLOW_UP = 1e12  # a run is cut short when its cost has grown by this factor


def record(
    cost: Any,
    start: Array,
    iterations: int,
    iterates: Iterates,
    fixed: bool = False,
    momentum: float = 0,
) -> tuple[Array, Array, Status, str, Array]:
    """Collect the iterates, and return the fields of a `Run`. `fixed` means a constant step."""
    g, limit = cost._shortcut, inputs.whole(iterations, "iterations", 0, inputs.MAX_ITERATIONS)
    inputs.table_size(limit, len(start), "The run's weights")
    with np.errstate(all="ignore"):  # the run reports overflow itself
        zero, goal = g.targets(start)
        value = g.value(start)
        # A cost that is not a sum of squares may be zero or negative at the start, so add 1.
        ceiling = min(BLOW_UP * (value if g.sum_of_squares else abs(value) + 1), 1e308)
        weights, costs, steps, stalled = [start], [value], [], False
        for _ in range(limit):
            if not goal < value <= ceiling:
                break
            if (taken := next(iterates, None)) is None:
                stalled = True
                break
            w, value, alpha = taken
            weights.append(w)
            costs.append(value)
            if alpha is not None:
                steps.append(alpha)

        kept = len(costs) - (not math.isfinite(value))
        # Rounding error differs between machines, so it is shown as 0.
        last = costs[kept - 1] if abs(costs[kept - 1]) > zero else 0
        detail = f"cost {costs[0] if kept > 1 else last:.4g} -> {last:.4g}"
        status: Status = "stalled" if stalled else "stopped"
        if math.isfinite(value) and value <= goal:
            status = "converged"
        elif cause := _divergence(cost, costs, steps, ceiling, fixed, momentum):
            status, detail = "diverged", cause
        else:
            # A run that can go no further is judged against the size of the cost it came from.
            if g.at_minimum(weights[-1], TOLERANCE * abs(costs[0]) if stalled else zero):
                status = "converged"
            detail += g.remark(weights[-1])
    message = f"{status} after {inputs.plural(kept - 1, 'iteration')}: {detail}"
    arrays = np.array(weights[:kept]), np.array(costs[:kept])
    return *arrays, status, message, np.array(steps[: kept - 1])


def _divergence(
    cost: Any, costs: list[float], steps: list[float], ceiling: float, fixed: bool, momentum: float
) -> str | None:
    """Why the run diverged, or None if it did not."""
    if costs[-1] == -math.inf:
        return "the cost falls without limit"
    if not steps:
        return None
    step, blown_up = max(steps), not costs[-1] <= ceiling
    if cost._shortcut.quadratic:
        if blown_up or (fixed and costs[-1] > costs[-2]):
            limit = 2 * (1 + momentum) / cost.lipschitz()
            if step > limit * (1 + 1e-9):
                digits = next(d for d in range(3, 17) if f"{step:.{d}g}" != f"{limit:.{d}g}")
                formula = "2(1 + momentum)/L" if momentum else "2/L"
                return f"the step {step:.{digits}g} is above {formula} = {limit:.{digits}g}"
    elif math.isnan(costs[-1]):
        return f"the step {step:.3g} leads to weights where the cost is NaN"
    elif fixed and len(costs) > 4 and costs[0] <= costs[-4] < costs[-3] < costs[-2] < costs[-1]:
        blown_up = blown_up or costs[-1] == max(costs)
    return f"the step {step:.3g} is too large" if blown_up else None
