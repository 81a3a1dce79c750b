"""Run the book's notebooks side by side, and again only when their results could change.

Jupyter Book's own cache runs one notebook at a time, and notices neither a change in regresslib
nor a new cell tag. So its execution is off, and it is handed notebooks that have just been run.
"""

import hashlib
import json
import sys
from concurrent.futures import Future
from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from book._ext import chapters, exercises
from book.tools import bundle, kernel

HANDOUTS = "assignments/"

logger = logging.getLogger(__name__)
running: dict[str, Future[str]] = {}


def library_digest() -> str:
    """A digest of every package's version, and of regresslib less its exercises' texts."""
    library = bundle.library()
    digest = hashlib.sha256()
    for path in bundle.files(library):
        if not path.match("_exercises/*.md"):
            digest.update(path.relative_to(library).as_posix().encode() + path.read_bytes())
    versions = {path.name for folder in sys.path for path in Path(folder).glob("*.*-info")}
    digest.update(repr(sorted(versions)).encode())
    return digest.hexdigest()


def with_outputs(path: Path, cache: Path, library: str) -> str:
    """Return the notebook with fresh outputs, from `cache` if it ran this code on this library."""
    notebook = nbformat.read(path, as_version=4)
    # The tests try our checks on our solutions. Only the build can try a fork's.
    own = (chapters.number(f"lectures/{path.name}") or 0) >= chapters.FIRST_OWN
    exercises.add_solutions(notebook, checked=own)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    sources = [exercises.to_run(cell) for cell in cells]
    inputs = [library, bundle.digest(exercises.texts_of(path)), *sources]
    stored = cache / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()}.json"
    if not stored.exists():
        ran = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        kernel.run(ran, static=True)
        cache.mkdir(parents=True, exist_ok=True)
        for stale in cache.glob("*.json"):
            stale.unlink()
        partial = stored.with_suffix(".part")
        partial.write_text(json.dumps([cell.outputs for cell in ran.cells]))
        partial.replace(stored)
    for cell, outputs in zip(cells, json.loads(stored.read_bytes()), strict=True):
        cell.outputs = nbformat.from_dict(outputs)
    return nbformat.writes(notebook)


def start_notebooks(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Start on every notebook that is about to be read, except the handouts, which are blank."""
    pool = kernel.pool()
    for name in docnames:
        path = Path(env.doc2path(name))
        if path.suffix == ".ipynb" and not name.startswith(HANDOUTS):
            cache = Path(app.doctreedir).parent / ".outputs" / name
            running[name] = pool.submit(with_outputs, path, cache, app.config.library_digest)
    pool.shutdown(wait=False)


def read_notebook(app: Sphinx, docname: str, source: list[str]) -> None:
    if docname in running:
        try:
            source[0] = running.pop(docname).result()
        except kernel.NotebookError as error:
            logger.error("%s", error, location=docname)
        for path in exercises.texts_of(Path(app.env.doc2path(docname))):
            app.env.note_dependency(str(path))


def abandon_notebooks(app: Sphinx, error: Exception | None) -> None:
    """Let an interrupted build end without running the notebooks that are still queued."""
    while running:
        running.popitem()[1].cancel()


def setup(app: Sphinx) -> None:
    # Sphinx reads every page again when a value marked "env" changes.
    app.add_config_value("library_digest", library_digest(), "env")
    app.connect("env-before-read-docs", start_notebooks)
    app.connect("source-read", read_notebook)
    app.connect("build-finished", abandon_notebooks)
