"""Build a deck for each chapter that has a slide script, whenever its page is written."""

from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from book.tools import bundle

from . import deck, script
from .pieces import CLOSING, OPENING, Chapter

CHAPTERS = "lectures/"

logger = logging.getLogger(__name__)


def path_of(docname: str) -> str:
    return f"slides/{docname.removeprefix(CHAPTERS)}.html"


def scripts(env: BuildEnvironment) -> dict[str, list[script.Slide]]:
    """Each chapter's slides. Sphinx keeps them from one build to the next."""
    return vars(env).setdefault("slide_scripts", {})


def deck_of(app: Sphinx, docname: str) -> str | None:
    """The address of a page's deck, from the top of the book."""
    return path_of(docname) if scripts(app.env).get(docname) else None


def forget(app: Sphinx, env: BuildEnvironment, docname: str) -> None:
    scripts(env).pop(docname, None)
    if docname.startswith(CHAPTERS):
        Path(app.outdir, path_of(docname)).unlink(missing_ok=True)


def read_script(app: Sphinx, docname: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    if not (docname.startswith(CHAPTERS) and path.suffix == ".ipynb"):
        return
    try:
        scripts(app.env)[docname] = script.read(nbformat.read(path, as_version=4).cells)
    except ValueError as error:
        logger.error("%s", error, location=docname)
    notebook = nbformat.reads(source[0], as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.metadata.get("slides"):
            cell.source = f"<!--{OPENING}{cell.id}-->\n\n{cell.source}\n\n<!--{CLOSING}-->"
    source[0] = nbformat.writes(notebook)


def write_deck(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    if not (address := deck_of(app, docname)):
        return
    try:
        html = deck.render(
            scripts(app.env)[docname],
            Chapter(context["body"], f"../{docname}.html"),
            page=docname,
            book=app.config.html_title,
            edition=app.config.deck_edition,
        )
    except ValueError as error:
        logger.error("%s", error, location=docname)
        return
    out = Path(app.outdir, address)
    out.parent.mkdir(exist_ok=True)
    out.write_text(html, encoding="utf-8")


def setup(app: Sphinx) -> None:
    # A change to what makes a deck has the pages written again, and browsers fetch it afresh.
    makers = bundle.files(Path(__file__).parent)
    app.add_config_value("deck_edition", bundle.digest(makers), "env")
    app.connect("env-purge-doc", forget)
    app.connect("source-read", read_script, priority=700)  # once the notebook has run
    app.connect("html-page-context", write_deck)
