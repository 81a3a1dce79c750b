"""Least squares in exact rational arithmetic, to test against."""

import itertools
import math
from fractions import Fraction

import numpy as np

rational = np.frompyfunc(Fraction, 1, 1)


def monomials(x, degree):
    """Every monomial of the columns of x, lowest degree first."""
    rows = rational(np.asarray(x, dtype=float).reshape(len(x), -1))
    choose = itertools.combinations_with_replacement
    return np.array(
        [
            [math.prod(m, start=Fraction(1)) for d in range(degree + 1) for m in choose(row, d)]
            for row in rows
        ]
    )


def divide(A, B):
    """A⁻¹B, by Gauss-Jordan elimination on a positive definite matrix."""
    n = len(A)
    M = np.column_stack([A, B])
    for j in range(n):
        M[j] /= M[j, j]
        for i in range(n):
            if i != j:
                M[i] -= M[i, j] * M[j]
    return M[:, n:]


def solve(F, y, ridge=0, free=1):
    """The weights that minimise the mean squared error plus ridge * ||w[free:]||²."""
    penalty = rational(np.diag([0.0] * free + [float(ridge)] * (F.shape[1] - free)))
    return divide(F.T @ F + len(y) * penalty, rational(y) @ F)[:, 0]


def wide_predictions(x, y, ridge, intercept):
    """Ridge's predictions at every row of x, once it is fitted to the first len(y) of them.

    For centred rows Z, the slopes are Z'(ZZ' + P ridge I)⁻¹y, which needs only a P x P solve.
    """
    P, scale = len(y), 2 ** (53 - int(np.frexp(x)[1].min()))
    Z = np.frompyfunc(int, 1, 1)(x * float(scale))  # whole numbers are quicker than fractions
    Z = P * Z - intercept * Z[:P].sum(axis=0)
    K, level = Z @ Z[:P].T / Fraction(P * scale) ** 2, intercept * rational(y).sum() / P
    shares = divide(K[:P] + P * rational(ridge * np.eye(P)), rational(y) - level)[:, 0]
    return (level + K @ shares).astype(float)


def mse(F, y, w):
    r = F @ rational(w) - rational(y)
    return r @ r / len(y)


def std_errors(F, y):
    P, n = F.shape
    inverse = divide(F.T @ F, rational(np.eye(n)))
    variances = inverse.diagonal() * mse(F, y, solve(F, y)) * P / (P - n)
    return np.sqrt(variances.astype(float))
