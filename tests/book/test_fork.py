"""A lecturer's fork: its title, fewer chapters, files of its own, and our next release."""

import os
import re
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from book.tools import pdf
from tests.book.course import ROOT, build, code, nbval, write_notebook
from tests.book.forking import command
from tests.live import reading

THEOREM = "## Part\n```{{prf:theorem}}\n:label: thm-{0}\nTrue.\n```\n$$\nx\n$$ (eq-{0})"
CITES = (
    "See [chapter 7](07_b.ipynb#part), {prf:ref}`thm-b`, {eq}`eq-b` and "
    "{prf:ref}`its theorem <thm-b>`, then {prf:ref}`thm-c` and {eq}`eq-c`."
)


def soup(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def texts(page, selector):
    return [" ".join(tag.text.split()).removesuffix("#") for tag in page.select(selector)]


@pytest.fixture
def chapters(small_book):
    """A book with the chapters 2, 7 and 50. The first cites the others."""
    lectures = small_book.folder / "lectures"
    lectures.mkdir()
    (lectures / "02_a.md").write_text(f"# A\n{THEOREM.format('a')}\n\n{CITES}")
    write_notebook(lectures / "07_b.ipynb", "# B", THEOREM.format("b"))
    (lectures / "50_c.md").write_text(f"# C\n{THEOREM.format('c')}")
    glob = re.search("glob: (.*)", (ROOT / "_toc.yml").read_text())[1]
    (small_book.folder / "_toc.yml").write_text(
        f"{{format: jb-book, root: index, options: {{numbered: 2}}, chapters: [glob: '{glob}']}}"
    )
    return small_book


def test_chapters_keep_their_numbers_and_citations_when_one_is_left_out(chapters):
    def built():
        done = chapters.build()
        assert done.returncode == 0, done.stdout
        return soup(chapters.site / "lectures/02_a.html")

    (chapters.folder / "lectures/07_b.text.md").write_text(f"# B\n{THEOREM.format('b')}")
    page = built()
    assert texts(page, "nav.bd-links a") == ["2. A", "7. B", "50. C"]
    assert texts(page, "article p:-soup-contains(See)") == [
        "See chapter 7, Theorem 7.1, (7.1) and its theorem, then Theorem 50.1 and (50.1)."
    ]

    chapters.config |= {"leave_out": [7], "title": "R&D: <b>Lines</b> *and* more"}
    page, note = built(), "(not in this course)"
    assert texts(page, "nav.bd-links a") == ["2. A", "50. C"]
    assert texts(page, "article p:-soup-contains(See)") == [
        f"See chapter 7 {note}, a result of chapter 7 {note}, a formula of chapter 7 {note} and "
        f"its theorem {note}, then Theorem 50.1 and (50.1)."
    ]
    own = soup(chapters.site / "lectures/50_c.html")
    assert texts(own, "article :is(h1, h2)") == ["50. C", "50.1. Part"]
    assert list(chapters.site.rglob("*07_b*")) == []
    assert "07_b" not in (chapters.site / "_static/places.js").read_text()

    front = soup(chapters.site / "index.html")
    assert texts(front, "article h1, .logo__title") == [chapters.config["title"]] * 2
    assert page.title.text.endswith(chapters.config["title"])


@pytest.mark.parametrize(
    ("leave_out", "file", "cause"),
    [
        ([8], None, "leave_out has 8, which is no chapter's number"),
        (7, None, "leave_out takes a list"),
        ([], "07_twin.md", "07_b.ipynb and lectures/07_twin.md have the same number"),
        ([], "notes.md", "lectures/notes.md has no number"),
    ],
)
def test_a_slip_is_named(chapters, leave_out, file, cause):
    chapters.config["leave_out"] = leave_out
    if file:
        (chapters.folder / "lectures" / file).write_text("# More")
    done = chapters.build()
    assert done.returncode == 1
    assert cause in done.stdout and "Traceback" not in done.stdout


QUESTION = "```{{exercise}}\n:label: ex-{}\nWell?\n```"


@pytest.mark.parametrize(
    ("exercise", "cell", "cause"),
    [
        ("unheard-of", code("", "exercise"), "ex-unheard-of needs one entry"),
        ("cost-by-hand", code(""), "ex-cost-by-hand must be followed by a code cell with the tag"),
    ],
)
def test_an_exercise_without_its_answers_or_its_tag_is_named(small_book, exercise, cell, cause):
    small_book.write(QUESTION.format(exercise), cell)
    done = small_book.build()
    assert done.returncode == 1
    assert cause in done.stdout and "Traceback" not in done.stdout


@pytest.mark.sweep
def test_a_check_that_rejects_its_own_solution_fails_the_build(chapters):
    texts = "# sum\n## Hint\nAdd.\n## Solution\nFour.\n## Code\n```python\nn = 2 + 2\n```\n"
    checks = "from .checker import expect\ndef sum(n): expect(n, 5, 'n')"
    (chapters.folder / "regresslib/_exercises/own.md").write_text(texts)
    (chapters.folder / "regresslib/_exercises/own.py").write_text(checks)
    starter = code("import regresslib as rl\nn = ...\nrl.check('sum', n=n)", "exercise")
    write_notebook(chapters.folder / "lectures/51_d.ipynb", "# D", QUESTION.format("sum"), starter)
    done = chapters.build()
    assert done.returncode == 1
    assert "sum rejects its own solution. Not yet. n is not right." in done.stdout


def git(folder, *arguments):
    author = ["-c", "user.name=A lecturer", "-c", "user.email=lecturer@example.org"]
    return subprocess.check_output(["git", *author, *arguments], cwd=folder, encoding="utf-8")


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Work")


def replace(path, pattern, new):
    text, count = re.subn(pattern, new, path.read_text("utf-8"), count=1, flags=re.MULTILINE)
    assert count
    path.write_text(text, "utf-8")


def follow_the_guide(fork):
    """Write the files that book/fork.md shows."""
    tokens = MarkdownIt().parse((ROOT / "book/fork.md").read_text("utf-8"))
    settings, table, about, title, fit, theorem, question, starter, answers, checks, *_ = [
        token.content for token in tokens if token.type == "fence"
    ]
    for line in settings.splitlines():
        replace(fork / "_config.yml", f"^{line.partition(':')[0]}:.*", line)
    files = {"datasets/springs.csv": table, "datasets/springs.json": about}
    files |= {"_exercises/springs.md": answers, "_exercises/springs.py": checks}
    for file, text in files.items():
        (fork / "regresslib" / file).write_text(text, "utf-8")
    cells = [title, code(fit), theorem, question, code(starter, "exercise")]
    cells[-1].id = "starter"
    return write_notebook(fork / "lectures/50_springs.ipynb", *cells)


@pytest.mark.sweep
@pytest.mark.xdist_group("fork")
def test_a_fork_made_by_the_guide_merges_our_next_release_and_publishes(tmp_path, page):
    ours, fork = tmp_path / "ours", tmp_path / "fork"
    local = [".*", "_build", "node_modules", "__pycache__", "*.text.md", "[5-9][0-9]_*"]
    shutil.copytree(ROOT, ours, ignore=shutil.ignore_patterns(*local))
    git(ours, "init", "--quiet", "--initial-branch=main")
    commit(ours)
    git(tmp_path, "clone", "--quiet", "--origin=upstream", ours, fork)
    env = os.environ | {"PYTHONPATH": str(fork)}
    chapter = follow_the_guide(fork)
    assert command("book.tools.outputs:main", chapter, cwd=fork, env=env).returncode == 0
    commit(fork)
    edited = git(fork, "diff", "--name-only", "--diff-filter=a", "upstream/main")
    assert edited.split() == ["_config.yml"]

    write_notebook(ours / "lectures/49_next.ipynb", "# Next", "As in [chapter 7](07_newton.ipynb).")
    replace(ours / "_config.yml", "^author:.*", 'author: "Us"')
    replace(ours / "lectures/07_newton.ipynb", "Newton's method", "The method of Newton")
    commit(ours)
    git(fork, "pull", "--quiet", "--no-rebase", "--no-edit", "upstream", "main")

    done, site = build(fork, env=env), fork / "_build/html"
    assert done.returncode == 0, done.stdout
    assert "70.2 mm" in (site / "lectures/50_springs.html").read_text("utf-8")
    assert nbval(chapter, env).returncode == 0
    front = soup(site / "book/welcome.html")
    assert [title[:12] for title in texts(front, "nav.bd-links a[href*=assignments]")] == [
        f"Assignment {n}" for n in range(1, 6)
    ]
    assert texts(front, "#the-chapters tr")[-2:] == ["49. Next", "50. Springs"]
    assert not [*site.rglob("*newton*"), *site.rglob("*11_other_costs*")]
    for text in [pdf.whole_book(site), (site / "slides/08_generalisation.html").read_text("utf-8")]:
        assert "STAT 204: Fitting Models" in text
    assert not [p for p in site.rglob("*.html") if "Step by Step" in p.read_text("utf-8")]

    page.goto((site / "lectures/50_springs.html").as_uri())
    for answer, verdict in [("20.2", "Add the intercept."), ("line.predict([10])", "Passed.")]:
        typed = f'rl.check("heavier-load", length={answer})'
        expect(reading.run(page, "starter", typed)).to_contain_text(verdict)
