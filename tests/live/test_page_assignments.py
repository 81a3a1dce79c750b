"""Doing an assignment on its page."""

import csv
import json
import random
import re
import subprocess
import sysconfig
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from book.tools import chromium
from regress_course.source import data
from regress_course.source.assignment import load
from tests.assignments.sources import NAMES, assignment, parts
from tests.book.course import ROOT
from tests.book.looking import sideways_scroll
from tests.book.test_pages import PHONE, serious_violations
from tests.grading import sample
from tests.live.reading import (
    HANDOUT,
    PATIENCE,
    cell,
    download,
    editor,
    expect_source,
    notice,
    open_file,
    press,
    run,
    type_lines,
    write,
)

COMMAND = Path(sysconfig.get_path("scripts"), "regress-course")
PROOF = "Since $a_1 * b_1 * c > 0$,\n$$\n\\psi(t)\n= A t^2\n$$\nand \\(A > 0\\). <b>Done</b>"


def solve(page, name, seed=None):
    for part in parts(name, "answer", seed=seed):
        write(page, part.id, part.source)
    write(page, "proof", PROOF)
    run_all(page, name, seed)


def run_all(page, name, seed=None):
    press(page, "Run all")
    checks = len(parts(name, "check", seed=seed))
    expect(notice(page, "checks passed")).to_contain_text(f"{checks} of {checks} checks passed. Ev")
    expect(page.locator(".rl-figure").get_by_role("slider").first).to_be_visible()


def expect_full_marks(path, name, seed):
    nbformat.validate(json.loads(path.read_bytes()))
    out = path.parent.parent / "out"
    grade = [COMMAND, "grade", name, path.parent, "--out", out, "--seed", str(seed)]
    done = subprocess.run(grade, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    (row,) = csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines())
    assert float(row["score"]) == sum(part.points for part in parts(name, "check")) > 0
    assert "psi(t)" in (out / "written.html").read_text("utf-8")


@pytest.mark.sweep
def test_the_first_assignment_typed_key_by_key_gets_full_marks(address, page, tmp_path):
    name, typed = "least_squares", {}
    page.goto(f"{address}{HANDOUT}.html")
    for part in parts(name, "answer"):
        typed[part.id] = re.sub(r"\n *### (BEGIN|END) SOLUTION", "", part.source)
        cell(page, part.id).get_by_text("# YOUR CODE HERE").click()
        expect(cell(page, part.id).locator(".cm-content")).to_be_focused()
        for key in ["Home", "ControlOrMeta+Shift+End"]:
            page.keyboard.press(key)
        type_lines(page, typed[part.id][part.public.index("# YOUR CODE HERE") :])
        page.keyboard.press("Shift+Enter")
    (proof,) = parts(name, "written")
    typed[proof.id] = proof.source.partition("\n\n=== BEGIN MARK SCHEME")[0]
    cell(page, proof.id).get_by_role("textbox").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(typed[proof.id])
    run_all(page, name)
    expect(page.get_by_text("Download notebook", exact=True)).to_be_hidden()

    path = download(page, tmp_path / "inbox")
    assert {c.id: c.source for c in nbformat.read(path, 4).cells if c.id in typed} == typed
    expect_full_marks(path, name, assignment(name).seed)


@pytest.mark.sweep
@pytest.mark.parametrize("name", sorted(set(NAMES) - {"least_squares"}))
def test_an_assignment_solved_in_the_page_gets_full_marks(address, page, tmp_path, name):
    page.goto(f"{address}assignments/release/{name}/{name}.html")
    solve(page, name)
    expect(page.get_by_text("Download notebook", exact=True)).to_be_hidden()
    expect_full_marks(download(page, tmp_path / "inbox"), name, assignment(name).seed)


def test_a_private_handout_has_its_own_seed_tasks_and_work(handout, tmp_path):
    write(handout, "proof", "For practice.")
    private = json.loads(nbformat.writes(assignment("convexity", 41).handout))
    press(open_file(handout, private), "Undo")
    expect_source(handout, "proof", "For practice.")
    open_file(handout, private)
    expect(handout.locator("article h1")).to_contain_text("Assignment 2")
    expect(handout.locator("article mjx-container").first).to_be_visible()
    solve(handout, "convexity", 41)
    handout.reload()
    expect(open_file(handout, private)).to_contain_text("your changes are kept")
    expect_full_marks(download(handout, tmp_path / "inbox"), "convexity", 41)
    press(handout, "Remove this copy")
    expect_source(handout, "proof", "For practice.")
    press(notice(handout, "removed"), "Undo")
    expect_source(handout, "proof", PROOF)


def test_an_earlier_download_opens_with_the_cells_that_were_added_elsewhere(handout, tmp_path):
    write(handout, "cost", "first = 1")
    notebook = nbformat.read(download(handout, tmp_path), as_version=4)
    notebook.cells += [nbformat.v4.new_markdown_cell("A note"), nbformat.v4.new_code_cell("first")]
    write(handout, "cost", "second = 2")
    open_file(handout, nbformat.writes(notebook).encode())
    expect(run(handout, notebook.cells[-1].id)).to_have_text("1")
    assert nbformat.read(download(handout, tmp_path), as_version=4) == notebook


def test_a_check_runs_the_answer_first_and_cannot_be_edited(handout):
    press(cell(handout, "cost-small"), "Run")
    expect(cell(handout, "cost-small")).to_contain_text("NotImplemented", timeout=PATIENCE)
    write(handout, "cost", "def weighted_cost(w, x, y, c):\n    return 46")
    expect(run(handout, "cost-small", "pass")).to_contain_text("That is a sum.")


def test_the_proof_has_a_preview_with_its_maths(handout):
    write(handout, "proof", PROOF)
    preview = cell(handout, "proof").locator(".cell_output")
    expect(preview.locator("mjx-container")).to_have_count(3)
    expect(preview.locator("mjx-container[display]")).to_have_count(1)
    expect(preview.locator("em, b, h1, mjx-merror")).to_have_count(0)
    expect(preview).to_contain_text("<b>Done</b>")


def test_text_from_a_file_stays_text_and_none_of_its_code_runs(handout):
    away = "https://example.invalid"
    prose = (
        f"<img src=x onerror='window.ran = 1'> ![picture]({away}/a) [link](javascript:ran=1)\n\n"
        f"$\\href{{javascript:ran=1}}{{x}}$ $\\style{{background:url({away}/b)}}{{y}}$ "
        f"$\\bbox[background:url({away}/c)]{{z}}$ $</span><img src=x onerror=ran=1>$ "
        f"$\\unicode[a;background:url({away}/d)]{{65}}$ "
        f"$\\color{{red;background:url({away}/f)}}{{v}}$ "
        f'$\\mmlToken{{mi}}[fontfamily="a;background:url({away}/e)"]{{w}}$'
    )
    output = {"output_type": "display_data", "data": {"text/html": "<script>ran = 1</script>"}}
    cells = [
        {"cell_type": "markdown", "source": prose, "id": "'><b>"},
        {"cell_type": "code", "source": "print('<b>')", "outputs": [output], "metadata": 3},
    ]
    open_file(handout, {"cells": cells}, "<b>.ipynb")
    handout.reload()
    expect(handout.locator("article h1")).to_have_text("<b>.ipynb")
    expect(handout.locator("article mjx-container")).to_have_count(7)
    expect(handout.locator("article")).to_contain_text("<img src=x onerror='window.ran = 1'>")
    unwanted = "b, [src], [href^=javascript], [style*=url], .cell_output *"
    expect(handout.locator("article").locator(unwanted)).to_have_count(0)
    expect(handout.locator("iframe")).to_have_count(0)
    assert handout.evaluate("window.ran") is None


def test_a_bad_file_is_refused_with_its_cause_and_nothing_changes(handout, tmp_path):
    write(handout, "cost", "mine")
    text = {"cell_type": "markdown", "source": "x"}
    (tmp_path / "mine.ipynb").write_bytes(b" " * (20 * 2**20 + 1))
    files = {
        "cut short": b'{"cells": [',
        "version 4": {"worksheets": []},
        "20 MB": tmp_path / "mine.ipynb",
        "500 cells": {"cells": [text] * 501},
        "500,000 characters": {"cells": [text | {"source": "x" * 500_001}]},
        "pictures": {"cells": [text | {"attachments": {"a": {"image/png": "A" * 2_000_000}}}]},
    }
    for cause, content in files.items():
        expect(open_file(handout, content)).to_contain_text(cause)
    expect_source(handout, "cost", "mine")


@pytest.mark.parametrize(
    "look",
    [{}, pytest.param({"viewport": PHONE, "color_scheme": "dark"}, marks=pytest.mark.sweep)],
    ids=["desktop", "dark phone"],
)
def test_a_page_at_work_is_accessible_and_fits(workbook, new_page, look):
    page = new_page(**look)
    page.goto(workbook.url(HANDOUT))
    open_file(page, json.loads(nbformat.writes(assignment("least_squares", 3).handout)))
    write(page, "proof", PROOF)
    run(page, "cost-small")
    editor(page, "cost").press("x")
    chromium.settle(page)
    assert sideways_scroll(page) <= 0
    assert serious_violations(page) == []


def test_a_private_handout_brings_its_data_files_and_keeps_its_id(handout, tmp_path):
    source = sample.source()
    source.cells[2:2] = [sample.code('import tools\nprint(tools.size("data/noise.bin"), "bytes")')]
    folder = sample.write_source(tmp_path / "private", source).parent
    (folder / "tools.py").write_text("from os.path import getsize as size")
    (folder / "data").mkdir()
    size = 1000 * (data.MAX_ZIPPED_KB - 1)
    (folder / "data/noise.bin").write_bytes(random.Random(0).randbytes(size))
    private = load(folder / "origin.ipynb", copy="c0ffee")
    assert not private.files.faults
    open_file(handout, json.loads(nbformat.writes(private.handout)))
    reader = private.parts[3].id
    for _ in range(2):  # each time in a new Python, and without running the first cell
        run(handout, reader)
        expect(cell(handout, reader)).to_contain_text(f"{size} bytes", timeout=PATIENCE)
        handout.reload()
    saved = nbformat.read(download(handout, tmp_path / "inbox"), 4)
    assert saved.metadata.regress_course["copy"] == "c0ffee"
    assert [cell.source for cell in saved.cells] == [part.public for part in private.parts]
