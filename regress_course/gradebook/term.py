"""Each student's mark for each assignment, and for the term. A mark that is not known is None."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from ..tables import shown
from .folders import Scores, Submission
from .matching import Student
from .overrides import Overrides
from .rosters import Column, Roster

MISSING, EXCUSED, AMBIGUOUS = "missing", "excused", "ambiguous"
STRANGER = "fits nobody on the roster"


@dataclass(frozen=True)
class Entry:
    share: Decimal | None  # of the assignment's points, from 0 to 1
    note: str = ""  # why there is no mark, or how it differs from the score


@dataclass
class Term:
    assignments: list[Scores]
    weights: dict[str, Decimal]
    entries: dict[Student, dict[str, Entry]]
    unmatched: list[tuple[str, str, str]] = field(default_factory=list)  # assignment, name, why
    noted: list[tuple[str, str, str]] = field(default_factory=list)  # assignment, student, notes

    def total(self, student: Student) -> Entry:
        """The weighted mean. It waits for every mark that has weight and is not excused."""
        entries = self.entries[student]
        counted = [(w, entries[name]) for name, w in self.weights.items() if w]
        counted = [(weight, entry) for weight, entry in counted if entry.note != EXCUSED]
        known = [weight * entry.share for weight, entry in counted if entry.share is not None]
        if len(known) < len(counted):
            return Entry(None, "incomplete")
        if not counted:
            return Entry(None, EXCUSED)
        return Entry(sum(known) / sum((weight for weight, _ in counted), Decimal()))


def tally(
    roster: Roster,
    columns: list[Column],
    assignments: list[Scores],
    weights: dict[str, Decimal],
    penalty: Decimal,
    overrides: Overrides,
) -> Term:
    term = Term(assignments, weights, {student: {} for student in roster.students})
    for scores in assignments:
        owned, doubtful = _allot(roster, scores, overrides, term)
        for student in roster.students:
            place = (student, scores.name)
            before = {c.before(student).upper() for c in columns if c.source == scores.name}
            if place in overrides.marks:
                mark = overrides.marks[place]
                entry = Entry(None, EXCUSED) if mark is None else Entry(mark / scores.out_of, "set")
            elif "EX" in before or ("N/A" in before and student not in owned):
                entry = Entry(None, EXCUSED)  # Canvas's N/A: it was not set for this student
            elif work := owned.get(student):
                taken = overrides.penalties.get(place, penalty * work.late)
                entry = _entry(work, scores.out_of, taken)
                if work.notes and entry.share is not None and entry.share < 1:
                    term.noted.append((scores.name, roster.label(student), work.notes))
            else:
                entry = Entry(None, AMBIGUOUS if student in doubtful else MISSING)
            term.entries[student][scores.name] = entry
    return term


def _entry(work: Submission, out_of: Decimal, penalty: Decimal) -> Entry:
    if work.score is None:
        return Entry(None, work.status)
    share = max(Decimal(), work.score / out_of - penalty / 100)
    if penalty:
        return Entry(share, f"late: {shown(work.score)} − {shown(out_of * penalty / 100)}")
    return Entry(share, "late" if work.late else "")


def _allot(
    roster: Roster, scores: Scores, overrides: Overrides, term: Term
) -> tuple[dict[Student, Submission], set[Student]]:
    """Each student's one submission, and the students who may have one. The rest are unmatched."""
    claims = {s: work for (s, name), work in overrides.submissions.items() if name == scores.name}
    claimed = {work for works in claims.values() for work in works}
    found: dict[Student, list[Submission]] = defaultdict(list, claims)
    doubtful: set[Student] = set()
    by_number = roster.directory.shares_numbers(scores.submissions)
    for work in scores.submissions:
        if work in claimed:
            continue
        owners = set(roster.directory.owners(work, by_number))
        if len(owners) == 1 and not owners & claims.keys():
            found[owners.pop()].append(work)
            continue
        doubtful |= owners
        names = " or ".join(roster.label(s) for s in roster.students if s in owners)
        if owners and owners <= claims.keys():
            why = f"set aside, since the overrides name another submission for {names}"
        else:
            why = f"could be {names}" if owners else STRANGER
        term.unmatched.append((scores.name, work.student, why))
    for student, works in found.items():
        if len(works) > 1:
            why = f"one of {len(works)} submissions that could be {roster.label(student)}'s"
            term.unmatched += [(scores.name, work.student, why) for work in works]
    owned = {student: works[0] for student, works in found.items() if len(works) == 1}
    return owned, doubtful | found.keys()
