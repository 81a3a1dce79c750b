"""The whole of ``grade``, run as a teacher runs it."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from grading import sample
from grading.sample import attempt, read_csv

from regress_course.cli import main
from regress_course.execution.runner import Runner

HALF = "def slope(x, y):\n    return 3"


@pytest.fixture
def runs(monkeypatch):
    """Every notebook that is run, the solution's own trial included."""
    seen, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, steps: seen.append(steps) or run(self, steps))
    return seen


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def test_a_class_from_submissions_to_final_grades(sandboxed_term, origin, runs):
    term = sandboxed_term
    term.hand_in(
        {
            "ann_1_11_origin.ipynb": attempt(origin),
            "bob_LATE_2_12_origin-1.ipynb": attempt(origin, slope=HALF),
            "cy_3_13_origin.ipynb": b"{",
        }
    )
    before = snapshot(term.inbox)
    rows = term.grade()
    assert [",".join(rows["ann_1"]), *(",".join(list(r.values())[:-1]) for r in rows.values())] == [
        "student,status,score,max_score,unmarked,slope,error,best,proof,late,notes",
        "ann_1,provisional,6,10,4,3,2,1,,",
        "bob_2,provisional,4,10,4,1,2,1,,yes",
        "cy_3,corrupt,,10,,,,,,",
    ]
    assert "provisional" in term.page("feedback/ann_1.html")
    assert "not a mark of zero" in term.page("feedback/cy_3.html")
    assert all(s in term.page("summary.html") for s in ("noisy points", "1 of 2", "corrupt"))
    assert all(s in term.page("written.html") for s in ("expands the cost", "and compare."))

    term.mark({"ann_1": "3.5", "bob_2": "0"}, comment="Why is c positive?")
    marks = term.marks.read_bytes()
    rows = term.grade()
    assert [(r["status"], r["score"], r["proof"]) for r in rows.values()][:2] == [
        ("graded", "9.5", "3.5"),
        ("graded", "4", "0"),
    ]
    with zipfile.ZipFile(term.out / "feedback.zip") as returned:
        assert b"Why is c positive?" in returned.read("bob_LATE_2_12_origin-1.ipynb")
    assert "will mark" not in term.page("feedback/ann_1.html")
    assert (term.marks.read_bytes(), snapshot(term.inbox), len(runs)) == (marks, before, 3)

    shutil.rmtree(term.inbox)
    term.hand_in({"cy_3/repaired.ipynb": attempt(origin)})
    assert [row["score"] for row in term.grade().values()] == ["9.5", "4", "6"]
    with zipfile.ZipFile(term.out / "feedback.zip") as returned:
        assert "cy_3_13_origin.ipynb" in returned.namelist()


def test_late_work_joins_and_a_changed_answer_is_marked_afresh(term, origin):
    term.hand_in({"ann.ipynb": attempt(origin), "bob.ipynb": attempt(origin, slope=HALF)})
    term.grade()
    term.mark({"ann": "4", "bob": "1"})
    marks = term.marks.read_bytes()
    shutil.rmtree(term.inbox)
    term.hand_in({"bob.ipynb": attempt(origin, proof="Better."), "cy.ipynb": attempt(origin)})
    rows = term.grade()
    assert [(r["status"], r["score"]) for r in rows.values()] == [
        ("graded", "10"),
        ("provisional", "6"),
        ("provisional", "6"),
    ]
    assert "changed since it was marked" in rows["bob"]["notes"]
    assert term.marks.read_bytes().startswith(marks)
    assert [row["student"] for row in read_csv(term.marks)] == ["ann", "bob", "bob", "cy"]


@pytest.mark.parametrize("first", ["corrupt", "draft", "wrong seed"])
def test_grading_the_first_download_again_keeps_the_later_work(term, origin, first):
    early = attempt(origin, slope=HALF)
    if first == "wrong seed":
        early.metadata.regress_course.seed = 5
    download = {"ann.ipynb": b"{" if first == "corrupt" else early}
    later = {"ann.ipynb": attempt(origin)}
    rows = []
    for contents in (download, later, download, later):
        term.hand_in(contents)
        rows.append(term.grade()["ann"])
    assert [row["score"] for row in rows] == ["4" if first == "draft" else "", "6", "6", "6"]
    assert rows[1] == rows[2] == rows[3]
    assert bool(rows[1]["notes"]) == (first == "draft")


def test_a_class_with_another_handout_is_a_slip_in_the_command(term, origin, capsys):
    term.hand_in({"ann.ipynb": attempt(origin), "bob.ipynb": attempt(origin), "cy.ipynb": b""})
    sample.write_source(term.course, name="other")
    for arguments in (term.arguments(name="other"), term.arguments("--seed", "5")):
        assert main(arguments) == 1
        assert "Check the assignment's name" in capsys.readouterr().err
    assert not term.out.exists()


def test_a_syntax_error_is_reported_with_its_cell(term, origin):
    term.hand_in({"ann.ipynb": attempt(origin, slope=sample.SLOPE + "\n  x = 1")})
    assert term.grade()["ann"]["score"] == "3"
    assert "&lt;cell 4&gt;&#34;, line 3" in term.page("feedback/ann.html")


def test_a_corrected_source_regrades_everybody_and_keeps_the_marks(term, origin):
    term.hand_in({"ann.ipynb": attempt(origin, slope=HALF)})
    term.grade()
    term.mark({"ann": "4"})
    (term.inbox / "ann.ipynb").rename(term.inbox / "bob.ipynb")
    source = sample.source()
    source.cells[5].source = "# Check: lenient\nassert slope(x, y)"
    source.cells[-2].source += " (Corrected.)"
    sample.write_source(term.course, source)
    assert [row["score"] for row in term.grade().values()] == ["10", "6"]


def test_a_source_whose_solution_fails_grades_nobody(term, origin, capsys):
    source = sample.source()
    source.cells[1].source += "\nimport a_missing_package"
    source.cells[4].source += "\na_missing_package.go()"
    sample.write_source(term.course, source)
    term.hand_in({"ann.ipynb": attempt(origin)})
    assert main(term.arguments()) == 1
    assert "No module named 'a_missing_package'" in capsys.readouterr().err
    assert not (term.out / "grades.csv").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(sandboxed_term, origin, runs, how):
    """Bob's notebook waits for as long as it is in the sandbox, which the second run leaves off."""
    term = sandboxed_term
    slow = "import os, time\nwhile os.getcwd() == '/scratch': time.sleep(1)\n" + sample.SLOPE
    term.hand_in({"ann.ipynb": attempt(origin), "bob.ipynb": attempt(origin, slope=slow)})
    script = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler); "
    script += "from regress_course.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", script, *term.arguments("--jobs", "1")]
    with subprocess.Popen(command, start_new_session=True) as process:
        while not any('"ok"' in p.read_text() for p in term.out.glob("records/ann*.json")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, how)  # as a terminal does: to the whole group
    assert process.returncode in (130, -signal.SIGKILL)
    rows = term.grade("--no-sandbox")
    assert [(row["score"], row["notes"]) for row in rows.values()] == [("6", "")] * 2
    assert len(runs) == 2  # the solution, and bob


def test_the_output_folder_is_protected(term, origin, capsys):
    def refusal(*options, name="origin"):
        assert main(term.arguments(*options, name=name)) == 1
        return capsys.readouterr().err

    term.hand_in({"ann.ipynb": attempt(origin)})
    assert "outside the submissions" in refusal("--out", str(term.inbox / "out"))
    (term.course / "grades.csv").write_text("mine")
    assert "would be overwritten" in refusal("--out", str(term.course))
    term.grade()
    term.mark({"ann": "40"})
    before = snapshot(term.out)
    sample.write_source(term.course, name="other")
    assert "holds the grades for origin" in refusal(name="other")
    assert "graded with the seed 0, not 5" in refusal("--seed", "5")
    assert "above the maximum" in refusal()
    assert snapshot(term.out) == before
