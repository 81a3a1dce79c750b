"""The normal equations: the quick way to least squares, when the columns are far from parallel."""

from typing import NamedTuple

import numpy as np

from .arrays import Array, shifted_blocks


class Gram(NamedTuple):
    """C = Z'Z / P and b = Z't / P, for the columns Z = [1, A - shift] and t = y - y_shift."""

    shift: Array
    y_shift: float
    R: Array  # upper triangular, with R'R = C
    S: Array  # the inverse of R
    b: Array
    y_square: float  # t't / P
    inflation: float  # the largest variance inflation factor: the normal equations lose this factor
    centred: bool  # whether every shift is small beside its column's spread


def _moments(A: Array, shift: Array, t: Array) -> tuple[Array, Array, Array]:
    """B'B, 1'B and t'B, for B = A - shift."""
    N, ones = A.shape[1], np.ones(0)
    products, sums, cross = np.zeros((N, N)), np.zeros(N), np.zeros(N)
    for rows, B in shifted_blocks(A, shift):
        ones = ones if len(ones) == len(B) else np.ones(len(B))
        products += B.T.dot(B)
        sums += ones.dot(B)
        cross += t[rows].dot(B)
    return products, sums, cross


def _triangular_inverse(R: Array) -> Array:
    """Invert an upper triangular matrix by halves. numpy's `inv` would work on the zeros too."""
    if len(R) <= 32:
        return np.linalg.inv(R)
    S, k = np.zeros(R.shape), len(R) // 2
    S[:k, :k], S[k:, k:] = _triangular_inverse(R[:k, :k]), _triangular_inverse(R[k:, k:])
    S[:k, k:] = -S[:k, :k] @ R[:k, k:] @ S[k:, k:]
    return S


def gram(A: Array, y: Array, intercepts: int, penalty: Array | None = None) -> Gram | None:
    """Factor C, plus penalty'penalty if given. Return None if the data's scale or rank forbids it.

    `intercepts` is 1 or 0. With none, Z has no ones, and nothing is shifted.
    """
    P, n = len(y), intercepts + A.shape[1]
    if n > P:
        return None
    # Shift by the mean of a sample of rows. Each column's miss adds to the inflation, so more
    # columns need more rows.
    every = P // max(64, 2 * n) + 1
    shares = np.full(len(y[::every]), intercepts / len(y[::every]))
    shift, y_shift = shares.dot(A[::every]), float(shares.dot(y[::every]))
    t = y - y_shift
    products, sums, cross = _moments(A, shift, t)
    G = np.zeros((n + 1, n + 1))  # the lower half of [Z t]'[Z t], which is all that is read
    G[intercepts:n, intercepts:n], G[n, intercepts:n], G[n, n] = products, cross, t.dot(t)
    if intercepts:
        G[0, 0], G[1:n, 0], G[n, 0] = P, sums, t.sum()
    G /= P
    squares = G.diagonal().tolist()
    if not all(1e-200 < square < 1e200 for square in squares):
        return None
    offset = max(
        [s * s / q for s, q in zip(shift.tolist(), squares[intercepts:n], strict=True)] or [0]
    )
    if offset > 1e20:  # a column may be constant but for rounding
        return None
    C = G[:n, :n] if penalty is None else G[:n, :n] + penalty.T @ penalty
    try:
        R = np.linalg.cholesky(C).T
        S = _triangular_inverse(R)
    except np.linalg.LinAlgError:
        return None
    inflation = float((np.vecdot(S, S) * C.diagonal()).max())
    return Gram(shift, y_shift, R, S, G[n, :n], squares[n], inflation, offset < 16)


def shifted_product(A: Array, v: Array, shift: Array, centred: bool) -> Array:
    """Z v, without a copy of A. Shifting first keeps the digits that an offset would cancel."""
    intercepts = len(v) - A.shape[1]
    slopes, constant = v[intercepts:], v[0] if intercepts else 0
    if centred:
        # `dot` is quicker than `@` on one column, but would copy an array that has gaps.
        result: Array = A.dot(slopes) if A.flags.forc else A @ slopes
        constant -= shift.dot(slopes)
    else:
        result = np.concatenate([B.dot(slopes) for _, B in shifted_blocks(A, shift)])
    result += constant
    return result
