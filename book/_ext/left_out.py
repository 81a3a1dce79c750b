"""What remains of a page that is left out: citations as plain text, and no built files."""

import re
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from book._slides import path_of

from . import chapters

LABEL = re.compile(r"^:label: *(\S+)|\$\$ *\(([\w-]+)\)|^\(([\w-]+)\)=", re.MULTILINE)
KINDS = {"prf": "a result", "math": "a formula"}
NOTE = " (not in this course)"


def labels(path: Path) -> list[str]:
    """The labels of a page's theorems, formulas, exercises and sections."""
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        text = "\n".join(cell.source for cell in nbformat.reads(text, as_version=4).cells)
    return ["".join(found) for found in LABEL.findall(text)]


def unlink_citations(app: Sphinx, doctree: nodes.document) -> None:
    root = Path(app.srcdir)
    absent = [f for f in chapters.sources(root) if app.env.path2doc(f) not in app.env.found_docs]
    homes = {label: file for file in absent for label in labels(root / file)}
    for link in list(doctree.findall(addnodes.pending_xref)):
        target = link["reftarget"]
        # MyST gives this domain only to a link whose file exists.
        if link["refdomain"] == "doc" and target not in app.env.found_docs:
            words = link[0].children or [nodes.Text(target.rpartition("/")[2])]
        elif target in homes and link["refexplicit"]:
            words = [nodes.Text(link.astext())]
        elif target in homes:
            kind = KINDS.get(link["refdomain"], "a part")
            words = [nodes.Text(f"{kind} of chapter {chapters.number(homes[target])}")]
        else:
            continue
        link.replace_self(nodes.inline("", "", *words, nodes.Text(NOTE), classes=["left-out"]))


def remove_built_files(app: Sphinx, error: Exception | None) -> None:
    """Sphinx would leave an earlier build's page in place, to be published."""
    out = Path(app.outdir)
    for source in [*out.glob("_sources/**/*.ipynb"), *out.glob("_sources/**/*.md")]:
        docname = source.relative_to(out / "_sources").with_suffix("").as_posix()
        if not error and docname not in app.env.found_docs:
            for path in [source, f"{source}.js", f"{docname}.html", path_of(docname)]:
                (out / path).unlink(missing_ok=True)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", unlink_citations, priority=450)
    app.connect("build-finished", remove_built_files)
