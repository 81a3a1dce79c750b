"""More weights than points: work with the P x P matrix AA', and never the n x n matrix A'A."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .arrays import EPS, Array
from .columns import Columns
from .gram import shifted_product
from .solution import Solution


@dataclass(frozen=True)
class WidePredictor:
    columns: Columns
    means: Array
    level: float
    slopes: Array
    width: int

    def predict(self, x: Array) -> Array:
        self.columns.require_unchanged()
        A = self.columns.at(x)
        return shifted_product(A, self.slopes, self.means, centred=False) + self.level


def is_wide(P: int, n: int) -> bool:
    """Whether n weights on P points need this module. For small n, QR gets more digits."""
    return n > max(P, 150)


def has_independent_rows(A: Array) -> bool:
    """A quick test, which may miss rows that are only just independent."""
    K = A @ A.T
    try:
        np.linalg.cholesky(K - 1e-8 * K.trace() * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return bool(np.isfinite(K).all())


def spectrum(Z: Array, floor: float, centred: bool) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of ZZ', leaving out eigenvalues that are zero.

    An eigenvalue need not be accurate if it is far below `floor`.
    """
    P, n = Z.shape
    if n > P:
        K = Z @ Z.T
        # Centring gives K an eigenvalue of zero, along the vector of ones. Adding a constant to
        # every entry makes that eigenvalue the largest, so that it can be found and dropped.
        d, U = np.linalg.eigh(K + centred * (2 * K.trace() + 1e-300) / P)
        if d[-1] < 1e8 * (d[0] + floor):
            return np.maximum(d[: P - centred], 0), U[:, : P - centred]
    U, s, _ = np.linalg.svd(
        np.transpose(np.linalg.qr(Z.T, mode="r")) if n > P else Z, full_matrices=False
    )
    kept = s > 4 * EPS * np.sqrt(max(n, P)) * s.max(initial=0)
    return s[kept] ** 2, U[:, kept]


def _by_eigenvectors(U: Array, d: Array, b: Array) -> Array:
    return np.asarray(U @ (b @ U / d))


def solve_wide(columns: Columns, y: Array, intercepts: int, ridge: float) -> Solution | None:
    """w = A'(AA' + P ridge I)⁻¹y, or None if the columns would make that inaccurate."""
    A, P = columns.A, len(y)
    means, level = intercepts * A.mean(axis=0), intercepts * float(y.mean())
    Z = A - means
    squares = np.einsum("pj,pj->j", Z, Z)
    if not 1e-200 < squares.max() < min(1e200, 1e20 * P * ridge or np.inf):
        return None
    varies = squares > P * (4 * EPS * means) ** 2
    scale = np.where(varies, 1 if ridge else np.sqrt(squares), np.inf)
    if not ridge or not varies.all():
        Z /= scale
    d: Array
    divide: Any
    if squares.sum() < 1e8 * P * ridge:  # the penalty alone keeps the equations well conditioned
        d, divide = np.empty(0), partial(np.linalg.solve, Z @ Z.T + P * ridge * np.eye(P))
    else:
        d, U = spectrum(Z, P * ridge, bool(intercepts))
        if not d.size or d.max() > 1e11 * (d.min() + P * ridge):
            return None
        divide = partial(_by_eigenvectors, U, d + P * ridge)
    v, dual = np.zeros(A.shape[1]), np.zeros(P)
    for _ in range(2):  # forming ZZ' lost digits, and the second pass recovers them
        dual += (change := divide(y - level - Z @ v - P * ridge * dual))
        v += change @ Z
    residuals, slopes = y - level - Z @ v, v / scale
    undetermined: tuple[int, ...] = ()
    if not ridge:  # a weight is fixed only if its own direction lies in the span of the rows
        V = (U / np.sqrt(d)).T @ Z
        probes = np.einsum("kj,kj->j", V, V), means / scale
        open_intercept = np.abs(probes[1] - V @ probes[1] @ V).max() > 1e-9 or means[~varies].any()
        flags = np.append([open_intercept] * intercepts, probes[0] < 1 - 1e-9)
        undetermined = tuple(np.flatnonzero(flags).tolist())
    del columns.A
    w = np.append([level - means @ slopes] * intercepts, slopes)
    predictor = WidePredictor(columns, means, level, slopes, columns.width)
    about: dict[str, Any] = {"rank": len(d) + intercepts, "undetermined": undetermined}
    about["rounding"] = EPS * np.append(
        [np.abs(means) @ np.abs(slopes)] * intercepts, np.abs(slopes)
    )
    return Solution(w, predictor, residuals, ridge, **about, centred_r2=bool(intercepts))
