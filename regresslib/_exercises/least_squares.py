"""The checks for chapter 1. Each is named after its exercise, and takes the answers by name."""

from itertools import combinations
from typing import Any

import numpy as np

from ..datasets import load
from ..fit import fit
from ..models import Linear
from .checker import Wrong, expect, require

_SUM = "The cost is a mean, so divide by P."


def cost_by_hand(
    X3: Any, first_residuals: Any, second_residuals: Any, two_costs: Any, third_r2: Any
) -> None:
    X = np.array([[1, 0], [1, 1], [1, 2]])
    slips: dict[str, Any] = {
        "It needs a column of ones, for the intercept.": X[:, 1:],
        "The ones come first, because the intercept is the first weight.": X[:, ::-1],
        "X has a row for each point.": X.T,
    }
    expect(X3, X, "X3", slips)
    order = "A residual is the output minus the prediction."
    expect(first_residuals, [0, 0, 1], "first_residuals", {order: [0, 0, -1]})
    quarters = np.array([1, -1, 1]) / 4
    expect(second_residuals, quarters, "second_residuals", {order: -quarters})
    slips = {_SUM: [1, 3 / 16], "Square each residual before you average.": [1 / 3, 1 / 4]}
    expect(two_costs, [1 / 3, 1 / 16], "two_costs", slips)
    slips = {
        "That is the ratio of the two sums. Subtract it from 1.": 3,
        "Take the top and the bottom of the ratio both as sums, or both as means.": 0,
    }
    expect(third_r2, -2, "third_r2", slips, "Compare this line's misses with those of the mean.")


def best_constant(best_c: Any, lowest_cost: Any) -> None:
    slips: dict[str, Any] = {"That is the median, which is best for absolute errors.": 2}
    expect(best_c, 4, "best_c", slips)
    slips = {
        _SUM: 38,
        "The cost divides by P, not by P - 1.": 19,
        "The cost has no square root.": np.sqrt(38 / 3),
    }
    expect(lowest_cost, 38 / 3, "lowest_cost", slips)


def change_of_units(her_weights: Any, her_rmse: Any, her_r2: Any) -> None:
    cars, kmh, metres = load("stopping"), 1.609344, 0.3048
    hers = fit(Linear(), kmh * cars.x, metres * cars.y)
    w = hers.weights
    slips: dict[str, Any] = {
        "One km/h is less than one mph. Should that make the slope bigger or smaller?": (
            w * [1, kmh**2]
        ),
        "She converted the speeds too.": w * [1, kmh],
        "The intercept is a distance, so it has units too.": w / [metres, 1],
    }
    expect(her_weights, w, "her_weights", slips)
    slips = {"The MSE has squared units. The RMSE has the units of the output.": hers.rmse * metres}
    expect(her_rmse, hers.rmse, "her_rmse", slips)
    slips = {"R² comes from a ratio of two sums. What happens to each?": hers.r2 * metres**2}
    expect(her_r2, hers.r2, "her_r2", slips)


def four_inputs(four_scores: Any, new_growth: Any, gdp_effect: Any) -> None:
    growth = load("growth")
    one, four = fit(Linear(), growth.x[:, 2], growth.y), fit(Linear(), growth.x, growth.y)
    slips: dict[str, Any] = {
        "The RMSE is the square root of the cost.": [four.mse, four.r2],
        "Those are the scores with investment alone.": [one.rmse, one.r2],
    }
    expect(four_scores, [four.rmse, four.r2], "four_scores", slips, tolerance=0.01)
    w, spread = four.weights, growth.x[:, 0].std()
    slips = {
        "The table's rates are in per cent, not fractions.": w @ [1, 2000, 0.02, 0.2, 0.05],
        "You have left out the intercept.": w @ [0, 2000, 2, 20, 5],
    }
    order = "Are the inputs in the order of countries.x_names?"
    expect(new_growth, w @ [1, 2000, 2, 20, 5], "new_growth", slips, order)
    slips = {
        "That is the effect of one dollar more.": w[1],
        "The first weight is the intercept.": w[0] * spread,
    }
    expect(gdp_effect, w[1] * spread, "gdp_effect", slips, tolerance=0.01)  # P or P - 1 will do


def broadcast_fit(winner: Any, careful_cost: Any) -> None:
    slips = {"That line wins with flat outputs. Pass the column.": [-19, 4]}
    expect(winner, [load("stopping").y.mean(), 0], "winner", slips)
    rng = np.random.default_rng(0)
    for x in (rng.normal(size=5), rng.normal(size=(7, 2))):
        w, y = rng.normal(size=x.ndim + 1), rng.normal(size=len(x))
        expect(careful_cost(w, x, y), np.mean((Linear()(x, w) - y) ** 2), "The cost of a flat y")
        require(
            _refuses(careful_cost, w, x, y[:, None]),
            "careful_cost accepts a column. It should raise a ValueError.",
        )


def _refuses(function: Any, *given: Any) -> bool:
    try:
        function(*given)
    except Wrong as told:  # the checker has put the function's error into words
        if "raised ValueError" not in str(told):
            raise
        return True
    return False


def laplace_noise(laplace_cost: Any, likeliest_sigma: Any) -> None:
    for r in (np.array([3.0, -1, 7]), np.array([-0.5, 0.25, -2, 0, 1])):
        slips: dict[str, Any] = {
            "Squares come from the Gaussian. What is in this exponent?": np.mean(r**2),
            _SUM: abs(r).sum(),
            "Misses above and below the line must not cancel.": abs(r.mean()),
        }
        expect(laplace_cost(r), abs(r).mean(), "laplace_cost", slips)
    for g_star in (9.0, 0.3):
        slips = {"That is the likeliest variance, σ².": g_star}
        expect(likeliest_sigma(g_star), np.sqrt(g_star), "likeliest_sigma", slips)


def absolute_error(by_squares: Any, by_absolutes: Any) -> None:
    x = np.arange(11.0)
    y = 2 + x / 2 + np.array([2, -3, 1, 4, -2, 0, -4, 3, -1, 2, -2]) / 10
    moves = np.outer([10, 100, 1000], x == 10)
    lowered, raised = ([fit(Linear(), x, y + s * m).weights[1] for m in moves] for s in (-1, 1))
    absolute = [_absolute_slope(x, y - move) for move in moves]
    slips = {
        "The two lists are the other way round.": absolute,
        "You have raised the point. A positive drop lowers it.": raised,
    }
    expect(by_squares, lowered, "by_squares", slips, tolerance=0.03)
    expect(by_absolutes, absolute, "by_absolutes", tolerance=0.05)  # a grid only comes close


def _absolute_slope(x: Any, y: Any) -> float:
    """Some line of least absolute error passes through two of the points, so try every pair."""
    lines = [np.polyfit(x[[p, q]], y[[p, q]], 1) for p, q in combinations(range(len(x)), 2)]
    return float(min(lines, key=lambda line: abs(np.polyval(line, x) - y).sum())[0])


def correlation_by_hand(small_correlation: Any, small_slope: Any, small_r2: Any) -> None:
    x, y = np.array([1.0, 2, 3]), np.array([2.0, 6, 4])
    c, slope = np.corrcoef(x, y)[0, 1], np.polyfit(x, y, 1)[0]
    slips = {
        "Subtract the means first.": x @ y / np.sqrt((x @ x) * (y @ y)),
        "Divide by the two lengths, not by their squares.": c / (len(x) * x.std() * y.std()),
    }
    expect(small_correlation, c, "small_correlation", slips)
    slips = {"Divide by the squared length of a, which comes from the inputs.": c**2 / slope}
    expect(small_slope, slope, "small_slope", slips)
    expect(small_r2, c**2, "small_r2", {"That is the correlation. Square it.": c})


def swap_the_axes(solved_speed: Any, fitted_speed: Any, slope_product: Any) -> None:
    cars = load("stopping")
    forwards = fit(Linear(), cars.x, cars.y)
    w0, w1 = forwards.weights
    backwards = fit(Linear(), cars.y, cars.x).predict(100)
    slips: dict[str, Any] = {
        "That is the distance at 100 mph. Here 100 is the distance.": w0 + 100 * w1,
        "The intercept is negative. Take care when you subtract it.": (100 + w0) / w1,
        "That is the answer from the new line. Here, solve ours for the speed.": backwards,
    }
    expect(solved_speed, (100 - w0) / w1, "solved_speed", slips)
    slips = {"That is our line again. Fit afresh, with speed as the output.": (100 - w0) / w1}
    expect(fitted_speed, backwards, "fitted_speed", slips)
    slips = {"That would be so if the two fits gave the same line.": 1}
    expect(slope_product, forwards.r2, "slope_product", slips)
