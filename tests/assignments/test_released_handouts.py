"""Work done in the first release's handouts still earns its marks, with no false complaint."""

import nbformat
import pytest
from assignments.sources import FOLDER, NAMES, answers, assignment
from grading.running import grade_notebook
from grading.sample import without_metadata

from regress_course.execution.merge import merge
from regress_course.submissions.notebook import parse

RELEASED = FOLDER.parent / "tests/grading/format_1/handouts"


@pytest.mark.parametrize("save", [lambda nb: nb, without_metadata], ids=["lab", "bare"])
@pytest.mark.parametrize("name", NAMES)
def test_a_solved_handout_of_format_1(name, save):
    notebook = nbformat.read(RELEASED / f"{name}.ipynb", 4)
    for cell in notebook.cells:
        cell.source = answers(name).get(cell.id, cell.source)
    result = grade_notebook(assignment(name), save(notebook))
    assert result.score == sum(check.points for check in assignment(name).checks) > 0
    assert not result.errors


@pytest.mark.parametrize("save", [lambda nb: nb, without_metadata], ids=["lab", "bare"])
def test_prose_that_was_corrected_since_is_not_taken_for_an_answer(save):
    notebook = nbformat.read(RELEASED / "relu_network.ipynb", 4)
    (task,) = (cell for cell in notebook.cells if "$H_0 = x$" in cell.source)
    notebook.cells = [task, *(cell for cell in notebook.cells if cell.cell_type == "code")]
    merged = merge(assignment("relu_network"), parse(save(notebook)))
    assert (merged.written, merged.notes) == ({"proof": ""}, [])
