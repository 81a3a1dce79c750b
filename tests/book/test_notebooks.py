"""What our notebooks store, and the tools that store and compare their outputs."""

import copy
import re
import shutil
from pathlib import Path

import nbformat
import pytest

from book.tools import outputs
from tests.book.course import NOTEBOOKS, code, name, nbval, write_notebook
from tests.book.forking import command

MOST_BYTES = 100_000


def refresh(*notebooks):
    return command("book.tools.outputs:main", *notebooks, cwd=notebooks[0].parent)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_notebook_is_small_and_stores_only_text(path):
    assert path.stat().st_size < MOST_BYTES
    notebook = nbformat.read(path, as_version=4)
    tidied = copy.deepcopy(notebook)
    outputs.tidy(tidied)
    assert notebook == tidied, "Run: make outputs"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_notebook_skips_no_cell_and_edits_no_path(path):
    text = path.read_text(encoding="utf-8")
    assert not re.findall(r"nbval[-_]skip|skip-execution|sys\.path", text, re.IGNORECASE)


def test_nbval_fails_when_a_stored_number_changes(tmp_path):
    path = write_notebook(tmp_path / "a.ipynb", code("print(6 * 0.35)"), code("2 / 16"))
    assert refresh(path).returncode == 0
    assert nbval(path).returncode == 0
    stored = path.read_text()
    for number, changed in [(str(6 * 0.35), "2.2"), ("0.125", "0.126")]:
        path.write_text(stored.replace(number, changed))
        assert "Cell outputs differ" in nbval(path).stdout


def test_nbval_compares_the_numbers_that_a_figure_stands_for(tmp_path):
    source = (
        "import regresslib as rl\n"
        "data = rl.datasets.load('line')\n"
        "cost = rl.LeastSquares(rl.Linear(), data.x, data.y)\n"
        "rl.figures.descent(cost, rl.gradient_descent(cost, step=0.5, iterations=5))"
    )
    path = write_notebook(tmp_path / "a.ipynb", code(source))
    assert refresh(path).returncode == 0
    path.write_text(path.read_text().replace("step=0.5", "step=0.1"))
    assert "Cell outputs differ" in nbval(path).stdout


def test_nbval_honours_a_semicolon_and_a_new_machines_font_cache(tmp_path, monkeypatch):
    path = write_notebook(tmp_path / "a.ipynb", code("import matplotlib.pyplot"), code("1 + 1;"))
    assert refresh(path).returncode == 0
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path / "new"))
    listed = code("import glob, os\nbool(glob.glob(os.environ['MPLCONFIGDIR'] + '/font*'))")
    listed.update(execution_count=1)
    listed.outputs = [
        nbformat.v4.new_output("execute_result", {"text/plain": "True"}, execution_count=1)
    ]
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.insert(0, listed)
    nbformat.write(notebook, path)
    done = nbval(path)
    assert done.returncode == 0, done.stdout


def test_nbval_refuses_a_notebook_that_was_never_run(tmp_path):
    done = nbval(write_notebook(tmp_path / "a.ipynb", code("1 + 1")))
    assert done.returncode == 1
    assert "never run" in done.stdout


def test_refresh_stores_text_alone_and_the_same_bytes_each_time(tmp_path):
    table = "import pandas\npandas.DataFrame({'α': [7]})"
    first = write_notebook(tmp_path / "a.ipynb", code(table, "hide-input"), code("1"), code("1"))
    second = Path(shutil.copy(first, tmp_path / "b.ipynb"))
    ids = [cell.id for cell in nbformat.read(first, as_version=4).cells]
    assert refresh(first, second).returncode == 0
    assert first.read_bytes() == second.read_bytes()
    cells = nbformat.read(first, as_version=4).cells
    assert cells[0].outputs[0].data == {"text/plain": "   α\n0  7"}
    assert [cell.metadata.get("jupyter") for cell in cells] == [
        {"source_hidden": True},
        None,
        None,
    ]
    assert [cell.id for cell in cells] == ids


@pytest.mark.parametrize(
    ("source", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import numpy; numpy.log(0)", "divide by zero")],
)
def test_refresh_leaves_a_failing_notebook_as_it_was(tmp_path, source, cause):
    bad = write_notebook(tmp_path / "bad.ipynb", code("1"), code(source))
    good = write_notebook(tmp_path / "good.ipynb", code("print(6 * 7)"))
    before = bad.read_bytes()
    done = refresh(bad, good)
    assert done.returncode == 1
    assert cause in done.stdout
    assert bad.read_bytes() == before
    assert nbformat.read(good, as_version=4).cells[0].outputs[0].text == "42\n"
