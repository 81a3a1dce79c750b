"""Find the best weights of a model that is linear in them, to as many digits as the data allow.

1. Choose columns that are far from parallel (columns.py), and roughly centre them.
2. Solve the normal equations (gram.py) if that is safe. If not, use QR (qr.py).
3. Estimate the digits lost. If they matter and the data are small, polish the weights: correct
   them from residuals that are worked out to 50 digits. This is called iterative refinement.
"""

import decimal
import math
from typing import Any, NamedTuple

import numpy as np

from .arrays import EPS, Array, blocks, length, norm, shifted_blocks
from .columns import Columns, decimals
from .gram import gram, shifted_product
from .qr import householder
from .solution import Solution
from .wide import is_wide, solve_wide

MAX_INFLATION = 1e7  # beyond this, one correction cannot repair the normal equations
POLISH_LIMIT = 50_000  # numbers in the feature matrix: polishing takes about 2 µs for each


class Estimate(NamedTuple):
    """Weights v that predict y - y_shift from the columns Z = [1, A - shift]."""

    v: Array
    shift: Array
    y_shift: float
    S: Array  # S S' is the inverse of Z'Z / P, with any penalty added, so far as it has one
    rank: int
    error: float  # roughly, rounding has moved v by S times a vector of this length
    centred: bool = False  # whether every shift is small beside its column's spread
    undetermined: tuple[int, ...] = ()
    null: Array | None = None  # adding any of these columns to v changes no fitted value


class Predictor(NamedTuple):
    """Works in the solver's own columns, and so stays accurate where the weights would cancel."""

    columns: Columns
    found: Estimate
    P: int

    @property
    def width(self) -> int:
        return self.columns.width

    def predict(self, x: Array) -> Array:
        self.columns.require_unchanged()
        found = self.found
        predictions = shifted_product(self.columns.at(x), found.v, found.shift, found.centred)
        predictions += found.y_shift
        return predictions

    def leverage(self, x: Array) -> Array:
        found = self.found
        Z = np.ones((len(x), len(found.v)))
        Z[:, len(found.v) - len(found.shift) :] = self.columns.at(x) - found.shift
        h = np.square(Z @ found.S).sum(axis=1) / self.P
        if found.null is not None:
            h[np.abs(Z @ found.null).max(axis=1) > 1e-6] = np.nan
        return np.asarray(h)


def solve(model: Any, x: Array, y: Array, ridge: float = 0.0, polish: bool = True) -> Solution:
    """Minimise the mean squared error plus ridge * ||w without its intercept||²."""
    P, n, intercepts = len(y), model.size(x.shape[1]), int(model.intercept)
    with np.errstate(all="ignore"):
        if is_wide(P, n) and (wide := solve_wide(model._own_columns(x), y, intercepts, ridge)):
            return wide
        columns = model._best_columns(x)
        A = columns.A
        penalty = math.sqrt(ridge) * columns.convert(np.eye(n))[intercepts:] if ridge else None
        found = _normal_equations(A, y, intercepts, penalty) or _by_qr(
            A, y, intercepts, penalty, columns
        )

        both = np.concatenate([found.v[:, None], found.S], axis=1)
        both = _own_weights(both, found, columns, found.y_shift)
        w, spreads = both[:, 0].copy(), np.hypot.reduce(both[:, 1:], axis=1, initial=0)
        terms = np.abs(found.v)
        if intercepts:
            terms[0] += np.abs(found.shift).dot(terms[1:]) + abs(found.y_shift)
        rounding = found.error * spreads + EPS * columns.convert(terms, sizes=True)

        # Small problems get 13 digits in every weight. Polishing a larger one takes longer, so it
        # is done only if more digits have been lost.
        work = P * n + n * n
        tolerance = 1e-13 * max(1, work / 1000) ** 2
        if polish and work <= POLISH_LIMIT and not (rounding <= tolerance * np.abs(w)).all():
            w, found, residuals = _polish(x, y, intercepts, ridge, columns, found)
        else:
            residuals = _residuals(A, y, found)
        in_range = columns.in_range(w)

    del columns.A  # so that the fit does not keep the data in memory
    about_weights = None if ridge else spreads / P**0.5, rounding, found.undetermined, in_range
    predictor = Predictor(columns, found, P)
    return Solution(
        w, predictor, residuals, ridge, found.rank, *about_weights, centred_r2=bool(intercepts)
    )


def _normal_equations(
    A: Array, y: Array, intercepts: int, penalty: Array | None
) -> Estimate | None:
    """Solve Z'Z v = Z'y, or return None if that would not be accurate."""
    g = gram(A, y, intercepts, penalty)
    if g is None or not g.inflation < MAX_INFLATION:
        return None
    error = 2 * EPS * math.sqrt(g.inflation * g.y_square)
    found = Estimate(g.S.dot(g.b.dot(g.S)), g.shift, g.y_shift, g.S, len(g.b), error, g.centred)
    if g.inflation > 4:  # forming Z'Z lost digits, and one Newton step recovers them
        r = _residuals(A, y, found)
        Zr = np.append(r.sum(), sum(r[rows] @ B for rows, B in shifted_blocks(A, g.shift)))
        downhill = Zr[1 - intercepts :] / len(y)
        if penalty is not None:
            downhill -= penalty @ found.v @ penalty
        found = found._replace(v=found.v + g.S @ (downhill @ g.S))
    return found


def _by_qr(
    A: Array, y: Array, intercepts: int, penalty: Array | None, columns: Columns
) -> Estimate:
    """Solve by QR, which copes with any scale and with columns that depend on one another."""
    factor = householder(A, y, intercepts, columns.column_error)
    U, S, null = factor.directions
    (n, rank), Rz = S.shape, U.T @ factor.R
    scale, y_scale = np.append(np.ones(intercepts), factor.scale[:-1]), factor.scale[-1]
    ratios = y_scale / scale[intercepts:][Rz[:, intercepts:n].any(axis=0)]
    if not ((ratios > 1e-300) & (ratios < 1e300)).all() and np.ptp(y):
        raise ValueError("The weights are beyond the range of floats. Change the units of x or y.")
    if penalty is not None:
        if not np.isfinite(penalty / scale).all():
            raise ValueError("The ridge penalty overflows in these units. Standardise x first.")
        Rz = np.vstack([Rz, np.column_stack([penalty / scale, np.zeros(len(penalty))])])
        large_first = np.argsort(-np.abs(Rz[:, :n]).max(axis=1))  # so that small rows keep digits
        Rz = np.asarray(np.linalg.qr(Rz[large_first], mode="r"))[:n]
        S, null = np.linalg.inv(Rz[:, :n]), null[:, :0]
    v = S @ Rz[:, n]
    growth = float((norm(S.T) * norm(Rz[:, :n])).max())
    misfit = length(factor.R[:, n] - factor.R[:, :n] @ v)
    error = 4 * EPS * (length(v * norm(Rz[:, :n])) + growth * misfit) * y_scale
    shift, y_shift = factor.shift[:-1], float(factor.shift[-1])
    found = Estimate(v * (y_scale / scale), shift, y_shift, S / scale[:, None], rank, error)
    if null.size:  # a weight is undetermined if some direction in `null` changes it
        T = _own_weights(np.diag(1 / scale), found, columns)
        null = null / norm(null)
        moved = np.flatnonzero(np.abs(T @ null).max(axis=1) > 1e-7 * norm(T.T))
        found = found._replace(undetermined=tuple(moved.tolist()), null=null / scale[:, None])
    return found


def _polish(
    x: Array, y: Array, intercepts: int, ridge: float, columns: Columns, found: Estimate
) -> tuple[Array, Estimate, Array]:
    """Take Newton steps with a 50-digit gradient. Return the weights, estimate and residuals."""
    with decimal.localcontext(decimal.Context(prec=50, traps=[])):
        precise = found._replace(shift=decimals(found.shift))
        Z = np.ones((len(y), len(found.v)), dtype=object)
        Z[:, intercepts:] = columns.at(x, precise=True) - precise.shift
        v, S, y_shift = decimals(found.v), decimals(found.S), decimal.Decimal(found.y_shift)
        target = decimals(y) - y_shift
        T = columns.convert(np.eye(len(v), dtype=object))[intercepts:] if ridge else None
        best, least = (v, target), decimal.Decimal("Infinity")
        for _ in range(8):
            r = target - Z @ v
            downhill = r @ Z / len(y)
            if T is not None:
                downhill -= decimal.Decimal(ridge) * (T @ v @ T)
            step = downhill @ S
            if not (size := abs(step).max(initial=0)) < least:
                break
            best, least = (v, r), size
            if size <= 1e-11 * found.error:
                break
            v = v + S @ step
        v, r = best
        w = _own_weights(v[:, None].copy(), precise, columns, y_shift)[:, 0]
        return w.astype(float), found._replace(v=v.astype(float)), r.astype(float)


def _own_weights(V: Any, found: Estimate, columns: Columns, y_shift: Any = 0) -> Any:
    """Undo the shifts in V, in place, and convert it. `y_shift` applies to its first column."""
    if len(V) > len(found.shift):
        V[0] -= found.shift.dot(V[1:])
        V[0, 0] += y_shift
    return columns.convert(V)


def _residuals(A: Array, y: Array, found: Estimate) -> Array:
    r = shifted_product(A, found.v, found.shift, found.centred)
    for rows in blocks(len(y), 1):  # a second array as long as y would take longer to allocate
        np.subtract(y[rows] - found.y_shift, r[rows], out=r[rows])
    return r
