"""``marks.csv``, where the teacher marks written answers. Rows are added to it, never changed.

A row is recognised by its key, so a spreadsheet may sort the rows, or turn the name 007 into 7.
The key also stands for the answer's text: a mark does not pass to an answer that has changed.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .. import GradingError, files
from ..source.assignment import Part

COLUMNS = ("student", "question", "mark", "out_of", "comment", "key")
NEEDED = {"mark", "key"}
CODE = re.compile(r"k[0-9a-f]{10}(?=-)")  # the part of a key that stands for the student


@dataclass(frozen=True)
class Mark:
    points: float | None = None
    comment: str = ""


def key(student: str, question: str, answer: str, pictures: Iterable[str] = ()) -> str:
    text = files.digest([*answer.split(), *sorted(pictures)])[:8]
    return f"{_code(student)}-{question}-{text}".lower()


def stem(row_key: str) -> str:
    """What the keys of all versions of one student's answer share."""
    return row_key.rpartition("-")[0]


def _code(student: str) -> str:
    # The letter stops a spreadsheet from reading the key as a number.
    return "k" + files.digest(student)[:10]


def _number(text: str) -> float | None:
    plain = re.fullmatch(r"\+?(\d+([.,]\d*)?|[.,]\d+)([Ee][+-]?\d+)?", text)
    return float(text.replace(",", ".")) if plain else None


class MarksCsv:
    def __init__(self, path: Path, questions: list[Part]) -> None:
        self.path = path
        self.marks: dict[str, Mark] = {}
        # The byte order mark tells Excel that the file is UTF-8.
        fresh = "\ufeff" + files.csv_text([COLUMNS])
        self.content = path.read_bytes() if path.exists() else fresh.encode()
        # Only comments need their accents, so a name that a spreadsheet has garbled does no harm.
        text = self.content.decode("utf-8-sig", "surrogateescape")
        try:
            rows = self._rows(text)
        except csv.Error as error:
            raise GradingError(f"{path} has a quotation mark out of place ({error}).") from error

        out_of = {question.id.lower(): question.points for question in questions}
        self.students = set(CODE.findall(text))
        faults = []
        for line, cells in rows:
            if fault := self._take(cells, out_of):
                faults.append(f"  row {line}: {fault}")
        if faults:
            raise GradingError("\n".join([f"Correct {path}, and grade again.", *faults]))

    def _rows(self, text: str) -> list[tuple[int, list[str]]]:
        """The numbered rows below the header, which also tells the delimiter."""
        for self.delimiter in ",;\t":
            if re.search(rf'(?i)key"? *{self.delimiter}|{self.delimiter} *"?key', text):
                reader = csv.reader(
                    io.StringIO(text, newline=""), delimiter=self.delimiter, skipinitialspace=True
                )
                rows = [(n, [cell.strip() for cell in row]) for n, row in enumerate(reader, 1)]
                for line, cells in rows:
                    self.header = [cell.lower() for cell in cells]
                    if all(self.header.count(name) == 1 for name in NEEDED):
                        return rows[line:]
        raise GradingError(
            f"{self.path} must be saved as 'CSV UTF-8', "
            "and needs its header, with one 'mark' and one 'key' column."
        )

    def _take(self, cells: list[str], out_of: dict[str, float]) -> str | None:
        """Record one row, or say what is wrong with it."""
        row = dict(zip(self.header, cells, strict=False))
        row_key = row.get("key", "").lower()
        text = unicodedata.normalize("NFKC", row.get("mark", "")).lstrip("'")
        if row_key == "key":
            return None
        codes = set(CODE.findall(" ".join(cells)))
        if not (match := re.fullmatch(rf"{CODE.pattern}-(.+)-[0-9a-f]{{8}}", row_key)):
            if text or codes:
                return "its key is missing, changed or in another column (an unquoted comma?)"
            return None
        if len(codes) > 1:
            return "it runs on into the next row (a stray quotation mark?)"
        name = row.get("student", "").removeprefix("'")
        padded = {_code("0" * zeros + name) for zeros in range(12)}
        if _code(name) in self.students and not codes & padded:
            return f"its key is not {name}'s (were only some columns sorted?)"
        comment = unicodedata.normalize("NFC", row.get("comment", ""))
        if re.search("[\udc80-\udcff]", comment):
            return "its comment is not UTF-8 (save the file again as 'CSV UTF-8')"
        points = None
        if text:
            if (points := _number(text)) is None:
                return f"the mark {text!r} is not a number from 0 up"
            then = _number(row.get("out_of", ""))
            if then is not None and abs(out_of.get(match[1], then) - then) > 0.005:
                return (
                    f"it is marked out of {files.number(then)}, and the question now has "
                    f"{files.number(out_of[match[1]])} points (correct both mark and out_of)"
                )
            if points > out_of.get(match[1], points):
                return f"the mark {text} is above the maximum, {files.number(out_of[match[1]])}"
        earlier = self.marks.get(row_key, Mark())
        if earlier.points is None:
            self.marks[row_key] = Mark(points, comment or earlier.comment)
        elif points not in (None, earlier.points):
            return "an earlier row gives the same answer a different mark"
        return None

    def filled(self) -> dict[str, dict[str, Mark]]:
        """The rows that the teacher has typed in, by the `stem` of their keys."""
        rows: dict[str, dict[str, Mark]] = {}
        for row_key, mark in self.marks.items():
            if mark != Mark():
                rows.setdefault(stem(row_key), {})[row_key] = mark
        return rows

    def add(self, answers: list[tuple[str, Part, str]]) -> None:
        """Append a row for each new (student, question, key), in the file's present layout."""
        rows = []
        for student, question, row_key in answers:
            if row_key not in self.marks:
                values = (student, question.id, None, question.points, None, row_key)
                row = dict(zip(COLUMNS, values, strict=True))
                rows.append([row.get(name) for name in self.header])
                self.marks[row_key] = Mark()
        if rows:
            ending = b"" if self.content.endswith((b"\n", b"\r")) else b"\r\n"
            self.content += ending + files.csv_text(rows, self.delimiter).encode(errors="replace")
            files.write(self.path, self.content)
