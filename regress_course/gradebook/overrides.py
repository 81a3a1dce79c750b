"""Reading the teacher's table of exceptions: penalties, marks, and who owns a submission."""

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from .. import GradingError, tables
from ..tables import key
from .folders import Scores, Submission
from .matching import Directory, Student

SETTINGS = ("penalty", "mark", "submission")
HEADINGS = ("student", "assignment", *SETTINGS, "note")
IGNORED = ("note", "comment", "remark", "reason", "name")  # any other may be a slip
Place = tuple[Student, str]


@dataclass
class Overrides:
    penalties: dict[Place, Decimal] = field(default_factory=dict)
    marks: dict[Place, Decimal | None] = field(default_factory=dict)  # None excuses
    submissions: dict[Place, list[Submission]] = field(default_factory=dict)

    def take(self, student: Student, assignments: list[Scores], setting: str, text: str) -> None:
        places = {(student, scores.name): scores for scores in assignments}
        if setting == "penalty":
            self.penalties |= dict.fromkeys(places, _number(text.removesuffix("%"), Decimal(100)))
        elif setting == "mark":
            for place, scores in places.items():
                excused = key(text) in ("ex", "excused")
                self.marks[place] = None if excused else _number(text, scores.out_of)
        elif named := {
            place: works
            for place, scores in places.items()
            if (works := [s for s in scores.submissions if s.student.casefold() == text.casefold()])
        }:
            self.submissions |= named
        else:
            raise ValueError(f"no grades.csv has the student {text!r}")


def read(path: Path, directory: Directory, assignments: list[Scores]) -> Overrides:
    table = tables.read(path, lambda row: "student" in map(key, row), "student")
    for heading in table.header:
        if (
            heading
            and key(heading).removesuffix("s") not in IGNORED
            and key(heading) not in HEADINGS
        ):
            raise GradingError(
                f"{path}: the column {heading!r} is not one of {', '.join(HEADINGS)}."
            )
    overrides, seen = Overrides(), set()
    # A row for one assignment outranks a row for them all, so it is taken later.
    for line in sorted(table.rows, key=lambda line: bool(table.cell(line, "assignment"))):
        try:
            student = _student(table.cell(line, "student"), directory)
            name = table.cell(line, "assignment")
            for setting in SETTINGS:
                if text := table.cell(line, setting):
                    if (student, key(name), setting) in seen:
                        raise ValueError(f"an earlier row also sets {student.name}'s {setting}")
                    seen.add((student, key(name), setting))
                    overrides.take(student, _chosen(name, assignments), setting, text)
        except ValueError as error:
            raise table.fault(line, str(error)) from error
    return overrides


def _student(text: str, directory: Directory) -> Student:
    if len(found := list(directory.find(text))) != 1:
        fits = f"could be any of {len(found)} students" if found else "is not on the roster"
        raise ValueError(f"{text!r} {fits}. Give their id, login or email address")
    return found[0]


def _chosen(name: str, assignments: list[Scores]) -> list[Scores]:
    if chosen := [scores for scores in assignments if key(name) in ("", key(scores.name))]:
        return chosen
    known = ", ".join(scores.name for scores in assignments)
    raise ValueError(f"no folder holds {name!r}. Choose from: {known}")


def _number(text: str, most: Decimal) -> Decimal:
    if (value := tables.parse_number(text, most)) is None or value > most:
        raise ValueError(f"{text!r} is not a number from 0 to {most}{tables.ambiguity(text)}")
    return value
