"""Convert a table's cells to floats, or say which cell is not a number."""

import datetime
import math
from collections.abc import Iterator, KeysView, Set, ValuesView
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]

LARGEST = 1e303  # leaves room for sums and differences

HUGE = f"is too large: the limit is {LARGEST:g}. Does it stand for a missing value?"
MISSING = "is missing (NaN, or an empty cell). Fill it in, or drop that row from both x and y."
INFINITE = "is infinite. Was it divided by 0, or a log of 0?"
TIME = "is a date or a time. Turn it into a number, such as days since the first date."
ADVICE = 'The table under "My table is refused", on the book\'s Troubleshooting page, has the cure.'


def floats(given: Any, name: str, names: list[str] | None = None, index: Any = None) -> Array:
    """Return `given` as float64. `name`, `names` and `index` serve to describe a bad cell."""
    if type(given) is np.ndarray and given.dtype == np.float64:
        return given
    if isinstance(given, str) and names is None and not _looks_numeric(given):
        raise ValueError(
            f"{name} is the text {given[:40]!r}. Pass the numbers themselves, not the name of a "
            "column or a file."
        )
    if isinstance(given, Iterator | KeysView | ValuesView):
        given = list(given)
    if given is None or isinstance(given, Set) or hasattr(given, "toarray"):
        raise TypeError(
            f"{name} must be a list, a dense array or a table, not {type(given).__name__}."
        )
    if str(getattr(given, "dtype", "")) == "category":
        raise ValueError(
            f"{_place(name, names, None, ())} holds categories, which are not quantities. Make a "
            "0/1 column for each with pandas.get_dummies, or use .astype(float) if they are."
        )
    try:
        kinds = set(map(type, given)) if isinstance(given, list | tuple) else ()
        has_mask = any(kind.__module__.startswith("numpy.ma") for kind in kinds)
        cells = np.ma.array(given) if has_mask else np.asanyarray(given)
    except ValueError:
        raise ValueError(f"The rows of {name} must all have the same length.") from None
    if hasattr(cells, "mask") and np.ma.is_masked(cells):
        at = tuple(np.argwhere(np.ma.getmaskarray(cells))[0])
        raise ValueError(f"{_place(name, names, index, at)} is masked. Drop that row from x and y.")
    cells = np.asarray(cells)
    if cells.dtype.kind not in "biuf" and not _adds_up(cells):
        if cells.dtype.kind in "USc":  # numpy turns [1, "a"] into ["1", "a"]: use the original
            cells = np.array(given, dtype=object)
        faults = ((at, fault) for at, cell in np.ndenumerate(cells) if (fault := _fault(cell)))
        # One "n/a" makes pandas read a whole column as text: point at it, not at the first "3.5".
        first = next(faults, None)
        if first is not None:
            at, fault = first
            if _looks_numeric(cells[at]):
                at, fault = next((f for f in faults if not _looks_numeric(cells[f[0]])), first)
            raise ValueError(f"{_place(name, names, index, at)} {fault}")
    values = cells.astype(np.float64, copy=False)
    if cells.dtype.kind in "iuO" and cells.size and max(values.max(), -values.min()) >= 2**53:
        _require_digits_kept(cells, values, name, names, index)
    return values


def require_finite(
    values: Array, name: str, names: list[str] | None, index: Any, why: str = ""
) -> None:
    """Point at the first NaN, infinity or number close to overflow, if there is one."""
    # A finite sum of squares proves that every entry is finite, in one pass with no copy.
    flat = values.ravel("K") if values.flags.forc else None
    if flat is not None and math.isfinite(np.vdot(flat, flat)):
        return
    if values.min() >= -LARGEST and values.max() <= LARGEST:
        return
    at = tuple(np.argwhere(~(np.abs(values) <= LARGEST))[0])
    fault = MISSING if np.isnan(values[at]) else INFINITE if np.isinf(values[at]) else HUGE
    if why:  # the likely cause is not the usual one for data
        fault = f"is {values[at]:g}. {why}"
    raise ValueError(f"{_place(name, names, index, at)} {fault}")


def _adds_up(cells: Any) -> bool:
    """A quick test of a table of Python objects: only real numbers add up to a real number."""
    try:
        return cells.dtype == object and isinstance(sum(cells.ravel("K").flat, 0.0), float)
    except (TypeError, ValueError, OverflowError):
        return False


def _fault(cell: Any) -> str | None:
    """Say why a cell is not a number, or return None if it is one."""
    if isinstance(cell, datetime.date | datetime.timedelta | np.datetime64 | np.timedelta64):
        return TIME
    if isinstance(cell, int) and abs(cell) > LARGEST:
        return HUGE
    if isinstance(cell, Real | Decimal | np.bool_):
        return None
    if (
        cell is None
        or type(cell).__name__ == "NAType"
        or (isinstance(cell, str) and not cell.strip())
    ):
        return MISSING
    if isinstance(cell, complex | np.complexfloating):
        return f"is the complex number {cell}. Only real numbers can be fitted."
    if not isinstance(cell, str):
        return f"is of type {type(cell).__name__}, not a number."
    return f"is the text {str(cell)[:40]!r}, not a number. {ADVICE}"


def _looks_numeric(cell: Any) -> bool:
    try:
        return isinstance(cell, str) and math.isfinite(float(cell))
    except ValueError:
        return False


def _require_digits_kept(
    cells: Any, values: Array, name: str, names: list[str] | None, index: Any
) -> None:
    """Refuse whole numbers so large that rounding them to floats would spoil their differences."""
    if not np.isfinite(values).all():
        return
    whole = np.vectorize(int, otypes=[object])
    exact = whole(np.atleast_1d(cells))
    spread = exact.max(axis=0) - exact.min(axis=0)
    blurred = (abs(exact - whole(np.atleast_1d(values))) * 10**9 > spread) & (spread > 0)
    if blurred.any():
        at = tuple(np.argwhere(blurred)[0])
        raise ValueError(
            f"{_place(name, names, index, at)} is {exact[at]}, which has more digits than a float "
            "can hold. Subtract a typical value from the whole column first."
        )


def _place(name: str, names: list[str] | None, index: Any, at: tuple[Any, ...]) -> str:
    """Describe a cell: x[3, 1] in an array, and by its column and row label in a table."""
    if names is None and index is None:
        return f"{name}[{', '.join(map(str, at))}]" if at else name
    parts = [f"column {names[at[1] if len(at) > 1 else 0]!r}"] if names else []
    if at:
        parts.append(f"row {at[0] if index is None else index[at[0]]}")
    return f"In {name}, {', '.join(parts)}"
