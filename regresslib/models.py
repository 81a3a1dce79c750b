"""Models: each turns inputs x and weights w into predictions, as `model(x, w)`.

x has a row per point, with shape (P,) for one input and (P, N) for N of them.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement, groupby
from math import comb
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs as inputs
from ._inputs import Array
from ._numerics.columns import Columns, FeatureColumns, ProductColumns
from ._numerics.finite_differences import difference_steps
from ._numerics.training import Training


class Model(ABC):
    """What every model offers. For one of your own, subclass this with `__call__` and `size`.

    The library passes x with shape (P, N). `jacobian` is measured unless you supply it, and
    `start` needs overriding if zero weights are a bad first guess.

    >>> from regresslib import fit
    >>> class Growth(Model):
    ...     def __call__(self, x, w):
    ...         return w[0] * np.exp(w[1] * self.points(x)[:, 0])
    ...     def size(self, N):
    ...         return 2
    >>> fit(Growth(), [0, 1, 2], [3, 6, 12]).weights.round(4)
    array([3.    , 0.6931])
    """

    linear: ClassVar[bool] = False  # in the weights

    @abstractmethod
    def __call__(self, x: ArrayLike, w: ArrayLike) -> Array:
        """The prediction at each point."""

    @abstractmethod
    def size(self, N: int) -> int:
        """The number of weights, given N inputs."""

    def terms(self, names: list[str]) -> list[str]:
        """A name for each weight, given the names of the inputs."""
        return [f"w{j}" for j in range(self.size(len(names)))]

    def start(self, x: ArrayLike, seed: int = 0) -> Array:
        """The weights that an optimiser starts from by default: all zero."""
        return np.zeros(self.size(self.points(x).shape[1]))

    def points(self, x: ArrayLike) -> Array:
        """x as a (P, N) array."""
        return inputs.points(x)

    def jacobian(self, x: ArrayLike, w: ArrayLike) -> Array:
        """J, the derivative of each prediction (a row) by each weight (a column)."""
        x, w = inputs.points_and_weights(self, x, w)
        X = self.prepare(x)
        return central_differences(lambda w: self.forward(X, w), w)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    # The methods that a cost calls. They do not check their arguments, and X comes from `prepare`.

    def prepare(self, x: Array) -> Array:
        """The work on x that does not depend on w, and so is done once."""
        return x

    def forward(self, X: Array, w: Array) -> Array:
        """The predictions."""
        return inputs.returned(self(X.copy(), w.copy()), (len(X),), repr(self))

    def derivatives(self, X: Array, w: Array) -> Array:
        """The Jacobian J."""
        return inputs.returned(self.jacobian(X.copy(), w.copy()), (len(X), len(w)), "jacobian")

    def backpropagate(self, X: Array, y: Array, w: Array) -> tuple[Array, Array]:
        """The errors e = predictions - y, and J'e."""
        e = self.forward(X, w) - y
        return e, self.derivatives(X, w).T @ e

    def curvature(self, X: Array, w: Array, e: Array) -> Array:
        """Σ_p e_p ∇²f(x_p): the part of the cost's Hessian that a linear model lacks."""
        h = difference_steps(lambda w: self.forward(X, w), w, order=2)
        S = central_differences(lambda w: self.derivatives(X, w).T @ e, w, h)
        return (S + S.T) / 2

    # How `fit` trains it, and reports on it.

    _why_flat = "the model is flat there"
    _lists_weights = True
    _default_ridge: ClassVar[float | str] = 0

    def _frozen(self) -> Self:
        """The model as it is now, whatever happens later to variables that it uses."""
        return self

    def _training(self, x: Array, y: Array, auto: bool) -> Training:
        return Training(self, x, y)

    def __init_subclass__(cls) -> None:
        derived = "linear jacobian prepare forward derivatives backpropagate curvature _training"
        inputs.reset_inherited(cls, Model, "__call__", derived)


class FeatureModel(Model):
    """A model that is linear in its weights: it predicts F w, where F holds the features.

    For one of your own, subclass this, or any model below, with `features`.
    """

    linear = True
    intercept: bool = True

    @abstractmethod
    def features(self, x: ArrayLike) -> Array:
        """The matrix F, with a row per point and a column per weight, the ones first."""

    def __call__(self, x: ArrayLike, w: ArrayLike) -> Array:
        x, w = inputs.points_and_weights(self, x, w)
        predictions: Array = self.features(x) @ w
        return predictions

    def jacobian(self, x: ArrayLike, w: ArrayLike) -> Array:
        return inputs.feature_matrix(self, self.points(x))

    def size(self, N: int) -> int:
        with np.errstate(all="ignore"):
            return inputs.weight_count(self, N, np.size(self.features(np.ones((2, N)))) // 2)

    def terms(self, names: list[str]) -> list[str]:
        count = self.size(len(names)) - self.intercept
        return ["intercept"] * self.intercept + [f"f{b + 1}" for b in range(count)]

    def _own_columns(self, x: Array) -> Columns:
        return FeatureColumns(self, x)

    def _best_columns(self, x: Array) -> Columns:
        return self._own_columns(x)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        derived = "size terms _own_columns _best_columns"
        inputs.reset_inherited(cls, FeatureModel, "features", derived)


@dataclass(frozen=True)
class Linear(FeatureModel):
    """A line, plane or hyperplane: w_0 + w_1 x_1 + ... + w_N x_N.

    With `intercept=False` there is no w_0, and the model passes through the origin.

    >>> Linear()([0, 1, 2], [1, 2])
    array([1., 3., 5.])
    """

    intercept: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.intercept, bool | np.bool_):
            raise ValueError(f"intercept must be True or False, but is {self.intercept!r}.")
        object.__setattr__(self, "intercept", bool(self.intercept))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self.intercept else 'intercept=False'})"

    def size(self, N: int) -> int:
        return inputs.weight_count(self, N, N + self.intercept)

    def features(self, x: ArrayLike) -> Array:
        x = self.points(x)
        inputs.table_size(len(x), x.shape[1] + self.intercept, "The features of", self)
        return with_ones(x) if self.intercept else x.copy()

    def terms(self, names: list[str]) -> list[str]:
        return ["intercept"] * self.intercept + list(names)

    def _own_columns(self, x: Array) -> Columns:
        return Columns(self, x)


@dataclass(frozen=True)
class Polynomial(FeatureModel):
    """w_0 + w_1 x + ... + w_D x^D, and with N inputs every monomial up to total degree D.

    >>> Polynomial(2).terms(["a", "b"])
    ['intercept', 'a', 'b', 'a^2', 'a * b', 'b^2']
    >>> Polynomial(2).features([[2, 3]])
    array([[1., 2., 3., 4., 6., 9.]])
    """

    degree: int

    def __post_init__(self) -> None:
        degree = inputs.whole(self.degree, "degree", 0, inputs.MAX_DEGREE)
        object.__setattr__(self, "degree", degree)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.degree})"

    def size(self, N: int) -> int:
        return inputs.weight_count(self, N, comb(N + self.degree, self.degree))

    def monomials(self, N: int) -> list[tuple[int, ...]]:
        """Each monomial as the inputs that it multiplies: (0, 0, 1) is x_1 x_1 x_2."""
        Polynomial.size(self, N)  # refuses too many
        degrees = range(self.degree + 1)
        return [m for d in degrees for m in combinations_with_replacement(range(N), d)]

    def features(self, x: ArrayLike) -> Array:
        x = self.points(x)
        column = {m: j for j, m in enumerate(self.monomials(x.shape[1]))}
        F = blank_features(self, x, len(column))
        with np.errstate(over="ignore", invalid="ignore"):
            for m in list(column)[1:]:  # each monomial is an earlier one times one input
                np.multiply(F[:, column[m[:-1]]], x[:, m[-1]], out=F[:, column[m]])
        if not np.isfinite(F).all():
            raise ValueError(f"The powers of x in {self!r} overflow. Standardise x first.")
        return F

    def terms(self, names: list[str]) -> list[str]:
        def write(m: tuple[int, ...]) -> str:
            powers = [(names[j], len(list(run))) for j, run in groupby(m)]
            return " * ".join(name if k == 1 else f"{name}^{k}" for name, k in powers)

        return [write(m) or "intercept" for m in self.monomials(len(names))]

    def _best_columns(self, x: Array) -> Columns:
        return ProductColumns(self, x)  # powers are nearly parallel, so `fit` uses other columns


class Basis(FeatureModel):
    """w_0 + w_1 f_1(x) + ... + w_B f_B(x), for functions of your own.

    Each function gets all the points at once, with shape (P,) for one input and (P, N) for more,
    and returns P values. A fit or a cost keeps the values that the functions' variables had when it
    was made. A function such as x - x.min(), which looks at all the points, is refused at new
    points that would change its values at the fitted ones.

    >>> Basis(np.sqrt, lambda x: x > 5).features([4, 9])
    array([[1., 2., 0.],
           [1., 3., 1.]])
    """

    def __init__(self, *functions: Callable[[Any], ArrayLike]) -> None:
        if not all(map(callable, functions)):
            raise TypeError("Basis takes functions, as in Basis(np.sin, np.cos) or Basis(*a_list).")
        own = [getattr(f, "__name__", "") for f in functions]
        usable = [name.isidentifier() and own.count(name) == 1 for name in own]
        self.functions = functions
        self._names = [name if usable[b] else f"f{b + 1}" for b, name in enumerate(own)]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._names)})"

    def size(self, N: int) -> int:
        return inputs.weight_count(self, N, len(self.functions) + 1)

    def features(self, x: ArrayLike) -> Array:
        x = self.points(x)
        F = blank_features(self, x, len(self.functions) + 1)
        for b, (f, name) in enumerate(zip(self.functions, self._names, strict=True), 1):
            F[:, b] = inputs.feature(f, x, name)
        return F

    def terms(self, names: list[str]) -> list[str]:
        return ["intercept", *self._names]

    def _frozen(self) -> Self:
        frozen = copy.copy(self)
        frozen.functions = tuple(map(inputs.freeze, self.functions))
        return frozen


def with_ones(x: Array) -> Array:
    """Put a column of ones in front of x."""
    X = np.ones((len(x), x.shape[1] + 1))
    X[:, 1:] = x
    return X


def blank_features(model: Model, x: Array, columns: int) -> Array:
    """A table of ones with a row per point, to be filled in, unless it would be too large."""
    inputs.table_size(len(x), columns, "The features of", model)
    return np.ones((len(x), columns), order="F")


def central_differences(f: Callable[[Array], Any], w: Array, h: Array | None = None) -> Array:
    """The derivative of f by each weight j: (f(w + h u_j) - f(w - h u_j)) / 2h, a column each."""
    h = difference_steps(f, w) / 16 if h is None else h
    rises = [f(w + d) - f(w - d) for d in np.diag(h)]
    run = (w + h) - (w - h)  # 2h, as it comes out after rounding
    slopes: Array = np.array(rises).T / run
    return slopes


def require_model(model: object) -> Model:
    """Catch a model that is missing, or that lacks its brackets."""
    if not isinstance(model, Model):
        given = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise TypeError(f"model must be a model such as Linear() or Polynomial(2), not {given}.")
    return model
