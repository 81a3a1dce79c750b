"""Grade a class's submissions."""

import argparse
import os
from collections import Counter
from pathlib import Path

from ..limits import Limits
from . import choose_assignments


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    choose_assignments(parser)
    parser.add_argument("name", metavar="NAME", help="the assignment, such as least_squares")
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a platform's zip, a folder of notebooks or of folders, or one student's folder",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="folder for results")
    for flag, meaning in [
        ("--pin", "make this version of a student's work count from now on (ids: summary.html)"),
        ("--unpin", "undo that"),
    ]:
        parser.add_argument(flag, action="append", default=[], metavar="ID", help=meaning)
    for flag, default, meaning in [
        ("--jobs", min(os.cpu_count() or 1, 4), "submissions to run at once"),
        ("--cell-seconds", Limits.cell_seconds, "time limit for a cell"),
        ("--total-seconds", Limits.total_seconds, "time limit for a submission"),
        ("--memory-mb", Limits.memory_mb, "memory limit for a submission"),
    ]:
        described = f"{meaning} (default: {default})"
        parser.add_argument(flag, type=positive, default=default, metavar="N", help=described)
    parser.add_argument(
        "--no-sandbox",
        dest="sandbox",
        action="store_false",
        help="run students' code with all of your own access to files and the network",
    )


def run(options: argparse.Namespace) -> int:
    from ..files import printable
    from ..pipeline import grade_class
    from ..source.release import Course

    course, out = Course(options.assignments), options.out
    assignment = course.assignment(options.name, options.seed)
    limits = Limits(options.cell_seconds, options.total_seconds, options.memory_mb)
    print(f"{assignment.name}, from {course.folder}, with the seed {assignment.seed}", flush=True)
    pins = dict.fromkeys(options.unpin, False) | dict.fromkeys(options.pin, True)
    grades = grade_class(
        assignment, options.submissions, out, limits, options.jobs, options.sandbox, pins
    )

    for g in grades:
        if said := g.news + [g.choice] * g.doubtful + g.cautions:
            print(printable(f"{g.student}: {' '.join(said)}"))
    statuses = Counter(grade.status for grade in grades)
    print(", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    if attention := [g.student for g in grades if g.concerns]:
        print(printable(f"Who needs attention: {'; '.join(attention)}"))
    print(f"Grades are in {out / 'grades.csv'}. Start with {out / 'summary.html'}.")
    if waiting := sum(len(grade.waiting) for grade in grades):
        print(
            f"Written answers still to mark: {waiting}. Read {out / 'written.html'}, "
            f"fill in {out / 'marks.csv'}, and run this command again."
        )
    return 0
