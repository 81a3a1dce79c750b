"""The course's pages, and ways to build the real book or a small one with the same settings."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
import yaml

from book._ext.chapters import FIRST_OWN, number
from book.tools.outputs import ROOT, course_notebooks
from tests.book.forking import command

# Our editorial rules do not bind a fork's chapters.
OWN_CHAPTERS = [
    path
    for path in sorted(ROOT.glob("lectures/*.ipynb"))
    if (number(f"lectures/{path.name}") or FIRST_OWN) >= FIRST_OWN
]
NOTEBOOKS = [path for path in course_notebooks() if path not in OWN_CHAPTERS]
CHAPTERS = [path for path in NOTEBOOKS if path.parent.name == "lectures"]
HANDOUTS = sorted(ROOT.glob("assignments/release/*/*.ipynb"))
MANUAL = [path for path in ROOT.glob("book/*.md") if not path.name.endswith(".text.md")]
PAGES = sorted([*NOTEBOOKS, *HANDOUTS, *MANUAL])


def sweep(paths, *but):
    """Parameters for a test of each of these pages. `make test` takes only those named."""
    assert set(but) <= {path.stem for path in paths}
    return [
        pytest.param(path, id=path.stem, marks=[] if path.stem in but else pytest.mark.sweep)
        for path in paths
    ]


def name(path):
    """A test id."""
    return path.stem


def built(path):
    """The address of a source file's page, from the top of the book."""
    return path.relative_to(ROOT).with_suffix(".html").as_posix()


def python(*arguments, cwd=ROOT, env=None):
    """Run this Python, and return the finished process with both its streams in `stdout`."""
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=cwd,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def build(folder, *options, env=None):
    """Run `jupyter-book build .`, quietly, in a folder."""
    return command("jupyter_book.cli.main:main", "build", "-q", ".", *options, cwd=folder, env=env)


def nbval(notebook, env=None):
    """Run nbval in strict mode, in the notebook's folder."""
    options = ["--nbval", "--nbval-current-env", "-p", "tests.book.nbval_text", "-x", "-q"]
    return command("pytest:main", *options, notebook.name, cwd=notebook.parent, env=env)


def code(source, *tags):
    return nbformat.v4.new_code_cell(source, metadata={"tags": list(tags)})


def write_notebook(path, *cells):
    """Write a notebook whose cells are given as `code(...)` or, for prose, as strings."""
    cells = [nbformat.v4.new_markdown_cell(c) if isinstance(c, str) else c for c in cells]
    language = {"language_info": {"name": "python"}}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=language), path)
    return path


class SmallBook:
    """A one-chapter book with the course's settings and its own copy of regresslib."""

    def __init__(self, folder: Path):
        self.folder, self.site = folder, folder / "_build/html"
        self.config = yaml.safe_load((ROOT / "_config.yml").read_bytes())
        self.config |= {"title": "A small book", "leave_out": []}
        self.config["repository"] = {"url": "", "branch": ""}
        self.config["launch_buttons"] = {"binderhub_url": "https://mybinder.org"}
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")}
        self.env["PYTHONPATH"] = os.pathsep.join([str(folder), str(ROOT)])
        for part in ["book/_static", "regresslib"]:
            shutil.copytree(ROOT / part, folder / part)
        (folder / "index.md").write_text("# A small book\n")
        (folder / "_toc.yml").write_text(
            "{format: jb-book, root: index, options: {numbered: 2}, chapters: [file: lectures/one]}"
        )

    def write(self, *cells):
        write_notebook(self.folder / "lectures/one.ipynb", "# One", *cells)

    def build(self):
        (self.folder / "_config.yml").write_text(yaml.safe_dump(self.config))
        return build(self.folder, env=self.env)

    def html(self):
        """Build the book, which must succeed, and return its chapter."""
        done = self.build()
        assert done.returncode == 0, done.stdout
        return (self.site / "lectures/one.html").read_text(encoding="utf-8")
