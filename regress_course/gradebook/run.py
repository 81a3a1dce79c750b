"""The steps of the ``gradebook`` command, in order, and the lines that it prints."""

from decimal import Decimal
from pathlib import Path

from .. import GradingError
from ..tables import ambiguity, key, parse_number, shown
from . import folders, overrides, results, rosters
from .rosters import TERM, Column, Roster
from .term import STRANGER, Term, tally


def gradebook(
    grading_folders: list[Path],
    roster_file: Path,
    out: Path,
    weights: list[tuple[str, str]],
    titles: list[tuple[str, str]],
    penalty: Decimal,
    overrides_file: Path | None,
) -> list[str]:
    """Write `out` and its page, and return the lines to print."""
    _check_out(out, [roster_file, overrides_file])
    assignments = folders.read(grading_folders)
    names = [scores.name for scores in assignments]
    if TERM in names:
        raise GradingError(f"An assignment cannot be called {TERM!r}, which names the total.")
    roster = rosters.read(roster_file)
    columns = roster.columns(assignments, _by_name("--column", titles, [*names, TERM]))
    if len({key(column.title) for column in columns}) < len(columns):
        raise GradingError("Two assignments would share one column. Check --column.")
    exceptions = overrides.Overrides()
    if overrides_file:
        exceptions = overrides.read(overrides_file, roster.directory, assignments)
    term = tally(roster, columns, assignments, _weights(weights, names), penalty, exceptions)
    strangers = [who for _, who, why in term.unmatched if why == STRANGER]
    if len(strangers) == sum(len(scores.submissions) for scores in assignments):
        raise GradingError(f"Nobody in {roster_file} matches a submission, such as {strangers[0]}.")

    notes = _describe(roster, columns, term, penalty)
    made = results.changes(roster, columns, term)
    results.write(out, roster, columns, term, made, notes)

    for (name, why), students in results.without_marks(roster, term).items():
        notes.append(f"No mark for {name} ({why}): {'; '.join(students)}")
    notes += [f"Unmatched in {name}: {who}, {why}" for name, who, why in term.unmatched]
    if noted := dict.fromkeys(who for _, who, _ in term.noted):
        notes.append(f"Entered, with a note from grading on the page: {'; '.join(noted)}")
    notes += [f"Changes {who}'s {name} from {a} to {b}" for who, name, a, b in made.replaced]
    notes += [f"Keeps {who}'s {old} for {name}" for who, name, old in made.kept]
    count = sum(map(len, made.marks.values()))
    return [*notes, f"Marks written to {out}: {count}. Read {out.with_suffix('.html')} first."]


def _check_out(out: Path, inputs: list[Path | None]) -> None:
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise GradingError("--out must be a file whose name ends in .csv.")
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise GradingError(f"--out would overwrite {out}, which this command reads.")
    taken = out.stem.casefold() in ("grades", "marks", "summary", "written", "versions")
    if taken and (out.parent / "records/assignment.json").exists():
        raise GradingError(f"{out} or its page would overwrite a file of that grading folder.")


def _by_name(option: str, pairs: list[tuple[str, str]], names: list[str]) -> dict[str, str]:
    for name, _ in pairs:
        if name not in names:
            raise GradingError(f"{option} names {name!r}. Choose from: {', '.join(names)}.")
    if len(dict(pairs)) < len(pairs):
        raise GradingError(f"{option} names an assignment twice.")
    return dict(pairs)


def _weights(pairs: list[tuple[str, str]], names: list[str]) -> dict[str, Decimal]:
    given = _by_name("--weights", pairs, names) or dict.fromkeys(names, "1")
    weights = {}
    for name in names:
        text = given.get(name, "").removesuffix("%")
        if (weight := parse_number(text)) is None:
            raise GradingError(
                f"--weights needs a number from 0 up for {name}, as in {name}=1{ambiguity(text)}."
            )
        weights[name] = weight
    if not any(weights.values()):
        raise GradingError("--weights must give some assignment a weight above 0.")
    return weights


def _describe(roster: Roster, columns: list[Column], term: Term, penalty: Decimal) -> list[str]:
    notes = [f"The roster is {roster.description}. Students: {len(roster.students)}."]
    maxima = {scores.name: scores.out_of for scores in term.assignments} | {TERM: Decimal(100)}
    if not isinstance(roster, rosters.ClassList):
        for column in columns:
            what = "The term's mark" if column.source == TERM else column.source
            new = "a new assignment, " if column.index is None else ""
            scale = column.out_of or maxima[column.source]
            scaled = "" if scale == maxima[column.source] else f", scaled to {shown(scale)} points"
            if not column.out_of:
                scaled = f". The roster gives it no points, so check that it has {shown(scale)}"
            notes.append(f"{what} goes in {new}{column.title}{scaled}.")
        if len(term.assignments) > 1 and all(column.source != TERM for column in columns):
            notes.append(
                "The term's mark is on the page only. To enter it, use --column term=TITLE."
            )
    if penalty:
        notes.append(f"Late work loses {shown(penalty)}% of the assignment's points.")
        if not any(work.late for scores in term.assignments for work in scores.submissions):
            notes.append("Nothing is marked late: only Canvas's downloads say so. Use --overrides.")
    return notes
