"""Teachers keep grading folders. Never regenerate a frozen one: a new format gets its own."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from grading.sample import attempt

from regress_course import files
from regress_course.scoring import marks_csv
from regress_course.submissions import notebook

FORMAT_1 = Path(__file__).parents[1] / "format_1"


def test_format_1_opens_whole(term):
    shutil.copytree(FORMAT_1, term.out.parent, dirs_exist_ok=True)
    rows = term.grade()  # only a draft that Ann had replaced is handed in again
    assert [(s, r["status"], r["score"], r["late"]) for s, r in rows.items()] == [
        ("ann_1", "graded", "9.5", ""),
        ("bob_2", "provisional", "4", "yes"),
        ("cy_3", "corrupt", "", ""),
        ("zoë_4", "graded", "7", ""),
    ]
    assert "has 7.5" in rows["ann_1"]["notes"]
    with zipfile.ZipFile(term.out / "feedback.zip") as returned:
        assert "Très bien" in returned.read("zoë_4_14_feedback.ipynb").decode()
    assert term.marks.read_bytes() == (FORMAT_1 / "out/marks.csv").read_bytes()
    assert len(list(term.out.glob("records/*.json"))) == 5
    assert term.grade() == rows


def test_format_2_opens_whole(term):
    """It grew from format_1, by a pin, a late photograph and a Blackboard download."""
    frozen = FORMAT_1.with_name("format_2")
    shutil.copytree(FORMAT_1, term.out.parent, ignore=lambda *_: ["out"], dirs_exist_ok=True)
    shutil.copytree(frozen / "out", term.out)
    rows = term.grade()
    assert [(s, r["status"], r["score"], r["late"], r["name"]) for s, r in rows.items()] == [
        ("ann_1", "graded", "7.5", "", ""),
        ("bob_2", "graded", "8", "yes", ""),
        ("cy_3", "corrupt", "", "", ""),
        ("di", "provisional", "6", "", "Di Wu"),
        ("zoë_4", "graded", "7", "", ""),
    ]
    assert "the pinned counts" in rows["ann_1"]["notes"] and "has 9.5" in rows["ann_1"]["notes"]
    assert 'src="data:image/gif;base64,R0lG' in term.page("written.html")
    assert term.marks.read_bytes() == (frozen / "out/marks.csv").read_bytes()


def write_format_1(term, origin, student, proof, **fields):
    """The frozen record under another name, with this proof and 3 marks for it."""
    record = json.loads(next(FORMAT_1.glob("out/records/zo*")).read_bytes())
    record |= {"student": student, "prefix": "", **fields}
    cells = notebook.parse(attempt(origin, proof=proof)).cells
    record["notebook"]["cells"] = [vars(cell) for cell in cells]
    files.write(term.out / "records/someone.json", json.dumps(record))
    shutil.copy(FORMAT_1 / "out/records/assignment.json", term.out / "records")
    term.marks.write_text(f"mark,key\n3,{marks_csv.key(student, 'proof', proof)}\n")


def test_a_mark_given_without_the_picture_is_kept_and_queried(term, origin):
    proof = '<img src="attachment:p.gif">'
    write_format_1(term, origin, "ann", proof)
    work = attempt(origin, proof=proof)
    for data, score, note in [
        ("R0lG", "9", "Answer proof was marked before its picture could be shown"),
        ("R0lG", "9", "Answer proof was marked before its picture could be shown"),
        ("R1lG", "6", "Of 2 versions"),
    ]:
        work.cells[-1].attachments = {"p.gif": {"image/gif": data}}
        row = term.grade_only({"ann.ipynb": work})["ann"]
        assert (row["score"], row["notes"][: len(note)]) == (score, note)
        assert f"base64,{data}" in term.page("written.html")


@pytest.mark.parametrize(
    ("file", "then", "prefix", "now"),
    [
        ("W_ann_attempt_2026-09-24-21-26-05_hw.ipynb", None, "", "ann"),
        ("1-9 - Ann - Sep 24, 2026 926 PM/hw.ipynb", None, "", "Ann_1"),
        ("शर्मा_7_9_hw.ipynb", None, "", "शर्मा_7"),
        ("team_3_101_5001_hw.ipynb", "team_3", "team_3_101_", "team_3_101"),
        ("ann (1).ipynb", None, "", "ann (1)"),
        ("Jo_5_assignsubmission_file/a.ipynb", "Jo_5", "Jo_5_assignsubmission_file_", "Jo_5"),
    ],
)
def test_a_student_whom_format_1_misnamed_keeps_their_mark(term, origin, file, then, prefix, now):
    then = then or file.partition("/")[0].removesuffix(".ipynb")
    work = attempt(origin, proof="See ![it](attachment:p.gif)")
    work.cells[-1].attachments = {"p.gif": {"image/gif": "R0lG"}}
    stored = "See ![it](data:image/gif;base64,R0lG)"
    write_format_1(term, origin, then, stored, prefix=prefix)
    term.hand_in({file: work})
    for _ in range(2):
        assert [(s, r["score"], r["notes"]) for s, r in term.grade().items()] == [(now, "9", "")]
