import inspect
import json

import nbformat
import numpy as np
import pytest
from grading import sample
from grading.sample import attempt, write_source

from regress_course import GradingError, checks
from regress_course.cli import main
from regress_course.source.assignment import load


def release(term, *options):
    return main(["release", "--assignments", str(term.course), *options])


def handout(term):
    return term.course / "release" / "origin" / "origin.ipynb"


def test_a_handout_keeps_the_questions_and_loses_every_secret(term):
    notebook = sample.source()
    notebook.cells[3].outputs = [nbformat.v4.new_output("stream", text="printed-secret")]
    notebook.cells[-1].attachments = {"proof.png": {"image/png": "attached-secret"}}
    notebook.cells[1].metadata.tags = ["hide-input"]
    notebook.metadata.widgets = {"state": "widget-secret"}
    write_source(term.course, notebook)
    assert release(term) == 0
    text = handout(term).read_text()
    for secret in (sample.SECRET, "x @ y", "Complete the square", "expands", "-secret", "BEGIN"):
        assert secret not in text
    released = nbformat.reads(text, 4)
    nbformat.validate(released)
    assert released.cells[0].source.startswith("# A line through the origin\n\n> **Binder keeps")
    assert released.cells[1].metadata.jupyter.source_hidden
    assert "It should be 3." in text
    assert released.cells[-1].source == "YOUR ANSWER HERE"


def test_check_notices_a_stale_handout_and_writes_nothing(term):
    assert release(term, "--check") == 1
    assert not handout(term).exists()
    release(term)
    write_source(term.course, sample.source())  # the same text, with new random cell ids
    assert release(term, "--check") == 0
    notebook = sample.source()
    notebook.cells[2].source += "!"
    write_source(term.course, notebook)
    assert release(term, "--check") == 1


def test_a_second_release_keeps_the_terms_seed(term):
    release(term, "--seed", "2027")
    release(term)
    assert "SEED = 2027 " in handout(term).read_text()


def test_a_second_copy_inside_the_private_one_does_not_take_its_place(term):
    write_source(term.course / "assignments")  # what repeating `cp -r` leaves
    release(term)
    assert handout(term).exists()


def test_the_seed_changes_the_answers_and_a_mismatch_gets_no_score(term, origin):
    release(term, "--seed", "2027")
    spring = load(term.course / "source/origin/origin.ipynb", 2027)

    def best(seed):
        rng = np.random.default_rng(seed)
        x = rng.uniform(size=20)
        y = rng.uniform(1, 9) * x + rng.normal(0, 0.1, 20)
        return f"best = {np.linalg.lstsq(x[:, None], y)[0][0]}"

    edited = attempt(spring, best=best(2027))
    edited.cells[1].source = edited.cells[1].source.replace("2027", "5")
    term.hand_in(
        {
            "honest.ipynb": attempt(spring, best=best(2027)),
            "copied.ipynb": attempt(spring, best=best(0)),
            "practice.ipynb": attempt(origin),
            "stripped.ipynb": sample.without_metadata(attempt(origin)),
            "edited.ipynb": edited,
        }
    )
    rows = term.grade()
    assert [rows[name]["best"] for name in ("honest", "copied", "edited")] == ["1", "0", "1"]
    assert "changes SEED" in rows["edited"]["notes"]
    for name in ("practice", "stripped"):
        assert (rows[name]["status"], rows[name]["score"]) == ("wrong seed", "")
    term.out = term.out.with_name("practice")
    assert term.grade("--seed", "0")["practice"]["score"] == "6"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("BEGIN HIDDEN TESTS", "BEGIN HIDDEN TEST", "marker"),
        ("BEGIN HIDDEN TESTS", "begin hidden tests", "marker"),
        ("### END HIDDEN TESTS", "", "No end hidden"),
        ("### END HIDDEN TESTS", "### END HIDDEN TESTS\\nz = 1", "end of the cell"),
        ("### END SOLUTION", "", "no end solution"),
        ("## The error", "BEGIN MARK SCHEME", "marker"),
        ("SEED = 0", "SEED = int()", "SEED = 0"),
        ("import numpy as np", "import regress_course.checks", "which students lack"),
        ("slope-noisy", "slope-line", "Duplicate"),
        ("slope-noisy", "score-noisy", "already a column"),
        ("MARK SCHEME", "RUBRIC", "needs a rubric"),
        ('"cells"', '"cells', "origin.ipynb"),
    ],
)
def test_a_faulty_source_is_refused(term, old, new, complaint):
    path = write_source(term.course)
    path.write_text(json.dumps(sample.source()).replace(old, new))
    with pytest.raises(GradingError, match=complaint):
        load(path)


def test_an_unknown_name_lists_the_known_ones(term, capsys):
    assert release(term, "orign") == 1
    assert "Choose from: origin" in capsys.readouterr().err


def test_a_solution_that_fails_a_hidden_check_leaves_the_old_handout(term, capsys):
    release(term)
    before = handout(term).read_bytes()
    path = write_source(term.course)
    path.write_text(path.read_text().replace(f"{sample.SECRET} / 5", "41"))
    assert release(term, "--seed", "3") == 1
    complaint = capsys.readouterr().err
    assert "With the seed 3, the solution fails slope-noisy" in complaint
    assert str(int(sample.SECRET) / 5) in complaint  # what the solution gave
    assert "slope-line" not in complaint
    assert handout(term).read_bytes() == before


def test_release_needs_no_bubblewrap(term, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert release(term) == 0


IMPORT = "from regress_course.checks import expect"
OWN = "def expect(got, want, what):\n    assert abs(got - want) < 1e-9, 'Mine says no.'"


@pytest.mark.parametrize(
    ("cell", "handed_out", "feedback"),
    [
        (IMPORT, inspect.getsource(checks.expect).rstrip(), "It is exactly twice the right one."),
        (OWN, OWN, "Mine says no."),
    ],
    ids=["imported", "the teacher's own"],
)
def test_expect_is_in_the_handout_and_grades(term, cell, handed_out, feedback):
    source = sample.source()
    source.cells[4] = sample.check("slope-line", 1, "a line", "expect(slope(x, 3 * x), 3, 'It')")
    source.cells.insert(2, sample.code(cell))
    write_source(term.course, source)
    assert release(term) == 0
    work = nbformat.read(handout(term), 4)
    assert work.cells[2].source == handed_out
    work.cells[sample.place(work, "slope")].source = "def slope(x, y):\n    return 6"
    term.hand_in({"ann.ipynb": work})
    term.grade()
    assert feedback in term.page("feedback/ann.html")
