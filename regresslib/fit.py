"""The best fit of a model to data, and how the data can choose a ridge penalty."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics.shortcuts import Penalised
from ._numerics.solution import Solution
from ._numerics.solver import solve
from ._numerics.wide import spectrum
from .cost import Cost
from .models import Model, require_model
from .optimisers import adam_moves, levenberg_marquardt
from .results import Fit


def fit(
    model: Model,
    x: ArrayLike,
    y: ArrayLike,
    ridge: float | Literal["auto"] | None = None,
    seed: int = 0,
) -> Fit:
    """Find the weights that minimise g(w) + ridge * ||w without its intercept||².

    g is the mean squared error, so scikit-learn's `Ridge(alpha)` is `ridge = alpha / P`.
    `ridge="auto"` lets the data choose, and `Fit.ridge` gives the choice. That is the default
    for a network; for any other model the default is no penalty.

    A model that is linear in its weights is solved directly, and the penalty is on the weights in
    the data's own units. If the data leave some weights undetermined, a `FitWarning` names them.
    Of the equal fits, you get the one with the shortest weights once each column is scaled to the
    same spread. A constant column gets 0, as does a power that an input has too few values for.

    A network is trained on standardised x and y, and that is where its penalty applies. `seed`
    picks its start. The result is a low cost near that start; another seed may find a lower one.
    A `Model` of your own is trained on the data as they are, from its `start`.

    >>> from regresslib import Linear
    >>> line = fit(Linear(), [0, 1, 2], [1, 3, 5])
    >>> line.weights.round(6), round(line.predict(10), 6)
    (array([1., 2.]), 21.0)
    """
    model, data = require_model(model)._frozen(), inputs.data(x, y)
    ridge, seed = inputs.ridge(ridge, model._default_ridge), inputs.whole(seed, "seed", 0)
    return Fit(model, data, solution(model, data.x, data.y, ridge, seed))


def solution(
    model: Model, x: Array, y: Array, ridge: Any, seed: int, polish: bool = True
) -> Solution:
    """The work of `fit`, on checked data."""
    if model.linear:
        ridge = leave_one_out_ridge(model, x, y) if ridge == "auto" else ridge
        return solve(model, x, y, ridge, polish)
    if ridge != "auto":
        inputs.table_size(len(y), model.size(x.shape[1]), "The derivatives of", model)
    training = model._training(x, y, ridge == "auto")
    if training.too_large:
        return training.by_minibatches(adam_moves(), seed)

    # Run Levenberg-Marquardt in rounds, until the cost and the penalty have both stopped changing.
    auto, ridge = ridge == "auto", 1e-3 / len(y) if ridge == "auto" else ridge
    w, errors = training.start(ridge, seed), Penalised(model, training.x, training.y, ridge)
    cost = Cost(errors.value)
    cost._shortcut = errors
    if auto:
        ridge = min(mackay_ridge(errors, w), training.first_ridge)
    for _ in range(20):
        errors.ridge = ridge
        run = levenberg_marquardt(cost, w, training.round_length)
        w = run.weights[-1]
        settled = run.status != "stopped" or run.costs[-1] > (1 - training.min_fall) * run.costs[-4]
        if auto:
            ridge = min(max(mackay_ridge(errors, w), ridge / 10), 10 * ridge, training.most_ridge)
        if settled and errors.ridge / 2 <= ridge <= 2 * errors.ridge:
            break
    return training.solution(w, errors.ridge, run.status)


def leave_one_out_ridge(model: Any, x: Array, y: Array) -> float:
    """For a model linear in its weights: the penalty with the lowest leave-one-out error.

    If the centred features have FF' = U diag(d) U', ridge keeps a share d / (d + λ) of each
    direction, where λ = P ridge. That gives every residual, and every leverage h, at little cost.
    """
    F, P, free = model._own_columns(x).A, len(y), int(model.intercept)
    d, U = spectrum(F - free * F.mean(axis=0), 0, bool(free))
    if not d.any():
        return 0.0  # there is nothing to shrink
    t, squares = y - free * y.mean(), U * U
    penalties = 10 ** np.arange(np.log10(d[d > 0].min()) - 4, np.log10(d.max()) + 3, 0.2)

    def error(penalty: float) -> float:
        kept = d / (d + penalty)
        residuals, h = t - U @ (kept * (t @ U)), free / P + squares @ kept
        return float(np.mean((residuals / (1 - h)) ** 2))

    return float(min(penalties, key=error)) / P


def mackay_ridge(errors: Penalised, w: Array) -> float:
    """For any other model: MacKay's (1992) rule, the penalty under which the data are likeliest.

    γ = Σ d / (d + ridge), over the eigenvalues d of J'J, counts the weights that the data have
    fixed. The penalty is the noise over the weights' size, ||w||² / γ. For the noise we take the
    error to expect at a new point, ||e||² / (1 - γ/P)²: MacKay's own estimate is smaller, and lets
    a model with more weights than points pass through them all.
    """
    P, free = len(errors.y), errors.intercepts
    J, e = errors.jacobian(w)[:P], errors.errors(w)[:P]
    d = np.linalg.eigvalsh(J.T @ J if len(w) < P else J @ J.T).clip(0)
    gamma = min(np.sum(d / (d + errors.ridge + 1e-14 * d[-1])), P - 1)
    return 1e-20 + float(gamma / (w[free:] @ w[free:] + 1e-300) * (e @ e) * P / (P - gamma) ** 2)
