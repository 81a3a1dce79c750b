"""The normal equations: the quick way to least squares, when the columns are far from parallel."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import BLOCK, Array, blocks, shifted_blocks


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
    N = A.shape[1]
    # BLAS works on four columns at a time, and three left over are slower than four.
    if N % 4 == 3 and 4 < N < 30 and A.size > BLOCK and A.flags.c_contiguous:
        return _moments_with_t_beside(A, shift, t)
    ones = np.ones(len(t))
    totals: Any = None
    for rows, B in shifted_blocks(A, shift):
        parts = B.T.dot(B), ones[rows].dot(B), t[rows].dot(B)
        totals = parts if totals is None else tuple(map(np.add, totals, parts))
    return totals[0], totals[1], totals[2]


def _moments_with_t_beside(A: Array, shift: Array, t: Array) -> tuple[Array, Array, Array]:
    """The same, from the products of [B t]."""
    (P, N), ones = A.shape, np.ones(len(t))
    pieces = blocks(P, N + 1, 2 * BLOCK)
    row = f"V{N * A.itemsize}"  # numpy copies a short row faster as one item
    buffer, tiled = np.zeros((2, pieces[0].stop, N + 1))
    tiled[:, :N] = shift
    products, sums = np.zeros((N + 1, N + 1)), np.zeros(N + 1)
    for rows in pieces:
        B = buffer[: len(t[rows])]
        B[:, :N].view(row)[:], B[:, N] = A[rows].view(row), t[rows]
        B -= tiled[: len(B)]
        products += B.T.dot(B)
        sums += ones[rows].dot(B)
    return products[:N, :N], sums[:N], products[N, :N]


def gram(A: Array, y: Array, intercepts: int, penalty: Array | None = None) -> Gram | None:
    """Factor C, plus penalty'penalty if given. Return None if the data's scale or rank forbids it.

    `intercepts` is 1 or 0. With none, Z has no ones, and nothing is shifted.
    """
    P, n = len(y), intercepts + A.shape[1]
    if n > P:
        return None
    every = P // 64 + 1  # the mean of a few rows is near enough to the middle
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
        S = np.linalg.inv(R)
    except np.linalg.LinAlgError:
        return None
    inflation = float((np.vecdot(S, S) * C.diagonal()).max())
    return Gram(shift, y_shift, R, S, G[n, :n], squares[n], inflation, offset < 16)


def shifted_product(A: Array, v: Array, shift: Array, centred: bool) -> Array:
    """Z v, without a copy of A. Shifting first keeps the digits that an offset would cancel."""
    intercepts = len(v) - A.shape[1]
    slopes, constant = v[intercepts:], v[0] if intercepts else 0
    if centred:
        result: Array = A @ slopes
        constant -= shift.dot(slopes)
    else:
        result = np.concatenate([B @ slopes for _, B in shifted_blocks(A, shift)])
    result += constant
    return result
