"""No score changes, and no answer goes unseen, without a word to the teacher."""

import pytest
from grading import sample
from grading.sample import attempt

from regress_course.cli import main

WRONG = "def slope(x, y):\n    return 3"


def changes(term):
    return term.page("summary.html").partition("Scores that have changed")[2].partition("<h2>")[0]


def test_a_corrected_check_names_each_score_that_it_changes(term, origin, capsys):
    term.hand_in({"ann.ipynb": attempt(origin, slope=WRONG), "bob.ipynb": attempt(origin)})
    term.grade()
    term.mark({"ann": "4", "bob": "4"})
    assert term.grade()["ann"]["score"] == "8"
    assert not changes(term)
    source = sample.source()
    source.cells[5] = sample.check("slope-noisy", 2, "anything", hidden="slope(x, x)")
    sample.write_source(term.course, source)
    said = "The score was 8, and became 10 (slope from 1 to 3)."
    for printed in (True, False):
        term.grade()
        assert (f"ann: {said}" in capsys.readouterr().out) == printed
        assert changes(term).count(said) == 1 and "bob" not in changes(term)
    next(term.out.glob("records/ann*")).unlink()
    assert list(term.grade_only({"bob.ipynb": attempt(origin)})) == ["bob"]
    assert not changes(term)


@pytest.mark.parametrize(
    ("old", "typed", "said"),
    [
        ("provisional,6,10,4,3,2,1,,", "provisional,6,10,4,3,2,1,3.5,", "proof from 3.5 to no"),
        ("provisional,6,10,4,", "graded,9,10,0,", "The score was 9, and became 6 and 4 to mark."),
        (",", ";", ""),
    ],
)
def test_a_mark_typed_into_the_wrong_file_is_named(term, origin, old, typed, said):
    term.hand_in({"ann.ipynb": attempt(origin)})
    term.grade()
    (term.out / "grades.csv").write_text(term.page("grades.csv").replace(old, typed), "utf-8")
    assert term.grade()["ann"]["score"] == "6"
    assert said in changes(term) and bool(said) == bool(changes(term))


def test_marks_wait_when_their_question_has_other_points(term, origin, capsys):
    term.hand_in({"ann.ipynb": attempt(origin)})
    term.grade()
    term.mark({"ann": "4"})
    source = sample.source()
    source.cells[-1].metadata.nbgrader.points = 8
    sample.write_source(term.course, source)
    assert main(term.arguments()) == 1
    assert "marked out of 4, and the question now has 8" in capsys.readouterr().err
    term.marks.write_text(term.page("marks.csv").replace(",4,4,", ",8,8,"), "utf-8")
    assert term.grade()["ann"]["score"] == "14"
    assert "the maximum from 10 to 14" in changes(term)


def test_marks_lost_to_other_data_are_explained(term, origin, capsys):
    def with_data(old, new, **answers):
        work = attempt(origin, **answers)
        work.cells[1].source = work.cells[1].source.replace(old, new)
        return work

    term.hand_in(
        {
            "ann.ipynb": with_data("size=20", "size=30", best="best = 123.4"),
            "bob.ipynb": with_data("size=20", "size=30"),
            "cy.ipynb": with_data("import numpy", "import math\nimport numpy", best="best = 123.4"),
        }
    )
    rows = term.grade()
    assert [row["score"] for row in rows.values()] == ["5", "6", "5"]
    assert "Cell 2 differs from your provided cell" in rows["ann"]["notes"]
    assert "Who needs attention: ann\n" in capsys.readouterr().out


def test_an_answer_in_another_file_or_version_is_pointed_out(term, origin):
    blank, long = attempt(origin, proof=None), attempt(origin, proof="So it is. " * 20)
    term.hand_in(
        {
            "ann_101_5001_hw.ipynb": attempt(origin, proof="See my scan."),
            "ann_101_5002_scan.pdf": b"%PDF",
            "bob_102_5003_hw.zip": sample.zipped({"hw.ipynb": blank, "proof.docx": b"PK"}),
            "cy_103_5004_hw.ipynb": long,
            "cy_103_5005_hw-1.ipynb": blank,
            "di_104_5006_hw.ipynb": long,
            "di_104_5007_hw.pdf": b"%PDF",
        }
    )
    ann, bob, cy, di = (row["notes"] for row in term.grade().values())
    assert "Look for it in scan.pdf" in ann and "proof.docx" in bob
    assert "Answer proof is blank, but the version v" in cy and not di
    page = term.page("written.html")
    assert "not shown here: hw.pdf" in page and "but the version v" in page
    term.mark({"ann_101": "3", "bob_102": "0"})
    ann, bob, *_ = (row["notes"] for row in term.grade().values())
    assert not ann and "proof.docx" in bob


def test_a_repair_under_a_mistyped_name_is_queried(term, origin):
    term.hand_in({"parkpat_116_5001_hw.ipynb": b"{"})
    term.grade()
    rows = term.grade_only({"hw.ipynb": attempt(origin)}, folder="parkpat")
    assert rows["parkpat_116"]["status"] == "corrupt"
    assert rows["hw"]["notes"].startswith("No download has this name.")


def test_marks_lost_on_the_published_handout_are_explained(term, origin):
    assert main(["release", "--assignments", str(term.course)]) == 0
    term.hand_in({"ann.ipynb": attempt(origin, slope=WRONG), "bob.ipynb": attempt(origin)})
    rows = term.grade()
    assert "may be the published one" in rows["ann"]["notes"] and not rows["bob"]["notes"]


def test_the_gradebook_waits_for_a_grading_that_stopped(term, origin, capsys):
    term.hand_in({"ann.ipynb": attempt(origin, slope=WRONG)})
    term.grade()
    term.hand_in({"ann.ipynb": attempt(origin)})
    broken = sample.source()
    broken.cells[4].source += "\nassert False"
    sample.write_source(term.course, broken)
    assert main(term.arguments()) == 1
    roster, out = term.out.with_name("class.csv"), term.out.with_name("term.csv")
    roster.write_text("Name\nAnn\n", "utf-8")
    command = ["gradebook", str(term.out), "--roster", str(roster), "--out", str(out)]
    assert main(command) == 1 and "did not finish" in capsys.readouterr().err
    sample.write_source(term.course)
    term.grade()
    assert main(command) == 0
