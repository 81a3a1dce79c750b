"""Give each notebook's page what it needs to be worked in: its cells by name, and its tools."""

import json
import re
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

from book._live.kernel._page.names import analyse

from . import exercises

CHECK = re.compile(r"^rl\.check\(", re.MULTILINE)
LIMITS = "book/running.html#in-this-book"
TOOLS = """\
<div class="rl-work {kind}" id="your-work" role="group" aria-label="Your work" hidden>
<p>{advice} Your work is saved in this browser only, so download it to {purpose}.
<a href="{limits}">How it works</a></p>
<div class="rl-buttons">
<button type="button" data-rl="runAll">Run all</button>
<button type="button" data-rl="download">Download my notebook</button>
<button type="button" data-rl="choose">Open a notebook</button>
<button type="button" data-rl="resetAll">Reset all</button>
<input type="file" accept=".ipynb" hidden>
</div></div>"""
FOR_A_CHAPTER = {
    "kind": "rl-chapter",
    "advice": "You can edit and run the code on this page.",
    "purpose": "keep it",
}
FOR_A_HANDOUT = {
    "kind": "rl-handout",
    "advice": "You can do this assignment here. Replace each <code>YOUR CODE HERE</code> and "
    "<code>YOUR ANSWER HERE</code>, and press Shift+Enter to run a cell.",
    "purpose": "keep it and to hand it in",
}


def notebook_of(app: Sphinx, docname: str) -> NotebookNode | None:
    """The notebook behind a page, with the hints and solutions that the page adds to it."""
    path = Path(app.env.doc2path(docname))
    if path.suffix != ".ipynb" or docname not in app.env.found_docs:
        return None
    notebook = nbformat.read(path, as_version=4)
    for position, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"at-{position}")  # as the page names the cells of an old notebook
    exercises.add_solutions(notebook)
    return notebook


def is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))


def is_written(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and is_answer(cell)


def box_written_answers(app: Sphinx, docname: str, source: list[str]) -> None:
    """Markdown cells leave no trace in a page, so give each written answer an element."""
    if '"nbgrader"' in source[0] and notebook_of(app, docname):
        notebook = nbformat.reads(source[0], as_version=4)
        for cell in filter(is_written, notebook.cells):
            opening = f'<div class="cell rl-written rl-answer" id="cell-{cell.id}">'
            cell.source = f"{opening}\n\n{cell.source}\n\n</div>"
        source[0] = nbformat.writes(notebook)


def mark_cells(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Name the code cells, and put the tools above an assignment or at the foot of a chapter."""
    if not (notebook := notebook_of(app, docname)):
        return
    for node in doctree.findall(nodes.container):
        if node.get("nb_element") == "cell_code":
            cell = notebook.cells[node["cell_index"]]
            node["ids"].insert(0, f"cell-{cell.id}")
            if cell.metadata.get("editable") is False:
                node["classes"].append("rl-locked")
            if exercises.tagged(cell, "exercise") or is_answer(cell):
                node["classes"].append("rl-answer")
    handout = "regress_course" in notebook.metadata or any(map(is_answer, notebook.cells))
    words = FOR_A_HANDOUT if handout else FOR_A_CHAPTER
    tools = TOOLS.format(limits=relative_uri(f"{docname}.html", LIMITS), **words)
    section = doctree.next_node(nodes.section)
    section.insert(2 if handout else len(section), nodes.raw("", tools, format="html"))


def write_script(path: Path, name: str, value: Any) -> None:
    """A page opened from disk cannot fetch a file, but it can load a script."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"window.{name} = {json.dumps(value)};\n", encoding="utf-8")


def write_notebook(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    if notebook := notebook_of(app, docname):
        cells = [
            {key: cell[key] for key in ("id", "cell_type", "metadata", "source")}
            for cell in notebook.cells
            if cell.cell_type == "code" or is_written(cell)
        ]
        # Knowing what each cell reads, the page can mark stale outputs before Python starts.
        code = {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "code"}
        names = dict(zip(code, analyse(list(code.values())), strict=True))
        text = Path(app.env.doc2path(docname)).read_bytes().decode()
        script = Path(app.outdir, "_sources", f"{docname}.ipynb.js")
        write_script(script, "regresslibNotebook", {"text": text, "cells": cells, "names": names})


def write_contents(app: Sphinx, env: Any) -> None:
    """Say which cells of each notebook's page hold a check."""
    checks = {
        docname: [
            cell.id
            for cell in notebook.cells
            if exercises.tagged(cell, "exercise") and CHECK.search(cell.source)
        ]
        for docname in sorted(env.found_docs)
        if (notebook := notebook_of(app, docname))
    }
    write_script(Path(app.outdir, "_static/contents.js"), "regresslibContents", {"checks": checks})


def name_page(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    app.add_js_file("contents.js")
    app.add_js_file("live.js", **{"data-page": docname})


def setup(app: Sphinx) -> None:
    app.connect("source-read", box_written_answers, priority=600)
    app.connect("env-updated", write_contents)
    app.connect("doctree-resolved", mark_cells, priority=600)  # after the launch buttons
    app.connect("html-page-context", write_notebook)
    app.connect("html-page-context", name_page)
