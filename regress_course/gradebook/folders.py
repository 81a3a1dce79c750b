"""The scores in the folders that ``grade`` wrote."""

import hashlib
import json
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from .. import GradingError, tables
from ..scoring.grades import GRADED

NEEDED = {"student", "status", "score", "max_score", "late", "notes"}
DETAILS = ("name", "id", "email")


@dataclass(frozen=True)
class Submission:
    student: str
    status: str
    score: Decimal | None  # only if it is final
    late: bool = False
    name: str = ""  # some platforms give these besides `student`
    ids: tuple[str, ...] = ()
    notes: str = field(default="", compare=False)


@dataclass
class Scores:
    """One assignment's submissions."""

    name: str
    out_of: Decimal
    submissions: list[Submission] = field(default_factory=list)


def read(folders: list[Path]) -> list[Scores]:
    """An assignment may have several folders: one for each section, or for another seed."""
    assignments: dict[str, Scores] = {}
    for folder in {folder.resolve(): folder for folder in folders}.values():
        scores = _read(folder)
        known = assignments.setdefault(scores.name, Scores(scores.name, scores.out_of))
        if known.out_of != scores.out_of:
            raise GradingError(
                f"{folder} marks {scores.name} out of {scores.out_of}, and an earlier folder "
                f"out of {known.out_of}. Give them to separate runs."
            )
        known.submissions += scores.submissions
    for known in assignments.values():
        final = {s.student for s in known.submissions if s.status == GRADED}
        known.submissions = [
            s
            for s in dict.fromkeys(known.submissions)
            if not (s.status.startswith("wrong") and s.student in final)
        ]
    return list(assignments.values())


def _read(folder: Path) -> Scores:
    try:
        name = str(json.loads((folder / "records/assignment.json").read_bytes())["assignment"])
    except (FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError) as error:
        raise GradingError(f"{folder} is not a folder that `grade --out` wrote.") from error
    again = f"Run its `regress-course grade {name}` command again first."
    if not (folder / "grades.csv").exists():
        raise GradingError(f"{folder} has no grades.csv. {again}")
    if (folder / "records/unfinished").exists():
        raise GradingError(f"The last grading of {folder} did not finish. {again}")
    marks, stamp = folder / "marks.csv", folder / "records/marks.sha256"
    if marks.exists() and stamp.exists():
        digest = hashlib.sha256(marks.read_bytes()).hexdigest()
        if digest != stamp.read_text().strip():
            raise GradingError(f"{marks} has changed since grades.csv was written. {again}")

    table = tables.read(folder / "grades.csv", NEEDED.issubset, ", ".join(sorted(NEEDED)))
    # A task may be called anything, but the platform's details come after `notes`.
    details = table.header[table.header.index("notes") :]
    headings = [
        "student",
        "status",
        "score",
        "late",
        "notes",
        *(h * (h in details) for h in DETAILS),
    ]
    rows = {line: dict(zip(table.header, row, strict=True)) for line, row in table.rows.items()}
    maxima = {tables.parse_number(row["max_score"]) for row in rows.values()}
    if len(maxima) != 1 or not (out_of := maxima.pop()):
        doubt = tables.ambiguity(*(row["max_score"] for row in rows.values()))
        raise GradingError(
            f"{table.path} needs one max_score, above 0, in every row{doubt}. {again}"
        )
    scores = Scores(name, out_of)
    for line, row in rows.items():
        cells = (row.get(heading, "").strip().removeprefix("'") for heading in headings)
        student, status, text, late, notes, full_name, *ids = cells
        score = tables.parse_number(text) if status == GRADED else None
        if status == GRADED and (score is None or score > out_of):
            problem = f"the score {text!r} is not a number from 0 to {out_of}"
            raise table.fault(line, problem + tables.ambiguity(text))
        known = tuple(filter(None, ids))
        work = Submission(student, status, score, bool(late), full_name, known, notes)
        scores.submissions.append(work)
    return scores
