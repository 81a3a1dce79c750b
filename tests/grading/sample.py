"""A small assignment, and ways to hand it in."""

import copy
import csv
import io
import json
import shutil
import zipfile

import nbformat
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text

from regress_course.cli import main

SECRET = "8675309"  # an input that only the hidden checks know
SLOPE = "def slope(x, y):\n    return x @ y / (x @ x)"
ERROR = "def error(x, y, w):\n    return np.mean((w * x - y) ** 2)"
BEST = "best = float(x @ y / (x @ x))"
RIGHT = {"slope": SLOPE, "error": ERROR, "best": BEST, "proof": "Expand $g(w)$ and compare."}
FULL = {"slope": 3, "error": 2, "best": 1}


def graded(grade_id, points=None, solution=False):
    flags = {"solution": solution, "grade": points is not None, "locked": not solution}
    about = {"schema_version": 3, "grade_id": grade_id, "task": False, **flags}
    return {"nbgrader": about if points is None else {**about, "points": points}}


def answer(grade_id, source):
    head, _, body = source.rpartition("\n")
    indent = "    " if head else ""
    marked = f"{head}\n{indent}### BEGIN SOLUTION\n{body}\n{indent}### END SOLUTION"
    return code(marked.lstrip("\n"), metadata=graded(grade_id, solution=True))


def check(grade_id, points, title, visible="", hidden=""):
    hidden = hidden and f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    source = "\n".join(filter(None, [f"# Check: {title}", visible, hidden]))
    return code(source, metadata=graded(grade_id, points))


def source():
    cells = [
        text("# A line through the origin\n\nFit $y = wx$."),
        code(
            "import numpy as np\n\nSEED = 0\nrng = np.random.default_rng(SEED)\n"
            "x = rng.uniform(size=20)\ny = rng.uniform(1, 9) * x + rng.normal(0, 0.1, 20)\n\n\n"
            "def close(a, b):\n    return np.allclose(a, b)"
        ),
        text("## The slope"),
        answer("slope", SLOPE),
        check("slope-line", 1, "a line", 'assert close(slope(x, 3 * x), 3), "It should be 3."'),
        check(
            "slope-noisy",
            2,
            "noisy points",
            hidden=f"u, v = np.array([1.0, 2.0]), np.array([{SECRET}.0, 0.0])\n"
            f"assert close(slope(u, v), {SECRET} / 5), v",
        ),
        text("## The error"),
        answer("error", ERROR),
        check(
            "error-mean",
            2,
            "a mean of squares",
            'assert close(error(x, x + 2, 1), 4), "Is it a sum, not a mean?"',
            f"assert close(error(x, x + {SECRET}, 1), {SECRET}.0**2)",
        ),
        code("raise SystemError('figures are not drawn')", metadata={"tags": ["figure"]}),
        text("## The best slope for the data"),
        answer("best", BEST),
        check("best-value", 1, "the number", hidden="assert abs(x @ (y - best * x)) < 1e-3"),
        text("## A proof\n\nProve that this slope minimises $g(w)$."),
        text(
            "Complete the square: $g(w) = g(w^*) + c (w - w^*)^2$.\n\n=== BEGIN MARK SCHEME ===\n"
            "- 2: expands the cost\n- 2: notes that $c > 0$\n=== END MARK SCHEME ===",
            metadata=graded("proof", 4, solution=True),
        ),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


SOURCE = source()


def write_source(folder, notebook=None, name="origin"):
    path = folder / "source" / name / f"{name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook or SOURCE), "utf-8")
    return path


def attempt(assignment, **answers):
    """The handout, with right answers except those given. None leaves one blank."""
    notebook = copy.deepcopy(assignment.handout)
    for name, given in (RIGHT | answers).items():
        if given is not None:
            notebook.cells[place(notebook, name)].source = given
    return notebook


def place(notebook, cell_id):
    return [cell.get("id") for cell in notebook.cells].index(cell_id)


def without_metadata(notebook):
    notebook.metadata = {}
    for cell in notebook.cells:
        cell.metadata = {}
        cell.pop("id", None)
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content, indent=1).encode()


def zipped(contents, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Term:
    """A teacher's folders, and the command run on them."""

    def __init__(self, folder, sandbox=False):
        self.options = [] if sandbox else ["--no-sandbox"]
        self.course, self.inbox, self.out = (folder / n for n in ("course", "inbox", "out"))
        self.marks = self.out / "marks.csv"
        write_source(self.course)

    def hand_in(self, contents):
        for name, content in contents.items():
            (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inbox / name).write_bytes(as_bytes(content))

    def arguments(self, *options, name="origin"):
        places = [self.inbox, "--out", self.out, "--assignments", self.course]
        return ["grade", name, *map(str, places), *self.options, *options]

    def grade(self, *options):
        assert main(self.arguments(*options)) == 0
        return {row["student"]: row for row in read_csv(self.out / "grades.csv")}

    def grade_only(self, contents, *options, folder="inbox"):
        """Grade these files, in a folder that holds nothing else."""
        self.inbox = self.out.with_name(folder)
        shutil.rmtree(self.inbox, ignore_errors=True)
        self.hand_in(contents)
        return self.grade(*options)

    def mark(self, marks, comment=""):
        """Fill in the newest row of each student named."""
        rows = read_csv(self.marks)
        for student, row in {row["student"]: row for row in rows}.items():
            if student in marks:
                row.update(mark=marks[student], comment=comment)
        with self.marks.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    def page(self, name):
        return (self.out / name).read_text("utf-8")
