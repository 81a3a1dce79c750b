"""What students are given: fresh, free of secrets, and with figures that work."""

import ast
import re

import nbformat
import numpy as np
import pytest

from regress_course.source.release import Course
from regresslib.figures import Animation
from tests.assignments.sources import FOLDER, NAMES, assignment, parts, run

pytestmark = pytest.mark.parametrize("name", NAMES)


def committed(name):
    cells = nbformat.read(FOLDER / "release" / name / f"{name}.ipynb", 4).cells
    return "\n".join(cell.source for cell in cells)


def test_the_committed_handout_is_not_stale(name):
    assert not Course(FOLDER).is_stale(assignment(name)), "Run `regress-course release`."


def test_no_solution_or_hidden_check_reaches_a_handout(name):
    public = " ".join(" ".join(map(committed, NAMES)).split())
    for part in parts(name, "answer", "check"):
        secrets = re.findall(r"(?s)### BEGIN [A-Z ]+\n(.*?)### END", part.source)
        assert secrets or part.role == "check"
        for secret in secrets:
            assert " ".join(secret.split()) not in public
    for part in parts(name, "written"):
        for line in part.source.splitlines():
            assert len(line) < 40 or line not in public


def test_the_handout_states_its_points_truly_and_stands_alone(name):
    text, points = committed(name), {}
    for part in parts(name, "check", "written"):
        points[part.task] = points.get(part.task, 0) + part.points
    stated = [int(n) for n in re.findall(r"(?m)^## Task \d: .*\((\d+) points\)", text)]
    assert stated == list(points.values())
    assert f"{sum(stated[:-1])} points for code and {stated[-1]} for a proof" in text
    (proof,) = parts(name, "written")
    assert sum(map(int, re.findall(r"(?m)^- (\d):", proof.rubric))) == proof.points
    assert "for practice" in text
    assert not re.search(r"\]\((?!https://)\S+\.(ipynb|md)", text), "dead once downloaded"


@pytest.mark.filterwarnings("error")
def test_the_figure_animates_iterates_that_follow_the_seed(name):
    figures = []
    for seed in (0, 1):
        names = run(name, "provided", "answer", "figure", seed=seed)
        *data, iterates = names["your_run"]()
        paths = list(iterates.values()) if isinstance(iterates, dict) else iterates
        assert np.isfinite(paths).all()
        figures.append(names["draw"](*data, iterates))
    assert all(isinstance(figure, Animation) and figure.sliders for figure in figures)
    assert figures[0].frames != figures[1].frames


def test_the_figure_leaves_no_variable_for_an_answer_to_lean_on(name):
    """Grading draws the figure for any answer that mentions one of its names, which is slow."""
    cells = [ast.parse(part.source) for part in parts(name, "figure")]
    bound = [
        getattr(line, "name", ast.unparse(line))
        for cell in cells
        for line in cell.body
        if not isinstance(line, ast.ImportFrom | ast.Expr)
    ]
    assert bound == ["your_run", "draw"]
