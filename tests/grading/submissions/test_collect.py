"""Finding each student's notebook. Nothing here runs one."""

import json
import stat
import struct
import unicodedata
import zipfile
from pathlib import Path

import pytest
from grading import sample
from grading.sample import as_bytes, attempt, code, without_metadata, zipped

from regress_course import GradingError, Ungradable
from regress_course.source.assignment import load
from regress_course.submissions import collect, notebook
from regress_course.submissions.collect import confirm_assignment
from regress_course.submissions.notebook import Notebook


@pytest.fixture(params=["folder", "zip"])
def find(request, term, origin):
    """Hand in files, and get each student's notebook or status."""

    def find(contents):
        if request.param == "zip":
            term.inbox.write_bytes(zipped(contents))
        else:
            term.hand_in(contents)
        return found(origin, term.inbox)

    return find


def found(assignment, path):
    with collect.submissions(path) as (submissions, loose):
        records, _ = collect.read(assignment, submissions, loose)
    return {record.student: record.notebook or record.problem[0] for record in records}


@pytest.fixture
def good(origin):
    return attempt(origin, proof="Voilà:\nthe square.")


def test_untidy_submissions_read_as_the_clean_one(find, good, origin):
    data = json.dumps(good, indent=1, ensure_ascii=False).encode()
    results = find(
        {
            "clean/origin.ipynb": good,
            "renamed/Copy of Homework (1).IPYNB": good,
            "browser/origin.ipynb.json": good,
            "nested/a/b/origin.ipynb": good,
            "bom/origin.ipynb": b"\xef\xbb\xbf" + data,
            "crlf/origin.ipynb": data.replace(b"\n", b"\r\n").replace(b"\\n", b"\\r\\n"),
            "clutter/origin.ipynb": good,
            "clutter/.ipynb_checkpoints/origin-checkpoint.ipynb": good,
            "clutter/._origin.ipynb": b"\0",
            "__MACOSX/clutter/._origin.ipynb": b"\0",
            "lecture/origin.ipynb": good,
            "lecture/notes.ipynb": {"cells": [code("1 + 1")]},
            unicodedata.normalize("NFD", "Zoë Ñúñez/é.ipynb"): good,
            "zip/work.zip": zipped({"hw/origin.ipynb": good, "__MACOSX/hw/._origin.ipynb": b""}),
            "twice/origin.ipynb": good,
            "twice/origin (1).ipynb": data,
            "handout/origin.ipynb": origin.handout,
            "handout/mine.ipynb": good,
            "flat.ipynb": good,
            "flat.pdf": b"",
            "packed.zip": zipped({"origin.ipynb": good}),
            "README.txt": b"",
        }
    )
    names = "clean renamed browser nested bom crlf clutter lecture zip twice handout flat packed"
    assert results == dict.fromkeys([*names.split(), "Zoë Ñúñez"], notebook.parse(good))


def test_a_status_names_each_cause(find, good, term, origin):
    other = load(sample.write_source(term.course, name="other")).handout
    assert find(
        {
            "cut.ipynb": as_bytes(good)[:900],
            "empty.ipynb": b"",
            "html.ipynb": b"<!doctype html>",
            "binary.ipynb": b"\x89PNG\xff\xfe",
            "list.ipynb": [1],
            "cells.ipynb": {"cells": [{"cell_type": "kode", "source": ""}]},
            "deep.ipynb": b"[" * 10**5,
            "badzip.zip": b"PK",
            "other.ipynb": other,
            "bare.ipynb": without_metadata(other.copy()),
            "unrelated.ipynb": {"cells": [code("def slope(): pass")]},
            "two/a.ipynb": good,
            "two/b.ipynb": attempt(origin),
            "damaged/draft.ipynb": good,
            "damaged/final.ipynb": b"{",
            "pdf/origin.pdf": b"%PDF",
            "script.py": b"",
            "wide.ipynb": {"cells": [code("1" * 3 * 2**20)]},
            "long.ipynb": {"cells": [code("")] * 2001},
        }
    ) == {
        **dict.fromkeys(["cut", "empty", "html", "binary", "list", "cells", "deep"], "corrupt"),
        **dict.fromkeys(["other", "bare", "unrelated"], "wrong assignment"),
        **dict.fromkeys(["two", "damaged"], "several notebooks"),
        **dict.fromkeys(["pdf", "script"], "no notebook"),
        "badzip": "corrupt",
        **dict.fromkeys(["long", "wide"], "too large"),
    }


@pytest.mark.parametrize(
    ("name", "student", "late"),
    [
        ("smithjo_4021_88731_origin.ipynb", "smithjo_4021", False),
        ("smithjo_LATE_4021_88731_origin-1.ipynb", "smithjo_4021", True),
        ("núñezana_7_9_hw_1_2_final.ipynb", "núñezana_7", False),
        ("van_dykeal_12_34_work.zip", "van_dykeal_12", False),
        ("शर्माप्रिया_7_9_hw.ipynb", "शर्माप्रिया_7", False),
        ("முருகன்_LATE_7_9_hw.ipynb", "முருகன்_7", True),
        ("สมศักดิ์_7_9_hw.ipynb", "สมศักดิ์_7", False),
        ("team_3_4021_88731_hw.ipynb", "team_3_4021", False),
        ("team_3_LATE_4021_88731_hw.ipynb", "team_3_4021", True),
        ("équipe_12_4021_88731_hw.ipynb", "équipe_12_4021", False),
        ("smithjo_4021_88731_01_hw.ipynb", "smithjo_4021", False),
        ("smithjo_4021_88731_20271234_hw.ipynb", "smithjo_4021", False),
        ("team_3_4021_text.html", "team_3_4021", False),
        ("smithjo_4021_text.html", "smithjo_4021", False),
        ("LATE_anon_a1B2c_88731_origin.ipynb", "anon_a1B2c", True),
        ("Jo Smith_55_assignsubmission_file_/origin.ipynb", "Jo Smith_55", False),
        ("Jo Smith_55_assignsubmission_file/origin.ipynb", "Jo Smith_55", False),
        ("Jo Smith_55_assignsubmission_file_origin.ipynb", "Jo Smith_55", False),
        ("Jo Smith_55_assignsubmission_onlinetext/onlinetext.html", "Jo Smith_55", False),
    ],
)
def test_canvas_and_moodle_names(term, name, student, late):
    """The forms written by Canvas's content_zipper.rb and Moodle's assign/downloader.php."""
    term.inbox.write_bytes(zipped({name: b""}))
    with collect.submissions(term.inbox) as (submissions, _):
        assert [(s.sender.student, s.sender.late) for s in submissions] == [(student, late)]


def test_namesakes_stay_apart(find, good):
    names = ["lijo_1_7_a.ipynb", "lijo_2_8_a.ipynb", "hw_1_2_ann.ipynb", "hw_1_2_bob.ipynb"]
    names += [f"Jo Li_{n}_assignsubmission_file/a.ipynb" for n in (3, 4)]
    students = {"lijo_1", "lijo_2", "hw_1_2_ann", "hw_1_2_bob", "Jo Li_3", "Jo Li_4"}
    assert find(dict.fromkeys(names, good)) == dict.fromkeys(students, notebook.parse(good))


def test_a_second_copy_of_a_canvas_file_is_the_same_student(find, good):
    names = ["ann_1_7_a.ipynb", "ann_1_7_a (1).ipynb", "ann_1_7_a.html"]
    assert find(dict.fromkeys(names, good)) == {"ann_1": notebook.parse(good)}


def test_a_folder_around_the_class_is_not_a_student(find, good):
    names = ["week 1/ann_1_7_a.ipynb", "week 1/bob_2_8_a.ipynb"]
    assert set(find(dict.fromkeys(names, good))) == {"ann_1", "bob_2"}


def test_a_class_of_one_is_a_student(find, good):
    assert set(find({"ann/origin/origin.ipynb": good})) == {"ann"}


def test_utf8_names_in_a_zip_that_does_not_say_so(term, origin, good):
    data = zipped({"class/ZoXX/a.ipynb": good, "class\\bob\\a.ipynb": good})
    term.inbox.write_bytes(data.replace(b"ZoXX", "Zoë".encode()))
    assert set(found(origin, term.inbox)) == {"Zoë", "bob"}


def test_a_zip_bomb_costs_only_its_owner(term, origin, good):
    bomb = zipped({"a.ipynb": b" " * 101 * 2**20})
    liar = bomb.replace(struct.pack("<I", 101 * 2**20), struct.pack("<I", 100))
    nested = zipped({"a.ipynb": good})
    for _ in range(3):
        nested = zipped({f"{n}.zip": nested for n in range(10)})
    bzip = zipped({"a.ipynb": good}, zipfile.ZIP_BZIP2)
    term.hand_in({"bomb.zip": bomb, "liar.zip": liar, "nested.zip": nested, "bzip.zip": bzip})
    term.hand_in({"ann.ipynb": good})
    assert found(origin, term.inbox) == {
        "ann": notebook.parse(good),
        "bomb": "too large",
        "nested": "too large",
        "liar": "corrupt",
        "bzip": "unreadable",
    }


def test_links_are_not_followed(term, origin, good):
    link = zipfile.ZipInfo("origin.ipynb")
    link.external_attr = stat.S_IFLNK << 16
    term.hand_in({"file/notes.txt": b"", "zip.zip": zipped({link: b"../ann/a.ipynb"})})
    (term.inbox / "file/a.ipynb").symlink_to(term.course / "source/origin/origin.ipynb")
    (term.inbox / "folder").symlink_to(term.course)
    assert found(origin, term.inbox) == dict.fromkeys(["file", "folder", "zip"], "unreadable")


def test_a_zip_cannot_write_anywhere(term, tmp_path, good):
    term.inbox.write_bytes(zipped({"../up.ipynb": b"", f"{tmp_path}/absolute.ipynb": b""}))
    assert len(term.grade()) == 2
    assert {path.name for path in tmp_path.iterdir()} == {"course", "inbox", "out"}
    assert not (tmp_path.parent / "up.ipynb").exists()


def test_a_broken_download_is_named(term, origin, good):
    term.inbox.write_bytes(zipped({"a.ipynb": good})[:-30])
    with pytest.raises(GradingError, match="complete zip"):
        found(origin, term.inbox)


def test_no_real_assignment_passes_for_another_even_without_its_stamp():
    sources = sorted(Path(__file__).parents[3].glob("assignments/source/*/*.ipynb"))
    assert len(sources) > 1
    for assignment in map(load, sources):
        for source in sources:
            unstamped = Notebook(notebook.read(source.read_bytes()).cells)
            if source == assignment.path:
                confirm_assignment(assignment, unstamped)
            else:
                with pytest.raises(Ungradable, match="wrong assignment"):
                    confirm_assignment(assignment, unstamped)
