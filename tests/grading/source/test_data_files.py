"""A teacher's files beside the source notebook."""

import base64
import io
import json
import random
import re
import zipfile

import nbclient
import nbformat
import pytest
from grading import sample
from grading.sample import answer, check, code, text

from regress_course.cli import main
from regress_course.source import data
from regress_course.source.release import Course

TOTAL = "def total(values):\n    return float(np.sum(values))"


def write(term, cells, files):
    notebook = sample.source()
    notebook.cells[2:2] = cells
    folder = sample.write_source(term.course, notebook).parent
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def release(term):
    return main(["release", "--assignments", str(term.course)])


def handout(term):
    return nbformat.read(term.course / "release/origin/origin.ipynb", 4)


def carried(notebook):
    """The files in a handout, read without running it."""
    runs = re.findall(r"UEsD[\w+/=]+", json.dumps(notebook))
    archives = [zipfile.ZipFile(io.BytesIO(base64.b64decode(run))) for run in runs]
    return {name for archive in archives for name in archive.namelist()}


def test_files_reach_the_kernel_and_the_grader_and_secret_ones_only_the_grader(
    sandboxed_term, capsys
):
    term = sandboxed_term
    cells = [
        text("Use `data/my sales.csv`. You will be tested on holdout.csv."),
        code('import tools\n\nsales = np.loadtxt("data/my sales.csv")'),
        answer("total", TOTAL.replace("values))", 'values) * np.loadtxt("key.txt"))')),
        check(
            "total-sum",
            5,
            "a sum",
            "assert total(sales) == tools.SIX",
            'for v in [np.loadtxt("holdout.csv")]:\n    assert total(v) == 30',
        ),
    ]
    files = {
        "data/my sales.csv": "1\n2\n3\n",
        "tools.py": "SIX = int(open('six').read())",
        "six": "6",
        "holdout.csv": "10\n20\n",
        "key.txt": "1",
        "sales.csv": "unnamed",
    }
    write(term, cells, files)
    assert release(term) == 0
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  Inside the handout: data/my sales.csv, six, tools.py",
        "  Kept for hidden tests and solutions: holdout.csv, key.txt",
        "  Left out, since no cell spells out the name: sales.csv",
    ]
    assert main(["release", "--check", "--assignments", str(term.course)]) == 0
    notebook = handout(term)
    nbformat.validate(notebook)
    assert carried(notebook) == {"data/my sales.csv", "six", "tools.py"}
    assert "b32" not in json.dumps(notebook)

    assignment = Course(term.course).assignment("origin")
    work = sample.attempt(assignment, total=TOTAL)
    peek = 'def total(values):\n    return 6 if len(values) == 3 else np.loadtxt("key.txt") * 30'
    term.hand_in(
        {
            "ann.ipynb": work,
            "bob.ipynb": sample.without_metadata(sample.attempt(assignment, total=TOTAL)),
            "cy.ipynb": sample.attempt(assignment, total=peek),
        }
    )
    assert [row["total"] for row in term.grade().values()] == ["5", "5", "0"]
    work.cells = [cell for cell in work.cells if "figure" not in cell.metadata.get("tags", [])]
    (home := term.inbox.with_name("home")).mkdir()
    nbclient.execute(work, cwd=home, shutdown_kernel="immediate")
    assert (home / "data/my sales.csv").read_text() == files["data/my sales.csv"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (text("See a.csv."), {"a.csv"}),
        (text("See [it](my%20a.csv), or https://example.org/a.csv"), {"my a.csv"}),
        (text("Not xa.csv, a.csv.gz, a.csv2 or the notes."), set()),
        (text("Hand in origin.ipynb or old.ipynb, not origin.pdf or .env"), set()),
        (code('name = "./notes"'), {"notes"}),
        (code('from pathlib import Path\npath = Path("more") / "b.csv"'), {"more/b.csv"}),
        (code('names = "more", "a.csv"'), {"a.csv"}),
        (code("%cat more/a.csv"), {"more/a.csv"}),
        (code('# The checks read "secret.csv".'), set()),
        (code('path = "secret.csv"'), {"secret.csv"}),
    ],
)
def test_only_the_files_that_are_named_travel(term, cell, expected):
    names = "a.csv,my a.csv,notes,more/a.csv,more/b.csv,secret.csv,old.ipynb,origin.pdf,.env"
    hidden = check("slope-file", 1, "a file", hidden='open("secret.csv").close()')
    write(term, [cell, hidden], dict.fromkeys(names.split(","), "1"))
    assert carried(Course(term.course).assignment("origin").handout) == expected


def test_a_hidden_check_may_hand_over_a_files_name_but_is_then_forgeable(term, capsys):
    loader = "def load(name):\n    return np.loadtxt(name)"
    cells = [
        answer("load", loader),
        check("load-file", 5, "a file", hidden='assert load("x.csv") == 4'),
    ]
    write(term, cells, {"x.csv": "4"})
    assert release(term) == 0
    assert re.search("Forgeable.*: load-file\n", capsys.readouterr().out)
    assert not carried(handout(term))
    term.hand_in(
        {"ann.ipynb": sample.attempt(Course(term.course).assignment("origin"), load=loader)}
    )
    assert term.grade()["ann"]["load"] == "5"


def test_a_model_answers_picture_stays_behind(term):
    model = text(
        "![](proof.jpg)\n\n=== BEGIN MARK SCHEME ===\n- 1: right\n=== END MARK SCHEME ===",
        metadata=sample.graded("sketch", 1, solution=True),
    )
    write(term, [text("Hand in a photograph called proof.jpg."), model], {"proof.jpg": "JPG"})
    assert Course(term.course).assignment("origin").files.left_out == {"proof.jpg"}


def test_a_picture_becomes_an_attachment(term):
    write(term, [text('![A plot](my%20plot.png) <img src="my plot.png">')], {"my plot.png": b"PNG"})
    assert release(term) == 0
    cell = handout(term).cells[2]
    ((label, content),) = cell.attachments.items()
    assert cell.source == f'![A plot](attachment:{label}) <img src="attachment:{label}">'
    assert content == {"image/png": "UE5H"}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (random.Random(0).randbytes(1000 * data.MAX_ZIPPED_KB), "may take 300 KB"),
        (bytes(data.MAX_FILE_MB * 10**6 + 1), "a.bin is over 5 MB"),
        ("### BEGIN SOLUTION", "secret region"),
    ],
    ids=["zipped", "whole", "secret"],
)
def test_a_file_that_cannot_travel_stops_the_release_but_not_grading(
    term, origin, capsys, content, complaint
):
    write(term, [text("See a.bin.")], {"a.bin": content})
    assert release(term) == 1
    assert complaint in capsys.readouterr().err
    assert not (term.course / "release").exists()
    term.hand_in({"ann.ipynb": sample.attempt(origin)})
    assert term.grade()["ann"]["score"] == "6"


def test_a_name_that_is_put_together_is_caught_by_the_trial(term, capsys):
    cells = [code('z = np.loadtxt(f"part{1}.csv")'), check("slope-z", 1, "z", "assert z == 1")]
    write(term, cells, {"part1.csv": "1"})
    assert release(term) == 1
    complaint = capsys.readouterr().err
    assert "part1.csv not found" in complaint
    assert "spells out the name: part1.csv" in complaint
