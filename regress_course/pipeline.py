"""The steps of the ``grade`` command, in order: collect, store, run, score and report."""

import hashlib
from collections import Counter
from pathlib import Path

from . import GradingError, files
from .execution import sandbox
from .execution.batch import run_class
from .execution.merge import merge
from .execution.runner import Runner
from .limits import Limits
from .reports import changes, pages
from .scoring import marks_csv
from .scoring.combine import GradeBuilder
from .scoring.grades import Grade
from .source.assignment import Assignment
from .submissions import collect
from .submissions.platforms import identity
from .submissions.store import Store
from .submissions.versions import Record, Student


def grade_class(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    limits: Limits,
    jobs: int,
    confine: bool,
    pins: dict[str, bool] | None = None,
) -> list[Grade]:
    """Grade what is new or changed, keep the rest, and write every report again.

    `pins` holds the ids of versions to pin (True) or unpin (False).
    """
    if confine:
        sandbox.require()
    _check_folders(submissions, out)
    store = Store(out, assignment)
    marks_csv.MarksCsv(
        out / "marks.csv", assignment.written
    )  # report its faults before any waiting
    with collect.submissions(submissions, assignment.name, store.find) as (found, loose):
        if not found:
            raise GradingError(f"{submissions} holds no notebooks, zips or students' folders.")
        arrivals, ignored = collect.read(assignment, found, loose)
    _check_class(assignment, submissions, arrivals, first=not store.students)
    _pin(assignment, store, pins or {})

    store.claim()
    files.write(store.folder / "unfinished", "")  # tells the gradebook that grades.csv is behind
    for submission, arrival in zip(found, arrivals, strict=True):
        store.receive(arrival, submission.former_names)
    students = sorted(store.students.values(), key=lambda s: (s.name.casefold(), s.name))

    private = [assignment.path.parents[1], submissions, out]
    runner = Runner(sandbox.confined(private) if confine else sandbox.unconfined(), limits)
    work = [
        (record, merge(assignment, record.notebook))
        for student in students
        for record in student.records
        if record.notebook and not record.obstacle(assignment)
    ]
    run_class(assignment, [(record, m.steps) for record, m in work], store, runner, jobs)

    marks = marks_csv.MarksCsv(
        out / "marks.csv", assignment.written
    )  # it may have been saved since
    builder = GradeBuilder(assignment, {(r.student, r.id): merged for r, merged in work}, marks)
    grades = [builder.build(student) for student in students]
    _query_names(students, grades)
    marks.add([(g.student, a.question, a.key) for g in grades for a in g.written])
    strays = [key for rows in builder.unclaimed.values() for key in rows]
    changed = changes.record(out, assignment, grades, {s.name: s.former_names for s in students})
    pages.write(out, assignment, grades, ignored, strays, changed)
    if marks.path.exists():  # tells the gradebook whether grades.csv has the latest marks
        files.write(store.folder / "marks.sha256", hashlib.sha256(marks.content).hexdigest())
    (store.folder / "unfinished").unlink(missing_ok=True)
    return grades


def _query_names(students: list[Student], grades: list[Grade]) -> None:
    spellings = Counter(identity(g.student) for g in grades)
    downloaded = sum(bool(g.reply or g.details) for g in grades)
    for student, g in zip(students, grades, strict=True):
        known = g.reply or g.details or any(record.migrated for record in student.records)
        if spellings[identity(g.student)] > 1:  # format 1 kept bob and Bob apart
            g.cautions.append("Another row has almost this name. Are they one student?")
        elif g.result and not known and 2 * downloaded >= len(grades):
            g.cautions.append(
                "No download has this name. If it is a repair, name its folder exactly as "
                "grades.csv names the student, delete this row's file in records/, and grade again."
            )


def _check_folders(submissions: Path, out: Path) -> None:
    submissions, out = submissions.resolve(), out.resolve()
    if out.is_relative_to(submissions):
        raise GradingError("--out must lie outside the submissions, which are never changed.")
    if any(submissions.is_relative_to(out / n) for n in ("records", "feedback", "feedback.zip")):
        raise GradingError(f"{submissions} would be overwritten. Move it, or use another --out.")


def _check_class(
    assignment: Assignment, submissions: Path, arrivals: list[Record], first: bool
) -> None:
    """If the class answers another handout, the options are wrong: stop before any writing."""
    problems = [record.obstacle(assignment) for record in arrivals]
    copies = [record.notebook.copy for record in arrivals if record.notebook]
    private = [copy for copy in copies if copy not in (None, assignment.copy)]
    if private and 2 * len(private) >= len(copies) and (first or not assignment.copy):
        raise GradingError(
            f"{submissions} answers a private copy of {assignment.name}, with other checks. "
            f"Give --assignments the folder whose source/copy_id.txt holds {private[0]}."
        )
    wrong = [p[1] for p in problems if p and p[0].startswith("wrong ")]
    if all(problems) and len(wrong) > 1:
        raise GradingError(
            f"Nothing in {submissions} answers this handout of {assignment.name}. Check the "
            f"assignment's name, the submissions and --assignments. For example, {wrong[0]}."
        )


def _pin(assignment: Assignment, store: Store, pins: dict[str, bool]) -> None:
    records = {record.id: record for s in store.students.values() for record in s.records}
    for version, pin in pins.items():
        if version not in records:
            raise GradingError(
                f"No version has the id {version!r}. summary.html lists them under Versions."
            )
        if pin and (obstacle := records[version].obstacle(assignment)):
            raise GradingError(f"{version} has no score, so it cannot be pinned: {obstacle[1]}.")
    for version, pin in pins.items():
        student = store.students[records[version].student]
        if pin or student.pinned == version:
            student.pinned = version if pin else ""
            store.claim()
            store.write(student)
