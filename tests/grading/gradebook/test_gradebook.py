"""From grading folders and a roster to the file that a platform imports."""

import csv
import hashlib
import io
import json
import os
import random
import re
import shutil
import subprocess
import sysconfig
from fractions import Fraction
from pathlib import Path

import pytest
from grading import sample

from regress_course import tables
from regress_course.cli import main
from regress_course.source.assignment import load

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Assignment 1: Lines (71),curves (72),Exam (73),Final Score
,,,,,Manual Posting,,,
    Points Possible,,,,,20.00,100.00,50.00,(read only)
"Smith, Ann",101,007,asmith,A,,,41.00,82.00
"Jones, Bob",102,008,bjones,A,7.50,,,37.50
"Müller, Zoë",103,009,zmuller,B,EX,12.00,,
"Park, Pat",104,010,ppark,B,,3.00,,
"""  # noqa: E501
WORKSHEETS = {
    "en": "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments|Participant |10.00|7.50",
    "de": "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann "
    "geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar"
    '|Teilnehmer/in|"10,00"|"7,50"',
    "fr": "Identifiant,Nom complet,Adresse de courriel,Statut,Note,Note maximale,La note peut être "
    "modifiée,Dernière modification (travail remis),Dernière modification (note),Feedback par "
    'commentaires|Participant|"10,00"|"7,50"',
}
COMMENT = "- good\n- but  see me"


def worksheet(language="en"):
    header, who, top, old = WORKSHEETS[language].split("|")
    return (
        f"{header}\n{who}11,Ann Smith,ann@x.edu,Submitted,,{top},Yes,-,-,\n"
        f'{who}12,Bob Jones,bob@x.edu,None,{old},{top},Yes,-,"4 May 2027, 1:13 PM","{COMMENT}"\n'
        f"{who}13,Zoë Müller,zoe@x.edu,Submitted,,{top},Yes,-,-,\n"
    )


class Desk:
    """Grading folders written by hand, and the command run on them."""

    def __init__(self, root, capsys):
        self.root, self.capsys, self.folders = root, capsys, []

    def graded(self, name, scores, late=(), out_of=20, about=None):
        """A score is a number, or a status."""
        folder = self.root / f"week{len(self.folders) + 1}"
        (folder / "records").mkdir(parents=True)
        (folder / "records/assignment.json").write_text(json.dumps({"assignment": name}))
        rows = [["student", "status", "score", "max_score", "late", "notes", "name", "id", "email"]]
        for student, score in scores.items():
            status, score = (score, 5) if isinstance(score, str) else ("graded", score)
            extra = (about or {}).get(student, ["", "", ""])
            rows.append([student, status, score, out_of, "yes" * (student in late), "", *extra])
        (folder / "grades.csv").write_text(as_csv(rows), "utf-8-sig")
        self.folders.append(folder)
        return folder

    def call(self, roster, *options, overrides=None, out="out.csv"):
        path = self.root / "roster.csv"
        path.write_bytes(roster if isinstance(roster, bytes) else roster.encode())
        if overrides:
            (self.root / "overrides.csv").write_text(overrides, "utf-8")
            options += ("--overrides", self.root / "overrides.csv")
        places = [*self.folders, "--roster", path, "--out", self.root / out]
        status = main(["gradebook", *map(str, [*places, *options])])
        self.said = "".join(self.capsys.readouterr())
        return status

    def run(self, *arguments, **more):
        assert self.call(*arguments, **more) == 0, self.said
        self.page = (self.root / "out.html").read_text("utf-8")
        with (self.root / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def refusal(self, *arguments, **more):
        assert self.call(*arguments, **more) == 1
        assert not (self.root / "out.csv").exists()
        return self.said


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def desk(tmp_path, capsys):
    return Desk(tmp_path, capsys)


@pytest.fixture
def canvas(desk):
    lines = {"smithann_101": 18, "müllerzoë_103": 9, "parkpat_104": "provisional", "gone_9": 20}
    desk.graded("lines", lines, late=["smithann_101"])
    desk.graded("curves", {"smithann_101": 15, "jonesbob_102": 0, "müllerzoë_103": 12.5})
    return desk


def test_canvas_gets_its_own_columns_and_scale_and_loses_no_mark(canvas):
    assert canvas.run(CANVAS) == [
        ["Student", "ID", "Section", "Assignment 1: Lines (71)", "curves (72)"],
        ["Points Possible", "", "", "20", "100"],
        ["Smith, Ann", "101", "A", "18", "75"],
        ["Jones, Bob", "102", "A", "7.5", "0"],
        ["Müller, Zoë", "103", "B", "EX", "62.5"],
    ]
    for news in (
        "lines (missing): Jones, Bob",
        "lines (provisional): Park, Pat",
        "gone_9, fits nobody",
        "Changes Müller, Zoë's curves from 12 to 62.5",
        "Keeps Jones, Bob's 7.5 for lines",
    ):
        assert news in canvas.said
    assert "2 of 4 students have a mark for the term" in canvas.page


def test_the_term_goes_to_canvas_only_when_asked_and_complete(canvas):
    options = ["--weights", "lines=1", "curves=3", "--late-penalty", "10"]
    rows = canvas.run(CANVAS, *options, "--column", "term=Coursework")
    # Ann has (80% + 3 * 75%) / 4, and Zoë is excused from the first assignment.
    assert [row[5] for row in rows] == ["Coursework", "100", "76.25", "", "62.5"]
    assert rows[2][3] == "16"


@pytest.mark.parametrize(
    ("old", "new", "options", "complaint"),
    [
        ("curves (72)", "Quiz on curves (72)", [], "Which of Canvas's assignments is curves?"),
        ("Exam (73)", "Curves (73)", [], "Choose by number"),
        ("", "", ["--column", "curves=71"], "share one column"),
        ("", "", ["--column", "curves=99"], "no assignment 99"),
        ("", "", ["--weights", "lines=30"], "a number from 0 up for curves"),
        ("", "", ["--weights", "line=1"], "Choose from: lines, curves"),
        (",102,", ",1.02E+14,", [], "line 5: the ID '1.02E+14'"),
        (",102,", ",101,", [], "also has the number 101"),
        ('"Park, Pat",104,010,ppark,B,,3.00,,', "Park, Pat,104,010,p,B,,3,,9", [], "more cells"),
        ('Ann",101', "Ann,101", [], "quotation mark"),
        ("100.00", '"1,000"', [], "not a plain number of points (1,000 could mean 1.000 or 1000"),
        ("", "", ["--weights", "lines=1,500", "curves=1"], "1,500 could mean"),
        (CANVAS, worksheet().replace("7.50", '"7,500"'), [], "7,500 could mean"),
        (CANVAS, "Ann Smith\nBob Jones\n", [], "needs a row of headings"),
        (CANVAS, "Name\n", [], "lists no students"),
        (CANVAS, "Name\nSomebody Else\n", [], "Nobody in"),
        (CANVAS, "PK\3\4\0\0", [], "not a CSV file"),
        (CANVAS, "Name\n" + "x" * tables.MAX_MB * 2**20, [], "over 10 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_doubtful_is_refused_with_its_cause(canvas, old, new, options, complaint):
    assert complaint in canvas.refusal(CANVAS.replace(old, new), *options)


def test_the_smallest_export_gets_new_assignments(canvas):
    rows = canvas.run('Student,ID,Section\n"Smith, Ann",101,A\n')
    assert [row[3:] for row in rows] == [["lines", "curves"], ["20", "20"], ["18", "15"]]


def resaved(text):
    rows = list(csv.reader(io.StringIO(text)))
    short = [[re.sub(r"^0+(?=\d)|[.,]00$", "", cell) for cell in row] for row in rows]
    commas = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    padded = [["Autumn term"], [], *([*row, ""] for row in rows), [""] * 9]
    yield as_csv(short).encode("utf-8-sig")
    yield as_csv(commas, delimiter=";").encode("cp1252")
    yield as_csv(rows, delimiter="\t").encode("utf-16")
    yield as_csv(rows, quoting=csv.QUOTE_ALL, lineterminator="\r").encode()
    yield as_csv(padded).encode()


@pytest.mark.parametrize(
    "roster",
    [CANVAS, worksheet(), worksheet("de"), 'Name,Mark\n"Müller, Zoë",x\nAnn Smith,y\n'],
    ids=["Canvas", "Moodle", "German Moodle", "list"],
)
def test_a_roster_that_a_spreadsheet_saved_again_gives_the_same_file(canvas, roster):
    expected = canvas.run(roster, "--column", "term=Total"), canvas.said
    for content in resaved(roster):
        assert (canvas.run(content, "--column", "term=Total"), canvas.said) == expected


@pytest.mark.parametrize("language", WORKSHEETS)
def test_moodle_gets_its_own_worksheet_back(desk, language):
    desk.graded("curves", {"Ann Smith_51": 20, "Bob Jones_52": 20})
    desk.graded("lines", {"Ann Smith_11": 17, "Zoë Müller_13": "provisional"})
    expected = list(csv.reader(io.StringIO(worksheet(language))))
    for row, grade in zip(expected[1:], ["8.5", "7.5", ""], strict=True):
        row[4:6] = grade, "10"
    assert desk.run(worksheet(language)) == expected
    assert expected[2][-1] == COMMENT


def test_another_worksheet_takes_the_term_but_not_one_assignment(desk):
    desk.graded("lines", {"Ann Smith_31": 17, "Bob Jones_11": 4})
    assert "another assignment's" in desk.refusal(worksheet())
    desk.graded("curves", {"Ann Smith_51": 19, "Bob Jones_52": 6})
    assert "--column term=Grade" in desk.refusal(worksheet())  # Bob has a mark there
    for rows in (
        desk.run(worksheet(), "--column", "term=Grade"),
        desk.run(worksheet().replace("7.50", "")),
    ):
        assert [row[4] for row in rows] == ["Grade", "9", "2.5", ""]


def test_a_worksheet_that_has_been_rearranged_or_has_a_scale_is_refused(desk):
    desk.graded("lines", {"Ann Smith_11": 17})
    moved = as_csv(row[::-1] for row in csv.reader(io.StringIO(worksheet())))
    assert "columns moved" in desk.refusal(moved)
    assert "not by a scale" in desk.refusal(worksheet().replace("10.00", '"Fail\nPass"'))


def test_a_namesake_who_has_left_gives_nobody_their_mark(desk):
    desk.graded("lines", {"Ann Smith_14": 17, "Bob Jones_12": 4, "Zoë Müller_13": 6})
    assert [row[4] for row in desk.run(worksheet())] == ["Grade", "", "2", "3"]
    assert "Ann Smith_14, fits nobody" in desk.said


def test_an_anonymous_worksheet_is_matched_by_number(desk):
    desk.graded("lines", {"Participant_12": 17, "Participant 11_11": 3})
    header = "Identifier,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)\n"
    rows = desk.run(header + "Participant 11,In,,20,Yes,-\nParticipant 12,In,,20,Yes,-\n")
    assert [row[2] for row in rows] == ["Grade", "3", "17"]


CLASS = """\
First name,Surname,Student ID,Email
Ann,Smith,0041,a.smith@x.edu
Ann,Smith,0042,asmith@x.edu
José,O'Neil,0003,jo@x.edu
किरण,राव,0044,kiran@x.edu
"""


@pytest.mark.parametrize(
    ("submission", "about", "row"),
    [
        ("41", None, 1),
        ("ASmith", None, 2),
        ("a.smith@x.edu", None, 1),
        ("smithann_42", None, 2),
        ("Jose ONeil", None, 3),
        ("oneiljosé_900", None, 3),
        ("O'Neil, José_17", None, 3),
        ("रावकिरण_5", None, 4),
        ("Ann Smith (asmith@x.edu)", ["Ann Smith", "", "asmith@x.edu"], 2),
        ("José O'Neil_41", ["José O'Neil", "41", ""], 3),
        ("Ann Smith", None, None),
        ("smithann_900", None, None),
        ("team_3", None, None),
        ("करण राव", None, None),
    ],
)
def test_a_submission_goes_to_its_one_owner_or_to_nobody(desk, submission, about, row):
    desk.graded("lines", {submission: 9, "Eve": 1}, about=about and {submission: about})
    marks = [cells[4] for cells in desk.run(CLASS + "Eve,Last,0099,e@x.edu\n")[:5]]
    assert marks[1:] == ["9" if row == number else "" for number in range(1, 5)]
    assert (f"Unmatched in lines: {submission}" in desk.said) == (row is None)


def test_two_submissions_for_one_student_wait_for_the_teacher(canvas):
    canvas.graded("lines", {"asmith": 3, "smithann_999": 2})
    assert canvas.run(CANVAS)[2][3] == ""
    assert "lines (ambiguous): Smith, Ann" in canvas.said
    assert "smithann_999, fits nobody" in canvas.said
    table = "student,assignment,submission\n101,lines,asmith\nPat Park,lines,asmith\n"
    rows = canvas.run(CANVAS, overrides=table)
    assert (rows[2][3], rows[5][3]) == ("3", "3")


def test_a_second_folder_can_accept_the_wrong_seed(desk):
    desk.graded("lines", {"41": "wrong seed", "42": 4})
    desk.graded("lines", {"41": 6, "42": "wrong seed"})
    assert [row[4] for row in desk.run(CLASS)[1:3]] == ["6", "4"]


def test_overrides_outrank_the_flat_penalty_and_the_score(desk):
    scores = {"41": 10, "42": 10, "3": 1}
    desk.graded("lines", scores, late=["41", "3"])
    desk.graded("curves", scores, late=["41"])
    table = (
        "Student;Assignment;Penalty;Mark;Note\n41;curves;5%;;\n41;;0;;extension\n"
        "asmith;lines;12,5;;\n42;curves;;excused;\nkiran;;;0;never came\n"
    )
    rows = desk.run(CLASS, "--late-penalty", "25", overrides=table)
    assert [row[4:] for row in rows[1:]] == [
        ["10", "9", "47.5"],
        ["7.5", "EX", "37.5"],
        ["0", "1", "2.5"],
        ["0", "0", "0"],
    ]


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("student,penalty\nAnn Smith,0", "could be any of 2"),
        ("student,penalty\nNobody,0", "line 2: 'Nobody' is not on the roster"),
        ("student,penalti\n41,0", "'penalti' is not one of"),
        ("student,penalty\n41,0\n0041,5", "line 3: an earlier row"),
        ("student,penalty\n41,-5", "from 0 to 100"),
        ("student,assignment,penalty\n41,line,0", "no folder holds 'line'"),
        ("student;mark\n41;21,234", "from 0 to 20 (21,234 could mean 21.234 or 21234"),
        ("student,mark\n41,21", "from 0 to 20"),
        ("student,submission\n41,ann", "no grades.csv has"),
    ],
)
def test_a_faulty_override_is_refused(desk, table, complaint):
    desk.graded("lines", {"41": 1})
    assert complaint in desk.refusal(CLASS, overrides=table)


def test_totals_agree_with_exact_arithmetic(desk):
    rng, names = random.Random(0), [f"s{n}" for n in range(200)]
    expected, weights = dict.fromkeys(names, Fraction()), {"a": 1, "b": 2, "c": 4}
    for (name, weight), out_of in zip(weights.items(), (20, 25, 30), strict=True):
        scores = {student: rng.randrange(4 * out_of + 1) / 4 for student in names}
        late = rng.sample(names, 50)
        desk.graded(name, scores, late, out_of)
        for student, score in scores.items():
            share = Fraction(score) / out_of - Fraction(15, 100) * (student in late)
            expected[student] += max(share, 0) * 100 * weight / 7
    options = ["--late-penalty", "15%", "--weights", *(f"{n}={w}" for n, w in weights.items())]
    rows = desk.run("\n".join(["login", *names]), *options)
    assert {row[0]: Fraction(row[-1]) for row in rows[1:]} == {
        student: Fraction(int(100 * total + Fraction(1, 2)), 100)
        for student, total in expected.items()
    }


def test_names_stay_text(desk):
    desk.graded("lines", {"1": 1, "<script>x": 2})
    rows = desk.run("Name,ID\n=1+1,1\n<img src=x>,2\n")
    assert rows[1][:3] == ["'=1+1", "1", "1"]
    assert "<img" not in desk.page
    assert "<script" not in desk.page


def test_nothing_that_was_read_is_overwritten(canvas):
    for out in ("roster.csv", "week1/marks.csv", "week2/Summary.csv", "term.html"):
        assert "--out" in canvas.refusal(CANVAS, out=out) or "overwrite" in canvas.said
    assert (canvas.root / "roster.csv").read_text("utf-8") == CANVAS


def test_marks_typed_since_the_last_grading_are_noticed(canvas):
    folder = canvas.folders[0]
    (folder / "records/marks.sha256").write_text(hashlib.sha256(b"old").hexdigest())
    (folder / "marks.csv").write_text("new")
    assert "has changed since grades.csv was written" in canvas.refusal(CANVAS)


def test_a_folder_of_format_1_is_read_as_it_is(desk):
    folder = shutil.copytree(Path(__file__).parents[1] / "format_1" / "out", desk.root / "old")
    desk.folders.append(folder)
    roster = "Name\nAnn\nBob\nCy\nZoë\n"
    assert "has no grades.csv" in desk.refusal(roster)
    shutil.copy(Path(__file__).parents[1] / "grades_1.csv", folder / "grades.csv")
    assert [row[1] for row in desk.run(roster)] == ["origin", "9.5", "", "", "7"]


def test_the_manuals_commands_take_graded_work_to_canvas(term, tmp_path):
    manual = (Path(__file__).parents[3] / "book/gradebook.md").read_text("utf-8")
    for week, name in enumerate(["least_squares", "convexity"], 1):
        sample.write_source(term.course, name=name)
        work = sample.attempt(load(term.course / f"source/{name}/{name}.ipynb"))
        term.inbox, term.out = tmp_path / f"in{week}", tmp_path / f"week{week}"
        term.marks = term.out / "marks.csv"
        term.hand_in({"smithann_LATE_101_1_a.ipynb": work, "jonesbob_LATE_102_2_a.ipynb": work})
        assert main(term.arguments(name=name)) == 0
        term.mark({"smithann_101": 4, "jonesbob_102": 2})
        assert main(term.arguments(name=name)) == 0
    export = CANVAS.replace("Assignment 1: Lines", "Least squares").replace("curves", "Convexity")
    (tmp_path / "export.csv").write_text(export, "utf-8")
    (tmp_path / "overrides.csv").write_text(re.search(r"(?s)```text\n(.*?)```", manual)[1])
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    results = []
    for commands in re.findall(r"(?s)```bash\n(.*?)```", manual):
        subprocess.run(
            ["bash", "-ec", commands], cwd=term.course, env=os.environ | {"PATH": path}, check=True
        )
        results.append([list(row.values())[3:] for row in sample.read_csv(tmp_path / "term.csv")])
    assert results[0] == [["20", "100"], ["20", "100"], ["16", "80"]]
    assert results[1][1:3] == [["20", "100", "100"], ["14", "70", "70"]]
    assert f"{tables.MAX_MB} MB" in manual


@pytest.mark.parametrize("form", [r" （\1）", r"（\1）", "\u00a0(\\1)"])
def test_canvas_columns_are_found_whatever_their_brackets(desk, form):
    desk.graded("lines", {"smithann_101": 18})
    assert desk.run(re.sub(r" \((\d+)\)", form, CANVAS)) == desk.run(CANVAS)


def test_a_score_that_grading_queried_is_named(desk):
    folder = desk.graded("lines", {"smithann_101": 20, "jonesbob_102": 16})
    path = folder / "grades.csv"
    path.write_text(path.read_text("utf-8").replace(",20,,,", ",20,,Needs <seaborn>.,"), "utf-8")
    assert ["Jones, Bob", "102", "A", "16"] in desk.run(CANVAS)
    assert "with a note from grading on the page: Jones, Bob\n" in desk.said
    assert desk.page.count("Needs &lt;seaborn&gt;.") == 1


def test_marks_that_cannot_be_scaled_say_so(desk):
    desk.graded("lines", {"smithann_101": 9}, out_of=10)
    assert ["Smith, Ann", "101", "A", "9"] in desk.run(re.sub(".*Points Possible.*\n", "", CANVAS))
    assert "no points, so check that it has 10." in desk.said
