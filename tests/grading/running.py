"""Grading one notebook, without a grading folder."""

from regress_course.execution.merge import merge
from regress_course.execution.runner import Runner
from regress_course.execution.sandbox import confined, unconfined
from regress_course.execution.trial import solution, try_solution
from regress_course.limits import Limits
from regress_course.scoring.autograde import score_code
from regress_course.submissions import notebook as notebooks

_forgeable = {}


def grade_notebook(assignment, notebook=None, *, answers=None, sandbox=True, limits=None):
    """Grade one NotebookNode; or the solution, with the cells named in `answers` replaced."""
    cells = solution(assignment, answers) if notebook is None else notebooks.parse(notebook)
    steps, key = merge(assignment, cells).steps, repr(assignment.parts)
    if key not in _forgeable:
        _forgeable[key] = frozenset(try_solution(assignment).forgeable)
    launch = confined() if sandbox else unconfined()
    with Runner(launch, limits or Limits(), _forgeable[key]) as runner:
        return score_code(assignment, steps, runner.run(steps))
