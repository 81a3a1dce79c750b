"""Every cell of the course that claims to run in the page does, and prints its stored text."""

import nbformat
import pytest

from book._ext.exercises import add_solutions, tagged
from tests.book.course import NOTEBOOKS, sweep
from tests.live.engine import run, text


@pytest.mark.parametrize("path", sweep(NOTEBOOKS, "01_least_squares"))
def test_every_cell_prints_its_stored_text_and_every_solution_runs(page, blank_page, path):
    page.goto(blank_page.as_uri())
    notebook = nbformat.read(path, as_version=4)
    add_solutions(notebook)
    cells = [c for c in notebook.cells if c.cell_type == "code" and not tagged(c, "needs-notebook")]
    assert cells
    stored, printed = {}, {}
    for cell in cells:
        result = run(page, cell.source, name=cell.id, isolated=tagged(cell, "solution"))
        assert result.get("ok"), (
            f"{cell.source}\n\n{text(result['outputs'])}{result.get('message')}"
        )
        if not tagged(cell, "solution") and not tagged(cell, "nbval-ignore-output"):
            stored[cell.id], printed[cell.id] = text(cell.outputs), text(result["outputs"])
    assert printed == stored
