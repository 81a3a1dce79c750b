"""Running a whole class: only what has changed, and the solution first."""

import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, replace

from tqdm import tqdm

from .. import GradingError, files
from ..source.assignment import Assignment
from ..submissions.store import Store
from ..submissions.versions import Record
from . import sandbox
from .runner import Runner
from .steps import Step
from .trial import try_solution


def run_class(
    assignment: Assignment,
    work: list[tuple[Record, list[Step]]],
    store: Store,
    runner: Runner,
    jobs: int,
) -> None:
    """Bring each record's outcomes up to date, saving each as soon as it is known."""
    packages = [*sandbox.LIBRARY.rglob("*"), *sandbox.PACKAGE.rglob("*")]
    code = sorted(path for path in packages if path.suffix in (".py", ".csv"))
    setting = files.digest(
        [path.read_text("utf-8") for path in code],
        [sys.version, sandbox.installed(), asdict(runner.limits)],
        [part.source for part in assignment.parts if part.role == "answer"],  # for the trial
    )
    todo = []
    for record, steps in work:
        fingerprint = files.digest(setting, [vars(step) for step in steps])
        if fingerprint != record.fingerprint:
            todo.append((record, steps, fingerprint))
    if not todo:
        return

    pool = ThreadPoolExecutor(jobs)
    with runner:
        try:
            runner = pool.submit(_after_trial, assignment, runner).result()
            running = {pool.submit(runner.run, steps): (r, stamp) for r, steps, stamp in todo}
            done = len(work) - len(todo)
            for future in tqdm(
                as_completed(running), "Grading", len(work), initial=done, unit="nb"
            ):
                record, fingerprint = running[future]
                record.fingerprint, record.outcomes = fingerprint, future.result()
                store.save(record)
        except BaseException:
            runner.stop.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def _after_trial(assignment: Assignment, runner: Runner) -> Runner:
    """A broken check, a missing package or too low a limit must not cost the class its marks."""
    trial = try_solution(assignment, runner)
    if trial.failures:
        failed = "\n".join(f"{name}: {why}" for name, why in trial.failures.items())
        raise GradingError(
            f"The solution to {assignment.name} fails its own checks here, with the seed "
            f"{assignment.seed}, so nobody was graded.\n{textwrap.indent(failed, '  ')}"
        )
    if trial.forgeable:
        print(f"Forgeable, as they run in the student's process: {', '.join(trial.forgeable)}")
    return replace(runner, forgeable=frozenset(trial.forgeable))
