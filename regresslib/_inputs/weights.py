"""Check a user's weights. If they have labels, put them in the model's order or refuse them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .cells import Array
from .named import Fitted
from .settings import plural
from .tables import as_rows, input_names, meaningful, read, vector


def weights(
    w: Any, size: int | None = None, name: str = "w", terms: Callable[[], list[str]] | None = None
) -> Array:
    """Return w as a vector of floats: `size` of them, and in the order of `terms()`, if given."""
    if isinstance(w, Fitted) and w.refusal:
        raise ValueError(w.refusal)
    values = vector(w, name, "Has a run diverged? If so, use a smaller step.").values
    if size is not None and len(values) != size:
        raise ValueError(
            f"{name} must hold {plural(size, 'weight')} for this model and these inputs, "
            f"but holds {len(values)}."
        )
    if terms is None or type(w) is np.ndarray or not (labels := _labels(w)):
        return values
    return values[weight_order(labels, terms(), name)]


def weight_order(labels: list[str], terms: list[str], name: str) -> list[int]:
    """Where each term is among the labels. The intercept may go by any other name."""
    unknown = [label for label in labels if label not in terms]
    if len(unknown) == 1 and len(labels) > 1 and "intercept" in set(terms) - set(labels):
        labels = ["intercept" if label in unknown else label for label in labels]
    if labels == terms:
        return list(range(len(terms)))
    if sorted(labels) != sorted(terms) or len(set(terms)) < len(terms):
        raise ValueError(
            f"{name} is labelled {labels[:8]}, but the model's weights are {terms[:8]}. Use those "
            f"labels or, if the order is already right, drop them with np.asarray({name})."
        )
    return [labels.index(term) for term in terms]


def points_and_weights(model: Any, x: Any, w: Any) -> tuple[Array, Array]:
    """x with a row per point, and w to suit it. Fitted weights find their own columns."""
    table = read(x, "x")
    rows, names, keys = as_rows(table.values), table.names, getattr(w, "columns_fitted", None)
    if keys and names and sorted(keys) == sorted(names):
        rows, names = rows[:, [names.index(key) for key in keys]], keys
    N = rows.shape[1]
    return rows, weights(w, model.size(N), terms=lambda: model.terms(input_names(names, N)))


def require_same_columns(w: Any, names: list[str]) -> None:
    """Refuse fitted weights where the table has their columns in another order."""
    keys = getattr(w, "columns_fitted", None)
    if keys and keys != names and sorted(keys) == sorted(names):
        raise ValueError(
            f"These weights were fitted to the columns {keys}, but here the order is {names}. "
            "Put the columns in one order."
        )


def _labels(w: Any) -> list[str] | None:
    """The labels of a dict, a pandas Series, or a table with one row or column."""
    if isinstance(w, Mapping) or (hasattr(w, "columns") and len(w.columns) > 1):
        return meaningful([str(key) for key in getattr(w, "columns", w)])
    return meaningful([str(key) for key in w.index]) if hasattr(w, "iloc") else None
