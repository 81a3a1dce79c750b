"""Grading one notebook, without a grading folder, and the fixtures that make it cheap."""

import atexit
import subprocess
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import jsonschema
import pytest
from grading import forking
from nbgrader.nbgraderformat import common

from regress_course.execution import process
from regress_course.execution.merge import merge
from regress_course.execution.runner import Runner
from regress_course.execution.sandbox import confined, unconfined
from regress_course.execution.trial import solution
from regress_course.limits import Limits
from regress_course.scoring.autograde import score_code
from regress_course.submissions.notebook import parse


@cache
def _server():
    atexit.register((server := forking.Server()).close)
    return server


@pytest.fixture(autouse=True)
def forked_workers(monkeypatch):
    """Fork the workers that run outside a sandbox. `monkeypatch.undo()` starts them as usual."""
    popen = {"Popen": lambda command, **options: _server().popen(command, **options)}
    monkeypatch.setattr(process, "subprocess", SimpleNamespace(**vars(subprocess) | popen))


@pytest.fixture(autouse=True)
def schema_taken_on_trust(monkeypatch):
    """nbgrader validates its own schema again for each cell. The cells are still validated."""

    def validate(instance, schema):
        jsonschema.validators.validator_for(schema)(schema).validate(instance)

    monkeypatch.setattr(common, "jsonschema", SimpleNamespace(validate=validate))


@cache
def _runner(sandbox, limits):
    """Shared, so that one checker serves many notebooks, as it does for a class."""
    _server()  # It must outlive the runner, and exit handlers run in reverse.
    runner = Runner(confined() if sandbox else unconfined(), limits)
    atexit.register(runner.__exit__)
    return runner


def grade_notebook(
    assignment, notebook=None, *, answers=None, sandbox=False, limits=None, forgeable=()
):
    """Grade one NotebookNode; or the solution, with the cells named in `answers` replaced."""
    cells = solution(assignment, answers) if notebook is None else parse(notebook)
    steps = merge(assignment, cells).steps
    runner = replace(_runner(sandbox, limits or Limits()), forgeable=frozenset(forgeable))
    return score_code(assignment, steps, runner.run(steps))
