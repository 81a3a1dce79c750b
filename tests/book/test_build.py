"""What a build promises, shown on a small book with the course's settings."""

import re
import shutil

import pytest
from bs4 import BeautifulSoup

from book._ext import execution
from book.tools import bundle
from tests.book.course import ROOT, code, write_notebook

EXERCISE = "```{exercise} Add\n:label: ex-add\nAdd.\n```\n```{solution} ex-add\nLike so.\n```"


def soup(book):
    return BeautifulSoup(book.html(), "html.parser")


def test_a_change_to_the_library_runs_the_notebooks_again_and_prose_does_not(small_book):
    stamp = code("import regresslib, time\nprint('ran at', time.time_ns(), regresslib.__file__)")

    def last_run():
        html = small_book.html()
        assert str(small_book.folder / "regresslib") in html
        return re.search(r"ran at (\d+)", html)[1]

    small_book.write(stamp)
    first = last_run()
    stamp.metadata.tags = ["hide-input"]
    small_book.write("New prose.", stamp)
    assert last_run() == first
    assert "Show the code" in small_book.html()
    shutil.copytree(ROOT / "regress_course", small_book.folder / "regress_course")
    (small_book.folder / "regress_course/cli.py").write_text("# The grader, edited.")
    assert last_run() == first
    with min((small_book.folder / "regresslib").rglob("*.csv")).open("a") as file:
        file.write("\n")
    assert last_run() != first


def test_every_kind_of_library_file_counts_as_a_change(small_book, monkeypatch):
    library = small_book.folder / "regresslib"
    monkeypatch.setattr(bundle, "library", lambda: library)
    digests = {execution.library_digest()}
    for kind in ["*.py", "*.js", "*.csv", "*.json", "*.css"]:
        with min(library.rglob(kind)).open("a") as file:
            file.write("\n")
        digests.add(execution.library_digest())
    assert len(digests) == 6


def test_editing_a_hint_runs_its_own_notebook_again_and_no_other(small_book):
    stamp = code("import time\nprint('ran at', time.time_ns())")
    for file, exercise in [("one", "cost-by-hand"), ("two", "descent-by-hand")]:
        question = f"```{{exercise}}\n:label: ex-{exercise}\nWell?\n```"
        cells = [f"# {file}", code("import numpy as np, regresslib as rl"), stamp, question]
        write_notebook(small_book.folder / f"lectures/{file}.ipynb", *cells, code("", "exercise"))
    (small_book.folder / "_toc.yml").write_text(
        "{format: jb-book, root: index, chapters: [glob: lectures/*]}"
    )

    def runs():
        pages = [small_book.html(), (small_book.site / "lectures/two.html").read_text("utf-8")]
        return [re.search(r"ran at (\d+)", page)[1] for page in pages]

    one, two = runs()
    texts = small_book.folder / "regresslib/_exercises/least_squares.md"
    texts.write_text(texts.read_text("utf-8").replace("## Hint\n", "## Hint\nZebra.\n", 1), "utf-8")
    again = runs()
    assert again[0] != one and again[1] == two
    assert "Zebra." in (small_book.site / "lectures/one.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (code("1 / 0"), "ZeroDivisionError"),
        (code("import warnings; warnings.warn('careful')"), "wrote to stderr"),
        ("```{no-such-box}\n```", "no-such-box"),
        ("See {prf:ref}`thm-absent`.", "thm-absent"),
        (code("1", "solution"), "must come straight after"),
    ],
    ids=["error", "stderr", "directive", "reference", "stray solution cell"],
)
def test_a_failing_cell_or_a_warning_fails_every_build(small_book, cell, cause):
    small_book.write(cell)
    for _ in range(2):
        done = small_book.build()
        assert done.returncode != 0
        assert cause in done.stdout


def test_solution_code_is_folded_and_boxes_are_numbered_by_chapter(small_book):
    small_book.write(
        "## A section\n```{prf:theorem}\nA.\n```\n## Another\n```{prf:lemma}\nB.\n```",
        EXERCISE,
        code("print(6 * 7)", "solution"),
        code("print(6 * 8)", "solution"),
        code("print(6 * 9)"),
    )
    page = soup(small_book)
    (solution,) = page.select("details.solution:not([open])")
    assert [output.text.strip() for output in solution.select(".cell_output")] == ["42", "48"]
    numbers = [number.text.strip() for number in page.select(".caption-number")]
    assert numbers == ["Theorem 1.1", "Lemma 1.2", "Exercise 1.1"]


def test_launch_buttons_follow_the_environment_and_the_settings(small_book):
    def hub_links():
        return [(link.text, link["href"]) for link in soup(small_book).select("a.launch-hub")]

    small_book.write("Prose.")
    assert hub_links() == []
    assert not re.search("mybinder|executablebooks|github.com", small_book.html())
    assert "Run it on your computer" in small_book.html()

    small_book.env |= {"GITHUB_REPOSITORY": "owner/course", "GITHUB_REF_NAME": "autumn"}
    binder = "https://mybinder.org/v2/gh/owner/course/autumn?urlpath=lab%2Ftree%2F"
    assert hub_links() == [("Open in Binder", binder + "lectures%2Fone.ipynb")]

    small_book.config["repository"]["url"] = "https://git.example.org/maths/notes"
    small_book.config["launch_buttons"]["jupyterhub_url"] = "https://hub.example.org/"
    hub = (
        "https://hub.example.org/hub/user-redirect/git-pull"
        "?repo=https%3A%2F%2Fgit.example.org%2Fmaths%2Fnotes"
        "&urlpath=lab%2Ftree%2Fnotes%2Flectures%2Fone.ipynb"
    )
    assert hub_links() == [("Open in JupyterHub", hub)]
