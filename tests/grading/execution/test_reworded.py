"""A teacher may reword a handout that the class already has."""

from pathlib import Path

import pytest
from assignments.sources import NAMES, assignment
from grading import sample
from grading.sample import attempt, without_metadata

from regress_course.execution.merge import merge
from regress_course.source.assignment import load
from regress_course.submissions import notebook

HANDOUTS = Path(__file__).parents[1] / "format_1" / "handouts"
PROOF = sample.RIGHT["proof"]


def reworded(tmp_path, question):
    source = sample.source()
    source.cells[-2].source = question
    return load(sample.write_source(tmp_path, source))


@pytest.mark.parametrize("strip", [lambda work: work, without_metadata])
@pytest.mark.parametrize(
    "question",
    [
        "## A proof\n\nProve that this slope, and no other, minimises $g(w)$.",
        "## A proof\n\nShow that it minimises $g(w)$.",
    ],
)
def test_an_answer_is_found_under_the_earlier_question(tmp_path, origin, question, strip):
    merged = merge(reworded(tmp_path, question), notebook.parse(strip(attempt(origin))))
    assert (merged.written, merged.notes) == ({"proof": PROOF}, [])


def test_an_answer_is_shown_under_a_question_that_is_wholly_new(tmp_path, origin):
    work = notebook.parse(without_metadata(attempt(origin)))
    assert PROOF in merge(reworded(tmp_path, "Why is it best?"), work).written["proof"]


@pytest.mark.parametrize("proof", [None, PROOF])
def test_an_answer_typed_in_the_question_is_shown(origin, proof):
    work, start = attempt(origin, proof=proof), "First, the cost is a parabola that opens upwards."
    work.cells[-2].source += f"\n\n{start}"
    shown = merge(origin, notebook.parse(work)).written["proof"]
    assert shown.count(start) == 1 and shown.endswith(proof or start)


@pytest.mark.parametrize("name", NAMES)
def test_a_released_handout_is_blank(name):
    merged = merge(assignment(name), notebook.read((HANDOUTS / f"{name}.ipynb").read_bytes()))
    assert set(merged.written.values()) == {""} and not merged.notes


@pytest.mark.parametrize("strip", [lambda work: work, without_metadata])
def test_marks_lost_to_corrected_data_are_explained(term, origin, strip):
    source = sample.source()
    source.cells[1].source = source.cells[1].source.replace("uniform(1, 9)", "uniform(10, 19)")
    sample.write_source(term.course, source)
    term.hand_in({"ann.ipynb": strip(attempt(origin, best="best = 5.0"))})
    assert "Cell 2 differs from your provided cell" in term.grade()["ann"]["notes"]
