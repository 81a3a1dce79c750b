"""Scores that have changed since a ``grades.csv`` showed them, kept in ``records/changes.jsonl``.

The cause may be a corrected check, a new version, an upgrade or a number typed into that file.
"""

import json
from pathlib import Path
from typing import NamedTuple

from .. import GradingError, files, tables
from ..scoring.grades import GRADED, Grade
from ..source.assignment import Assignment

START = ["student", "status", "score", "max_score", "unmarked"]


class Change(NamedTuple):
    student: str
    what: str


def record(
    out: Path, assignment: Assignment, grades: list[Grade], former_names: dict[str, list[str]]
) -> list[Change]:
    """Every change so far, oldest first. Call this before grades.csv is written again."""
    path = out / "records/changes.jsonl"
    try:
        lines = path.read_bytes().splitlines() if path.exists() else []
        known = [Change(*json.loads(line)) for line in lines]
    except (ValueError, TypeError) as error:
        raise GradingError(f"{path} is damaged. Delete it, and grade again.") from error
    changes = [change for change in known if change.student in former_names]
    last, rows = dict(changes), _shown(out / "grades.csv")
    for grade in grades:
        names = map(files.as_text, [grade.student, *former_names[grade.student]])
        row = next((rows[name] for name in names if name in rows), None)
        what = row and _difference(assignment, grade, row)
        if what and what != last.get(grade.student):  # an interrupted run may have recorded it
            changes.append(Change(grade.student, what))
            grade.news.append(what)
    if changes != known:
        files.write(path, "".join(f"{json.dumps(change)}\n" for change in changes))
    return changes


def _shown(path: Path) -> dict[str, list[tuple[str, str]]]:
    """Each student's headings and cells. These are pairs, since two headings may be the same."""
    try:
        table = tables.read(path, lambda row: row[: len(START)] == START, "its own")
    except (FileNotFoundError, GradingError):
        return {}
    return {row[0]: list(zip(table.header, row, strict=True)) for row in table.rows.values()}


def _difference(assignment: Assignment, grade: Grade, row: list[tuple[str, str]]) -> str:
    """Marking an answer for the first time is no change, and nor is a first score."""

    def differs(text: str, now: float | None) -> bool:
        then = tables.parse_number(text)
        return then is not None and (now is None or abs(float(then) - now) > 0.005)

    about, tasks = dict(row[: len(START)]), dict(row[: len(START) - 1 : -1])
    changed = [
        f"{task} from {tasks[task]} to {'no mark' if now is None else files.number(now)}"
        for task in assignment.tasks
        if differs(tasks.get(task, ""), now := grade.task(task))
    ]
    total, then = sum(assignment.tasks.values()), about["score"]
    if then and differs(about["max_score"], total):
        changed.append(f"the maximum from {about['max_score']} to {files.number(total)}")
    if not changed and not (about["status"] == GRADED and differs(then, grade.score)):
        return ""
    then += f" and {about['unmarked']} to mark" * bool(tables.parse_number(about["unmarked"]))
    detail = f" ({', '.join(changed)})" if changed else ""
    return f"The score was {then or 'blank'}, and became {grade.outcome}{detail}."
