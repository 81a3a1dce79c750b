"""Read a CSV file as spreadsheets save it: find its names and numbers, or say what is wrong."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice, takewhile
from typing import Self

import numpy as np

from .._inputs import Array
from .tables import Table, distinct

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 10_000_000, 200_000, 100
DELIMITERS = "\t;,|"  # in order: a file with tabs or semicolons may have commas in its numbers
_SAMPLE = 1000  # rows, by which a column is judged to hold numbers

_GAP = re.compile(r"|[-–—?.]|#?n/?a|nan|null|none", re.IGNORECASE)
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean):?", re.IGNORECASE)
_TOTALS = (" total", "subtotal")  # how the label of a total among the points ends
_CURRENCY = re.compile(r"^([-+]?)[$£€¥]\s?|\s?[$£€¥]$")
_MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal mark, and the thousands'
_NUMBERS = {
    name: re.compile(
        rf"([-+]?(?=[{mark}]?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+)"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?)\s?(%?)"
    )
    for name, (mark, group) in _MARKS.items()
}


def number(cell: str, decimal: str) -> float | None:
    """What a cell means if its decimal mark is a "point" or a "comma", or None if it cannot be.

    >>> number("1,234", "point"), number("1,234", "comma"), number("1,5", "point")
    (1234.0, 1.234, None)
    """
    pattern, (mark, group) = _NUMBERS[decimal], _MARKS[decimal]
    found = pattern.fullmatch(cell) or pattern.fullmatch(
        _CURRENCY.sub(r"\1", cell.replace("−", "-"))
    )
    if not found:
        return None
    digits = found[1].replace(group, "").replace(mark, ".").replace("'", "").replace("’", "")
    value = float("".join(digits.split())) / (100 if found[2] else 1)
    return value if abs(value) < np.inf else None


def _is_number(cell: str) -> bool:
    return any(number(cell, decimal) is not None for decimal in _MARKS)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


class CsvFile:
    """The cells of a file, as text. Rows keep their numbers, so that a message can name one."""

    def __init__(self, name: str, rows: list[list[str]], delimiter: str) -> None:
        self.name, self.delimiter = name, delimiter
        used = ((at, row) for at, row in enumerate(rows, 1) if "".join(row).strip())
        self.rows = {at: list(map(str.strip, row)) for at, row in islice(used, MOST_ROWS + 1)}
        if len(self.rows) > MOST_ROWS:
            raise ValueError(f"It has more rows than the limit of {MOST_ROWS:,}.")
        if (width := max(map(len, self.rows.values()), default=0)) > MOST_COLUMNS:
            raise ValueError(f"It has {width:,} columns, and the limit is {MOST_COLUMNS}.")
        for row in self.rows.values():
            row += [""] * (width - len(row))
        wide = [at for at, row in self.rows.items() if _filled(row) > 1]
        sample = [self.rows[at] for at in wide[:: len(wide) // _SAMPLE + 1]]
        self.numeric = []
        for j, cells in enumerate(zip(*sample, strict=True)):
            verdicts = [_is_number(cell) for cell in cells if not _GAP.fullmatch(cell)]
            if 2 * sum(verdicts) >= len(verdicts) > 0:
                self.numeric.append(j)
        if len(self.numeric) < 2:
            raise ValueError(
                "It lacks the two columns of numbers that a fit needs. "
                "Give each point a row, with commas, semicolons or tabs between its numbers."
            )
        self.table = cache(self._table)

    @classmethod
    def of_text(cls, name: str, text: str) -> Self:
        """Split text into cells, for a notebook. In the book, book/_live/table.js does this."""

        def split(delimiter: str, strict: bool = False) -> Iterator[list[str]]:
            return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)

        def divides(delimiter: str) -> bool:
            rows = list(islice(filter(any, split(delimiter)), 100))
            return 2 * sum(len(row) > 1 for row in rows) > len(rows)

        rows: list[list[str]] = []
        try:
            delimiter = next(filter(divides, DELIMITERS), ",")
            rows.extend(split(delimiter, strict=True))
        except csv.Error:
            raise ValueError(f"Row {len(rows) + 1:,} has a quotation mark out of place.") from None
        return cls(name, rows, delimiter)

    def _numbers_in(self, at: int) -> int:
        return sum(_is_number(self.rows[at][j]) for j in self.numeric)

    def _words_in(self, at: int) -> int:
        return sum(not _GAP.fullmatch(self.rows[at][j]) for j in self.numeric) - self._numbers_in(
            at
        )

    def _header(self, first_row: str) -> tuple[list[str], int]:
        """The names of the columns, if there are any, and the row after them and any titles."""
        wide = [at for at in islice(self.rows, _SAMPLE) if _filled(self.rows[at]) > 1]
        fullest = max(wide, key=self._numbers_in, default=0)
        wordy = [
            at for at in wide if at < fullest and self._words_in(at) and not self._numbers_in(at)
        ]
        if not wordy:
            first = wide[0] if wide else next(iter(self.rows))
            return (self.rows[first], first + 1) if first_row == "names" else ([], first)
        # The names fill more cells than a title does. A row of units may be as full.
        last = max(reversed(wordy), key=lambda at: _filled(self.rows[at]))
        both = last - 1 in wordy and _filled(self.rows[last - 1]) == _filled(self.rows[last])
        rows = [self.rows[at] for at in range(last - both, last + 1)]
        return [" ".join(cells).strip() for cells in zip(*rows, strict=True)], last + 1

    def _points(self, start: int) -> tuple[list[int], list[int]]:
        """The rows from `start` that are points, and those that are totals, units or notes."""
        body = [at for at in self.rows if at >= start]
        labels = (
            [j for j in range(len(self.rows[body[0]])) if j not in self.numeric] if body else []
        )
        others = {at for j in labels for at in body if self.rows[at][j].lower().endswith(_TOTALS)}
        others.update(takewhile(lambda at: not self._numbers_in(at), body))

        def closing(at: int) -> bool:  # "average" may also be a category, which other rows share
            return not self._numbers_in(at) or any(
                _SUMMARY.fullmatch(cell) and sum(self.rows[k][j] == cell for k in body) == 1
                for j, cell in enumerate(self.rows[at])
            )

        others.update(takewhile(closing, reversed(body)))
        if len(others) == len(body):
            raise ValueError(f"{self.name} has no rows of numbers under its names.")
        return [at for at in body if at not in others], sorted(others)

    def _table(self, decimal: str, first_row: str) -> Table:
        heads, start = self._header(first_row)
        body, skipped = self._points(start)
        notes = [f"{self.name} has no row of names, so row {start} is a point."] * (not heads)
        if skipped:
            which = ", ".join(map(str, skipped[:5])) + " and more" * (len(skipped) > 5)
            notes.append(f"Left out as totals or notes: row{'s' * (len(skipped) > 1)} {which}.")
        if heads:
            self._check_widths(heads, body)
        heads = heads or [""] * len(self.rows[start])
        names = distinct(" ".join(h.split())[:60] or f"column {j}" for j, h in enumerate(heads, 1))
        if others := [name for j, name in enumerate(names) if heads[j] and j not in self.numeric]:
            notes.append(f"Not numbers, so not offered: {', '.join(others)}.")
        if decimal == "automatic":
            decimal, note = self._decimal(body)
            notes.append(note)

        @cache
        def column(name: str) -> Array:
            j, values = names.index(name), []
            for at in body:
                value = number(cell := self.rows[at][j], decimal)
                if value is None and not _GAP.fullmatch(cell):
                    why = f" with a decimal {decimal}" * _is_number(cell)
                    raise ValueError(
                        f"Row {at:,} of {self.name} has {cell!r:.40} in {name}, which is not a "
                        f"number{why}. Correct it, or choose other columns."
                    )
                values.append(value)
            return np.array(values, dtype=float)

        return Table([names[j] for j in self.numeric], column, " ".join(filter(None, notes)))

    def _check_widths(self, heads: list[str], body: list[int]) -> None:
        width = max(j for j, head in enumerate(heads, 1) if head)
        if long := next((at for at in body if any(self.rows[at][width:])), None):
            raise ValueError(
                f"Row {long:,} of {self.name} has more cells than the {width} that have names. "
                "Name every column, and if commas divide the cells, take them out of the numbers."
            )

    def _decimal(self, body: list[int]) -> tuple[str, str]:
        """The decimal mark that the numbers themselves show, and a note if that was in doubt."""
        doubtful, shown = None, None
        for at in body:
            for cell in (self.rows[at][j] for j in self.numeric):
                if "," in cell or "." in cell:
                    fitting = [mark for mark in _MARKS if number(cell, mark) is not None]
                    if len(fitting) == 1:
                        shown = shown or fitting[0]
                    elif fitting and (self.delimiter != "," or "," in cell):
                        doubtful = doubtful or (at, cell)
            if shown and (doubtful or at > body[0] + _SAMPLE):
                break
        if not doubtful:
            return shown or "point", "Its decimal mark is a comma." * (shown == "comma")
        at, cell = doubtful
        if shown:
            return shown, f"Its decimal mark is a {shown}, so {cell} is {number(cell, shown):.12g}."
        raise ValueError(
            f"Row {at:,} of {self.name} has {cell}, which is {number(cell, 'point'):.12g} if the "
            f"decimal mark is a point and {number(cell, 'comma'):.12g} if it is a comma. "
            "Choose the decimal mark."
        )
