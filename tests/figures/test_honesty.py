"""What is thinned keeps its shape and its outliers, and the legend says so."""

import datetime
import math
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from figures.unpacking import line_cost, vertices
from scipy.spatial import KDTree

import regresslib as rl
from regresslib.figures import Plot, Scene, Slider, animate, descent, panels
from regresslib.figures.scene.geometry import clip, simplify
from regresslib.figures.scene.scales import Axis

pytestmark = pytest.mark.filterwarnings("error")
DAYS = np.arange(5 * 365 + 2.0)


def drawn(figure, colour):
    return vertices(re.search(f'<path stroke="{colour}".*?>', figure.poster)[0])


def notes(figure):
    return "; ".join(re.findall('class="rl-notes"[^>]*><span>(.*?)<', figure.poster))


def labels(figure):
    return re.findall(">([^<]+)</text>", figure.poster)


def furthest(points, others):
    """How far the furthest of the points is from the nearest of the others."""
    tree = KDTree(others, leafsize=64, balanced_tree=False, compact_nodes=False)
    return tree.query(points)[0].max()


def crests(y):
    return np.sum(np.diff((y > (y.min() + y.max()) / 2).astype(int)) == 1)


@pytest.mark.parametrize("period", [7, 6.107, 3.05, 30])
def test_every_cycle_is_drawn(period):
    turn = 2 * np.pi / period
    model = rl.Basis(lambda x: np.sin(turn * x))
    cost = rl.LeastSquares(model, DAYS, np.sin(turn * DAYS))
    for plot in [
        panels.fit(cost, [0, 1], xlim=(0, DAYS[-1])),
        Plot("x", "y", xlim=(0, DAYS[-1]), ylim=(-2, 2)).curve(lambda s, x: np.sin(turn * x)),
        Plot("x", "y").line(fine := np.linspace(0, DAYS[-1], 300_000), np.sin(turn * fine)),
    ]:
        y = drawn(animate(plot), rl.figures.BLUE)[:, 1]
        assert crests(y) == pytest.approx(DAYS[-1] / period, abs=1.5)


def test_cycles_that_run_together_are_counted():
    week = Plot("x", "y", xlim=(0, 7 * 261), ylim=(-2, 2)).curve(
        lambda x: np.sin(2 * np.pi * x / 7)
    )
    assert "about 261 cycles" in notes(animate(week))


def test_cycles_too_fine_to_draw_fill_their_band_and_say_so():
    figure = animate(Plot("x", "y", xlim=(0, 1), ylim=(-1, 1)).curve(lambda x: np.sin(1e7 * x)))
    assert crests(drawn(figure, rl.figures.BLUE)[:, 1]) > 500 and "wiggles" in notes(figure)


def test_a_surface_shows_its_cycles_too():
    scene = Scene("a", "b", "c", xlim=(0, 24), ylim=(0, 1), zlim=(-1, 1))
    figure = animate(scene.sheet(lambda s, x: np.sin(2 * np.pi * x[:, 0])))
    z = figure.matplotlib().axes[0].lines[0].get_data_3d()[2]
    assert crests(z[: np.isnan(z).argmax()]) == pytest.approx(24, abs=1)


def test_a_fit_with_one_narrow_spike_shows_it():
    y = 10.0 * (DAYS == 777)
    cost = rl.LeastSquares(rl.Basis(lambda x: np.abs(x - 777) < 0.5), DAYS, y)
    assert np.ptp(drawn(animate(panels.fit(cost, [0, 10])), rl.figures.BLUE)[:, 1]) > 1500


@pytest.mark.parametrize("P", [5_000, 200_000])
@pytest.mark.parametrize("seed", range(4))
def test_a_thinned_scatter_keeps_every_outlier_and_says_so(P, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, P)
    y = 2 * x + rng.normal(0, 0.3, P)
    y[:20] += rng.choice([-1, 1], 20) * rng.uniform(4, 8, 20)  # many within the range of the rest
    figure = animate(Plot("x", "y").points(x, y))
    shown = figure.matplotlib().axes[0].lines[0].get_xydata()
    assert np.isin(y[:20], shown[:, 1]).all() and len(drawn(figure, rl.figures.GREY)) == 1200
    assert furthest(np.c_[x, y] / [10, 36], shown / [10, 36]) < 0.03
    assert f"1,200 of {P:,} points" in notes(figure)


def test_the_worst_predictions_stay_among_many_inputs():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 4))
    y = x.sum(axis=1)
    y[:10] -= 4 * np.sign(y[:10])
    figure = animate(panels.fit(rl.LeastSquares(rl.Linear(), x, y), [0, 1, 1, 1, 1]))
    assert np.isin(y[:10], figure.matplotlib().axes[0].lines[1].get_xdata()).all()
    assert "300 of 20,000 points" in notes(figure)


@pytest.mark.parametrize("at", [54_321, 77_778, 99_999])
def test_one_spike_in_a_long_history_stays(at):
    costs = 1 / np.arange(1, 100_002)
    costs[at] = 0.5
    figure = animate(panels.history(costs))
    points = np.concatenate([line.get_xydata() for line in figure.matplotlib().axes[0].lines])
    assert [at, 0.5] in points.tolist() and "thinned" in notes(figure)


def test_points_off_the_panel_are_counted():
    cars = rl.datasets.load("stopping")
    assert notes(animate(panels.data(cars.x, cars.y))) == ""
    lost = np.sum(cars.y > 3)
    assert notes(animate(panels.data(cars.x, cars.y, ylim=(0, 3)))).startswith(f"{lost} of 50")


def test_a_run_that_diverges_says_so_once_whatever_the_caption():
    cost = line_cost()
    good, bad = (rl.gradient_descent(cost, step=step) for step in (0.5, 1))
    for run, said in [(good, ""), (bad, "the run diverged")]:
        views = [panels.fit(cost, run), panels.contour(cost, run), panels.history(run)]
        assert [notes(animate(view)) for view in [*views, views]] == [said] * 4
        assert notes(animate(panels.history(run.costs))) == said
        assert ("diverged" in descent(cost, run, caption="It settles.").caption) == bool(said)
    assert notes(animate(panels.history({"a": good, "b": bad}))) == "b: diverged"


YEARS = pd.date_range("2019-12-01", "2024-02-01", periods=30)


@pytest.mark.parametrize(
    "dates",
    [
        YEARS,
        pd.Series(YEARS.tz_localize("Asia/Tokyo")),
        YEARS.to_numpy("datetime64[D]"),
        list(YEARS.date),
    ],
    ids=["index", "zoned", "days", "objects"],
)
def test_dates_are_labelled_as_dates(dates):
    plot = (
        Plot("when", "y").line(dates, np.arange(30)).vline(datetime.date(2022, 1, 1), colour="red")
    )
    figure = animate(plot)
    assert labels(figure)[:5] == ["2020", "2021", "2022", "2023", "2024"]
    tick = float(re.search(r'x="([\d.]+)"[^>]*>2022<', figure.poster)[1])
    assert drawn(figure, "red")[0, 0] / 10 == pytest.approx(tick, abs=0.15)
    assert "2022" in [text.get_text() for text in figure.matplotlib().axes[0].get_xticklabels()]


def test_hours_and_a_slider_of_dates():
    hours = np.datetime64("2024-03-01T10:00", "ns") + np.arange(20) * np.timedelta64(1, "h")
    plot = Plot("when", "y").line(hours, np.arange(20)).points(lambda s: [s.t, 3])
    figure = animate(plot, {"t": hours})
    assert {"18:00", "2024-03-02"} <= set(labels(figure))
    assert figure.sliders[0].texts[0] == "2024-03-01 10:00"


@pytest.mark.parametrize("seed", range(200))
def test_a_tick_says_where_it_is(seed):
    rng = np.random.default_rng(seed)
    size, scale = 10 ** rng.uniform(-12, 15), rng.choice(["linear", "linear", "log"])
    low = size * (1 if scale == "log" else rng.choice([-1, 0, 1]))
    high = low + size * 10 ** rng.uniform(-9, 9 if scale == "log" else 1)
    ticks = Axis(scale=scale).labelled(np.array([low, high]), 6)
    assert 2 <= len(ticks) == len(set(ticks.values())) <= 9
    for value, text in ticks.items():
        text = re.sub("(×|^)10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", lambda m: "e" if m[1] else "1e", text.lstrip("−"))
        text = text.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", ","))
        read = float(text.replace("k", "e3").replace("M", "e6"))
        assert abs(read - abs(value)) <= 1e-3 * min(high - low, abs(value) or np.inf)


@pytest.mark.parametrize("seed", range(20))
def test_clipping_and_simplifying_leave_the_same_line(seed):
    rng = np.random.default_rng(seed)
    walk = 50 + np.cumsum(rng.normal(0, [3, 20][seed % 2], (200, 2)), axis=0)
    walk[0] = 50  # so that some of it is in view
    walk[rng.integers(2, 200, size=3)] = np.nan

    def dense(points, joined):
        """Points along the joined segments, at most 0.1 apart."""
        ends = zip(points[:-1][joined], points[1:][joined], strict=True)
        return np.concatenate([np.linspace(a, b, int(10 * math.dist(a, b)) + 2) for a, b in ends])

    truth = dense(walk, np.isfinite(np.diff(walk[:, 0])))
    points, starts = simplify(*clip(walk[None], np.zeros(2), np.full(2, 100)), tolerance=1.5)
    ours = dense(points, ~starts[1:])
    assert ((ours > -1e-9) & (ours < 100 + 1e-9)).all()
    assert furthest(truth[(np.abs(truth - 50) < 50).all(axis=1)], ours) < 1.8
    assert furthest(ours, truth) < 1.8


def test_a_figure_is_not_changed_by_what_happens_to_its_variables():
    y, figures = np.zeros(2), []
    for slope in (1, 2):
        y[1] = slope
        figures.append(animate(Plot("x", "y").line([0, 1], y).curve(lambda x: slope * x)))  # noqa: B023
    for slope, figure in zip((1, 2), figures, strict=True):
        straight, curve = figure.matplotlib().axes[0].lines
        assert straight.get_ydata()[1] == slope
        assert np.allclose(curve.get_ydata(), slope * curve.get_xdata())


@pytest.mark.parametrize("through_state", [False, True])
def test_too_many_moving_points_are_refused_before_memory_is_taken(through_state):
    x = np.arange(100_000.0)
    plot = Plot("x", "y").points(x, (lambda s: s.y) if through_state else (lambda s: x * s.a))
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"100,000,000 points.*limit is 20,000,000"):
        animate(plot, {"a": range(1000)}, lambda s: {"y": x * s.a} if through_state else {})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * x.nbytes


COST = line_cost()
RUN = rl.gradient_descent(COST, iterations=9)
DOT = Plot("x", "y").points(1, 2)


def test_near_misses_that_work():
    assert animate(DOT).html() == animate([DOT]).html()
    assert animate(DOT, {"a": [1, 2]}).html() == animate(DOT, {"a": Slider("a", [1, 2])}).html()
    named = {"run 1": RUN, "run 2": RUN}
    for panel in (panels.history, lambda runs: panels.contour(COST, runs)):
        assert animate(panel([RUN, RUN])).html() == animate(panel(named)).html()
    assert Slider.steps([RUN, RUN]).values == Slider.steps(named).values == list(range(10))
    half_open = animate(Plot("x", "y", ylim=(0, None)).points([1, 2], [50, 60]))
    assert half_open.matplotlib().axes[0].get_ylim() == pytest.approx((0, 60 * 1.06))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: descent(COST, RUN, start=[0, 0]), "iteration that the figure opens on"),
        (lambda: descent(RUN, COST), "cost must be"),
        (lambda: descent(COST, [RUN, RUN]), "several runs"),
        (lambda: descent(COST, {"a": RUN}), "several runs"),
        (lambda: descent(COST, rl.fit(rl.Linear(), [0, 1], [0, 1])), "row per iterate"),
        (lambda: animate([]), "list of panels"),
        (lambda: animate(animate(DOT)), "list of panels"),
        (lambda: animate(DOT, DOT), "one list"),
        (lambda: animate(DOT, Slider("a", [1])), "a key"),
        (lambda: animate(DOT, {"a": 5}), "list of values"),
        (lambda: animate(DOT, readout={"a": 1}), "returns a dict"),
        (lambda: animate(DOT, state=lambda s: 3), "returns a dict"),
        (lambda: animate(DOT, {"a": [1]}, readout=lambda s: {"b": s.b}), "no 'b'.*are: a"),
        (lambda: Slider("a", [1, 2], start=[1, 2]), "not a value"),
        (lambda: Slider.steps(2.5), "whole number"),
        (lambda: panels.history(RUN.weights), r"cost\(w\) for w"),
        (lambda: animate(panels.contour(COST, RUN.costs)), "row of 2 numbers"),
        (lambda: animate(panels.contour(lambda w: w @ w)), r"Cost\(g\)"),
        (lambda: panels.contour(RUN), "cost must be"),
        (lambda: panels.fit(COST, [1, 2, 3]), "2 weights"),
        (lambda: animate(Plot("x", "y").bars(["a", "b"], [1, 2])), "categories"),
        (lambda: animate(Plot("x", "y").line(np.arange(2).astype("m8[D]"), [1, 2])), "durations"),
        (lambda: animate(Plot("x", "y").points(1, 2, colour="r")), "colour is 'r'"),
        (lambda: animate(Plot("x", "y").points([1, 2], [1, 2], size=[1, 2])), "one number"),
        (lambda: animate(Plot("x", "y").points(1, 2, marker="?")), "choose from"),
        (lambda: Plot("x", "y").curve([1, 2]), "takes a function"),
        (lambda: Plot("x", "y", xlim=5), "two different numbers"),
        (lambda: Plot("x", "y", ylim=(0, 1), yscale="log"), "above zero"),
    ],
)
def test_near_misses_that_get_a_plain_message(attempt, message):
    with pytest.raises((ValueError, TypeError, AttributeError), match=message):
        attempt()
