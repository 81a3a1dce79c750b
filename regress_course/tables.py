"""Reading CSV files and their numbers as spreadsheets save them, for marks and for rosters."""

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
IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]  # by line, each as wide as the header or, unless strict, wider
    row_numbers: dict[int, int]  # by line, as a spreadsheet counts: a cell may hold several lines
    delimiter: str
    encoding: str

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


def read(path: Path, is_header: IsHeader, wanted: str) -> Table:
    """The table below the first row that `is_header`. Errors describe that row as `wanted`."""
    with path.open("rb") as file:
        return parse(path, file.read(MAX_MB * 2**20 + 1), is_header, wanted)


def parse(path: Path, data: bytes, is_header: IsHeader, wanted: str, strict: bool = True) -> Table:
    """Unless `strict`, a stray quotation mark is no error, and nor is a cell with no heading."""
    if len(data) > MAX_MB * 2**20:
        raise GradingError(f"{path} is over {MAX_MB} MB, which is too large for a class's table.")
    if not data:
        raise GradingError(f"{path} is empty. It needs a row of headings, with {wanted}.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text:
        raise GradingError(f"{path} is not a CSV file. Save it from a spreadsheet as 'CSV UTF-8'.")

    def width(delimiter: str) -> int:
        rows = islice(_reader(text, delimiter), MAX_TITLE_ROWS)
        with contextlib.suppress(csv.Error):  # as a wrong delimiter may cause
            return next((len(row) for row in rows if is_header(row)), 0)
        return 0

    delimiter = max("\t,;|", key=width)
    reader = _reader(text, delimiter, strict)
    numbered = enumerate(reader, 1)
    try:
        header = next((row for _, row in numbered if is_header(row)), None)
        rows = [(reader.line_num, n, r) for n, r in numbered if "".join(r).strip() and r != header]
    except csv.Error as error:
        where = f"at or above line {reader.line_num}"
        raise GradingError(f"{path} has a quotation mark out of place, {where}.") from error
    if header is None:
        raise GradingError(f"{path} needs a row of headings, with {wanted}.")
    while not header[-1].strip():  # a spreadsheet may add empty columns
        header.pop()
    table = Table(path, [cell.strip() for cell in header], {}, {}, delimiter, encoding)
    for line, number, row in rows:
        if strict and "".join(row[len(header) :]).strip():
            raise table.fault(line, "it has more cells than headings (a comma outside quotes?)")
        padded = row + [""] * (len(header) - len(row))
        table.rows[line] = padded[: len(header)] if strict else padded
        table.row_numbers[line] = number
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


def parse_number(text: str, most: float | Decimal | None = None) -> Decimal | None:
    """A number from 0 up, with a decimal point or comma, unless it has an `ambiguity`.

    There is none if the larger reading is above the `most` that the number could be.

    >>> [parse_number(text) for text in ("9,5", "1.000,50", "1 000", "1,234", "1 2", "EX")]
    [Decimal('9.5'), Decimal('1000.50'), Decimal('1000'), None, None, None]
    >>> parse_number("1,234", most=20), parse_number("1,234", most=2000)
    (Decimal('1.234'), None)
    """
    text = _bare(text)
    if ambiguity(text) and (most is None or int(text.replace(",", "")) <= most):
        return None
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+|\d{1,3}(\.\d{3})+,\d+", text):
        text = re.sub(r"[.,](?=.*[.,])", "", text)
    if re.fullmatch(r"(\d{1,15}([.,]\d*)?|[.,]\d+)([Ee][+-]?0?\d)?", text):
        return Decimal(text.replace(",", "."))
    return None


def ambiguity(*texts: str) -> str:
    """Words to end a message with, if one of these could be read as two different numbers.

    >>> ambiguity("0,125", "1,234")
    ' (1,234 could mean 1.234 or 1234: write one of those, or 1,2340)'
    """
    for text in map(_bare, texts):
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            readings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
            return f" ({text} could mean {readings}: write one of those, or {text}0)"
    return ""


def _bare(text: str) -> str:
    """A number without a spreadsheet's apostrophe, a plus sign, or spaces between thousands."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'+")
    return re.sub(r"(?<=\d) (?=\d{3}\b)", "", text)


def shown(value: Decimal) -> str:
    """To two places, which is what Canvas and Moodle show.

    >>> shown(Decimal("2.675")), shown(Decimal(100))
    ('2.68', '100')
    """
    return f"{value.quantize(Decimal('0.01'), ROUND_HALF_UP).normalize():f}"
