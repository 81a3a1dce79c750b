"""Data as the playground offers them: named columns, from which the reader picks."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .. import _inputs as inputs
from .._inputs import Array, plural


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with its column's number after any that is not unique."""
    counts = Counter(names := list(names))
    return [name if counts[name] == 1 else f"{name} [{j}]" for j, name in enumerate(names, 1)]


@dataclass(frozen=True)
class Table:
    """Columns of numbers, the usual output last. `column` reads one, with NaN in its gaps."""

    names: list[str]
    column: Callable[[str], Array]
    note: str = ""

    @classmethod
    def of(cls, x: Any, y: Any) -> Self:
        data = inputs.data(x, y)
        return cls.of_columns([*data.x_names, data.y_name], data.x, data.y)

    @classmethod
    def of_columns(cls, names: list[str], x: Array, y: Array) -> Self:
        names = distinct(map(str, names))
        columns = dict(zip(names, np.vstack([x.T, y]), strict=True))
        return cls(names, columns.__getitem__)

    def pick(self, names: Sequence[str]) -> tuple[Array, str]:
        """These columns side by side, without the rows that have a gap, and a note on those."""
        rows = np.column_stack([self.column(name) for name in names])
        gaps = np.isnan(rows)
        if not gaps.any():
            return rows, ""
        where = " or ".join(name for name, gap in zip(names, gaps.T, strict=True) if gap.any())
        lacking = gaps.any(axis=1)
        if lacking.all():
            raise ValueError(f"Every row lacks a number in {where}. Choose other columns.")
        return rows[~lacking], f"Left out: {plural(int(lacking.sum()), 'row')} with no {where}."
