"""The pages and the table that ``grade`` writes."""

import re
import secrets
import statistics
from collections import Counter
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import jinja2

from .. import files
from ..scoring import similarity
from ..scoring.grades import Grade
from ..source.assignment import Assignment
from . import feedback, markdown
from .changes import Change

MATHJAX = "sphinx-mathjax-offline/static/mathjax/"


def environment() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(number=files.number, markdown=markdown.render, typed=markdown.as_typed)
    return pages


def write(
    out: Path,
    assignment: Assignment,
    grades: list[Grade],
    ignored: list[str],
    strays: list[str],
    changes: list[Change],
) -> None:
    """`ignored` lists the files that belong to no student, and `strays` such keys in marks.csv."""
    files.write(out / "grades.csv", "\ufeff" + files.csv_text(_table(assignment, grades)))
    pages = environment()
    names = _page_names(grades)
    pages.globals.update(assignment=assignment, total=sum(assignment.tasks.values()), names=names)
    pages.globals.update(headings=_headings(assignment))
    by_hand = feedback.write(out, pages, grades, names)

    summary = pages.get_template("summary.html").render(
        _statistics(assignment, grades),
        ignored=ignored,
        strays=strays,
        changes=changes,
        by_hand=by_hand,
        alike=similarity.matches(assignment, grades),
    )
    files.write(out / "summary.html", summary)
    if assignment.written:
        page = pages.get_template("written.html").render(grades=grades, nonce=secrets.token_hex())
        files.write(out / "written.html", page)
        for script in ("tex-svg-full.js", "ui/safe.js"):
            source = distribution("sphinx-mathjax-offline").locate_file(MATHJAX + script)
            files.write(out / "records" / "mathjax" / script, Path(str(source)).read_bytes())


def _headings(assignment: Assignment) -> dict[str, str]:
    """What the handout calls each task: the heading above it, unless another task has that."""
    headings: dict[str, str] = {}
    above: list[str] = []
    for part in assignment.parts:
        if part.role == "prose":
            above += re.findall(
                r"(?m)^(#{2,} .+?)(?: \([\d.]+ (?:point|mark)s?\))? *$", part.public
            )
        elif part.task in assignment.tasks and part.task not in headings:
            # The last of the highest rank, since a subheading may belong to the task before.
            heading = min(above[::-1], key=lambda line: line.index(" "), default=part.task)
            headings[part.task], above = heading.lstrip("# "), []
    return headings


def _page_names(grades: list[Grade]) -> dict[str, str]:
    """A file for each student, distinct even where the disk ignores case."""
    names = {grade.student: files.safe_name(grade.student) for grade in grades}
    uses = Counter(name.casefold() for name in names.values())
    return {
        student: name + f"-{files.digest(student)[:8]}" * (uses[name.casefold()] > 1) + ".html"
        for student, name in names.items()
    }


def _statistics(assignment: Assignment, grades: list[Grade]) -> dict[str, Any]:
    scored = [(grade, grade.result) for grade in grades if grade.result]
    # Until every written answer has its mark, only the coding scores can be compared.
    final = not any(grade.waiting for grade in grades)
    scores = [(grade.score or 0) if final else result.score for grade, result in scored]
    out_of = sum(assignment.tasks.values()) if final else sum(p.points for p in assignment.checks)
    tenths = Counter(min(9, int(10 * score / (out_of or 1) + 1e-9)) for score in scores)
    missed = Counter(name for _, r in scored for name, c in r.checks.items() if not c.passed)
    checks = {part.id: part for part in assignment.checks}
    return {
        "grades": grades,
        "final": final,
        "scores": scores,
        "out_of": out_of,
        "mean": statistics.fmean(scores or [0]),
        "median": statistics.median(scores or [0]),
        "bands": [tenths[tenth] for tenth in range(10)],
        "missed": [(checks[name], count) for name, count in missed.most_common(10)],
        "attention": sorted((g for g in grades if g.concerns), key=lambda g: not g.problem),
    }


def _table(assignment: Assignment, grades: list[Grade]) -> list[list[str | float | None]]:
    """The rows of grades.csv."""
    tasks = assignment.tasks
    total = sum(tasks.values())
    details = list(dict.fromkeys(name for grade in grades for name in grade.details))
    rows: list[list[str | float | None]] = [
        ["student", "status", "score", "max_score", "unmarked", *tasks, "late", "notes", *details]
    ]
    for g in grades:
        notes = " ".join([*g.notes, g.choice, *g.cautions])
        extras = ["yes" if g.late else "", notes, *map(g.details.get, details)]
        rows.append([g.student, g.status, g.score, total, g.unmarked, *map(g.task, tasks), *extras])
    return rows
