"""The data sets: three generated from fixed seeds, and the tables in this folder.

A table is NAME.csv, beside a NAME.json that gives its source, inputs, output and labels.
"""

import json
import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._inputs import Array
from .._inputs.named import Label, named
from . import _files

_GENERATED = {
    "line": (42, "y = x + Gaussian noise of standard deviation 0.05"),
    "plane": (26, "y = 1 - x1 - x2 + Gaussian noise of standard deviation 0.1"),
    "curve": (52, "y = 2x² - x/2 + 0.3 sin 7x + Gaussian noise of standard deviation 0.07"),
}
# The course's own come first, in the order of the book's page. A fork's follow.
_COURSE = "stopping mammals anscombe motorcycle longley concrete growth countries"
_FOUND = sorted(file[:-4] for file in os.listdir(_files.FOLDER) if file.endswith(".csv"))
NAMES = tuple(dict.fromkeys([*_GENERATED, *_COURSE.split(), *_FOUND]))


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Inputs `x`, outputs `y`, their names with units, the `source`, and the whole `table`.

    x has shape (P,) for one input and (P, N) for more. x and y are numpy arrays that carry their
    names into `fit`, `LeastSquares` and figures. `table` holds every column, by its short name.
    All three have the same rows. A gap is NaN, and a column of text is only in `table`.
    """

    name: str
    x: Array
    y: Array
    x_names: list[str]
    y_name: str
    source: str
    table: dict[str, Any]

    def __repr__(self) -> str:
        inputs = ", ".join(self.x_names)
        gaps = np.isnan(np.column_stack([self.x, self.y])).any(axis=1).sum()
        size = f"{len(self.y)} points" + f", {gaps} with gaps" * bool(gaps)
        return f"Dataset({self.name}: {size}; x: {inputs}; y: {self.y_name})"


def load(name: str) -> Any:
    """Return a fresh copy of the `Dataset` with this name. "anscombe" gives a tuple of four.

    >>> load("stopping")
    Dataset(stopping: 50 points; x: speed (mph); y: distance (ft))
    >>> NAMES[:5]
    ('line', 'plane', 'curve', 'stopping', 'mammals')
    """
    if name not in NAMES:
        raise ValueError(f"There is no data set called {name!r}. Choose from {', '.join(NAMES)}.")
    if name in _GENERATED:
        seed, recipe = _GENERATED[name]
        table = _generate(name, seed)
        return _dataset(name, table, _files.About(f"Generated: {recipe}.", [*table][:-1], "y", {}))
    about = _files.about(name)
    if name == "anscombe":
        table = _files.table(name, [])
        sets = [{"x": table[f"x{k}"], "y": table[f"y{k}"]} for k in range(1, 5)]
        return tuple(_dataset(name, columns, about) for columns in sets)
    return _dataset(name, _files.table(name, [*about.inputs, about.output]), about)


def outlines() -> dict[str, list[Array]]:
    """The outer rings of each country on the map, as rows of longitude and latitude in degrees.

    The keys are the codes of `countries`, and the names of ten areas that are not in that table.
    The boundaries are Natural Earth's, at 1:110 million.

    >>> outlines()["FJI"][0][0]
    array([178.1, -17.5])
    """
    areas = json.loads(_files.text("outlines.json"))
    return {key: list(map(np.array, rings)) for key, rings in areas.items()}


def _dataset(name: str, table: dict[str, Any], about: _files.About) -> Dataset:
    x_names = [_label(key, about.labels.get(key, key)) for key in about.inputs]
    y_name = about.labels.get(about.output, about.output)
    columns = np.column_stack([table[key] for key in about.inputs])
    x = named(columns if len(x_names) > 1 else columns[:, 0], list(x_names))
    y = named(table[about.output].copy(), [y_name])
    return Dataset(name, x, y, x_names, y_name, about.source, table)


def _label(key: str, words: str) -> str:
    label = Label(words)
    label.short = key
    return label


def _generate(name: str, seed: int) -> dict[str, Any]:
    # numpy promises that RandomState, unlike default_rng, gives the same numbers in every release.
    rng = np.random.RandomState(seed)
    if name == "line":
        x = rng.uniform(0, 1, 50)
        return {"x": x, "y": x + rng.normal(0, 0.05, 50)}
    if name == "plane":
        x1, x2 = rng.uniform(-1, 1, (2, 50))
        return {"x1": x1, "x2": x2, "y": 1 - x1 - x2 + rng.normal(0, 0.1, 50)}
    x = rng.uniform(-1, 1, 80)
    return {"x": x, "y": 2 * x**2 - x / 2 + 0.3 * np.sin(7 * x) + rng.normal(0, 0.07, 80)}
