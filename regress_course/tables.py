"""CSV files as spreadsheets save them, and the numbers in them."""

import _csv
import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import islice
from pathlib import Path

from bs4.dammit import UnicodeDammit

from . import GradingError

MAX_MB, MAX_TITLE_ROWS = 10, 30


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]  # by line, each as wide as the header

    def find(self, heading: str) -> int | None:
        """The column with this heading, whatever its capitals and spacing."""
        found = [i for i, cell in enumerate(self.header) if key(cell) == key(heading)]
        if len(found) > 1:
            raise GradingError(f"{self.path} has {len(found)} columns called {heading!r}.")
        return found[0] if found else None

    def cell(self, line: int, heading: str) -> str:
        column = self.find(heading)
        return "" if column is None else self.rows[line][column].strip()

    def fault(self, line: int, problem: str) -> GradingError:
        return GradingError(f"{self.path}, line {line}: {problem}.")


def read(path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> Table:
    """The table below the first row that `is_header`. Errors describe that row as `wanted`."""
    with path.open("rb") as file:
        data = file.read(MAX_MB * 2**20 + 1)
    if len(data) > MAX_MB * 2**20:
        raise GradingError(f"{path} is over {MAX_MB} MB, which is too large for a class's table.")
    if not data:
        raise GradingError(f"{path} is empty.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise GradingError(f"{path} is not a CSV file. Save it from a spreadsheet as 'CSV UTF-8'.")

    def width(delimiter: str) -> int:
        rows = islice(_reader(text, delimiter), MAX_TITLE_ROWS)
        with contextlib.suppress(csv.Error):  # as a wrong delimiter may cause
            return next((len(row) for row in rows if is_header(row)), 0)
        return 0

    reader = _reader(text, max("\t,;|", key=width), strict=True)
    try:
        header = next((row for row in reader if is_header(row)), None)
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip() and row != header]
    except csv.Error as error:
        where = f"at or above line {reader.line_num}"
        raise GradingError(f"{path} has a quotation mark out of place, {where}.") from error
    if header is None:
        raise GradingError(f"{path} needs a row of headings, with {wanted}.")
    while not header[-1].strip():  # a spreadsheet may add empty columns
        header.pop()
    table = Table(path, [cell.strip() for cell in header], {})
    for line, row in rows:
        if "".join(row[len(header) :]).strip():
            raise table.fault(line, "it has more cells than headings (a comma outside quotes?)")
        table.rows[line] = (row + [""] * len(header))[: len(header)]
    return table


def _reader(text: str, delimiter: str, strict: bool = False) -> "_csv.Reader":
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def words(text: str) -> list[str]:
    """Runs of letters and digits, without capitals, Latin accents or leading zeros.

    >>> words("O'Brien, Zoë 007"), words("किरण")
    (['o', 'brien', 'zoe', '7'], ['किरण'])
    """
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return [(word.lstrip("0") or "0") if word.isdigit() else word for word in kept.split()]


@cache
def key(text: str) -> str:
    return "".join(words(text))


def number(text: str) -> Decimal | None:
    """A number from 0 up, with a decimal point or comma. 1,234 could be either, so is neither.

    >>> [number(text) for text in ("9,5", "1.000,50", "1,234", "EX")]
    [Decimal('9.5'), Decimal('1000.50'), None, None]
    """
    text = "".join(unicodedata.normalize("NFKC", text).split()).lstrip("'+")
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(\.\d{3})+,\d+", text):
        text = re.sub(r"[.,](?=.*[.,])", "", text)
    elif re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return None
    if re.fullmatch(r"(\d{1,15}([.,]\d*)?|[.,]\d+)([Ee][+-]?0?\d)?", text):
        return Decimal(text.replace(",", "."))
    return None


def shown(value: Decimal) -> str:
    """To two places, which is what Canvas and Moodle show.

    >>> shown(Decimal("2.675")), shown(Decimal(100))
    ('2.68', '100')
    """
    return f"{value.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"
