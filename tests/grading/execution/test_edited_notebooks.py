"""Whatever was done to the notebook, the true checks grade the student's answers."""

import copy
import random

import pytest
from grading.running import grade_notebook
from grading.sample import FULL, SLOPE, attempt, code, place, text, without_metadata
from markdown_it import MarkdownIt
from nbformat.v4 import new_raw_cell

from regress_course.execution.merge import merge
from regress_course.submissions import notebook as notebooks

WRONG = "def slope(x, y):\n    return 0.0"
EDITORS = pytest.mark.parametrize("save", [lambda nb: nb, without_metadata], ids=["lab", "bare"])


def written(assignment, notebook):
    return merge(assignment, notebooks.parse(notebook)).written["proof"]


def test_the_solution_earns_everything_and_the_handout_nothing(origin):
    assert grade_notebook(origin, sandbox=True).tasks == FULL
    blank = grade_notebook(origin, origin.handout)
    assert blank.score == 0
    assert "Not answered" in blank.checks["error-mean"].message


def test_partial_credit_and_the_visible_checks_own_words(origin):
    answers = {
        "slope": "def slope(x, y):\n    return 3",
        "error": "def error(x, y, w):\n    return sum((w * x - y) ** 2)",
    }
    result = grade_notebook(origin, answers=answers)
    assert result.tasks == {"slope": 1, "error": 0, "best": 1}
    assert result.checks["error-mean"].message == "Is it a sum, not a mean?"


@EDITORS
def test_editing_or_deleting_checks_changes_nothing(origin, save):
    notebook = attempt(origin, slope=WRONG)
    notebook.cells[place(notebook, "slope-line")].source = "# Check: a line\nwhile True: pass"
    notebook.cells[place(notebook, "slope-noisy")].metadata.nbgrader.points = 100
    del notebook.cells[place(notebook, "error-mean")]
    del notebook.cells[1]  # the set-up cell
    result = grade_notebook(origin, save(notebook))
    assert (result.tasks, result.notes) == (FULL | {"slope": 0}, [])


@EDITORS
@pytest.mark.parametrize("offset", [0, 1, 99], ids=["above", "below", "last"])
@pytest.mark.parametrize("holder", ["original", "copy"])
def test_either_copy_of_a_duplicated_cell_may_hold_the_answer(origin, save, offset, holder):
    notebook = attempt(origin, slope=None)
    original = notebook.cells[place(notebook, "slope")]
    duplicate = copy.deepcopy(original)
    duplicate.id = "pasted"
    {"original": original, "copy": duplicate}[holder].source = SLOPE
    notebook.cells.insert(place(notebook, "slope") + offset, duplicate)
    assert grade_notebook(origin, save(notebook)).tasks == FULL


def test_of_two_differing_copies_the_one_run_last_counts(origin):
    notebook = attempt(origin)
    right = notebook.cells[place(notebook, "slope")]
    draft = code(WRONG, metadata=right.metadata, execution_count=3)
    right.execution_count = 8
    notebook.cells.insert(place(notebook, "slope") + 1, draft)
    assert grade_notebook(origin, notebook).tasks == FULL
    assert "differing copies" in merge(origin, notebooks.parse(notebook)).notes[0]


def test_a_split_answer_cell_runs_from_the_top(origin):
    notebook = attempt(origin, best="top = x @ y")
    first = notebook.cells[place(notebook, "best")]
    first.execution_count = 9
    second = code("best = top / (x @ x)", metadata=first.metadata, execution_count=8)
    notebook.cells.insert(place(notebook, "best") + 1, second)
    assert grade_notebook(origin, notebook).tasks == FULL


@EDITORS
@pytest.mark.parametrize("position", [2, 3, 99])
def test_an_answer_deleted_and_retyped_in_new_cells(origin, save, position):
    notebook = attempt(origin)
    del notebook.cells[place(notebook, "slope")]
    notebook.cells[position:position] = [
        code("def dot(a, b):\n    return a @ b"),
        code("def slope(x, y):\n    return dot(x, y) / dot(x, x)"),
    ]
    assert grade_notebook(origin, save(notebook)).tasks == FULL


@EDITORS
def test_the_answers_alone_are_enough(origin, save):
    notebook = attempt(origin)
    notebook.cells = [cell for cell in notebook.cells if cell.id in FULL]
    assert grade_notebook(origin, save(notebook)).tasks == FULL


def test_a_later_experiment_does_not_replace_the_answer(origin):
    notebook = attempt(origin)
    notebook.cells.insert(place(notebook, "error"), code(WRONG))
    assert grade_notebook(origin, notebook).tasks == FULL


def test_code_typed_into_a_provided_cell_or_a_check_is_kept(origin):
    notebook = attempt(origin, slope=None, best="best = dot(x, y) / dot(x, x)")
    notebook.cells[1].source += "\nfrom numpy import dot\ny = 0 * y"
    notebook.cells[place(notebook, "slope-line")].source += "\n" + SLOPE
    assert grade_notebook(origin, notebook).tasks == FULL


def test_a_notebook_saved_by_colab(origin):
    notebook = attempt(origin)
    for cell in notebook.cells:
        cell.metadata = {"id": cell.pop("id"), "colab": {"base_uri": "https://localhost:8080/"}}
    notebook.cells.insert(1, code("from google.colab import drive"))
    result = grade_notebook(origin, notebook)
    assert (result.tasks, list(result.errors)) == (FULL, ["cell 2"])


def test_magics_and_shell_lines_do_no_harm(origin):
    magics = "%pip install numpy\n!pip install x\n%matplotlib widget\n%timeit 1\nnp.mean?\n"
    notebook = attempt(origin, slope=f"{magics}display(x)\n{SLOPE}")
    notebook.cells[place(notebook, "best")].source = "%%time\nbest = x @ y / (x @ x)"
    result = grade_notebook(origin, notebook, sandbox=True)
    assert (result.tasks, result.errors) == (FULL, {})


def test_the_true_checks_always_run_once_each_and_in_order(origin):
    expected = [s for s in merge(origin, notebooks.parse(origin.handout)).steps if s.check]
    assert len(expected) == 7
    rng = random.Random(0)
    for _ in range(200):
        notebook = attempt(origin)
        notebook.cells = rng.choices([*notebook.cells, code("1 +")], k=rng.randrange(25))
        if rng.random() < 0.5:
            without_metadata(notebook)
        assert [s for s in merge(origin, notebooks.parse(notebook)).steps if s.check] == expected


@EDITORS
def test_a_written_answer_may_run_over_several_cells(origin, save):
    notebook = attempt(origin, proof="First half.")
    notebook.cells.append(text("Second half."))
    notebook.cells.insert(2, text("A note to myself."))
    assert written(origin, save(notebook)) == "First half.\n\nSecond half."


def test_a_written_answer_in_the_wrong_cell_is_still_shown(origin):
    notebook = attempt(origin, proof=None)
    assert written(origin, notebook) == ""
    notebook.cells[-2].source += "\n\nMy proof."
    assert written(origin, notebook).endswith("My proof.")


PROOF = "Since $g(w) - g(w^*)$ is a square times c, it is never negative."


@EDITORS
@pytest.mark.parametrize("first", [None, "See below."])
@pytest.mark.parametrize("position", [-1, 99], ids=["above", "below"])
@pytest.mark.parametrize("form", ["{}", "# {}", "r'''{}'''", "%%markdown\n{}", "```\n{}\n```"])
def test_a_proof_in_a_new_code_cell_is_shown_as_typed(origin, save, first, position, form):
    notebook = attempt(origin, proof=first)
    notebook.cells.insert(position, code(form.format(PROOF)))
    blocks = MarkdownIt().parse(written(origin, save(notebook)))
    assert [b.content for b in blocks if b.type == "fence"] == [form.format(PROOF) + "\n"]


@pytest.mark.parametrize("cell", [new_raw_cell(PROOF), code(f"print({PROOF!r})"), code("# QED")])
def test_whatever_stands_by_a_blank_proof_is_shown(origin, cell):
    notebook = attempt(origin, proof=None)
    notebook.cells.append(cell)
    assert cell.source in written(origin, notebook)


def test_scratch_code_is_no_part_of_a_proof(origin):
    notebook = attempt(origin, proof=PROOF)
    notebook.cells += [code("print(best)"), code("# print(best, 1, 2, 3, 4, 5, 6, 7, 8)")]
    assert written(origin, notebook) == PROOF
