"""`explore`, driven through a notebook's controls and through the requests that the book sends."""

import json
import re

import numpy as np
import pytest

import regresslib as rl
from regresslib._playground.page import PagePlayground
from regresslib._playground.trial import _OPTIMISERS, Trial, held_out
from regresslib.figures import explore

pytestmark = pytest.mark.filterwarnings("error")

CARS = rl.datasets.load("stopping")
LINE = {"model": "line or plane", "optimiser": "Newton"}


@pytest.fixture(autouse=True)
def live(monkeypatch):
    monkeypatch.delenv("REGRESSLIB_STATIC", raising=False)


@pytest.fixture
def short_runs(monkeypatch):
    """For tests of the controls, which redraw many times: every run has at most 12 iterations."""
    short = [(optimiser, 12) for optimiser, _ in _OPTIMISERS]
    monkeypatch.setattr("regresslib._playground.trial._OPTIMISERS", short)


def playground(name, **settings):
    data = rl.datasets.load(name)
    return explore(data.x[:100], data.y[:100], **settings)


def frames(box):
    return box.children[1].children[0].frames


def ask(page=None, *, choice=LINE, **request):
    """A request and its reply, both through JSON as in the book."""
    page = page or PagePlayground(CARS.x, CARS.y, {})
    request = json.loads(json.dumps({"choice": choice, "points": None, "file": None} | request))
    return json.loads(json.dumps(page.answer(request), allow_nan=False))


def readings(poster):
    found = re.findall(r"<span>([^<=]+) = ([^<]+)</span>", poster)
    return {name: float(text.replace("−", "-").replace(",", "")) for name, text in found}


def trial(rows, **settings):
    return Trial(rows, PagePlayground(CARS.x, CARS.y, settings).choice)


@pytest.mark.parametrize(
    "changes",
    [
        {"model": "polynomial"},
        {"size": 3},
        {"optimiser": "Levenberg-Marquardt"},
        {"rule": "fixed", "step": 0.01},
        {"momentum": 0.5},
        {"standardise": False},
        {"seed": 4},
        {"held_out": 50, "split": 1},
        {"data": "plane", "inputs": ("x2",), "output": "x2"},
        {"data": "points by hand"},
    ],
    ids=str,
)
def test_each_control_redraws_and_frees_the_old_figure(changes, short_runs):
    box = playground("curve")
    for name, value in changes.items():
        old, before = box.children[1], frames(box)
        assert not box.controls[name].disabled
        box.controls[name].value = value
        assert frames(box) != before
        assert old.comm is None and old.children[0].comm is None


@pytest.mark.parametrize("name", ["stopping", "plane", "longley"])
def test_a_random_walk_through_the_settings_draws_or_says_why_not(name, short_runs):
    box, rng = playground(name), np.random.default_rng(0)
    for key in rng.permutation(2 * list(box.controls)):
        control = box.controls[key]
        if control.disabled:
            continue
        ends = {"standardise": [not control.value], "step": [1e-6, 0.3, 10]}.get(key)
        options = ends or getattr(control, "options", None) or [control.min, control.max]
        value = options[rng.integers(len(options))]
        control.value = (value,) if key == "inputs" else value
        assert len(box.children) == 2 or re.search("limit is 500|no table", box.message.value)


def test_the_book_and_a_notebook_have_the_same_controls_and_figure(monkeypatch):
    box = playground("curve")
    monkeypatch.setenv("REGRESSLIB_STATIC", "1")
    page = playground("curve")
    assert frames(box) in page._repr_mimebundle_()["text/html"]
    view = ask(page, choice={})
    assert view["frames"] == frames(box)
    assert [c["label"] for c in view["controls"].values()] == [
        widget.description for widget in box.controls.values()
    ]


@pytest.mark.parametrize("standardise", [True, False])
def test_the_line_and_both_errors_are_in_the_units_of_the_data(standardise):
    held = held_out(50, 20, 0)
    slope, intercept = np.polyfit(CARS.x[~held], CARS.y[~held], 1)
    errors = intercept + slope * CARS.x - CARS.y
    expected = {"intercept": intercept, "slope": slope}
    expected["training RMSE"] = np.sqrt(np.mean(errors[~held] ** 2))
    expected["held-out RMSE"] = np.sqrt(np.mean(errors[held] ** 2))
    poster = ask(choice=LINE | {"standardise": standardise})["poster"]
    assert readings(poster) == pytest.approx(expected, rel=5e-3)
    assert ">distance (ft)<" in poster


@pytest.mark.parametrize("model", ["polynomial", "ReLU network", "tanh network"])
def test_held_out_rows_reach_neither_training_nor_scaling(model):
    rows, held = np.column_stack([CARS.x, CARS.y]), held_out(50, 20, 0)
    moved = np.where(held[:, None], 3 * rows + 7, rows)
    one, other = (trial(r, model=model, optimiser="Levenberg-Marquardt") for r in (rows, moved))
    np.testing.assert_array_equal(one.predict(CARS.x, -1), other.predict(CARS.x, -1))
    errors = other.predict(moved[held, 0], -1) - moved[held, 1]
    assert other.errors["held-out"].costs[-1] == pytest.approx(np.sqrt(np.mean(errors**2)))


def test_the_split_has_its_share_follows_its_seed_and_stays_when_a_row_is_added():
    assert [held_out(200, share, 0).sum() for share in (0, 5, 20, 50)] == [0, 10, 40, 100]
    assert (held_out(200, 20, 0) != held_out(200, 20, 1)).any()
    for count in range(5, 45):
        assert (held_out(count + 1, 20, 3)[:-1] == held_out(count, 20, 3)).all()
    assert not any(held_out(1, 50, seed).any() for seed in range(20))


def test_a_long_table_shows_its_controls_first_and_says_which_rows_a_network_used():
    x = np.linspace(0, 1, 100_000)
    box = explore(x, 3 + 2 * x, optimiser="Levenberg-Marquardt")
    assert box.children == (box.panel,)
    box.upload._handle_custom_msg({}, [])
    assert "random 2,500 of the 100,000 rows" in box.state.figure.caption
    box.controls["model"].value = "line or plane"
    assert "Trained on 80,000 points, with 20,000 held out" in box.state.figure.caption


def test_a_python_that_has_restarted_adds_a_point_to_those_in_the_request():
    choice = LINE | {"data": "points by hand", "held_out": 0}
    move = {"panel": 0, "to": [150, 60], "position": [1], "done": True}
    reply = ask(choice=choice, points=["1", "1", "2", "3", "8", "4"], move=move)
    assert len(reply["points"]) == 4 and reply["points"][:3] == [[1, 1], [2, 3], [8, 4]]
    slope, intercept = np.polyfit(*np.transpose(reply["points"]), 1)
    found = readings(reply["poster"])
    assert [found["slope"], found["intercept"]] == pytest.approx([slope, intercept], rel=5e-3)
    assert "Trained on 4 points" in reply["caption"]


@pytest.mark.parametrize("model", ["line or plane", "polynomial", "ReLU network"])
@pytest.mark.parametrize("points", [[5, 5], [5, 5, 5, 5], [1, 2, 3, 2], [4, 1, 4, 9]], ids=str)
def test_too_few_points_still_give_a_figure(model, points):
    reply = ask(choice={"data": "points by hand", "model": model}, points=points)
    assert reply["problem"] == "" and "training RMSE" in reply["poster"]


def test_a_run_that_diverges_says_so():
    reply = ask(choice={"model": "line or plane", "rule": "fixed", "step": 1.5})
    assert "diverged" in reply["caption"] and "diverged" in reply["poster"]


@pytest.mark.parametrize(
    "name, value",
    [
        ("size", 21),
        ("size", 2.5),
        ("held_out", 12),
        ("step", "x"),
        ("model", "<b>"),
        ("inputs", ["height"]),
    ],
)
def test_a_bad_setting_is_an_error_in_code_and_is_named_and_reset_in_a_link(name, value):
    reply = ask(choice=LINE | {name: value})
    assert repr(value if name != "inputs" else []).strip("[]") in reply["problem"]
    assert reply["controls"][name]["label"] in reply["problem"] and reply["frames"]
    with pytest.raises(ValueError, match="must be"):
        explore(CARS.x, CARS.y, **{name: value})


def test_a_table_travels_once_and_a_refused_one_does_not_replace_it():
    page, choice = PagePlayground(CARS.x, CARS.y, {}), LINE | {"data": "your own table"}
    rows = [["<i>a", "b"], *([str(k), str(2 * k)] for k in range(20))]
    cells = {"name": "mine.csv", "rows": rows, "delimiter": ","}
    assert ask(page, choice=choice, file="1") == {"wants": "cells"}
    first = ask(page, choice=choice, file="1", cells=cells)
    assert ">slope = 2<" in first["poster"] and "<i>" not in first["poster"]
    assert (
        "lacks the two columns"
        in ask(page, choice=choice, file="2", cells=cells | {"rows": []})["error"]
    )
    assert ask(page, choice=choice, file="1") == first
