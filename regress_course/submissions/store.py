"""Saving and loading a grading folder's ``records/``, as plain JSON.

``records/assignment.json`` holds the format's number, and the assignment's name, seed and private
copy. Each other file is one `Student`. It keeps the cells of every version that they handed in, so
they can be regraded without the files.
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import GradingError, files
from ..source.assignment import Assignment
from . import old_formats
from .notebook import Cell, Notebook
from .outcomes import Outcome
from .platforms import COPY_NUMBER, Sender, identity
from .versions import Delivery, Record, Student

FORMAT = 2
OUTPUTS = ("grades.csv", "summary.html", "written.html", "feedback", "feedback.zip")


class Store:
    def __init__(self, out: Path, assignment: Assignment) -> None:
        """Read what earlier runs left in the folder, and write nothing yet."""
        self.folder = out / "records"
        self.manifest = self.folder / "assignment.json"
        self.about = {"format": FORMAT, "assignment": assignment.name}
        self.about |= {"seed": assignment.seed, "copy": assignment.copy}
        if out.exists() and not out.is_dir():
            raise GradingError(f"--out must be a folder, and {out} is a file.")
        if self.manifest.exists():
            self._check(out, assignment)
        elif taken := [name for name in OUTPUTS if (out / name).exists()]:
            raise GradingError(f"{out / taken[0]} would be overwritten. Use a new --out folder.")
        self.students: dict[str, Student] = {}
        self._paths: dict[str, Path] = {}
        for path in sorted(set(self.folder.glob("[!.]*.json")) - {self.manifest}):
            student = _read(path)
            self.students[student.name], self._paths[student.name] = student, path
        self._spellings = {identity(name): name for name in self.students}

    def _check(self, out: Path, assignment: Assignment) -> None:
        try:
            about = json.loads(self.manifest.read_bytes())
            version, name = int(about["format"]), about["assignment"]
        except (ValueError, LookupError, TypeError) as error:
            raise GradingError(f"{self.manifest} is damaged. Use a new --out.") from error
        if version > FORMAT:
            raise GradingError(f"{out} was written by a newer regresslib. Upgrade this one.")
        if name != assignment.name:
            raise GradingError(
                f"{out} holds the grades for {name}. Give {assignment.name} its own --out folder."
            )
        if about.get("copy") not in (None, assignment.copy):
            raise GradingError(
                f"{out} was graded with a private copy. Give --assignments the folder whose "
                f"source/copy_id.txt holds {about['copy']}, or use a new --out folder."
            )
        if about.get("seed", assignment.seed) != assignment.seed:
            raise GradingError(
                f"{out} was graded with the seed {about['seed']}, not {assignment.seed}. Give the "
                "same --assignments and --seed as before, or a new --out folder."
            )

    def claim(self) -> None:
        files.write(self.manifest, json.dumps(self.about))

    def find(self, name: str) -> Student | None:
        return self.students.get(name) or self.students.get(self._spellings.get(identity(name), ""))

    def receive(self, arrival: Record, former_names: list[str]) -> Student:
        """Store a submission, and merge in any records that format 1 kept under `former_names`."""
        if not (student := self.find(arrival.student)):
            student = Student(COPY_NUMBER.sub("", arrival.student))
            self.students[student.name] = student
            self._spellings[identity(student.name)] = student.name
        formers = [self.students[n] for n in former_names if n in self.students]
        formers = [former for former in formers if former is not student]
        for former in formers:
            student.former_names += [former.name, *former.former_names]
            student.replaced += former.replaced
            for _, record in former.versions():
                record.deliveries = [Delivery(former.name, Sender(student.name))]
                student.receive(record)
        if student.receive(arrival) or formers:
            self.write(student)
        for former in formers:
            del self.students[former.name]
            self.path(former.name).unlink(missing_ok=True)
        return student

    def path(self, student: str) -> Path:
        name = f"{files.safe_name(student)}-{files.digest(student)[:8]}.json"
        return self._paths.get(student, self.folder / name)

    def write(self, student: Student) -> None:
        files.write(self.path(student.name), json.dumps(asdict(student), indent=1))

    def save(self, record: Record) -> None:
        self.write(self.students[record.student])


def _read(path: Path) -> Student:
    try:
        data = json.loads(path.read_bytes())
        data = data if "records" in data else old_formats.from_format_1(data)
        return Student(**data | {"records": [_record(record) for record in data["records"]]})
    except (ValueError, LookupError, TypeError) as error:
        raise GradingError(f"{path} is damaged. Delete it, and grade again.") from error


def _record(data: dict[str, Any]) -> Record:
    record = Record(**data)
    record.deliveries = [
        Delivery(**d | {"sender": Sender(**d["sender"])}) for d in data["deliveries"]
    ]
    record.outcomes = [Outcome(**outcome) for outcome in data.get("outcomes", [])]
    record.notebook, record.first_read = map(_notebook, (data["notebook"], data.get("first_read")))
    return record


def _notebook(data: Any) -> Notebook | None:
    return Notebook(**data | {"cells": [Cell(**c) for c in data["cells"]]}) if data else None
