"""Resubmissions, repairs and pins: no grade is lost, and the notes follow the facts."""

import copy
import random
import shutil

import pytest
from grading import sample
from grading.sample import attempt, read_csv, without_metadata

from regress_course import pipeline
from regress_course.cli import main
from regress_course.source.assignment import load
from regress_course.submissions.outcomes import Outcome

HALF = "def slope(x, y):\n    return 3"  # earns 1 of 3


def test_a_draft_after_a_marked_notebook_is_named_and_can_be_overruled(term, origin, capsys):
    final, draft = attempt(origin), attempt(origin, slope=HALF)
    term.grade_only({"ann.ipynb": final})
    term.mark({"ann": "4"})
    row = term.grade_only({"ann.ipynb": draft})["ann"]
    assert row["score"] == "8"
    assert "has 8; v" in row["notes"] and row["notes"].endswith("(ann.ipynb) has 10.")
    assert row["notes"] in capsys.readouterr().out
    assert row["notes"] in term.page("summary.html").partition("<h2>Versions")[0]

    version = row["notes"].split("; ")[1].split()[0]
    assert term.grade("--pin", version)["ann"]["score"] == "10"
    row = term.grade_only({"ann.ipynb": attempt(origin, slope=None)})["ann"]
    assert (row["score"], "Of 3 versions, the pinned counts" in row["notes"]) == ("10", True)
    assert main(term.arguments("--pin", "v0")) == 1
    assert "No version has the id 'v0'" in capsys.readouterr().err
    assert term.grade("--unpin", version)["ann"]["score"] == "7"


NAMES = {
    "canvas": lambda who, n: f"{who}{'_LATE' * (n > 9)}_{ord(who[0])}_{n}{ord(who[0])}_hw.ipynb",
    "blackboard": lambda who, n: f"Week 1_{who}_attempt_2026-09-{n:02}-10-00-00_hw.ipynb",
    "brightspace": lambda who, n: f"{ord(who[0])}-5 - {who} - Sep 9, 2026 {n}05 AM/hw.ipynb",
}


@pytest.mark.parametrize("platform", NAMES)
@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_downloads_gives_the_same_grades(
    tmp_path, origin, monkeypatch, platform, seed
):
    def pass_all(assignment, work, *_):
        for record, steps in work:
            record.outcomes = [Outcome("ok")] * len(steps)

    monkeypatch.setattr(pipeline, "run_class", pass_all)
    rng = random.Random(seed)
    sent, newest = {}, []
    for who in ("ann", "bob", "cy"):
        texts = [rng.choice(["Alpha", "Beta", "Gamma", None]) for _ in range(4)]
        for n, text in zip((8, 9, 10, 11), texts, strict=True):
            sent[NAMES[platform](who, n)] = attempt(origin, proof=text) if text else b"{"
        newest += [text for text in texts if text][-1:]

    results = set()
    for trial in range(3):
        term = sample.Term(tmp_path / str(trial))
        names = rng.sample(sorted(sent), len(sent))
        downloads = [names[:4], names[4:8], names[8:], rng.sample(names, 5)] if trial else [names]
        for download in downloads:
            term.grade_only({name: sent[name] for name in download})
        results.add((term.page("grades.csv"), term.page("summary.html")))
        shown = term.page("written.html").split('<div class="answer"><p>')[1:]
        assert [text.partition("<")[0] for text in shown] == newest
    assert len(results) == 1


def test_late_work_counts_though_it_is_graded_first(term, origin):
    term.grade_only({"ann_LATE_1_20_hw.ipynb": attempt(origin)})
    row = term.grade_only({"ann_1_9_hw.ipynb": attempt(origin, slope=HALF)})["ann_1"]
    assert (row["score"], row["late"]) == ("6", "yes")
    assert "delete" not in term.page("summary.html")
    version = row["notes"].split("; ")[1].split()[0]
    row = term.grade("--pin", version)["ann_1"]
    assert (row["score"], row["late"]) == ("4", "")


@pytest.mark.parametrize("name", ["origin.ipynb", "fixed/my work.ipynb"])
def test_a_students_folder_repairs_them_for_good(term, origin, name):
    download = {"parkpat_LATE_116_5016_origin.ipynb": b"{"}
    assert term.grade_only(download)["parkpat_116"]["status"] == "corrupt"
    repaired = term.grade_only({name: attempt(origin)}, folder="parkpat_116")
    assert [(s, r["score"], r["late"], r["notes"]) for s, r in repaired.items()] == [
        ("parkpat_116", "6", "yes", "")
    ]
    assert term.grade_only(download) == repaired


def test_a_notebook_named_after_the_assignment_is_no_student(term):
    assert list(term.grade_only({"origin.ipynb": b""}, folder="ann")) == ["ann"]
    rows = term.grade_only({"origin.ipynb": b""}, folder="submissions")
    assert "the assignment's name, not a student's" in rows["origin"]["notes"]
    assert "bob" in term.grade_only({"bob.ipynb": b""}, folder="origin")


def test_a_bad_resubmission_is_noted_until_it_is_mended(term, origin):
    first, bad = {"ann.ipynb": attempt(origin, slope=HALF)}, {"ann.ipynb": b""}
    mended = {"ann.ipynb": attempt(origin)}
    rows = [term.grade_only(files)["ann"] for files in (first, bad, first, mended, bad, first)]
    assert [row["score"] for row in rows] == ["4", "4", "4", "6", "6", "6"]
    assert [i for i, row in enumerate(rows) if "the file is empty" in row["notes"]] == [1, 2]


def test_spellings_and_copies_are_one_student(term, origin):
    good, half = attempt(origin), attempt(origin, slope=HALF)
    term.hand_in({"ann.ipynb": half, "ann (1).ipynb": good, "bob.ipynb": good})
    term.hand_in({"cy.ipynb": good, "cy(2).ipynb": good})
    term.grade()
    term.mark({"bob": "4"})
    rows = term.grade_only({"Bob/hw.ipynb": half})
    assert [(s, r["score"], r["notes"][:13]) for s, r in rows.items()] == [
        ("ann", "6", "Of 2 versions"),
        ("bob", "8", "Of 2 versions"),
        ("cy", "6", ""),
    ]


def test_names_that_only_look_like_canvass_stay_their_own(term):
    names = ["hw_1_2_ann", "hw_1_2_bob"]
    term.grade_only({f"{name}.ipynb": b"" for name in names})
    for name in names:
        assert list(term.grade_only({f"{name}.ipynb": b"{"})) == names


def test_a_mark_in_a_superseded_row_is_named(term, origin):
    term.grade_only({"ann.ipynb": attempt(origin)})
    term.grade_only({"ann.ipynb": attempt(origin, proof="Better.")})
    old, new = (row["key"] for row in read_csv(term.marks))
    term.mark({"ann": "2"})
    term.marks.write_bytes(term.marks.read_bytes().replace(b"proof,,", b"proof,3.5,"))
    row = term.grade()["ann"]
    assert row["proof"] == "2"
    assert f"the mark 3.5 in the row {old} is for another version" in row["notes"]
    assert f"The row that counts is {new}" in term.page("summary.html")


def test_a_deleted_record_takes_its_page_along(term):
    term.grade_only({"ann.ipynb": b"", "test student.ipynb": b""})
    (term.out / "feedback/mine.html").write_text("The teacher's own file")
    next(term.out.glob("records/test student*")).unlink()
    assert list(term.grade_only({"ann.ipynb": b""})) == ["ann"]
    assert {path.name for path in term.out.glob("feedback/*")} == {"ann.html", "mine.html"}


@pytest.mark.parametrize("save", [lambda nb: nb, without_metadata], ids=["lab", "bare"])
def test_a_private_handout_is_not_marked_by_other_checks(term, origin, capsys, save):
    private = attempt(load(origin.path, copy="abc"))
    term.hand_in({"ann.ipynb": save(copy.deepcopy(private)), "bob.ipynb": attempt(origin)})
    assert main(term.arguments()) == 1
    assert "copy_id.txt holds abc" in capsys.readouterr().err
    assert not term.out.exists()

    (term.course / "source/copy_id.txt").write_text("abc")
    term.hand_in({"cy.ipynb": save(attempt(load(origin.path, copy="other")))})
    statuses = [row["status"] for row in term.grade().values()]
    assert statuses == ["provisional", "provisional", "wrong copy"]

    (term.course / "source/copy_id.txt").unlink()
    shutil.rmtree(term.inbox)
    term.hand_in({"bob.ipynb": attempt(origin)})
    assert main(term.arguments()) == 1
    assert "was graded with a private copy" in capsys.readouterr().err
