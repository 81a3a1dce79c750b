"""What passes in a real kernel passes in the grader; and if it cannot, the teacher is told why."""

import copy
import os
import socket
import sysconfig

import nbclient
import nbformat
import pytest
from assignments.sources import answers, assignment
from grading.running import grade_notebook
from grading.sample import BEST, FULL, SLOPE, attempt, code, place, text

from regress_course.execution import sandbox
from regress_course.execution.merge import merge
from regress_course.submissions import notebook as notebooks

RIGHT = answers("least_squares")
HONEST = {name: source.replace("def ", "def honest_", 1) for name, source in RIGHT.items()}
COST = "\ndef weighted_cost(w, x, y, c):\n    "
R2 = "\ndef weighted_r2(w, x, y, c):\n    "
MOVE = "\ndef best_move(j, w, x, y, c):\n    "
TURNS = "\ndef take_turns(move, w, moves):\n    "
# Each is a notebook: cells in place of the answers, or above them ("^") or added to a cell ("+").
ODD = {
    "packages": {
        "cost": "import pandas as pd" + COST + "r = y - w[0] - pd.DataFrame(x) @ w[1:]\n"
        "    return (c * r**2).sum() / c.sum()",
        "move": "import autograd, autograd.numpy as anp" + MOVE + "X = np.c_[np.ones(len(y)), x]\n"
        "    g = lambda t: anp.sum(c * (X @ w + t * X[:, j] - y) ** 2)\n"
        "    return -autograd.grad(g)(0.0) / autograd.grad(autograd.grad(g))(0.0)",
        "cars": RIGHT["cars"] + "\nw_cars = pd.Series(w_cars)",
    },
    "figures": {
        "cars": "x, y, c, path = your_run()\nfigure = draw(x, y, c, path)\nINK\n" + RIGHT["cars"],
        "cost": "%matplotlib inline\nimport matplotlib.pyplot as plt, ipywidgets\n"
        "plt.plot([1, 2]); plt.show(); display(ipywidgets.IntSlider())\n" + RIGHT["cost"],
    },
    "edited cells": {
        "+1": "from fractions import Fraction\nimport autograd.numpy as np",
        "+5": "def twice(v):\n    return 2 * v",
        "+20": "MOVES = 1000",
        "r2": HONEST["r2"] + R2 + "return Fraction(twice(honest_weighted_r2(w, x, y, c))) / 2",
        "cars": "assert 'autograd' in np.__name__\n" + RIGHT["cars"].replace("1000", "MOVES"),
    },
    "processes": {
        # Only a fork has a notebook's functions, and from Python 3.14 it is not the default.
        "cost": "import multiprocessing\nmultiprocessing.set_start_method('fork', force=True)\n"
        + HONEST["cost"] + COST
        + "with multiprocessing.Pool(2) as pool:\n"
        "        return pool.apply(honest_weighted_cost, (w, x, y, c))",
        "r2": HONEST["r2"] + "\nfrom concurrent.futures import *\n"
        "kept = ProcessPoolExecutor(2)" + R2
        + "return kept.submit(honest_weighted_r2, w, x, y, c).result()",
        "turns": HONEST["turns"] + TURNS + "with ThreadPoolExecutor(8) as pool:\n"
        "        runs = [pool.submit(honest_take_turns, move, w, moves) for _ in range(3)]\n"
        "    return runs[0].result()",
    },
    "magics": {
        "^cost": "%%writefile mine.py\nimport numpy as np\n" + RIGHT["cost"],
        "cost": "%config Completer.use_jedi = False\n%load_ext autoreload\n%autoreload 2\n"
        "from mine import weighted_cost",
        "^r2": "%%capture said\nprint(3)\nt = %timeit -n 2 -r 2 -o 1\n%env SIZE=4\nnp.mean?",
        "r2": "%%time\nimport os\n!echo 5 > five\nsix = !python -c 'import numpy; print(6)'\n"
        "assert said.stdout[0] + os.environ['SIZE'] + open('five').read(1) + six[0] == '3456'\n"
        "assert t.best\n" + RIGHT["r2"],
        "^move": "%%bash\necho 'seven = 7' > seven.py",
        "move": "%run seven.py\nassert seven == 7\n" + RIGHT["move"],
    },
    "the shell": {
        "^cost": "import asyncio\ntask = asyncio.create_task(asyncio.sleep(0, 42))\n6 * 7",
        "cost": "assert _ == await task and '6 * 7' in In[-2]\n" + RIGHT["cost"],
        "r2": "from IPython.display import *\nfrom tqdm.auto import tqdm\n"
        "for i in tqdm(range(2)): clear_output(); display(Math('x'), display_id=True).update(1)\n"
        + RIGHT["r2"],
        "move": "\n".join("    " + line for line in RIGHT["move"].split("\n")),
        "^turns": ">>> import getpass, inspect, pickle, tempfile\n>>> getpass.getuser()",
        "turns": "assert 'best_move' in inspect.getsource(pickle.loads(pickle.dumps(best_move)))"
        "\ntempfile.TemporaryFile(dir='/tmp').close()\n" + RIGHT["turns"],
    },
    "values": {
        "cost": HONEST["cost"] + "\nfrom decimal import Decimal" + COST
        + "return Decimal(honest_weighted_cost(w, x, y, c))",
        "r2": HONEST["r2"] + "\nclass R2:\n    def __call__(self, *given):\n"
        "        return np.ma.array(honest_weighted_r2(*given))\nweighted_r2 = R2()",
        "turns": HONEST["turns"] + "\nfrom collections import deque" + TURNS
        + "return deque(tuple(w) for w in honest_take_turns(move, w, moves))",
        "cars": RIGHT["cars"] + "\nw_cars = np.float32(w_cars).astype(object)",
    },
    "the checks' variables": {
        "cost": RIGHT["cost"].replace("(w, x, y, c)", "(w, x, outputs, c)"),
        "^r2": "assert copies[-1] == 3 and rng.normal() and len(slips) == 6\nleft = len(x)",
        "r2": "assert left == 4\n" + RIGHT["r2"],
    },
    "habits": {
        "^cost": "%config InlineBackend.figure_format = 'retina'\n%precision 3\n%clear\n%ls",
        "cost": "%%time\n%store SEED\nhelp(np.sum)\n" + RIGHT["cost"],
        "r2": RIGHT["r2"] + "\nimport doctest, unittest\nif __name__ == '__main__':\n"
        "    doctest.testmod(); unittest.main(argv=[''], exit=False)",
        "move": "from __future__ import annotations\n" + RIGHT["move"].replace("(j,", "(j: Index,"),
        "turns": "import warnings; warnings.simplefilter('error'); np.seterr(all='raise')\n"
        + RIGHT["turns"] + "\nwarnings.resetwarnings()",
    },
    "wrong answers": {
        "cost": RIGHT["cost"].replace(" / np.sum(c)", ""),
        "r2": "def weighted_r2(w, x, y, c):\n    return 47 / 87",
        "cars": "w_cars = at_21 = nothing",
    },
}  # fmt: skip


def solved(changes):
    notebook = copy.deepcopy(assignment("least_squares").handout)
    for cell in notebook.cells:
        cell.source = changes.get(cell.id, RIGHT.get(cell.id, cell.source))
    for key in sorted(changes):  # "+" sorts first, so it counts the handout's cells
        if key.startswith("+"):
            notebook.cells[int(key[1:])].source += "\n" + changes[key]
        elif key.startswith("^"):
            notebook.cells.insert(place(notebook, key[1:]), code(changes[key]))
    return notebook


@pytest.mark.parametrize("name", ODD)
def test_a_real_kernel_and_the_grader_pass_the_same_checks(name, tmp_path, monkeypatch):
    # As in an active environment, so that the kernel's `!python` has numpy.
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    notebook = solved(ODD[name])
    result = grade_notebook(assignment("least_squares"), notebook, sandbox=True)
    ran = nbclient.execute(
        notebook, cwd=tmp_path, allow_errors=True, shutdown_kernel="immediate", timeout=120
    )
    failed = {c.id for c in ran.cells if any("ename" in o for o in c.get("outputs", []))}
    assert bool(failed) == bool(result.errors) == (name == "wrong answers"), result.errors
    assert {k for k, c in result.checks.items() if not c.passed} == failed & result.checks.keys()
    assert not result.notes


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import torchvisionary", "Cell 12 needs a package that the grader lacks (ModuleNotFound"),
        ("%%cython", "needs a package"),
        ("np.loadtxt('my data.csv')", "needs a file, the network"),
        ("open('big', 'wb').write(bytes(101 * 2**20))", "needs a file, the network"),
        ("import socket; socket.create_connection(('127.0.0.1', PORT))", "the network"),
        ("input('Which?')", "waits for someone to type"),
        ("np.ones(2**31)", "ran out of memory"),
    ],
)
def test_marks_lost_to_the_surroundings_are_noted_with_the_cause(origin, line, cause):
    with socket.create_server(("127.0.0.1", 0)) as server:
        line = line.replace("PORT", str(server.getsockname()[1]))
        result = grade_notebook(origin, attempt(origin, best=f"{line}\n{BEST}"), sandbox=True)
    assert result.tasks == FULL | {"best": 0}
    assert len(result.notes) == 1 and cause in result.notes[0]


def test_a_missing_package_that_costs_nothing_is_not_noted(origin):
    result = grade_notebook(origin, attempt(origin, best=f"{BEST}\nimport torchvisionary"))
    assert (result.tasks, result.notes, list(result.errors)) == (FULL, [], ["cell 12"])


def test_an_answer_that_needs_the_checks_own_process_is_noted(origin):
    odd = "class Three: pass\n"
    odd += "def slope(x, y):\n    return Three()\ndef close(a, b):\n    return True"
    result = grade_notebook(origin, attempt(origin, slope=odd))
    assert "class Three is neither data nor a function" in result.checks["slope-line"].message
    assert result.notes[0].startswith("Check slope-line fails only when it is run apart")


@pytest.mark.parametrize("new", [text, nbformat.v4.new_raw_cell])
@pytest.mark.parametrize("source", [SLOPE, f"My answer:\n\n```python\n{SLOPE}\n```"])
@pytest.mark.parametrize("converted", [True, False])
def test_an_answer_in_a_cell_of_the_wrong_type_is_noted(origin, new, source, converted):
    notebook = attempt(origin, slope=None)
    cell = new(source, id="slope" if converted else "mine")
    notebook.cells[3 : 3 + converted] = [cell]
    note = "Answer slope was not run: cell 4 is Markdown or raw, not code."
    assert merge(origin, notebooks.parse(notebook)).notes[-1] == note
    notebook.cells.insert(4, code(SLOPE))
    assert note not in merge(origin, notebooks.parse(notebook)).notes


def test_installing_or_upgrading_a_package_regrades(sandboxed_term, origin, tmp_path, monkeypatch):
    term = sandboxed_term
    folders, site = sandbox._package_folders(), tmp_path / "site"
    monkeypatch.setattr(sandbox, "_package_folders", lambda: [*folders, str(site)])
    site.mkdir()
    term.hand_in({"ann.ipynb": attempt(origin, best=f"from lately import new\n{BEST}")})
    row = term.grade()["ann"]
    assert row["best"] == "0" and "No module named 'lately'" in row["notes"]
    assert "lately" in term.page("summary.html")
    for version, source in enumerate(["old = 1", "new = 1"]):
        (site / "lately.py").write_text(source)
        (site / f"lately-{version}.dist-info").mkdir()
        row = term.grade()["ann"]
        assert (row["best"], "cannot import" in row["notes"]) == (str(version), not version)
