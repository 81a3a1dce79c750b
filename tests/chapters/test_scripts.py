"""Each chapter's slide script makes a class, and its core stands without the optional sections."""

import functools
import io
import re

import nbformat
import pytest
from chapters.running import shown_by

from book._ext.exercises import tagged
from book._ext.optional import optional_cells
from book._slides import script
from book._slides.script import PAIRS, Pull
from tests.book.course import CHAPTERS, name

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=name)

THEOREM = re.compile(r"\{prf:(?:theorem|lemma|corollary|proposition)\}.*\n:label: *(\S+)")
LABEL = re.compile(r"^:label: *(\S+)|\$\$ *\(([\w-]+)\)|^\(([\w-]+)\)=", re.MULTILINE)
REFERENCE = re.compile(r"\{(?:prf:ref|eq|ref|numref)\}`(?:[^`]*<)?([\w-]+)>?`")


@functools.cache
def cells(path):
    return nbformat.read(path, as_version=4).cells


def core(path):
    optional = optional_cells(cells(path))
    return [cell for cell in cells(path) if cell.id not in optional]


def slides(path):
    found = script.read(cells(path))
    assert found, "The chapter has no slide script."
    return found


def core_slides(path):
    return [slide for slide in slides(path) if not slide.optional]


def printed(cell):
    outputs = cell.get("outputs", [])
    return "\n".join(
        out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs
    )


def numbers(text):
    """Those of two digits or more, however their thousands are set off."""
    joined = re.sub(r"(?<=\d)(,|\{,\}|_|\\,)(?=\d{3}\b)", "", text)
    return {found for found in re.findall(r"\d+(?:\.\d+)?", joined) if len(found) > 1}


def labels(some_cells):
    return {"".join(found) for cell in some_cells for found in LABEL.findall(cell.source)}


@functools.cache
def optional_labels():
    return {label for path in CHAPTERS for label in labels(cells(path)) - labels(core(path))}


@each_chapter
def test_the_core_slides_fill_a_class(path):
    assert 80 <= sum(slide.minutes for slide in core_slides(path)) <= 90


@each_chapter
def test_there_is_one_activity_for_pairs(path):
    (pairs,) = [slide for slide in slides(path) if slide.title.startswith(PAIRS)]
    assert 5 <= pairs.minutes <= 10
    assert not pairs.optional


@each_chapter
def test_every_slide_has_a_body_minutes_and_notes(path):
    assert [s.title for s in slides(path) if not (s.body and s.minutes and s.notes)] == []


@each_chapter
def test_the_core_theorems_are_stated_in_order_and_before_their_proofs(path):
    pulls = [(slide.cell, pull) for slide in core_slides(path) for pull in slide.pulls]
    stated = list(dict.fromkeys(pull.name for _, pull in pulls))
    theorems = [label for cell in core(path) for label in THEOREM.findall(cell.source)]
    assert [label for label in stated if label in theorems] == theorems

    sources = {cell.id: cell.source for cell in cells(path)}
    for at, (cell, pull) in enumerate(pulls):
        if pull.name == "proof":
            above = "{prf:proof}".join(sources[cell].split("{prf:proof}")[: pull.number])
            for label in THEOREM.findall(above)[-1:]:
                assert label in [earlier.name for _, earlier in pulls[:at]]


@each_chapter
def test_each_core_predict_comes_before_its_figure_on_a_slide_of_its_own(path):
    shown = {(slide.cell, pull.name) for slide in core_slides(path) for pull in slide.pulls}
    asked, missing = None, []
    for cell in core(path):
        if "**Predict.**" in cell.source:
            asked = cell.id
        elif ":class: dropdown notice" in cell.source:
            asked = None
        elif asked and printed(cell).count("<Animation"):
            # Slides follow their cells' order, so these two are in the right one.
            missing += sorted({(asked, "predict"), (cell.id, "figure")} - shown)
            asked = None
    assert missing == []


@each_chapter
def test_the_numbers_on_slides_stand_in_the_chapter(path):
    known = numbers("\n".join(f"{cell.source}\n{printed(cell)}" for cell in cells(path)))
    strays = {}
    for slide in slides(path):
        own = [slide.title, slide.notes, *(p for p in slide.body if not isinstance(p, Pull))]
        text = re.sub(r"[Cc]hapter \d+", "", "\n".join(own))
        if not slide.title.startswith(PAIRS) and numbers(text) - known:
            strays[slide.title] = numbers(text) - known
    assert strays == {}


def test_a_number_is_matched_whole():
    found = numbers("$w_1 = 0.25$, 3 of 1{,}000 or 30_000; (1,2) in 2013.")
    assert found == {"0.25", "1000", "30000", "2013"}


@each_chapter
def test_the_core_refers_to_no_label_in_an_optional_section(path):
    used = {(cell.id, label) for cell in core(path) for label in REFERENCE.findall(cell.source)}
    for slide in script.read(cells(path)):
        used |= {(slide.cell, pull.name) for pull in slide.pulls if not slide.optional}
    assert {(cell, label) for cell, label in used if label in optional_labels()} == set()


@each_chapter
def test_the_core_prints_the_same_without_the_optional_cells(path):
    names = {"__name__": "__main__"}
    for cell in core(path):
        if cell.cell_type == "code":
            names["print"] = functools.partial(print, file=(said := io.StringIO()))
            shown_by(cell.source, names)
            if not (tagged(cell, "exercise") or tagged(cell, "nbval-ignore-output")):
                assert said.getvalue() == "".join(out.get("text", "") for out in cell.outputs)
