"""marks.csv, as spreadsheets save it."""

from dataclasses import replace

import pytest

from regress_course import GradingError
from regress_course.scoring.marks_csv import Mark, MarksCsv, key

A, B, C = (key(student, "proof", "text") for student in ("007", "Zoë", "=late"))
HEADER = "student,question,mark,out_of,comment,key\n"
CLEAN = f'{HEADER}007,proof,2.5,4,"Good, très",{A}\nZoë,proof,,4,,{B}\n'
SAVED = {
    "clean": CLEAN,
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n").replace("007,", "7,"),
    "european": f"{HEADER.replace(',', ';')}Zoë;proof;;4;;{B}\n7;proof;2,50;4;Good, très;{A}",
    "tabs": f"Key\tMark\tComment\tMine\n{A}\t 2.5 \tGood, très\tx\n\t\t\t\n{B}\n",
    "three places": CLEAN.replace("2.5,4", '"2,500","4,000"'),
    "scientific": CLEAN.replace("2.5", "2.5E+00"),
    "annotated": CLEAN.replace(A, f"{A},ask about this"),
    "titled": f"Week 1\n\n{CLEAN}\n,,,,,\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("form", SAVED)
def test_every_form_reads_alike_and_is_only_added_to(tmp_path, origin, form, encoding):
    saved = SAVED[form].removeprefix("\ufeff" * (encoding == "utf-16")).encode(encoding)
    path = tmp_path / "marks.csv"
    path.write_bytes(saved)
    (question,) = origin.written
    MarksCsv(path, [question]).add([("007", question, A), ("=late", question, C)])
    assert path.read_bytes().startswith(saved)
    assert MarksCsv(path, [question]).marks == {A: Mark(2.5, "Good, très"), B: Mark(), C: Mark()}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (CLEAN.replace("2.5", "4.5"), "row 2: the mark 4.5 is above the maximum, 4"),
        (CLEAN.replace("2.5", "-1"), "row 2: the mark '-1' is not a number"),
        (CLEAN.replace("2.5", "0 2"), "not a number"),
        (CLEAN.replace("Good, ", "Good,\n").replace(",,4", ",5,4"), "row 3: the mark 5"),
        (CLEAN.replace("2.5", "nan"), "not a number"),
        (CLEAN.replace("2.5", "03-Apr"), "not a number"),
        (CLEAN.replace("2.5", "2,5"), "row 2: its key"),
        (CLEAN.replace(A, ""), "row 2: its key"),
        (CLEAN.replace('très"', "très"), "quotation|key"),
        (CLEAN + f"007,proof,1,4,,{A}\n", "row 4: an earlier row"),
        (CLEAN.replace('très"', "très").replace(",,4,,", ',,4,"Fine",'), "runs on"),
        (f"{HEADER}Zoë,proof,1,4,,{A}\n007,proof,2,4,,{B}\n", "row 2: its key is not Zoë's"),
        (CLEAN.replace(HEADER, ""), "header"),
        ("", "header"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_row(tmp_path, origin, content, complaint):
    path = tmp_path / "marks.csv"
    path.write_bytes(content.encode())
    with pytest.raises(GradingError, match=complaint):
        MarksCsv(path, origin.written)


@pytest.mark.parametrize("encoding", ["cp1252", "cp850", "mac_roman"])
def test_plain_csv_gives_its_marks_but_never_a_garbled_comment(tmp_path, origin, encoding):
    path = tmp_path / "marks.csv"
    path.write_bytes(CLEAN.replace("très", "very").replace(",,4", ",1,4").encode(encoding))
    assert MarksCsv(path, origin.written).marks == {A: Mark(2.5, "Good, very"), B: Mark(1)}
    path.write_bytes(CLEAN.encode(encoding))
    with pytest.raises(GradingError, match=r"row 2: .*CSV UTF-8"):
        MarksCsv(path, origin.written)


def test_a_row_is_added_in_the_files_own_encoding(tmp_path, origin):
    path, (question,) = tmp_path / "marks.csv", origin.written
    path.write_bytes(CLEAN.replace("très", "very").encode("cp1252"))
    MarksCsv(path, [question]).add([("José", question, C)])
    assert path.read_text("cp1252").endswith(f"Zoë,proof,,4,,{B}\nJosé,proof,,4,,{C}\n")


@pytest.mark.parametrize("cells", ['"1,234",5000', '2,"5,000"'])
def test_a_comma_that_could_mark_thousands_is_refused(tmp_path, origin, cells):
    (path := tmp_path / "marks.csv").write_text(CLEAN.replace("2.5,4", cells), "utf-8")
    with pytest.raises(GradingError, match=r"row 2: .*,... could mean"):
        MarksCsv(path, [replace(origin.written[0], points=5000)])
