"""The id that tells a private copy's handouts from any other's."""

import shutil

import nbformat
import pytest
from grading import sample

from regress_course.cli import main
from regress_course.execution.merge import merge
from regress_course.source.release import ID_FILE, Course
from regress_course.source.stamp import SEED_LINE
from regress_course.submissions.notebook import parse


def released_id(folder):
    assert main(["release", "--assignments", str(folder)]) == 0
    handout = nbformat.read(folder / "release/origin/origin.ipynb", 4)
    copy = handout.metadata.regress_course.get("copy")
    assert SEED_LINE.search(handout.cells[1].source).groups() == ("0", "origin", copy)
    assert Course(folder).assignment("origin").copy == copy
    return copy


@pytest.fixture
def public(tmp_path):
    folder = tmp_path / "book" / "assignments"
    sample.write_source(folder)
    (folder.parent / "_toc.yml").touch()
    assert released_id(folder) is None
    return folder


def test_each_copy_of_the_public_folder_gets_its_own_id(public, tmp_path):
    places = ["private", "book/private", "elsewhere/assignments"]
    ids = {released_id(shutil.copytree(public, tmp_path / place)) for place in places}
    assert len(ids - {None}) == 3


def test_the_id_survives_corrections_a_move_and_the_loss_of_either_folder(public, tmp_path):
    folder = shutil.copytree(public, tmp_path / "private")
    copy = released_id(folder)
    folder = folder.rename(tmp_path / "moved")
    shutil.rmtree(folder / "source")
    corrected = sample.source()
    corrected.cells[2].source += ", corrected"
    sample.write_source(folder, corrected)
    assert released_id(folder) == copy
    shutil.rmtree(folder / "release")
    assert released_id(folder) == copy


def test_a_copy_released_without_an_id_gets_one_only_from_release(public, tmp_path):
    folder = shutil.copytree(public, tmp_path / "private")
    assert main(["release", "--check", "--assignments", str(folder)]) == 0
    before = Course(folder).assignment("origin")
    assert before.copy is None
    released_id(folder)
    after = Course(folder).assignment("origin")
    for save in (lambda notebook: notebook, sample.without_metadata):
        work = parse(save(sample.attempt(before)))
        assert merge(after, work) == merge(before, work)


def test_the_teacher_may_choose_the_id(term, capsys):
    released_id(term.course)
    (term.course / ID_FILE).write_bytes(b"\xef\xbb\xbfsection-B\r\n")
    assert released_id(term.course) == "section-B"
    (term.course / ID_FILE).write_text("two words")
    assert main(["release", "--assignments", str(term.course)]) == 1
    assert "must hold only this copy's id" in capsys.readouterr().err
