"""The page's Python runs cells as a notebook does, within its limits and its sandbox."""

import shutil

import pytest

from regresslib._exercises import showing
from tests.live.engine import (
    ATTEMPTS,
    ENDED,
    Recorder,
    attempts,
    run,
    said,
    serve,
    shared_page,
    text,
)

FIGURE = """
from regresslib.figures import Plot, Slider, animate
figure = animate([Plot("x", "y").line([0, 1], lambda s: [0, s.a])], {"a": Slider("a", [1, 2])})
figure.answer = lambda request: {"twice": 2 * request["number"]}
display("first", figure)
"""


@pytest.fixture(scope="module")
def started(browser, blank_page):
    with shared_page(browser) as page:
        page.goto(blank_page.as_uri())
        yield page


@pytest.fixture
def python(started):
    """A page whose Python has no variables."""
    started.evaluate("python.reset()")
    return started


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print('a', end=''); display(1, 'β'); print('c')\n6 * 7", "a1\n'β'\nc\n42"),
        ("__name__", "'__main__'"),
        ("import inspect\ndef f(): pass\nprint(inspect.getsource(f))", "def f(): pass"),
        ("import pickle\nclass A: pass\ntype(pickle.loads(pickle.dumps(A()))) is A", "True"),
        ("import autograd, autograd.numpy as anp\nfloat(autograd.grad(anp.sin)(0.0))", "1.0"),
        ("import numpy as np\nnp.testing.assert_allclose(np.fft.fft([1, 1]), [2, 0])", ""),
    ],
)
def test_a_cell_shows_what_a_notebook_would(python, code, expected):
    assert said(python, code) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("'é' * 2;  # Hidden.", ""),
        ("'é;'  # Shown;", "'é;'"),
        ("1; 2", "2"),
        ("(1 +\n 2) ;\n\n# The end.", ""),
        ("if True:\n    3", ""),
        ("", ""),
    ],
)
def test_the_page_and_a_solution_show_the_same_last_line(python, monkeypatch, code, expected):
    shown = []
    monkeypatch.setattr(showing, "show", shown.append)
    showing.run(code, {})
    assert said(python, code) == "".join(map(repr, shown)) == expected


def test_readers_can_look_things_up(python):
    run(python, "import inspect, numpy as np, regresslib as rl")
    assert "Return the least-squares solution" in said(python, "help(np.linalg.lstsq)")
    assert said(python, "print(inspect.getsource(rl.newton))").startswith("def newton(")


def test_no_module_of_the_standard_library_needs_one_that_was_left_out(python):
    code = """
import importlib, os, pkgutil, sys
for module in pkgutil.iter_modules([os.environ["PYTHONPATH"]]):
    try:
        if module.name not in ("asyncio", "this"):
            importlib.import_module(module.name)
    except ImportError as error:
        print(module.name, error)
"statistics" in sys.modules"""
    assert [line for line in said(python, code).splitlines() if "Deprecat" not in line] == ["True"]


def test_an_error_shows_the_readers_lines_and_none_of_the_librarys(python):
    run(
        python,
        "import regresslib as rl\ndef load(name):\n    return rl.datasets.load(name)",
        name="A",
    )
    result = run(python, "print('before')\nload('no such table')", name="B")
    printed, error = result["outputs"]
    assert (result["ok"], printed["text"]) == (False, "before\n")
    assert error["traceback"] == [
        "B, line 2\n    load('no such table')",
        "A, line 3\n    return rl.datasets.load(name)",
        f"{error['ename']}: {error['evalue']}",
    ]
    assert "no such table" in error["evalue"]


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("1\nx = (", "cell, line 2\n    x = (\nSyntaxError: '(' was never closed"),
        ("size = 1\nsise", "NameError: name 'sise' is not defined. Did you mean: 'size'?"),
        ("def f(): f()\nf()", "RecursionError: maximum recursion depth exceeded"),
        ("raise SystemExit", "SystemExit"),
        ("bytes(2**31 - 100).hex()", "MemoryError"),
        ("import pandas as pd", "NeedsNotebook: The Python in this page does not have pandas."),
        ("import matplotlib.pyplot", "does not have matplotlib."),
        ("import asyncio", "does not have asyncio."),
        ("import numpy.linear", "ModuleNotFoundError: No module named 'numpy.linear'"),
        ("%pip install scipy", "NeedsNotebook: The Python in this page has no % or ! commands."),
        ("input()", "NeedsNotebook: The Python in this page cannot wait for input."),
    ],
)
def test_an_error_names_its_cause_and_keeps_the_variables(python, code, ending):
    run(python, "kept = 7")
    assert said(python, code).endswith(ending)
    assert said(python, "kept") == "7"


def test_a_warning_shows_on_every_run(python):
    for _ in range(2):
        assert said(python, "import warnings\nwarnings.warn('careful')") == (
            "cell, line 2\n    warnings.warn('careful')\nUserWarning: careful"
        )


def test_an_isolated_cell_changes_no_variable_and_reset_forgets_them_all(python):
    run(python, "a, b = 1, [1]")
    assert said(python, "a = 2; b.append(2); a, b", isolated=True) == "(2, [1, 2])"
    assert said(python, "a, b") == "(1, [1])"
    python.evaluate("python.reset()")
    assert "NameError" in said(python, "a")


def test_a_figure_answers_until_its_cell_no_longer_shows_it(python):
    ask = "outcome(python.ask('plot', 0, {number: 21}))"
    _, figure = run(python, FIGURE, name="plot")["outputs"]
    assert "application/vnd.regresslib.figure+json" in figure["data"]
    assert python.evaluate(ask) == {"twice": 42}
    run(python, "", name="plot")
    assert python.evaluate(ask)["rejected"] == "PythonError"


@pytest.mark.parametrize(
    "code",
    [
        "for k in range(100_000): print(k)",
        "for k in range(100_000): print(k, end=' ')",
        "print('x' * 50_000_000)",
        "for k in range(10_000): display(k)",
        "list(range(1_000_000))",
        "class Big:\n    def _repr_html_(self): return 'x' * 30_000_000\nBig()",
        "raise ValueError('x' * 50_000_000)",
    ],
)
def test_a_flood_is_cut_off_and_python_carries_on(python, code):
    outputs = run(python, f"kept = 7\n{code}")["outputs"]
    assert "cut off" in text(outputs[-1:])
    assert len(outputs) <= 2001 and len(text(outputs)) < 205_000 and len(str(outputs)) < 500_000
    assert said(python, "kept") == "7"


def test_an_error_after_a_flood_still_shows(python):
    assert said(python, "for k in range(5000): print(k)\n1 / 0").endswith("division by zero")


def test_a_cell_that_lifts_the_limits_ends_python(python):
    code = "import js\njs.eval('String = () => \"\"')\nwhile True: print('x' * 5000)"
    result = run(python, code)
    assert result["rejected"] == "Crashed" and "too much output" in result["message"]
    assert len(text(result["outputs"])) <= 400_000


def test_stop_ends_an_endless_loop_and_the_calls_behind_it(python):
    stop = """async () => {
      const onOutput = () => python.stop();
      const endless = "a = 1\\nprint(a)\\nwhile True: pass";
      const calls = [python.run(endless, { onOutput }), python.run("2")];
      return (await Promise.all(calls.map(outcome))).map((result) => result.rejected);
    }"""
    assert python.evaluate(stop) == ["Stopped", "Stopped"]
    assert python.locator("iframe").count() == 0
    assert "NameError" in said(python, "a")


def test_python_starts_afresh_after_a_crash_and_imports_no_package_unasked(python):
    assert run(python, "import os; os.abort()")["rejected"] == "Crashed"
    assert said(python, "1 + 1") == "2"
    assert said(python, "import sys\n{'numpy', 'regresslib'} & set(sys.modules)") == "set()"


@pytest.mark.parametrize(
    ("part", "spoil"),
    [("standard", lambda text: ""), ("interpreter", lambda text: text.replace("H4sI", "AAAA"))],
    ids=["empty", "corrupt"],
)
def test_a_bad_part_is_reported_and_a_later_run_tries_again(
    page, blank_page, tmp_path, part, spoil
):
    folder = shutil.copytree(blank_page.parent, tmp_path / "copy")
    file = folder / f"python-{part}.js"
    whole = file.read_text()
    file.write_text(spoil(whole))
    page.goto((folder / blank_page.name).as_uri())
    assert run(page, "1")["rejected"] == "Unavailable"
    file.write_text(whole)
    assert said(page, "1") == "1"
    states = page.evaluate("statuses.map((status) => status.state)")
    assert states == ["starting", "failed", "starting", "ready"]


@pytest.mark.parametrize("served", [True, False], ids=["served", "from disk"])
def test_a_cell_reaches_neither_the_network_nor_the_pages_storage(page, blank_page, served):
    heard = []
    with serve(Recorder, heard=heard, directory=blank_page.parent) as address:
        page.goto(address if served else blank_page.as_uri())
        page.evaluate("caches.open('page')")
        assert run(page, attempts(f"{address}tried/"))["ok"]
        while not (ended := said(page, ENDED)):
            pass
        assert ended == "Worked: []"
        assert [path for path in heard if "tried" in path] == []

        # The same attempts do get through from the page itself.
        page.goto(address)
        page.evaluate("caches.open('page')")
        page.evaluate(ATTEMPTS, f"{address}tried/")
        worked = page.wait_for_function("self.worked").json_value()
        assert {"database", "cache", "files", "local"} <= set(worked)
        ways = {"fetch", "import", "request", "socket", "events", "font", "worker"}
        assert {path.removeprefix("/tried/") for path in heard} >= ways
