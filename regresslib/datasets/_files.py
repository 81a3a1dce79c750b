"""Read a data set's two files, or say what is wrong with them."""

import csv
import io
import json
import os
from typing import Any, NamedTuple

import numpy as np

FOLDER = os.path.dirname(__file__)
EXAMPLE = '{"source": "...", "inputs": ["x"], "output": "y", "labels": {"x": "x (m)"}}'


class About(NamedTuple):
    source: str
    inputs: list[str]
    output: str
    labels: dict[str, str]  # what axes call the columns, with their units


def text(file: str) -> str:
    try:
        with open(os.path.join(FOLDER, file), encoding="utf-8-sig") as opened:
            return opened.read()
    except UnicodeError:
        raise ValueError(f"{file} is not UTF-8 text. Save it as UTF-8, or CSV UTF-8.") from None


def about(name: str) -> About:
    advice = f"{name}.csv needs a file {name}.json beside it, like {EXAMPLE}."
    try:
        found = About(**{"labels": {}} | json.loads(text(f"{name}.json")))
    except (FileNotFoundError, json.JSONDecodeError, TypeError) as error:
        raise ValueError(f"{advice} Reading it gave: {error}") from None
    if not (found.inputs and all(map(isinstance, found, [str, list, str, dict]))):
        raise ValueError(advice)
    return found


def table(name: str, used: list[str]) -> dict[str, Any]:
    """Each column, as numbers or else as text. Those `used` as x and y must be numbers."""
    lines = enumerate(csv.reader(io.StringIO(text(f"{name}.csv"))), 1)
    rows = {line: [cell.strip() for cell in row] for line, row in lines if "".join(row).strip()}
    names = rows.pop(min(rows)) if rows else []
    for key in [*used, *filter(None, names)]:
        if names.count(key) != 1:
            raise ValueError(
                f"The first row of {name}.csv must name {key!r} once, with commas between the "
                f"names. It has {names}."
            )
    for line, row in rows.items():
        if len(row) != len(names):
            raise ValueError(f"Row {line} of {name}.csv has {len(row)} cells, not {len(names)}.")
    columns = {}
    for key, *cells in zip(names, *rows.values(), strict=True):
        try:
            columns[key] = np.array([float(cell or "nan") for cell in cells])
        except ValueError as error:
            if key in used:
                raise ValueError(
                    f"In {name}.csv, {key!r} must hold plain numbers, with a decimal point, and "
                    f"an empty cell for a gap: {error}."
                ) from None
            columns[key] = np.array(cells)
    return columns
