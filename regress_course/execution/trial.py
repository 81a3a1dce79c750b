"""Running the teacher's solution, to learn which checks fail and which can be forged.

A check runs apart from the student's code unless it looks into the process that it runs in, or
the solution passes it only there. So no submission has any say in where a check runs.
"""

from dataclasses import dataclass, replace

from ..source import code
from ..source.assignment import Assignment
from ..submissions.notebook import Cell, Notebook
from ..submissions.outcomes import ENDINGS
from .merge import merge
from .runner import Runner
from .sandbox import unconfined
from .steps import Step


@dataclass(frozen=True)
class Trial:
    failures: dict[str, str]  # why the solution fails a check, by its id: for the teacher alone
    forgeable: list[str]  # the ids of checks that have to run in the student's process


def solution(assignment: Assignment, answers: dict[str, str] | None = None) -> Notebook:
    """The teacher's own answers as a submission, with some replaced if `answers` is given."""
    answers = answers or {}
    if unknown := answers.keys() - {part.id for part in assignment.parts}:
        raise KeyError(f"{assignment.name} has no cell with the grade_id {min(unknown)!r}")
    return Notebook(
        [
            Cell(cell.cell_type == "code", answers.get(part.id, part.source), part.id)
            for part, cell in zip(assignment.parts, assignment.handout.cells, strict=True)
        ]
    )


def try_solution(assignment: Assignment, runner: Runner | None = None) -> Trial:
    """Run the solution in an empty folder. It is the teacher's code, so it needs no sandbox."""
    if runner is None:
        with Runner(unconfined()) as runner:
            return try_solution(assignment, runner)
    steps = merge(assignment, solution(assignment)).steps
    provided = [part.source for part in assignment.parts if part.role == "provided"]
    moved = {part.id for part in assignment.checks if code.introspects(part.source, provided)}
    while True:  # if one check moves, a later one that uses its variables must move too
        failures = _failures(steps, replace(runner, forgeable=frozenset(moved), explain=True))
        if failures.keys() <= moved:
            forgeable = moved - failures.keys()
            return Trial(failures, [part.id for part in assignment.checks if part.id in forgeable])
        moved |= failures.keys()


def _failures(steps: list[Step], runner: Runner) -> dict[str, str]:
    failures: dict[str, str] = {}
    earlier = ""
    for step, outcome in zip(steps, runner.run(steps), strict=True):
        if outcome.ending == "ok":
            continue
        what = f"{ENDINGS[outcome.ending]}. {outcome.text}".strip()
        if step.check:
            failures.setdefault(step.check, f"Its {step.kind} part {what}{earlier}")
        elif step.kind != "blank":
            earlier = earlier or f"\nBefore that, {step.name} {what}"
    return failures
