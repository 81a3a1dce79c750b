"""Read the runs that figures are given: a `Run` or an array of iterates, one or several."""

from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import Any

import numpy as np

from ..._inputs import Array
from .layers import State, Value
from .palette import SERIES
from .scales import coordinates


def iterates(run: Any) -> Array:
    """The rows of a `Run`, or of a plain array."""
    rows = getattr(run, "weights", run)
    return rows if type(rows) is np.ndarray and rows.dtype == float else coordinates(rows)[0]


def step_shown(state: State, total: int) -> int:
    """Where the slider called `k` stands in a run of `total` steps; without one, at the end."""
    return int(min(vars(state).get("k", total), total))


def divergence(run: Any, label: str | None = None) -> tuple[str, ...]:
    """The note that a run needs if it has diverged."""
    overflowed = not hasattr(run, "status") and not np.isfinite(iterates(run)[-1]).all()
    diverged = overflowed or getattr(run, "status", "") == "diverged"
    return (f"{label}: diverged" if label else "the run diverged",) * diverged


def named_runs(runs: Any, depth: int = 2) -> Mapping[Any, Any]:
    """A dict or a list of runs as a dict; one run has no name. A run's array has `depth` axes."""
    if isinstance(runs, Mapping):
        return runs
    first: Any = runs[0] if isinstance(runs, list | tuple) and runs else None
    if hasattr(first, "weights") or callable(first) or np.ndim(first) >= depth:
        return {f"run {number}": run for number, run in enumerate(runs, 1)}
    return {} if runs is None else {None: runs}


def series(runs: Value, depth: int) -> Iterator[tuple[Value, dict[str, Any]]]:
    """One run, from green to red, or several with a name, a colour and a dash each."""
    for (label, run), (colour, dash) in zip(named_runs(runs, depth).items(), cycle(SERIES)):
        yield run, {} if label is None else {"label": str(label), "colour": colour, "dash": dash}
