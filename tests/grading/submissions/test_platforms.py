"""Each platform's download gives a row per student, and takes its feedback back."""

import io
import zipfile

import nbformat
import pytest
from grading.sample import attempt, zipped
from markdown_it import MarkdownIt

from regress_course.cli import main
from regress_course.submissions import platforms

HALF = "def slope(x, y):\n    return 3"


def graded(term, contents, *columns):
    term.inbox.write_bytes(zipped(contents))
    rows = term.grade()
    assert "not taken for submissions" not in term.page("summary.html")
    return [tuple(row[name] for name in ("student", "score", *columns)) for row in rows.values()]


def test_blackboard(term, origin):
    contents = {}
    for name, user, day, slope in [
        ("Ann Smith", "a_smith", "24", {}),
        ("Ann Smith", "a_smith", "09", {"slope": HALF}),
        ("Bo Smith", "b_smith", "24", {"slope": HALF}),
    ]:
        stem = f"Week_1_{user}_attempt_2026-09-{day}-21-26-05"
        contents[f"{stem}.txt"] = f"Name: {name} ({user})\r\nAssignment: Week_1\r\n".encode()
        contents[f"{stem}_my_work.ipynb"] = attempt(origin, **slope)
    assert graded(term, contents, "name", "submitted") == [
        ("a_smith", "6", "Ann Smith", "2026-09-24 21:26:05"),
        ("b_smith", "4", "Bo Smith", "2026-09-24 21:26:05"),
    ]


def test_brightspace(term, origin):
    good, half = attempt(origin), attempt(origin, slope=HALF)
    contents = {
        "index.html": b"<html>",
        "11-900 - Ann Smith - Oct 1, 2026 126 PM/hw.ipynb": good,
        "11-900 - Ann Smith - Oct 1, 2026 1259 PM/hw.ipynb": half,
        "12-900 - Ann Smith - Sep 24, 2026 926 PM - hw - final.ipynb": half,
    }
    assert graded(term, contents, "name", "submitted") == [
        ("Ann Smith_11", "6", "Ann Smith", "2026-10-01 13:26:00"),
        ("Ann Smith_12", "4", "Ann Smith", "2026-09-24 21:26:00"),
    ]


@pytest.mark.parametrize(
    ("date", "order"),
    [
        ("Sep 24, 2026 1205 AM", "2026-09-24 00:05:00"),
        ("24 September, 2026 926 PM", "2026-09-24 21:26:00"),
        ("24 Sep 2026 2126", "2026-09-24 21:26:00"),
        ("Sep 24, 2026 9_26 PM", "2026-09-24 21:26:00"),
        ("24 août 2026 2126", ""),
        ("01-02-2026 2126", ""),
    ],
)
def test_brightspaces_dates_are_read_or_left_alone(date, order):
    name = f"11-900 - Ann Smith-Li - {date}"
    (sender,) = platforms.senders([platforms.Member((name, "hw.ipynb"), None)])[name]
    assert (sender.student, sender.order) == ("Ann Smith-Li_11", order)


METADATA = b"""---
submission_71:
  :submitters:
  - :name: Ann Smith
    :sid: 007
    :email: ann@example.edu
  - :name: Bo Li
    :sid:
    :email: bo@example.edu
  :created_at: 2026-09-24 17:34:00.861687000 -07:00
  :history: []
"""


def test_gradescope(term, origin, capsys):
    contents = {
        "assignment_5_export/submission_71/hw.ipynb": attempt(origin),
        "assignment_5_export/submission_metadata.yml": METADATA,
    }
    assert graded(term, contents, "id", "email", "submitted") == [
        ("Ann Smith (ann@example.edu)", "6", "007", "ann@example.edu", "2026-09-25 00:34:00"),
        ("Bo Li (bo@example.edu)", "6", "", "bo@example.edu", "2026-09-25 00:34:00"),
    ]
    contents["assignment_5_export/submission_metadata.yml"] = METADATA[:18]
    term.inbox.write_bytes(zipped(contents))
    assert main(term.arguments()) == 1
    assert "Export the submissions again" in capsys.readouterr().err


def test_feedback_for_canvas_is_what_its_name_says(term, origin):
    error = "```\n<img src=x>"
    term.hand_in(
        {
            "ann_101_5001_hw.ipynb": attempt(origin, slope=f"raise ValueError({error!r})"),
            "ann_101_5002_photo.jpg": b"",
            "bob_102_5003_hw.zip": zipped({"hw.ipynb": attempt(origin)}),
            "cy_103_5004_hw.pdf": b"%PDF",
            "di_104_5005_hw.py": b"",
            "team_3_105_5006_hw.ipynb": b"",
        }
    )
    term.grade()
    term.mark({"ann_101": "1"}, comment="So $a<b$. <img src=x> ![](x) 2*3*4 is $5, not $6")
    term.grade()
    with zipfile.ZipFile(term.out / "feedback.zip") as archive:
        # Canvas takes the first two numbers for the user and the file, whose name it then uses.
        returned = {
            tuple(part for part in name.split("_") if part.isdigit())[:2]: archive.read(name)
            for name in archive.namelist()
        }
    assert sorted(returned) == [("101", "5001"), ("102", "5003"), ("104", "5005"), ("105", "5006")]
    notebook = nbformat.reads(returned["101", "5001"].decode(), 4)
    nbformat.validate(notebook)
    page = MarkdownIt().render(notebook.cells[0].source)
    assert "<strong>4</strong> out of 10" in page and "<h2>The slope: 0 / 3" in page
    assert "&lt;img src=x&gt;" in page and "<img" not in page
    assert "2*3*4 is" in page and notebook.cells[0].source.count("$") == 2
    assert notebook.metadata.kernelspec.name == "python3"
    assert zipfile.ZipFile(io.BytesIO(returned["102", "5003"])).namelist() == ["feedback.html"]
    compile(returned["104", "5005"], "hw.py", "exec")
    assert 'Send their pages yourself: <a href="feedback/cy_103' in term.page("summary.html")
