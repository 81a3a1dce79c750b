"""Running a submission's steps within limits, and carrying on after one that has to be killed.

The student's cells run in one sandbox. The checks run in another, which copies the student's
variables and calls their functions. Provided cells run in both.
"""

import contextlib
import queue
import threading
import time
from dataclasses import dataclass, field, replace
from typing import Self

from ..limits import Limits
from ..submissions.outcomes import FATAL, Outcome
from .process import START_SECONDS, Worker
from .sandbox import Launch
from .steps import Step


@dataclass(frozen=True)
class Runner:
    launch: Launch
    limits: Limits = field(default_factory=Limits)
    forgeable: frozenset[str] = frozenset()  # the checks to run in the student's process
    explain: bool = False  # give the values in failed checks, even hidden ones: for the solution
    stop: threading.Event = field(default_factory=threading.Event)
    idle: queue.SimpleQueue[Worker] = field(default_factory=queue.SimpleQueue)  # checkers

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while not self.idle.empty():
            self.idle.get().close()

    def run(self, steps: list[Step]) -> list[Outcome]:
        """How each step ends.

        Code that has met a hidden check could repeat its inputs in any later message. So hidden
        checks come last, when every message is in. Later cells may have disturbed one by then,
        so any that does not pass is tried again in new processes, in its proper place.
        """
        with contextlib.closing(_Attempt(self, self.launch)) as attempt:
            outcomes = [
                Outcome("not run") if s.kind == "hidden" else attempt.take(s) for s in steps
            ]
            hidden = (i for i, step in enumerate(steps) if step.kind == "hidden")
            due = [i for i in hidden if outcomes[i - 1].ending == "ok"]
            for i in due:
                if attempt.student and not steps[i].without:
                    outcomes[i] = attempt.take(steps[i])
        due = [i for i in due if outcomes[i].ending != "ok"]
        for without in sorted({tuple(steps[i].without) for i in due}):
            group = [i for i in due if tuple(steps[i].without) == without]
            with contextlib.closing(_Attempt(self, self.launch.without(without))) as attempt:
                for i, step in enumerate(steps[: group[-1]]):
                    if step.kind != "hidden" and (safe := _repeatable(step, outcomes[i])):
                        latest = attempt.take(safe)
                        if without and step.kind == "student" and latest.ending == "error":
                            attempt.take(replace(step, kind="definitions"))  # keep its functions
                        if i + 1 in group:
                            passed = latest.ending == "ok"
                            outcomes[i + 1] = attempt.take(steps[i + 1]) if passed else latest
        return [
            replace(outcome, text="") if step.kind == "hidden" and not self.explain else outcome
            for step, outcome in zip(steps, outcomes, strict=True)
        ]


def _repeatable(step: Step, outcome: Outcome) -> Step | None:
    """The step, if it is safe to repeat. Of a student's fatal cell, only the definitions are."""
    if outcome.ending not in (*FATAL, "not run"):
        return step
    if step.kind == "provided":  # the checks need its data, even if the student's run crashed
        return replace(step, kind="data", reads=[])
    return replace(step, kind="definitions") if step.kind in ("student", "figure") else None


class _Attempt:
    """One pass over the steps, by a student's process and a checker that are started as needed."""

    def __init__(self, runner: Runner, launch: Launch) -> None:
        self.runner, self.launch = runner, launch
        self.deadline = time.monotonic() + runner.limits.total_seconds
        self.history: list[Step] = []  # what new processes must run to catch up
        self.slow_tasks: set[str] = set()
        self.student: Worker | None = None
        self.checker: Worker | None = None

    def take(self, step: Step) -> Outcome:
        self._catch_up()
        if time.monotonic() >= self.deadline:
            return Outcome("not run")
        # A task that has run out of time once must not use up the others' time too.
        seconds = self.runner.limits.cell_seconds / (5 if step.task in self.slow_tasks else 1)
        outcome = self._run(step, seconds)
        if outcome.ending == "time":
            self.slow_tasks.add(step.task)
        if step.kind != "hidden" and (safe := _repeatable(step, outcome)):
            self.history.append(safe)
        return outcome

    def _catch_up(self) -> None:
        while not self.student and time.monotonic() < self.deadline:
            self.student = self._start(self.launch, checker=False)
            for place, step in enumerate(self.history):
                if (outcome := self._run(step, self.runner.limits.cell_seconds)).ending in FATAL:
                    self.history[place : place + 1] = filter(None, [_repeatable(step, outcome)])
                    break

    def _run(self, step: Step, seconds: float) -> Outcome:
        if step.kind == "data":
            return self._ask(step, seconds, checker=True)
        if step.kind == "provided":
            judged = self._ask(step, seconds, checker=True)
            return judged if judged.ending in FATAL else self._ask(step, seconds)
        if not step.check or step.check in self.runner.forgeable:
            return self._ask(step, seconds)
        if step.kind == "hidden":
            rewind = replace(step, source="", reads=[])  # to the variables of the visible part
            if (rewound := self._ask(rewind, seconds)).ending in FATAL:
                return rewound
            judged = self._ask(step, seconds, checker=True)
            if self.student:
                self._ask(rewind, seconds)
            return judged
        if (judged := self._ask(step, seconds, checker=True)).ending in FATAL:
            return judged
        # The student's own run decides nothing. It leaves the variables that it would in Jupyter,
        # and gives the message that they saw there.
        own = self._ask(step, seconds)
        if own.ending in FATAL or judged.ending == own.ending == "error":
            return own
        return replace(judged, cause="apart") if judged.ending == "error" else judged

    def _ask(self, step: Step, seconds: float, checker: bool = False) -> Outcome:
        assert self.student
        forgeable = step.check in self.runner.forgeable
        request = vars(step) | {"forgeable": forgeable, "explain": self.runner.explain}
        worker = self._checker() if checker else self.student
        until = min(self.deadline, time.monotonic() + seconds)
        outcome = worker.ask(request, until, self.student if checker else None)
        if outcome.ending in FATAL:
            if checker:
                worker.close()
                self.checker = None
            self.close()
        return outcome

    def _checker(self) -> Worker:
        while not self.checker:
            try:
                checker, new = self.runner.idle.get_nowait(), False
            except queue.Empty:
                checker, new = self._start(self.runner.launch, checker=True), True
            until = time.monotonic() + START_SECONDS
            if new or checker.ask({"kind": "forget"}, until).ending == "ok":
                self.checker = checker
            else:
                checker.close()
        return self.checker

    def _start(self, launch: Launch, checker: bool) -> Worker:
        runner = self.runner
        return Worker(launch, runner.limits, runner.stop, checker, bool(runner.forgeable))

    def close(self) -> None:
        if self.student:
            self.student.close()
        if self.checker:
            self.runner.idle.put(self.checker)
        self.student = self.checker = None
