"""Train a model that is not linear in its weights: scale the data, choose a start, and report."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._inputs import MAX_WEIGHTS
from .arrays import Array, norm
from .solution import Solution

STEPS, BATCH, STEP = 1_500, 256, 0.03  # of Adam
PRIOR = 30  # over minibatches, the weights are expected to have a variance of 1 / PRIOR
SAMPLE = 2_000  # the most points that are used to choose the starting units


@dataclass(frozen=True)
class Trained:
    """A model and its weights, with the means and scales that standardised the data."""

    model: Any
    w: Array
    width: int
    scaling: tuple[Any, ...] = (0, 1, 0, 1)

    def predict(self, x: Array) -> Any:
        x_mean, x_scale, y_mean, y_scale = self.scaling
        return y_mean + y_scale * self.model.forward(
            self.model.prepare((x - x_mean) / x_scale), self.w
        )


class Training:
    """Any model: train it on the data as they are, from its own start, until it settles."""

    round_length = 200  # iterations between tests of whether to stop
    min_fall = 1e-12  # stop when three iterations lower the cost by less than this fraction
    # The most penalty that the data may choose: at the start, whose weights may be zero, and later.
    first_ridge, most_ridge = 1e-12, 1e300
    too_large = False  # for Levenberg-Marquardt

    def __init__(self, model: Any, x: Array, y: Array) -> None:
        self.model, self.x, self.y = model, x, y

    def start(self, ridge: float, seed: int) -> Any:
        return self.model.start(self.x, seed)

    def by_minibatches(self, move: Any, seed: int) -> Solution:
        raise NotImplementedError  # only a network is ever `too_large`

    def solution(self, w: Array, ridge: float, status: str) -> Solution:
        J = self.model.derivatives(self.model.prepare(self.x), w)
        _, sizes, directions = np.linalg.svd(np.linalg.qr(J / (norm(J) + 1e-300), mode="r"))
        null = directions[len(w) if ridge else np.sum(sizes > 1e-8) :]
        trained = Trained(self.model, w, len(w))
        return Solution(
            w,
            trained,
            self.y - trained.predict(self.x),
            ridge,
            undetermined=tuple(np.flatnonzero(norm(null) > 1e-4).tolist()),
            finished=status == "converged",
        )


class NetworkTraining(Training):
    """A network: train it on standardised data, from well-chosen units, until progress slows."""

    round_length, min_fall = 10, 0.01

    def __init__(self, model: Any, x: Array, y: Array, standardise: Any, auto: bool) -> None:
        (P, N), self.given = x.shape, (x, y)
        self.too_large = auto and P >= 2_000 and P * model.size(N) ** 2 > 1e8
        if self.too_large:  # a column at a time, into single precision, so that x is not copied
            self.X, (mean, scale) = np.ones((P, N + 1), np.float32), np.empty((2, N))
            for j in range(N):
                self.X[:, j + 1], mean[j], scale[j] = standardise(x[:, j])
        z, mean, scale = (self.X[:, 1:], mean, scale) if self.too_large else standardise(x)
        t, *y_scaling = standardise(y)
        super().__init__(model, z, t)
        self.scaling = mean, scale, *y_scaling
        # A larger penalty could shrink every weight to zero, where the gradient is zero too.
        self.first_ridge = self.most_ridge = 1 / P

    def by_minibatches(self, move: Any, seed: int) -> Solution:
        """Train by Adam, in single precision, with a step that falls steadily to nothing.

        MacKay's rule would need J'J, so the penalty just follows the noise, as it is measured.
        """
        model, rng, P = self.model, np.random.default_rng(seed), len(self.y)
        X, y = self.X, self.y.astype(np.float32)
        w = model.start(self.x[rng.integers(P, size=BATCH)], seed).astype(np.float32)
        ridge, mse = 0.0, 0.0
        for k in range(STEPS):
            rows = rng.integers(P, size=BATCH)
            e, gradient = model.backpropagate(X.take(rows, axis=0), y.take(rows), w)
            gradient[1:] += ridge * BATCH * w[1:]
            w -= STEP * (1 - k / STEPS) * move(gradient)
            mse += float(e @ e) / BATCH / 100
            if k % 100 == 99:
                ridge, mse = PRIOR * mse / P, 0.0
        return self.solution(w.astype(float), ridge, "stopped")

    def start(self, ridge: float, seed: int) -> Array:
        """Draw many random units, and keep, one at a time, the one that most lowers the cost.

        With the units fixed, the outer weights are a linear fit.
        """
        model, x, y = self.model, self.x, self.y
        B, N = model.units, x.shape[1]
        if len(y) > SAMPLE:
            rows = np.random.default_rng(seed).choice(len(y), SAMPLE, replace=False)
            x, y = x[rows], y[rows]
        pool = replace(model, units=min(2 * B + 24, (MAX_WEIGHTS - 1) // (N + 2)))
        candidates = pool.unpack(pool.start(x, seed), N)[1]
        U = pool.hidden(pool.prepare(x), candidates)
        means = U.mean(axis=0)
        U -= means
        damping = 1e-5 + ridge  # stops two similar units from getting huge weights that cancel
        C, b = U.T @ U / len(y) + damping * np.eye(pool.units), y @ U / len(y)

        chosen: list[int] = []
        C_left, b_left = C.copy(), b.copy()  # what the chosen units leave unexplained
        for _ in range(B):
            gain = b_left**2 / np.maximum(C_left.diagonal(), damping)
            gain[chosen] = -1
            chosen.append(j := int(gain.argmax()))
            overlap = C_left[j] / C_left[j, j]
            b_left -= overlap * b_left[j]
            C_left -= overlap[:, None] * C_left[j]

        outer = np.linalg.solve(C[np.ix_(chosen, chosen)], b[chosen])
        inner, intercept = candidates[chosen], y.mean() - outer @ means[chosen]
        if model.activation == "relu":  # the same function, with each unit's two layers in balance
            balance = np.sqrt(np.abs(outer)) + 1e-3
            outer, inner = outer / balance, inner * balance[:, None]
        return np.concatenate([[intercept], outer, inner.ravel()])

    def solution(self, w: Array, ridge: float, status: str) -> Solution:
        """Undo the standardising, so that the weights suit the data as they were given."""
        model, (x_mean, x_scale, y_mean, y_scale) = self.model, self.scaling
        N = len(x_mean)
        # A constant input teaches nothing, so its slopes are still their random first values.
        constant = np.flatnonzero(np.ptp(self.x, axis=0) < 0.5)  # any other column spans 2 or more
        unused = model.unpack(np.arange(len(w)), N)[1][:, 1 + constant].astype(int).ravel()
        w = w.copy()
        w[unused] = 0

        outer, inner = model.unpack(w, N)
        slopes = inner[:, 1:] / x_scale
        inner = np.column_stack([inner[:, 0] - slopes @ x_mean, slopes])
        raw = np.concatenate([[y_mean + y_scale * outer[0]], y_scale * outer[1:], inner.ravel()])
        trained, (x, y) = Trained(model, w, model.units, self.scaling), self.given
        found = Solution(raw, trained, y, ridge, undetermined=tuple(unused))
        return found._replace(residuals=y - found.predict(x))
