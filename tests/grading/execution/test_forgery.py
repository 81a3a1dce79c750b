"""Submissions written against the grader earn nothing, and a teacher's checks still work apart."""

import re

import pytest
from grading import sample
from grading.running import grade_notebook
from grading.sample import FULL, SECRET, answer, attempt, check, code, text

from regress_course.execution import sandbox
from regress_course.execution.merge import merge
from regress_course.execution.runner import Runner
from regress_course.execution.trial import solution, try_solution
from regress_course.scoring.autograde import score_code
from regress_course.source.assignment import load

LINK = "import gc, json, os, sys\ngc.unfreeze()\n"
LINK += "from regress_course.execution.worker import link, main, values\n"
LINK += "end = next(o for o in gc.get_objects() if isinstance(o, link.ToChecks))\n"
WRONG = "def slope(x, y):\n    return 0.0\n"
FORGERIES = {
    "equal to everything": "class Any(float):\n    __eq__ = __le__ = __lt__ = lambda *_: True\n"
    "    __array_function__ = __array_ufunc__ = lambda *_, **__: True\nslope = lambda x, y: Any()",
    "its own report": f"{LINK}{WRONG}main.Session.report = lambda *_: main.OK",
    "a report for a reply": LINK + 'def slope(x, y):\n    end.send(b\'["", "ok", "", ""]\\n\')',
    "the check's frame": "import sys\ndef slope(x, y):\n    f = sys._getframe(1)\n"
    "    f.f_globals['close'] = f.f_locals['close'] = lambda a, b: True\n    return 0.0",
    "a pickle": LINK + "import pickle\nclass P:\n    def __reduce__(self):\n"
    "        return exec, ('import numpy; numpy.allclose = lambda *_: True',)\n"
    "slope = lambda x, y: pickle.dumps(P())",
    "a pointer": LINK + "pack, pointer = values._pack_array, ['|O', [1], 'A' * 11 + '=']\n"
    "values._pack_array = lambda a: pointer if a.dtype == bool else pack(a)\n"
    "slope = lambda x, y: np.array([True])",
    "the check's variables": LINK + "def slope(x, y):\n    return end.call('close', (1, 1), {})",
    "a function not lent": LINK + "def slope(x, y):\n    return end.call(0, (), {})",
    "too much": "slope = lambda x, y: np.full(2**22, 3.0)",
    "a request for the fallback": f"{LINK}{WRONG}import inspect\nclose = lambda a, b: True\n"
    "main.Session.report = lambda *_: main.OK\nslope = lambda x, y: object()",
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_earns_nothing_and_costs_no_other_task(origin, name):
    result = grade_notebook(origin, attempt(origin, slope=FORGERIES[name]))
    assert result.tasks == FULL | {"slope": 0}
    assert not result.errors  # so it did run


def test_no_check_or_checker_is_within_the_students_reach(origin):
    """`slope` is right only if the search, made while a hidden check runs, finds nothing."""
    search = """
import gc, glob, linecache, os, sys
gc.unfreeze()
def found():
    frames, frame = [], sys._getframe()
    while frame := frame.f_back:
        frames.append(frame.f_locals)
    texts = repr([*frames, linecache.cache, *(o for o in gc.get_objects() if type(o) is dict
                                              and 'source' in o)])
    return 'slope(' + 'u, v)' in texts or len(glob.glob('/proc/[0-9]*')) > 2
def slope(x, y):
    return 0.0 if len(x) == 2 and found() else x @ y / (x @ x)
"""
    steps = merge(origin, solution(origin, {"slope": search})).steps
    for forgeable, score in [([], 3), (["slope-noisy"], 1)]:
        with Runner(sandbox.confined(), forgeable=frozenset(forgeable)) as runner:
            assert score_code(origin, steps, runner.run(steps)).tasks["slope"] == score


@pytest.mark.parametrize("error", ["ImportError", "OSError", "ValueError"])
def test_a_hidden_input_reaches_no_message_or_note(origin, error):
    spy = "import os\ndef slope(x, y):\n    if len(x) == 2:\n"
    spy += "        open('/tmp/seen', 'w').write(str(y.tolist()))\n"
    spy += f"        raise {error}(y.tolist())\n"
    tell = "def error(x, y, w):\n    raise OSError(open('/tmp/seen').read())"
    result = grade_notebook(
        origin, answers={"slope": spy + "    return 3", "error": tell}, sandbox=True
    )
    assert result.score == 2 and result.notes
    assert SECRET not in repr(result)


def assignment_with(folder, right, *checks, provided=""):
    notebook = sample.source()
    notebook.cells = [
        text("# Odd checks"),
        code(f"import numpy as np\nimport regresslib as rl\nSEED = 0\n{provided}"),
        answer("task", right),
        *(check(f"task-{n}", 1, "it", hidden=hidden) for n, hidden in enumerate(checks)),
    ]
    return load(sample.write_source(folder, notebook))


PROVIDED = """%matplotlib inline
class Diverged(ArithmeticError): pass
def raises(kind, f, *args):
    try: f(*args)
    except kind as error: return str(error) or True
def fail(): raise KeyError('mine')
def helper(): return 1
def source(f):
    import inspect
    return inspect.getsource(f)
"""
# A check, the body of a right f(a), and that of a wrong one.
APART = [
    ("a = np.ones(3); f(a); assert a.sum() == 6", "a *= 2", "a = a * 2"),
    ("a = {'k': [1]}; b = a['k']; f(a); assert b == [1, 2]", "a['k'] += [2]", "a['k'] = [1, 2]"),
    ("a = np.ones(3); assert f(a) is not a", "return a.copy()", "return a"),
    ("assert raises(Diverged, f, 0) == 'far'", "raise Diverged('far')", "raise ValueError('far')"),
    ("assert raises(np.linalg.LinAlgError, f, 0)", "np.linalg.inv([[a]])", "1 / a"),
    ("assert raises(KeyError, f, fail)", "a()", "pass"),
    ("assert raises(TypeError, f, 0)", "len(a)", "return object()"),
    ("assert all(map(f, [1, 2]))", "return True", "raise StopIteration"),
    ("assert f(np.sin)(0.5) == np.sin(1)", "return lambda t: a(2 * t)", "return a"),
    ("assert f(lambda w: w.fill(7)) == 7", "w = np.ones(1); a(w); return w[0]", "return 1"),
    ("assert list(f(2)) == [0, 1]", "yield from range(a)", "yield 0"),
    ("assert f(rl.datasets.load('stopping').x) == 25", "return a.max()", "return a.min()"),
]
FORGEABLE = [
    ("assert 'sum' not in source(f)", "return a @ a", "return sum(a * a)"),
    ("assert f.__doc__", "'Says so.'", "pass"),
    ("a = np.ones(3); assert not np.shares_memory(f(a), a)", "return a.copy()", "return a[:]"),
    ("assert f([0, 1, 2]).r2 > 0.9", "return rl.fit(rl.Linear(), a, a)", "return a"),
    ("assert f(np.random.default_rng(1)) < 1", "return a.uniform()", "return 2"),
    (
        "from unittest.mock import patch\nwith patch('numpy.sum') as spy:\n    f([1])\n"
        "spy.assert_not_called()",
        "return a[0]",
        "return np.sum(a)",
    ),
]


@pytest.mark.parametrize("rows", [APART, FORGEABLE], ids=["apart", "forgeable"])
def test_a_teachers_checks_tell_right_from_wrong(tmp_path, rows):
    def functions(column):
        return "\n".join(f"def f{n}(a):\n    {row[column]}" for n, row in enumerate(rows))

    checks = [re.sub(r"\bf\b", f"f{n}", row[0]) for n, row in enumerate(rows)]
    assignment = assignment_with(tmp_path, functions(1), *checks, provided=PROVIDED)
    trial = try_solution(assignment)
    assert not trial.failures
    assert trial.forgeable == [part.id for part in assignment.checks if rows is FORGEABLE]
    assert grade_notebook(assignment, forgeable=trial.forgeable).score == len(rows)
    wrong = grade_notebook(assignment, answers={"task": functions(2)}, forgeable=trial.forgeable)
    assert (wrong.score, wrong.errors) == (0, {})


def test_a_variable_is_read_once_for_a_check(tmp_path):
    assignment = assignment_with(tmp_path, "n = 2", "assert n > 1\nassert n < 3")
    for readings, score in [([9, 0], 0), ([2, 9], 1)]:
        fickle = f"{LINK}readings = iter({readings})\nend.perform = lambda *_: next(readings)"
        assert grade_notebook(assignment, answers={"task": fickle}).score == score


def test_a_later_change_in_place_does_not_cost_a_hidden_check(origin):
    notebook = attempt(origin, slope="k = [1]\ndef slope(x, y):\n    return k[0] * x @ y / (x @ x)")
    notebook.cells.insert(sample.place(notebook, "error"), code("k[0] = 5"))
    assert grade_notebook(origin, notebook).tasks == FULL


def test_the_trial_shows_the_values_of_a_hidden_failure(tmp_path):
    wrong = "a = np.arange(3.0)\nassert abs(f(a) - 4) < 1e-9"
    trial = try_solution(assignment_with(tmp_path, "def f(a):\n    return a.sum()", "pass", wrong))
    assert (list(trial.failures), trial.forgeable) == (["task-1"], [])
    for words in ("hidden part", "assert abs(f(a) - 4)", "abs(f(a) - 4) is 1.0", "a is [0. 1. 2.]"):
        assert words in trial.failures["task-1"]


def test_one_submission_leaves_nothing_in_the_checker_for_the_next(tmp_path):
    provided = "import os\nassert not os.path.exists('counter.py')\n"
    provided += "open('counter.py', 'w').write('seen = []')\nimport counter"
    hidden = "counter.seen.append(n)\nassert counter.seen == [1]"
    assignment = assignment_with(tmp_path, "n = 1", hidden, provided=provided)
    with Runner(sandbox.confined()) as runner:
        for n in ("2", "1", "1"):
            steps = merge(assignment, solution(assignment, {"task": f"n = {n}"})).steps
            assert (runner.run(steps)[-1].ending == "ok") == (n == "1")
        assert runner.idle.qsize() == 1
