"""Scoring the checks from their outcomes, with a message for each that failed."""

from dataclasses import dataclass

from ..execution.steps import Step
from ..source.assignment import Assignment
from ..submissions.outcomes import ENDINGS, FATAL, Outcome

CAUSES = {
    "package": "needs a package that the grader lacks",
    "system": "needs a file, the network or something else that the grader's sandbox lacks",
    "keyboard": "waits for someone to type",
    "apart": "fails only when it is run apart from the notebook's code",
}


@dataclass(frozen=True)
class CheckScore:
    task: str
    title: str
    points: float
    passed: bool
    message: str


@dataclass(frozen=True)
class CodeScore:
    """The marks for the coding tasks."""

    checks: dict[str, CheckScore]
    errors: dict[str, str]  # what went wrong in the student's own cells, by cell
    notes: list[str]  # what the teacher should look at

    @property
    def tasks(self) -> dict[str, float]:
        tasks: dict[str, float] = {}
        for check in self.checks.values():
            tasks[check.task] = tasks.get(check.task, 0) + check.points * check.passed
        return tasks

    @property
    def score(self) -> float:
        return sum(check.points for check in self.checks.values() if check.passed)

    @property
    def max_score(self) -> float:
        return sum(check.points for check in self.checks.values())


def score_code(assignment: Assignment, steps: list[Step], outcomes: list[Outcome]) -> CodeScore:
    failures: dict[str, str] = {}
    errors: dict[str, str] = {}
    notes: dict[str, str] = {}
    suspected: dict[str, str] = {}  # causes become notes once a check has failed
    for step, outcome in zip(steps, outcomes, strict=True):
        if outcome.ending == "ok" or step.check in failures:
            continue
        ending = ENDINGS[outcome.ending]
        if step.kind == "hidden":
            failures[step.check] = f"On hidden inputs, this check {ending}."
            if step.without:
                failures[step.check] += f" It runs without regresslib's {step.without[0]}."
            elif outcome.ending == "error":
                failures[step.check] += " Does your answer work beyond the visible example?"
        elif step.kind == "visible":
            failures[step.check] = outcome.text or f"This check {ending}."
        elif step.kind == "student":
            errors[step.name] = outcome.text or f"This cell {ending}."

        place = f"Check {step.check}" if step.check else step.name.capitalize() or "A cell"
        if outcome.ending in (*FATAL, "not run"):
            notes.setdefault(outcome.ending, f"{place} {ending}.")
        elif outcome.cause in CAUSES:
            detail = outcome.text and f" ({outcome.text.splitlines()[0][:200].rstrip('.')})"
            suspected.setdefault(outcome.cause, f"{place} {CAUSES[outcome.cause]}{detail}.")
        if step.check:
            notes |= suspected
    checks = {
        p.id: CheckScore(p.task, p.title, p.points, p.id not in failures, failures.get(p.id, ""))
        for p in assignment.checks
    }
    return CodeScore(checks, errors, list(notes.values()))
