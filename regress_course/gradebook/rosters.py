"""Reading a Canvas, Moodle or plain class list, and laying out the file to import."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from .. import GradingError, tables
from ..files import as_text
from ..tables import Table, ambiguity, key, parse_number, shown
from .folders import Scores
from .matching import NUMBERED, Directory, Student

TERM = "term"
NAME = re.compile(
    r"(student|full|first|given|fore|last|family|sur)*names?|student|first|last"
    r"|(vor|nach|familien)name|(pre)?nom|nombre|apellidos?|(cog)?nome"
)
IDENTITY = re.compile(r"(student|user|sis)*(id|number|no|login|username)|email(address)?")
SET_WORK = re.compile(r"(assignment|homework|hw|problemset|week)?\d*(the)?")


@dataclass(frozen=True)
class Column:
    """Where the marks for an assignment, or for the term, will go."""

    source: str
    title: str
    out_of: Decimal | None  # the platform's, if it has one
    index: int | None  # in the roster; None for a new column

    def before(self, student: Student) -> str:
        """The mark that the platform has now."""
        text = "" if self.index is None else student.cells[self.index].strip()
        return text if (value := parse_number(text)) is None else shown(value)


Marks = dict[Student, dict[Column, str]]  # only those that are to be entered


class Roster(ABC):
    description: str
    excused = "EX"

    def __init__(self, table: Table, students: list[Student]) -> None:
        if not students:
            raise GradingError(f"{table.path} lists no students.")
        self.table, self.students = table, students
        self.directory = Directory(students, lasting=isinstance(self, Canvas))
        self.namesakes = Counter(key(student.name) for student in students)

    def label(self, student: Student) -> str:
        """Their name, and an id if somebody shares it."""
        other = next(filter(str.strip, [student.number, *student.ids]), "")
        shared = other and self.namesakes[key(student.name)] > 1
        return f"{student.name} ({other.strip()})" if shared else student.name

    @abstractmethod
    def columns(self, assignments: list[Scores], titles: dict[str, str]) -> list[Column]:
        """The columns to fill. `titles` holds the teacher's choices, by assignment."""

    @abstractmethod
    def rows(self, columns: list[Column], marks: Marks) -> list[list[str]]:
        """The file to import."""


def read(path: Path) -> Roster:
    table = tables.read(path, _is_header, "one such as Name, Student, Email or ID")
    if all(table.find(heading) is not None for heading in ("ID", "Section")) and (
        table.find("SIS Login ID") is not None
        or [key(cell) for cell in table.header[:3]] == ["student", "id", "section"]
        or any(key(cell) == "pointspossible" for row in table.rows.values() for cell in row)
    ):
        return Canvas(table)
    if _brackets(table.header) and (column := _participants(table)) is not None:
        if not any(table.header[:column]):
            return Moodle(table, column)
        if len(_brackets(table.header)) > 1:
            raise GradingError(
                f"{path} is Moodle's worksheet with its columns moved. Download it again."
            )
    return ClassList(table)


def _is_header(row: list[str]) -> bool:
    known = (NAME.fullmatch(k) or IDENTITY.fullmatch(k) for k in map(key, row))
    return bool(_brackets(row[4:])) or any(known)


def _brackets(header: list[str]) -> list[int]:
    """In any language, Moodle has a heading like "Last modified (grade)"."""
    return [i for i, heading in enumerate(header) if re.search("[(（]", heading)]


def _participants(table: Table) -> int | None:
    """A column that is all like "Participant 11". A short start, as in s1234, is a student's id."""
    for column, cells in enumerate(zip(*table.rows.values(), strict=True)):
        found = (re.fullmatch(r"(\D*?)\s*\d+|.*\d", cell.strip()) for cell in cells)
        starts = {match[1] or "" for match in found if match}
        if len(starts) == 1 and len(starts.pop().encode()) > 5:
            return column
    return None


def _once(table: Table, students: dict[int, Student]) -> list[Student]:
    found: dict[str, Student] = {}
    for line, student in students.items():
        if found.setdefault(student.number, student).cells != student.cells:
            raise table.fault(line, f"an earlier row also has the number {student.number}")
    return list(found.values())


def _canvas_title(heading: str) -> re.Match[str] | None:
    """A title and Canvas's number for it, in the only spelling that Canvas takes back."""
    if not (found := re.fullmatch(r"(.*\S)\s*[(（](\d+)[)）]", heading)):
        return None
    return re.fullmatch(r"(.*) \((\d+)\)", f"{found[1]} ({int(found[2])})")


class Canvas(Roster):
    """Canvas matches rows by `ID` and columns by the number in the title, and a blank erases."""

    description = "Canvas's gradebook"

    def __init__(self, table: Table) -> None:
        self.points: int | None = None  # the line of Points Possible
        students = {}
        for line, row in table.rows.items():
            names = (table.cell(line, heading) for heading in ("Student", "LastName", "FirstName"))
            name, text = ", ".join(filter(None, names)), table.cell(line, "ID")
            if key(name) == "pointspossible":
                self.points = line
            elif text:
                if not (digits := re.fullmatch(r"'?(\d+(?:[ ,.]\d{3})*)(?:[.,]00?)?", text)):
                    raise table.fault(line, f"the ID {text!r} is not Canvas's. Export it again")
                ids = [table.cell(line, f"SIS {kind} ID") for kind in ("User", "Login")]
                students[line] = Student(name, row, [name], ids, key(re.sub(r"\D", "", digits[1])))
        super().__init__(table, _once(table, students))

    def columns(self, assignments: list[Scores], titles: dict[str, str]) -> list[Column]:
        header = enumerate(self.table.header)
        there = {i: found for i, cell in header if (found := _canvas_title(cell))}
        maxima = {scores.name: scores.out_of for scores in assignments} | {TERM: Decimal(100)}
        chosen = {name: self._choose(name, titles.get(name), there) for name in maxima}
        spare = [found[0] for i, found in there.items() if i not in chosen.values()]
        columns = []
        for name, index in chosen.items():
            if index is not None:
                columns.append(Column(name, there[index][0], self._points(index), index))
            elif name in titles or (name != TERM and not spare):
                columns.append(Column(name, titles.get(name, name), maxima[name], None))
            elif name != TERM:
                raise GradingError(
                    f"Which of Canvas's assignments is {name}? Add --column '{name}=TITLE', "
                    f"with a new title or one of these: {'; '.join(spare)}."
                )
        return columns

    def _choose(self, name: str, title: str | None, there: dict[int, re.Match[str]]) -> int | None:
        def fits(found: re.Match[str]) -> bool:
            if title:
                return key(title) in (key(found[0]), key(found[1]), found[2])
            heading = key(found[1])
            start = heading.removesuffix(key(name))
            return start != heading and bool(SET_WORK.fullmatch(start))

        fitting = [i for i, found in there.items() if fits(found)]
        if len(fitting) > 1:
            raise GradingError(
                f"{name} could be {' or '.join(there[i][0] for i in fitting)}. "
                f"Choose by number, as in --column {name}={there[fitting[0]][2]}."
            )
        if not fitting and title and (title.isdigit() or _canvas_title(title)):
            raise GradingError(f"{self.table.path} has no assignment {title}.")
        return fitting[0] if fitting else None

    def _points(self, index: int) -> Decimal | None:
        text = self.table.rows[self.points][index].strip() if self.points else ""
        if self.points and text and parse_number(text) is None:
            problem = f"{text!r} is not a plain number of points{ambiguity(text)}"
            raise self.table.fault(self.points, problem)
        return parse_number(text)

    def rows(self, columns: list[Column], marks: Marks) -> list[list[str]]:
        """Students with nothing new are left out, so that an old export cannot undo a mark."""
        section = self.table.find("Section") or 0
        points = ["" if c.out_of is None else shown(c.out_of) for c in columns]
        rows = [
            ["Student", "ID", "Section", *(as_text(column.title) for column in columns)],
            ["Points Possible", "", "", *points],
        ]
        for student in filter(marks.get, self.students):
            cells = [marks[student].get(column, column.before(student)) for column in columns]
            who = [student.name, student.number, student.cells[section]]
            rows.append([_guarded(cell) for cell in who + cells])
        return rows


class Moodle(Roster):
    """One assignment's worksheet. Its headings are translated, so columns are known by content."""

    description = "Moodle's worksheet"
    excused = ""

    def __init__(self, table: Table, first: int) -> None:
        rows = {line: row for line, row in table.rows.items() if row[first].strip()[-1:].isdigit()}
        columns = [{cell.strip() for cell in column} for column in zip(*rows.values(), strict=True)]
        # The grade is blank or a number, and the next column gives everybody the same maximum.
        pairs = [
            (index, maximum)
            for index, (grades, maxima) in enumerate(pairwise(columns))
            if all(not grade or parse_number(grade) is not None for grade in grades)
            and len(values := set(map(parse_number, maxima))) == 1
            and (maximum := values.pop())
        ]
        if not pairs:
            for line, row in rows.items():
                if doubt := ambiguity(*row):
                    raise table.fault(line, f"a grade is not a plain number{doubt}")
            raise GradingError(
                f"{table.path} looks like Moodle's worksheet, but has no column of grades before "
                "one of their maximum. The assignment must be graded by points, not by a scale."
            )
        self.grade, self.out_of = pairs[-1]
        students = {}
        for line, row in rows.items():
            identifier, anonymous = row[first].strip(), self.grade - first < 3
            name = identifier if anonymous else row[first + 1].strip()
            ids = [cell for cell in row[first : self.grade - 1] if cell.strip() != name]
            own = re.findall(r"\d+", identifier)[-1]
            students[line] = Student(name, row, [name], ids, own)
        super().__init__(table, _once(table, students))

    def columns(self, assignments: list[Scores], titles: dict[str, str]) -> list[Column]:
        """Moodle numbers the class afresh for each assignment, so the numbers identify it."""
        if len(titles) > 1:
            raise GradingError("Moodle's worksheet takes one mark each, so give one --column.")
        own = [s.name for s in assignments if self.directory.shares_numbers(s.submissions)]
        source = assignments[0].name if len(assignments) == 1 else TERM
        if titles or len(own) == 1:
            (source,) = titles or own
        elif not own:
            marked = any(student.cells[self.grade].strip() for student in self.students)
            numbered = any(NUMBERED.fullmatch(s.student) for s in assignments[0].submissions)
            if marked if source == TERM else numbered:
                raise GradingError(
                    f"{self.table.path} numbers its students as no folder does, so it may be "
                    f"another assignment's worksheet. To fill it, add --column {source}=Grade."
                )
        return [Column(source, self.table.header[self.grade], self.out_of, self.grade)]

    def rows(self, columns: list[Column], marks: Marks) -> list[list[str]]:
        """The teacher's own comments follow the last date, and Moodle takes them as they are."""
        rows = [self.table.header]
        own = min(_brackets(rows[0])[-1] + 1, len(rows[0]) - 1)
        for student in self.students:
            row = [*map(_guarded, student.cells[:own]), *student.cells[own:]]
            row[self.grade] = marks[student].get(columns[0], columns[0].before(student))
            row[self.grade + 1] = shown(self.out_of)
            rows.append(row)
        return rows


class ClassList(Roster):
    """Any table with a row for each student. The marks are added to it."""

    description = "a class list"

    def __init__(self, table: Table) -> None:
        headings = [key(cell) for cell in table.header]
        named = [i for i, heading in enumerate(headings) if NAME.fullmatch(heading)]
        shown_by = named or [i for i, cell in enumerate(headings) if IDENTITY.fullmatch(cell)][:1]
        students = []
        for row in table.rows.values():
            parts = [row[i].strip() for i in named]
            name = " ".join(row[i].strip() for i in shown_by).strip() or " ".join(row).strip()
            ids = [cell for i, cell in enumerate(row) if i not in named]
            students.append(Student(name, row, [" ".join(parts), *parts], ids))
        super().__init__(table, students)

    def columns(self, assignments: list[Scores], titles: dict[str, str]) -> list[Column]:
        names = [*(scores.name for scores in assignments), TERM]
        chosen = {name: titles.get(name, name) for name in names}
        return [Column(name, title, None, self.table.find(title)) for name, title in chosen.items()]

    def rows(self, columns: list[Column], marks: Marks) -> list[list[str]]:
        filled = {column.index for column in columns}
        kept = [i for i in range(len(self.table.header)) if i not in filled]
        rows = [[*(self.table.header[i] for i in kept), *(column.title for column in columns)]]
        for student in self.students:
            cells = [marks[student].get(column, column.before(student)) for column in columns]
            rows.append([*(student.cells[i] for i in kept), *cells])
        return [list(map(_guarded, row)) for row in rows]


def _guarded(cell: str) -> str:
    """A dash or a negative number is no formula, and the platform must get it back as it was."""
    return cell.strip() if re.fullmatch(r"\s*-[\d.,]*\s*", cell) else as_text(cell)
