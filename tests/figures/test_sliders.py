"""Sliders, thinning and the palette."""

import numpy as np
import pytest
from figures.unpacking import line_cost
from matplotlib.colors import to_rgb

import regresslib as rl
from regresslib.figures import Plot, Slider, animate
from regresslib.figures.scene.palette import SHADES
from regresslib.figures.scene.text import format_value
from regresslib.figures.scene.thinning import drawn_rows, drawn_steps


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (999.7, "1,000"),
        (1e-7, "10⁻⁷"),
        (-1.234e12, "−1.23×10¹²"),
        (np.int64(12345), "12,345"),
        (np.float32(0.5), "0.5"),
        (np.inf, "inf"),
        ("a-b", "a-b"),
    ],
)
def test_numbers_are_written_for_people(value, text):
    assert format_value(value) == text


def test_marks_are_stops_however_close():
    slider = Slider("α", np.linspace(0, 1, 6), marks={"a": 0.41, "b": 0.4101, "c": 0.99})
    assert [slider.values[i] for i in slider.marks.values()] == [0.41, 0.4101, 0.99]
    assert slider.values == sorted(slider.values)
    assert (slider.values[0], slider.values[-1]) == (0, 1)
    assert len(set(slider.texts)) == len(slider.values)


def test_zero_on_a_grid_is_zero_but_a_tiny_value_is_not():
    assert "0" in Slider("w", np.arange(-0.3, 0.35, 0.1)).texts
    assert Slider("ρ", [1e-20, 1.0]).texts == ["10⁻²⁰", "1"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slider("k", range(10**9)), "limit is 10,000"),
        (lambda: Slider.steps(10**9), "limit is 10,000,000"),
        (lambda: Slider.steps(10, most=10**9), "limit is 10,000"),
        (lambda: animate([Plot("x", "y")], dict.fromkeys("abc", Slider("a", range(999)))), "limit"),
        (lambda: Slider("k", []), "no values"),
        (lambda: Slider("k", [1, 1]), "same value twice"),
        (lambda: Slider("k", [1, np.nan]), "nan"),
        (lambda: Slider("k", ["a"], start="b"), "not a value"),
        (lambda: animate([Plot("x", "y")]), "limits of the axis 'x'"),
        (lambda: animate([Plot("x", "y").line([1, 2, 3])]), "2 coordinates"),
        (lambda: animate([Plot("x", "y").line([1, 2, 3], [1, 2])]), r"\(3,\) and \(2,\)"),
        (lambda: animate([Plot("x", "y").line([1, 2, 3], [[1], [2], [3]])]), "column"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(ValueError, match=message):
        make()


@pytest.mark.parametrize("total", [0, 1, 100, 101, 333, 5000, 100_000])
def test_thinning_is_bounded_and_keeps_both_ends(total):
    for steps, most in [(Slider.steps(total).values, 101), (drawn_steps(total), 1500)]:
        assert (steps[0], steps[-1]) == (0, total)
        assert (np.diff(steps) > 0).all()
        assert min(total + 1, 50) <= len(steps) <= most


def test_frames_gather_where_the_cost_moves():
    k = np.arange(2001)
    drop = rl.Run(k[:, None], 1 + 1e3 / (1 + np.exp((k - 1500) / 20)), "stopped", "", k[:0])

    def near_the_drop(slider):
        return sum(1400 < step < 1700 for step in slider.values)

    assert near_the_drop(Slider.steps(drop)) > 3 * near_the_drop(Slider.steps(2000))


def test_a_thinned_zigzag_still_zigzags():
    cost = line_cost()
    run = rl.gradient_descent(cost, [-1, -2], 2 / cost.lipschitz(), 20_000)
    moves = np.diff(run.weights[drawn_steps(20_000)[-40:], 0])
    assert (moves[1:] * moves[:-1] < 0).all()


def test_a_sample_of_points_keeps_the_outliers():
    table = np.random.default_rng(0).normal(size=(100_000, 2))
    table[777, 1] = 50
    rows = drawn_rows(table)
    assert 777 in rows and len(rows) == 1200


def test_progress_darkens_steadily():
    rgb = np.array([to_rgb(shade) for shade in SHADES])
    luminance = ((rgb + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]  # WCAG's formula
    assert (np.diff(luminance) < 0).all()
    assert (luminance[0] + 0.05) / (luminance[-1] + 0.05) > 2.5


def test_ticks_on_a_wide_log_axis_are_not_rounded_to_powers_of_ten():
    plot = Plot("x", "y", yscale="log", yticks=[1e-6, 0.03, 50]).line([0, 1], [1e-7, 100])
    poster = animate([plot]).poster
    assert all(f">{tick}</text>" in poster for tick in ["10⁻⁶", "0.03", "50"])
