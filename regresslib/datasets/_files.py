"""Read a data set's two files, or say what is wrong with them."""

import csv
import io
import json
import os
from typing import Any, NamedTuple

import numpy as np

FOLDER = os.path.dirname(__file__)
_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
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
    names, rows = _rows(f"{name}.csv", used)
    columns = {}
    for key, *cells in zip(names, *rows.values(), strict=True):
        numbers = list(map(_number, cells))
        if key in used and None in numbers:
            at = numbers.index(None)
            raise ValueError(
                f"Row {list(rows)[at]} of {name}.csv has {cells[at]!r} for {key}. Write a plain "
                "number, with a decimal point, or leave the cell empty."
            )
        columns[key] = np.array(cells if None in numbers else numbers)
    return columns


def _number(cell: str) -> float | None:
    try:
        return float(cell or "nan")
    except ValueError:
        return None


def _rows(file: str, used: list[str]) -> tuple[list[str], dict[int, list[str]]]:
    """The names, and the other rows by number. The separator is the one between the names."""
    content = text(file)
    delimiter = max(",;\t", key=content.lstrip().partition("\n")[0].count)
    lines = enumerate(csv.reader(io.StringIO(content), delimiter=delimiter), 1)
    rows = {line: [cell.strip() for cell in row] for line, row in lines if "".join(row).strip()}
    if len(rows) < 2:
        raise ValueError(f"{file} needs a row of names, and a row for each point.")
    names = rows.pop(min(rows))
    for key in [*used, *filter(None, names)]:
        if names.count(key) != 1:
            raise ValueError(f"The first row of {file} must name {key!r} once. It has {names}.")
    for line, row in rows.items():
        if len(row) != len(names):
            raise ValueError(f"Row {line} of {file} has {len(row)} cells, not {len(names)}.")
    *above, last = (row[0].casefold() for row in rows.values())
    if last in _SUMMARIES and last not in above:
        raise ValueError(f"The last row of {file} is labelled {last!r}. Delete it, or relabel it.")
    return names, rows
