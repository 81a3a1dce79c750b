"""The file that the platform imports, and the page that shows the term."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from .. import files
from ..reports.pages import environment
from ..tables import shown
from .rosters import TERM, Column, Marks, Roster
from .term import AMBIGUOUS, EXCUSED, MISSING, Term

SPARED = ("EX", "N/A")
CURES = {
    MISSING: "Nothing was handed in under this name.",
    AMBIGUOUS: "See the unmatched submissions.",
    "provisional": "Fill in marks.csv, and grade again.",
}


@dataclass
class Changes:
    marks: Marks
    replaced: list[tuple[str, str, str, str]] = field(default_factory=list)  # who, where, old, new
    kept: list[tuple[str, str, str]] = field(default_factory=list)  # who, where, old


def changes(roster: Roster, columns: list[Column], term: Term) -> Changes:
    """What to enter, on the platform's own scale, and what that does to the marks it has."""
    maxima = {scores.name: scores.out_of for scores in term.assignments} | {TERM: Decimal(100)}
    found = Changes({student: {} for student in roster.students})
    for student in roster.students:
        entries = term.entries[student] | {TERM: term.total(student)}
        for column in columns:
            entry, old = entries[column.source], column.before(student)
            if entry.share is not None and not (column.source == TERM and old.upper() == "EX"):
                new = shown(entry.share * (column.out_of or maxima[column.source]))
            else:
                new = roster.excused if entry.note == EXCUSED and old.upper() not in SPARED else ""
            if new:
                found.marks[student][column] = new
            if old not in ("", "-", new) and (new or old.upper() not in SPARED):
                who = (roster.label(student), column.source, old)
                found.replaced += [(*who, new)] if new else []
                found.kept += [] if new else [who]
    return found


def without_marks(roster: Roster, term: Term) -> dict[tuple[str, str], list[str]]:
    """The students who have no mark, by assignment and reason."""
    groups = defaultdict(list)
    for scores in term.assignments:
        for student, entries in term.entries.items():
            entry = entries[scores.name]
            if entry.share is None and entry.note != EXCUSED:
                groups[scores.name, entry.note].append(roster.label(student))
    return groups


def write(
    out: Path, roster: Roster, columns: list[Column], term: Term, made: Changes, notes: list[str]
) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(roster.rows(columns, made.marks))
    pages = environment()
    pages.filters.update(shown=shown)
    totals = {student: term.total(student) for student in roster.students}
    means = {
        scores.name: _mean([entries[scores.name].share for entries in term.entries.values()])
        for scores in term.assignments
    }
    page = pages.get_template("term.html").render(
        assignment={"title": f"{out.name}, from {roster.table.path.name}"},
        roster=roster,
        term=term,
        totals=totals,
        means=means | {TERM: _mean([total.share for total in totals.values()])},
        made=made,
        notes=notes,
        gaps=without_marks(roster, term),
        cures=CURES,
    )
    files.write(out, "\ufeff" + text.getvalue())  # the mark tells Excel that the file is UTF-8
    files.write(out.with_suffix(".html"), page)


def _mean(shares: list[Decimal | None]) -> Decimal | None:
    known = [share for share in shares if share is not None]
    return sum(known, Decimal()) / len(known) if known else None
