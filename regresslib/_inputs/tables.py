"""Turn what people pass as x, y and w into arrays of floats, or say exactly what is wrong.

Nothing here imports pandas: its objects are recognised by what they offer.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .cells import Array, floats, require_finite
from .named import Named
from .settings import plural


class Table(NamedTuple):
    """Numbers, with the column names and row labels that they came with, if any."""

    values: Array
    names: list[str] | None = None
    index: Any = None


class Data(NamedTuple):
    """Checked data: x is (P, N) and y is (P,). They may share memory with the caller's."""

    x: Array
    y: Array
    x_names: list[str]
    y_name: str
    keys: list[str] | None  # the column labels that came with x, if any
    rows: Any = None  # and the row labels


def read(given: Any, name: str, why: str = "") -> Table:
    """Read finite numbers, in any shape, from a list, an array or a table."""
    if type(given) is np.ndarray and not given.dtype.names:
        table = Table(floats(given, name))
    elif isinstance(given, Mapping) or hasattr(given, "columns") or _fields(given):
        table = _read_columns(given, name)
    elif isinstance(given, Named):
        table = Table(np.asarray(given), given.names)
    elif isinstance(given, np.ndarray | list | tuple):
        if not isinstance(given, np.ndarray) and given and hasattr(given[0], "iloc"):
            raise ValueError(f"{name} is a list of pandas objects. Join them with pandas.concat.")
        table = Table(floats(given, name))
    else:
        label = getattr(given, "name", None)
        names = [label] if isinstance(label, str) and label else None
        index = given.index if hasattr(given, "iloc") else None
        table = Table(floats(given, name, names, index), names, index)
    if table.values.size == 0:
        raise ValueError(f"{name} is empty.")
    require_finite(table.values, name, table.names, table.index, why)
    return table


def points(x: Any) -> Array:
    """Return x as a (P, N) array: a row per point."""
    return as_rows(read(x, "x").values)


def vector(given: Any, name: str, why: str = "") -> Table:
    """Read one row or one column of numbers as shape (P,), so that it cannot broadcast."""
    table = read(given, name, why)
    values = table.values
    if values.ndim == 1:
        return table
    if values.ndim > 2 or values.size != max(values.shape, default=1):
        raise ValueError(f"{name} must be one column of numbers, but has shape {values.shape}.")
    if values.ndim == 2 and values.shape[1] > 1:
        return Table(values.ravel())
    return table._replace(values=values.ravel())


def data(x: Any, y: Any) -> Data:
    """Check that x and y describe the same points."""
    inputs, outputs = read(x, "x"), vector(y, "y")
    rows = as_rows(inputs.values)
    (P, N), count = rows.shape, len(outputs.values)
    if count != P:
        hint = " x needs a row per point: try its transpose, x.T." if count == N else ""
        raise ValueError(f"x has {plural(P, 'row')} but y has {plural(count, 'value')}.{hint}")
    _require_same_rows(inputs.index, outputs.index, "x and y")
    index = outputs.index if inputs.index is None else inputs.index
    y_name = (meaningful(outputs.names) or ["y"])[0]
    return Data(rows, outputs.values, input_names(inputs.names, N), y_name, inputs.names, index)


def new_points(x: Any, N: int, keys: list[str] | None) -> Array:
    """Return the points to predict at, with their N columns in the order that was fitted."""
    if keys and (x_names := _column_names(x)) and any(hasattr(key, "short") for key in keys):
        keys = [key.short if getattr(key, "short", None) in x_names else key for key in keys]  # type: ignore[attr-defined]
    if keys and _is_row(x, keys):
        x = x.to_frame().T
    if keys and (isinstance(x, Mapping) or hasattr(x, "columns")):
        own = {str(key): key for key in getattr(x, "columns", x)}
        if (meaningful(keys) or meaningful(list(own))) and set(keys) < set(own):
            x = {key: x[own[key]] for key in keys}  # the other columns may hold anything
    if isinstance(x, Mapping) and (lengths := [len(v) for v in x.values() if np.ndim(v)]):
        x = {key: v if np.ndim(v) else [v] * lengths[0] for key, v in x.items()}  # the same for all
    values, given, _ = read(x, "x")
    is_one_point = values.ndim == 1 and len(values) == N and given is None
    rows = as_rows(values[None, :] if is_one_point else values)
    if keys and given and given != keys:
        if sorted(given) == sorted(keys):
            return rows[:, [given.index(key) for key in keys]]
        if meaningful(given):
            raise ValueError(f"x has the columns {given}, but the fit was made on {keys}.")
    if rows.shape[1] != N:
        hint = " Try its transpose, x.T." if len(rows) == N else ""
        raise ValueError(
            f"x must have a row per point and {plural(N, 'column')}, as in the fit, "
            f"but has shape {values.shape}.{hint}"
        )
    return rows


def groups(given: Any, data: Data, folds: int) -> Any:
    """Number the group of each point. With no labels, each point is a group."""
    number = np.arange(len(data.y))
    if given is not None:
        _require_same_rows(
            data.rows, given.index if hasattr(given, "iloc") else None, "x and groups"
        )
        labels = np.asarray(given, dtype=object)
        if labels.shape != data.y.shape:
            raise ValueError(f"groups must hold a label for each of the {len(data.y):,} points.")
        if blanks := [
            p for p, label in enumerate(labels) if str(label) in ("nan", "None", "<NA>", "NaT")
        ]:
            raise ValueError(f"groups[{blanks[0]}] is missing.")
        seen: dict[Any, int] = {}
        number = np.array([seen.setdefault(label, len(seen)) for label in labels])
    if folds > number.max() + 1:
        there = plural(int(number.max()) + 1, "point" if given is None else "group")
        raise ValueError(f"folds is {folds:,}, but the data have only {there}.")
    return number


def input_names(names: list[str] | None, N: int) -> list[str]:
    """The names that came with x, or else x1, x2, ..."""
    return list(meaningful(names) or (["x"] if N == 1 else [f"x{j + 1}" for j in range(N)]))


def _column_names(x: Any) -> list[Any]:
    """The labels in a table, a row of one or a column of one."""
    if hasattr(x, "iloc") and x.ndim == 1:
        return [x.name, *x.index[:1000]]
    return list(getattr(x, "columns", x if isinstance(x, Mapping) else []))


def as_rows(values: Array) -> Array:
    if values.ndim > 2:
        raise ValueError(f"x must have shape (P,) or (P, N), but has shape {values.shape}.")
    return values if values.ndim == 2 else values.reshape(-1, 1)


def _is_row(x: Any, keys: list[str]) -> bool:
    """Whether x is one row of a pandas table, as from table.iloc[0], rather than a column."""
    if not hasattr(x, "iloc") or x.ndim != 1:
        return False
    if len(keys) > 1:
        return str(x.name) not in keys or set(keys) <= set(map(str, x.index))
    return meaningful(keys) is not None and x.name != keys[0] and keys[0] in x.index


def meaningful(names: list[str] | None) -> list[str] | None:
    """The names, unless they are just the 0, 1, 2, ... that pandas gives to unnamed columns."""
    return None if names is None or names == [str(j) for j in range(len(names))] else names


def _fields(given: Any) -> tuple[str, ...] | None:
    return given.dtype.names if isinstance(given, np.ndarray) else None


def _read_columns(given: Any, name: str) -> Table:
    """Read a DataFrame, a dictionary of columns or a structured array, a column at a time."""
    keys = list(_fields(given) or getattr(given, "columns", given))
    names = [str(key) for key in keys]
    if len(set(names)) < len(names):
        repeated = next(label for label in names if names.count(label) > 1)
        raise ValueError(
            f"{name} has more than one column called {repeated!r}. Rename or drop one."
        )
    if hasattr(given, "iloc") and all(dtype == np.float64 for dtype in given.dtypes):
        return Table(given.to_numpy(), names, given.index)
    columns: list[Array] = []
    index = None
    for key, label in zip(keys, names, strict=True):
        column = given[key]
        rows = column.index if hasattr(column, "iloc") else None
        values = np.atleast_1d(floats(column, name, [label], rows))
        if values.ndim > 1 or (columns and len(values) != len(columns[0])):
            raise ValueError(
                f"The columns of {name} must be equally long lists of numbers, "
                f"but {label!r} has shape {values.shape}."
            )
        _require_same_rows(index, rows, f"The columns of {name}")
        columns.append(values)
        index = index if rows is None else rows
    return Table(np.array(columns).T, names, index)


def _require_same_rows(first: Any, second: Any, what: str) -> None:
    """Refuse to pair rows by position when their pandas labels say otherwise."""
    if first is None or second is None or first.equals(second):
        return
    for position, (a, b) in enumerate(zip(first, second, strict=False)):
        if a != b:
            raise ValueError(
                f"{what} have different row labels: at position {position}, {a!r} and {b!r}. "
                "Was one sorted, filtered or renumbered without the other? The sure cure is to "
                "take both from one table, after any sorting. If the rows are still in step and "
                "only their labels differ, as after reset_index, pass y.to_numpy()."
            )
