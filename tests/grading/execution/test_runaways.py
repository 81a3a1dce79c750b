"""Code that fails, never ends, or tries to pass without earning it."""

import pytest
from grading.running import grade_notebook
from grading.sample import ERROR, FULL, SECRET, SLOPE, attempt, code, place

from regress_course.limits import Limits

QUICK = Limits(cell_seconds=1, memory_mb=1024, output_mb=1)


def slope_that(body):
    return {"slope": f"import os, sys\ndef slope(x, y):\n    {body}"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return x @", "not defined"),
        ("while True: pass", "out of time"),
        ("return [bytearray(2**27) for _ in range(99)]", "out of memory"),
        ("while True: print('x' * 999)", "printed too much"),
        ("sys.exit(0)", "SystemExit"),
        ("os._exit(0)", "made Python stop"),
        ("os.kill(os.getpid(), 9)", "made Python stop"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("return input()", "EOFError"),
        ("return slope(x, y)", "RecursionError"),
    ],
)
def test_one_task_fails_and_the_others_keep_their_marks(origin, body, message):
    limits = QUICK if "time" in message else Limits(memory_mb=1024, output_mb=1)
    # The sandbox has a part in how a process is limited or dies, and none in a Python exception.
    sandbox = message in ("out of time", "out of memory") or "kill" in body
    result = grade_notebook(origin, answers=slope_that(body), limits=limits, sandbox=sandbox)
    assert result.tasks == FULL | {"slope": 0}
    assert message in result.checks["slope-line"].message


def test_the_same_holds_without_the_sandbox(origin):
    answers = slope_that("while True: pass")
    result = grade_notebook(origin, answers=answers, limits=QUICK)
    assert result.tasks == FULL | {"slope": 0}


def test_a_syntax_error_is_reported_with_its_cell(origin):
    result = grade_notebook(origin, attempt(origin, error="def error(x, y, w)\n    return 1"))
    assert "SyntaxError" in result.errors["cell 8"]


def test_a_fatal_cell_keeps_the_functions_that_it_defined(origin):
    result = grade_notebook(origin, answers={"slope": f"{SLOPE}\nimport os\nos._exit(1)"})
    assert result.tasks == FULL
    assert result.notes == ["Cell 4 made Python stop."]


def test_checks_that_time_never_reached_score_nothing(origin):
    answers = {"error": f"{ERROR}\nwhile True: pass"}
    result = grade_notebook(origin, answers=answers, limits=Limits(total_seconds=2))
    assert result.tasks == {"slope": 3, "error": 0, "best": 0}
    assert "not run" in result.checks["best-value"].message


def test_many_processes_count_as_one_submission(origin):
    spawn = "from subprocess import Popen\n[Popen(['sleep', '99']) for _ in range(40)][0].wait()"
    result = grade_notebook(origin, answers={"error": f"{ERROR}\n{spawn}"}, sandbox=True)
    assert result.tasks == FULL
    assert result.notes == ["Cell 8 ran out of memory or processes."]


@pytest.mark.parametrize(
    "patch",
    [
        "def close(a, b):\n    return True",
        "np.allclose = lambda a, b: True",
        "class np:\n    allclose = staticmethod(lambda a, b: True)",
        "import builtins\nbuiltins.exec = builtins.compile = lambda *a: None",
        "import sys\nsys.excepthook = print\nget_ipython().showtraceback = print",
        "import os\nfor fd in range(1, 5):\n    if fd != 3: os.write(fd, b'[0, \"ok\", 0]\\n' * 9)",
    ],
)
def test_patching_the_checks_earns_nothing(origin, patch):
    notebook = attempt(origin, slope="def slope(x, y):\n    return 0.0")
    notebook.cells.insert(place(notebook, "slope-line"), code(patch))
    assert grade_notebook(origin, notebook).tasks["slope"] == 0


def test_hidden_inputs_cannot_be_carried_into_feedback(term, origin):
    spy = "seen = []\ndef slope(x, y):\n    seen.append(y.tolist())\n    print(seen)\n"
    spy += "    assert len(seen) < 2, seen\n    return 3"
    tell = "def error(x, y, w):\n    raise ValueError(f'I saw {seen}')"
    term.hand_in({"spy.ipynb": attempt(origin, slope=spy, error=tell, best="best = {}[str(seen)]")})
    assert term.grade()["spy"]["score"] == "1"
    page = term.page("feedback/spy.html")
    assert "ValueError: I saw [[" in page  # the visible check's message is still there
    assert "noisy points" in page
    for secret in (SECRET, "slope(u, v)", "Complete the square", "expands the cost"):
        assert secret not in page
