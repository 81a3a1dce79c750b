"""`descent` on every kind of model, data and run."""

import re

import numpy as np
import pandas as pd
import pytest
from figures.unpacking import line_cost, line_figure, readouts, unpack, vertices

import regresslib as rl
from regresslib.figures import descent
from regresslib.figures.scene.contours import Bowl
from regresslib.figures.scene.text import format_value

pytestmark = pytest.mark.filterwarnings("error")

MODELS = [
    rl.Linear(),
    rl.Linear(intercept=False),
    rl.Polynomial(0),
    rl.Polynomial(3),
    rl.Basis(lambda x: np.log(x).reshape(len(x), -1).sum(axis=1)),
    rl.Network(3),
    rl.Network(2, "tanh"),
]


def table(N, P=40):
    rng = np.random.default_rng(N)
    x = pd.DataFrame(rng.uniform(0.01, 2, (P, N)), columns=["width", "depth", "age"][:N])
    return x, (np.sin(x).sum(axis=1) + rng.normal(0, 0.1, P)).rename("price")


@pytest.mark.parametrize("N", [1, 2, 3])
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_panels_suit_the_model_and_the_inputs(model, N):
    cost = rl.LeastSquares(model, *table(N))
    figure = descent(cost, rl.gradient_descent(cost, step=0.003, iterations=12))
    text = set(re.findall(">([^<]+)</text>", figure.poster))
    expected = [{"width", "price"}, {"width", "depth", "price"}, {"predicted price"}][N - 1]
    assert expected <= text
    assert ("w₁" in text) == (cost.size == 2) != ("cost g(w)" in text)
    for panel in figure.poster.split('class="rl-panel"')[1:]:
        assert "data-slot" in panel.split("rl-legend")[0]


def test_the_readout_is_the_cost_of_each_iterate():
    cost, w, rows = line_cost(), np.array([-1.0, -2.0]), []
    X = np.column_stack([np.ones(50), cost.x])
    for _ in range(30):
        rows.append(w)
        w = w - 0.5 * 2 / 50 * X.T @ (X @ w - cost.y)
    expected = [
        f"w = {format_value(w)} cost = {format_value(np.mean((X @ w - cost.y) ** 2))}" for w in rows
    ]
    for given in (rows, np.array(rows), [w[:, None] for w in rows], pd.DataFrame(rows)):
        assert readouts(descent(cost, given)) == expected


def test_line_and_path_share_a_colour():
    data = unpack(line_figure())
    line, path = data["slots"][-3:-1]
    for k in range(76):
        colours = [re.search("#\\w{6}", data["pieces"][slot[k][-1]])[0] for slot in (line, path)]
        assert colours == [rl.figures.progress(k, 75)] * 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (np.zeros((9, 3)), r"2 weights, but its shape is \(9, 3\)"),
        (np.zeros((2, 9)), "transpose"),
        ([], "shape"),
        ([1.0, 2.0], "row per iterate"),
        ([[1, 2], [3]], "row per iterate"),
        ([["a", "b"]], "row per iterate"),
        ([[np.nan, 0]], "first row of run"),
        (np.broadcast_to(0.0, (10**9, 2)), "limit is 10,000,000"),
    ],
)
def test_iterates_that_do_not_fit_are_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        descent(line_cost(), rows)


@pytest.mark.parametrize("model", [rl.Linear(), rl.Polynomial(2), rl.Network(2)], ids=repr)
def test_a_diverging_run_leaves_the_data_readable(model):
    cost = rl.LeastSquares(model, [30, 45, 50, 60, 65], [35, 70, 60, 75, 90])
    rows = [model.start(cost.x)]
    with np.errstate(all="ignore"):
        rows += list((rows[0] + 1) * (-1e3) ** np.arange(1, 120)[:, None])
    for run, word in [(rl.gradient_descent(cost, step=5), "diverged"), (rows, "broke down")]:
        figure = descent(cost, run)
        assert word in figure.caption
        assert not re.search("nan|inf", "".join(unpack(figure)["pieces"]))
        dots = vertices(re.search('<path stroke="#8a8f98" stroke-width="50".*?>', figure.poster)[0])
        assert np.ptp(dots[:, 1]) > 800  # a third of the panel's height


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([2, 2, 2], [1, 2, 3]),
        ([1, 2, 3], [5, 5, 5]),
        ([1, 2, 3], [0, 0, 0]),
        ([0, 0], [1, 2]),
        ([1], [1]),
        (1.7e9 + np.arange(5), [1, 3, 2, 5, 4]),
        (1e-30 * np.arange(5), 1e40 * np.arange(5)),
    ],
)
@pytest.mark.parametrize("model", [rl.Linear(), rl.Linear(False), rl.Network(2)], ids=repr)
def test_awkward_data_is_drawn_inside_the_panel(model, x, y):
    cost = rl.LeastSquares(model, x, y)
    figure = descent(cost, rl.gradient_descent(cost, iterations=5))
    dots = vertices(re.search('<path stroke="#8a8f98" stroke-width="50".*?>', figure.poster)[0])
    assert len(dots) == len(y) and (dots > 0).all() and (dots < [3000, 2400]).all()


@pytest.mark.parametrize("seed", range(10))
def test_contours_are_level_even_in_a_narrow_valley(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(10.0 ** rng.integers(0, 4), 1, 20) if seed else np.full(20, 3.0)
    y = rng.normal(size=20)
    bowl = Bowl.of(rl.LeastSquares(rl.Linear(), x, y))
    rises = np.array([0.01, 1, 30])
    rings = bowl.rings(bowl.centre[:, None] + [[-1e5, 1e5], [-1e2, 1e2]], rises)
    costs = np.mean((rings[..., :1] + rings[..., 1:] * x - y) ** 2, axis=-1)
    assert np.allclose(costs - bowl.lowest, rises[:, None], rtol=0.01)


@pytest.mark.parametrize(
    ("P", "N", "steps"), [(100_000, 1, 50), (100_000, 3, 50), (40, 1, 100_000)]
)
def test_large_figures_stay_light(P, N, steps):
    cost = rl.LeastSquares(rl.Polynomial(2), *table(N, P))
    figure = descent(cost, rl.gradient_descent(cost, step=1e-4, iterations=steps))
    assert len(figure.html()) < 150_000
    assert ("of 100,000 points" in figure.poster) == (P > 40)


def test_the_same_figure_twice_is_the_same_bytes_whatever_the_users_style():
    import matplotlib

    first = line_figure().html()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "svg.fonttype": "path"}):
        assert line_figure().html() == first
        assert matplotlib.rcParams["font.size"] == 30


def test_notebooks_get_widgets_and_the_book_gets_html(monkeypatch):
    figure = line_figure()
    monkeypatch.delenv("REGRESSLIB_STATIC", raising=False)
    live = figure._repr_mimebundle_()
    monkeypatch.setenv("REGRESSLIB_STATIC", "1")
    built = figure._repr_mimebundle_()
    assert set(live) == {"text/plain", "application/vnd.jupyter.widget-view+json"}
    assert set(built) == {"text/plain", "text/html"}
    assert live["text/plain"] == built["text/plain"]


def test_save_refuses_other_formats(tmp_path):
    with pytest.raises(ValueError, match=r"\.html"):
        line_figure().save(tmp_path / "figure.docx")
    assert not list(tmp_path.iterdir())


def own_loop(cost, step, iterations):
    history = [np.zeros(2)]
    for _ in range(iterations):
        history.append(history[-1] - step * cost.gradient(history[-1]))
    return history


def test_a_loop_that_grows_is_called_diverged_and_opens_in_view():
    cost = line_cost()
    history = own_loop(cost, 3 / cost.lipschitz(), 60)  # the error doubles at each step
    figure = descent(cost, history)
    assert "diverged" in figure.caption
    assert figure.sliders[0].start == 1 and cost(history[1]) < 5 * cost([0, 0]) < cost(history[2])
    assert descent(cost, history, start=30).sliders[0].start == 30
    assert "diverged" not in descent(cost, own_loop(cost, 1 / cost.lipschitz(), 60)).caption


@pytest.mark.parametrize("first", [np.copy, np.asarray])
def test_a_history_that_was_overwritten_in_place_is_refused(first):
    cost, w = line_cost(), np.zeros(2)
    history = [first(w)]
    for _ in range(5):
        w -= 0.1 * cost.gradient(w)
        history.append(w)
    with pytest.raises(ValueError, match=r"w\.copy\(\)"):
        descent(cost, history)


@pytest.mark.parametrize("N", [1, 2])
def test_millions_are_written_on_the_ticks_themselves(N):
    rng = np.random.default_rng(0)
    cost = rl.LeastSquares(rl.Linear(), rng.normal(size=(30, N)), rng.uniform(1e6, 4e6, 30))
    poster = descent(cost, rl.newton(cost)).poster
    assert ">2M<" in poster and ">1e6<" not in poster
