"""``marks.csv``, where the teacher marks written answers. Rows are added to it, never changed.

A row is recognised by its key, so a spreadsheet may sort the rows, or turn the name 007 into 7.
The key also stands for the answer's text: a mark does not pass to an answer that has changed.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .. import GradingError, files, tables
from ..source.assignment import Part

COLUMNS = ("student", "question", "mark", "out_of", "comment", "key")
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


def _is_header(row: list[str]) -> bool:
    headings = [cell.strip().lower() for cell in row]
    return headings.count("mark") == headings.count("key") == 1


class MarksCsv:
    def __init__(self, path: Path, questions: list[Part]) -> None:
        self.path = path
        self.marks: dict[str, Mark] = {}
        # The byte order mark tells Excel that the file is UTF-8.
        fresh = "\ufeff" + files.csv_text([COLUMNS])
        self.content = path.read_bytes() if path.exists() else fresh.encode()
        # The keys show whether a row is damaged, so a teacher's notes beside the table may stay.
        wanted = "one 'mark' and one 'key' in that header"
        self.table = tables.parse(path, self.content, _is_header, wanted, strict=False)
        self.header = [cell.lower() for cell in self.table.header]

        out_of = {question.id.lower(): question.points for question in questions}
        self.students = set(CODE.findall(" ".join(map(" ".join, self.table.rows.values()))))
        faults = []
        for line, cells in self.table.rows.items():
            if fault := self._take([cell.strip() for cell in cells], out_of):
                faults.append(f"  row {self.table.row_numbers[line]}: {fault}")
        if faults:
            raise GradingError("\n".join([f"Correct {path}, and grade again.", *faults]))

    def _take(self, cells: list[str], out_of: dict[str, float]) -> str | None:
        """Record one row, or say what is wrong with it."""
        row = dict(zip(self.header, cells, strict=False))
        row_key = row["key"].lower()
        text = row["mark"].lstrip("'")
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
        # A plain CSV file does not say which code page it uses, and the student will read this.
        if not comment.isascii() and not self.table.encoding.startswith("utf"):
            return "its comment is not UTF-8 (save the file again as 'CSV UTF-8')"
        points = None
        if text:
            most, cell = out_of.get(match[1], 0), row.get("out_of", "")
            if (value := tables.parse_number(text, most)) is None:
                return f"the mark {text!r} is not a number from 0 up{tables.ambiguity(text)}"
            points, maximum = float(value), tables.parse_number(cell, most)
            if maximum is None and (doubt := tables.ambiguity(cell)):
                return f"its out_of is not a plain number{doubt}"
            then = None if maximum is None else float(maximum)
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
            text, encoding = files.csv_text(rows, self.table.delimiter), self.table.encoding
            ended = self.content.endswith(("\n".encode(encoding), "\r".encode(encoding)))
            self.content += (text if ended else f"\r\n{text}").encode(encoding, "replace")
            files.write(self.path, self.content)
