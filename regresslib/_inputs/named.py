"""An array that remembers the names of its columns, so that they can reach axes and tables."""

from typing import Any

import numpy as np

from .cells import Array


class Named(np.ndarray[Any, np.dtype[np.float64]]):
    """A numpy array with `names`. Picking rows or columns keeps them; arithmetic drops them.

    >>> x = named(np.array([[1.0, 2.0], [3.0, 4.0]]), ["a", "b"])
    >>> x[:1].names, x[:, 1].names, hasattr(np.log(x), "names")
    (['a', 'b'], ['b'], False)
    """

    names: list[str] | None = None

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        if self.names is None or np.ndim(part) == 0:
            return part
        # Index a table of column numbers in the same way, to see where each entry came from.
        columns = np.broadcast_to(np.arange(len(self.names)), self.shape)[key]
        if part.size == 0 or part.ndim > 2 or (columns != columns[0]).any():
            return part
        return named(part, [self.names[j] for j in np.atleast_1d(columns[0])])

    def __array_ufunc__(self, *call: Any, **options: Any) -> Any:
        ufunc, method, *inputs = call
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        return getattr(ufunc, method)(*map(_plain, inputs), **options)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class Fitted(Named):
    """A fit's weights. They carry their columns' names, and a `refusal` if they are unusable."""

    columns_fitted: list[str] | None = None
    refusal = ""
    predict: Any = None  # for a panel, which can then still draw the true curve


class Label(str):
    """A data set's name for a column, with its units. The table knows it by a `short` one."""

    short = ""


def fitted(values: Array, columns: list[str] | None, refusal: str, predict: Any) -> Array:
    """A read-only view of weights: a change to them could not reach the fit's predictions."""
    result: Any = values.view()
    if refusal or len(columns or []) > 1:
        result = values.view(Fitted)
        result.columns_fitted, result.refusal = columns, refusal
        result.predict = predict if refusal else None
    result.setflags(write=False)
    return result  # type: ignore[no-any-return]


def named(values: Array, names: list[str]) -> Named:
    """View `values` as an array whose columns have these names."""
    result = values.view(Named)
    result.names = names
    return result


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Named) else value
