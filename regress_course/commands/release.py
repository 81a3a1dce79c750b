"""Make handouts from sources, once their solutions pass every check."""

import argparse
import sys
from textwrap import indent
from typing import TYPE_CHECKING

from . import choose_assignments

if TYPE_CHECKING:
    from ..source.assignment import Assignment
    from ..source.release import Course


def configure(parser: argparse.ArgumentParser) -> None:
    choose_assignments(parser)
    parser.add_argument("names", nargs="*", metavar="NAME", help="assignments (default: all)")
    parser.add_argument("--check", action="store_true", help="only report stale handouts")


def run(options: argparse.Namespace) -> int:
    from ..source.release import Course

    course = Course(options.assignments)
    if not options.check:
        course.identify()
    assignments = [course.assignment(name, options.seed) for name in options.names or course.names]
    done = [(_check if options.check else _release)(course, each) for each in assignments]
    return int(not all(done))


def _check(course: "Course", assignment: "Assignment") -> bool:
    if stale := course.is_stale(assignment):
        print(f"{course.path('release', assignment.name)} is stale. Run: regress-course release")
    return not stale


def _release(course: "Course", assignment: "Assignment") -> bool:
    from ..execution.trial import try_solution

    path, files = course.path("release", assignment.name), assignment.files
    lines = [
        f"  {label}: {', '.join(sorted(names))}"
        for label, names in [
            ("Inside the handout", files.public | files.pictures),
            ("Kept for hidden tests and solutions", files.private),
            ("Left out, since no cell spells out the name", files.left_out),
        ]
        if names
    ]
    faults = [f"  {fault}." for fault in dict.fromkeys(files.faults)]
    if not faults:
        trial = try_solution(assignment)
        faults = [
            f"  With the seed {assignment.seed}, the solution fails {check}:\n{indent(why, '    ')}"
            for check, why in trial.failures.items()
        ]
        if trial.forgeable:
            lines.append(
                f"  Forgeable, since they need more than data and calls and so run in the "
                f"student's process: {', '.join(trial.forgeable)}"
            )
    if faults:
        old = f" The one there is old: correct this, and release with --seed {assignment.seed}."
        old *= path.exists()
        print(f"Did not write {path}.{old}", *faults, *lines, sep="\n", file=sys.stderr)
        return False
    course.release(assignment)
    copy = f", private copy {assignment.copy}" if assignment.copy else ""
    print(f"Wrote {path} (seed {assignment.seed}{copy})", *lines, sep="\n", flush=True)
    return True
