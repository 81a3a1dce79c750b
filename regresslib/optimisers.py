"""Five optimisers, and the rules for choosing a step. Each optimiser returns a `Run`.

Coordinate descent and Levenberg-Marquardt need a sum of squares, g(w) = ||e(w)||². If J is the
Jacobian of the errors e, then ∇g = 2J'e. For a model that is linear in its weights, J'J = C and
the Hessian is 2J'J.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count, cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics.arrays import EPS
from ._numerics.qr import shortest_solution
from ._numerics.recording import Iterates, record
from .cost import Cost, require_cost
from .results import Run

Value = Callable[[Array], float]


class StepRule(ABC):
    """A way to choose α afresh at each iteration."""

    @abstractmethod
    def choose(self, k: int, g: Value, w: Array, gradient: Array) -> float:
        """The step for iteration k = 1, 2, ..., or 0 if no step lowers the cost g."""


@dataclass
class Diminishing(StepRule):
    """α_k = first / k.

    >>> from regresslib import LeastSquares, Linear
    >>> cost = LeastSquares(Linear(), [0, 1, 2], [1, 3, 5])
    >>> gradient_descent(cost, step=Diminishing(0.3), iterations=3).steps
    array([0.3 , 0.15, 0.1 ])
    """

    first: float = 1.0

    def __post_init__(self) -> None:
        self.first = inputs.number(self.first, "first")

    def choose(self, k: int, g: Value, w: Array, gradient: Array) -> float:
        return self.first / k


@dataclass
class Backtracking(StepRule):
    """Armijo's rule: try α = first, then shrink it until g(w - α∇g) <= g(w) - (α/2) ||∇g||².

    >>> from regresslib import LeastSquares, Linear
    >>> cost = LeastSquares(Linear(), [0, 1, 2], [1, 3, 5])
    >>> gradient_descent(cost, step=Backtracking(), iterations=1).steps
    array([0.125])
    """

    first: float = 1.0
    shrink: float = 0.5

    def __post_init__(self) -> None:
        self.first = inputs.number(self.first, "first")
        self.shrink = inputs.number(self.shrink, "shrink", below=1)

    def choose(self, k: int, g: Value, w: Array, gradient: Array) -> float:
        alpha, value, slope = self.first, g(w), float(gradient @ gradient)
        # Give up once the fall that we ask for is lost in rounding.
        while alpha > 0 and (target := value - alpha / 2 * slope) < value:
            if g(w - alpha * gradient) <= target:  # never true of NaN
                return alpha
            alpha *= self.shrink
        return 0.0


def gradient_descent(
    cost: Cost,
    start: ArrayLike | None = None,
    step: float | StepRule | None = None,
    iterations: int = 100,
    momentum: float = 0,
) -> Run:
    """Repeat w <- w - α ∇g(w) + β (w - w_previous), where β is the momentum.

    `step` is α, or a rule that chooses it. The default is 1/L where L is known, which is for a
    model linear in its weights, and otherwise backtracking.

    >>> from regresslib import LeastSquares, Linear
    >>> cost = LeastSquares(Linear(), [0, 1, 2], [1, 3, 5])
    >>> gradient_descent(cost, iterations=500).weights[-1].round(6)
    array([1., 2.])
    >>> print(gradient_descent(cost, step=1).message)
    diverged after 11 iterations: the step 1 is above 2/L = 0.419
    """
    g, start = require_cost(cost), cost._start(start)
    step = _default_step(cost) if step is None else step
    rule = step if isinstance(step, StepRule) else None
    fixed = 0.0 if rule else inputs.number(step, "step")
    beta = inputs.number(momentum, "momentum", zero=True, below=1)

    def iterates(w: Array) -> Iterates:
        previous, gradient = w, cost.gradient(w)
        for k in count(1):
            alpha = rule.choose(k, g.value, w, gradient) if rule else fixed
            if alpha == 0:
                return
            new = w - alpha * gradient
            if beta:
                new += beta * (w - previous)
            previous, w = w, new
            value, gradient = g.value_and_gradient(w)
            yield w, value, alpha

    return Run(*record(cost, start, iterations, iterates(start), rule is None, beta))


def adam(
    cost: Cost,
    start: ArrayLike | None = None,
    step: float | StepRule = 0.01,
    iterations: int = 1000,
    batch: int | None = None,
    seed: int = 0,
) -> Run:
    """Adam (Kingma and Ba, 2015): each weight moves by about α, whatever the size of its slope.

    With `batch`, each gradient is that of so many points of a `LeastSquares`, drawn with
    replacement. The run's costs are still those of all the points.

    >>> from regresslib import LeastSquares, Linear
    >>> adam(LeastSquares(Linear(), [0, 1, 2], [1, 3, 5]), step=0.1).weights[-1].round(3)
    array([1., 2.])
    """
    g, start = require_cost(cost, "" if batch is None else "adam's batch"), cost._start(start)
    rule = step if isinstance(step, StepRule) else None
    fixed = 0.0 if rule else inputs.number(step, "step")
    size = 0 if batch is None else inputs.whole(batch, "batch", 1, inputs.MAX_ITERATIONS)
    rng, move = np.random.default_rng(inputs.whole(seed, "seed", 0)), adam_moves()

    def iterates(w: Array) -> Iterates:
        gradient = cost.gradient(w)
        for k in count(1):
            if size:
                gradient = g.batch_gradient(w, rng.integers(len(g.y), size=size))
            alpha = rule.choose(k, g.value, w, gradient) if rule else fixed
            w = w - alpha * move(gradient)
            value, gradient = (g.value(w), gradient) if size else g.value_and_gradient(w)
            yield w, value, alpha

    return Run(*record(cost, start, iterations, iterates(start)))


def adam_moves() -> Callable[[Array], Array]:
    """A function from each gradient in turn to m̂ / (√v̂ + ε), which Adam steps against.

    m is a running mean of the gradients, and v of their squares. Both start at 0, and the hats
    undo that bias.
    """
    m: Any = 0
    v: Any = 0
    ks = count(1)

    def move(gradient: Array) -> Array:
        nonlocal m, v
        m, v, k = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2, next(ks)
        direction: Array = m / (1 - 0.9**k) / (np.sqrt(v / (1 - 0.999**k)) + 1e-8)
        return direction

    return move


def newton(cost: Cost, start: ArrayLike | None = None, iterations: int = 10) -> Run:
    """Repeat w <- w - d, where ∇²g(w) d = ∇g(w). One step solves a model linear in its weights.

    There the equation is J'J d = J'e, so d is found as the minimiser of ||Jd - e||: forming the
    Hessian would lose twice the digits. If it is singular, the step goes to one of the minimisers.
    It works with the model's own weights, so centre x before taking high powers of it.
    Any other cost's Hessian may have negative eigenvalues. Their signs are flipped, so that the
    step leads downhill, and the step is halved until the cost falls.

    >>> from regresslib import LeastSquares, Linear
    >>> newton(LeastSquares(Linear(), [0, 1, 2], [1, 3, 5]), start=[5, 5]).weights.round(6)
    array([[5., 5.],
           [1., 2.]])
    """
    g, start = require_cost(cost), cost._start(start)

    def direction(w: Array) -> Array:
        if g.quadratic:
            return shortest_solution(g.jacobian(w), g.errors(w))
        H = np.nan_to_num(cost.hessian(w))
        scale = np.sqrt(np.abs(H.diagonal()))  # so that the weights' own scales do not matter
        scale[scale == 0] = 1
        eigenvalues, V = np.linalg.eigh(H / np.outer(scale, scale))
        curvatures = np.abs(eigenvalues) + 1e-10  # so that flat ground gets a step too
        d: Array = V @ (V.T @ (cost.gradient(w) / scale) / curvatures) / scale
        return d

    def iterates(w: Array) -> Iterates:
        value = g.value(w)
        while lower := _halve_until_lower(g.value, w, direction(w), value):
            w, value = lower
            yield w, value, None

    return Run(*record(cost, start, iterations, iterates(start)))


def coordinate_descent(cost: Cost, start: ArrayLike | None = None, iterations: int = 100) -> Run:
    """Minimise over one weight at a time, in turn: w_j <- w_j - J_j'e / J_j'J_j.

    J_j is column j of J. An iteration changes one weight, so the path is a staircase. For a
    network the formula is only an estimate, and the step is halved until the cost falls.

    >>> from regresslib import LeastSquares, Linear
    >>> cost = LeastSquares(Linear(), [0, 1, 2], [1, 3, 5])
    >>> coordinate_descent(cost, iterations=2).weights.round(6)
    array([[0. , 0. ],
           [3. , 0. ],
           [3. , 0.8]])
    """
    g, start = require_cost(cost, squares_for="coordinate_descent"), cost._start(start)

    def iterates(w: Array) -> Iterates:
        value, failures = g.value(w), 0
        for j in cycle(range(len(w))):
            column, d = g.jacobian(w)[:, j], np.zeros(len(w))
            d[j] = column.dot(g.errors(w)) / (column.dot(column) or 1)
            lower = _halve_until_lower(g.value, w, d, value)
            failures = 0 if lower else failures + 1
            if failures == len(w):
                return
            w, value = lower or (w, value)
            yield w, value, None

    return Run(*record(cost, start, iterations, iterates(start)))


def levenberg_marquardt(cost: Cost, start: ArrayLike | None = None, iterations: int = 100) -> Run:
    """Repeat w <- w - d, where (J'J + δI) d = J'e.

    A small damping δ gives the Gauss-Newton step, and a large one a short gradient step.
    δ is multiplied by 4 until the step lowers the cost, and divided by 3 after each success.

    >>> from regresslib import LeastSquares, Network, datasets
    >>> data = datasets.load("curve")
    >>> run = levenberg_marquardt(LeastSquares(Network(12), data.x, data.y), iterations=20)
    >>> bool(run.costs[-1] < 0.01)
    True
    """
    g, start = require_cost(cost, squares_for="levenberg_marquardt"), cost._start(start)

    def iterates(w: Array) -> Iterates:
        value, damping, identity = g.value(w), 1e-2, np.eye(len(w))
        least = max(1e-14, len(w) * EPS)  # any less would be lost in rounding
        while True:
            J, e = g.jacobian(w), g.errors(w)
            JJ, Je = J.T @ J, e @ J
            size = JJ.trace() / len(w) or 1  # δ is measured against the mean curvature
            while True:
                new = w - np.linalg.solve(JJ + damping * size * identity, Je)
                if (lower := g.value(new)) < value:
                    break
                damping *= 4
                if damping > 1e12:
                    return
            w, value, damping = new, lower, max(damping / 3, least)
            yield w, value, None

    return Run(*record(cost, start, iterations, iterates(start)))


def _default_step(cost: Cost) -> float | StepRule:
    if not cost._shortcut.quadratic:
        return Backtracking()
    if not cost._shortcut.R.any():
        return 1.0  # L = 0: the cost is flat, and any step will do
    if not 1e-300 < (L := cost.lipschitz()) < 1e300:
        raise ValueError("x is too large or too small for a step of 1/L. Standardise it first.")
    return 1 / L


def _halve_until_lower(g: Value, w: Array, d: Array, value: float) -> tuple[Array, float] | None:
    """The first of w - d, w - d/2, ... that costs less than `value`, and its cost."""
    for _ in range(60):
        new = w - d
        if (lower := g(new)) < value:
            return new, lower
        d = d / 2
    return None
