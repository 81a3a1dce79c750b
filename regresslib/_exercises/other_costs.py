"""The checks for chapter 11. Each is named after its exercise, and takes the answers by name."""

from typing import Any

import numpy as np

from ..models import Linear
from .checker import expect, numbers, require


def median_by_hand(best_constant: Any, least_error: Any, best_range: Any) -> None:
    slips: dict[str, Any] = {
        "That is the mean, which minimises squared error.": 12,
        "Sort the numbers before you take the middle one.": 2,
    }
    expect(best_constant, 5, "best_constant", slips)
    expect(least_error, 9, "least_error", {"That is the total. Divide by P.": 45})
    slips = {"That constant is best, but it is not the only one.": [7, 7]}
    expect(best_range, [5, 9], "best_range", slips, "Which are the two middle numbers?")


def uneven_cost(uneven_cost: Any, cautious: Any, share_below: Any) -> None:
    for c, y in ((4.0, np.array([1.0, 2, 9, 12])), (-0.5, np.array([-3.0, 0, 1]))):
        low, high = np.maximum(y - c, 0).mean(), np.maximum(c - y, 0).mean()
        slips: dict[str, Any] = {
            "The prices are the wrong way round: c is too low where y > c.": low + 3 * high,
            "Take the mean over the points, and not the sum.": len(y) * (3 * low + high),
        }
        expect(uneven_cost(c, y), 3 * low + high, "uneven_cost", slips, tolerance=1e-6)
    slips = {"That is the median, which is best when the prices are equal.": 5}
    expect(cautious, 7, "cautious", slips, "Try each output as the constant.")
    slips = {"That is the share above it.": 0.25}
    expect(share_below, 0.75, "share_below", slips, "When does raising c stop paying?")


def far_input(slope_changes: Any, first_speed: Any) -> None:
    advice = "Compare slope_with(24, 200) with slope_with(24, 2000)."
    expect(slope_changes, False, "slope_changes", {}, advice)
    require(
        numbers(first_speed, "first_speed", ()) == 200,
        "first_speed is not right. Give the lowest of the four speeds with slope_with(mph, 0) < 1.",
    )


def threshold_by_hand(thresholded: Any, least_penalty: Any) -> None:
    slips: dict[str, Any] = {
        "The threshold is the penalty divided by twice C_jj.": [1, 0, -0.5],
        "The weights that survive move towards zero too.": [3, 0, -2.5],
        "A weight stops at zero, and does not cross it.": [2, 0.5, -1.5],
    }
    expect(thresholded, [2, 0, -1.5], "thresholded", slips)
    slips = {"That is the threshold. Which penalty gives it?": 3}
    expect(least_penalty, 12, "least_penalty", slips)


def path_end(last_penalty: Any) -> None:
    rng = np.random.default_rng(0)
    for P in (12, 30):
        x = rng.normal([1, -2, 3], [1, 3, 2], (P, 3))
        y = x @ [1, -2, 1] + rng.normal(5, 1, P)
        pulls = 2 * np.cov(x.T, y, bias=True)[-1, :-1]
        slips = {
            "A negative slope moves a weight just as a positive one does.": pulls.max(),
            "Subtract the mean of y: the intercept is already fitted.": abs(2 * y @ x / P).max(),
        }
        got, advice = last_penalty(Linear().features(x), y), "Start from the gradient of g."
        expect(got, abs(pulls).max(), "last_penalty", slips, advice, 1e-6)


def read_the_odds(probability: Any, even_hours: Any, odds_factor: Any, point_cost: Any) -> None:
    q = 1 / (1 + np.exp(-2))
    slips = {"That is the probability of failing.": 1 - q, "That is the score.": 2}
    expect(probability, q, "probability", slips)
    slips = {"An even chance is a score of 0, and not of 1/2.": 7}
    expect(even_hours, 6, "even_hours", slips)
    slips = {"That is what an hour adds to the score. The odds are exp(score).": 0.5}
    expect(odds_factor, np.exp(0.5), "odds_factor", slips)
    slips = {
        "That is the cost of a pass, but the student failed.": -np.log(q),
        "Use the natural logarithm.": -np.log10(1 - q),
    }
    expect(point_cost, -np.log(1 - q), "point_cost", slips)


def logistic_by_hand(first_gradient: Any, first_hessian: Any, after_one_step: Any) -> None:
    slips: dict[str, Any] = {"At w = 0 each q is 1/2, and not 0.": [-0.5, -0.5]}
    expect(first_gradient, [0, -0.25], "first_gradient", slips, "Remember to divide by P.")
    C = np.array([[1, 0.5], [0.5, 1.5]])
    slips = {"That is C. Each point is multiplied by q(1 - q).": C}
    expect(first_hessian, C / 4, "first_hessian", slips)
    slips = {"The equations are coupled: use the whole Hessian, not its diagonal.": [0, 2 / 3]}
    expect(after_one_step, [-0.4, 0.8], "after_one_step", slips)


def logistic_ridge(ridge_logistic: Any) -> None:
    rng = np.random.default_rng(0)
    for N, rho in ((1, 0.05), (3, 0.2)):
        X = Linear().features(rng.normal(size=(30, N)))
        y = (X[:, 1] > 0.5).astype(float)
        w = numbers(ridge_logistic(X, y, rho), "The result of ridge_logistic", (N + 1,))
        # At the minimiser, the penalty's slope cancels that of the logistic cost.
        slope, pull = X.T @ (1 / (1 + np.exp(-X @ w)) - y) / len(y), 2 * rho * w
        require(not np.allclose(slope, -pull, atol=1e-3), "Leave the intercept out of the penalty.")
        pull[0] = 0
        require(
            not np.allclose(slope, -pull / 2, atol=1e-3), "The slope of ρw² is 2ρw, and not ρw."
        )
        require(
            np.allclose(slope, -pull, atol=1e-3),
            "The penalised cost's gradient is not zero at your weights. Is the penalty in the "
            "cost and in its derivatives? Did the run finish?",
        )
