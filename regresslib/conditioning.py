"""Standardise the inputs, and estimate the Lipschitz constant L that limits the step."""

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics.arrays import EPS, norm, power_of_two


def standardise(x: ArrayLike) -> tuple[Array, Array, Array]:
    """Return z = (x - mean) / scale, with the mean and the scale of each column.

    The scale is the standard deviation, dividing by P. A constant column gets a scale of 1, and
    becomes zeros. z has the shape of x. Treat new points with the same mean and scale.

    >>> z, mean, scale = standardise([[10, 7], [30, 7]])
    >>> z
    array([[-1.,  0.],
           [ 1.,  0.]])
    >>> mean, scale
    (array([20.,  7.]), array([10.,  1.]))
    """
    x = np.atleast_1d(inputs.read(x, "x").values)
    size = power_of_two(np.abs(x).max(axis=0))  # keeps the sums from overflowing
    mean = size * (x[0] / size + np.mean(x / size - x[0] / size, axis=0))
    scale = norm(x - mean) / np.sqrt(len(x))
    scale = np.where(scale > EPS * np.abs(mean), scale, 1)[()]  # less is only rounding
    return (x - mean) / scale, mean, scale


def power_method(A: ArrayLike, iterations: int = 100, seed: int = 0) -> float:
    """Estimate the largest eigenvalue of a positive semidefinite matrix A, from below.

    From a random v, repeat v <- Av / ||Av||, then return v'Av.

    >>> round(power_method([[2, 1], [1, 2]]), 6)
    3.0
    """
    A = inputs.read(A, "A").values
    if A.ndim != 2 or len(A) != A.shape[1]:
        raise ValueError(f"A must be square, such as a Hessian, but has shape {A.shape}.")
    if np.abs(A - A.T).max() > 1e-8 * np.abs(A).max():
        raise ValueError("A must be symmetric, such as a Hessian.")
    v = np.random.default_rng(inputs.whole(seed, "seed", 0)).normal(size=len(A))
    v /= norm(v)
    for _ in range(inputs.whole(iterations, "iterations", 0, inputs.MAX_ITERATIONS)):
        Av = A @ v
        if not Av.any():
            break
        v = Av / norm(Av)
    estimate = float(v @ A @ v)
    if estimate < -1e-8 * np.abs(A).max():
        raise ValueError("A must be positive semidefinite, but has a negative eigenvalue.")
    return estimate


def trace_bound(X: ArrayLike) -> float:
    """The cheap bound L <= 2 tr C = (2/P) Σ X_pj², for a feature matrix X with its ones.

    >>> trace_bound([[1, 0], [1, 2]])
    6.0
    """
    X = np.atleast_1d(inputs.read(X, "X").values)
    return 2 * float(np.vdot(X, X)) / len(X)
