"""Copies are flagged whatever their names and layout, and other right answers are not."""

import ast
import re

import pytest
from assignments.other_ways import OTHER_WAYS
from assignments.sources import NAMES, answers, assignment
from grading.sample import attempt

from regress_course.scoring import similarity
from regress_course.scoring.grades import Grade


def student(name, cells):
    return Grade(name, "", f"{name}.ipynb", False, {}, code=list(cells))


def disguised(source):
    """With other names for a function's variables, and new layout, comments and printing."""
    tree = ast.parse(source)
    if isinstance(tree.body[0], ast.FunctionDef):
        nodes = list(ast.walk(tree))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        for node in nodes:
            if isinstance(node, ast.arg):
                node.arg += "_mine"
            elif isinstance(node, ast.Name) and node.id in own:
                node.id += "_mine"
    text = re.sub(r'"""(.|\n)*?"""', '"My own work."', ast.unparse(tree))
    return f"%time 1\nimport math\n# By myself\n{text}\n\nprint('done')".replace(", ", " ,  ")


def flagged(name, *grades):
    found = similarity.matches(assignment(name), list(grades))
    return {(match.solution, *(grade.student for grade in match.grades)) for match in found}


@pytest.mark.parametrize("name", NAMES)
def test_copies_are_flagged_and_nothing_else(name):
    solution, other = answers(name).values(), OTHER_WAYS[name].values()
    blanks = [part.public for part in assignment(name).parts if part.role == "answer"]
    honest = [student("ann", other), student("cy", blanks), student("di", blanks)]
    assert flagged(name, *honest) == set()
    copiers = [student("bob", map(disguised, other)), student("ed", map(disguised, solution))]
    assert flagged(name, *honest, *copiers) == {(False, "ann", "bob"), (True, "ed")}


def test_a_copied_proof_is_flagged_to_the_teacher_alone(term, origin):
    proof = "Expand the cost $g(w)$ about the slope, and note that the cross term is zero. " * 3
    proofs = {"ann": proof, "bob": proof.upper().replace(". ", ".\n\n")}
    proofs |= {"cy": "Complete the square.", "di": "Complete the square."}
    term.hand_in({f"{name}.ipynb": attempt(origin, proof=proofs[name]) for name in proofs})
    assert {(row["score"], row["notes"]) for row in term.grade().values()} == {("6", "")}
    section = term.page("summary.html").partition("Answers that match")[2].partition("<h2>")[0]
    assert re.findall(r">(\w+)</a>", section) == ["ann", "bob"]
    assert "bob" not in term.page("feedback/ann.html")
