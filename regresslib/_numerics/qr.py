"""The QR factorisation, whose small triangular factor R holds all that least squares needs.

If [F y] = QR, then ||Fw - y|| = ||R (w, -1)||, because Q preserves lengths. R has at most one
more row than there are weights, however many points there are.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import BLOCK, EPS, Array, blocks, length, norm, power_of_two
from .gram import gram, shifted_product


@dataclass
class RFactor:
    """The factor R of [1, A, y] / √P, once `shift` is taken from [A, y] and `scale` divides it.

    `intercepts` is 1 or 0. With none, there are no ones, and no shifts. `column_error` is any
    further rounding error known to be in A's columns, as a multiple of EPS times their spread.
    """

    R: Array
    intercepts: int
    shift: Array
    scale: Array
    column_error: Array | float = 0

    def unscaled(self) -> Array:
        """The factor R of [1, A, y] / √P itself. The shifts change only its top row."""
        R = self.R.copy()
        R[:, self.intercepts :] *= self.scale
        R[0, self.intercepts :] += R[0, 0] * self.shift
        return R

    @cached_property
    def directions(self) -> tuple[Array, Array, Array]:
        """Split the weights into directions that the data determine and ones that they do not.

        Returns (U, S, null). The best weights are S U' R[:, -1], the columns of U are orthonormal,
        and adding any mix of null's columns changes no prediction. A direction is undetermined
        when it moves the predictions by no more than the rounding error in the columns.
        """
        intercepts, n = self.intercepts, self.R.shape[1] - 1
        centred = self.R[intercepts:, intercepts:n]
        spread = norm(centred)
        size = np.abs(self.shift[:-1]) / self.scale[:-1]
        noise = EPS * np.maximum((16 * np.sqrt(n) + self.column_error) * spread, size)
        varies = spread > noise  # any other column is constant, so its weight is undetermined
        left, values, right = np.linalg.svd(centred[:, varies] / noise[varies])
        rank = intercepts + int(np.sum(values > 1))
        if rank == n:
            return np.eye(len(self.R), n), np.linalg.inv(self.R[:n, :n]), np.empty((n, 0))
        U, V, count = np.eye(len(self.R)), np.eye(n), int(varies.sum())
        U[intercepts:, intercepts:] = left
        slopes = V[intercepts:, intercepts:]
        slopes[:] = 0
        slopes[varies, :count] = right.T / noise[varies, None]
        slopes[~varies, count:] = np.eye(len(varies) - count)
        determined, free = slopes[:, : rank - intercepts], slopes[:, rank - intercepts : count]
        determined /= values[: rank - intercepts]
        if free.size:  # of the equal fits, take the shortest once the columns have one spread
            Q = np.linalg.qr(spread[:, None] * free)[0]
            excess = Q @ (Q.T @ (spread[:, None] * determined))
            determined[varies] -= excess[varies] / spread[varies, None]
        if intercepts:
            V[0, 1:] = -self.R[0, 1:n] @ V[1:, 1:]
            V[0] /= self.R[0, 0]
        return U[:, :rank], V[:, :rank], V[:, rank:]

    def lowest_cost(self) -> float:
        """The least mean squared error that any weights reach."""
        U, z = self.directions[0], self.R[:, -1]
        return float((norm(z - U @ (U.T @ z)) * self.scale[-1]) ** 2)


def r_factor(A: Array, y: Array, intercepts: int) -> RFactor:
    """R, by Cholesky if the data are large and that loses almost nothing, and else by QR."""
    with np.errstate(all="ignore"):
        found = gram(A, y, intercepts) if A.size > BLOCK else None
    if found is None or not found.inflation < 100:
        return householder(A, y, intercepts)
    R = np.pad(found.R, (0, 1))
    R[:-1, -1] = found.b @ found.S
    # R's last entry is the least root mean square error. Cholesky would find it as the difference
    # of two nearly equal numbers, so it is measured from the residuals.
    best = shifted_product(A, found.S @ R[:-1, -1], found.shift, found.centred)
    R[-1, -1] = length(y - found.y_shift - best) / np.sqrt(len(y))
    return RFactor(R, intercepts, np.append(found.shift, found.y_shift), np.ones(A.shape[1] + 1))


def householder(A: Array, y: Array, intercepts: int, column_error: Array | float = 0) -> RFactor:
    """R by Householder reflections, taking in a block of rows at a time."""
    # numpy finds a column's extremes far quicker when the column is contiguous.
    columns = (np.asfortranarray(A[rows]) for rows in blocks(*A.shape))
    ends = np.vstack([[B.min(axis=0), B.max(axis=0)] for B in columns])
    low, high = np.append(ends.min(axis=0), y.min()), np.append(ends.max(axis=0), y.max())
    shift = intercepts * (low + (high / 2 - low / 2))
    reach = np.maximum(high - shift, shift - low)
    scale = power_of_two(np.where(reach > 0, reach, np.abs(high)))
    width = intercepts + len(low)
    R: Array = np.empty((0, width))
    for rows in blocks(len(y), width, 64 * BLOCK):  # LAPACK is quicker on tall blocks
        M = np.ones((len(R) + len(y[rows]), width), order="F")
        M[: len(R)] = R
        new = M[len(R) :, intercepts:]
        new[:, :-1], new[:, -1] = A[rows], y[rows]
        new -= shift
        new /= scale
        R = np.asarray(np.linalg.qr(M, mode="r"))
    return RFactor(R / np.sqrt(len(y)), intercepts, shift, scale, column_error)


def shortest_solution(A: Array, b: Array) -> Array:
    """Minimise ||Ad - b||, judging rank with all columns scaled to one length."""
    lengths = norm(A)
    lengths[lengths == 0] = 1
    d: Array = np.linalg.lstsq(A / lengths, b, rcond=8 * EPS * np.sqrt(len(lengths)))[0] / lengths
    return d
