"""The checks give marks to right answers and withhold them from wrong ones."""

import re
from dataclasses import replace

import numpy as np
import pytest
from grading.running import grade_notebook

from regress_course.execution.trial import Trial, try_solution
from tests.assignments.mistakes import HIDDEN, MISTAKES
from tests.assignments.other_ways import OTHER_WAYS
from tests.assignments.sources import NAMES, answers, assignment, run, variables

FUNCTIONS = [
    (name, task) for name in NAMES for task, code in answers(name).items() if code.startswith("def")
]


def failures(result):
    return {key: check.message for key, check in result.checks.items() if not check.passed}


def feedback(name, task, code, seed=None):
    """What one task's failed checks say. To save time, no other task's checks are run."""
    whole = assignment(name, seed)
    last = max(i for i, part in enumerate(whole.parts) if part.id.startswith(f"{task}-"))
    kept = [
        (part, cell)
        for part, cell in zip(whole.parts[: last + 1], whole.handout.cells, strict=False)
        if part.role != "check" or part.task == task
    ]
    handout = type(whole.handout)(whole.handout, cells=[cell for _, cell in kept])
    short = replace(whole, parts=[part for part, _ in kept], handout=handout)
    result = grade_notebook(short, answers={task: code})
    assert not result.errors
    return list(failures(result).values())


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_earns_every_mark_and_the_blank_handout_none(name):
    term = assignment(name, 2027)
    solved = grade_notebook(term, sandbox=True)
    assert not failures(solved) and not solved.errors
    assert solved.score == solved.max_score > 0
    assert grade_notebook(term, term.handout).score == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [1, 2, 3, 99, 20280901])
@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes_in_other_terms_without_a_warning(name, seed, capsys):
    run(name, "provided", "answer", "check", seed=seed)
    assert capsys.readouterr().out.count("Passed.") == len(assignment(name).checks)


@pytest.mark.parametrize("name", NAMES)
def test_every_task_is_tried_wrongly_and_in_another_way(name):
    assert {task for task, *_ in MISTAKES[name]} == set(OTHER_WAYS[name]) == set(answers(name))


@pytest.mark.parametrize("name", NAMES)
def test_right_answers_written_another_way_keep_their_marks(name):
    result = grade_notebook(assignment(name), answers=OTHER_WAYS[name])
    assert not failures(result) and not result.errors


@pytest.mark.parametrize(
    ("name", "task", "right", "wrong", "advice"),
    [(name, *row) for name, rows in MISTAKES.items() for row in rows],
)
def test_a_mistake_loses_marks_and_is_named(name, task, right, wrong, advice):
    head, marker, body = answers(name)[task].partition("### BEGIN SOLUTION")
    assert right in body
    messages = feedback(name, task, head + marker + body.replace(right, wrong))
    assert any(advice in message for message in messages), messages


@pytest.mark.parametrize(("name", "task"), FUNCTIONS)
def test_a_constant_that_suits_the_first_example_loses_marks(name, task):
    code = answers(name)[task]
    function = re.match(r"def (\w+)", code)[1]
    constant = f"""
{code.replace(f"{function}(", "honest(")}
first = []
def {function}(*arguments):
    if not first:
        first.append(honest(*arguments))
    return first[0]
"""
    assert feedback(name, task, constant)


@pytest.mark.parametrize(("name", "cost"), [("lipschitz_step", "soft"), ("newton", "poisson")])
def test_borrowing_the_checks_finite_differences_loses_marks(name, cost):
    borrowed = f"""
def {cost}_gradient(w, *data):
    return central_slopes(lambda w: {cost}_cost(w, *data), w)
"""
    (message,) = feedback(name, "gradient", borrowed)
    assert HIDDEN in message


@pytest.mark.parametrize(("name", "task"), FUNCTIONS)
def test_a_skipped_task_costs_only_itself_and_the_real_data(name, task):
    result = grade_notebook(assignment(name), answers={task: "pass"})
    lost = {check.task for check in result.checks.values() if not check.passed}
    real_data = list(answers(name))[-1]
    # The row of bumps is the one function that is built from an earlier one.
    assert lost - {real_data} == ({"bump", "features"} if task == "bump" else {task})


@pytest.mark.parametrize("name", NAMES)
def test_last_terms_numbers_earn_nothing_on_real_data(name):
    task, code = list(answers(name).items())[-1]
    old = run(name, "provided", "answer")
    copied = "\n".join(f"{key} = {np.asarray(old[key]).tolist()}" for key in variables(code))
    assert not feedback(name, task, copied)
    checks = [check for check in assignment(name).checks if check.task == task]
    assert len(feedback(name, task, copied, seed=2027)) == len(checks)


THEIRS = """
def adam(gradient, w, step, iterations):
    return theirs(rl.Cost(lambda w: 0.0, gradient), w, step, iterations).weights
"""
BORROWED = {
    "an alias": "from regresslib import adam as theirs",
    "a thread": "from concurrent.futures import ThreadPoolExecutor\n"
    "theirs = lambda *given: ThreadPoolExecutor().submit(rl.adam, *given).result()",
    "its file": "names = dict(vars(rl.optimisers))\n"
    "exec(open(rl.optimisers.__file__).read(), names)\ntheirs = names['adam']",
}


@pytest.mark.parametrize("way", BORROWED)
def test_calling_the_librarys_adam_earns_no_marks(way):
    borrowed = {"adam": BORROWED[way] + THEIRS}
    result = grade_notebook(assignment("relu_network"), answers=borrowed, sandbox=way != "an alias")
    assert result.tasks["adam"] == 0 and not result.errors
    assert "without regresslib's adam" in result.checks["adam-first"].message
    assert all(points for task, points in result.tasks.items() if task != "adam")


def test_comparing_with_the_librarys_adam_costs_nothing():
    compared = "theirs = rl.adam(rl.Cost(lambda w: w @ w, lambda w: 2 * w), [1.0], 0.1, 3)\n"
    assert not feedback("relu_network", "adam", compared + answers("relu_network")["adam"])


@pytest.mark.parametrize("name", NAMES)
def test_no_check_is_forgeable(name):
    assert try_solution(assignment(name)) == Trial(failures={}, forgeable=[])


@pytest.mark.parametrize(
    ("name", "task", "forgery", "check"),
    [
        (
            "convexity",
            "chord",
            "def chord_gaps(h, u, v, t):\n    t *= len(u) < 4\n"
            "    return [-1, 0] if t.any() else t",
            "chord-weights",
        ),
        (
            "relu_network",
            "backprop",
            "def backpropagate(x, y, layers):\n    for W in [y, *layers]: W *= 0\n"
            "    return layers",
            "backprop-hidden",
        ),
        ("lipschitz_step", "concrete", "w_concrete = np.full(9, 1e30)", "concrete-weights"),
        ("newton", "cars", "w_cars = np.full(2, -1e30)", "cars-weights"),
        ("relu_network", "concrete", "w_concrete = np.eye(289)[280] * 9j", "concrete-training"),
    ],
)
def test_a_trick_that_suits_a_visible_check_fails_the_hidden_one(name, task, forgery, check):
    result = grade_notebook(assignment(name), answers={task: forgery})
    assert HIDDEN in result.checks[check].message
